# A model's AUC on rows with labels, and the one to expect on rows without.

# The AUC when a row counts as `eta` of a positive and 1 - eta of a negative, and each row's
# influence value.
soft_auc <- function(score, eta, weights = rep(1, length(score))) {
  tie <- match(score, sort(unique(score)))
  parts <- list(eta / weighted.mean(eta, weights), (1 - eta) / weighted.mean(1 - eta, weights))
  sums <- lapply(parts, function(part) c(rowsum(part * weights, tie)) / sum(weights))
  below <- (cumsum(sums[[2]]) - sums[[2]] / 2)[tie]
  above <- (1 - cumsum(sums[[1]]) + sums[[1]] / 2)[tie]
  auc <- weighted.mean(parts[[1]] * below, weights)
  list(auc = auc, influence = parts[[1]] * (below - auc) + parts[[2]] * (above - auc))
}

# A period may be one whole cluster. Its interval is then for that cluster's rows.
design_input <- function(rows) {
  cluster <- if (anyDuplicated(rows$cluster) && var(rows$cluster) > 0) rows$cluster
  list(rows = length(rows$score), weights = if (any(rows$weights != 1)) rows$weights,
       extra = list(cluster = cluster))
}

mean_variance <- function(influence, rows) {
  new_estimates(0, influence, design_of(design_input(rows), NULL), "real")$variance
}

measured_auc <- function(rows) {
  if (length(unique(rows$positive)) < 2) return(c(estimate = NA_real_, NA, NA, variance = NA))
  found <- soft_auc(rows$score, rows$positive, rows$weights)
  # Within a class, a row's influence is its placement alone.
  share <- weighted.mean(rows$positive, rows$weights)
  x <- new_estimates(found$auc, found$influence * abs(1 - rows$positive - share),
                     design_of(design_input(rows), 2L - rows$positive, 2L))
  setNames(c(x$estimate, estimate_limits(x), x$variance), c("estimate", "low", "high", "variance"))
}

# An AUC and its limits, if it is as uncertain as `like` and by `variance` more: a MOVER interval.
auc_near <- function(estimate, like, variance) {
  reach <- sqrt((like[2:3] - like[[1]])^2 + qnorm(0.975)^2 * variance)
  clamped(clamped(estimate, 0, 1) + c(0, -reach[[1]], reach[[2]]), 0, 1)
}

most_ratio_columns <- 12
most_density_ratio <- 20

# How much commoner rows like each reference row have become: a logistic regression of the table on
# the changed columns' log ratios of shares. `sample` has some rows of both tables.
density_ratios <- function(reference, sample, size) {
  if (length(reference) == 0) return(rep(1, size))
  log_ratios <- Map(function(old, new) {
    binning <- column_binning(list(old, new))
    share <- function(x) (bin_counts(x, binning) + 1) / (length(x) + bin_count(binning))
    ratio <- log(share(new) / share(old))
    function(x) ratio[bin_of(x, binning)]
  }, sample$reference, sample$current)
  features <- function(columns) do.call(cbind, Map(function(f, x) f(x), log_ratios, columns))
  current <- rep(c(0, 1), row_counts(sample))
  slopes <- logistic_fit(rbind(features(sample$reference), features(sample$current)), current,
                         1 - current, ridge = c(0.01, rep(4, length(reference))))$coefficients[-1]
  logit <- drop(features(reference) %*% slopes)
  ratio <- exp(logit - max(logit))
  pmin(ratio / mean(ratio), most_density_ratio)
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
  before <- soft_auc(baseline$score, plogis(logit), baseline$weights)
  now <- logit_of(rows$score)
  after <- soft_auc(rows$score, plogis(now + line[[1]] + line[[2]] * (now - centre)), rows$weights)
  influence <- function(weights) soft_auc(baseline$score, baseline$positive, weights)$influence
  reweighed <- influence(weights) * ratio / weighted.mean(ratio, baseline$weights)
  variance <- mean_variance(after$influence, rows) +
    mean_variance(reweighed - influence(baseline$weights), baseline)
  structure(auc_near(baseline$auc[["estimate"]] + after$auc - before$auc, baseline$auc, variance),
            change = variance + mean_variance(before$influence, baseline))
}
