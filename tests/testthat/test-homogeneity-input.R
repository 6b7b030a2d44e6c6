seeded_test <- function(...) {
  set.seed(1)
  homogeneity_test(..., B = 49)[c("p.value", "statistic", "estimate", "columns")]
}

test_that("columns are matched by name, or by place without names", {
  set.seed(1)
  x <- mixed_table(30)
  y <- mixed_table(30)
  expect_identical(seeded_test(x, rev(y)), seeded_test(x, y))
  expect_refusal(homogeneity_test(x, y[-2]), "`y` lacks `count`")
  expect_refusal(homogeneity_test(x[-1], y), "`x` lacks `money`")
  expect_identical(pool_of_two(unname(as.matrix(x[1:2])), y[1:2])$encoder$names,
                   c("money", "count"))
  expect_equal(homogeneity_test(array(1:3), array(1:3), B = 9)$columns$difference, "none")
  expect_refusal(homogeneity_test(diag(2), diag(3)), "2 columns but `y` has 3")
})

test_that("a formula gives the same test, and rows keep their numbers in the data", {
  set.seed(2)
  data <- cbind(mixed_table(60), group = rep(1:0, 30))
  parts <- split(data[names(data) != "group"], -data$group)
  expect_identical(seeded_test(group ~ ., data), seeded_test(parts[[1]], parts[[2]]))
  data$money[data$group == 1] <- 0
  rows <- homogeneity_test(group ~ money, data = data, subset = count > 0, B = 9)$rows
  expect_identical(rows$sample, paste0("group: ", data$group[rows$row]))
  expect_identical(data$count[rows$row] > 0, rep(TRUE, 20))
})

test_that("a cluster is named in the same ways with two tables as with a formula", {
  set.seed(3)
  data <- data.frame(a = rnorm(60), id = rep(1:20, each = 3), group = rep(1:0, each = 30))
  x <- data[1:30, 1:2]
  y <- data[31:60, 1:2]
  expected <- seeded_test(x[1], y[1], cluster = data$id)
  expect_identical(seeded_test(x, y, cluster = id), expected)
  expect_identical(seeded_test(x, y, cluster = "id"), expected)
  expect_identical(seeded_test(x[1], y[1], cluster = list(x$id, y$id)), expected)
  expect_identical(seeded_test(group ~ ., data, cluster = id), expected)
  expect_identical(data |> seeded_test(group ~ ., cluster = id), expected)
})

test_that("a count stands for that many rows", {
  x <- data.frame(a = c(1, 2, 3), b = c("u", "v", "u"), n = c(10, 0, 5))
  y <- data.frame(a = c(1, 3), b = c("v", "u"), n = c(4, 12))
  long <- function(table) table[rep(seq_len(nrow(table)), table$n), 1:2]
  expected <- seeded_test(long(x), long(y))
  expect_identical(seeded_test(x, y, counts = "n"), expected)
  expect_identical(seeded_test(x[1:2], y[1:2], counts = list(x$n, y$n)), expected)
  expect_identical(seeded_test(x[1:2], y[1:2], counts = c(x$n, y$n)), expected)
  expect_identical(anyDuplicated(homogeneity_test(x, y, counts = "n", B = 9)$rows), 0L)
  expect_refusal(homogeneity_test(1:2, 1:2, counts = c(0, 0, 1, 1)), "`x` has no rows")
  expect_refusal(homogeneity_test(1:2, 1:2, counts = rep(1e9, 4)), "at most 50,000,000 rows")
  expect_refusal(homogeneity_test(1:2, 1:2, counts = rep(0.5, 4)), "whole numbers")
  expect_refusal(homogeneity_test(1:2, 1:2, weights = 1:4, method = "permutation"), "use `counts`")
})

test_that("an identifier is set aside, unless it is named", {
  set.seed(4)
  data <- data.frame(id = 1:80, a = rnorm(80), group = rep(1:0, each = 40))
  expect_message(test <- homogeneity_test(group ~ ., data), "`id`")
  expect_identical(c(test$set_aside, test$columns$column), c("id", "a"))
  test <- suppressMessages(homogeneity_test(group ~ . - a + exp(a), data))
  expect_length(predict(test, data["a"]), 80)
  expect_equal(homogeneity_test(group ~ id + a, data)$p.value, 0.001)
  expect_equal(homogeneity_test(data[1:40, 1:2], data[41:80, 1:2], keep = "id")$p.value, 0.001)
})

test_that("bad samples are refused", {
  expect_refusal(homogeneity_test(NULL, 1:3), "`x` must be")
  expect_refusal(homogeneity_test(1:3, numeric()), "`y` has no rows")
  expect_refusal(homogeneity_test(list(a = 1:2, b = 1), list(a = 1, b = 1)), "equally long")
  expect_refusal(homogeneity_test(1:3, 1:3, na.rm = TRUE), "value of its own")
  expect_refusal(homogeneity_test(1:3, 1:3, counts = no_such_vector), "Cannot evaluate `counts`")
  expect_refusal(homogeneity_test(1i, 2i), "Use numbers")
  expect_refusal(homogeneity_test(cbind(a = 1, a = 2), cbind(a = 1, a = 2)), "more than one column")
  expect_refusal(homogeneity_test(1:3, 1:3, cluster = 1:5), "`cluster` must be")
  expect_refusal(homogeneity_test(1:3, 1:3, cluster = c(1:5, NA)), "1 missing value")
  expect_refusal(homogeneity_test(1:3, 1:3, cluster = "id"), "no such column")
})

test_that("text that is not valid in its encoding is a category like any other", {
  for (form in list(identity, function(text) factor(text, unique(text)))) {
    test <- homogeneity_test(form(rep(c("a\xe9", "b"), 20)), form(rep(c("a\xe8", "b"), 20)), B = 99)
    expect_equal(test$p.value, 0.01)
    expect_identical(test$columns$difference, "extra categories")
  }
})

test_that("samples do not differ by how their numbers were stored", {
  set.seed(1)
  tenths <- replicate(2, data.frame(a = sample(c(1:9, NA), 150, TRUE), b = rpois(150, 20)),
                      simplify = FALSE)
  x <- tenths[[1]] / 10
  y <- tenths[[2]] / 10
  parts <- c("p.value", "estimate", "columns")
  wanted <- homogeneity_test(x, y)[parts]
  expect_gt(wanted$p.value, 0.05)
  expect_identical(homogeneity_test(x, tenths[[2]] * 0.1)[parts], wanted)
  expect_identical(homogeneity_test(x, list2DF(lapply(y, nearest_float)))[parts], wanted)
  # Whole numbers, and fractions that are truly apart, stay so however close they lie.
  for (close in list(2^52 + 0:1, 1.7e9 + c(0.25, 0.5))) {
    expect_identical(with_ties_restored(rep(close, 5)), rep(close, 5))
  }
})
