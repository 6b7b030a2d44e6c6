# The width of every kind of interval, for probabilities.
interval_widths <- function(prob, label, ...) {
  curve <- empirical_roc(prob, label, ...)
  tables <- list(
    roc_band(curve, fpr = 0.3), roc_band(curve, simultaneous = FALSE, tpr = 0.7),
    partial_auc(curve, 0.4, conf.level = 0.95), partial_auc(curve, tpr = 0.6, conf.level = 0.95),
    gains_table(curve, groups = 3, conf.level = 0.95),
    net_benefit(curve, threshold = 0.4, conf.level = 0.95)
  )
  point <- operating_point(curve, threshold = 0.5, conf.level = 0.95)
  c(unlist(lapply(tables, function(table) table$conf.high - table$conf.low)),
    unlist(point[endsWith(names(point), ".high")] - point[endsWith(names(point), ".low")]))
}

test_that("a row repeated within its cluster adds nothing to any interval", {
  set.seed(1)
  prob <- runif(400)
  label <- runif(400) < prob
  plain <- interval_widths(prob, label)
  expect_lt(max(abs(interval_widths(prob, label, cluster = 1:400) / plain - 1)), 0.01)
  rows <- rep(1:400, 4)
  expect_lt(max(abs(interval_widths(prob[rows], label[rows], cluster = rows) / plain - 1)), 0.1)
  expect_lt(max(interval_widths(prob[rows], label[rows]) / plain), 0.7)
  expect_equal(interval_widths(prob, label, counts = rep(4, 400), cluster = 1:400),
               interval_widths(prob[rows], label[rows], cluster = rows), tolerance = 0.01)
})

test_that("with no event to go by, a cluster counts as one row", {
  curve <- empirical_roc(rep(1:20, 5), rep(1:20 > 10, 5), cluster = rep(1:20, 5))
  point <- operating_point(curve, threshold = 11, conf.level = 0.95)
  expect_equal(point$tpr.low, wilson_by_prop_test(10, 10)[1])
})

test_that("at a horizon the rate of all rows has Kaplan and Meier's value and Greenwood's error", {
  skip_if_not_installed("survival")
  set.seed(2)
  ends <- cbind(rexp(4000), rexp(4000, 1.5))
  label <- survival::Surv(pmin(ends[, 1], ends[, 2]), ends[, 1] < ends[, 2])
  curve <- summary(survival::survfit(label ~ 1), times = 1)
  all <- gains_table(runif(4000), label, groups = 1, horizon = 1, conf.level = 0.95)
  expect_equal(c(all$n, all$rate), c(4000, 1 - curve$surv))
  expect_equal((all$conf.high - all$conf.low) / (2 * 1.96 * curve$std.err), 1, tolerance = 0.03)
})

test_that("a row belongs to one cluster", {
  expect_refusal(auc_test(am ~ mpg, mtcars, cluster = list(cyl, gear)), "several columns")
})
