test_that("Wald's and the percentile interval warn where they miss too often", {
  even <- function(n, auc) qnorm(ppoints(n)) + rep(c(binormal_shift(auc), 0), each = n)
  run <- function(score, ...) auc_test(score, rep(1:0, each = NROW(score) / 2), ...)
  set.seed(1)
  for (interval in c("wald", "bootstrap")) {
    expect_warning(run(even(10, 0.6), interval = interval), "too few independent rows")
    expect_warning(run(even(40, 0.97), interval = interval), "too near its bound")
    expect_silent(run(even(100, 0.8), interval = interval))
  }
  expect_warning(run(matrix(rnorm(800), 80), interval = "wald"), "to compare 10 estimates")
  expect_silent(run(even(10, 0.97)))
})
