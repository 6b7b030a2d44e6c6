# A model's AUC on rows with labels, and the one to expect on rows without.

# auc_test() of some `rows`, as from watched_rows(). A period may be one whole cluster, and its
# interval is then for that cluster's rows. With one row or cluster in a class, there is none.
tested_auc <- function(rows, score = rows$score) {
  cluster <- if (any(rows$cluster != rows$cluster[1])) rows$cluster
  weights <- if (any(rows$weights != 1)) rows$weights
  suppressWarnings(auc_test(score, rows$positive, cluster = cluster, weights = weights,
                            threads = 1L))
}

measured_auc <- function(rows) {
  if (rarer_class_size(rows$positive) == 0) return(c(estimate = NA_real_, NA, NA, variance = NA))
  test <- tested_auc(rows)
  setNames(c(coef(test), confint(test), vcov(test)), c("estimate", "low", "high", "variance"))
}

# Each row twice: as `eta` of a positive, and as 1 - eta of a negative.
soft_rows <- function(rows, eta) {
  list(score = rep(rows$score, 2), positive = rep(c(TRUE, FALSE), each = length(eta)),
       weights = rows$weights * c(eta, 1 - eta), cluster = rep(rows$cluster %||% seq_along(eta), 2))
}

# An AUC and its limits, if it is as uncertain as `like` and by `variance` more: a MOVER interval.
auc_near <- function(estimate, like, variance) {
  reach <- sqrt((like[2:3] - like[[1]])^2 + qnorm(0.975)^2 * variance)
  clamped(clamped(estimate, 0, 1) + c(0, -reach[[1]], reach[[2]]), 0, 1)
}

most_density_ratio <- 20

# How much commoner rows like each reference row have become: the odds that such a row is a current
# one, by a histogram of the `changed` columns. `designs` are those of the `paired` tables.
density_ratios <- function(paired, changed, designs) {
  rows <- representative_rows(designs, most_replayed_rows)
  if (length(changed) == 0 || min(lengths(rows)) < 20) return(1)
  paired <- lapply(paired, `[`, head(changed, 12))
  pooled <- do.call(Map, c(c, unname(Map(take, paired, rows))))
  fit <- ranker_histogram(list2DF(pooled), rep(0:1, lengths(rows)), threads = 1L)
  prob <- suppressWarnings(score_rows(fit, list2DF(paired$reference), 1L, "", "prob"))
  odds <- (prob + 1e-3) / (1 - prob + 1e-3)
  pmin(odds / mean(odds), most_density_ratio)
}

# How far the log-odds' level and slope are thought to differ in a part of the population.
recalibration_spread <- c(level = 0.3, slope = 0.15)

# If only the population has moved, the rate of positives at a score is that of the reference rows
# weighted by `ratio` (Bialek and others 2024). The attribute `change` is the variance of the
# difference from the reference's AUC.
expected_auc <- function(baseline, rows, ratio) {
  logit_of <- function(score) qlogis(reference_rates(baseline, score))
  logit <- logit_of(baseline$score)
  weights <- ratio * baseline$weights
  centre <- weighted.mean(logit, weights * dlogis(logit))
  refit <- function(weights) {
    weights <- weights * sum(weights) / sum(weights^2)
    logistic_fit(cbind(logit - centre), weights * baseline$positive, weights * !baseline$positive,
                 logit, 1 / recalibration_spread^2)$coefficients
  }
  line <- refit(weights) - refit(baseline$weights)
  now <- logit_of(rows$score)
  before <- measured_auc(soft_rows(baseline, plogis(logit)))
  after <- measured_auc(soft_rows(rows, plogis(now + line[[1]] + line[[2]] * (now - centre))))
  # Weighting the reference adds to its AUC's variance that of their difference (Hausman 1978).
  weighted <- measured_auc(replace(baseline, "weights", list(weights)))
  variance <- after[["variance"]] + max(0, weighted[["variance"]] - baseline$auc[["variance"]])
  structure(auc_near(baseline$auc[[1]] + after[[1]] - before[[1]], baseline$auc, variance),
            change = variance + before[["variance"]])
}
