tally_by_table <- function(score, label, weights = rep(1, length(score))) {
  distinct <- sort(unique(score), decreasing = TRUE)
  total <- function(rows) vapply(distinct, function(value) sum(weights[rows & score == value]), 0)
  list(score = distinct, positives = total(label), negatives = total(!label))
}

test_that("a tally has each class's weight at each distinct score", {
  for (case in awkward_samples(seed = 1, sizes = c(2, 3, 25, 64, 700))) {
    expected <- tally_by_table(case$score, case$label)
    expect_equal(as.list(as.data.frame(rank_tally(case$score, case$label))), expected)

    weights <- rexp(length(case$score))
    counts <- sample(3, length(weights), replace = TRUE)
    tally <- rank_tally(case$score, case$label, weights = weights, counts = counts)
    by_table <- function(weights) tally_by_table(case$score, case$label, weights)
    expect_equal(tally$positives, by_table(weights * counts)$positives)
    expect_equal(tally$weighted$negative_squares, by_table(weights^2 * counts)$negatives)
    expect_equal(tally$weighted$positive_rows, by_table(counts)$positives)
  }
})

test_that("each row is told its place in the tally", {
  set.seed(2)
  for (shape in score_shapes) {
    score <- shape(20000)
    tally <- tally_scores(score, runif(20000) < 0.3, placed = TRUE, threads = 2L)
    expect_identical(tally$score, sort(unique(score), decreasing = TRUE))
    expect_identical(tally$score[tally$place], score)
  }
})

test_that("heavy ties give the same bits in any row order, on any threads", {
  set.seed(3)
  rows <- data.frame(y = runif(3e5) < 0.4, x = round(rnorm(3e5), 1), w = 10^runif(3e5, -8, 8))
  shuffled <- rows[sample(nrow(rows)), ]
  expect_identical(rank_tally(y ~ x, rows, threads = 1), rank_tally(y ~ x, shuffled, threads = 2))
  weighted <- rank_tally(y ~ x, rows, weights = w, threads = 1)
  expect_identical(rank_tally(y ~ x, shuffled, weights = w, threads = 2), weighted)
  expect_identical(on_portable_path(rank_tally(y ~ x, shuffled, weights = w)), weighted)
})

test_that("merged tallies are the tally of all the rows", {
  for (case in awkward_samples(seed = 4, sizes = 30)) {
    twice <- lapply(case, rep, 2)
    one <- rank_tally(case$score, case$label)
    expect_identical(c(one, one), rank_tally(twice$score, twice$label))
    weights <- runif(30)
    one <- rank_tally(case$score, case$label, weights = weights, direction = "lower")
    expect_equal(c(one, one),
                 rank_tally(twice$score, twice$label, weights = rep(weights, 2),
                            direction = "lower"))
  }
})

test_that("a batch may lack a class until it is merged", {
  negatives <- as_rank_tally(c(1, 2), c(0, 0), c(4, 1))
  expect_refusal(empirical_auc(negatives), "no positives")
  expect_equal(empirical_auc(c(negatives, as_rank_tally(2, 1, 0))), 4.5 / 5)
})

test_that("tallies that disagree are not merged", {
  label <- c(0, 1, 0, 1)
  tally <- rank_tally(1:4, label)
  expect_refusal(c(tally, rank_tally(1:4, label, direction = "lower")), "direction")
  expect_refusal(c(tally, rank_tally(1:4, label, positive = 0)), "classes")
  expect_refusal(c(tally, rank_tally(1:4, label, weights = 1:4)), "weights")
  expect_refusal(c(tally, rank_tally(.Date(1:4), label)), "type of score")
  expect_refusal(c(rank_tally(ordered(1:4), label), rank_tally(ordered(2:5), label)), "levels")
  expect_refusal(c(tally, 1), "tally")
})

test_that("whole counts make a tally, in any order and with repeats", {
  tally <- as_rank_tally(c(1, 3, 1, 2), c(1, 2, 3, 0), c(5, 0, 1, 0))
  expect_equal(as.data.frame(tally),
               data.frame(score = c(3, 1), positives = c(2, 4), negatives = c(0, 6)))
  expect_refusal(as_rank_tally(1:2, c(0.5, 1), 1:2), "whole")
  expect_refusal(as_rank_tally(1:2, 1, 1:2), "equally long")
  expect_refusal(as_rank_tally(c(1, NA), 1:2, 1:2), "missing")
  expect_refusal(as_rank_tally(1:2, c(-1, 1), 1:2), "negative")
})

test_that("a tally takes no label or weights", {
  tally <- rank_tally(1:4, c(0, 1, 0, 1))
  expect_refusal(empirical_auc(tally, c(0, 1, 0, 1)), "`label`")
  expect_refusal(empirical_auc(tally, weights = 1:4), "`weights`")
})

test_that("a damaged or later tally is refused", {
  tally <- rank_tally(1:4, c(0, 1, 0, 1), weights = 1:4)
  for (part in names(tally)) {
    for (value in list("a", -1, NA_real_, list(1))) {
      expect_refusal(empirical_w(replace(tally, part, list(value))), "damaged")
    }
  }
  expect_refusal(empirical_auc(replace(tally, "format", 2L)), "version 2.*Update")
})

test_that("a printed tally names its classes and the rows that went", {
  tally <- rank_tally(c(1:4, NA), c("no", "yes", "no", "yes", "no"), na.rm = TRUE)
  expect_output(print(tally), "2 positives \\(yes\\) and 2 negatives \\(no\\); 1 row with missing")
})

test_that("tallies stored in format 1 open whole, and merge with new ones", {
  stored <- readRDS(test_path("fixtures", "tallies-format-1.rds"))
  fresh <- list(
    plain = rank_tally(case ~ age, infert),
    weighted = rank_tally(case ~ age, infert, weights = parity, direction = "lower"),
    ordered = rank_tally(case ~ as.ordered(education), infert)
  )
  for (kind in names(fresh)) {
    expect_equal(as.data.frame(stored[[kind]]), as.data.frame(fresh[[kind]]))
    expect_equal(c(stored[[kind]], fresh[[kind]]), c(fresh[[kind]], fresh[[kind]]))
  }
})

test_that("batches of one class merge into the tally of all the rows", {
  labels <- list(mtcars$am, mtcars$am == 1, ifelse(mtcars$am == 1, "yes", "no"),
                 factor(mtcars$am, labels = c("control", "case")))
  for (label in labels) for (weights in list(NULL, mtcars$wt)) {
    batch <- function(rows) rank_tally(mtcars$mpg, label, subset = rows, weights = weights)
    expect_equal(c(batch(mtcars$am == 0), batch(mtcars$am == 1)), batch(rep(TRUE, 32)))
  }
  expect_refusal(empirical_auc(rank_tally(1:3, c(0, 0, 0))), "no positives")
  expect_output(print(rank_tally(cbind(a = 1:2, b = 2:1), c(1, 1))), "b: Tally.*0 negatives")
  expect_refusal(rank_tally(1:2, c("a", "a")), "`positive =`")
  expect_equal(rank_tally(1:2, c("a", "a"), positive = "b")$negatives, c(1, 1))
  expect_refusal(c(rank_tally(1, 1), rank_tally(1:2, 1:2)), "classes")
  expect_refusal(c(rank_tally(1, 1), rank_tally(1, 1, positive = 2)), "classes")
})
