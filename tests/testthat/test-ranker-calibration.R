test_that("a bent link is recovered, and the order of the scores is kept", {
  set.seed(1)
  score <- rexp(2e4)
  truth <- plogis(3 * pmin(score, 1) + 0.3 * score - 3)
  label <- runif(2e4) < truth
  prob <- calibrated(calibrate(rank_tally(score, label), "score"), score)
  straight <- fitted(glm(label ~ score, binomial))
  expect_lt(mean(abs(prob - truth)), min(0.012, mean(abs(straight - truth)) / 3))
  expect_equal(mean(prob), mean(label), tolerance = 0.005)
  expect_identical(order(prob), order(score))
})

test_that("the scale of the scores and of the weights does not matter", {
  set.seed(2)
  score <- rnorm(500)
  label <- runif(500) < plogis(score)
  weights <- rexp(500)
  prob <- function(score, weights) {
    calibrated(calibrate(rank_tally(score, label, weights = weights), "score"), score)
  }
  expect_equal(prob(1e6 * score + 7, weights * 1e-9), prob(score, weights), tolerance = 1e-5)
})

test_that("awkward scores give probabilities strictly between 0 and 1", {
  for (case in awkward_samples(seed = 3, sizes = c(2, 7, 300))) {
    calibration <- calibrate(rank_tally(case$score, case$label), "score")
    prob <- calibrated(calibration, sort(c(-Inf, case$score, Inf)))
    expect_true(validate_calibration(calibration) && all(prob > 0, prob < 1, diff(prob) >= -1e-15))
  }
})

test_that("rates that flatter are pulled in", {
  set.seed(4)
  claimed <- plogis(rnorm(5000, sd = 2))
  calibration <- calibrate(rank_tally(claimed, runif(5000) < plogis(qlogis(claimed) / 2)), "rate")
  expect_equal(calibrated(calibration, c(0.1, 0.5, 0.9)), c(0.25, 0.5, 0.75), tolerance = 0.06)
})

test_that("a stretch where the rate falls is made flat, and the rest is still fitted", {
  set.seed(5)
  score <- runif(5e4, -2, 2)
  label <- rlogis(5e4) < pmax(2 * score, -score / 2) - 2
  prob <- calibrated(calibrate(rank_tally(score, label), "score"), c(-2, -0.5, 1.5))
  expect_within(prob[2] - prob[1], 1e-9, 0.005)
  expect_equal(prob[3], plogis(1), tolerance = 0.03)
})

test_that("a code far from the other scores does not flatten their probabilities", {
  set.seed(1)
  score <- c(rep(-1e5, 20), runif(3e4))
  truth <- plogis(8 * score - 4)
  prob <- calibrated(calibrate(rank_tally(score, runif(30020) < truth), "score"), score)
  expect_lt(mean(abs(prob - truth)), 0.1)
})
