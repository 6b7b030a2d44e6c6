test_that("distinct scores fall into equal groups", {
  set.seed(13)
  label <- runif(100) < 100:1 / 150
  gains <- gains_table(100:1, label)
  found <- colSums(matrix(label, 10))
  expect_equal(c(gains), list(
    group = 1:10, threshold = seq(91, 1, -10), n = rep(10, 10), positives = found,
    rate = found / 10,
    lift = found / 10 / mean(label), cum_share = 1:10 / 10, gain = cumsum(found) / sum(label),
    cum_lift = cumsum(found) / sum(label) / (1:10 / 10),
    ks = cumsum(found) / sum(label) - cumsum(10 - found) / sum(!label)
  ))
  expect_equal(unname(confint(gains_table(100:1, label, conf.level = 0.9))),
               wilson_by_prop_test(found, 10, 0.9))
})

test_that("ties stay together and no row is lost", {
  expect_equal(gains_table(rep(1:0, c(10, 90)), rep(0:1, 50))$n, c(10, 90))
  for (case in awkward_samples(seed = 14, sizes = c(2, 7, 65))) {
    gains <- gains_table(case$score, case$label, groups = sample(c(1, 4, 1e9), 1))
    expect_equal(cumsum(gains$n), vapply(gains$threshold, function(t) sum(case$score >= t), 0))
    expect_equal(sum(gains$n), length(case$score))
  }
})

test_that("the table does not depend on the form of the input", {
  expect_same_in_all_forms(function(curve) gains_table(curve, groups = 4, conf.level = 0.9))
  expect_equal(unique(gains_table(am ~ mpg + drat, mtcars)$score), c("mpg", "drat"))
  expect_equal(attr(gains_table(c(NA, 1:3), c(0, 1, 0, 1), na.rm = TRUE), "dropped"), 1)
  expect_refusal(gains_table(1:4, c(0, 1, 0, 1), groups = 0.5), "groups")
})

test_that("each segment is cut on its own, and one that lacks a class is NA", {
  gains <- gains_table(am ~ mpg + drat, mtcars, groups = 3, by = cyl)
  alone <- gains_table(am ~ drat, mtcars, groups = 3, subset = cyl == 6)
  expect_equal(c(gains[gains$score == "drat" & gains$segment == 6, names(alone)]),
               c(alone))
  expect_warning(gains <- gains_table(am ~ mpg, mtcars, by = gear), "absent",
                 class = "rocrank_warning")
  expect_equal(is.na(gains$gain), gains$segment == 3)
  expect_equal(drawn_text(plot(gains))[1:2], c("4", "5"))
  expect_warning(gains <- gains_table(c(NA, 1, 2), c(1, 0, 1), by = c("a", "b", "b"), na.rm = TRUE),
                 "absent")
  expect_equal(list(gains$segment, attr(gains, "dropped")), list(c("b", "b"), 1))
  expect_refusal(gains_table(rank_tally(am ~ mpg, mtcars), by = cyl), "no rows")
})
