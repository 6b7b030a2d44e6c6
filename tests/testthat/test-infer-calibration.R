test_that("the summary has the reference values, inside their intervals", {
  table <- summary(empirical_calibration(y ~ risk, pima_risks()))
  expect_named(table, c("measure", "estimate", "conf.low", "conf.high"))
  expect_equal(table$measure, c("brier", "intercept", "slope", "observed_expected",
                                "miscalibration", "discrimination", "uncertainty"))
  expect_equal(table$estimate[1:3], c(0.139310593981, -0.064607973217, 0.953381877346))
  expect_equal(table$estimate[1], sum(c(1, -1, 1) * table$estimate[5:7]))
  expect_true(all(table$conf.low <= table$estimate & table$estimate <= table$conf.high))
})

test_that("the intervals have the jackknife's widths", {
  rows <- transform(pima_risks(), risk = risk^1.5)
  left_out <- vapply(seq_len(nrow(rows)), function(i) {
    calibration_fit(tally_scores(rows$risk[-i], rows$y[-i], rows$age[-i] + 0))
  }, numeric(7))
  errors <- apply(left_out, 1, sd) * 331 / sqrt(332)
  limits <- confint(empirical_calibration(y ~ risk, rows, weights = age), level = 0.9)
  expect_lt(max(abs((limits[, 2] - limits[, 1]) / (2 * qnorm(0.95) * errors) - 1)[-5]), 0.07)
})

test_that("the steps are the hull's, and the band rises around them", {
  rows <- pima_risks()
  steps <- as.data.frame(empirical_calibration(y ~ risk, rows))
  step <- findInterval(rows$risk, steps$from)
  expect_equal(steps$observed[step][order(rows$risk)], isoreg(rows$y[order(rows$risk)])$yf)
  expect_equal(steps[c("to", "n", "predicted")], ignore_attr = TRUE, data.frame(
    tapply(rows$risk, step, max), tabulate(step), tapply(rows$risk, step, mean)
  ))
  expect_gte(min(diff(steps$conf.low), diff(steps$conf.high), steps$observed - steps$conf.low,
                 steps$conf.high - steps$observed), 0)
})

test_that("counts are repeated rows, and the scale of weights is of no account", {
  rows <- pima_risks()
  counts <- rep_len(0:3, nrow(rows))
  for (f in list(summary, as.data.frame)) {
    of <- function(rows, ...) f(empirical_calibration(y ~ risk, rows, ...))
    expect_equal(of(rows, counts = counts), of(rows[rep(seq_along(counts), counts), ]))
    expect_equal(of(rows, weights = 1e-60 * rows$age), of(rows, weights = rows$age))
  }
})

test_that("several models and groups are stacked", {
  rows <- pima_risks()
  all <- empirical_calibration(y ~ risk + sqrt(risk), rows, by = age > 30)
  table <- summary(all)
  expect_equal(c(table[table$score == "sqrt(risk)" & table$group, 1:4]),
               c(summary(empirical_calibration(y ~ sqrt(risk), rows, subset = age > 30))))
  expect_equal(rownames(confint(all[1:2], "slope")), c("risk, FALSE, slope", "risk, TRUE, slope"))
})

test_that("constant, certain and separating probabilities give what can be known", {
  label <- rep(0:1, 20)
  measures <- function(prob) summary(empirical_calibration(prob, label))
  constant <- measures(rep(0.2, 40))
  expect_equal(constant$estimate, c(0.34, log(4), NA, 2.5, 0.09, 0, 0.25))
  expect_equal(is.na(constant$conf.low), 1:7 == 3)
  expect_warning(perfect <- measures(label), "overlap in few rows")
  expect_equal(perfect$estimate, c(0, NA, NA, 1, 0, 0.25, 0.25))
  expect_warning(wrong <- measures(c(1, 0, 2:39 / 41)), "wrong, in 2 rows")
  expect_true(all(is.finite(wrong$conf.low)))
  expect_warning(expect_equal(measures(numeric(40))$estimate[4], Inf), "wrong, in 20 rows")
})

test_that("what is no probability is refused, and few events or a reversed class are named", {
  label <- rep(0:1, 20)
  for (f in list(empirical_calibration, net_benefit)) {
    expect_refusal(f(1:40, label), "`prob` runs from 1 to 40")
    expect_refusal(f(.Date(label), label), "numbers from 0 to 1")
    expect_refusal(f(label / 2, label, direction = "lower"), "`direction`")
    expect_message(f(0.8 - label / 2, label), "other class")
  }
  expect_warning(empirical_calibration(1:8 / 10, label[1:8]), "fewer than 10")
})

test_that("a small sample from a true model is seldom shown to be miscalibrated", {
  set.seed(1)
  shown <- replicate(150, {
    prob <- runif(30)
    found <- suppressWarnings(empirical_calibration(prob, runif(30) < prob))
    confint(found, "miscalibration")[1] > 0
  })
  expect_lt(mean(shown), 0.11)
  expect_warning(empirical_calibration(1:40 / 41, xor(1:40 > 20, 1:40 %in% 20:21)), "overlap")
  expect_warning(empirical_calibration(1:40 / 41, rep(0:1, 20), cluster = rep(1:8, 5)), "clusters")
})

test_that("a calibration warns of a rare class with few rows", {
  calibration <- function(positives) {
    label <- seq_len(1000) %in% round(seq(500, 1000, length.out = positives))
    empirical_calibration(ppoints(1000) / 20, label)
  }
  expect_warning(calibration(29), "rare class", class = "rocrank_warning")
  expect_no_warning(calibration(30))
})
