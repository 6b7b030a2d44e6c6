test_that("the held-out AUC nears the best possible", {
  set.seed(1)
  for (shift in list(c(1, 0, 0, 0), c(0.5, 0.5, 0.5, 0.5))) {
    test <- homogeneity_test(t(shift + t(normal_rows(3000, 4))), normal_rows(3000, 4), B = 19)
    expect_equal(unname(test$estimate), pnorm(1 / sqrt(2)), tolerance = 0.03)
    expect_identical(test$roc$auc, unname(test$estimate))
  }
})

test_that("a plain shift in one column is ranked as well as that column ranks it", {
  set.seed(8)
  x <- c(rnorm(150) + 1.5, rnorm(150))
  expect_lt(abs(homogeneity_test(x[1:150], x[151:300])$estimate - auc_by_ranks(x, 1:300 <= 150)),
            0.015)
})

test_that("the choice of a ranker does not flatter its AUC", {
  set.seed(2)
  tests <- replicate(100, homogeneity_test(normal_rows(30, 3), normal_rows(30, 3), B = 1), FALSE)
  expect_lt(abs(mean(vapply(tests, `[[`, 0, "estimate")) - 0.5), 0.03)
  expect_lte(sum(vapply(tests, function(test) test$conf.int[1] > 0.5, NA)), 7)
})

test_that("the telling rows are the planted ones", {
  set.seed(3)
  x <- normal_rows(300, 5)
  x[101:140, 2] <- x[101:140, 2] + 6
  rows <- homogeneity_test(x, normal_rows(300, 5), B = 19)$rows
  expect_gte(sum(rows$row[rows$sample == "x"] %in% 101:140), 9)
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

test_that("the held-out AUC hardly moves with the seed, and nears that of boosting", {
  set.seed(5)
  data <- data.frame(y = rep(1:0, c(50, 70)), normal_rows(120, 4))
  data$X1 <- data$X1 + data$y
  estimates <- replicate(4, homogeneity_test(y ~ ., data, B = 9)$estimate)
  expect_lt(diff(range(estimates)), 0.04)
  steps <- function(rows, odd) {
    x <- normal_rows(3 * rows, 6)
    inside <- x[, 1] > 0.5 & x[, 2] < 0 | x[, 3] > 1 & x[, 4] > -0.5
    head(x[inside == odd | runif(3 * rows) < 0.3, ], rows)
  }
  x <- steps(600, TRUE)
  y <- steps(600, FALSE)
  label <- 1:1200 <= 600
  new <- rbind(steps(3000, TRUE), steps(3000, FALSE))
  reached <- auc_by_ranks(predict(ranker_boost(rbind(x, y), label), new), 1:6000 <= 3000)
  expect_lt(abs(homogeneity_test(x, y, B = 9)$estimate - reached), 0.04)
})

test_that("a rare difference has an effect, whatever the held-out AUC", {
  set.seed(6)
  x <- normal_rows(2000, 3)
  test <- homogeneity_test(replace(x, 1:25, NA), normal_rows(2000, 3), B = 99)
  expect_equal(test$p.value, 0.01)
  expect_gte(test$effect, 25 / 2000 / 2)
})

test_that("large samples are measured on whole subjects, and the smaller sample is kept", {
  set.seed(7)
  pool <- pool_of_two(1:400, 1:20000, rep(1:5100, each = 4))
  rows <- measured_rows(pool, 4000)
  expect_identical(head(rows, 400), 1:400)
  expect_lt(abs(length(rows) - 4000), 400)
  expect_setequal(tabulate(pool$subject[rows]), c(0, 4))
})
