test_that("W with a straight phi has DeLong's variance, scaled", {
  set.seed(1)
  data <- binormal_sample(30, 70, digits = 0)
  w <- auc_test(data$score, data$label, phi = phi_push(1))
  expect_equal(w$stderr, 0.7 * 100 / 101 * auc_test(data$score, data$label)$stderr)
  expect_equal(w$statistic, auc_test(data$score, data$label)$statistic, tolerance = 0.02)
})

test_that("the linearisation agrees with the bootstrap, with ties and weights", {
  set.seed(2)
  phis <- list(phi_push(3), phi_normal(), phi_savage(), phi_custom(exp))
  for (phi in phis) for (digits in c(0, 9)) {
    data <- binormal_sample(300, 500, digits = digits)
    run <- function(...) auc_test(data$score, data$label, phi = phi, weights = rep(1:2, 400), ...)
    expect_equal(run()$estimate[[1]],
                 empirical_w(data$score, data$label, phi, weights = rep(1:2, 400)))
    expect_equal(run()$stderr / run(interval = "bootstrap")$stderr, 1, tolerance = 0.06)
  }
})

test_that("chance is the mean of phi", {
  chance <- function(phi) auc_test(am ~ mpg, mtcars, phi = phi, B = 10)$null.value[[1]]
  expect_equal(vapply(list(phi_push(3), phi_normal(), phi_savage(), phi_local(0.8)), chance, 0),
               c(0.25, 0, 1, 0.18))
})

test_that("W's interval covers, with and without a jump", {
  set.seed(3)
  x <- qnorm(ppoints(1e5), sqrt(2) * qnorm(0.75))
  for (phi in list(phi_savage(), phi_local(0.7))) {
    truth <- mean(phi$f((ppoints(1e5) + 2 * pnorm(x)) / 3))
    covered <- replicate(200, with(binormal_sample(40, 80), {
      is_covered(truth, auc_test(score, label, phi = phi, B = 100)$conf.int)
    }))
    expect_within(mean(covered), 0.915, 0.995)
  }
})

test_that("groups are compared at one share of positives, whatever their sizes", {
  even <- function(n, m) {
    data.frame(score = c(qnorm(ppoints(n), 1), qnorm(ppoints(m))), label = rep(1:0, c(n, m)), g = n)
  }
  data <- rbind(even(40, 20), even(200, 1800))
  apart <- vapply(split(data, data$g), empirical_w, 0, score = label ~ score, phi = phi_push(3))
  expect_gt(diff(apart), 0.1)
  expect_lt(abs(auc_test(label ~ score, data, by = g, phi = phi_push(3))$pairs$difference), 0.01)
})
