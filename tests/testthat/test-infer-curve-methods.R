test_that("a curve's summary is its row of rank_summary()", {
  curves <- empirical_roc(am ~ mpg + gear, mtcars)
  expect_equal(summary(curves, 0.9), rank_summary(am ~ mpg + gear, mtcars, conf.level = 0.9))
  expect_equal(summary(empirical_pr(curves$mpg)), rank_summary(am ~ mpg, mtcars))
  for (curve in list(empirical_roc(curves$gear, ties = "strict"), optimal_roc(1:9 / 10))) {
    expect_equal(unlist(summary(curve)[1:3]), c(auc = curve$auc, conf.low = NA, conf.high = NA))
  }
})

test_that("confint() gives a table's limits, at any level", {
  curve <- empirical_roc(am ~ mpg, mtcars)
  band <- roc_band(curve, fpr = 1:3 / 10)
  expect_equal(confint(band, 2)[1, ], unlist(band[2, 3:4]))
  gains <- gains_table(curve, groups = 3, conf.level = 0.9)
  expect_equal(unname(confint(gains)), cbind(gains$conf.low, gains$conf.high))
  expect_refusal(confint(gains_table(curve)), "conf.level")
  expect_equal(confint(band, level = 0.9), confint(roc_band(curve, 0.9, fpr = 1:3 / 10)))
})
