risk_auc <- function(rows) empirical_auc(true_risk(rows), rows$y)

test_that("the AUC of soft labels is that of all pairs", {
  for (case in awkward_samples(1, c(2, 7, 65))) {
    n <- length(case$score)
    eta <- runif(n)
    weights <- rexp(n)
    expect_equal(measured_auc(soft_rows(list(score = case$score, weights = weights), eta))[[1]],
                 auc_by_pairs(rep(case$score, 2), rep(c(TRUE, FALSE), each = n),
                              weights = weights * c(eta, 1 - eta)))
  }
})

test_that("a fault is priced and named, and a harmless change raises no alarm", {
  set.seed(1)
  old <- applicants(2000)
  new <- applicants(2000)
  faults <- list(
    income = function(x) replace(x, 1:700, 9999), income = function(x) replace(x, 1:900, NA),
    job = function(x) ifelse(x == "fixed", "temporary", "fixed")
  )
  for (k in seq_along(faults)) {
    name <- names(faults)[k]
    broken <- replace(new, name, list(faults[[k]](new[[name]])))
    report <- risk_report(old, unlabelled(broken))
    cost <- risk_auc(new) - risk_auc(broken)
    expect_lt(abs(report$columns$impact[1] - cost), 0.01 + 0.2 * cost)
    expect_identical(c(report$status, report$reasons[1]), c("alarm", "replayed"))
    expect_identical(report$columns$column[1], name)
    expect_equal(sum(report$columns$shift) + report$impact$other_shift,
                 mean(true_risk(broken)) - mean(true_risk(old)))
  }
  expect_equal(report$impact$reference_auc, risk_auc(old))
  expect_identical(report$impact$auc, NA_real_)
  report <- risk_report(old, transform(unlabelled(new), shoe = shoe + 9, fresh = 1))
  expect_identical(report[c("alarm", "drift", "status")],
                   list(alarm = FALSE, drift = TRUE, status = "changed"))
  expect_output(print(report), "No alarm: shoe, fresh changed.*Without labels")
  expect_identical(risk_report(old, new)$status, "quiet")
})

test_that("a moved population has the expected AUC", {
  set.seed(2)
  new <- applicants(4000, young = 0.02)
  report <- risk_report(applicants(4000), unlabelled(new))
  truth <- empirical_auc(rep(true_risk(new), 2), rep(1:0, each = 4000),
                         weights = c(true_risk(new), 1 - true_risk(new)))
  expect_gt(report$impact$reference_auc - truth, 0.04)
  expect_lt(abs(report$impact$expected_auc - truth), (report$impact$reference_auc - truth) / 2)
  expect_equal(findInterval(truth, confint(report, "expected_auc")), 1)
  expect_true(all(c("expected", "scores") %in% report$reasons))
})

test_that("labels add the real AUC, which alone shows a changed outcome", {
  set.seed(3)
  old <- applicants(1000)
  new <- transform(applicants(1000), y = replace(sample(y), 1:100, NA))
  report <- risk_report(old, new)
  expect_equal(report$impact[c("auc", "labelled", "observed_rate")],
               list(auc = risk_auc(new[-(1:100), ]), labelled = 900,
                    observed_rate = mean(new$y, na.rm = TRUE)))
  expect_identical(report$reasons, "auc")
  expect_identical(rownames(confint(report))[-1], auc_names)
  expect_identical(risk_report(old, transform(new, y = 0))$reasons, "rate")
  expect_refusal(risk_report(old, transform(new, y = 2)), "`y` has 2 in row 1")
  expect_refusal(risk_report(new, old), "100 missing values")
  expect_refusal(risk_report(unlabelled(old), old), "not in the reference")
  expect_refusal(drift_report(old, old, model = true_risk), "needs `label`")
})

test_that("a report with a model does not depend on the seed, and leaves it alone", {
  set.seed(4)
  old <- applicants(300)
  new <- transform(applicants(300), income = income * 1.1)
  seed <- .Random.seed
  report <- risk_report(old, new)
  expect_identical(.Random.seed, seed)
  set.seed(5)
  expect_identical(risk_report(old, new), report)
})

