skip_if_not_installed("survival")
trial <- survival::pbc[1:312, c("time", "status", "bili", "age", "albumin", "sex")]
died <- survival::Surv(time, status == 2) ~ bili + age + albumin

kaplan_meier <- function(fit, rows, horizon = 1826) {
  rows$stratum <- predict(fit, rows, "stratum")
  curves <- survival::survfit(survival::Surv(time, status == 2) ~ stratum, rows)
  rev(1 - summary(curves, times = horizon, extend = TRUE)$surv)
}

test_that("a stratum's rate is its Kaplan-Meier risk, on old rows and new", {
  strata <- ranker_strata(survival::Surv(time, status == 2) ~ bili, trial, k = 3, horizon = 1826)
  expect_equal(strata_table(strata)$rate, kaplan_meier(strata, trial))
  expect_equal(sum(strata_table(strata)$n), 312)
  expect_equal(sort(unique(predict(strata, trial, "prob")), TRUE), kaplan_meier(strata, trial))
  others <- survival::pbc[313:418, ]
  expect_equal(strata_table(strata, others)$rate, kaplan_meier(strata, others))
  sooner <- strata_table(strata, others, horizon = 700)
  expect_equal(sooner$rate, kaplan_meier(strata, others, 700))
  expect_identical(sooner$flag, rep(NA, 3))
  expect_identical(sooner$old_rate, rep(NA_real_, 3))
  expect_output(print(sooner), "on the new rows[.].*risks by 700,")
  by_sex <- strata_table(strata, trial, by = sex)
  expect_equal(by_sex$rate[4:6], kaplan_meier(strata, trial[trial$sex == "f", ]))
  pdf(NULL)
  on.exit(dev.off())
  expect_identical(plot(strata), strata)
  expect_identical(plot(by_sex, curves = FALSE), by_sex)
})

test_that("a model moved to another horizon says so, and is not set against its old rates", {
  fit <- ranker_linear(died, trial, horizon = 1826)
  later <- ranker_calibrate(fit, trial, horizon = 3000)
  expect_output(print(later), "recalibrated, to a rate of 0.427 by 3,000")
  checked <- strata_table(later, trial)
  expect_equal(checked$rate, kaplan_meier(later, trial, 3000))
  expect_equal(weighted.mean(checked$expected, checked$n), 0.427, tolerance = 0.1)
  expect_true(all(is.na(checked$old_rate)))
  expect_equal(strata_table(later, trial, horizon = 1826)$old_rate, strata_table(fit)$rate)
})

test_that("every learner takes times to an event, and stores none of them", {
  for (name in learner_names()) {
    set.seed(1)
    fit <- check_learner(name)(died, trial, horizon = 1826, threads = 1)
    expect_gt(fit$auc, 0.78)
    expect_equal(sum(strata_table(fit)$n), 312)
    expect_false(any(grepl("follow_up|censoring|sample", names(unlist(fit)))))
    strata <- ranker_strata(fit, survival::pbc[313:418, ], k = 2)
    expect_equal(strata_table(strata)$rate, kaplan_meier(strata, survival::pbc[313:418, ]))
  }
})

test_that("cross-validation gives a learner the censored rows, and scores at the horizon", {
  fold <- rep_len(1:3, 312)
  cox <- function(formula, data) survival::coxph(formula, data)
  cv <- ranker_cv(cox, died, trial, folds = fold, horizon = 1826)
  scores <- unsplit(lapply(1:3, function(k) {
    unname(predict(cox(died, trial[fold != k, ]), trial[fold == k, ]))
  }), fold)
  expect_equal(cv$scores, scores[cv$row])
  expect_equal(empirical_auc(cv), cv$auc)
  expect_equal(tally_auc(empirical_roc(cv)$tally),
               empirical_auc(scores, survival::Surv(trial$time, trial$status == 2), horizon = 1826))
  competing <- ranker_cv("scorecard", survival::Surv(time, factor(status)) ~ bili, trial,
                         horizon = 1826, positive = "2")
  expect_identical(sum(competing$label), sum(cv$label))
})
