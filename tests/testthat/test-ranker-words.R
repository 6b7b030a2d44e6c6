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
  expect_identical(format_categories(c("own home", "a, b", "missing", "", "this and that")),
                   c("own home", "\"a, b\"", "\"missing\"", "\"\"", "\"this and that\""))
})

test_that("long rules wrap between conditions, and are cut short visibly", {
  rule <- "alpha < 1 and beta >= 2 and gamma is x; or delta < 3"
  expect_identical(rule_lines(rule, 30, 5),
                   c("alpha < 1 and beta >= 2", "   and gamma is x", "or delta < 3"))
  expect_identical(rule_lines(rule, 30, 2), c("alpha < 1 and beta >= 2", "   ..."))
})

test_that("whole numbers are cut at whole numbers, and the printed cut is the cut", {
  set.seed(1)
  rows <- data.frame(year = rep(1997:2000, 50), y = rep(c(FALSE, FALSE, TRUE, TRUE), 50))
  for (learn in list(ranker_tree, ranker_histogram, ranker_strata)) {
    fit <- learn(y ~ year, rows)
    expect_identical(strata_table(fit)$rule, c("year >= 1999", "year < 1999"))
    expect_true_rules(fit, data.frame(year = c(1998, 1998.7, 1999)))
    expect_identical(strata_table(learn(y ~ flag, transform(rows, flag = y + 0)))$rule,
                     c("flag >= 1", "flag < 1"))
  }
})

test_that("a rule does not list all the categories of a column", {
  rows <- expand.grid(sex = c("F", "M"), old = c(FALSE, TRUE), copy = 1:20)
  rules <- function(rows) {
    fit <- ranker_histogram(y ~ sex + old, rows, level = 1, shrink = 0)
    expect_true_rules(fit, rows)
    strata_table(fit)$rule
  }
  rows$y <- rows$old & (rows$sex == "F" | rows$copy > 10)
  expect_identical(rules(rows)[3], "old is FALSE")
  gaps <- data.frame(sex = NA, old = FALSE, copy = 1:20, y = 1:20 > 15)
  expect_match(rules(rbind(rows, gaps))[4], "sex is not missing")
})
