test_that("each unknown is solved from the others", {
  for (correlation in list(NULL, 0.5)) {
    run <- function(...) {
      auc_power(null = 0.7, ratio = 2, sd_ratio = 1.5, correlation = correlation, ...)
    }
    plan <- run(auc = 0.8, power = 0.9)
    expect_s3_class(plan, "power.htest")
    expect_gte(plan$power, 0.9)
    expect_lt(run(n = plan$n - 1, auc = 0.8)$power, 0.9)
    expect_equal(run(n = plan$n, power = plan$power)$auc, 0.8)
    expect_equal(run(n = 5000, auc = 0.7)$power, 0.05, tolerance = 0.01)
    expect_lt(run(auc = 0.8, power = 0.9, alternative = "one.sided")$n, plan$n)
  }
})

test_that("at chance the variance is the Mann-Whitney statistic's", {
  expect_equal(binormal_variance(0.5, 10, list(ratio = 3, sd_ratio = 1)), 41 / (12 * 300))
})

test_that("a planned study has its power", {
  set.seed(1)
  one <- auc_power(auc = 0.85, null = 0.75, power = 0.8, ratio = 2)
  two <- auc_power(auc = 0.85, null = 0.75, power = 0.8, correlation = 0.6)
  power <- rowMeans(replicate(300, {
    label <- rep(0:1, two$n)
    z <- rnorm(2 * two$n)
    scores <- cbind(z, 0.6 * z + 0.8 * rnorm(z)) + outer(label, sqrt(2) * qnorm(c(0.85, 0.75)))
    c(with(binormal_sample(one$n, one$negatives, 0.85),
           auc_test(score, label, null = 0.75)$p.value),
      auc_test(scores, label)$p.value) <= 0.05
  }))
  expect_within(power, 0.73, 0.87)
})

test_that("bad requests are refused", {
  expect_refusal(auc_power(), "two of")
  expect_refusal(auc_power(50, 0.8, 0.9), "two of")
  expect_refusal(auc_power(50, 1), "auc")
  expect_refusal(auc_power(1, 0.8), "`n`")
  expect_refusal(auc_power(auc = 0.5, power = 0.8), "too near")
  expect_refusal(auc_power(n = 2, power = 0.99), "Raise")
  expect_refusal(auc_power(50, 0.8, correlation = 1), "correlation")
})
