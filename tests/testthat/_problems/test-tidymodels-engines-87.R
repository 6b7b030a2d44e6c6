# Extracted from test-tidymodels-engines.R:87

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
rows <- labelled_rows()
times <- rep(1:4, 100)
flow <- workflows::add_case_weights(workflows::workflow(y ~ ., card_spec()), w)
kinds <- list(counts = hardhat::frequency_weights, weights = hardhat::importance_weights)
for (kind in names(kinds)) {
    weighted <- replace(rows, "w", list(kinds[[kind]](times)))
    own <- do.call(ranker_scorecard, c(list(y ~ ., rows), setNames(list(times), kind)))
    expect_identical(hardhat::extract_fit_engine(parsnip::fit(flow, weighted))$rule, own$rule)
    expect_identical(parsnip::fit(card_spec(), y ~ ., weighted, weighted$w)$fit$rule, own$rule)
  }
