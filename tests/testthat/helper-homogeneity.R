normal_rows <- function(rows, columns) matrix(rnorm(rows * columns), rows, columns)

mixed_table <- function(rows) {
  data.frame(money = exp(10 + rnorm(rows)), count = rpois(rows, 2), flag = runif(rows) < 0.3,
             region = sample(letters[1:5], rows, TRUE),
             day = as.Date("2024-01-01") + sample(300, rows, TRUE),
             grade = factor(sample(3, rows, TRUE), 1:3, c("low", "mid", "high"), ordered = TRUE),
             gaps = replace(rnorm(rows), runif(rows) < 0.1, NA), constant = 1)
}

given <- function(...) {
  lapply(list(...), function(value) list(expression = value, value = function() value))
}

pool_of_two <- function(x, y, cluster = NULL, block = NULL, ...) {
  encoded_pool(pool_samples(x, y, ..., threads = 1,
                            .extra = given(cluster = cluster, block = block)))
}

# The test without the size of the difference, which takes as long again.
quick_test <- function(pool, B = 19, ranker = "auto", method = "auto") {
  settings <- list(ranker = check_test_ranker(ranker), B = B, alpha = 0.05, method = method)
  cheap <- !is.null(settings$ranker$families) && is.null(pool$weights)
  if (method == "auto") settings$method <- if (cheap) "permutation" else "split"
  compare_pool(pool, settings, folds = FALSE)
}

families_p <- function(x, y, B = 19, families = "auto", ...) {
  quick_test(pool_of_two(x, y, ...), B, families)$p.value
}

# A plan of one ranker, made of these sources.
plan_of <- function(sources, views) {
  list(views = views, sources = sources_of(sources, "direction"), rankers = "direction",
       squares = sources[[1]]$terms$strength[1] == 0, weights = 1)
}

all_permutations <- function(design) {
  vapply(seq_len(design$permutations) - 1, first_group, logical(sum(design$sizes)),
         design = design)
}
