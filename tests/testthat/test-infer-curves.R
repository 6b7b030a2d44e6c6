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

test_that("the hull is concave, lies on or above the curve, and keeps only its corners", {
  for (case in awkward_samples(seed = 10, sizes = c(2, 7, 65, 300))) {
    curve <- empirical_roc(case$score, case$label)
    hull <- as.data.frame(roc_hull(curve))
    expect_equal(nrow(merge(hull, as.data.frame(curve), by = c("tp", "fp"))), nrow(hull))
    tp <- diff(hull$tp)
    fp <- diff(hull$fp)
    expect_true(all(head(tp, -1) * fp[-1] > tp[-1] * head(fp, -1)))
    expect_gte(min(height_at(hull$fpr, hull$tpr, curve$fpr) - curve$tpr), -1e-12)
  }
})

test_that("the hull's rates are the isotonic regression, and its thresholds attain its corners", {
  set.seed(1)
  score <- 1:200
  label <- runif(200) < score / 200
  hull <- roc_hull(empirical_roc(score, label, "strict"))
  expect_equal(hull$auc, empirical_auc(round(isoreg(label)$yf, 10), label))
  points <- operating_point(empirical_roc(score, label), threshold = hull$tally$score)
  expect_equal(points$tpr, hull$tpr[-1])
})

test_that("the hull does not depend on the form of the input", {
  expect_same_in_all_forms(function(curve) as.data.frame(roc_hull(curve))[c("fpr", "tpr")])
  expect_named(roc_hull(empirical_roc(am ~ mpg + drat, mtcars)), c("mpg", "drat"))
  expect_refusal(roc_hull(1:3), "`roc`")
})

test_that("a hull's intervals and tests are refused", {
  hull <- roc_hull(empirical_roc(case ~ age, infert))
  for (f in list(confint, auc_test, roc_band, w_test, function(x) roc_band(x, tpr = 0.5),
                 function(x) partial_auc(x, 0.5, conf.level = 0.9))) {
    expect_refusal(f(hull), "hull was fitted")
  }
  expect_identical(summary(hull)$conf.low, NA_real_)
  expect_silent(partial_auc(hull, 0.5))
})

test_that("only a score that clearly runs the wrong way gets the hint", {
  expect_message(hint_direction(tallies_of(am ~ mpg + wt + qsec, mtcars)),
                 "for `wt` \\(0.07\\)\\. .*`direction = \"lower\"`")
  expect_message(hint_direction(tallies_of(am ~ mpg, mtcars, direction = "lower")), "\"higher\"")
  expect_silent(hint_direction(tallies_of(am ~ mpg + qsec, mtcars)))
  expect_silent(hint_direction(tallies_of(1:3, c(1, 0, 0))))
})

test_that("each score has its own direction", {
  turned <- transform(mtcars, wt = -wt)
  for (f in list(empirical_auc, empirical_w, rank_summary, function(...) auc_test(...)$pairs,
                 function(...) rank_summary(..., by = vs))) {
    expect_equal(f(am ~ mpg + wt, mtcars, direction = c(wt = "lower")), f(am ~ mpg + wt, turned))
  }
})
