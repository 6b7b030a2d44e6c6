# A model's AUC on rows with labels, and the one to expect on rows without. A `design` has the
# `weights` and the `cluster` of each row, or NULL for either.

# The AUC when a row counts as `eta` of a positive and 1 - eta of a negative, and each row's
# influence value.
soft_auc <- function(score, eta, weights = NULL) {
  block <- match(score, sort(unique(score)))
  shares <- lapply(list(eta, 1 - eta), function(part) {
    part <- part * (weights %||% 1)
    part / sum(part)
  })
  sums <- lapply(shares, function(share) c(rowsum(share, block)))
  below <- (cumsum(sums[[2]]) - sums[[2]] / 2)[block]
  above <- (1 - cumsum(sums[[1]]) + sums[[1]] / 2)[block]
  auc <- sum(shares[[1]] * below)
  list(auc = auc, influence = shares[[1]] * (below - auc) + shares[[2]] * (above - auc))
}

influence_variance <- function(influence, design) {
  sum((if (is.null(design$cluster)) influence else rowsum(influence, design$cluster))^2)
}

no_auc <- c(estimate = NA_real_, low = NA, high = NA, variance = NA)

measured_auc <- function(score, positive, design) {
  if (length(unique(positive)) < 2) return(no_auc)
  found <- soft_auc(score, positive, design$weights)
  input <- list(weights = design$weights, extra = list(cluster = design$cluster))
  estimate <- new_estimate(found$auc, found$influence, design_of(input, 2L - positive, 2L))
  setNames(c(found$auc, estimate_limits(list(estimate), 0.95), estimate$variance), names(no_auc))
}

# An AUC that is as uncertain as `like`, and by `variance` more: a MOVER interval.
auc_near <- function(estimate, like, variance) {
  estimate <- clamped(estimate, 0, 1)
  reach <- sqrt((like[c("low", "high")] - like[["estimate"]])^2 + qnorm(0.975)^2 * variance)
  c(estimate = estimate, setNames(clamped(estimate + c(-1, 1) * reach, 0, 1), names(reach)),
    variance = like[["variance"]] + variance)
}

most_ratio_columns <- 12
most_density_ratio <- 20

# How much commoner rows like each reference row have become: a logistic regression of the table on
# the changed columns' log ratios of shares. `sample` has some rows of both tables.
density_ratios <- function(reference, sample) {
  if (length(reference) == 0) return(1)
  log_ratios <- Map(function(old, new) {
    binning <- column_binning(list(old, new))
    share <- function(x) (bin_counts(x, binning) + 1) / (length(x) + bin_count(binning))
    ratio <- log(share(new) / share(old))
    function(x) ratio[bin_of(x, binning)]
  }, sample$reference, sample$current)
  features <- function(columns) do.call(cbind, Map(function(f, x) f(x), log_ratios, columns))
  x <- rbind(features(sample$reference), features(sample$current))
  slopes <- ridge_logistic(cbind(1, x), rep(0:1, row_counts(sample)), 1, 0,
                           c(0.01, rep(4, ncol(x))))[-1]
  logit <- drop(features(reference) %*% slopes)
  ratio <- exp(logit - max(logit))
  pmin(ratio / mean(ratio), most_density_ratio)
}

# The coefficients of a logistic regression, under normal priors of mean 0 and these `precisions`.
ridge_logistic <- function(x, y, weights, offset, precisions) {
  logit <- function(b) offset + drop(x %*% b)
  nlminb(
    numeric(ncol(x)),
    function(b) {
      sum(precisions * b^2) / 2 - sum(weights * plogis((2 * y - 1) * logit(b), log.p = TRUE))
    },
    function(b) precisions * b - drop(crossprod(x, weights * (y - plogis(logit(b))))),
    function(b) diag(precisions) + crossprod(x * sqrt(weights * dlogis(logit(b))))
  )$par
}

# How far the log-odds' level and slope are thought to differ in a part of the population.
recalibration_spread <- c(level = 0.3, slope = 0.15)

# If only the population has moved, the rate of positives at a score is that of the reference rows
# weighted by `ratio` (Bialek and others 2024). `designs` has both tables'. The attribute `change`
# is the variance of the difference from the reference's AUC.
expected_auc <- function(baseline, score, ratio, designs) {
  own <- designs$reference
  logit_of <- function(score) qlogis(calibrated(baseline$calibration, score))
  logit <- logit_of(baseline$score)
  weights <- rep_len(ratio * (own$weights %||% 1), length(logit))
  centre <- weighted.mean(logit, weights * dlogis(logit))
  line_of <- function(logit) cbind(1, logit - centre)
  refit <- function(weights) {
    ridge_logistic(line_of(logit), baseline$positive, weights * sum(weights) / sum(weights^2),
                   logit, 1 / recalibration_spread^2)
  }
  line <- refit(weights) - refit(rep_len(own$weights %||% 1, length(logit)))
  before <- soft_auc(baseline$score, plogis(logit), own$weights)
  now <- logit_of(score)
  after <- soft_auc(score, plogis(now + drop(line_of(now) %*% line)), designs$current$weights)
  influence <- function(weights) soft_auc(baseline$score, baseline$positive, weights)$influence
  variance <- influence_variance(after$influence, designs$current) +
    influence_variance(influence(weights) - influence(own$weights), own)
  structure(auc_near(baseline$auc[["estimate"]] + after$auc - before$auc, baseline$auc, variance),
            change = variance + influence_variance(before$influence, own))
}
