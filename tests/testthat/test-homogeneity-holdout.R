test_that("the held-out AUC nears the best possible", {
  set.seed(1)
  for (shift in list(c(1, 0, 0, 0), c(0.5, 0.5, 0.5, 0.5))) {
    test <- homogeneity_test(t(shift + t(normal_rows(3000, 4))), normal_rows(3000, 4), B = 19)
    expect_equal(unname(test$estimate), pnorm(1 / sqrt(2)), tolerance = 0.03)
    expect_identical(test$roc$auc, unname(test$estimate))
  }
})

test_that("the choice of a ranker does not flatter its AUC", {
  set.seed(2)
  tests <- replicate(40, homogeneity_test(normal_rows(30, 3), normal_rows(30, 3), B = 1), FALSE)
  expect_lt(abs(mean(vapply(tests, `[[`, 0, "estimate")) - 0.5), 0.03)
  expect_lte(sum(vapply(tests, function(test) test$conf.int[1] > 0.5, NA)), 4)
})

test_that("the telling rows are the planted ones", {
  set.seed(3)
  x <- normal_rows(300, 5)
  x[101:140, 2] <- x[101:140, 2] + 6
  rows <- homogeneity_test(x, normal_rows(300, 5), B = 19)$rows
  expect_identical(rows$row[rows$sample == "x"] %in% 101:140, rep(TRUE, 10))
  expect_identical(rows$sample, rep(c("x", "y"), each = 10))
})

test_that("clusters widen the interval", {
  set.seed(4)
  id <- rep(1:60, each = 8)
  value <- rnorm(60)[id] + (id <= 30) + rnorm(480) / 10
  width <- function(...) {
    diff(homogeneity_test(value[1:240], value[241:480], "column", B = 9, ...)$conf.int)
  }
  expect_gt(width(cluster = id), 1.8 * width())
})
