normal_rows <- function(rows, columns) matrix(rnorm(rows * columns), rows, columns)

mixed_table <- function(rows) {
  data.frame(money = exp(10 + rnorm(rows)), count = rpois(rows, 2), flag = runif(rows) < 0.3,
             region = sample(letters[1:5], rows, TRUE),
             day = as.Date("2024-01-01") + sample(300, rows, TRUE),
             grade = factor(sample(3, rows, TRUE), 1:3, c("low", "mid", "high"), ordered = TRUE),
             gaps = replace(rnorm(rows), runif(rows) < 0.1, NA), constant = 1)
}

pool_of_two <- function(x, y, cluster = NULL, block = NULL, ...) {
  pool_samples(x, y, ..., threads = 1, .extra = list(cluster = list(value = function() cluster),
                                                     block = list(value = function() block)))
}

families_p <- function(x, y, B = 19, ...) homogeneity_p(x, y, B, ...)

all_permutations <- function(design) {
  vapply(seq_len(design$permutations) - 1, first_group, logical(sum(design$sizes)),
         design = design)
}
