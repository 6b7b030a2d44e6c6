auc_test <- function(...) at_any_level(rocrank::auc_test(...))

test_that("the difference is the first less the second, by every method", {
  scores <- cbind(a = c(8, 7, 6, 3, 5, 4, 2, 1), b = c(8, 5, 3, 2, 7, 6, 4, 1))
  set.seed(1)
  for (interval in c("bootstrap", "logit", "wald")) {
    test <- auc_test(scores, rep(1:0, each = 4), interval = interval, alternative = "greater")
    expect_equal(test$pairs$difference, 0.375)
    expect_equal(test$conf.int[2], 1)
  }
  expect_equal(test$p.value / 0.033096, 1, tolerance = 1e-5)
})

test_that("scores that rank alike do not differ, and cost a degree of freedom", {
  for (interval in c("logit", "wald", "bootstrap")) for (phi in list(phi_mww(), phi_normal())) {
    run <- function(form) auc_test(form, mtcars, interval = interval, phi = phi, B = 50)
    same <- run(am ~ mpg + log(mpg))
    expect_equal(same$p.value, 1)
    expect_equal(same$conf.int[2] > 0.01, interval == "logit")
    expect_equal(run(am ~ mpg + log(mpg) + exp(mpg))$p.value, 1)
    three <- run(am ~ mpg + log(mpg) + qsec)
    expect_equal(three$parameter[[1]], 1)
    if (interval == "wald") expect_equal(three$p.value, three$pairs$p.value[2])
  }
})

test_that("a perfect score beats a constant one, though neither varies", {
  scores <- cbind(1:20, 0, 20:1)
  expect_within(auc_test(scores[, 1:2], 1:20 > 10)$p.value, 1e-300, 0.03)
  expect_within(auc_test(scores, 1:20 > 10)$p.value, 0, 0.001)
  expect_lt(auc_test(cbind(1:20, c(1:10, 20:11)), 1:20 > 10)$conf.int[1], -0.2)
})

test_that("a margin tests non-inferiority", {
  run <- function(...) {
    auc_test(am ~ mpg + drat, mtcars, interval = "wald", alternative = "greater", ...)
  }
  expect_equal(run(null = run()$conf.int[1])$p.value, 0.05)
})

test_that("the interval holds just the nulls that the test accepts", {
  set.seed(2)
  for (auc in c(0.6, 0.9, 0.97)) for (interval in c("logit", "wald", "bootstrap")) {
    data <- data.frame(binormal_sample(30, 45, auc), g = 1:75 %% 3 == 0, id = sample(12, 75, TRUE))
    data$other <- data$score + rnorm(75)
    forms <- list(list(label ~ score), list(label ~ score + other), list(label ~ score, by = "g"),
                  list(label ~ score + other, cluster = "id"),
                  list(label ~ score, by = "g", cluster = "id"))
    for (form in forms) {
      run <- function(...) {
        set.seed(1)
        suppressWarnings(do.call(auc_test, c(form, list(data = data, interval = interval, B = 200,
                                                        ...))))
      }
      test <- run()
      expect_equal(test$p.value >= 0.05, is_covered(test$null.value, test$conf.int))
      nulls <- rep(test$conf.int, each = 2) + c(-1, 1) * 1e-7
      for (k in which(abs(nulls) < 1 & (nulls > 0 | !is.null(test$pairs)))) {
        expect_equal(run(null = nulls[k])$p.value > 0.05, k %in% 2:3)
      }
    }
  }
})

test_that("among the men in asah, the p-value and the interval agree", {
  test <- auc_test(y ~ s100b + wfns, shared_data("asah.csv.gz"), subset = gender == "Male")
  expect_equal(test$p.value < 0.05, test$conf.int[2] < 0)
})

test_that("the paired test is the wild bootstrap with the null imposed", {
  set.seed(5)
  signs <- matrix(sample(c(-1, 1), 60 * 4e4, TRUE), 60)
  for (weights in list(NULL, rlnorm(60))) for (cluster in list(NULL, sample(14, 60, TRUE))) {
    d <- draw_sample(study_design(20, 40, gain = 0.1))
    terms <- wild_terms_by_pairs(d$scores, d$label, weights, cluster, null = -0.03)
    p <- auc_test(d$scores, d$label, weights = weights, cluster = cluster, null = -0.03)$p.value
    expect_equal(p, saddlepoint_p(terms), tolerance = 0.1)
    expect_lt(abs(p - mean(abs(terms %*% signs[seq_along(terms), ]) >= abs(sum(terms)))), 0.03)
  }
})

