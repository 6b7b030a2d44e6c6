test_that("points have the published values", {
  youden <- operating_point(asah_roc("s100b"))
  expect_named(youden[1:5], c("threshold", "fpr", "tpr", "ppv", "npv"))
  expect_equal(unname(unlist(youden)),
               c(0.22, 14 / 72, 26 / 41, 26 / 40, 58 / 73, 26, 14, 15, 58, 26 / 41 * 72 / 14,
                 15 / 41 * 72 / 58, 58 / 72))
  for (fpr in c(0.1, 1 - 0.9)) {
    expect_equal(unlist(operating_point(asah_roc("wfns"), fpr = fpr)[1:3]),
                 c(threshold = 5, fpr = 4 / 72, tpr = 18 / 41))
  }
})

test_that("ties go to the strictest threshold, and rates compare with a tolerance", {
  expect_equal(operating_point(empirical_roc(4:1, c(1, 0, 1, 0)))$threshold, 4)
  expect_equal(operating_point(empirical_roc(1:4, c(1, 0, 1, 0), direction = "lower"))$threshold, 1)
  tenths <- empirical_roc(20:1, rep(0:1, 10))
  expect_equal(operating_point(tenths, fpr = 1 - 0.9)$tpr, 0.1)
  expect_equal(operating_point(tenths, tpr = 0.1 + 0.2)$tpr, 0.3)
  nothing <- operating_point(tenths, fpr = 0, conf.level = 0.95)
  expect_true(all(is.na(nothing[c("threshold", "ppv", "ppv.low", "lr_positive")])))
  expect_equal(c(nothing$lr_positive.low, nothing$lr_positive.high), c(0, Inf))
})

test_that("each rule finds the point that a search of all thresholds finds", {
  for (case in awkward_samples(seed = 5, sizes = c(2, 7, 65))) {
    curve <- empirical_roc(case$score, case$label)
    thresholds <- sort(unique(case$score), decreasing = TRUE)
    above <- function(rows) c(0, vapply(thresholds, function(t) sum(case$score[rows] >= t), 0))
    tp <- above(case$label)
    fp <- above(!case$label)
    found <- function(...) operating_point(curve, ...)$threshold
    best <- c(which.max(tp * max(fp) - fp * max(tp)), which.max(3 * tp - fp),
              which.max(tp * max(fp) - 2 * fp * max(tp)), which.max(tp - 1e3 * (fp > max(fp) / 4)),
              which.max(tp >= max(tp) * 0.75))
    if (length(thresholds) == 2) best[1] <- 2
    expect_equal(c(found(), found(cost = 3), found(cost = 2, prevalence = 0.2), found(fpr = 0.25),
                   found(tpr = 0.75)), c(NA, thresholds)[best])
    expect_equal(operating_point(curve, threshold = c(0.5, thresholds))$tp,
                 c(sum(case$score[case$label] >= 0.5), tp[-1]))
  }
})

test_that("extreme costs pick the ends of the curve", {
  curve <- empirical_roc(6:1, c(1, 0, 1, 0, 1, 0))
  expect_equal(operating_point(curve, cost = c(1e-20, 1e-300, 1e20, 1e308))$threshold,
               c(6, 6, 2, 2))
})

test_that("points agree with pROC", {
  skip_if_not_installed("pROC")
  set.seed(6)
  for (digits in 0:2) {
    rows <- binormal_sample(41, 59, digits = digits)
    ours <- empirical_roc(rows$score, rows$label)
    theirs <- pROC::roc(rows$label, rows$score, direction = "<", quiet = TRUE)
    columns <- c("fpr", "tpr", "ppv", "npv", "tp", "fp", "fn", "tn")
    agree <- function(point, ...) {
      expected <- pROC::coords(theirs, ..., ret = columns, transpose = FALSE)
      expect_equal(unlist(point[columns]), unlist(expected[nrow(expected), ]))
    }
    agree(operating_point(ours), "best")
    agree(operating_point(ours, cost = 4, prevalence = 0.3)[columns] |>
            transform(ppv = tp / (tp + fp), npv = tn / (tn + fn)), "best", best.weights = c(4, 0.3))
    agree(operating_point(ours, threshold = 0.555), 0.555, input = "threshold")
  }
})

test_that("a prevalence gives Bayes' predictive values", {
  point <- operating_point(empirical_roc(am ~ mpg, mtcars), threshold = 20, prevalence = 0.1,
                           conf.level = 0.95)
  expect_equal(point$ppv, with(point, 0.1 * tpr / (0.1 * tpr + 0.9 * fpr)))
  expect_equal(point$npv, with(point, 0.9 * (1 - fpr) / (0.9 * (1 - fpr) + 0.1 * (1 - tpr))))
  expect_equal(point$npv.low, 1 / (1 + point$lr_negative.high / 9))
})

test_that("points do not depend on the form of the input", {
  expect_same_in_all_forms(function(curve) operating_point(curve, conf.level = 0.9))
  expect_same_in_all_forms(function(curve) operating_point(curve, c(0.1, 0.5), conf.level = 0.9))
})

