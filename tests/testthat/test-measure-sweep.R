sweep_cases <- function() awkward_samples(seed = 3, sizes = c(2, 7, 65, 20000))

test_that("a swept AUC has the bits of the tally's, with weights and counts", {
  for (case in sweep_cases()) {
    rows <- length(case$score)
    given <- list(weights = rlnorm(rows), counts = sample(3, rows, TRUE))
    for (arguments in list(given[1], given[2], c(given, direction = "lower"))) {
      input <- do.call(score_input, c(unname(case), arguments))
      expect_identical(swept_auc(input, 1, "strict"), tally_auc(tally_rows(input), "strict"))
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

test_that("long columns are cut as short ones are, whatever their missing values", {
  set.seed(1)
  x <- sample(c(rnorm(150000), NA, -NaN, Inf, rep(NA, 5000)))
  cuts <- function(x) {
    .Call(C_halve_columns, list(columns = list(x), levels = 4, weights = rep(1, length(x))))
  }
  expect_identical(cuts(c(x, rep(c(NA, -NaN), 60000))), cuts(x))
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
