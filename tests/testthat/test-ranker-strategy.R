set.seed(1)
loans <- data.frame(new = round(rnorm(400), 1), w = rexp(400), k = rpois(400, 2),
                    amount = runif(400, 1, 5), site = sample(c("a", "b", "c"), 400, TRUE))
loans$new[1:2] <- c(Inf, -Inf)
loans$old <- round(loans$new + rnorm(400))
loans$bad <- rlogis(400) < 1.5 * loans$new - 1

by_rows <- function(rows, threshold, other) {
  share <- function(flags, among = TRUE) {
    if (any(among)) weighted.mean(flags[among], rows$w[among]) else NA_real_
  }
  taken <- is.na(threshold) | rows$new < threshold
  c(approved = share(taken), bad_rate = share(rows$bad, taken),
    profit = share(taken * ifelse(rows$bad, -rows$amount, 0.5)), swap_in = share(taken & !other),
    swap_out = share(other & !taken), swap_in_bad_rate = share(rows$bad, taken & !other),
    swap_out_bad_rate = share(rows$bad, other & !taken), against_approved = share(other),
    against_bad_rate = share(rows$bad, other))
}

test_that("every threshold has the figures that its rows give", {
  table <- strategy_table(bad ~ new, loans, 0.5, amount, old, weights = w)
  expect_identical(table$threshold, c(NA, sort(unique(loans$new), TRUE)))
  policies <- c(list(rep(TRUE, 400)), lapply(sort(unique(loans$old), TRUE), `>`, loans$old))
  shares <- vapply(policies, weighted.mean, 0, loans$w)
  wanted <- t(mapply(function(threshold, approved) {
    by_rows(loans, threshold, policies[[which.min(abs(shares - approved))]])
  }, table$threshold, table$approved))
  expect_equal(as.matrix(table[colnames(wanted)]), wanted)
  expect_output(print(table), "scores below the threshold.*more rows")
})

test_that("groups share the thresholds, and each has its ratio to the highest", {
  table <- strategy_table(bad ~ new, loans, 0.5, amount, old, weights = w, by = site,
                          threshold = c(0, 0.55), against_threshold = 1)
  wanted <- t(mapply(function(threshold, site) {
    rows <- loans[loans$site == site, ]
    by_rows(rows, threshold, rows$old < 1)
  }, table$threshold, table$group))
  expect_equal(as.matrix(table[colnames(wanted)]), wanted)
  expect_equal(table$ratio, table$approved / ave(table$approved, table$threshold, FUN = max))
  pdf(NULL)
  on.exit(dev.off())
  expect_identical(plot(table, type = "profit"), table)
})

test_that("points, counts and tallies give the same table", {
  table <- strategy_table(loans$new, loans$bad, 1, 3, counts = loans$k)
  expect_equal(strategy_table(bad ~ new, loans[rep(1:400, loans$k), ], 1, 3), table)
  expect_equal(strategy_table(rank_tally(bad ~ new, loans, counts = k), gain = 1, loss = 3), table)
  expect_equal(strategy_table(-loans$new, loans$bad, 1, 3, counts = loans$k,
                              direction = "lower")[-1],
               table[-1])
  expect_identical(nrow(strategy_table(1:5000, 1:5000 %% 3 == 0)), 501L)
})

test_that("a bad rate has the interval of its rows, with their clusters", {
  table <- strategy_table(bad ~ new, loans, threshold = c(0, 1), by = site, conf.level = 0.9,
                          cluster = round(100 * amount), weights = w)
  own <- loans[loans$site == "b" & loans$new < 0, ]
  alone <- gains_table(own$new, own$bad, 1, weights = own$w, cluster = round(100 * own$amount),
                       conf.level = 0.9)
  expect_equal(unlist(table[4, c("conf.low", "conf.high")]),
               unlist(alone[c("conf.low", "conf.high")]))
  expect_equal(unname(coef(table)), table$bad_rate)
  plain <- strategy_table(bad ~ new, loans, conf.level = 0.95)
  expect_equal(confint(strategy_table(rank_tally(bad ~ new, loans), conf.level = 0.8),
                       level = 0.95),
               confint(plain))
  expect_refusal(strategy_table(rank_tally(bad ~ new, loans, weights = w), conf.level = 0.9),
                 "needs the rows")
})

test_that("a bad rate is 1 less the negative predictive value", {
  curve <- empirical_roc(bad ~ new, loans, weights = w)
  expect_equal(strategy_table(bad ~ new, loans, threshold = 1:0, weights = w)$bad_rate,
               1 - operating_point(curve, threshold = 1:0)$npv)
})

test_that("what makes no strategy is refused", {
  expect_refusal(strategy_table(bad ~ new, loans, gain = 1), "both `gain` and `loss`")
  expect_refusal(strategy_table(bad ~ new, loans, 1, -3), "minus sign")
  expect_refusal(strategy_table(bad ~ new, loans, 1, site), "as finite numbers")
  expect_refusal(strategy_table(bad ~ new + old, loans), "one score")
  expect_refusal(strategy_table(bad ~ new, loans, against_threshold = 1), "applies to `against`")
  expect_refusal(strategy_table(bad ~ new, loans, against = replace(old, 1, NA)), "na.rm")
  expect_message(strategy_table(bad ~ new, loans, against = -old), "negate it")
})

test_that("ggplot2 draws the bad rate against the share that is approved", {
  skip_if_not_installed("ggplot2")
  table <- strategy_table(bad ~ new, loans, 1, 3)
  expect_equal(sort(ggplot2::autoplot(table)$data$y), sort(100 * table$bad_rate))
})
