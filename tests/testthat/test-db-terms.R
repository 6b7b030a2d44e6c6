
test_that("a term of several columns is refused, and never read as its neighbour", {
  fit <- ranker_linear(am ~ poly(mpg, 2) + wt, mtcars)
  expect_refusal(as_sql(fit), "`poly\\(mpg, 2\\).1`.*several columns")
})
