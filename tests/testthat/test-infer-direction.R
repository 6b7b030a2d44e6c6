test_that("only a score that clearly runs the wrong way gets the hint", {
  expect_message(hint_direction(tallies_of(am ~ mpg + wt + qsec, mtcars)),
                 "for `wt` \\(0.07\\)\\. .*`direction = \"lower\"`")
  expect_message(hint_direction(tallies_of(am ~ mpg, mtcars, direction = "lower")), "\"higher\"")
  expect_silent(hint_direction(tallies_of(am ~ mpg + qsec, mtcars)))
  expect_silent(hint_direction(tallies_of(1:3, c(1, 0, 0))))
})

test_that("each score has its own direction", {
  turned <- transform(mtcars, wt = -wt)
  for (f in list(empirical_auc, empirical_w, rank_summary, function(...) auc_test(...)$pairs,
                 function(...) rank_summary(..., by = vs))) {
    expect_equal(f(am ~ mpg + wt, mtcars, direction = c(wt = "lower")), f(am ~ mpg + wt, turned))
  }
})
