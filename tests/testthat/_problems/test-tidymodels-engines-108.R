# Extracted from test-tidymodels-engines.R:108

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
rows$w <- hardhat::frequency_weights(rep(1:4, 100))
folds <- rsample::vfold_cv(rows, 3)
flow <- workflows::add_case_weights(workflows::workflow(y ~ ., card_spec()), w)
metrics <- yardstick::metric_set(yardstick::roc_auc, roc_partial_auc, rank_w)
found <- tune::collect_metrics(tune::fit_resamples(flow, folds, metrics = metrics))
by_hand <- vapply(folds$splits, function(split) {
    fit <- ranker_scorecard(y ~ ., transform(rsample::analysis(split), w = as.integer(w)),
                            counts = w)
    new <- rsample::assessment(split)
    tally <- rank_tally(predict(fit, new, "prob"), new$y, counts = as.integer(new$w))
    c(roc_auc = empirical_auc(tally), roc_partial_auc = partial_auc(tally, 0.1),
      rank_w = empirical_w(tally))
  }, double(3))
expect_equal(found$mean, unname(rowMeans(by_hand)[found$.metric]))
