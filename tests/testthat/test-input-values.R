accents <- c(composed = "caf\u00e9", decomposed = "cafe\u0301")

test_that("a labelled column is its codes or its labels, without what is declared missing", {
  skip_if_not_installed("haven")
  x <- haven::labelled_spss(c(2, 1, 99, -3, NA), c(Yes = 1, No = 2, Refused = 99), na_values = 99,
                            na_range = c(-9, -1))
  expect_identical(plain_values(x), c(2, 1, NA, NA, NA))
  expect_identical(as.character(plain_values(x, labels = TRUE)), c("No", "Yes", NA, NA, NA))
  expect_identical(level_values(levels(plain_values(x, labels = TRUE)[1])), c("1", "2"))
  expect_true(is_coded(x))
  expect_false(is_coded(haven::labelled(c(10, 20, 99), c(Refused = 99))))
  twice <- haven::labelled(c(1, 2, 3), c(Other = 1, Other = 2))
  expect_identical(as.character(plain_values(twice, TRUE)), c("Other (1)", "Other (2)", "3"))
})

test_that("an accent has one spelling", {
  skip_if_not_installed("utf8")
  text <- c(unname(accents), NA, "tea")
  expect_identical(plain_values(text), text[c(1, 1, 3, 4)])
  expect_identical(plain_values(factor(text, text[-3])), factor(text[c(1, 1, 3, 4)]))
})