test_that("any model will do; one that fails is an alarm; training rows are refused", {
  set.seed(5)
  train <- applicants(400)
  old <- applicants(500)
  new <- applicants(500)
  quick <- function(...) drift_report(..., label = "y", ranker = "column", B = 99)
  for (fit in list(glm(y ~ log(income) + job, binomial, train),
                   ranker_tree(y ~ income + job, train))) {
    expect_refusal(quick(train, new, model = fit), "training rows")
    expect_refusal(drift_monitor(train[400:2, ], fit, "y"), "training rows")
    expect_no_warning(report <- quick(old, new[names(new) != "shoe"], model = fit))
    expect_identical(report$status, "changed")
    report <- quick(old, new[names(new) != "job"], model = fit)
    expect_identical(report$reasons, "failure")
    expect_output(print(report), "cannot score.*job")
  }
  expect_refusal(quick(old, new, model = function(rows) log(rows$income)), "wrong way")
  report <- quick(old, new, model = function(rows) -rows$income)
  expect_equal(report$impact$reference_rate, mean(old$y), tolerance = 0.02)
})

test_that("no column that a model uses goes unwatched", {
  set.seed(6)
  numbered <- function(n, first) cbind(applicants(n), id = first + seq_len(n))
  fit <- glm(y ~ log(income) + id, binomial, numbered(400, 0))
  old <- numbered(500, 0)
  quick <- function(...) drift_report(..., model = fit, label = "y", ranker = "column", B = 99)
  report <- quick(old, unlabelled(numbered(500, 5000)))
  expect_identical(report$columns$column[report$columns$changed][1], "id")
  report <- quick(old, transform(unlabelled(numbered(500, 0)), income = 500), ignore = "income")
  expect_gt(report$p.value, 0.05)
  expect_true("scores" %in% report$reasons)
  expect_output(print(report), "income \\(ignored, though the model uses it\\)")
})

test_that("a rare class gets enough rows in the replay", {
  expect_equal(replayed_rows(1, 1:1e5 <= 5e4), 20000)
  expect_equal(replayed_rows(1, 1:1e6 <= 2000), 1e5)
  expect_equal(replayed_rows(200, 1:1e6 <= 10), 20000)
})

test_that("weighted rows have the impact of rows drawn by their weights", {
  set.seed(8)
  old <- transform(applicants(3000), w = ifelse(job == "fixed", 1, 4))
  new <- transform(applicants(3000), w = ifelse(job == "fixed", 1, 4))
  broken <- transform(new, income = replace(income, 1:1200, 9999))
  weighted_auc <- function(rows) empirical_auc(true_risk(rows), rows$y, weights = rows$w)
  impact <- risk_report(old, broken, weights = "w")$impact
  expect_equal(c(impact$reference_auc, impact$auc), c(weighted_auc(old), weighted_auc(broken)))
  expect_equal(impact$predicted_rate, weighted.mean(true_risk(broken), broken$w))
  expect_lt(abs(impact$replayed_auc - weighted_auc(broken)), 0.03)
  expect_identical(risk_report(old, new, weights = "w")$status, "quiet")
})

test_that("with logged scores a column's cost is unknown, and its drift is an alarm", {
  set.seed(9)
  logged <- function(rows) cbind(rows, risk = true_risk(rows))
  old <- logged(applicants(600))
  new <- logged(transform(unlabelled(applicants(600)), income = replace(income, 1:100, NA)))
  quick <- function(...) drift_report(old, new, ..., label = "y", ranker = "column", B = 199)
  for (report in list(quick(score = "risk"), quick(model = function(rows) rows$risk))) {
    expect_identical(report$reasons, "drift")
    expect_identical(c(report$columns$impact[1], report$impact$replayed_auc), c(NA_real_, NA))
    expect_output(print(report), "drift in .*income.*unknown cost")
  }
  expect_refusal(quick(score = "risk", model = true_risk), "not both")
  expect_refusal(quick(score = "job"), "must be numbers")
})
