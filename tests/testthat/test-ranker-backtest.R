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
  book <- summary(table)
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

test_that("strata keep the clusters of their rows or their curve, but not the rows", {
  rows <- data.frame(pd = rep(pd, 4), y = rep(1:2000 %% 8 == 0 | 1:2000 > 1900, 4), id = 1:2000)
  wanted <- strata_table(grades, rows$pd, label = rows$y, cluster = rows$id)
  curve <- empirical_roc(y ~ pd, rows, cluster = id)
  for (fit in list(ranker_strata(curve, breaks = 0.05),
                   ranker_strata(y ~ pd, rows, cluster = id))) {
    expect_equal(confint(fit, level = 0.8), confint(wanted, level = 0.8))
    expect_lt(length(unlist(fit)), 200)
  }
})

test_that("the AUC is tested against the initial one, as two samples", {
  set.seed(1)
  book <- data.frame(grade = sample(4, 3000, TRUE), late = 1:3000 > 1500)
  book$y <- rlogis(3000) < ifelse(book$late, 0.4, 0.8) * book$grade - 3
  fit <- ranker_strata(y ~ grade, book, subset = !late, labels = 1:4)
  totals <- summary(strata_table(fit, book, subset = late))
  test <- auc_test(y ~ grade, book, by = !late)
  expect_equal(c(totals$auc_change.low, totals$auc_change.high), c(test$conf.int), tolerance = 0.02)
  expect_equal(totals$p.auc, test$p.value / 2, tolerance = 0.02)
})

test_that("grades on training rows are set against an AUC without their optimism", {
  set.seed(1)
  rows <- data.frame(matrix(rnorm(3000), 300))
  rows$y <- rlogis(300) < rows$X1
  fit <- ranker_boost(y ~ ., rows, threads = 1)
  graded <- ranker_strata(fit, rows, breaks = 1:19 / 20)
  expect_gt(graded$auc, fit$auc + 0.1)
  expect_equal(attr(strata_table(graded, rows), "old_auc"), fit$auc, tolerance = 0.05)
})
