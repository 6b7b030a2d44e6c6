test_that("a printed number reads back as itself", {
  set.seed(1)
  x <- c(rnorm(200) * 10^runif(200, -300, 300), 0.1 + 0.2, 2^53, 5e-324, Inf)
  expect_identical(as.double(exact_digits(x)), x)
  expect_identical(exact_digits(c(1e5, -0, 0.25)), c("100000", "0", "0.25"))
})

test_that("cuts of dates, times and durations keep their side", {
  expect_identical(cut_text(c(0.5, 1), "date"), c("1970-01-02", "1970-01-02"))
  expect_identical(cut_text(c(60, 60.25, -0.5), "time"), paste(
    c("1970-01-01 00:01:00", "1970-01-01 00:01:00.25", "1969-12-31 23:59:59 + 0.5 secs"), "UTC"
  ))
  expect_identical(cut_text(90, "duration"), "90 secs")
})

test_that("a category that could be misread is quoted", {
  expect_identical(category_words(c("own home", "a, b", "missing", "", "this and that")),
                   c("own home", "\"a, b\"", "\"missing\"", "\"\"", "\"this and that\""))
})

test_that("long rules wrap between conditions, and are cut short visibly", {
  rule <- "alpha < 1 and beta >= 2 and gamma is x; or delta < 3"
  expect_identical(rule_lines(rule, 30, 5),
                   c("alpha < 1 and beta >= 2", "   and gamma is x", "or delta < 3"))
  expect_identical(rule_lines(rule, 30, 2), c("alpha < 1 and beta >= 2", "   ..."))
})
