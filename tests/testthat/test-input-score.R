test_that("every type of score keeps its type in the thresholds", {
  label <- c(0, 1, 0, 1)
  steps <- c(1, 2, 2, 3)
  scores <- list(as.integer(steps), ordered(steps, 1:3, c("low", "mid", "high")), .Date(steps),
                 .POSIXct(steps, "UTC"), as.difftime(steps, units = "days"))
  for (score in scores) {
    expect_identical(empirical_auc(score, label), 3.5 / 4)
    expect_identical(as.data.frame(empirical_roc(score, label))$threshold, score[c(NA, 4, 2, 1)])
  }
  expect_identical(empirical_auc(as.POSIXlt(.POSIXct(steps, "UTC")), label), 3.5 / 4)
  expect_identical(rank_tally(steps > 1, label)$score, c(TRUE, FALSE))
})

test_that("an integer64 never passes through a double", {
  skip_if_not_installed("bit64")
  text <- c("-9007199254740993", "-9007199254740992", "-1", "9223372036854775806",
            "9223372036854775807")
  score <- bit64::as.integer64(text)
  label <- c(0, 1, 0, 0, 1)
  expect_identical(empirical_auc(score, label), 4 / 6)
  expect_identical(empirical_auc(data.frame(score), 1 - label), c(score = 2 / 6))
  expect_identical(as.character(as.data.frame(empirical_roc(score, label))$threshold),
                   c(NA, rev(text)))
  tally <- rank_tally(score, label)
  expect_identical(as.character(c(tally, tally)$score), rev(text))
  expect_identical(as_rank_tally(score, label, 1 - label)$positives, tally$positives)
  score[1] <- NA
  expect_refusal(empirical_auc(score, label), "1 missing value")
  expect_equal(empirical_auc(score, label, na.rm = TRUE), structure(0.5, dropped = 1))
})

test_that("scores with no order are refused", {
  expect_refusal(empirical_auc(c("1", "2"), 0:1), "is text")
  expect_refusal(empirical_auc(factor(1:2), 0:1), "unordered factor")
  expect_refusal(empirical_auc(data.frame(a = 1:2, name = c("x", "y")), 0:1), "`name` is text")
  expect_refusal(empirical_auc(c(1i, 2i), 0:1), "complex")
})

test_that("plain columns, which skip the reader's checks, are read as any others are", {
  d <- transform(mtcars, log = wt, late = am == 1, gap = replace(wt, 3, NA))
  same <- function(...) {
    quick <- score_input(...)
    expect_mapequal(quick, score_input(..., na.rm = FALSE)[names(quick)])
  }
  for (formula in c(am ~ mpg, late ~ mpg + gear, am ~ log(mpg), am ~ mpg + mpg, am ~ mpg + 1)) {
    same(formula, d)
  }
  same(d$mpg, d$am)
  same(d["mpg"], d$am)
  same(as.matrix(d[c("mpg", "wt")]), d$late)
  expect_refusal(score_input(am ~ gap, d), "missing")
  expect_refusal(score_input(d$mpg, d$gear), "needs 2")
})
