# How well a tally's scores serve as probabilities.

# The last block of each run that the convex hull pools.
hull_ends <- function(tally) .Call(C_hull_ends, list(tally = tally))

# The isotonic fit of the label at each distinct score. It is the hull's slope, as a probability.
isotonic_rates <- function(tally, ends = hull_ends(tally)) {
  positives <- run_sums(tally$positives, ends)
  rep(positives / (positives + run_sums(tally$negatives, ends)), diff(c(0, ends)))
}

# The likelihood of a slope has a maximum only if neither class lies wholly above the other.
classes_overlap <- function(x, positives, negatives) {
  a <- range(x[positives > 0])
  b <- range(x[negatives > 0])
  a[1] < b[2] && b[1] < a[2]
}

# The intercept and slope of a logistic regression on `logit`, by Newton's method. Without `slope`
# that is held at 1. Infinite logits are left out, and both are NA where there is no maximum.
logistic_fit <- function(logit, positives, negatives, slope = TRUE) {
  finite <- is.finite(logit)
  x <- logit[finite]
  events <- positives[finite]
  weight <- events + negatives[finite]
  if (sum(events) == 0 || sum(negatives[finite]) == 0 ||
        (slope && !classes_overlap(x, events, negatives[finite]))) {
    return(c(intercept = NA_real_, slope = NA_real_))
  }
  centre <- sum(weight * x) / sum(weight)
  line <- newton_line(x - centre, events / sum(weight), weight / sum(weight), slope)
  c(intercept = line[1] - line[2] * centre, slope = line[2])
}

newton_line <- function(x, events, weight, slope) {
  loss <- function(line) {
    logit <- line[1] + line[2] * x
    -sum(events * logit + weight * plogis(-logit, log.p = TRUE))
  }
  line <- c(qlogis(sum(events)), !slope)
  least <- loss(line)
  for (iteration in 1:200) {
    fitted <- plogis(line[1] + line[2] * x)
    residual <- events - weight * fitted
    information <- weight * fitted * (1 - fitted)
    middle <- sum(information * x) / sum(information)
    tilt <- if (slope) sum(residual * (x - middle)) / sum(information * (x - middle)^2) else 0
    step <- c(sum(residual) / sum(information) - tilt * middle, tilt)
    if (!all(is.finite(step))) break
    if (all(abs(step) <= 1e-7 * (1 + abs(line)))) return(line + step)
    while (!isTRUE((found <- loss(line + step)) <= least + 1e-13)) step <- step / 2
    line <- line + step
    least <- found
  }
  c(NA_real_, NA_real_)
}

brier_score <- function(tally, prob) {
  sum(tally$positives * (1 - prob)^2, tally$negatives * prob^2) /
    sum(tally$positives, tally$negatives)
}

# The Brier score is miscalibration - discrimination + uncertainty (Dimitriadis, Gneiting and
# Jordan 2021).
calibration_fit <- function(tally) {
  prob <- as.double(tally$score)
  line <- function(slope) logistic_fit(qlogis(prob), tally$positives, tally$negatives, slope)
  brier <- brier_score(tally, prob)
  isotonic <- brier_score(tally, isotonic_rates(tally))
  rate <- positive_share(tally)
  c(brier = brier, line(FALSE)["intercept"], line(TRUE)["slope"],
    observed_expected = sum(tally$positives) / sum(prob * (tally$positives + tally$negatives)),
    miscalibration = max(brier - isotonic, 0),
    discrimination = max(rate * (1 - rate) - isotonic, 0), uncertainty = rate * (1 - rate))
}
