test_that("the fit is that of glm(), with weights and an offset", {
  set.seed(1)
  x <- matrix(rnorm(300), 100)
  offset <- rnorm(100, 5)
  positives <- rbinom(100, 3, plogis(x[, 1]))
  ours <- logistic_fit(x, positives, 3 - positives, offset)
  theirs <- glm(cbind(positives, 3 - positives) ~ x, binomial, offset = offset, epsilon = 1e-14)
  expect_equal(ours$coefficients, unname(coef(theirs)))
  expect_equal(ours$fitted, unname(fitted(theirs)))
  expect_equal(ours$covariance, unname(vcov(theirs)), tolerance = 1e-4)
  expect_equal(logistic_fit(NULL, 1, 1, offset = -700)$coefficients, 700)
})

test_that("separated classes converge only under a ridge", {
  y <- rep(0:1, each = 5)
  for (x in list(1:10, c(1:5, 5:9), rep(1, 10))) expect_false(logistic_fit(x, y, 1 - y)$converged)
  fit <- logistic_fit(1:10, y, 1 - y, ridge = c(0.5, 2))
  expect_equal(drop(crossprod(cbind(1, 1:10), y - fit$fitted)), c(0.5, 2) * fit$coefficients)
})

test_that("a far outlier on its own side leaves the fit as it was", {
  set.seed(1)
  x <- rnorm(200)
  y <- c(runif(200) < plogis(x), FALSE)
  fit <- logistic_fit(c(x, -1e6), y, !y)
  expect_true(fit$converged)
  expect_equal(fit$coefficients, unname(coef(glm(y[-201] ~ x, binomial))), tolerance = 1e-6)
})
