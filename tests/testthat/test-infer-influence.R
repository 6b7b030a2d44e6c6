test_that("leverage is that of the residuals' covariance matrix", {
  set.seed(1)
  mean_of <- function(values, ...) {
    new_estimates(0, values, design_of(list(rows = length(values), ...), NULL), "real")
  }
  for (weights in list(c(1, 1), rep(3, 7), rlnorm(30, 0, 2), c(1000, rep(1, 199)))) {
    h <- proportions(weights)
    values <- rnorm(length(h))
    residual <- tcrossprod(diag(length(h)) - outer(h^0, h))
    form <- h^2 / diag(residual) * residual
    expect_equal(mean_of(values, weights = weights)[c("corrected", "df", "size")],
                 list(corrected = sum((h * values)^2 / diag(residual)),
                      df = sum(diag(form))^2 / sum(form * t(form)), size = 1 / sum(h^2)))
  }
  expect_equal(mean_of(c(1, -1), weights = c(2, 5), counts = c(3, 4))[spread_fields],
               mean_of(rep(c(1, -1), 3:4), weights = rep(c(2, 5), 3:4))[spread_fields])
  expect_equal(mean_of(c(0, 1, -1), weights = c(1e30, 1, 1))$df, 1)
})

test_that("a new measure gets pairs, clusters, censoring, groups and every method", {
  brier <- function(prob, label, ..., by = NULL, cluster = NULL) {
    input <- score_input(prob, label, ..., .horizons = TRUE, .extra = deferred_all(by, cluster))
    estimates_table(estimate_each(input, function(rows) {
      loss <- (is_positive(rows) - rows$x)^2
      value <- weighted.mean(loss, case_weights(rows) %||% loss^0)
      new_estimates(value, loss - value, design_of(rows, NULL))
    }))
  }
  d <- transform(tied_times(80, 1), a = plogis(x), b = plogis(z))
  run <- function(given = d$w, ...) {
    brier(new_surv(time, event) ~ a + b, d, horizon = 1, weights = given, ...)
  }
  influence <- influence_by_steps(function(w) -diff(unname(coef(run(w)))), d$w)
  pair <- compare_estimates(run(cluster = id))
  expect_equal(pair$std.error / sqrt(sum(rowsum(influence, d$id)^2)), 1, tolerance = 0.03)
  expect_equal(pair$p.value < 0.05, !is_covered(0, c(pair$conf.low, pair$conf.high)))
  expect_equal(dim(vcov(brier(new_surv(time, event) ~ a + b, d, horizon = 1:2 / 2, by = g))),
               c(8, 8))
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
  data$faint <- data$w * ifelse(data$label, 1e-100, 1)
  forms <- list(list(label ~ score), list(label ~ score + other), list(label ~ score, by = "g"),
                list(label ~ score, cluster = 1:60 %% 7),
                list(label ~ score, fpr = 0.3))
  for (form in forms) {
    run <- function(w) test_numbers(do.call(auc_test, c(form, list(data = data, weights = w))))
    expect_equal(run("faint"), run("w"))
  }
  expect_refusal(auc_test(label ~ score, data, weights = faint^2), "Rescale")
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
  expect_equal(test$covariance[1, 2], 0)
})
