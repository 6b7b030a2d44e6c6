test_that("the AUC and the win odds have auc_test()'s intervals", {
  for (block in list(NULL, mtcars$vs)) for (side in sides) {
    ours <- w_test(am ~ mpg, mtcars, block = block, alternative = side)
    theirs <- auc_test(am ~ mpg, mtcars, block = block, alternative = side)
    auc <- unname(c(theirs$estimate, theirs$conf.int))
    expect_equal(unname(c(ours$auc, ours$auc_limits, ours$auc_se)), c(auc, theirs$stderr))
    expect_equal(unname(ours$win_odds), auc / (1 - auc))
  }
  expect_equal(c(confint(ours, "win_odds")), unname(ours$win_odds[2:3]))
  expect_equal(vcov(ours), vcov(theirs))
})

test_that("a trial in blocks and with a baseline has sanon's figures", {
  skip_if_not_installed("sanon")
  data("resp", package = "sanon", envir = environment())
  figures <- function(...) {
    test <- w_test(treatment ~ visit1, resp, positive = "A", block = list(center, sex), ...)
    c(test$auc, test$auc_se)
  }
  expect_lt(max(abs(figures() - c(0.6005, 0.0534))), 0.001)
  expect_lt(max(abs(figures(adjust = ~baseline) - c(0.6131, 0.0459))), 0.001)
})

test_that("the adjustment is Koch's, and counts stand for rows", {
  set.seed(1)
  rows <- data.frame(arm = rep(0:1, c(25, 35)), x = rnorm(60), z = rnorm(60), n = rpois(60, 1) + 1)
  rows$y <- round(rows$x + rnorm(60, rows$arm))
  arms <- split(rows, rows$arm)
  wins <- (sign(outer(arms[[2]]$y, arms[[1]]$y, "-")) + 1) / 2
  parts <- list(cbind(rowMeans(wins), arms[[2]][2:3]), cbind(colMeans(wins), -arms[[1]][2:3]))
  covariance <- cov(parts[[1]]) / 35 + cov(parts[[2]]) / 25
  slopes <- solve(covariance[-1, -1], covariance[-1, 1])
  test <- function(rows, ...) w_test(arm ~ y, rows, adjust = ~ x + z + I(2 * x), ...)
  expect_equal(c(test(rows)$auc, test(rows)$auc_se^2), c(
    mean(wins) - sum(slopes * (colMeans(parts[[1]]) + colMeans(parts[[2]]))[-1]),
    covariance[1, 1] - sum(slopes * covariance[-1, 1])
  ))
  expect_equal(test(rows, conf.level = 1 - test(rows)$p.value)$win_odds[["conf.low"]], 1)
  expect_equal(test(rows, counts = n)$win_odds, test(rows[rep(1:60, rows$n), ])$win_odds)
  expect_refusal(test(rows, method = "exact"), "asymptotic")
  expect_refusal(test(rows[22:29, ]), "too few rows")
})
