test_that("the difference is the first less the second, by every method", {
  scores <- cbind(a = c(8, 7, 6, 3, 5, 4, 2, 1), b = c(8, 5, 3, 2, 7, 6, 4, 1))
  set.seed(1)
  for (interval in c("bootstrap", "logit", "wald")) {
    test <- auc_test(scores, rep(1:0, each = 4), interval = interval, alternative = "greater")
    expect_equal(test$pairs$difference, 0.375)
    expect_equal(test$conf.int[2], 1)
    expect_equal(test$p.value, 0.033096, tolerance = if (interval == "bootstrap") 0.5 else 1e-5)
  }
})

test_that("scores that rank alike do not differ, and cost a degree of freedom", {
  for (interval in c("logit", "wald", "bootstrap")) for (phi in list(phi_mww(), phi_normal())) {
    run <- function(form) auc_test(form, mtcars, interval = interval, phi = phi, B = 50)
    same <- run(am ~ mpg + log(mpg))
    expect_equal(c(same$p.value, same$conf.int), c(1, 0, 0))
    expect_equal(run(am ~ mpg + log(mpg) + exp(mpg))$p.value, 1)
    three <- run(am ~ mpg + log(mpg) + qsec)
    expect_equal(c(three$parameter[[1]], three$p.value), c(1, three$pairs$p.value[2]))
  }
})

test_that("a perfect score beats a constant one, though neither varies", {
  scores <- cbind(1:20, 0, 20:1)
  expect_within(auc_test(scores[, 1:2], 1:20 > 10)$p.value, 1e-300, 0.001)
  expect_within(auc_test(scores, 1:20 > 10)$p.value, 0, 0.001)
  expect_lt(auc_test(cbind(1:20, c(1:10, 20:11)), 1:20 > 10)$conf.int[1], -0.2)
})

test_that("a margin tests non-inferiority", {
  run <- function(...) {
    auc_test(am ~ mpg + drat, mtcars, interval = "wald", alternative = "greater", ...)
  }
  expect_equal(run(null = run()$conf.int[1])$p.value, 0.05)
})

test_that("between groups, the interval and the test agree", {
  set.seed(2)
  for (auc in c(0.6, 0.9, 0.9999)) {
    data <- rbind(data.frame(binormal_sample(15, 20, auc), g = "a"),
                  data.frame(binormal_sample(60), g = "b"))
    for (limit in auc_test(label ~ score, data, by = g)$conf.int) {
      expect_equal(auc_test(label ~ score, data, by = g, null = limit)$p.value, 0.05,
                   tolerance = 0.01)
    }
  }
})

test_that("in large groups every method agrees", {
  set.seed(3)
  data <- data.frame(binormal_sample(6000), g = 1:3)
  wald <- auc_test(label ~ score, data, by = g, interval = "wald")
  each <- wald$estimates
  precision <- 1 / each$std.error^2
  expect_equal(wald$statistic[[1]],
               sum(precision * (each$estimate - weighted.mean(each$estimate, precision))^2))
  logit <- auc_test(label ~ score, data, by = g)
  expect_equal(logit$statistic, wald$statistic, tolerance = 0.02)
  expect_equal(logit$pairs$conf.low, wald$pairs$conf.low, tolerance = 0.02)
})

test_that("groups that share subjects are paired", {
  long <- with(mtcars,
               data.frame(am, score = c(mpg, drat), marker = rep(1:2, each = 32), car = 1:32))
  expect_equal(unname(auc_test(am ~ score, long, by = marker, cluster = car)$covariance),
               unname(auc_test(am ~ mpg + drat, mtcars)$covariance))
  expect_equal(auc_test(am ~ score, long, by = marker, cluster = car)$p.value,
               auc_test(am ~ mpg + drat, mtcars)$p.value)
})

test_that("a group with one class is NA, and the others are compared", {
  data <- rbind(data.frame(mtcars[c("am", "mpg")], g = mtcars$vs),
                data.frame(am = 1, mpg = 1:3, g = 2))
  intervals <- c("logit", "wald", "bootstrap")
  phis <- list(phi_mww(), phi_push(2))
  for (interval in intervals) for (phi in phis) for (cluster in list(NULL, 1:35 %% 9)) {
    expect_warning(test <- auc_test(am ~ mpg, data, by = g, interval = interval, phi = phi,
                                    cluster = cluster, B = 99), "group \"2\"")
    expect_equal(is.na(unname(c(test$estimate, test$p.value))), c(FALSE, FALSE, TRUE, FALSE))
    expect_equal(is.na(test$pairs$conf.low), c(FALSE, TRUE, TRUE))
    expect_equal(is.na(test$pairs$p.holm), c(FALSE, TRUE, TRUE))
  }
})

test_that("a list of tallies is separate groups", {
  tallies <- lapply(split(mtcars, mtcars$vs), rank_tally, score = am ~ mpg)
  expect_equal(test_numbers(auc_test(tallies)), test_numbers(auc_test(am ~ mpg, mtcars, by = vs)))
  expect_refusal(auc_test(tallies[c(1, 1)]), "same rows")
  expect_equal(auc_test(tallies[c(1, 1)], by = c("a", "b"))$p.value, 1)
})

test_that("the tests keep their size", {
  set.seed(4)
  label <- rep(c(TRUE, FALSE), 150)
  rejected <- rowMeans(replicate(250, {
    scores <- matrix(rnorm(900), 300) + rnorm(300) + 3 * label
    c(auc_test(scores, label)$p.value,
      auc_test(scores[, 1], label, by = 1:300 > 50)$p.value) <= 0.05
  }))
  expect_within(rejected, 0.004, 0.08)
})
