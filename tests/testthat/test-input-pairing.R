joined <- function(x, y) joined_columns(list(x = x, y = y), "k")

test_that("columns are joined by their meaning", {
  expect_identical(joined(factor(c("b", "a"), c("b", "a")), "c"), factor(c("b", "a", "c")))
  expect_identical(joined(c(NA, NA), c("a", "b")), c(NA, NA, "a", "b"))
  expect_identical(joined(TRUE, 2.5), c(1, 2.5))
  expect_identical(joined(TRUE, FALSE), c(TRUE, FALSE))
  expect_identical(joined(.Date(3), NA), .Date(c(3, NA)))
  expect_identical(joined(as.difftime(1, units = "hours"), as.difftime(30, units = "mins")),
                   as.difftime(c(3600, 1800), units = "secs"))
  expect_identical(joined_columns(list(a = 1L, b = NA, c = TRUE), "k"), c(1, NA, 1))
})

test_that("an order is kept only if it holds every value", {
  grades <- factor(c("low", "high"), c("low", "high"), ordered = TRUE)
  expect_identical(joined(grades, "low"), grades[c(1, 2, 1)])
  expect_identical(joined(grades, "new"), factor(c("low", "high", "new")))
})

test_that("long whole numbers keep every digit", {
  skip_if_not_installed("bit64")
  long <- bit64::as.integer64(c("9007199254740993", "9007199254740992"))
  expect_identical(joined(long[1], long[2]), long)
  expect_identical(joined(bit64::as.integer64(2), 0.5), c(2, 0.5))
})

test_that("columns of two kinds stay apart, and are not joined", {
  expect_identical(alike_columns(list(1, "a"), "k"), list(1, "a"))
  expect_refusal(joined(1, "a"), "`k` has numbers in `x` but categories in `y`")
  expect_refusal(joined(.Date(1), Sys.time()), "dates in `x` but times in `y`")
})

test_that("value labels meet text as labels, and numbers as codes", {
  coded <- structure(c(1, 2), class = "haven_labelled", labels = c(South = 1, North = 2))
  joined <- function(y) joined_columns(list(x = coded, y = y), "region")
  for (words in list(c("North", "South"), factor(c("North", "South")))) {
    expect_identical(as.character(joined(words)), c("South", "North", "North", "South"))
  }
  recoded <- structure(coded, labels = c(North = 1, South = 2))
  expect_identical(as.character(joined(recoded)), c("South", "North", "North", "South"))
  expect_identical(joined(c(2, 3)), c(1, 2, 2, 3))
})

test_that("a sample's groups are said to go unused", {
  skip_if_not_installed("dplyr")
  expect_message(sample_columns(dplyr::group_by(mtcars, am), "x"), "`x` is grouped by `am`")
})
