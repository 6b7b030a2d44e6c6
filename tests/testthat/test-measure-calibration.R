test_that("the measures of calibration have the reference values", {
  expect_equal(calibration_fit(rank_tally(y ~ risk, pima_risks())), tolerance = 1e-8, c(
    brier = 0.139310593981, intercept = -0.064607973217, slope = 0.953381877346,
    observed_expected = 0.973453283422, miscalibration = 0.00880851762861,
    discrimination = 0.0900215845567, uncertainty = 109 * 223 / 332^2
  ))
})

test_that("the isotonic fit is that of isoreg(), and the lines are those of glm()", {
  set.seed(1)
  for (digits in c(1, 2, 9)) {
    prob <- round(runif(60, 0.06, 0.94), digits)
    y <- runif(60) < prob^2
    tally <- tally_scores(prob, y)
    rising <- order(prob, -y)
    expect_equal(isotonic_rates(tally)[match(prob[rising], tally$score)], isoreg(y[rising])$yf)
    weights <- rexp(60)
    logit <- 5 * qlogis(prob) - 3
    line <- function(formula) unname(coef(glm(formula, quasibinomial, weights = weights)))
    ours <- function(slope) unname(calibration_line(logit, weights * y, weights * !y, slope))
    expect_equal(c(ours(TRUE), ours(FALSE)), c(line(y ~ logit), line(y ~ offset(logit)), 1),
                 tolerance = 1e-6)
  }
})

test_that("a line with no maximum is NA, and certain rows do not move one", {
  expect_equal(calibration_line(1:3, c(0, 1, 1), c(1, 1, 0))[["slope"]], NA_real_)
  expect_equal(calibration_line(0, 1, 3)[["slope"]], NA_real_)
  expect_equal(calibration_line(-700, 1, 3, slope = FALSE)[["intercept"]], 700 - log(3))
  expect_equal(calibration_line(c(Inf, 1, 0), c(5, 3, 1), c(0, 1, 1)), c(intercept = 0, slope = log(3)))
})
