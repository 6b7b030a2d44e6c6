test_that("leverage is that of the residuals' covariance matrix", {
  set.seed(1)
  for (weights in list(c(1, 1), rep(3, 7), rlnorm(30, 0, 2), c(1000, rep(1, 199)))) {
    h <- proportions(weights)
    residual <- tcrossprod(diag(length(h)) - outer(h^0, h))
    form <- h^2 / diag(residual) * residual
    expect_equal(leverage(weights),
                 list(factor = 1 / diag(residual), df = sum(diag(form))^2 / sum(form * t(form))))
  }
  expect_equal(leverage(c(2, 5), c(3, 4))$df, leverage(rep(c(2, 5), c(3, 4)))$df)
  expect_equal(leverage(c(1e30, 1, 1))$df, 1)
})

test_that("a weighted tally has the leverage of its rows", {
  set.seed(2)
  data <- data.frame(binormal_sample(40), w = rlnorm(80, 0, 1.5))
  limits <- function(...) c(auc_test(..., data = data)$conf.int)
  expect_equal(limits(label ~ score, weights = w),
               limits(label ~ score, weights = w, cluster = 1:80))
  expect_equal(c(confint(rank_tally(label ~ round(score), data, weights = w))),
               limits(label ~ round(score), weights = w))
})

test_that("a class's weights may be of any size", {
  set.seed(3)
  data <- data.frame(binormal_sample(30, digits = 0), other = rnorm(60), w = rexp(60), g = 1:2)
  data$faint <- data$w * ifelse(data$label, 1e-200, 1)
  forms <- list(list(label ~ score), list(label ~ score + other), list(label ~ score, by = "g"),
                list(label ~ score, block = "g"), list(label ~ score, cluster = 1:60 %% 7),
                list(label ~ score, fpr = 0.3))
  for (form in forms) {
    run <- function(w) test_numbers(do.call(auc_test, c(form, list(data = data, weights = w))))
    expect_equal(run("faint"), run("w"))
  }
  limits <- function(form, given) confint(rank_tally(form, data, weights = given))
  expect_equal(limits(label ~ other, data$faint), limits(label ~ other, data$w))
  expect_refusal(limits(label ~ score, data$faint), "Rescale")
  expect_equal(rank_summary(label ~ score, data, weights = faint)$conf.low,
               rank_summary(label ~ score, data, weights = w)$conf.low)
  expect_refusal(auc_test(label ~ score, data, weights = 1e-100^label, phi = phi_push(3)),
                 "next to none of the weight")
})

test_that("at a horizon, groups are independent and as they would be alone", {
  set.seed(4)
  time <- rexp(200)
  label <- new_surv(time, runif(200) < 0.7)
  score <- rnorm(200) - time
  test <- auc_test(score, label, by = 1:200 > 80, horizon = 1)
  alone <- auc_test(score, label, subset = 1:80, horizon = 1)
  expect_equal(test$estimates[1, -1], alone$estimates[, -1])
  expect_equal(c(test$covariance[1, 2], test$pairs$df), c(0, Inf))
})
