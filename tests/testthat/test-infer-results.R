# The methods that every result with an interval has.

results_of <- function(...) {
  curves <- empirical_roc(case ~ spontaneous + age, infert)
  list(auc_test(case ~ spontaneous + age, infert, ...),
       rank_summary(case ~ age, infert, by = education, ...),
       concordance_test(age ~ parity, infert, ...),
       partial_auc(curves, 0.3, ...), gains_table(curves, groups = 3, ...),
       operating_point(curves, threshold = c(1, 30), ...), roc_band(curves, fpr = 0.2, ...),
       multiclass_auc(unname(proportions(as.matrix(iris[1:3]), 1)), iris$Species, ...),
       auc_test(new_surv(age, case) ~ parity + induced, infert, horizon = c(28, 32), ...))
}

test_that("confint() and tidy() at another level give what the function would there", {
  skip_if_not_installed("generics")
  Map(function(result, other) {
    expect_equal(confint(result, level = 0.5), confint(other))
    expect_equal(generics::tidy(result, conf.level = 0.5), generics::tidy(other))
    expect_false(isTRUE(all.equal(result, other)))
  }, results_of(conf.level = 0.95), results_of(conf.level = 0.5))
})

test_that("coef() and vcov() give the estimates and their covariances, or NA where unknown", {
  test <- auc_test(case ~ spontaneous + age, infert)
  expect_equal(list(coef(test), vcov(test)), list(test$estimate, test$covariance))
  expect_equal(compare_estimates(test)$p.value, test$p.value)
  curves <- empirical_roc(case ~ spontaneous + age, infert)
  expect_equal(vcov(curves), replace(vcov(test), 2:3, NA))
  expect_refusal(compare_estimates(curves), "has not kept the rows")
  expect_equal(compare_estimates(empirical_roc(case ~ age, infert, by = parity > 1))$p.value,
               auc_test(case ~ age, infert, by = parity > 1)$p.value)
  expect_refusal(compare_estimates(auc_test(case ~ age, infert)), "nothing to compare")
})

test_that("a table's estimates follow its rows, until its values change", {
  table <- rank_summary(case ~ age, infert, by = education)
  expect_equal(coef(table[3:2, ]), coef(table)[3:2])
  expect_equal(confint(table[3:2, ], level = 0.5), confint(table, level = 0.5)[3:2, ])
  expect_true(all.equal(table, rank_summary(case ~ age, infert[248:1, ], by = education)))
  table$auc <- 1 - table$auc
  expect_refusal(coef(table), "have changed")
  expect_refusal(coef(rbind(table, table)), "holds no intervals")
})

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
