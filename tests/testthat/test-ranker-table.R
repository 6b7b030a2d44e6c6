halves <- ranker_strata(y ~ score, data.frame(score = 1:100, y = ifelse(1:100 > 60, "bad", "good")),
                        2, "quantile")

test_that("the table has its columns in order, with the running ROC", {
  table <- strata_table(halves)
  expect_identical(names(table), c("stratum", "rule", "n", "positives", "rate", "conf.low",
                                   "conf.high", "fpr", "tpr", "share"))
  expect_equal(as.list(table[c("positives", "rate", "fpr", "tpr")]),
               list(positives = c(40, 0), rate = c(0.8, 0), fpr = c(1 / 6, 1), tpr = c(1, 1)))
  expect_true(table$stratum[1] > table$stratum[2])
  expect_lt(table$conf.low[1], strata_table(halves, conf.level = 0.5)$conf.low[1])
  expect_identical(class(table[1, ]), "data.frame")
})

test_that("new rows are set against the old, even beyond their range or with no label", {
  table <- strata_table(halves, data.frame(score = 26:125))
  expect_equal(attr(table, "stability_index"), log(3) / 4)
  expect_equal(table$n, c(75, 25))
  expect_identical(table$rate, c(NA_real_, NA))
  expect_output(print(table), "Stability index 0.2747")
  expect_equal(strata_table(halves, 26:125), table)
})

test_that("new labels are read as the model's were", {
  new <- data.frame(score = c(10, 20, 70, 80), y = c("GOOD", "bad", "Bad", "bad"),
                    w = c(3, 1, 1, 0))
  expect_equal(strata_table(halves, new)$rate, c(1, 0.5))
  expect_equal(strata_table(halves, new, weights = w)$rate, c(1, 0.25))
  expect_equal(strata_table(halves, new, counts = w)$n, c(1, 4))
  expect_equal(strata_table(halves, new$score, label = new$y)$rate, c(1, 0.5))
  one_class <- strata_table(halves, new, subset = score > 50)
  expect_equal(one_class$rate, c(1, NA))
  expect_equal(attr(one_class, "stability_index"), 0.5 * log(2) - 0.25 * log(0.5))
  expect_refusal(strata_table(halves, transform(new, y = "fine")), "\"fine\".*classes are")
  expect_refusal(strata_table(halves, new, label = "bad"), "equally long")
  expect_refusal(strata_table(halves, new[0, ]), "no rows")
  expect_refusal(strata_table(halves, weights = 1), "applies to `newdata`")
})

test_that("every model's table agrees with predict(), prints and plots", {
  new <- typed_rows(300, seed = 2)
  pdf(NULL)
  on.exit(dev.off())
  before <- par("mai", "pty")
  for (fit in mixed_models()) {
    table <- strata_table(fit, new)
    stratum <- predict(fit, new, "stratum")
    expect_equal(table$n, rev(as.vector(table(stratum))))
    expect_equal(table$rate, rev(as.vector(tapply(new$y, stratum, mean))))
    expect_equal(attr(table, "auc"), empirical_auc(stratum, new$y))
    expect_output(print(table), "on the new rows")
    expect_identical(plot(table), table)
    plot(strata_table(fit, new[-7]))
    plot(ranker_importance(fit))
  }
  expect_identical(par("mai", "pty"), before)
})

test_that("a model and its table give plain tables, totals and intervals", {
  table <- strata_table(halves, conf.level = 0.9)
  expect_identical(as.data.frame(halves, conf.level = 0.9), table[])
  expect_identical(data.frame(halves), strata_table(halves)[])
  expect_identical(confint(halves, level = 0.9), confint(table))
  expect_equal(confint(table, 2),
               cbind("5 %" = c("2" = table$conf.low[1]), "95 %" = table$conf.high[1]))
  expect_identical(confint(table, level = 0.5), confint(halves, level = 0.5))
  expect_equal(coef(table), setNames(table$rate, 2:1))
  expect_equal(summary(table), data.frame(strata = 2L, n = 100, positives = 40, auc = 11 / 12,
                                          concentration = 0.5))
})