test_that("too few units reject nothing, however large the difference", {
  set.seed(5)
  label <- rep(0:1, 200)
  test <- auc_test(cbind(rnorm(400) + 3 * label, rnorm(400)), label, cluster = rep(1:4, each = 100))
  expect_within(test$p.value, 0.05, 0.1)
  expect_equal(c(test$conf.int), c(-1, 1))
})

test_that("two rates on the same rows have Tango's published limits", {
  limits <- function(both, first, cases) {
    tests <- cbind(seq_len(2 * cases) <= both + first, seq_len(2 * cases) <= both)
    c(point_test(tests, rep(1:0, each = cases), rate = "sensitivity")$conf.int)
  }
  expect_equal(limits(27, 0, 30), c(-1, 1) * 0.113513, tolerance = 1e-5)
  expect_equal(limits(86, 4, 100), c(0.001527, 0.098371), tolerance = 1e-4)
})

test_that("two groups' rates have the limits of a search for the likeliest rates under each null", {
  events <- c(56, 48)
  rows <- c(70, 80)
  test <- point_test(c(rep(rep(1:0, 2), rbind(events, rows - events)), 0, 0), rep(1:0, c(150, 2)),
                     by = c(rep(1:2, rows), 1:2), rate = "sensitivity")
  for (null in test$conf.int) {
    rates <- function(second) second + c(null, 0)
    best <- optimize(function(x) sum(dbinom(events, rows, rates(x), log = TRUE)), c(0, 1 - null),
                     maximum = TRUE, tol = 1e-10)$maximum
    variance <- sum(rates(best) * (1 - rates(best)) / rows) * 150 / 149
    expect_equal(abs(0.2 - null) / sqrt(variance), qnorm(0.975), tolerance = 1e-6)
  }
})

test_that("few rows for many scores give the ANOVA-type statistic, and many give Hotelling's", {
  set.seed(6)
  scores <- matrix(rnorm(60 * 12), 60)
  test <- auc_test(scores, 1:60 <= 30)
  centring <- diag(12) - 1 / 12
  expect_equal(test$statistic[["F"]],
               sum((centring %*% test$estimate)^2) / sum(centring * test$covariance))
  three <- function(...) auc_test(scores[, 1:3], 1:60 <= 30, ...)
  df <- three()$parameter[[2]]
  expect_equal(three()$statistic[[1]], three(interval = "wald")$statistic[[1]] * df / (df + 1) / 2)
})

test_that("scores in groups are the tests of each group and of each score", {
  set.seed(7)
  data <- data.frame(binormal_sample(60), other = rnorm(120), g = c("a", "b", "c"), id = 1:20)
  for (cluster in list(NULL, data$id)) {
    run <- function(...) auc_test(..., data = data, cluster = cluster)
    test <- run(label ~ score + other, by = g)
    alone <- list(run(label ~ score + other, subset = g == "b"), run(label ~ other, by = g))
    expect_equal(test$tests$p.value[c(2, 5)], vapply(alone, `[[`, 0, "p.value"))
    expect_equal(test$p.value, min(1, 5 * min(test$tests$p.value)))
    expect_equal(unname(test$covariance[c(2, 5), c(2, 5)]), unname(alone[[1]]$covariance))
    expect_equal(unname(test$covariance[4:6, 4:6]), unname(alone[[2]]$covariance))
    expect_equal(test$pairs$conf.low[c(2, 7:9)],
                 c(alone[[1]]$conf.int[1], alone[[2]]$pairs$conf.low))
    drawn <- run(label ~ score + other, by = g, interval = "bootstrap")
    expect_equal(drawn$pairs$std.error / test$pairs$std.error, rep(1, 9), tolerance = 0.15)
  }
  expect_output(print(test), "tests:.*compared")
  expect_output(print(summary(test)), "other in c")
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
  expect_equal(auc_test(am ~ score, long, by = marker, cluster = car)$pairs[-(1:2)],
               auc_test(am ~ mpg + drat, mtcars)$pairs[-(1:2)])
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
