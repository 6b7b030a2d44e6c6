learners <- list(histogram = ranker_histogram, tree = ranker_tree, linear = ranker_linear,
                 boost = ranker_boost)

# Rows with every type of predictor, missing values, and a label that depends on most of them.
typed_rows <- function(n, seed = 1) {
  set.seed(seed)
  gaps <- function(x) replace(x, runif(n) < 0.1, NA)
  rows <- data.frame(
    size = rnorm(n), count = rpois(n, 3), flag = runif(n) < 0.4,
    kind = sample(c("a", "b", "c", "d"), n, replace = TRUE),
    grade = ordered(sample(c("low", "mid", "high"), n, replace = TRUE), c("low", "mid", "high")),
    noise = runif(n)
  )
  logit <- with(rows, 1.5 * size + 0.3 * count + flag + 1.5 * (kind == "b") +
                  0.5 * as.integer(grade) - 3.5)
  rows[1:5] <- lapply(rows[1:5], gaps)
  rows$y <- runif(n) < plogis(logit)
  rows
}

# A model of each learner, and strata of a stepped one, a smooth one and a bare score. Made once.
mixed_models <- local({
  models <- NULL
  function() {
    if (!is.null(models)) return(models)
    rows <- typed_rows(600)
    fits <- lapply(learners, function(learner) learner(y ~ ., rows, threads = 1))
    strata <- lapply(fits[c("tree", "linear")], ranker_strata, rows, k = 4)
    models <<- c(fits, strata = strata, bare = list(ranker_strata(y ~ noise, rows)))
    models
  }
})

# Sets the fewest rows of a category that is stored, until the calling test ends.
local_min_count <- function(count, frame = parent.frame()) {
  old <- options(rocrank.min_count = count)
  do.call(on.exit, list(bquote(options(.(old))), add = TRUE), envir = frame)
}
