graded <- data.frame(score = 1:100, y = (1:100 * 37) %% 100 < 1:100)

test_that("a bare score is cut, from a vector, a formula or a tally", {
  strata <- ranker_strata(y ~ score, graded, k = 4, cut = "quantile")
  table <- strata_table(strata)
  expect_equal(table$rule, c("score >= 76", "51 <= score < 76", "26 <= score < 51", "score < 26"))
  expect_equal(table$n, rep(25, 4))
  expect_equal(predict(strata, graded, "prob"), ave(graded$y + 0, (0:99) %/% 25))
  expect_equal(strata$auc, empirical_auc(predict(strata, graded, "stratum"), graded$y))
  expect_equal(strata_table(ranker_strata(graded$score, graded$y, 4, "quantile")), table)
  expect_equal(strata_table(ranker_strata(graded$score, label = graded$y, k = 4, cut = "quantile")),
               table)
  expect_equal(strata_table(ranker_strata(rank_tally(y ~ score, graded), k = 4, cut = "quantile")),
               table)
  expect_equal(strata_table(ranker_strata(strata, graded, k = 2, cut = "quantile"))$n, c(50, 50))
})

test_that("cuts at the negatives' quantiles share the negatives out", {
  table <- strata_table(ranker_strata(y ~ score, graded, k = 3, cut = "negatives"))
  expect_equal(table$fpr, 1:3 / 3, tolerance = 0.03)
})

test_that("scores keep their direction and their type in words", {
  rules <- function(score, ...) {
    strata_table(ranker_strata(score, graded$y, 2, "quantile", ...))$rule
  }
  expect_equal(rules(101 - graded$score, direction = "lower"), c("score <= 50", "score > 50"))
  expect_equal(rules(as.Date("2020-01-01") + 0:99)[1], "score >= 2020-02-20")
  expect_equal(rules(gl(2, 50, labels = c("low", "high"), ordered = TRUE))[1], "score >= high")
  expect_message(expect_equal(rules(101 - graded$score), "all rows"), "direction = \"lower\"")
})

test_that("a predictor that is mostly 0 makes two strata", {
  x <- rep(0:1, c(90, 10))
  y <- c(1:90 <= 9, 1:10 <= 9)
  for (cut in c("auc", "quantile")) expect_equal(ranker_strata(x, y, cut = cut)$auc, 61 / 82)
})

test_that("counts stand for rows, and the scale of weights does not matter", {
  set.seed(1)
  times <- rpois(100, 2)
  expect_equal(strata_table(ranker_strata(y ~ score, graded, counts = times)),
               strata_table(ranker_strata(y ~ score, graded[rep(1:100, times), ])))
  weights <- rexp(100)
  expect_equal(strata_table(ranker_strata(y ~ score, graded, weights = weights)),
               strata_table(ranker_strata(y ~ score, graded, weights = weights * 10)))
})

test_that("a missing bare score is never ranked", {
  gappy <- transform(graded, score = replace(score, 3, NA))
  expect_refusal(ranker_strata(y ~ score, gappy), "1 missing value.*na.rm")
  strata <- ranker_strata(y ~ score, gappy, na.rm = TRUE)
  expect_output(print(strata), "1 row with missing values dropped")
  expect_identical(which(is.na(predict(strata, gappy, "stratum"))), 3L)
  expect_refusal(strata_table(strata, gappy), "na.rm")
  expect_equal(attr(strata_table(strata, gappy, na.rm = TRUE), "dropped"), 1)
})

test_that("a model is cut on out-of-fold scores, which do not flatter", {
  set.seed(2)
  rows <- data.frame(a = runif(1000), b = runif(1000), y = runif(1000) < 0.4)
  fit <- ranker_histogram(y ~ ., rows, level = 4, shrink = 1)
  expect_gt(empirical_auc(predict(fit, rows), rows$y), 0.75)
  expect_lt(ranker_strata(fit, rows[-1, ])$auc, 0.56)
  expect_refusal(ranker_strata(fit, rows, held_out = TRUE), "was trained on")
  expect_refusal(ranker_strata(fit, rows[1:500, ]), "was trained on")
  strata <- ranker_strata(fit, rows)
  expect_lt(strata$auc, 0.56)
  expect_lt(diff(range(predict(strata, rows, "prob"))), 0.2)
  expect_equal(strata_table(strata)$n, strata_table(strata, rows)$n)
  expect_output(print(strata), "out-of-fold")
})

