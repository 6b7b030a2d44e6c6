# The AUC at any horizon in a censored design, where it is `auc` at time 1.
true_auc_at <- function(horizon, auc = 0.75) {
  rho <- risk_correlation(auc)
  risk <- function(from, to) qnorm(from + (to - from) * ppoints(300))
  cut <- pnorm(-log(horizon))
  mean(pnorm(rho * outer(risk(cut, 1), risk(0, cut), `-`) / sqrt(2 - 2 * rho^2)))
}

# The positives are one class, and the negatives two that no column tells apart.
with_three_classes <- function(d) {
  d$class <- ifelse(d$label, 1, 2 + cumsum(!d$label) %% 2)
  d$prob <- unname(plogis(cbind(d$scores[, 1], -d$scores[, 2], -d$scores[, 3])))
  d
}

studied_outcomes <- function() {
  holds <- function(test, truth) test$conf.int[1] <= truth & truth <= test$conf.int[2]
  times <- function(d) new_surv(d$time, d$status == 1)
  on_times <- function(f, d, score = d$score, ...) {
    f(score, times(d), weights = d$weights, cluster = d$cluster, ...)
  }
  harrell <- function(d, ...) on_times(concordance_test, d, ..., block = d$block)
  uno <- function(d, ...) harrell(d, ..., horizon = 1, censoring = "uno")
  at_one <- function(d, ...) on_times(auc_test, d, ..., horizon = 1)
  ordinal <- function(d, score) {
    concordance_test(score, d$label, weights = d$weights, cluster = d$cluster, block = d$block)
  }
  classes <- function(d, average) {
    multiclass_auc(d$prob, d$class, average, weights = d$weights, cluster = d$cluster)
  }
  untied <- c("20% censored", "70% censored", "40 rows, 20% censored")
  grouped <- list(
    "95% censored" = study_design(100, censored = 0.95),
    "weights, 70% censored" = study_design(100, censored = 0.7, weights = rlnorm),
    "12 clusters, 20% censored" = study_design(60, censored = 0.2, cluster = dealt_to(12))
  )
  blocked <- c(grouped, list(
    "matched sets, 20% censored" = study_design(25, 75, censored = 0.2, block = dealt_to(25))
  ))
  horizons <- c(0.4, 0.55, 0.7, 0.85, 1)
  over_time <- vapply(horizons, true_auc_at, 0)
  two_classes <- c("5 positives", "10 + 10", "AUC 0.98", "heavy ties", "100 + 100", "weights",
                   "4 + 4 clusters", "unequal clusters", "6 mixed clusters")
  three <- list(scores = 3, finish = with_three_classes)
  list(
    study_method("Harrell's concordance", "interval",
                 function(d) holds(harrell(d), d$truth$concordance()), untied, blocked,
                 quick = "70% censored"),
    study_method("Harrell's concordance, paired", "p", function(d) harrell(d, d$scores)$p.value,
                 "censored", blocked),
    study_method("Harrell's concordance, groups", "p", function(d) harrell(d, by = d$by)$p.value,
                 untied),
    study_method("Uno's concordance", "interval",
                 function(d) holds(uno(d), d$truth$concordance(1, "uno")), untied, grouped[-1]),
    study_method("Uno's concordance, paired", "p", function(d) uno(d, d$scores)$p.value, untied),
    study_method("concordance of two outcomes", "interval",
                 function(d) holds(ordinal(d, d$score), d$truth$auc), c(two_classes, "block")),
    study_method("concordance of two outcomes, paired", "p",
                 function(d) ordinal(d, d$scores)$p.value, c(two_classes, "block")),
    study_method("AUC at a horizon", "interval", function(d) holds(at_one(d), d$truth$auc),
                 "censored", grouped, quick = "70% censored"),
    study_method("AUC at a horizon, paired", "p", function(d) at_one(d, d$scores)$p.value,
                 "censored", grouped),
    study_method("band of the AUC over time", "interval", function(d) {
      band <- on_times(auc_test, d, horizon = horizons)$estimates
      all(band$band.low <= over_time & over_time <= band$band.high)
    }, untied[1:2], draws = 500),
    study_method("AUC of three classes, by pairs", "interval",
                 function(d) holds(classes(d, "pairs"), (4 * d$truth$auc + 1) / 6),
                 two_classes[-c(7:8)], with = three, draws = 500),
    study_method("AUC of three classes, against the rest", "interval",
                 function(d) holds(classes(d, "rest"), (7 * d$truth$auc + 1) / 9),
                 c("10 + 10", "100 + 100"), with = three, draws = 500)
  )
}
