test_that("every row is counted in one bin, and missing values in the last", {
  column <- c(-Inf, 1, 1.5, 2, Inf, NA, NaN)
  expect_identical(bin_counts(column, list(cuts = c(1, 2))), c(2L, 2L, 1L, 2L))
  expect_identical(bin_counts(column, list(values = c(2, 7))), c(1L, 0L, 4L, 2L))
  expect_identical(bin_counts(column, list(values = c(2, 7)), weights = 1:7), c(4, 0, 11, 13))
  expect_identical(bin_counts(factor(c("b", "c", NA)), list(values = c("a", "b"))),
                   c(0L, 1L, 1L, 1L))
})

test_that("a picture has a row a group, and bars for the values that differ most", {
  values <- c(rep(letters, 15), rep("q", 100), NA)
  picture <- column_picture(values, rep(1:3, c(130, 130, 231)))
  expect_equal(rowSums(picture$shares) + picture$missing, rep(1, 3))
  expect_true("q" %in% picture$labels && picture$others)
  expect_length(picture$labels, 10)
})

test_that("text that too few rows hold has no bin of its own", {
  samples <- list(c(rep("a", 5), rep("b", 4)), rep(c("b", "c"), 4))
  expect_identical(column_binning(samples)$label, c("a", rare_label, "(missing)"))
  expect_identical(column_picture(letters, 1:26 <= 13)$labels, rare_label)
})
