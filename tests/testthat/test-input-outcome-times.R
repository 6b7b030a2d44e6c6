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

with_near_ties <- function(time, horizon) split_times(cbind(time, 1), horizon)$time

test_that("times tie if they differ only by rounding, in any unit, and whole ones never do", {
  set.seed(1)
  entry <- runif(1e5, 20, 90)
  for (unit in c(12, 365.25, 24 * 365.25)) {
    steps <- sample(20 * unit, 1e5, TRUE)
    merged <- with_near_ties((entry + steps / unit) - entry, 7 / unit)
    expect_identical(rank(merged), rank(steps))
    expect_true(all(merged[steps == 7] == 7 / unit))
  }
  expect_identical(with_near_ties(1e12 + 0:2, 1e12), 1e12 + 0:2)
})

test_that("times that differ by rounding tie as they do in survival, and with the horizon", {
  skip_if_not_installed("survival")
  set.seed(1)
  entry <- round(runif(300, 40, 80), 1)
  exact <- pmin(round(rexp(300, 0.2), 1) + 0.1, 5)
  rough <- (entry + exact) - entry
  expect_gt(length(unique(rough)), length(unique(exact)))
  label <- survival::Surv(rough, exact < 5)
  expect_identical(rank(with_near_ties(rough, NULL)), rank(survival::aeqSurv(label)[, 1]))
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
