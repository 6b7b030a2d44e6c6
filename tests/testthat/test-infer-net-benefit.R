test_that("the net benefit has the reference value", {
  table <- net_benefit(y ~ risk, pima_risks())
  expect_named(table, c("threshold", "net_benefit", "treat_all"))
  expect_equal(unlist(table[20, ]), c(threshold = 0.2, net_benefit = 0.24171686747,
                                      treat_all = (109 - 223 / 4) / 332))
})

test_that("it is the mean benefit of a row, and on many rows has that mean's interval", {
  set.seed(1)
  prob <- round(runif(5000), 1)
  label <- runif(5000) < prob
  weights <- runif(5000) * (1 + label)
  threshold <- c(0.7, 0, 0.1 + 0.2, 0.55)
  expected <- vapply(round(threshold, 9), function(t) {
    benefit <- (prob >= t) * ifelse(label, 1, -t / (1 - t))
    mean <- weighted.mean(benefit, weights)
    c(mean, sqrt(sum((weights * (benefit - mean))^2)) / sum(weights))
  }, c(0, 0))
  table <- net_benefit(prob, label, threshold, weights = weights, conf.level = 0.95)
  expect_equal(table$net_benefit, expected[1, ])
  expect_equal((table$conf.high - table$conf.low) / expected[2, ], rep(3.92, 4), tolerance = 0.03)
})

test_that("a threshold above every probability has no benefit, and one of 1 is refused", {
  table <- net_benefit(c(0.1, 0.2), 0:1, 0.5, conf.level = 0.9)
  expect_true(table$net_benefit == 0 && table$conf.low < 0 && table$conf.high > 0)
  rows <- pima_risks()
  expect_equal(net_benefit(y ~ risk, rows, threshold = 0.999, conf.level = 0.95)$conf.high,
               prop.test(0, 332, correct = FALSE)$conf.int[2])
  expect_refusal(net_benefit(c(0.1, 0.2), 0:1, 1), "under 1")
  expect_refusal(net_benefit(c(0.1, 0.2), 0:1, 20), "`threshold`")
})
