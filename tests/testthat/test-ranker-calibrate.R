test_that("new rows move the probabilities of every model, and nothing else", {
  new <- typed_rows(2000, seed = 2)
  new <- new[!new$y | new$noise < 0.3, ]
  for (fit in mixed_models()[c(names(learners), "strata.linear")]) {
    moved <- ranker_calibrate(fit, new)
    prob <- predict(moved, new, "prob")
    expect_equal(mean(prob), mean(new$y), tolerance = 0.02)
    expect_identical(rank(prob), rank(predict(fit, new, "prob")))
    expect_identical(moved[names(moved) != "calibration"], fit[names(fit) != "calibration"])
  }
  expect_output(print(moved), "recalibrated")
})

test_that("a prevalence multiplies the odds, from the last one", {
  rows <- typed_rows(600)
  for (fit in mixed_models()) {
    logit <- function(model) qlogis(predict(model, rows, "prob"))
    shift <- function(moved) logit(moved) - logit(fit)
    rare <- ranker_calibrate(fit, prevalence = 0.01)
    expect_equal(shift(rare), rep(qlogis(0.01) - qlogis(mean(rows$y)), 600))
    expect_equal(shift(ranker_calibrate(rare, prevalence = mean(rows$y))), double(600))
  }
})

test_that("strata and grades keep a prevalence, and move from it", {
  rows <- typed_rows(600)
  fit <- ranker_linear(y ~ size + noise, rows)
  logit <- function(model) qlogis(predict(model, rows, "prob"))
  shift <- qlogis(0.05) - qlogis(mean(rows$y))
  rare <- ranker_calibrate(fit, prevalence = 0.05)
  table <- strata_table(ranker_strata(rare, rows))
  expect_equal(sum(table$rate * table$share), 0.05)
  for (counted in list(rows, rows[rows$y | rows$noise < 0.3, ])) {
    grades <- ranker_strata(fit, counted, breaks = c(0.1, 0.3, 0.6))
    expect_equal(logit(ranker_calibrate(grades, prevalence = 0.05)), logit(grades) + shift)
  }
  grades <- ranker_strata(rare, rows, breaks = c(0.01, 0.05))
  expect_equal(logit(ranker_calibrate(grades, prevalence = 0.05)), logit(grades))
  weights <- ifelse(rows$y, 0.05 / mean(rows$y), 0.95 / mean(!rows$y))
  expect_equal(sum(weights * plogis(logit(grades))), sum(weights * plogis(logit(rare))))
  expect_output(print(grades), "to a rate of 0.05")
})

test_that("what cannot calibrate is refused", {
  fit <- mixed_models()$linear
  rows <- typed_rows(200, seed = 2)
  expect_refusal(ranker_calibrate(fit, rescale = TRUE), "needs a scorecard")
  expect_refusal(ranker_calibrate(fit), "Give `data`")
  expect_refusal(ranker_calibrate(fit, prevalence = 1), "`prevalence`")
  expect_refusal(ranker_calibrate(fit, rows[-7]), "no label")
  expect_refusal(ranker_calibrate(fit, prevalence = 0.1, weights = 1), "applies to `data`")
  expect_warning(ranker_calibrate(fit, rows, label = !y), "no better than chance")
})

test_that("training rows are scored out of fold, and a mixture with new rows is refused", {
  rows <- typed_rows(600)
  new <- typed_rows(5000, seed = 2)
  fit <- ranker_boost(y ~ ., rows, rounds = 60, rate = 0.3, leaves = 16, threads = 1)
  logit <- qlogis(predict(ranker_calibrate(fit, rows[600:2, ]), new, "prob"))
  expect_equal(coef(glm(new$y ~ logit, binomial))[[2]], 1, tolerance = 0.3)
  expect_refusal(ranker_calibrate(fit, rbind(rows, new[1:600, ])), "was trained on")
})

test_that("an undersampled card's grades have the shares and rates of the population", {
  population <- typed_rows(20000)
  population <- population[!population$y | runif(20000) < 0.1, ]
  sample <- population[population$y | runif(nrow(population)) < 0.15, ]
  card <- ranker_calibrate(ranker_scorecard(y ~ ., sample), prevalence = mean(population$y))
  checked <- strata_table(ranker_strata(card, sample, breaks = c(0.01, 0.03, 0.1)), population)
  expect_lt(attr(checked, "stability_index"), 0.005)
  expect_equal(checked$expected, checked$rate, tolerance = 0.06)
  expect_equal(checked$old_rate, checked$rate, tolerance = 0.06)
  expect_lt(max(attr(scorecard_table(card, population), "stability_index")), 0.01)
})

test_that("a card's scaling follows a recalibration, and its points can be moved back to it", {
  rows <- typed_rows(1000)
  new <- typed_rows(2000, seed = 2)
  new$y[1:600] <- FALSE
  moved <- ranker_calibrate(ranker_scorecard(y ~ ., rows), new, prevalence = 0.05)
  stands_for <- function(card, scaling) {
    odds <- 1 / predict(card, new, "prob") - 1
    expect_equal(predict(card, new, "points"),
                 scaling[[1]] + scaling[[3]] * log2(odds / scaling[[2]]))
  }
  stands_for(moved, card_scaling(moved))
  for (scaling in list(TRUE, c(500, 20, 40))) {
    again <- ranker_calibrate(moved, rescale = scaling)
    stands_for(again, if (isTRUE(scaling)) c(600, 50, 20) else scaling)
    expect_lt(max(abs(predict(again, new) - predict(moved, new))), 0.15)
    expect_lt(abs(mean(predict(again, rows) - predict(moved, rows))), 0.03)
  }
  expect_output(print(again), "500 points at odds of 20 to 1 against a positive; 40 more")
})
