export_calls_drift <- function(table) {
  list(list("drift_monitor", reference = table, label = "y"))
}

# Applicants whose risk rests on `income` and `job`, and not on `shoe`. Age goes with both.
applicants <- function(n, young = 0.5) {
  is_young <- runif(n) < young
  rows <- data.frame(income = round(rlnorm(n, 3.3 - 0.6 * is_young, 0.4), 1),
                     age = round(rnorm(n, 50 - 20 * is_young, 6)), shoe = round(rnorm(n, 40, 3), 1),
                     job = ifelse(runif(n) < 0.1 + 0.5 * is_young, "temporary", "fixed"))
  cbind(rows, y = rbinom(n, 1, true_risk(rows)))
}

true_risk <- function(rows) {
  income <- replace(rows$income, is.na(rows$income), 20)
  plogis(5.5 - 2.3 * log(income) + 1.2 * (rows$job == "temporary"))
}

unlabelled <- function(rows) rows[names(rows) != "y"]

risk_report <- function(reference, current, ...) {
  drift_report(reference, current, model = true_risk, label = "y", ranker = "column", B = 199, ...)
}

# Applicants in the periods `at`, which the column `t` names.
applicant_periods <- function(at, n = 500, ...) {
  cbind(applicants(n * length(at), ...), t = rep(at, each = n))
}

statuses <- function(monitor) as.data.frame(monitor)$status
