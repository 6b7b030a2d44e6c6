# What a period's labels show, once they have come.

# The AUC and calibration of the rows whose labels have come, and how surely the AUC has fallen and
# the error of the mean probability has changed.
real_performance <- function(baseline, score, positive, designs) {
  known <- which(!is.na(positive))
  if (length(known) == 0) return(list(auc = no_auc))
  design <- take(designs$current, known)
  score <- score[known]
  positive <- positive[known]
  auc <- measured_auc(score, positive, design)
  errors <- Map(rate_error, list(baseline), list(baseline$score, score),
                list(baseline$positive, positive), list(designs$reference, design))
  calibration <- calibration_fit(tally_scores(predicted_rates(baseline, score), positive,
                                              design$weights))
  # A small sample's own variance is too small just where its AUC is extreme.
  fewer <- rarer_class_size(baseline$positive) / rarer_class_size(positive)
  variance <- max(auc[["variance"]], baseline$auc[["variance"]] * fewer)
  rate_gap <- errors[[2]][["error"]] - errors[[1]][["error"]]
  list(auc = auc,
       fields = list(labelled = as.double(length(known)),
                     observed_rate = mean_of(positive, design$weights), rate_error = rate_gap,
                     labelled_rate = mean_of(predicted_rates(baseline, score), design$weights),
                     calibration = calibration[c("brier", "intercept", "slope",
                                                 "observed_expected")]),
       z = c(auc = (baseline$auc[["estimate"]] - auc[["estimate"]]) /
               sqrt(variance + baseline$auc[["variance"]]),
             rate = rate_gap / sqrt(errors[[1]][["variance"]] + errors[[2]][["variance"]])))
}

# The observed rate less the predicted one. Its variance is no less than the reference's rates at
# these scores imply.
rate_error <- function(baseline, score, positive, design) {
  shares <- rep_len(design$weights %||% 1, length(score))
  shares <- shares / sum(shares)
  residual <- positive - predicted_rates(baseline, score)
  error <- sum(shares * residual)
  eta <- calibrated(baseline$calibration, score)
  c(error = error, variance = max(influence_variance(shares * (residual - error), design),
                                  sum(shares^2 * eta * (1 - eta))))
}
