rows <- data.frame(y = c(0, 1, 0, 1, 1, 0), a = c(1, 2, 3, 4, 2, 2), b = c(6, 5, 1, 3, 2, 4),
                   w = c(1, 2, 3, 1, 2, 5))

test_that("a missing value is an error that counts them, or a row that is reported", {
  expected <- structure(empirical_auc(rows$a[-1], rows$y[-1], weights = rows$w[-1]), dropped = 1)
  for (column in c("y", "a", "w")) {
    holed <- rows
    holed[1, column] <- NA
    expect_refusal(empirical_auc(y ~ a, holed, weights = w), "1 missing value.*na.rm = TRUE")
    expect_identical(empirical_auc(y ~ a, holed, weights = w, na.rm = TRUE), expected)
  }
  expect_refusal(empirical_auc(c(1, NaN, NA), c(0, 1, 1)), "2 missing values")
  expect_refusal(empirical_auc(1:3, addNA(factor(c("no", "yes", NA)))), "1 missing value")
  expect_refusal(empirical_auc(c(1, NA), 0:1, na.rm = TRUE), "no positives")
  expect_refusal(empirical_auc(y ~ a, rows, subset = c(NA, a[-1] > 0)), "`subset` has 1 missing")
})

test_that("each column loses only its own missing rows", {
  rows$a[1] <- NA
  rows$unused <- NA
  auc <- empirical_auc(y ~ a + b, rows, na.rm = TRUE)
  expect_identical(attr(auc, "dropped"), c(a = 1, b = 0))
  expect_identical(auc[["b"]], empirical_auc(y ~ b, rows, na.rm = TRUE))
})

test_that("a row of weight 0 is absent, and a bad weight is an error", {
  expect_identical(rank_tally(c(NA, rows$a), c(7, rows$y), weights = c(0, rows$w)),
                   rank_tally(y ~ a, rows, weights = w))
  expect_refusal(empirical_auc(y ~ a, rows, weights = w - 2), "negative or infinite")
  expect_refusal(empirical_auc(y ~ a, rows, weights = w / 0), "negative or infinite")
  expect_refusal(empirical_auc(y ~ a, rows, weights = w * 1e200), "Rescale")
  expect_refusal(empirical_auc(y ~ a, rows, counts = w / 2), "whole")
  expect_refusal(empirical_auc(y ~ a, rows, counts = w * 2^53), "2\\^53")
})

test_that("nothing is recycled, and no argument vanishes", {
  expect_refusal(empirical_auc(1:4, 0:1), "4 rows but `label` has 2")
  expect_refusal(empirical_auc(1:4, c(0, 1, 0, 1), weights = 1:2), "`weights` has 2 rows")
  expect_refusal(empirical_auc(rows$a, rows$y, wieghts = rows$w), "Unknown argument `wieghts`")
  expect_refusal(empirical_auc(rows$a, rows$y, "half", 3), "unnamed")
  expect_refusal(empirical_auc(rows$a, rows$y, direction = "auto"), "`direction`")
  expect_refusal(empirical_auc(rows$a, rows$y, threads = 0), "`threads`")
  expect_refusal(empirical_auc(rows$a), "`label` is missing")
})

test_that("a formula finds its columns, subset and weights in the data", {
  expected <- with(rows[rows$b > 1, ], empirical_auc(log(a), y, weights = w))
  limit <- 1
  expect_identical(empirical_auc(y ~ log(a), data = rows, subset = b > limit, weights = w),
                   expected)
  expect_identical(empirical_auc(y ~ a, rows, subset = -3, weights = "w"), expected)
  wrapper <- function(formula, mass) empirical_auc(formula, rows, subset = -3, weights = mass)
  expect_identical(wrapper(y ~ a, rows$w), expected)
  expect_named(empirical_auc(y ~ ., rows, counts = w), c("a", "b"))
  expect_named(empirical_auc(y ~ . - a, rows), c("b", "w"))
})

test_that("a faulty formula is named", {
  expect_refusal(empirical_auc(y ~ absent, rows), "`absent`")
  expect_refusal(empirical_auc(y ~ a * b, rows), "I\\(\\)")
  expect_refusal(empirical_auc(y ~ a - b2, rows), "`b2`")
  expect_refusal(empirical_auc(~a, rows), "label on its left")
  expect_refusal(empirical_auc(y ~ a, cbind(rows, a = 1)), "more than one column named `a`")
})

test_that("column names stay text", {
  names(rows)[2:3] <- c("IL 6", "stop('evaluated')")
  formula <- y ~ .
  expect_named(empirical_auc(formula, rows), names(rows)[-1])
  expect_output(print(empirical_roc(formula, rows[1:2])), "of IL 6,")
})

test_that("what would silently mean something else is refused", {
  expect_refusal(empirical_auc(y ~ a - b, rows), "removes `b`.*I\\(\\)")
  expect_named(empirical_auc(y ~ . - w, rows, weights = w), c("a", "b"))
  expect_refusal(empirical_auc(y ~ a, rows, subset = y), "flag == 1")
  expect_refusal(empirical_auc(y ~ a, rows, direction = c("higher", "lower")), "one string")
})
