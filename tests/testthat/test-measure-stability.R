test_that("the stability index follows its formula, and an empty bin counts as half a row", {
  expect_equal(stability_index(c(50, 50), c(25, 75)), log(3) / 4)
  expect_equal(stability_index(c(1, 2, 0), c(10, 20, 0)), 0)
  expect_equal(stability_index(c(10, 0), c(10, 10)), 0.5 * log(2) + 0.45 * log(10))
})
