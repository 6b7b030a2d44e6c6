# Extracted from test-tidymodels-engines.R:54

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
for (levels in list(c("bad", "good"), c("good", "bad"))) {
    rows <- labelled_rows(levels = levels)
    specs <- list(card_spec(monotone = c(size = 1)), boost_spec(trees = 9, learn_rate = 0.3))
    own <- list(ranker_scorecard(y ~ ., rows, monotone = c(size = 1)),
                seeded_fit(ranker_boost, y ~ ., rows, rounds = 9, rate = 0.3))
    for (k in 1:2) {
      prob <- predict(own[[k]], rows, "prob")
      fits <- list(seeded_fit(parsnip::fit, specs[[k]], y ~ ., rows),
                   seeded_fit(parsnip::fit_xy, specs[[k]], rows[1:6], rows$y),
                   seeded_fit(parsnip::fit, workflows::workflow(y ~ ., specs[[k]]), rows))
      for (fit in fits) {
        added <- parsnip::augment(fit, rows)
        expect_equal(added$.pred_bad, prob)
        expect_equal(added$.pred_good, 1 - prob)
        expect_identical(added$.pred_class, factor(ifelse(prob >= 0.5, "bad", "good"), levels))
        expect_identical(predict(fit, rows, "raw", opts = list(type = "reasons")),
                         predict(own[[k]], rows, "reasons"))
        engine <- hardhat::extract_fit_engine(fit)
        expect_identical(strata_table(engine, rows, label = y), strata_table(own[[k]], rows))
      }
    }
  }
