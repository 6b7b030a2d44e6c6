test_that("the AUC is the share of concordant pairs", {
  for (case in awkward_samples(seed = 1)) {
    for (ties in c("half", "strict")) {
      expected <- auc_by_pairs(case$score, case$label, tie_credit[[ties]])
      expect_equal(empirical_auc(case$score, case$label, ties), expected)
      expect_equal(on_portable_path(empirical_auc(case$score, case$label, ties)), expected)
      expect_equal(empirical_auc(rank_tally(case$score, case$label), ties = ties), expected)
      expect_equal(empirical_auc(-case$score, case$label, ties, direction = "lower"), expected)
    }
  }
})

# Each shape takes its own way through src/core/auc/pairs.c.
long_shapes <- c(score_shapes, list(
  rising = function(n) sort(rnorm(n)),
  falling_with_ties = function(n) sort(round(rnorm(n), 4), decreasing = TRUE),
  nearly_sorted = function(n) c(seq_len(n - 1), 0),
  mostly_zero = function(n) rnorm(n) * (runif(n) < 0.1),
  rare_values = function(n) rnorm(n) * (runif(n) < 0.002),
  far_from_zero = function(n) 1e9 + rnorm(n),
  one_outlier = function(n) c(1e300, 1 + runif(n - 1) * 1e-9)
))

expect_exact_auc <- function(score, label) {
  auc <- empirical_auc(score, label, threads = 2)
  testthat::expect_identical(auc, auc_by_ranks(score, label))
  testthat::expect_identical(on_portable_path(empirical_auc(score, label, threads = 1)), auc)
  tally <- rank_tally(score, label)
  testthat::expect_identical(empirical_auc(tally), auc)
  testthat::expect_identical(empirical_auc(score, label, "strict"), tally_auc(tally, "strict"))
}

test_that("long columns of every shape give the exact AUC, on either path", {
  set.seed(2)
  for (size in c(4097, 50001, 300000)) {
    for (shape in long_shapes) {
      expect_exact_auc(shape(size), runif(size) < if (size > 1e5) 0.5 else runif(1, 0.01, 0.99))
    }
  }
})

test_that("a bucket that heavy ties or a narrow crowd fill is counted exactly", {
  set.seed(3)
  size <- 1.2e6
  part <- sample(4, size, replace = TRUE)
  label <- runif(size) < 0.5
  heavy_ties <- ifelse(part == 4, rnorm(size), 1 + part * 2^-52)
  nested <- ifelse(runif(size) < 0.02, rnorm(size),
                   1 + runif(size) * ifelse(part == 1, 1e-5, 1e-11))
  expect_exact_auc(heavy_ties, label)
  expect_exact_auc(nested, label)
})

test_that("a bucket that is holds millions of tied rows is counted exactly", {
  skip_on_cran()
  # One of the two heavy ties is the spike. The other has over 2^22 rows of each class.
  score <- c(rep(1:2, each = 2^23 + 2000), 1 + seq_len(1e6) / 5e5)
  score[2:3] <- 3:2
  label <- rep_len(c(TRUE, FALSE), length(score))
  expect_identical(empirical_auc(score, label), empirical_auc(rank_tally(score, label)))
})

test_that("probabilities that pile up near 1 are counted exactly, also as a column of their own", {
  set.seed(8)
  label <- rbinom(6e5, 1, 0.5)
  for (logit in list(20 * rnorm(6e5) + label, 25 + 4 * rnorm(6e5) + label)) {
    score <- replace(plogis(logit), 1:3e4, runif(3e4))
    expected <- tally_auc(rank_tally(score, label))
    for (threads in 1:2) expect_equal(empirical_auc(score, label, threads = threads), expected)
  }
})

test_that("a missing score is found wherever it lies", {
  set.seed(4)
  for (size in c(10, 5000, 300000)) {
    for (shape in long_shapes[c("normal", "tied", "rising", "whole")]) {
      for (positive in c(TRUE, FALSE)) {
        label <- c(runif(size - 3) < 0.5, TRUE, FALSE, positive)
        expect_refusal(empirical_auc(c(shape(size - 1), NA), label), "1 missing value.*na.rm")
      }
    }
  }
})

test_that("the published AUCs are met", {
  asah <- shared_data("asah.csv.gz")
  expect_equal(empirical_auc(y ~ s100b + ndka + wfns, asah),
               c(s100b = 0.731368563686, ndka = 0.611957994580, wfns = 0.823678861789),
               tolerance = 1e-11)
  expect_equal(empirical_auc(y ~ wfns, asah, "strict"), 0.746951219512, tolerance = 1e-11)
  expect_equal(empirical_auc(y ~ s100b, asah, weights = age), 0.742160819876, tolerance = 1e-11)
  delong <- na.omit(shared_data("delong1988.csv"))
  expect_equal(round(empirical_auc(popind ~ alb + tp + totscore, delong), 6),
               c(alb = 0.736559, tp = 0.647849, totscore = 0.725806))
})

