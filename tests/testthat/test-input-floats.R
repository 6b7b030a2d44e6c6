test_that("a float becomes the decimal that was typed", {
  typed <- c(-2000:2000 / 10, 1:9999 / 1e4, 123456, 3e10, 0, NaN, Inf)
  expect_identical(float_decimals(nearest_float(typed)), typed)
  expect_identical(float_decimals(NA_real_), NA_real_)
})

test_that("distinct floats stay distinct, and other doubles stay as they are", {
  set.seed(1)
  doubles <- rnorm(5000) * 10^runif(5000, -20, 20)
  floats <- nearest_float(doubles)
  expect_identical(nearest_float(float_decimals(floats)), floats)
  expect_identical(float_decimals(doubles), doubles)
})
