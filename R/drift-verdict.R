# From a report's evidence to its verdict: "quiet", "changed" or "alarm".

# The part of the level at which the scores count as changed, whatever the columns show.
own_score_share <- 0.01

# The part of the chance of a false alarm that is set apart for the labels.
labels_share <- 0.2

# The error of the mean probability that matters, as a share of the rarer class's rate.
material_rate_error <- 0.25

is_significant <- function(report) isTRUE(report$p.value <= report$alpha)

with_status <- function(report, alarm, changed) {
  report$alarm <- alarm
  report$status <- if (alarm) "alarm" else if (changed) "changed" else "quiet"
  report
}

# When no changed column reaches the least effect but the table does, they do so together.
with_drift <- function(report) {
  is_large <- function(effect) report$min_effect == 0 | is.na(effect) | effect >= report$min_effect
  columns <- report$columns
  report$drift <- is_significant(report) && is_large(report$effect)
  changed <- is_significant(report) &
    pmin(columns$p.adjusted, columns$p.dependence, na.rm = TRUE) <= report$alpha
  large <- changed & (is_large(columns$effect) | columns$partners != "")
  report$columns$changed <- changed
  report$columns$drift <- report$drift & if (any(large)) large else changed
  with_status(report, report$drift || nrow(report$schema) > 0, is_significant(report))
}

with_impact <- function(report, baseline, comparison, settings) {
  rows <- watched_rows(baseline, comparison$tables$current, settings)
  report <- with_scores(report, baseline, rows, settings)
  if (is.null(rows$score)) {
    return(with_status(replace(with_replay(report, NULL), "reasons", "failure"), TRUE))
  }
  columns <- report$columns[order(-report$columns$stability), ]
  changed <- columns$column[columns$changed]
  report <- with_replay(report, if (!is_logged(baseline)) {
    replay_changes(baseline, comparison, changed, columns$column[columns$partners != ""], settings)
  })
  expected <- expected_auc(baseline, rows,
                           density_ratios(comparison$paired, changed, list(baseline, rows)))
  report$impact <- with_auc(report$impact, "expected_auc", expected)
  report$reasons <- alarm_reasons(report, baseline, rows, attr(expected, "change"))
  with_status(report, length(report$reasons) > 0, is_significant(report) || nrow(report$schema) > 0)
}

# An estimate must reach its threshold and, where it is noisy, be significant too.
alarm_reasons <- function(report, baseline, rows, expected_variance) {
  impact <- report$impact
  loss <- impact$reference_auc - unlist(impact[auc_names])
  surely <- function(gap, variance, share) {
    isTRUE(gap / sqrt(variance) >= qnorm(share * report$alpha, lower.tail = FALSE))
  }
  costs <- function(loss) isTRUE(loss >= report$min_impact && loss > 0)
  # Kolmogorov and Smirnov's bound.
  noise <- 1 / independent_rows(baseline$weights, baseline$cluster) +
    1 / independent_rows(rows$weights, rows$cluster)
  shifted <- function(share) 2 * exp(-2 * impact$score_shift^2 / noise) <= share * report$alpha
  # The scores may move through a column that is not compared, where the test cannot see it.
  significant <- is_significant(report) || shifted(own_score_share)
  rows <- labelled_rows(rows)
  # A small sample's own variance is too small just where its AUC is extreme.
  fewer <- rarer_class_size(baseline$positive) / rarer_class_size(rows$positive)
  auc_variance <- baseline$auc[["variance"]] +
    max(measured_auc(rows)[["variance"]], baseline$auc[["variance"]] * fewer)
  # An error that the reference had, and that has gone, is no cause for alarm.
  now <- rate_error(baseline, rows)
  before <- rate_error(baseline, baseline)
  errors <- abs(now[["error"]] - c(before[["error"]], 0))
  rarer <- min(impact$reference_rate, 1 - impact$reference_rate)
  names(which(c(
    schema = any(report$schema$column %in% baseline$used),
    auc = costs(loss[["auc"]]) && surely(loss[["auc"]], auc_variance, labels_share / 2),
    rate = isTRUE(all(errors >= material_rate_error * rarer)) &&
      surely(errors[1], before[["variance"]] + now[["variance"]], labels_share / 4),
    replayed = significant && costs(impact$possible_loss),
    drift = report$drift && is_logged(baseline),
    expected = significant && costs(loss[["expected_auc"]]) &&
      surely(loss[["expected_auc"]], expected_variance, 1),
    scores = significant && shifted(1) && impact$score_shift >= report$min_shift
  )))
}

# The observed rate less the predicted one. Its variance is no less than the reference's rates at
# these scores imply.
rate_error <- function(baseline, rows) {
  shares <- proportions(rows$weights)
  residual <- rows$positive - rows$rate
  error <- sum(shares * residual)
  units <- rowsum(shares * (residual - error), rows$cluster %||% seq_along(shares))
  eta <- reference_rates(baseline, rows$score)
  c(error = error, variance = max(length(units) * var(units), sum(shares^2 * eta * (1 - eta)),
                                  na.rm = TRUE))
}
