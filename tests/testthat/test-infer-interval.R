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

test_that("one misplaced pair moves the limit of perfect separation only a little", {
  label <- rep(0:1, each = 30)
  limits <- c(auc_test(1:60, label)$conf.int[1],
              auc_test(c(1:29, 31, 30, 32:60), label)$conf.int[1])
  expect_within(limits[1] - limits[2], 0, 0.01)
})

test_that("it covers where DeLong's does not", {
  set.seed(3)
  label <- rep(c(TRUE, FALSE), c(25, 250))
  fits <- replicate(1500, simplify = FALSE,
                    tally_estimate(tally_scores(rexp(275) * ifelse(label, 19, 1), label)))
  limits <- estimate_limits(fits, 0.95)
  expect_within(mean(limits[, 1] <= 0.95 & 0.95 <= limits[, 2]), 0.935, 0.985)
  wald <- abs(estimate_values(fits, "estimate") - 0.95) <=
    1.96 * sqrt(estimate_values(fits, "variance"))
  expect_lt(mean(wald), 0.87)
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
