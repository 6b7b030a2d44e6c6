aged_marker <- function(rows, gap = 1.5) {
  y <- rep_len(0:1, rows)
  age <- rnorm(rows, gap * y)
  data.frame(y, age, sex = sample(c("f", "m"), rows, TRUE), marker = 2 * age + y + rnorm(rows))
}

test_that("the adjusted AUC has the reference value", {
  skip_if_not_installed("MASS")
  expect_equal(empirical_auc(type ~ glu, MASS::Pima.te, adjust = ~age), 0.781894104579)
  expect_output(print(auc_test(type ~ glu, MASS::Pima.te, adjust = age)), "adjusted.*0.7818941")
})

test_that("a curve is that of the residuals from the negatives' regression", {
  set.seed(1)
  rows <- transform(aged_marker(80), w = rexp(80))
  fit <- lm(marker ~ poly(age, 2) + sex, rows, subset = y == 0, weights = w)
  rows$residual <- rows$marker - predict(fit, rows)
  curve <- function(...) as.data.frame(empirical_roc(..., data = rows, weights = w))
  expect_equal(curve(y ~ marker, adjust = ~ poly(age, 2) + sex), curve(y ~ residual))
  bent <- empirical_roc(y ~ marker, rows, adjust = ~ poly(age, 2))
  expect_output(print(operating_point(bent)), "the excess over")
  aucs <- function(...) rank_summary(y ~ marker, rows, adjust = ~age, ...)$auc
  expect_equal(aucs(by = sex), c(aucs(subset = sex == "f"), aucs(subset = sex == "m")))
})

test_that("neither counts nor the coding of the covariates change an interval", {
  set.seed(3)
  rows <- transform(aged_marker(60), n = rpois(60, 1) + 1)
  limits <- function(...) auc_test(y ~ marker, ...)$conf.int
  expect_equal(limits(rows, adjust = ~ age + sex, counts = n),
               limits(rows[rev(rep(1:60, rows$n)), ], adjust = ~ sex + I(12 * age + 5)))
})

test_that("standard errors allow for the fit", {
  set.seed(2)
  draws <- replicate(200, {
    rows <- aged_marker(300)
    x <- list(auc_test(y ~ marker, rows, adjust = ~age),
              point_test(y ~ marker, rows, tpr = 0.7, adjust = ~age),
              point_test(y ~ marker, rows, threshold = 1, rate = "sens", null = 0.5, adjust = ~age))
    vapply(x, function(test) c(test$estimate, test$stderr), c(0, 0))
  })
  expect_equal(rowMeans(draws[2, , ]) / apply(draws[1, , ], 1, sd), rep(1, 3), tolerance = 0.1)
})

test_that("what cannot be adjusted is refused", {
  rows <- aged_marker(40)
  expect_refusal(auc_test(y ~ marker, rows, adjust = ~y), "lack a category")
  expect_refusal(auc_test(y ~ marker, rows, adjust = ~ age * y), "not supported")
  expect_refusal(auc_test(y ~ marker, rows, adjust = age + y), "need a formula")
  expect_refusal(auc_test(y ~ marker, rows[1:6, ], adjust = ~age), "too few")
  expect_refusal(auc_test(y ~ ordered(marker), rows, adjust = ~age), "finite numbers")
  expect_refusal(auc_test(y ~ marker, rows, adjust = ~age, block = sex), "not both")
  expect_refusal(auc_test(y ~ marker, rows, adjust = ~age, interval = "boot"), "fit the model")
  expect_refusal(empirical_auc(rank_tally(y ~ marker, rows), adjust = rows$age), "no rows")
})

test_that("useless covariates do not make a useless score seem sensitive", {
  set.seed(1)
  y <- rep(1:0, each = 30)
  p <- replicate(300, {
    noise <- as.data.frame(matrix(rnorm(360), 60))
    point_test(rnorm(60), y, fpr = 0.1, adjust = noise, alternative = "greater")$p.value
  })
  expect_lt(mean(p < 0.05), 0.08)
})
