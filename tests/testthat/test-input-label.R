positive_of <- function(label, ...) rank_tally(seq_along(label), label, ...)$classes[["positive"]]

test_that("the obvious class is positive, whichever comes first", {
  pairs <- list(c(TRUE, FALSE), c(2, -1), c(4L, 2L), c("case", "control"), c("YES", "no"),
                c("True", "False"), c("positive", "negative"), c("bad", "good"))
  for (pair in pairs) {
    for (label in list(pair, rev(pair))) {
      expect_identical(positive_of(label), as.character(pair[1]))
      expect_identical(empirical_auc(as.double(label == pair[1]), label), 1)
      if (is.character(label)) expect_identical(expect_silent(positive_of(factor(label))), pair[1])
    }
  }
})

test_that("another factor takes its second level present, and says so", {
  label <- factor(c("b", "c", "b"), c("a", "c", "b"))
  expect_message(expect_identical(positive_of(label), "b"), "Taking \"b\"")
  expect_identical(expect_silent(positive_of(label, positive = "c")), "c")
})

test_that("other text needs `positive`", {
  expect_refusal(positive_of(c("Poor", "Good")), "\"Good\", \"Poor\".*positive =")
  expect_identical(positive_of(c("Poor", "Good"), positive = "Poor"), "Poor")
  expect_refusal(positive_of(c("Poor", "Good"), positive = "Fair"), "\"Fair\"")
  expect_identical(positive_of(0:1, positive = "0"), "0")
})

test_that("equal values that differ as bytes are one value", {
  expect_identical(empirical_auc(1:3, c(0, -1 / Inf, 1)), 1)
  expect_identical(empirical_auc(1:4, c("no", "NO", "Yes", "yes")), 1)
  accented <- c("\u00e9", iconv("\u00e9", "UTF-8", "latin1"), "x")
  expect_identical(empirical_auc(1:3, accented, positive = "x"), 1)
})

test_that("a label needs exactly two values", {
  expect_refusal(empirical_auc(1:3, c("no", "yes", "maybe")), "3 values.*\"maybe\".*needs 2")
  expect_refusal(empirical_auc(1:200, c(rep(0:1, 99), 0, 2)), "3 values")
  expect_refusal(empirical_auc(1:2, c(1, 1)), "no negatives")
  expect_refusal(empirical_auc(1:2, c(FALSE, FALSE)), "no positives")
  expect_refusal(empirical_auc(1:2, c("a", "a"), positive = "b"), "no positives")
  expect_refusal(empirical_auc(numeric(), logical()), "no rows")
})

test_that("a swapped score and label are recognised", {
  expect_refusal(empirical_auc(c(0, 1, 1), c(0.2, 0.5, 0.9)), "swapped")
  expect_refusal(empirical_auc(c("no", "yes", "no"), c(0.2, 0.5, 0.9)), "swapped")
})

test_that("bits hold a label of any length", {
  set.seed(1)
  for (size in c(1, 63, 64, 65, 1000)) {
    flags <- runif(size) < 0.5
    expect_identical(is_positive(list(bits = pack_bits(flags), rows = size)), flags)
  }
})

test_that("value labels name the classes, and declared missing values are missing", {
  skip_if_not_installed("haven")
  answer <- haven::labelled(c(2, 2, 1, 1), c(Yes = 1, No = 2))
  expect_identical(expect_silent(rank_tally(1:4, answer))$classes,
                   c(positive = "Yes", negative = "No"))
  for (no in list("No", 2, "2")) expect_identical(empirical_auc(1:4, answer, positive = no), 0)
  died <- haven::labelled(c(0, 0, 1, 1), c(Alive = 0, Dead = 1))
  expect_identical(expect_silent(rank_tally(1:4, died))$classes[["positive"]], "Dead")

  coded <- function(x, ...) haven::labelled_spss(x, ..., na_values = 99)
  rows <- list2DF(list(x = coded(c(1, 2, 3, 4, 99, 99)), y = c(0, 0, 1, 1, 0, 0), i = 1:6,
                       z = coded(c(2, 2, 1, 1, 99, 99), c(Yes = 1, No = 2, Refused = 99))))
  right <- structure(1, dropped = 2)
  expect_equal(empirical_auc(rows$x, rows$y, na.rm = TRUE), right)
  for (formula in c(y ~ x, y ~ I(x > 2), z ~ i)) {
    expect_equal(empirical_auc(formula, rows, na.rm = TRUE), right)
    expect_refusal(empirical_auc(formula, rows), "2 missing values")
  }
  expect_equal(empirical_auc(y ~ i, rows, weights = x, na.rm = TRUE), right)
  expect_equal(empirical_concordance(x ~ i, rows, na.rm = TRUE), right)
  groups <- rank_summary(1:8, rep(0:1, 4), by = rep(answer, each = 2))$group
  expect_identical(paste(groups), c("Yes", "No"))
})

test_that("a letter with an accent is one value, however it is stored", {
  skip_if_not_installed("utf8")
  cured <- c("gu\u00e9ri", "gue\u0301ri")
  for (label in list(c("mort", "mort", cured), factor(c("mort", "mort", cured[c(2, 2)])))) {
    for (positive in cured) expect_identical(empirical_auc(1:4, label, positive = positive), 1)
  }
  expect_refusal(empirical_auc(1:2, cured, positive = cured[1]), "every row")
  expect_identical(nrow(rank_summary(1:4, c(0, 0, 1, 1), by = rep(cured, 2))), 1L)
})

test_that("a factor whose first level is the event is refused, unless `positive` chooses", {
  for (levels in list(c("default", "paid"), c("Fraud", "legit"), c("churned", "stayed"),
                      c("Charged Off", "Fully Paid"), c("default", "non-default"))) {
    label <- factor(levels[c(2, 2, 1, 1)], levels)
    expect_refusal(empirical_auc(1:4, label), "first looks like the event.*`positive =`")
    expect_identical(empirical_auc(1:4, label, positive = levels[1]), 1)
  }
  for (levels in list(c("alive", "dead"), c("no default", "default"), c("event-free", "other"))) {
    expect_message(empirical_auc(1:4, factor(rep(levels, each = 2), levels)), levels[2])
  }
})
