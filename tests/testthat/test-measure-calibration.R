test_that("the measures of calibration have the reference values", {
  expect_equal(calibration_fit(rank_tally(y ~ risk, pima_risks())), tolerance = 1e-8, c(
    brier = 0.139310593981, intercept = -0.064607973217, slope = 0.953381877346,
    observed_expected = 0.973453283422, miscalibration = 0.00880851762861,
    discrimination = 0.0900215845567, uncertainty = 109 * 223 / 332^2,
    scaled_brier = 0.368273710828, ici = 0.0361473372532, e90 = 0.0604160878213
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
    logit <- qlogis(prob)
    line <- function(formula) unname(coef(glm(formula, quasibinomial, weights = weights)))
    expect_equal(unname(calibration_fit(tally_scores(prob, y, weights))[2:3]),
                 c(line(y ~ offset(logit)), line(y ~ logit)[2]), tolerance = 1e-6)
  }
})

test_that("the smooth curve is glm()'s on a natural spline, on long tallies and with ties too", {
  set.seed(2)
  for (digits in c(1, 9)) {
    logit <- round(rnorm(6000, -1, 2), digits)
    y <- runif(6000) < plogis(logit + sin(logit))
    fit <- function(formula) glm(formula, binomial, epsilon = 1e-12)
    errors <- abs(fitted(fit(y ~ splines::ns(logit, 3))) - plogis(logit))
    expect_equal(unname(calibration_fit(tally_scores(plogis(logit), y))[c("slope", "ici", "e90")]),
                 unname(c(coef(fit(y ~ logit))[2], mean(errors), quantile(errors, 0.9))))
  }
})

test_that("a line with no maximum is NA, and certain rows that are right do not move one", {
  line <- function(logit, ...) unname(calibration_fit(as_rank_tally(plogis(logit), ...))[2:3])
  expect_equal(line(1:3, c(0, 1, 1), c(1, 1, 0))[2], NA_real_)
  expect_equal(line(-700, 1, 3), c(700 - log(3), NA))
  expect_equal(line(c(Inf, 1, 0), c(5, 3, 1), c(0, 1, 1))[2], log(3))
  expect_equal(line(c(Inf, 1, 0), c(5, 3, 1), c(1, 1, 1)), c(NA_real_, NA_real_))
})
