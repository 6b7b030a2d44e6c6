test_that("the summary has the reference values, inside their intervals", {
  table <- summary(empirical_calibration(y ~ risk, pima_risks()))
  expect_named(table, c("measure", "estimate", "std.error", "conf.low", "conf.high"))
  expect_equal(table$measure, c("brier", "intercept", "slope", "observed_expected",
                                "miscalibration", "discrimination", "uncertainty", "scaled_brier",
                                "ici", "e90"))
  expect_equal(table$estimate[1:3], c(0.139310593981, -0.064607973217, 0.953381877346))
  expect_equal(table$estimate[1], sum(c(1, -1, 1) * table$estimate[5:7]))
  expect_true(all(table$conf.low <= table$estimate & table$estimate <= table$conf.high))
})

test_that("the intervals have the jackknife's standard errors", {
  rows <- transform(pima_risks(), risk = risk^1.5)
  left_out <- vapply(seq_len(nrow(rows)), function(i) {
    calibration_fit(tally_scores(rows$risk[-i], rows$y[-i], rows$age[-i] + 0))
  }, numeric(10))
  errors <- apply(left_out, 1, sd) * 331 / sqrt(332)
  found <- summary(empirical_calibration(y ~ risk, rows, weights = age))
  expect_lt(max(abs(found$std.error / errors - 1)[-c(5, 10)]), 0.07)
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
  expect_equal(c(table[table$score == "sqrt(risk)" & table$group, 1:5]),
               c(summary(empirical_calibration(y ~ sqrt(risk), rows, subset = age > 30))))
  expect_equal(rownames(confint(all[1:2], "slope")), c("risk, FALSE, slope", "risk, TRUE, slope"))
})

test_that("constant, certain and separating probabilities give what can be known", {
  label <- rep(0:1, 20)
  measures <- function(prob) summary(empirical_calibration(prob, label))
  constant <- measures(rep(0.2, 40))
  expect_equal(constant$estimate, c(0.34, log(4), NA, 2.5, 0.09, 0, 0.25, -0.36, 0.3, 0.3))
  expect_equal(is.na(constant$conf.low), 1:10 == 3)
  expect_equal(measures(label)$estimate, c(0, NA, NA, 1, 0, 0.25, 0.25, 1, 0, 0))
  wrong <- measures(c(1, 0, 2:39 / 41))
  expect_equal(is.na(wrong$estimate + wrong$conf.low), 1:10 %in% 2:3)
  expect_output(print(empirical_calibration(c(1, 0, 2:39 / 41), label)), "0 or 1 is wrong")
  expect_equal(measures(numeric(40))$estimate[4], Inf)
  eventless <- empirical_calibration(1:40 / 41, label * (1:40 > 10), by = 1:40 > 10)[[1]]
  expect_equal(eventless$estimate[["brier"]], mean((1:10 / 41)^2))
})

test_that("what is no probability is refused, and a reversed class is named", {
  label <- rep(0:1, 20)
  for (f in list(empirical_calibration, net_benefit)) {
    expect_refusal(f(1:40, label), "`prob` runs from 1 to 40")
    expect_refusal(f(.Date(label), label), "numbers from 0 to 1")
    expect_refusal(f(label / 2, label, direction = "lower"), "`direction`")
    expect_message(f(0.8 - label / 2, label), "other class")
  }
})

test_that("a small sample from a true model is seldom shown to be miscalibrated", {
  set.seed(1)
  shown <- replicate(150, {
    prob <- runif(30)
    found <- empirical_calibration(prob, runif(30) < prob)
    confint(found, c("miscalibration", "ici", "e90"))[, 1] > 0
  })
  expect_lt(max(rowMeans(shown)), 0.08)
})

test_that("two models' Brier scores and net benefits differ as riskRegression has it", {
  rows <- pima_risks()
  rows$base <- predict(glm(type ~ glu, binomial, MASS::Pima.tr), MASS::Pima.te, type = "response")
  difference <- function(x) unlist(compare_estimates(x)[1, c("difference", "std.error")])
  expect_equal(unname(difference(empirical_calibration(y ~ risk + base, rows))),
               c(-0.0210252084061, 0.00882339884625))
  expect_equal(unname(difference(net_benefit(y ~ risk + base, rows, threshold = 0.2))),
               c(0.0361445783133, 0.0122316367959))
})

test_that("the smooth curve and its band are those of glm(), on many rows", {
  set.seed(2)
  logit <- rnorm(5000)
  y <- runif(5000) < plogis(logit)
  curve <- as.data.frame(empirical_calibration(plogis(logit), y), curve = "smooth")[10:90, ]
  theirs <- predict(glm(y ~ splines::ns(logit, 3), binomial),
                    data.frame(logit = qlogis(curve$predicted)), se.fit = TRUE)
  expect_equal(qlogis(curve$observed), unname(theirs$fit), tolerance = 1e-4)
  expect_equal(qlogis(curve$conf.high) - qlogis(curve$observed), 1.96 * unname(theirs$se.fit),
               tolerance = 0.05)
})
