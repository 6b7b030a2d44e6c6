skip_if_not_installed("survival")
trial <- transform(survival::pbc[1:312, ], died = status == 2, fold = rep_len(1:3, 312))
Surv <- survival::Surv # nolint: object_name_linter.

# What `predicted(model, rows)` gives for each fold, from a model of the others.
by_hand <- function(learner, formula, predicted = predict) {
  unname(unsplit(lapply(1:3, function(k) {
    c(predicted(learner(formula, trial[trial$fold != k, ]), trial[trial$fold == k, ]))
  }), trial$fold))
}

held_out <- function(learner, formula, ...) {
  ranker_cv(learner, formula, trial, folds = fold, ...)$held_out$x
}

test_that("a learner gets its formula and its rows as they are", {
  logistic <- function(formula, data) glm(formula, binomial, data)
  degree <- 2
  formula <- died ~ age * sex + poly(bili, degree) + offset(-albumin)
  found <- held_out(logistic, formula)
  expect_equal(found$score, by_hand(logistic, formula))
  expect_equal(found$prob, plogis(found$score))
  spy <- function(formula, data) {
    expect_identical(data, trial[rownames(data), ])
    function(rows) rows$bili
  }
  expect_true(all(is.na(held_out(spy, sex ~ s(bili) | age, positive = "f")$prob)))
})

test_that("the score is always for the positive class", {
  logistic <- function(formula, data) glm(formula, binomial, data)
  expected <- held_out(logistic, died ~ bili)$score
  words <- ifelse(trial$died, "yes", "no")
  expect_equal(held_out(logistic, words ~ bili)$score, expected)
  expect_equal(held_out(logistic, factor(words) ~ bili, positive = "no")$score, -expected)
  expect_equal(held_out(logistic, died ~ bili, positive = FALSE)$score, -expected)
})

test_that("models of survival give scores and risks at the horizon", {
  cox <- function(formula, data) survival::coxph(formula, data, model = TRUE)
  risk <- function(model, rows) {
    1 - summary(survival::survfit(model, rows), times = 1826, extend = TRUE)$surv
  }
  pspline <- survival::pspline
  strata <- survival::strata
  for (formula in c(Surv(time, died) ~ pspline(age), Surv(time, died) ~ bili + strata(sex))) {
    found <- held_out(function(formula, data) survival::coxph(formula, data), formula,
                      horizon = 1826)
    expect_equal(found, list(score = by_hand(cox, formula), prob = by_hand(cox, formula, risk)))
  }
  weibull <- ranker_cv(survival::survreg, Surv(time, died) ~ log(bili), trial, horizon = 1826)
  expect_gt(weibull$auc, 0.85)
  expect_equal(mean(weibull$held_out$x$prob), 0.29, tolerance = 0.1)
})

test_that("the models of rms and mgcv work", {
  skip_if_not_installed("rms")
  skip_if_not_installed("mgcv")
  rcs <- rms::rcs
  lrm <- function(formula, data) rms::lrm(formula, data)
  gam <- function(formula, data) mgcv::gam(formula, binomial, data)
  expect_equal(held_out(lrm, died ~ rcs(age, 3))$prob, plogis(by_hand(lrm, died ~ rcs(age, 3))))
  expect_equal(held_out(gam, died ~ s(bili))$prob, plogis(by_hand(gam, died ~ s(bili))))
  risks <- function(learner) held_out(learner, Surv(time, died) ~ age + bili, horizon = 1826)$prob
  expect_equal(risks(function(formula, data) rms::cph(formula, data, x = TRUE, y = TRUE)),
               risks(survival::coxph), tolerance = 1e-3)
})
