test_that("each point counts the scores at or above its threshold", {
  for (case in awkward_samples(seed = 1)) {
    points <- as.data.frame(empirical_roc(case$score, case$label))
    share <- function(rows) vapply(points$threshold[-1], function(t) mean(case$score[rows] >= t), 0)
    expect_identical(names(points)[1:3], c("threshold", "fpr", "tpr"))
    expect_true(is.na(points$threshold[1]))
    expect_equal(points$fpr, c(0, share(!case$label)))
    expect_equal(points$tpr, c(0, share(case$label)))
  }
})

test_that("the AUC is the area under the broken line, or under the staircase", {
  for (case in awkward_samples(seed = 2)) {
    line <- empirical_roc(case$score, case$label, weights = rexp(length(case$score)))
    before <- head(line$tpr, -1)
    expect_equal(line$auc, sum(diff(line$fpr) * (before + line$tpr[-1]) / 2))
    expect_equal(empirical_roc(line, ties = "strict")$auc, sum(diff(line$fpr) * before))
    expect_identical(c(max(line$fpr), max(line$tpr)), c(1, 1))
  }
})

test_that("lower scores can mean positive", {
  points <- as.data.frame(empirical_roc(c(1, 2, 3), c(1, 0, 0), direction = "lower"))
  expect_equal(points[1:3],
               data.frame(threshold = c(NA, 1:3), fpr = c(0, 0, 0.5, 1), tpr = c(0, 1, 1, 1)))
})

test_that("several columns give several curves", {
  curves <- empirical_roc(am ~ mpg + wt, mtcars)
  expect_named(curves, c("mpg", "wt"))
  expect_identical(empirical_auc(curves), empirical_auc(am ~ mpg + wt, mtcars))
  expect_setequal(as.data.frame(curves)$score, c("mpg", "wt"))
  expect_output(print(curves), "positive class is 1")
  expect_output(print(curves$mpg), "mpg.*13 positives.*AUC 0.8300")
})

test_that("a curve keeps its ties, and some of several curves are still curves", {
  curves <- empirical_roc(am ~ mpg + wt + gear, mtcars, ties = "strict")
  expect_identical(empirical_auc(curves$gear), empirical_auc(am ~ gear, mtcars, "strict"))
  expect_identical(curves[2:3], empirical_roc(am ~ wt + gear, mtcars, ties = "strict"))
  expect_refusal(curves["hp"], "Pick one or more")
})
