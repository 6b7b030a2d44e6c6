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

# Half of the events, whatever their scores, have another cause.
with_two_causes <- function(d) {
  d$cause <- factor(d$status * sample(2, length(d$status), TRUE), 0:2, c("none", "event", "other"))
  d
}

# Rows with high scores are at a centre that loses more of them, so one curve of censoring is wrong.
with_lossy_centre <- function(d) {
  d$centre <- d$score > 0
  end <- ifelse(d$centre, rexp(length(d$time), 0.7), Inf)
  modifyList(d, list(status = d$status * (d$time <= end), time = pmin(d$time, end)))
}

# The second group loses 70% of its rows.
unevenly_followed <- function(d) {
  end <- ifelse(d$by == 2, rlnorm(length(d$time), -sqrt(2) * qnorm(0.7)), Inf)
  modifyList(d, list(status = d$status * (d$time <= end), time = pmin(d$time, end)))
}

# The table of two strata, cut at a score of 0.5, whose model has their true risks by time 1.
true_strata_table <- local({
  fit <- NULL
  function(d) {
    above <- c(d$truth$tpr(0.5), d$truth$fpr(0.5))
    fit <<- fit %||% ranker_strata(
      new_surv(time, time < 1) ~ high, data.frame(high = c(1, 1, 0, 0), time = c(0.5, 2)),
      counts = round(1e6 * c(above, 1 - above)), horizon = 1, k = 2
    )
    list(table = strata_table(fit, data.frame(high = 0 + (d$score > 0.5)), label = drawn_times(d)),
         risk = above[1] / sum(above))
  }
})

drawn_times <- function(d) new_surv(d$time, d[["cause"]] %||% (d$status == 1))

studied_outcomes <- function() {
  holds <- function(test, truth) test$conf.int[1] <= truth & truth <= test$conf.int[2]
  on_times <- function(f, d, score = d$score, ...) {
    f(score, drawn_times(d), weights = d$weights, cluster = d$cluster, positive = "event", ...)
  }
  harrell <- function(d, ...) on_times(concordance_test, d, ..., block = d$block)
  uno <- function(d, ...) harrell(d, ..., horizon = 1, censoring = "uno")
  at_one <- function(d, ...) on_times(auc_test, d, ..., horizon = 1, block = d$block)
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
  competing <- list(finish = with_two_causes)
  list(
    study_method("Harrell's concordance", "interval",
                 function(d) holds(harrell(d), d$truth$concordance()), untied, blocked,
                 quick = "70% censored"),
    study_method("Harrell's concordance, paired", "p", function(d) harrell(d, d$scores)$p.value,
                 "censored", blocked),
    study_method("concordance, groups", "p", function(d) harrell(d, by = d$by)$p.value, untied,
                 list("20% against 70% censored" = study_design(300, censored = 0.2,
                                                                finish = unevenly_followed)),
                 quick = "20% against 70% censored", groups = TRUE),
    study_method("concordance, power", "power", function(d) {
      terms <- vapply(1:2, function(j) {
        fit <- survival::concordancefit(survival::Surv(d$time, d$status), d$scores[, j],
                                        weights = d$weights %||% rep(1, length(d$time)),
                                        reverse = TRUE, influence = 1)
        c(fit$concordance, fit$dfbeta)
      }, numeric(1 + length(d$time))) %*% c(1, -1)
      sums <- rowsum(terms[-1], d$cluster %||% seq_along(d$time))
      # The rival is survival's jackknife, with Student's t on the effective number of units.
      units <- effective_size(sum(abs(sums)), sum(sums^2))
      c(harrell(d, d$scores)$p.value, 2 * pt(-abs(terms[1]) / sqrt(sum(sums^2)), max(units - 1, 1)))
    }, untied[-1], grouped[-1], with = list(gain = 0.15)),
    study_method("Uno's concordance", "interval",
                 function(d) holds(uno(d), d$truth$concordance(1, "uno")), untied, grouped[-1]),
    study_method("Uno's concordance, paired", "p", function(d) uno(d, d$scores)$p.value, untied),
    study_method("Uno's concordance, competing causes", "interval", function(d) {
      holds(uno(d), (3 * d$truth$concordance(1, "uno") + 2 * d$truth$auc + 1) / 7)
    }, untied[1:2], with = competing),
    study_method("concordance of a numeric outcome", "interval", function(d) {
      holds(concordance_test(d$score, d$risk), d$truth$concordance(censoring = "uno"))
    }, NULL, list("10 rows" = study_design(5, censored = 0.2),
                  "200 rows" = study_design(100, censored = 0.2, ample = TRUE))),
    study_method("concordance of two outcomes", "interval",
                 function(d) holds(ordinal(d, d$score), d$truth$auc), c(two_classes, "block")),
    study_method("concordance of two outcomes, paired", "p",
                 function(d) ordinal(d, d$scores)$p.value, c(two_classes, "block")),
    study_method("AUC at a horizon", "interval", function(d) holds(at_one(d), d$truth$auc),
                 "censored", blocked, quick = "70% censored"),
    study_method("AUC at a horizon, paired", "p", function(d) at_one(d, d$scores)$p.value,
                 "censored", blocked),
    study_method("AUC at a horizon, groups", "p", function(d) at_one(d, by = d$by)$p.value,
                 untied[1:2], groups = TRUE),
    study_method("AUC at a horizon, competing causes", "interval",
                 function(d) holds(at_one(d), (2 * d$truth$auc + 0.5) / 3), untied[1:2],
                 with = competing),
    study_method("AUC at a horizon, censoring by centre", "interval",
                 function(d) holds(at_one(d, censoring_by = d$centre), d$truth$auc), untied[1:2],
                 with = list(finish = with_lossy_centre)),
    study_method("a stratum's Kaplan-Meier risk", "interval", function(d) {
      found <- true_strata_table(d)
      found$table$conf.low[1] <= found$risk & found$risk <= found$table$conf.high[1]
    }, untied),
    study_method("a stratum's Kaplan-Meier risk, backtest", "p",
                 function(d) true_strata_table(d)$table$p.value[1], untied),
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
