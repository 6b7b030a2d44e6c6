test_that("a status whose first level is an event is refused", {
  skip_if_not_installed("survival")
  times <- function(levels) survival::Surv(1:6, factor(levels[c(2, 1, 2, 1, 2, 1)], levels))
  for (levels in list(c("death", "no event"), c("death", "transplant"), c("left", "censored"))) {
    expect_refusal(empirical_auc(6:1, times(levels), horizon = 3.5), "would mean censored")
    expect_refusal(empirical_concordance(6:1, times(levels), positive = levels[2]), "relevel")
  }
  expect_message(empirical_concordance(6:1, times(c("no event", "death"))),
                 "\"no event\" as censored")
})

test_that("times that differ by rounding tie as they do in survival, and with the horizon", {
  skip_if_not_installed("survival")
  set.seed(1)
  entry <- round(runif(300, 40, 80), 1)
  exact <- pmin(round(rexp(300, 0.2), 1) + 0.1, 5)
  rough <- (entry + exact) - entry
  expect_gt(length(unique(rough)), length(unique(exact)))
  label <- survival::Surv(rough, exact < 5)
  expect_identical(with_near_ties(rough, NULL), survival::aeqSurv(label)[, 1])
  expect_identical(with_near_ties(c(0.5, Inf, Inf, 0.5 + 1e-12), NULL), c(0.5, Inf, Inf, 0.5))
  score <- rnorm(300) - exact
  expect_equal(empirical_concordance(score, label),
               survival::concordance(label ~ score, reverse = TRUE)$concordance)
  for (horizon in c(2.3, 5)) {
    tidy <- survival::Surv(round(exact, 1), exact < 5)
    expect_equal(empirical_auc(score, label, horizon = horizon),
                 empirical_auc(score, tidy, horizon = horizon))
  }
})