test_that("thresholds keep the score's type, and are given in it", {
  label <- c(0, 0, 1, 1)
  grade <- factor(c("a", "b", "c", "e"), letters[1:5], ordered = TRUE)
  check <- function(score, threshold, ...) {
    curve <- empirical_roc(score, label, ...)
    expect_equal(operating_point(curve)$threshold, score[3])
    expect_equal(operating_point(curve, threshold = threshold)$tp, 1)
  }
  check(grade, "d")
  check(.Date(1:4), .Date(4))
  check(.POSIXct(1:4, "UTC"), as.POSIXlt(.POSIXct(3.5, "UTC")))
  check(.difftime(1:4, "mins"), .difftime(200, "secs"))
  check(1:4, 3.5)
  check(4:1, 1.5, direction = "lower")
  expect_equal(operating_point(empirical_roc(label > 0, label), threshold = TRUE)$tp, 2)
  mixed <- operating_point(empirical_roc(data.frame(grade, x = 1:4), label))
  expect_equal(as.data.frame(mixed)[c("threshold", "score")],
               data.frame(threshold = c("c", "3"), score = c("grade", "x")))
  expect_refusal(operating_point(empirical_roc(grade, label), threshold = "z"), "levels")
  expect_refusal(operating_point(empirical_roc(.Date(1:4), label), threshold = 2), "dates")
  skip_if_not_installed("bit64")
  large <- bit64::as.integer64(2)^60 + 1:4
  check(large, large[4])
  check(bit64::as.integer64(-4:-1), -1)
})

test_that("bad arguments are refused", {
  curve <- empirical_roc(am ~ mpg, mtcars)
  expect_refusal(operating_point(curve, fpr = 0.1, cost = 2), "only one")
  for (name in c("fpr", "tpr", "threshold", "cost", "prevalence", "conf.level")) {
    for (bad in list(NA, NA_real_, "a", numeric(), list(1), mean, 1i)) {
      expect_refusal(do.call(operating_point, c(list(curve), setNames(list(bad), name))), name)
    }
  }
  expect_refusal(operating_point(curve, cost = 0), "cost")
  curve$tally$positives <- NULL
  expect_refusal(operating_point(curve), "damaged")
})

test_that("a specificity stands for its false positive rate", {
  curve <- empirical_roc(am ~ mpg, mtcars)
  point <- operating_point(curve, specificity = c(0.9, 0.75), conf.level = 0.9)
  expect_equal(point, operating_point(curve, fpr = c(0.1, 0.25), conf.level = 0.9))
  expect_equal(c(point$specificity, point$specificity.low), 1 - c(point$fpr, point$fpr.high))
  expect_equal(roc_band(curve, specificity = 0.8), roc_band(curve, fpr = 0.2))
  expect_equal(partial_auc(curve, specificity = 0.8), partial_auc(curve, fpr = 0.2))
  expect_equal(partial_auc(curve, specificity = c(0.6, 0.9)), partial_auc(curve, c(0.1, 0.4)))
  expect_refusal(operating_point(curve, fpr = 0.1, specificity = 0.9), "only one")
  expect_refusal(operating_point(curve, specificity = 90), "`specificity`")
})

test_that("Wilson's and Clopper and Pearson's intervals are those of R", {
  limits <- function(interval) {
    point <- operating_point(empirical_roc(am ~ mpg, mtcars), threshold = 20, conf.level = 0.9,
                             interval = interval)
    c(point$tpr.low, point$tpr.high)
  }
  expect_equal(limits("wilson"), c(prop.test(10, 13, conf.level = 0.9, correct = FALSE)$conf.int))
  expect_equal(limits("clopper"), c(binom.test(10, 13, conf.level = 0.9)$conf.int))
})

test_that("the interval of a likelihood ratio covers, with empty cells too", {
  counts <- expand.grid(a = 0:12, b = 0:15)
  limits <- mapply(function(a, b) {
    tally <- as_rank_tally(1:0, c(a, 12 - a), c(b, 15 - b))
    confint(operating_point(tally, threshold = 1, conf.level = 0.95), "lr_positive")
  }, counts$a, counts$b)
  for (truth in list(c(0.8, 0.05), c(0.5, 0.5), c(0.1, 0.7))) {
    covered <- limits[1, ] <= truth[1] / truth[2] & truth[1] / truth[2] <= limits[2, ]
    expect_within(sum(covered * dbinom(counts$a, 12, truth[1]) * dbinom(counts$b, 15, truth[2])),
                  0.94, 0.985)
  }
})

test_that("a binary test may come as a table or as rows, and prints its limits beside it", {
  rows <- data.frame(test = rep(c(1, 0, 1, 0), c(27, 3, 5, 60)),
                     ill = rep(c("yes", "no"), c(30, 65)))
  point <- function(x) as.data.frame(operating_point(x, conf.level = 0.9))[-1]
  expected <- point(empirical_roc(ill ~ test, rows))
  expect_equal(unlist(expected[c("tpr", "tpr.low", "tpr.high")], use.names = FALSE),
               c(0.9, wilson_by_prop_test(27, 30, 0.9)))
  expect_equal(point(table(rows)), expected)
  expect_equal(point(matrix(c(27, 3, 5, 60), 2)), expected)
  expect_refusal(point(table(rows$test, c("a", "b")[1 + rows$test])), "which is which")
  expect_refusal(point(diag(3)), "2 x 2")
  expect_output(print(operating_point(table(rows), conf.level = 0.95)),
                "sensitivity .tpr. +0.9 +0.733 +0.97")
})

test_that("a score that runs the wrong way gets a hint where the result is of no use", {
  curve <- empirical_roc(am ~ wt, mtcars)
  for (f in list(operating_point, roc_hull, gains_table)) expect_message(f(curve), "direction")
  expect_silent(operating_point(empirical_roc(am ~ wt, mtcars, direction = "lower")))
})
