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
