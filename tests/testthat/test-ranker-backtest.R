pd <- rep(c(0.01, 0.1), each = 1000)
grades <- ranker_strata(pd, 1:2000 %in% c(1:10, 1001:1100), breaks = 0.05)

test_that("each grade has Jeffreys' test of its expected rate", {
  table <- strata_table(grades, pd, label = 1:2000 %in% c(1:25, 1001:1104))
  expect_equal(table$expected, c(0.1, 0.01))
  expect_equal(table$p.value, pbeta(c(0.1, 0.01), c(104, 25) + 0.5, 1000 - c(104, 25) + 0.5))
  expect_identical(table$flag, c(FALSE, TRUE))
  expect_equal(table$p.more, pbinom(c(104, 25) - 1, 1000, c(0.1, 0.01), lower.tail = FALSE))
  expect_equal(table$p.fewer, pbinom(c(104, 25), 1000, c(0.1, 0.01)))
  expect_output(print(table), "0.000 +more")
  expect_identical(strata_table(grades, pd)$flag, c(NA, NA))
})

test_that("flags hold their level on few events, in both directions", {
  safe <- ranker_strata(c(0.001, 0.5, 0.5), c(0, 0, 1), breaks = 0.05)
  tested <- function(events, n, prob) strata_table(safe, rep(prob, n), label = 1:n <= events)[2, ]
  one <- expect_silent(tested(1, 170, 0.001))
  expect_lt(one$p.value, 0.05)
  expect_false(one$flag)
  for (n in c(20, 170, 500)) {
    flags <- do.call(rbind, lapply(0:15, tested, n, 0.01))
    expect_identical(flags$flag, 0:15 > qbinom(0.95, n, 0.01))
    expect_identical(flags$flag_fewer, pbinom(0:15, n, 0.01) < 0.05)
  }
})

test_that("a grade is tested against the probability that is in force", {
  old <- data.frame(pd = rep(c(0.019, 0.2), c(5000, 100)), y = 1:5100 %in% c(1:95, 5001:5020))
  new <- transform(old, pd = replace(pd, 1:5000, 0.011), grade = ifelse(pd < 0.1, "A", "B"))
  wanted <- pbeta(0.011, 95.5, 4905.5)
  banded <- ranker_strata(y ~ pd, old, breaks = c(0.01, 0.02))
  expect_equal(strata_table(banded, new)$p.value[2], wanted)
  named <- ranker_strata(y ~ grade, new, prob = c(B = 0.2, A = 0.019))
  expect_gt(strata_table(named, new)$p.value[2], 0.4)
  expect_equal(strata_table(named, new, prob = pd)$p.value[2], wanted)
  table <- strata_table(named, new, prob = c(A = 0.011, B = 0.2))
  expect_equal(table$p.value[2], wanted)
  book <- strata_totals(table)
  expect_equal(book$p.more, pbinom(114, 5100, mean(new$pd), lower.tail = FALSE))
  expect_equal(book$concentration, (50 / 51)^2 + (1 / 51)^2)
  expect_output(print(table), "Whole book: a rate of 2.3% against 1.5%, more than expected")
  expect_refusal(strata_table(named, new, prob = 100 * pd), "Divide percentages")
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
