test_that("tied rows enter the precision together", {
  curve <- empirical_pr(c(9, 9, 9, 9, 1, 1), c(1, 0, 0, 0, 1, 0))
  expect_equal(curve$average_precision, 7 / 24)
  expect_equal(as.data.frame(curve), data.frame(threshold = c(9, 1), recall = c(0.5, 1),
                                                precision = c(1 / 4, 1 / 3), tp = 1:2, fp = 3:4))
  expect_output(print(curve), "Average precision 0.2917")
})

test_that("average precision is the mean precision at the positives' scores", {
  for (case in awkward_samples(seed = 12, sizes = c(2, 7, 65))) {
    weights <- runif(length(case$score))
    precision <- vapply(case$score,
                        function(t) weighted.mean(case$label, weights * (case$score >= t)), 0)
    expect_equal(empirical_pr(case$score, case$label, weights = weights)$average_precision,
                 weighted.mean(precision, weights * case$label))
  }
})

test_that("the curve does not depend on the form of the input", {
  expect_same_in_all_forms(function(curve) as.data.frame(empirical_pr(curve))[2:3])
  curves <- empirical_pr(am ~ mpg + gear, mtcars)
  expect_equal(unique(as.data.frame(curves)$score), c("mpg", "gear"))
  expect_equal(empirical_auc(curves), empirical_auc(am ~ mpg + gear, mtcars))
})
