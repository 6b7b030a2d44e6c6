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
  expect_equal(logit(ranker_strata(rare, rows)), logit(ranker_strata(fit, rows)) + shift)
  for (counted in list(rows, rows[rows$y | rows$noise < 0.3, ])) {
    grades <- ranker_strata(fit, counted, breaks = c(0.1, 0.3, 0.6))
    expect_equal(logit(ranker_calibrate(grades, prevalence = 0.05)), logit(grades) + shift)
  }
  grades <- ranker_strata(rare, rows, breaks = c(0.01, 0.05))
  expect_equal(logit(ranker_calibrate(grades, prevalence = 0.05)), logit(grades))
  expect_equal(mean(plogis(logit(grades))), mean(plogis(logit(rare))))
  expect_output(print(grades), "to a rate of 0.05")
})

test_that("what cannot calibrate is refused", {
  fit <- mixed_models()$linear
  rows <- typed_rows(200)
  expect_refusal(ranker_calibrate(fit), "Give `data`")
  expect_refusal(ranker_calibrate(fit, prevalence = 1), "`prevalence`")
  expect_refusal(ranker_calibrate(fit, rows[-7]), "no label")
  expect_refusal(ranker_calibrate(fit, prevalence = 0.1, weights = 1), "applies to `data`")
  expect_warning(ranker_calibrate(fit, rows, label = !y), "no better than chance")
})
