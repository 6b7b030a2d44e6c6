confounded_by_age <- function(rows, effect = 0) {
  data <- data.frame(age = rnorm(rows), bmi = rnorm(rows), batch = sample(letters[1:2], rows, TRUE))
  risk <- data$age + data$bmi / 2 + (data$batch == "a")
  data$case <- runif(rows) < plogis(risk - 0.5)
  transform(data, u = risk + rnorm(rows) + effect * data$case, v = rnorm(rows))
}

test_that("covariates remove a confounder, and leave a real difference", {
  set.seed(1)
  p <- function(data, ...) {
    homogeneity_test(case ~ ., data, adjust = ~ age + bmi + batch, ...)$p.value
  }
  expect_equal(homogeneity_test(case ~ u + v, confounded_by_age(300))$p.value, 0.001)
  expect_level(p(confounded_by_age(200), B = 19))
  expect_equal(p(confounded_by_age(400, 1.5)), 0.001)
})

test_that("two tables take covariates as a formula does", {
  set.seed(2)
  data <- confounded_by_age(200)
  test <- homogeneity_test(case ~ ., data, adjust = ~ age + bmi + batch)
  expect_setequal(test$columns$column, c("u", "v"))
  parts <- split(data[names(data) != "case"], !data$case)
  expect_identical(homogeneity_test(parts[[1]], parts[[2]], adjust = ~ age + bmi + batch)$columns,
                   test$columns)
  expect_refusal(homogeneity_test(case ~ u, data, adjust = ~case), "alike in `adjust`")
  expect_refusal(homogeneity_test(case ~ u, data, adjust = ~age, cluster = rep(1:50, 4)),
                 "varies inside")
  expect_refusal(homogeneity_test(case ~ u, replace(data, cbind(1, 1), NA), adjust = ~age), "na.rm")
})

test_that("cells of one covariate are its narrow intervals", {
  set.seed(3)
  x <- rnorm(100)
  runs <- rle(halved_cells(cbind(x), rep(1L, 100), 5)[order(x)])
  expect_identical(anyDuplicated(runs$values), 0L)
  expect_true(all(runs$lengths %in% 5:9))
})
