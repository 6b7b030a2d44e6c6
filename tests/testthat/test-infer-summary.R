test_that("the summary holds each measure", {
  table <- rank_summary(am ~ mpg, mtcars, conf.level = 0.9)
  auc <- empirical_auc(am ~ mpg, mtcars)
  limits <- auc_test(am ~ mpg, mtcars, conf.level = 0.9)$conf.int
  gap <- with(mtcars, ecdf(mpg[am == 0])(mpg) - ecdf(mpg[am == 1])(mpg))
  expect_equal(unlist(table[c(1:5, 7:8)]),
               c(auc = auc, conf.low = limits[1], conf.high = limits[2], gini = 2 * auc - 1,
                                    ks = max(gap), positives = 13, negatives = 19))
  expect_equal(rank_summary(rank_tally(am ~ mpg, mtcars), conf.level = 0.9), table)
  expect_equal(rank_summary(c(9, 9, 9, 9, 1, 1), c(1, 0, 0, 0, 1, 0))$average_precision, 7 / 24)
})

test_that("each score and group is summarised on its own rows", {
  data <- transform(infert, age = replace(age, 11:13, NA))
  table <- rank_summary(case ~ age + induced, data, by = education, weights = parity, na.rm = TRUE)
  expect_equal(table$group, rep(sort(unique(data$education)), 2))
  expect_equal(attr(table, "dropped"), c(age = 3, induced = 0))
  for (k in seq_len(nrow(table))) {
    rows <- data[data$education == table$group[k], ]
    alone <- rank_summary(rows[[table$score[k]]], rows$case, weights = rows$parity, na.rm = TRUE)
    expect_equal(unlist(table[k, 3:11]), unlist(alone[1:9]))
  }
  expect_refusal(rank_summary(case ~ age, data, by = education), "`age` has 3 missing")
})

test_that("a group that lacks a class, or any score, is NA", {
  expect_warning(table <- rank_summary(am ~ mpg, mtcars, by = gear), "\"3\", the group \"5\"")
  expect_equal(is.na(table$ks), c(TRUE, FALSE, TRUE))
  expect_warning(table <- rank_summary(c(1:4, NA), c(0, 1, 0, 1, 1), by = 1:5 > 4, na.rm = TRUE),
                 "TRUE")
  expect_equal(table$auc, c(0.75, NA))
})

test_that("groups keep their type and are never merged", {
  by <- rep(c(0.3, 0.1 + 0.2), each = 16)
  expect_identical(rank_summary(vs ~ mpg, mtcars, by = by)$group, unique(by))
  expect_equal(rank_summary(vs ~ mpg, mtcars, by = .Date(am))$group, .Date(0:1))
})

test_that("confint() gives auc_test()'s interval", {
  curves <- empirical_roc(am ~ mpg + drat, mtcars)
  limits <- confint(curves, level = 0.9)
  expect_equal(dimnames(limits), list(c("mpg", "drat"), c("5 %", "95 %")))
  expect_equal(unname(limits[1, ]), c(auc_test(am ~ mpg, mtcars, conf.level = 0.9)$conf.int))
  expect_equal(confint(curves, "drat", 0.9), limits[2, , drop = FALSE])
  expect_equal(confint(curves$mpg), confint(rank_tally(am ~ mpg, mtcars)))
  expect_refusal(confint(curves, 0.9), "level")
  expect_refusal(confint(curves, conf.level = 0.9), "level")
  expect_refusal(confint(empirical_roc(am ~ mpg, mtcars, ties = "strict")), "half")
})

test_that("the optimal curve is no sample, so nothing gives it an interval", {
  best <- optimal_roc(1:9 / 10)
  expect_refusal(rank_summary(best), "no sample")
  expect_refusal(roc_band(best), "no sample")
  expect_refusal(roc_band(best, tpr = 0.5), "no sample")
  expect_refusal(plot(best, band = TRUE), "no sample")
  expect_refusal(plot(best, interval = TRUE), "no sample")
  for (measure in list(function(...) partial_auc(..., fpr = 0.2), operating_point, gains_table)) {
    expect_refusal(measure(best, conf.level = 0.9), "no sample")
    expect_silent(measure(best))
  }
})

