test_that("mice pools each kind of result by Rubin's rules", {
  skip_if_not_installed("mice")
  skip_if_not_installed("MASS")
  imputed <- mice::mice(MASS::Pima.tr2, m = 3, printFlag = FALSE, seed = 1)
  tables <- lapply(mice::complete(imputed, "all"), transform, a = plogis(skin / 20 - 2),
                   b = plogis(bmi / 10 - 4))
  expect_pooled <- function(analyse, read = function(x) c(coef(x)[1], vcov(x)[1])) {
    results <- lapply(tables, analyse)
    each <- vapply(results, read, c(0, 0))
    pooled <- expect_silent(mice::pool(results))$pooled[1, ]
    expect_equal(c(pooled$estimate, pooled$t),
                 c(mean(each[1, ]), mean(each[2, ]) + 4 / 3 * var(each[1, ])))
    expect_gt(pooled$df, 2)
  }
  expect_pooled(function(d) auc_test(type ~ skin, d))
  expect_pooled(function(d) w_test(type ~ skin, d, method = "asymptotic"))
  expect_pooled(function(d) empirical_calibration(type ~ a, d))
  expect_pooled(function(d) net_benefit(type ~ a, d, threshold = c(0.3, 0.5)))
  expect_pooled(function(d) auc_test(type ~ a + b, d),
                function(x) c(x$pairs$difference, x$stderr^2))
  expect_pooled(function(d) compare_estimates(empirical_calibration(type ~ a + b, d)),
                function(x) c(x$difference[1], x$std.error[1]^2))
})

test_that("metafor pools the results of centres", {
  skip_if_not_installed("metafor")
  centres <- auc_test(case ~ spontaneous, infert, by = education)
  pooled <- metafor::rma(coef(centres), diag(vcov(centres)), method = "EE")
  expect_equal(c(pooled$b), with(centres$estimates, weighted.mean(estimate, std.error^-2)))
})