test_that("strata of every learner rise, hold rows, and follow the model's order", {
  rows <- typed_rows(600)
  for (fit in mixed_models()[names(learners)]) {
    strata <- ranker_strata(fit, rows, k = 4, min_share = 0.1, threads = 1)
    table <- strata_table(strata)
    expect_true(all(nrow(table) %in% 2:4, diff(table$rate) < 0, table$share >= 0.1,
                    nzchar(table$rule)))
    stratum <- predict(strata, rows, "stratum")
    expect_true(all(table(stratum) > 0) && !is.unsorted(stratum[order(predict(fit, rows))]))
  }
})

test_that("bad arguments are refused", {
  fit <- mixed_models()$histogram
  rows <- typed_rows(50)
  expect_refusal(ranker_strata(), "`fit` is missing")
  expect_refusal(ranker_strata(fit), "`data` is missing")
  expect_refusal(ranker_strata(fit, rows[-7]), "no label \\(`y`\\)")
  expect_refusal(ranker_strata(fit, rows[rows$y, ]), "no negatives")
  expect_refusal(ranker_strata(fit, rows, k = 0), "`k`")
  expect_refusal(ranker_strata(fit, rows, min_share = 2), "`min_share`")
  expect_refusal(ranker_strata(fit, rows, wieghts = 1), "wieghts")
  expect_refusal(ranker_strata(lm(size ~ 1, rows), rows), "must be a model")
  expect_refusal(ranker_strata(y ~ noise + I(noise^2), rows), "one score")
  expect_refusal(ranker_strata(y ~ kind, rows), "no order")
})

test_that("rows that are not the training rows are cut on the model's own scores", {
  rows <- typed_rows(400, seed = 3)
  for (fit in mixed_models()[names(learners)]) {
    strata <- expect_silent(ranker_strata(fit, rows, k = 3, held_out = fit$sketch$chance > 0.75))
    expect_identical(strata, expect_silent(ranker_strata(fit, rows, k = 3, held_out = TRUE)))
    expect_equal(strata_table(strata)$rate, strata_table(strata, rows)$rate)
    expect_equal(strata_table(strata)$n, strata_table(strata, rows)$n)
  }
})

test_that("a stepped model tells other rows with the same classes from its own", {
  fit <- ranker_histogram(y ~ score, graded, level = 2)
  expect_identical(ranker_strata(fit, graded[100:1, ])$settings$scores, "out-of-fold")
  moved <- ranker_strata(fit, transform(graded, score = score + 1000))
  expect_false(moved$settings$scores == "out-of-fold")
})

test_that("training rows need the weights of the fit, and may be counted with new ones", {
  set.seed(5)
  rows <- transform(typed_rows(600), w = ifelse(y, 1, 10))
  weighted <- ranker_linear(y ~ size + noise, rows, weights = w)
  expect_silent(ranker_strata(weighted, rows, weights = 3 * w))
  expect_refusal(ranker_strata(weighted, rows), "same `weights`")
  expect_refusal(ranker_strata(weighted, rows, breaks = 0.1), "same `weights`")
  expect_refusal(ranker_strata(weighted, rows, weights = 11 - w), "same `weights`")
  strata <- ranker_strata(ranker_linear(y ~ size + noise, rows), rows, weights = w)
  expect_equal(weighted.mean(predict(strata, rows, "prob"), rows$w), weighted.mean(rows$y, rows$w),
               tolerance = 0.1)
})

test_that("a constant in the response is kept, so new rows have a label", {
  set.seed(4)
  rows <- data.frame(x = 1:80, z = 1:80 + rnorm(80, sd = 10))
  k <- 30
  limits <- list(z = 30)
  for (formula in c(I(z > k) ~ x, z > limits$z ~ x, z > limits[["z"]] ~ x)) {
    for (learn in list(ranker_tree, ranker_histogram, ranker_linear, ranker_strata)) {
      expect_equal(sum(strata_table(learn(formula, rows), rows[1:50, ])$positives),
                   sum(rows$z[1:50] > 30))
    }
  }
  kept <- 1:3
  outside <- rows$z
  expect_identical(stored_response(x %in% kept ~ z, rows), bquote(x %in% .(1:3)))
  expect_identical(stored_response(outside > k ~ x, rows), quote(outside > 30))
  expect_identical(stored_response(z > k ~ x, cbind(rows, k = 1)), quote(z > k))
})