test_that("integer64 groups are in the order of their numbers", {
  skip_if_not_installed("bit64")
  by <- bit64::as.integer64(rep(c(100, 9, -2, 10), each = 4))
  expect_identical(rank_summary(1:16, rep(0:1, 8), by = by)$group, c("-2", "9", "10", "100"))
})

test_that("clusters give the interval of auc_test(), in each group", {
  data <- transform(infert, half = stratum > 40)
  table <- rank_summary(case ~ spontaneous, data, by = half, cluster = stratum)
  alone <- auc_test(case ~ spontaneous, data, subset = half, cluster = stratum)
  expect_equal(c(table$conf.low[2], table$conf.high[2]), c(alone$conf.int))
  expect_refusal(rank_summary(rank_tally(am ~ mpg, mtcars), cluster = 1:32), "no rows")
})

test_that("`by` takes several columns", {
  table <- rank_summary(case ~ age, infert, by = list(few = parity < 3, some = induced > 0))
  expect_equal(table$few, c(FALSE, FALSE, TRUE, TRUE))
  expect_equal(table$auc[3], empirical_auc(case ~ age, infert, subset = parity < 3 & induced == 0))
})

test_that("several horizons give a result each", {
  set.seed(1)
  time <- rexp(200)
  label <- new_surv(time, runif(200) < 0.8)
  scores <- cbind(a = rnorm(200) - time, b = rnorm(200))
  each <- c(empirical_auc(scores, label, horizon = 0.5), empirical_auc(scores, label, horizon = 1))
  expect_equal(empirical_auc(scores, label, horizon = 1:2 / 2),
               setNames(each, c("a at 0.5", "b at 0.5", "a at 1", "b at 1")))
  expect_equal(as.list(rank_summary(scores, label, horizon = 1:2 / 2))[c("horizon", "auc")],
               list(horizon = c(0.5, 0.5, 1, 1), auc = unname(each)))
})

test_that("a class with faint weights keeps them in the average precision", {
  label <- c(1, 1, 0, 1, 0, 1)
  faint <- rank_summary(6:1, label, weights = ifelse(label == 1, 1e-100, 1))
  expect_equal(faint$average_precision, 2 / 4)
  same <- c("auc", "conf.low", "conf.high", "ks")
  expect_equal(unlist(faint[same]), unlist(rank_summary(6:1, label)[same]))
})

test_that("a screen has p and q, is sorted by them, and prints and draws the best", {
  set.seed(1)
  label <- rep(0:1, 15)
  markers <- matrix(rnorm(30 * 300), 30)
  markers[, c(200, 7)] <- markers[, c(200, 7)] + outer(label, c(20, -3))
  markers[1:3, 9] <- NA
  screen <- rank_summary(markers, label, na.rm = TRUE)
  expect_identical(screen$score[1:2], c("V200", "V7"))
  expect_false(is.unsorted(screen$p.value))
  expect_equal(screen$q.value, p.adjust(screen$p.value, "BH"))
  expect_equal(screen["9", "p.value"], auc_test(markers[-(1:3), 9], label[-(1:3)])$p.value)
  expect_equal(coef(screen[2:1, ]), c(V7 = screen$auc[2], V200 = 1))
  unsorted <- rank_summary(markers, label, na.rm = TRUE, sort = FALSE)
  expect_identical(unsorted$score, paste0("V", 1:300))
  expect_match(capture.output(unsorted)[5], "V200")
  expect_equal(drawn(plot(unsorted, most = 2), "C_segments")[[1]][[1]], screen$conf.low[1:2])
})

test_that("a `by` column with the name of one of ours stays apart from it", {
  cars <- transform(mtcars, auc = vs, n = carb > 2, rate = vs, threshold = carb > 2, score = vs)
  plain <- function(f, ...) f(am ~ mpg, cars, by = list(a = vs, b = carb > 2), ...)
  suppressWarnings({
    expect_equal(rank_summary(am ~ mpg, cars, by = list(auc, n))$auc, plain(rank_summary)$auc)
    expect_equal(c(gains_table(am ~ mpg, cars, by = list(rate, n))[c("rate", "n")]),
                 c(plain(gains_table)[c("rate", "n")]))
    points <- operating_point(empirical_roc(am ~ mpg, cars, by = list(score, threshold)))
    expect_equal(points$threshold, operating_point(plain(empirical_roc))$threshold)
  })
})
