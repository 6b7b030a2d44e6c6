test_that("the forest has each estimate, or each difference, with its interval", {
  test <- auc_test(am ~ mpg + drat + qsec, mtcars)
  expect_equal(drawn(plot(test), "C_segments")[[1]][[1]], test$estimates$conf.low)
  expect_equal(drawn(plot(test, "pairs"), "C_segments")[[1]][[3]], test$pairs$conf.high)

  pdf(NULL)
  on.exit(dev.off())
  plot(test, most = 2)
  expect_lt(par("usr")[4], 3)
  expect_lte(par("usr")[1], min(test$estimates$conf.low[1:2]))
  expect_refusal(plot(auc_test(am ~ mpg, mtcars), "pairs"), "not \"pairs\"")
})

test_that("an infinite limit is drawn to the edge, with an arrowhead", {
  test <- w_test(am ~ mpg, mtcars, alternative = "greater")
  line <- drawn(plot(test), "C_segments")[[1]]
  expect_equal(line[[1]], test$shift[["conf.low"]])
  expect_within(line[[3]], test$shift[["estimate"]], 2 * test$shift[["estimate"]])
  expect_length(drawn(plot(test), "C_arrows"), 1)
  expect_length(drawn(plot(w_test(am ~ mpg, mtcars)), "C_arrows"), 0)
})

test_that("rows are named wherever the table has its keys, and long names stay distinct", {
  row_names <- function(result, ...) drawn(plot(result, ...), "C_axis")[[3]][[3]]
  areas <- partial_auc(empirical_roc(am ~ mpg + drat, mtcars), fpr = 0.2, conf.level = 0.9)
  expect_identical(row_names(areas), c("mpg", "drat"))
  scores <- setNames(mtcars[c("mpg", "drat", "qsec")], paste0(strrep("long name ", 6), 1:3))
  test <- auc_test(scores, mtcars$am)
  expect_identical(sub(".* ", "", row_names(test)), c("1", "2", "3"))
  expect_match(row_names(test, "pairs")[3], "name 2 - .*name 3$")
})
