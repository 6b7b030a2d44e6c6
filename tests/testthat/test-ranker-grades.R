rows <- typed_rows(600)

test_that("a grade is the band of the model's probability, to the last bit", {
  new <- typed_rows(300, seed = 2)
  for (fit in c(mixed_models()[names(learners)], list(ranker_scorecard(y ~ ., rows)))) {
    prob <- predict(fit, new, "prob")
    breaks <- sort(unique(c(1e-9, 2e-9, 0.3, prob[1:4], 1 - 1e-9)))
    grades <- ranker_strata(fit, rows, breaks = rev(breaks))
    expect_identical(as.integer(predict(grades, new, "stratum")), findInterval(prob, breaks) + 1L)
    expect_identical(findInterval(predict(grades, new, "prob"), breaks), findInterval(prob, breaks))
    expect_equal(rev(strata_table(grades)$n),
                 tabulate(findInterval(predict(fit, rows, "prob"), breaks) + 1, length(breaks) + 1))
  }
})

test_that("grades are never merged, and print as probabilities", {
  pd <- rep(c(0.002, 0.004, 0.01, 0.3), each = 10)
  grades <- ranker_strata(pd, 1:40 <= 3 | 1:40 > 35, breaks = c(0.005, 0.01, 0.02))
  table <- strata_table(grades)
  expect_identical(table$rule, c("probability >= 0.02", "0.01 <= probability < 0.02",
                                 "0.005 <= probability < 0.01", "probability < 0.005"))
  expect_equal(table$rate, c(0.5, 0, NA, 0.15))
  expect_equal(predict(grades, c(0, 0.006, 0.015, 1), "prob"), c(0.003, 0.0075, 0.01, 0.3))
  expect_refusal(ranker_strata(1:40, pd > 0.1, breaks = 0.1), "must be one too")
  expect_refusal(ranker_strata(pd, pd > 0.1, breaks = 2), "must be probabilities")
  expect_refusal(ranker_strata(pd, pd > 0.1, breaks = c(0.1, 0.1)), "different")
  expect_refusal(ranker_strata(pd, pd > 0.1, k = 3, breaks = 0.1), "do not go with")
})

test_that("no probability is 0 or 1, and the order stays", {
  strata <- ranker_strata(rep(1:4, c(9, 99, 10, 19)), 1:137 == 50 | 1:137 > 113, k = 4)
  expect_equal(predict(strata, 1:4), c(0, 1 / 99, 0.5, 1))
  expect_equal(predict(strata, 1:4, "prob"), c(0.5 / 99, 1 / 99, 0.5, 1 - 0.5 / 20))
})

test_that("a rare group is the top stratum, and is stable on its own rows", {
  set.seed(1)
  rare <- data.frame(g = as.double(1:20000 <= 300))
  rare$y <- runif(20000) < ifelse(rare$g == 1, 0.75, 0.05)
  fit <- ranker_boost(y ~ g, rare, threads = 1)
  expect_equal(strata_table(fit)$n, c(300, 19700))
  expect_equal(attr(strata_table(fit, rare), "stability_index"), 0)
  expect_message(ranker_strata(y ~ g, rare), "`min_share`")
})

test_that("a model's grades do not move with the seed", {
  grades <- lapply(1:2, function(seed) {
    set.seed(seed)
    fit <- ranker_linear(y ~ ., rows, threads = 1)
    fits <- list(fit, ranker_strata(fit, rows), ranker_tree(y ~ ., rows, 5),
                 ranker_boost(y ~ ., rows[1:500, ]))
    lapply(fits, predict, rows, "prob")
  })
  expect_identical(grades[[1]], grades[[2]])
})

test_that("a table that counts only the held-out rows says so", {
  input <- learner_input(y ~ ., rows)
  fit <- mixed_models()$linear
  part <- new_ranker("linear", input, fit$rule, fit$settings, ridge = fit$ridge,
                     replace(predict(fit, rows), 61:600, NA))
  expect_output(print(strata_table(part)), "60 held-out rows, of 600 training rows")
  expect_null(attr(strata_table(fit), "counted"))
})

test_that("grades are cut by points, and named in the order of their limits", {
  card <- ranker_scorecard(y ~ ., rows)
  points <- predict(card, rows, "points")
  limits <- quantile(points, c(0.3, 0.7), type = 1, names = FALSE)
  wanted <- ordered(c("C", "B", "A")[findInterval(points, limits) + 1])
  grades <- ranker_strata(card, rows, points = limits, labels = c("C", "B", "A"))
  expect_identical(predict(grades, rows, "stratum"), wanted)
  expect_identical(ranker_strata(card, rows, points = rev(limits), labels = LETTERS[1:3]), grades)
  expect_equal(predict(grades, rows, "prob"), ave(predict(card, rows, "prob"), wanted))
  expect_identical(as.character(strata_table(grades)$stratum), c("C", "B", "A"))
  bare <- ranker_strata(points, rows$y, points = rev(limits), labels = LETTERS[1:3],
                        direction = "lower", prob = c(0.1, 0.3, 0.8))
  expect_identical(predict(bare, points, "stratum"), wanted)
  expect_identical(predict(bare, points, "prob"), c(0.1, 0.3, 0.8)[wanted])
  banded <- ranker_strata(card, rows, breaks = c(0.5, 0.2), labels = c("high", "mid", "low"))
  expect_identical(levels(predict(banded, rows, "stratum")), c("low", "mid", "high"))
  expect_refusal(ranker_strata(card, rows, points = 500, labels = "A"), "2 different names")
  expect_refusal(ranker_strata(card, rows, points = 500, prob = c(0.1, 0.2)), "safer grade")
  expect_refusal(ranker_strata(card, rows, points = 500.5), "whole numbers")
  expect_refusal(ranker_strata(mixed_models()$linear, rows, points = 500), "Use `breaks`")
})

test_that("grades that exist are kept by name, even if empty or out of order", {
  book <- data.frame(grade = rep(c("AA", "A", "B"), each = 50),
                     y = 1:150 %in% c(1:5, 51:52, 101:120))
  grades <- ranker_strata(y ~ grade, book, labels = c("AAA", "AA", "A", "B"))
  table <- strata_table(grades)
  expect_identical(table$rule, paste("grade is", c("B", "A", "AA", "AAA")))
  expect_equal(table$rate, c(0.4, 0.04, 0.1, NA))
  expect_identical(as.character(predict(grades, book, "stratum")), book$grade)
  expect_refusal(ranker_strata(y ~ grade, book, labels = c("A", "B")), "some rows have \"AA\"")
  expect_refusal(ranker_strata(y ~ grade, book, prob = c(0.1, 0.2, 0.3)), "Name `prob`")
})

test_that("recalibrated grades are no longer named by the bands that they have left", {
  pd <- rep(c(0.1, 0.4), each = 50)
  grades <- ranker_strata(y ~ pd, data.frame(pd, y = 1:100 %in% c(1:5, 81:100)), breaks = 0.2)
  moved <- ranker_calibrate(grades, prevalence = 0.01)
  expect_lt(max(predict(moved, pd, "prob")), 0.2)
  expect_identical(strata_table(moved)$rule, c("pd >= 0.2", "pd < 0.2"))
})
