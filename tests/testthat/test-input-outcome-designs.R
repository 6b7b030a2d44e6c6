followed <- function(n, seed = 1) {
  set.seed(seed)
  x <- rnorm(n)
  site <- rep_len(0:1, n)
  event <- rexp(n, exp(0.5 * x + 2 * site - 2))
  lost <- rexp(n, ifelse(site == 1, 1.5, 0.05))
  rows <- data.frame(x, site, time = pmin(event, lost), seen = event <= lost, case = event <= 1,
                     pair = (seq_len(n) + 1) %/% 2)
  rows$y <- new_surv(rows$time, rows$seen)
  rows
}

test_that("a stratum's risk is the mean of those in its groups of censoring_by", {
  skip_if_not_installed("survival")
  rows <- followed(1000)
  strata <- ranker_strata(y ~ x, rows, 2, "quantile", horizon = 1, censoring_by = site)
  expected <- vapply(rev(split(rows, predict(strata, rows, "stratum"))), function(own) {
    curves <- survival::survfit(survival::Surv(time, seen) ~ site, own)
    weighted.mean(1 - summary(curves, times = 1)$surv, curves$n)
  }, 0, USE.NAMES = FALSE)
  expect_equal(strata_table(strata)$rate, expected)
  table <- strata_table(strata, rows, censoring_by = site)
  expect_equal(table$rate, expected)
  curves <- strata$strata$risks$curves
  shown <- curves$time <= 1
  expect_equal(rev(c(tapply(curves$risk[shown], curves$stratum[shown], max))), expected,
               ignore_attr = TRUE, tolerance = 0.02)
  rows$site <- rows$site + 2 * (predict(strata, rows, "stratum") == 1 & rows$time < 1)
  rows$site[which(rows$time > 1 & rows$x > 1)[1:2]] <- 2:3
  expect_match(capture_warnings(strata_table(strata, rows, censoring_by = site)),
               "risk of stratum 1 is NA", all = FALSE)
})

test_that("a pair counts once in the variance, whatever holds its block", {
  rows <- followed(400)
  error <- function(test, ...) test(..., data = rows, block = pair)$estimates$std.error
  plain <- error(concordance_test, y ~ x)
  expect_equal(error(concordance_test, y ~ x, cluster = pair), plain)
  expect_equal(error(concordance_test, y ~ x, cluster = (pair + 1) %/% 2), plain, tolerance = 0.2)
  rows$y <- new_surv(ifelse(rows$case, 0.5, 3), rows$case)
  plain <- error(auc_test, case ~ x)
  expect_equal(error(auc_test, y ~ x, horizon = 1:2), rep(plain, 2), tolerance = 0.02)
  expect_equal(error(auc_test, y ~ x, horizon = 1:2, cluster = pair), rep(plain, 2),
               tolerance = 0.02)
})

test_that("a group has its own count of censored rows, and no rates once follow-up has ended", {
  rows <- followed(400)
  early <- with(rows, tapply(!seen & time < 1, site, sum))
  curves <- empirical_roc(y ~ x, rows, horizon = 1, by = site)
  expect_output(print(curves[[1]]), paste0(" ", early[[1]], " censored earlier"))
  expect_output(print(auc_test(y ~ x, rows, horizon = 1, by = site)),
                paste0(" ", sum(early), " censored earlier"))
  short <- rows$site == 1 & rows$time > 0.5
  rows$y <- new_surv(replace(rows$time, short, 0.5), rows$seen & !short)
  gains <- suppressWarnings(gains_table(y ~ x, rows, 2, horizon = 1, by = site))
  expect_identical(is.na(gains$rate), gains$segment == 1)
  rows$y <- new_surv(replace(rows$time, short, 0.5), rows$seen & rows$site == 0)
  rows$part <- rows$site + 2 * (rows$site == 0 & rows$x > 0)
  expect_refusal(suppressWarnings(auc_test(y ~ x, rows, horizon = c(0.4, 1), by = part)),
                 "All the rows of \"1\" are censored")
})

test_that("one cluster gives a concordance no interval", {
  expect_warning(test <- concordance_test(y ~ x, followed(40), cluster = rep(1, 40)), "One cluster")
  expect_true(is.na(test$p.value))
})

test_that("strata never pass one event's probabilities for another's", {
  rows <- followed(400)
  fit <- ranker_linear(y ~ x, rows, horizon = 1)
  expect_refusal(ranker_strata(fit, rows, breaks = 0.3, horizon = 0.5), "risks by 1, so")
  moved <- ranker_calibrate(fit, rows, horizon = 0.5)
  expect_identical(ranker_strata(moved, rows, breaks = 0.3)[c("horizon", "held_out")],
                   list(horizon = 0.5, held_out = FALSE))
  moved <- ranker_calibrate(ranker_strata(fit, rows), rows, horizon = 0.5)
  expect_refusal(ranker_strata(moved, rows, breaks = 0.3), "recalibrated after")
  expect_refusal(strata_table(ranker_linear(case ~ x, rows, positive = FALSE), rows, label = y,
                              horizon = 1), "positive class is")
  coded <- ranker_linear(case + 1 ~ x, rows, positive = 2)
  expect_gt(attr(strata_table(coded, rows, label = y, horizon = 1), "auc"), 0.5)
  expect_equal(sum(strata_table(fit, rows, subset = !seen)$positives), 0)
})

test_that("tidy() does not pass one level for another", {
  skip_if_not_installed("generics")
  rows <- followed(200)
  test <- auc_test(case ~ x, rows)
  expect_equal(generics::tidy(test, conf.level = 0.5),
               generics::tidy(auc_test(case ~ x, rows, conf.level = 0.5)))
  expect_silent(generics::tidy(test, conf.int = TRUE, conf.level = 0.95))
  calibration <- function(...) empirical_calibration(plogis(rows$x), rows$case, ...)
  expect_equal(generics::tidy(calibration(), conf.level = 0.5),
               generics::tidy(calibration(conf.level = 0.5)))
})
