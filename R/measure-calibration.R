# How well a tally's scores serve as probabilities.

# The last block of each run that the convex hull pools.
hull_ends <- function(tally) .Call(C_hull_ends, list(tally = tally))

# The isotonic fit of the label at each distinct score. It is the hull's slope, as a probability.
isotonic_rates <- function(tally, ends = hull_ends(tally)) {
  positives <- run_sums(tally$positives, ends)
  rep(positives / (positives + run_sums(tally$negatives, ends)), diff(c(0, ends)))
}

calibration_line <- function(logit, positives, negatives, slope = TRUE) {
  used <- is.finite(logit)
  if (!any(used)) return(c(intercept = NA_real_, slope = NA_real_))
  centre <- mean(logit[used])
  fit <- logistic_fit(if (slope) logit[used] - centre, positives[used], negatives[used],
                      if (!slope) logit[used])
  line <- c(fit$coefficients, 1) * if (fit$converged) 1 else NA
  c(intercept = line[1] - slope * line[2] * centre, slope = line[2])
}

brier_score <- function(tally, prob) {
  sum(tally$positives * (1 - prob)^2, tally$negatives * prob^2) /
    sum(tally$positives, tally$negatives)
}

# The Brier score is miscalibration - discrimination + uncertainty (Dimitriadis, Gneiting and
# Jordan 2021).
calibration_fit <- function(tally) {
  prob <- as.double(tally$score)
  line <- function(slope) calibration_line(qlogis(prob), tally$positives, tally$negatives, slope)
  brier <- brier_score(tally, prob)
  isotonic <- brier_score(tally, isotonic_rates(tally))
  rate <- positive_share(tally)
  c(brier = brier, line(FALSE)["intercept"], line(TRUE)["slope"],
    observed_expected = sum(tally$positives) / sum(prob * (tally$positives + tally$negatives)),
    miscalibration = max(brier - isotonic, 0),
    discrimination = max(rate * (1 - rate) - isotonic, 0), uncertainty = rate * (1 - rate))
}
