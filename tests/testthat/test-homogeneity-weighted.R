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
    table <- code_pool(pool)
    settings <- list(ranker = list(families = "column"))
    c(weighted_test(pool, family_plan(table, "column", 1L), settings)$p.value,
      min(weighted_column_p(list(pool), table)$p.adjusted))
  })
})
