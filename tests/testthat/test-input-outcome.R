test_that("a formula may follow its data", {
  expect_identical(mtcars |> empirical_auc(am ~ mpg + hp, weights = wt, subset = cyl > 4),
                   empirical_auc(am ~ mpg + hp, mtcars, weights = wt, subset = cyl > 4))
  expect_identical(mtcars |> empirical_roc(am ~ mpg), empirical_roc(am ~ mpg, mtcars))
  expect_identical(mtcars |> auc_deficit(I(wt / 6) ~ cyl), auc_deficit(I(wt / 6) ~ cyl, mtcars))
  expect_refusal(empirical_auc(mtcars$mpg, am ~ mpg), "must be a data frame")
  expect_refusal(empirical_auc(mtcars, am ~ mpg, data = mtcars), "With a formula")
})

test_that("groups are numbered in their order, and two of them are classes too", {
  read <- function(label, ...) {
    read_rows(seq_along(label), label, ..., .name = "x", .outcome = several_groups())
  }
  three <- read(ordered(c("high", "low", NA, "mid"), c("low", "none", "mid", "high")), na.rm = TRUE)
  expect_identical(three[c("outcome", "groups", "ordered", "dropped")],
                   list(outcome = c(3L, 1L, 2L), groups = c("low", "mid", "high"), ordered = TRUE,
                        dropped = 1L))
  expect_identical(keep_rows(three, -1)[c("x", "outcome", "rows")],
                   list(x = c(2L, 4L), outcome = 1:2, rows = 2L))
  two <- read(c("no", "YES", "yes"))
  expect_identical(two$groups, c("yes", "no"))
  expect_identical(two$outcome, c(2L, 1L, 1L))
  expect_identical(is_positive(two), c(FALSE, TRUE, TRUE))
  expect_refusal(read(1:3, positive = 1), "needs two groups")
  expect_refusal(read(c(1, 1)), "every row")
})

test_that("arguments are looked up in a table that no formula names", {
  table <- list(x = 1:4, id = c(7, 7, 8, 8), n = c(1, 0, 2, 3))
  read <- function(..., cluster = NULL, caller_first = FALSE) {
    read_rows(table["x"], NULL, ..., .name = "new", .extra = list(cluster = deferred(cluster)),
              .within = table_scope(table, parent.frame(), caller_first), .numbered = TRUE)
  }
  input <- read(cluster = id, counts = "n")
  expect_identical(input[c("origin", "counts", "reserved")],
                   list(origin = c(1L, 3L, 4L), counts = c(1, 2, 3), reserved = c("id", "n")))
  expect_identical(input$extra$cluster, c(7, 8, 8))
  expect_null(input$bits)
  x <- list(id = 4:1)
  expect_identical(read(cluster = x$id, caller_first = TRUE)$extra$cluster, 4:1)
  expect_identical(read(cluster = id + 1, caller_first = TRUE)$extra$cluster, c(8, 8, 9, 9))
  expect_refusal(read(cluster = 1:3), "`cluster` has 3 rows but `new` has 4")
})
