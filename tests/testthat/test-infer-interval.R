test_that("the default interval holds the nulls that its test accepts", {
  for (case in samples_with_spread(1)) {
    limits <- auc_test(case$score, case$label, conf.level = 0.9)$conf.int
    for (limit in limits[limits > 0 & limits < 1]) {
      expect_equal(auc_test(case$score, case$label, null = limit)$p.value, 0.1, tolerance = 1e-6)
    }
    expect_equal(c(auc_test(case$score, case$label, alternative = "greater")$conf.int),
                 c(limits[1], 1))
    expect_equal(c(auc_test(-case$score, case$label, conf.level = 0.9)$conf.int), 1 - limits[2:1])
    expect_equal(unname(tally_auc_interval(rank_tally(case$score, case$label), 0.9)[-1]), c(limits))
  }
})

test_that("it tends to the plain logit interval", {
  set.seed(2)
  data <- binormal_sample(5000)
  test <- auc_test(data$score, data$label)
  auc <- test$estimate[[1]]
  plain <- plogis(qlogis(auc) + qnorm(c(0.025, 0.975)) * test$stderr / (auc * (1 - auc)))
  expect_equal(c(test$conf.int), plain, tolerance = 1e-5)
})

test_that("it covers where DeLong's does not", {
  set.seed(3)
  label <- rep(c(TRUE, FALSE), c(25, 250))
  x <- plain_estimates(score_input(matrix(rexp(275 * 3000), 275) * ifelse(label, 19, 1), label))
  limits <- estimate_limits(x, 0.95)
  expect_within(mean(limits[, 1] <= 0.95 & 0.95 <= limits[, 2]), 0.925, 0.975)
  expect_lt(mean(abs(x$estimate - 0.95) <= 1.96 * sqrt(x$variance)), 0.87)
})

rates_of <- function(events, rows) {
  tie_rates(as_rank_tally(-seq_along(events), events, rows - events))
}

test_that("a rate's interval is Wilson's, a quarter of an event further out", {
  expect_equal(estimate_limits(rates_of(c(0, 12, 40), 40), 0.9),
               wilson_by_prop_test(c(0, 12, 40), 40, 0.9))
  for (size in c(25, 26, 40, 100, 333)) {
    limits <- estimate_limits(rates_of(0:size, size))
    coverage <- vapply(5:95 / 100, function(rate) {
      sum(dbinom(0:size, size, rate)[limits[, 1] <= rate & rate <= limits[, 2]])
    }, 0)
    expect_gt(min(coverage), 0.935)
    if (size >= 100) expect_lt(max(coverage), 0.975)
  }
})

test_that("a ratio has Student's interval on the log scale", {
  x <- given_estimates(c(2, 2), diag(0.09, 2), 9, c("ratio", "real"))
  reach <- qt(c(0.025, 0.975), 9) * 0.3
  expect_equal(estimate_limits(x), rbind(2 * exp(reach / 2), 2 + reach))
  expect_equal(estimate_deviates(x, estimate_limits(x)[, 1]), rep(qnorm(0.975), 2))
})

test_that("four rows a patient are covered with `cluster`, and not without", {
  set.seed(4)
  id <- rep(1:60, each = 4)
  label <- id > 30
  covered <- rowMeans(replicate(400, {
    score <- sqrt(0.9) * rnorm(60)[id] + sqrt(0.1) * rnorm(240) + label
    c(is_covered(pnorm(sqrt(0.5)), auc_test(score, label, cluster = id)$conf.int),
      is_covered(pnorm(sqrt(0.5)), tally_auc_interval(tally_scores(score, label))[-1]))
  }))
  expect_within(covered[1], 0.925, 0.985)
  expect_lt(covered[2], 0.78)
})

test_that("a tally that lacks rows gives NA", {
  expect_equal(tally_auc_interval(as_rank_tally(1:2, 0:1, 2:1)),
               c(estimate = 5 / 6, low = NA, high = NA))
  expect_equal(unname(tally_auc_interval(as_rank_tally(1:2, c(0, 0), 2:1))), rep(NA_real_, 3))
})

test_that("a marker that is mostly 0 gives no false findings", {
  set.seed(1)
  label <- rep(1:0, c(20, 200))
  screen <- rank_summary(matrix(rbinom(220 * 2000, 1, 0.1) * rexp(220 * 2000), 220), label)
  expect_lt(mean(screen$p.value <= 0.05), 0.05)
  expect_gt(min(screen$q.value), 0.05)
  expect_level(concordance_test(rbinom(220, 1, 0.1), label)$p.value, 0.05)
  expect_level(auc_test(cbind(rbinom(220, 1, 0.1), rbinom(220, 1, 0.02)), label)$p.value, 0.05)
})
