pd <- rep(c(0.01, 0.1), each = 1000)
grades <- ranker_strata(pd, 1:2000 %in% c(1:10, 1001:1100), breaks = 0.05)

test_that("each grade has Jeffreys' test of its expected rate", {
  table <- strata_table(grades, pd, label = 1:2000 %in% c(1:25, 1001:1104))
  expect_equal(table$expected, c(0.1, 0.01))
  expect_equal(table$p.value, pbeta(c(0.1, 0.01), c(104, 25) + 0.5, 1000 - c(104, 25) + 0.5))
  expect_identical(table$flag, c(FALSE, TRUE))
  expect_output(print(table), "More positives than expected")
  expect_identical(strata_table(grades, pd)$flag, c(NA, NA))
  expect_warning(strata_table(grades, pd[1:10], label = 1:10 == 1), "exact binomial test")
})

test_that("a grade without one event is never flagged", {
  safe <- ranker_strata(c(1e-4, 1e-4, 0.5, 0.5), c(0, 0, 0, 1), breaks = 0.05)
  table <- strata_table(safe, c(1e-4, 0.5, 0.5), label = c(0, 0, 1))
  expect_lt(table$p.value[2], 0.05)
  expect_identical(table$flag, c(FALSE, FALSE))
})

test_that("a model expects the mean of its probabilities", {
  new <- transform(typed_rows(300, seed = 2), w = rexp(300))
  fit <- mixed_models()$linear
  stratum <- predict(fit, new, "stratum")
  means <- rowsum(new$w * predict(fit, new, "prob"), stratum) / rowsum(new$w, stratum)
  expect_equal(strata_table(fit, new, weights = w)$expected, rev(c(means)))
})

test_that("`by` gives each group the table that it would get alone", {
  new <- transform(typed_rows(300, seed = 2), site = c("b", "a"), late = 1:300 > 100)
  fit <- mixed_models()$strata.linear
  tables <- strata_table(fit, new, by = list(site, late))
  alone <- strata_table(fit, new, subset = site == "b" & !late)
  expect_equal(as.list(tables[tables$site == "b" & !tables$late, -(1:2)]), as.list(alone[]))
  expect_equal(as.list(summary(tables)[3, -(1:2)]), as.list(summary(alone)))
  expect_identical(nrow(confint(tables)), nrow(tables))
  expect_output(print(tables), "a, TRUE")
  expect_refusal(strata_table(fit, by = site), "`by` applies to `newdata`")
})

test_that("copies of a row in one cluster count as one row", {
  label <- 1:2000 %% 8 == 0
  once <- strata_table(grades, pd, label = label)
  copies <- strata_table(grades, rep(pd, 4), label = rep(label, 4), cluster = rep(1:2000, 4))
  expect_equal(copies$conf.low, once$conf.low, tolerance = 0.005)
  expect_equal(copies$p.value, once$p.value, tolerance = 0.1)
})
