# Extracted from test-tidymodels-engines.R:128

# setup ------------------------------------------------------------------------
library(testthat)
test_env <- simulate_test_env(package = "rocrank", path = "..")
attach(test_env, warn.conflicts = FALSE)

# prequel ----------------------------------------------------------------------
labelled_rows <- function(n = 400, levels = c("bad", "good")) {
  rows <- typed_rows(n)
  rows$y <- factor(ifelse(rows$y, "bad", "good"), levels)
  rows
}
skip_without_tidymodels <- function() {
  for (package in c("dials", "hardhat", "parsnip", "rsample", "tune", "workflows", "yardstick")) {
    skip_if_not_installed(package)
  }
}
card_spec <- function(...) parsnip::set_engine(parsnip::logistic_reg(), "rocrank_scorecard", ...)
boost_spec <- function(...) parsnip::boost_tree("classification", "rocrank", ...)

# test -------------------------------------------------------------------------
skip_without_tidymodels()
folds <- rsample::vfold_cv(labelled_rows(), 2)
tune <- hardhat::tune
top_w <- yardstick::metric_tweak("top_w", rank_w, phi = phi_push(4))
settings <- function(fit) hardhat::extract_fit_engine(fit)$settings
tuned <- function(spec) {
    set.seed(1)
    found <- tune::tune_grid(workflows::workflow(y ~ ., spec), folds, grid = 3,
                             metrics = yardstick::metric_set(top_w),
                             control = tune::control_grid(extract = settings))
    best <- tune::show_best(found, metric = "top_w")$mean
    expect_identical(best, sort(tune::collect_metrics(found)$mean, decreasing = TRUE))
    found$.extracts[[1]]
  }
given <- function(grid, name) vapply(grid$.extracts, function(x) as.double(x[[name]]), 0)
grid <- tuned(card_spec(max_bins = tune()))
expect_equal(given(grid, "max_bins"), grid$max_bins)
