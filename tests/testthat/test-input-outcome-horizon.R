skip_if_not_installed("survival")

test_that("the AUC at a horizon has its published values", {
  trial <- pbc_trial()
  one <- auc_test(Surv(time, status == 2) ~ bili, trial, horizon = 1826)
  expect_equal(unname(one$estimate), 0.875764077973, tolerance = 1e-11)
  expect_equal(one$stderr, 0.02292, tolerance = 0.01)
  known <- auc_test(rank_tally(Surv(time, status == 2) ~ bili, trial, horizon = 1826))
  expect_lt(one$stderr, known$stderr)
  both <- auc_test(Surv(time, status == 2) ~ protime + bili, trial, horizon = 1826)
  expect_equal(both$pairs$difference, -0.153155698913, tolerance = 1e-11)
  expect_equal(both$stderr, 0.03813, tolerance = 0.01)
  expect_equal(empirical_auc(Surv(time, cause) ~ bili, trial, horizon = 1826, positive = "death"),
               0.862460914777, tolerance = 1e-11)
})

test_that("rows are weighted by the curve of censoring, in their own group", {
  for (seed in 1:4) {
    d <- tied_times(80, seed)
    for (group in list(rep(1, 80), d$g)) {
      weighted <- horizon_weights_by_steps(d, 0.6, d$w, group)
      expect_equal(
        empirical_auc(Surv(time, cause) ~ x, d, horizon = 0.6, positive = "death", weights = w,
                      censoring_by = group),
        auc_by_pairs(d$x, d$cause == "death" & d$time <= 0.6, weights = weighted)
      )
    }
  }
})

test_that("the influence of censoring is the derivative in each subject's weight", {
  d <- tied_times(40, 5)
  read <- function(w) {
    score_input(d$z, new_surv(d$time, d$event), horizon = 0.8, weights = w, counts = d$n,
                censoring_by = d$g)
  }
  input <- read(d$w)
  own <- input$weights * input$x
  found <- censoring_influence(input$censoring, input$extra$subject, own)
  found[input$extra$subject] <- found[input$extra$subject] + own
  total <- function(w) with(read(w), sum(weights * counts * x))
  expect_equal(found * d$n, influence_by_steps(total, d$w), tolerance = 1e-6)
})

test_that("the variance at a horizon is the jackknife's, and not that of known weights", {
  d <- tied_times(60, 7)
  # So many copies leave no trace of n / (n - 1).
  run <- function(f, w) {
    f(d$z, new_surv(d$time, d$cause), horizon = 1, positive = "relapse", weights = w,
      counts = rep(1e6, 60), censoring_by = d$z > 0)
  }
  jackknife <- sum(influence_by_steps(function(w) run(empirical_auc, w), d$w)^2)
  expect_equal(1e6 * run(auc_test, d$w)$stderr^2 / jackknife, 1, tolerance = 1e-6)
  expect_gt(1e6 * auc_test(run(rank_tally, d$w))$stderr^2 / jackknife, 1.01)
})

test_that("counts are copies, and a group of `by` is as it would be alone", {
  d <- tied_times(120, 6)
  test <- function(rows, ...) auc_test(Surv(time, event) ~ x, rows, horizon = 0.7, ...)$estimates
  expect_equal(test(d, counts = n), test(d[rep(1:120, d$n), ]))
  expect_equal(test(d, weights = 10 * w), test(d, weights = w))
  expect_equal(test(d, by = g)[2, -1], test(d[d$g == "b", ])[-1], ignore_attr = TRUE)
})

test_that("without censoring a horizon is a plain label, also where follow-up ends at it", {
  d <- transform(tied_times(60, 7), event = time < 1, time = pmin(time, 1))
  for (horizon in c(0.5, 1)) {
    expect_identical(auc_test(Surv(time, event) ~ x, d, horizon = horizon)$estimates,
                     auc_test(I(event & time <= horizon) ~ x, d)$estimates)
  }
})

test_that("a row that lacks a score goes before the censoring is estimated", {
  d <- tied_times(60, 8)
  d$x[which(!d$event & d$time < 0.5)[1]] <- NA
  expect_refusal(empirical_auc(Surv(time, event) ~ x, d, horizon = 0.5), "1 missing value")
  expect_equal(empirical_auc(Surv(time, event) ~ x, d, horizon = 0.5, na.rm = TRUE),
               structure(empirical_auc(Surv(time, event) ~ x, na.omit(d), horizon = 0.5),
                         dropped = 1))
})