test_that("counts give the AUC of Hanley and McNeil (1982)", {
  counts <- c(33, 6, 6, 11, 2, 3, 2, 2, 11, 33)
  expect_identical(empirical_auc(rep(1:5, 2), rep(0:1, each = 5), counts = counts), 2642 / 2958)
  expect_identical(empirical_auc(as_rank_tally(1:5, counts[6:10], counts[1:5])), 2642 / 2958)
})

test_that("no score is rounded, and the odd ones are ordinary", {
  expect_equal(empirical_auc(c(Inf, 2, 0, -Inf, 1, 3), rep(1:0, each = 3)), 2 / 3)
  expect_identical(empirical_auc(rep(7, 4), c(0, 1, 0, 1)), 0.5)
  expect_identical(empirical_auc(rep(7, 4), c(0, 1, 0, 1), "strict"), 0)
  expect_identical(empirical_auc(c(1 + 2^-52, 1), 1:0), 1)
  expect_identical(empirical_auc(c(2^24 + 1, 2^24), 1:0), 1)
  expect_identical(empirical_auc(c(0, -1 / Inf), 1:0), 0.5)
  expect_equal(empirical_auc(c(3, 1, 2, 4), c(1, 0, 0, 0)), 2 / 3)
  expect_identical(empirical_auc(1:200000, rep(0:1, each = 100000)), 1)
})

test_that("the direction is never guessed", {
  set.seed(5)
  expect_equal(mean(empirical_auc(matrix(rnorm(8 * 20000), 8), rep(0:1, 4))), 0.5, tolerance = 0.01)
})

test_that("a matrix or data frame gives one AUC a column", {
  set.seed(6)
  for (size in c(9, 200, 5000)) {
    label <- rep_len(c(TRUE, FALSE, FALSE), size)
    scores <- sapply(score_shapes, function(shape) shape(size))
    expected <- apply(scores, 2, auc_by_ranks, label)
    expect_identical(empirical_auc(scores, label), expected)
    expect_identical(empirical_auc(as.data.frame(scores), label), expected)
  }
  expect_named(empirical_auc(matrix(1:8, 4), c(0, 1, 0, 1)), c("V1", "V2"))
})

test_that("weights count pairs by their products", {
  for (case in awkward_samples(seed = 7)) {
    weights <- rexp(length(case$score))
    expect_equal(empirical_auc(case$score, case$label, weights = weights),
                 auc_by_pairs(case$score, case$label, weights = weights))
  }
})

sweep_cases <- function() awkward_samples(seed = 3, sizes = c(2, 7, 65, 20000))

test_that("a swept AUC has the bits of the tally's, with weights and counts", {
  for (case in sweep_cases()) {
    rows <- length(case$score)
    given <- list(weights = rlnorm(rows), counts = sample(3, rows, TRUE))
    for (arguments in list(given[1], given[2], c(given, direction = "lower"))) {
      input <- do.call(score_input, c(unname(case), arguments))
      expect_identical(swept_auc(input, "strict"), tally_auc(tally_rows(input), "strict"))
    }
  }
  expect_refusal(empirical_auc(c(1, NA), 0:1, weights = 1:2), "missing")
})

test_that("the summary of rows, short or long, is that of their whole tally", {
  for (case in sweep_cases()) {
    input <- score_input(case$score, case$label, direction = sample(c("higher", "lower"), 1))
    parts <- c("estimate", spread_fields, "columns")
    found <- plain_estimates(input, TRUE)[parts]
    expect_equal(found, tally_summary(tally_rows(c(input, tracked = TRUE)))[parts])
    expect_identical(on_portable_path(plain_estimates(input, TRUE))[parts], found)
  }
})

test_that("the range of weights passes over missing ones", {
  set.seed(1)
  for (size in c(0:9, 1001)) {
    weights <- sample(c(NA, NaN, 0, -2, Inf, rlnorm(20)), size, TRUE)
    expect_identical(weight_range(weights),
                     c(min(1, weights, na.rm = TRUE), max(0, weights, na.rm = TRUE)))
  }
})

test_that("a tally's totals take a signed zero, and no negative count, at any place", {
  for (place in 1:19) {
    tally <- list(positives = replace(rep(2, 19), place, -1 / Inf), negatives = rep(1, 19))
    expect_identical(tally_totals(tally), c(36, 19))
    tally$positives[place] <- -1
    expect_refusal(tally_totals(tally), "positives")
  }
})
