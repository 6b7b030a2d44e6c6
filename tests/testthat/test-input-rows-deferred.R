test_that("a grouping takes several columns, however they are written", {
  read <- function(..., by) score_input(..., .extra = list(by = deferred(by)))
  cars <- mtcars[c("am", "mpg", "cyl", "vs")]
  both <- c("cyl", "vs")
  for (by in alist(list(cyl, vs), c(cyl, vs), c("cyl", "vs"), both, ~ cyl + vs)) {
    input <- eval(bquote(read(am ~ ., cars, by = .(by))))
    expect_identical(input$extra$by, as.list(cars[both]))
    expect_named(input$x, "mpg")
  }
  expect_identical(read(cars$mpg, cars$am, by = cars[both])$extra$by, as.list(cars[both]))
  expect_identical(read(am ~ mpg, cars, by = list(cyl))$extra$by, cars$cyl)
  expect_named(read(am ~ mpg, cars, by = list(cyl, v = vs > 0))$extra$by, c("cyl", "v"))
  cars$vs[2] <- NA
  expect_refusal(read(am ~ mpg, cars, by = both), "`by` has 1 missing")
  expect_identical(read(am ~ mpg, cars, by = both, na.rm = TRUE)$extra$by, as.list(cars[-2, both]))
  expect_refusal(read(am ~ mpg, cars, by = list(cyl, 1:3)), "`by` has 3 rows")
})

test_that("each score may have its own direction", {
  direction <- function(x) score_input(am ~ mpg + wt + hp, mtcars, direction = x)$direction
  expect_identical(direction(c(wt = "lower")), c("higher", "lower", "higher"))
  expect_identical(direction(c("l", "h", "l")), c("lower", "higher", "lower"))
  expect_identical(direction(rep("lower", 3)), "lower")
  expect_refusal(direction(c("higher", "lower")), "one for each of the scores")
  expect_refusal(direction(c(weight = "lower")), "`mpg`, `wt`, `hp`")
})

test_that("the groups of a tibble are said to be unused, unless `by` is given", {
  skip_if_not_installed("dplyr")
  cars <- dplyr::group_by(mtcars, vs)
  expect_message(auc <- empirical_auc(am ~ mpg, cars), "grouped by `vs`.*not used.*`by`")
  expect_identical(auc, empirical_auc(am ~ mpg, mtcars))
  expect_silent(rank_summary(am ~ mpg, cars, by = vs))
})

test_that("a variable that holds NULL is as good as no argument", {
  cv <- ranker_cv(ranker_linear, case ~ spontaneous + age, infert)
  test <- function(x, groups = NULL, subjects = NULL) auc_test(x, by = groups, cluster = subjects)
  expect_equal(test(cv)$conf.int, auc_test(cv)$conf.int)
})