test_that("times that cannot be used are refused, with the cause", {
  trial <- pbc_trial()
  auc <- function(formula, ...) empirical_auc(formula, trial, ...)
  died <- Surv(time, status == 2) ~ bili
  expect_refusal(auc(died), "Give `horizon`")
  expect_refusal(auc(died, horizon = 5000), "last follow-up is at 4,556")
  expect_refusal(auc(died, horizon = 5), "before the first event, at 41")
  for (bad in list(-1, NA, "5", Inf, numeric())) expect_refusal(auc(died, horizon = bad), "finite")
  expect_refusal(auc(died, horizon = 1826, positive = 0), "cases .* are its events")
  expect_refusal(auc(sex ~ bili, horizon = 5), "needs times to an event")
  expect_refusal(auc(sex ~ bili, censoring_by = trt), "`censoring_by` needs times")
  expect_refusal(auc(Surv(time - 60, status == 2) ~ bili, horizon = 999), "2 negative times")
  expect_refusal(auc(Surv(time / 2, time, status == 2) ~ bili, horizon = 999), "delayed entry")
  expect_refusal(auc(Surv(time, time + 1, type = "interval2") ~ bili, horizon = 999), "interval")
  expect_refusal(auc(Surv(time, status > 2) ~ bili, horizon = 999), "no events")
  expect_refusal(auc(Surv(time, cause) ~ bili, horizon = 999), "\"transplant\", \"death\"")
  expect_refusal(auc(Surv(replace(time, 3, NA), status == 2) ~ bili, horizon = 999), "na.rm")
  expect_refusal(auc_deficit(died, trial, horizon = 999), "cannot take")
  trial$early <- trial$time < 1500 & trial$status != 2
  expect_refusal(auc(died, horizon = 1826, censoring_by = early), "was followed up")
  expect_warning(auc(died, horizon = 4400), "few censoring weights", class = "rocrank_warning")
  expect_silent(auc(died, horizon = 3000))
})

test_that("times in the wrong place, and survival's special terms, are not taken for scores", {
  d <- tied_times(60, 9)
  d$times <- survival::Surv(d$time, d$event)
  cluster <- survival::cluster
  expect_refusal(empirical_concordance(d$times, d$x), "belong in the label")
  expect_refusal(auc_test(x ~ times, d, horizon = 0.5), "belong in the label")
  expect_refusal(concordance_test(times ~ x + cluster(id), d), "argument `cluster`")
  expect_refusal(ranker_tree(times ~ x + survival::strata(g), d, horizon = 0.5), "`block`")
  expect_identical(empirical_auc(d$x, d["times"], horizon = 0.5),
                   empirical_auc(d$x, d$times, horizon = 0.5))
  expect_refusal(concordance_test(times ~ x, d, horizon = 1826), "last follow-up is at")
})

test_that("a status whose first level is not the censored one does not pass in silence", {
  d <- transform(tied_times(60, 9), end = factor(ifelse(event, "dead", "lost")))
  auc <- function(formula, ...) empirical_auc(formula, d, horizon = 0.5, ...)
  expect_refusal(auc(Surv(time, end) ~ x), "would mean censored")
  expect_silent(auc(Surv(time, factor(as.integer(event))) ~ x))
  expect_output(print(empirical_roc(Surv(time, event) ~ x, d, horizon = c(0.3, 0.5))),
                "classes are event by 0.3, event by 0.5")
})

test_that("every function that takes a label sees the known rows, with their censoring weights", {
  d <- transform(tied_times(200, 10), risk = plogis(x), y = cause == "death" & time <= 0.6)
  d$ipcw <- horizon_weights_by_steps(d, 0.6)
  curve <- function(use) function(...) use(empirical_roc(...))
  figures <- list(
    empirical_auc, empirical_w, function(...) auc_test(..., fpr = 0.3)$estimate,
    function(...) rank_tally(...)$positives, function(...) rank_summary(...)$ks,
    function(...) as.data.frame(empirical_pr(...))$precision, function(...) gains_table(...)$rate,
    curve(function(roc) roc_band(roc)$tpr), curve(function(roc) partial_auc(roc, 0.2)),
    curve(function(roc) operating_point(roc)$ppv), curve(function(roc) roc_hull(roc)$tpr),
    function(...) empirical_calibration(...)$estimate, function(...) net_benefit(...)$net_benefit
  )
  learners <- list(ranker_histogram, ranker_tree, ranker_linear, ranker_scorecard,
                   function(...) ranker_boost(..., rounds = 10))
  predicted <- lapply(learners, function(learn) function(...) predict(learn(...), d, type = "prob"))
  for (figure in c(figures, predicted)) {
    set.seed(1)
    timed <- figure(Surv(time, cause) ~ risk, d, horizon = 0.6, positive = "death")
    set.seed(1)
    expect_gt(length(timed), 0)
    expect_equal(timed, figure(y ~ risk, d[d$ipcw > 0, ], weights = d$ipcw[d$ipcw > 0]))
  }
})

test_that("cross-validation passes on a cause that is itself named \"event\"", {
  d <- tied_times(120, 11)
  auc <- function(name) {
    levels(d$cause)[3] <- name
    ranker_cv("linear", Surv(time, cause) ~ x, d, rep(1:2, 60), horizon = 0.6, positive = name)$auc
  }
  expect_equal(auc("event"), auc("death"))
})

test_that("one row followed past a study's planned end does not stand for all who reached it", {
  set.seed(3)
  score <- rnorm(400)
  onset <- c(5000, rexp(399, exp(score[-1]) / 3000))
  end <- c(1830, rep(1826, 399))
  test <- auc_test(score, new_surv(pmin(onset, end), onset < end), horizon = 1826)
  expect_equal(test_numbers(test), test_numbers(auc_test(score, onset <= 1826)))
})
