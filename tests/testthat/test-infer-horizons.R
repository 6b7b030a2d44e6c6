test_that("each horizon has the result that it has alone, inside the band", {
  d <- tied_times(200, 4)
  horizons <- c(0.2, 0.5, 1)
  test <- function(horizon, ...) {
    auc_test(new_surv(time, cause) ~ x + z, d, horizon = horizon, positive = "death", weights = w,
             cluster = id, ...)
  }
  over_time <- test(rev(horizons))
  table <- as.data.frame(over_time)
  alone <- lapply(horizons, test)
  stacked <- function(tests, part) do.call(rbind, lapply(tests, `[[`, part))
  expect_equal(table[names(alone[[1]]$estimates)], stacked(alone, "estimates"))
  expect_equal(over_time$pairs[-1], stacked(alone, "pairs"))
  expect_equal(unname(over_time$p.value), c(stacked(alone, "p.value")))
  bonferroni <- stacked(lapply(horizons, test, conf.level = 1 - 0.05 / 3), "estimates")
  expect_true(all(bonferroni$conf.low <= table$band.low, table$band.low < table$conf.low,
                  table$conf.high < table$band.high, table$band.high <= bonferroni$conf.high))
  expect_refusal(test(1:1001 / 1001), "at most 1,000")
})

test_that("the band's tail holds a correlated normal path, and not by much more than it must", {
  set.seed(1)
  correlation <- 0.95^abs(outer(1:20, 1:20, `-`))
  paths <- matrix(rnorm(20 * 2e4), ncol = 20) %*% chol(correlation)
  limit <- -qnorm(band_tail(rep(acos(0.95), 19), 0.95))
  held <- mean(rowSums(abs(paths) > limit) == 0)
  expect_gt(held, 0.95)
  expect_lt(held, 0.972)
  expect_equal(band_tail(c(0, 0), 0.95), 0.025)
  expect_equal(band_tail(c(pi, pi), 0.95), 0.025 / 3)
})
