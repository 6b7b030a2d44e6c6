test_that("tables print their positive class and the rows that were dropped", {
  cars <- transform(mtcars, mpg = replace(mpg, 1:3, NA), box = ifelse(am == 1, "stick", "auto"))
  for (measure in list(rank_summary, gains_table)) {
    lines <- function(...) capture.output(measure(..., cars, positive = "stick", na.rm = TRUE))
    expect_identical(lines(box ~ mpg)[1:2],
                     c("Positive class: stick", "Dropped for missing values: 3 rows"))
    expect_identical(lines(box ~ mpg + wt, by = vs)[1:2],
                     c("Positive class: stick", "Dropped for missing values: 3 rows (mpg)"))
    expect_false(any(grepl("Dropped", lines(box ~ wt))))
  }
  tallies <- list(a = rank_tally(am ~ mpg, mtcars), b = rank_tally(am ~ wt, mtcars, positive = 0))
  expect_output(print(rank_summary(tallies)), "Positive class: 1 (a), 0 (b)", fixed = TRUE)
})

test_that("they work as data frames, and a stack keeps only the heading that holds for all", {
  one <- rank_summary(am ~ mpg + wt, mtcars)
  other <- rank_summary(am ~ mpg + wt, mtcars, positive = 0)
  plain <- list2DF(c(one))
  expect_identical(capture.output(print(one, digits = 2))[-1],
                   capture.output(print(plain, digits = 2)))
  expect_identical(c(one[2, c("score", "auc")]), c(plain[2, c("score", "auc")]))
  expect_identical(c(rbind(one, plain)), c(rbind(plain, one)))
  expect_identical(rbind(one, other)$auc, c(one$auc, other$auc))
  expect_output(print(rbind(one, NULL, one)), "^Positive class: 1")
  expect_output(print(rbind(one, other)), "^ +score")
})
