test_engines("cell counts give the model that the rows give", function(con, engine) {
  rows <- transform(typed_rows(2000), y = ifelse(y, "yes", "no"), times = rpois(2000, 2),
                    grade = as.character(grade))
  rows$size[1:4] <- c(Inf, -Inf, NaN, 0)
  table <- put_table(con, rows)
  new <- typed_rows(300, seed = 2)
  new$kind[1] <- "unseen"
  expect_same_fit <- function(formula, breaks, ...) {
    inside <- db_histogram(con, table, formula, breaks, ...)
    memory <- suppressWarnings(ranker_histogram(formula, rows, breaks = breaks, pick = FALSE, ...))
    for (type in c("score", "stratum")) {
      expect_equal(suppressWarnings(predict(inside, new, type)),
                   suppressWarnings(predict(memory, new, type)), tolerance = 1e-12)
    }
    expect_equal(inside[c("auc", "rows", "classes", "shrink")],
                 memory[c("auc", "rows", "classes", "shrink")])
  }
  expect_same_fit(y ~ size + kind, list(size = c(-1, 0, 1)))
  expect_same_fit(y ~ log(size) + factor(count) + I(noise > 0.5), 0, shrink = 0, counts = "times",
                  positive = "no")
  expect_same_fit(noise > 0.3 ~ grade + kind, NULL, shrink = 2)
  expect_equal(db_histogram(con, table, factor(y) ~ size, 0)[c("rule", "classes")],
               db_histogram(con, table, y ~ size, 0)[c("rule", "classes")])
  cased <- db_histogram(con, table, y ~ ifelse(noise > 0.5, "High", "Low"))
  expect_identical(cased$encoder$levels[[1]], c("High", "Low"))
  if (engine != "sqlite") expect_same_fit(y ~ flag + count, 1:4)
  dotted <- db_histogram(con, table, y ~ . - id - flag, 1, counts = "times")
  expect_equal(dotted$encoder$names, c("size", "count", "kind", "grade", "noise"))
})

test_engines("a histogram in a database needs breaks, columns and labels", function(con, engine) {
  rows <- typed_rows(100)
  table <- put_table(con, rows)
  expect_refusal(db_histogram(con, table, y ~ size + kind), "no cuts for `size`")
  expect_refusal(db_histogram(con, table, y ~ absent, 0), "absent")
  expect_refusal(db_histogram(con, table, y ~ sin(size), 0), "cannot be written in SQL")
  expect_refusal(db_histogram(con, table, "y"), "`formula`")
  expect_refusal(db_histogram(con, table, flag ~ size, 0), "`flag` has \\d+ missing")
  expect_equal(db_histogram(con, table, flag ~ size, 0, na.rm = TRUE)$rows[["dropped"]],
               sum(is.na(rows$flag)))
})
