# Treated and untreated rows, with the true inverse-propensity weights.
confounded <- function(rows) {
  data <- data.frame(age = rnorm(rows), smoker = runif(rows) < 0.4, noise = rnorm(rows))
  chance <- plogis(0.8 * data$age + 0.6 * data$smoker - 0.3)
  data$treated <- runif(rows) < chance
  data$w <- 1 / ifelse(data$treated, chance, 1 - chance)
  data
}

test_that("right weights restore the balance, and wrong ones are found out", {
  set.seed(1)
  data <- confounded(1500)
  run <- function(data) {
    set.seed(2)
    homogeneity_test(treated ~ ., data, weights = w)
  }
  balanced <- run(data)
  expect_gt(balanced$p.value, 0.05)
  expect_lt(abs(balanced$estimate - 0.5), 0.04)
  expect_equal(run(transform(data, w = 1e9 * w))[c("p.value", "conf.int", "columns")],
               balanced[c("p.value", "conf.int", "columns")])
  data$w <- data$w^0.3
  wrong <- run(data)
  expect_lt(wrong$p.value, 1e-4)
  expect_identical(wrong$columns[1, c("column", "difference")],
                   data.frame(column = "age", difference = "higher"))
  expect_equal(wrong$columns$effect[1], empirical_auc(treated ~ age, data, weights = w) - 0.5,
               tolerance = 0.01, ignore_attr = TRUE)
  expect_output(print(wrong), "held-out halves")
  for (ranker in list("linear", function(x, label) ranker_linear(x, label))) {
    expect_lt(homogeneity_test(treated ~ ., data, ranker, weights = w)$p.value, 0.01)
  }
})

test_that("the weighted test and its columns hold the level", {
  set.seed(3)
  expect_level({
    pool <- pool_formula(treated ~ ., confounded(150), weights = w, .extra = NULL)
    test <- quick_test(encoded_pool(pool), ranker = "column")
    c(test$p.value, test$families$p.value)
  })
})

test_that("a column that is plainly out of balance decides the test", {
  set.seed(4)
  data <- data.frame(sample = rep(c("a", "b", "c"), 80), u = rnorm(240), v = rnorm(240),
                     w = rexp(240))
  data$u <- data$u + (data$sample == "a")
  two <- homogeneity_test(sample == "a" ~ u + v, data, weights = w)
  own <- auc_test(sample == "a" ~ u, data, weights = w)$p.value
  # Two columns, 3/4 of a column's level on its values, and half of the test's on the columns.
  expect_equal(two$p.value / own, 2 * 4 / 3 * 2, tolerance = 0.1)
  expect_equal(two$p.value, 2 * min(two$families$p.value))
  three <- homogeneity_test(sample ~ u + v, data, weights = w)
  expect_equal(three$p.value, min(three$groups$p.adjusted))
  expect_equal(three$groups$p.value[1] / two$p.value, 1, tolerance = 0.05)
})

test_that("one extreme weight does not leak into the held-out AUC", {
  set.seed(5)
  aucs <- replicate(25, {
    homogeneity_test(normal_rows(100, 8), normal_rows(100, 8), "shift",
                     weights = c(1000, rep(1, 199)))$estimate
  })
  expect_lt(abs(mean(aucs) - 0.5), 0.06)
})
