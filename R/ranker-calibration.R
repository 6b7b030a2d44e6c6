# From score to probability. The log-odds are an increasing broken line through `knots` and
# `logits`, continued beyond both ends. `scale` says what the line is drawn over: the "score", or
# for a score that is a "rate", its log-odds. On the scale "identity" the score is the probability,
# kept within any `limits`, and with any `shift` added to its log-odds. A recalibrated model has the
# `prevalence` that it is for. A card that came without a scaling has the scale "none".

events_per_piece <- 50
most_pieces <- 8
least_slope <- 1e-3
logit_limit <- 36 # keeps a probability inside (0, 1), and exp() inside every engine's range

plain_logistic <- list(scale = "score", knots = c(0, 1), logits = c(0, 1))

has_probabilities <- function(fit) fit$calibration$scale != "none"

check_has_probabilities <- function(fit) {
  if (has_probabilities(fit)) return(fit)
  abort("This card's points stand for no known odds, so it has no probabilities. Give `scaling` ",
        "or `data` to as_scorecard(), or use ranker_calibrate().")
}

# For strata whose scores are their rates. One of a single class gets half a row of the other, but
# stays clear of its neighbour.
own_rates <- function(tally, rates = tally$score) {
  rows <- positive_rows(tally) + negative_rows(tally)
  gap <- function(distances) {
    min(0.5 / (sum(rows[distances == 0]) + 1), distances[distances > 0] / 2)
  }
  list(scale = "identity", limits = c(gap(rates), 1 - gap(1 - rates)))
}

on_scale <- function(x, scale) {
  if (scale == "rate") qlogis(clamped(x, 1e-3, 1 - 1e-3) + (x - 0.5) * 1e-3) else x
}

calibrated <- function(calibration, scores) {
  if (calibration$scale == "identity") return(moved_rates(calibration, scores))
  x <- on_scale(scores, calibration$scale)
  piece <- findInterval(x, calibration$knots, all.inside = TRUE)
  slopes <- calibration_slopes(calibration)
  logit <- calibration$logits[piece] + slopes[piece] * (x - calibration$knots[piece])
  1 / (1 + exp(-pmin(pmax(logit, -logit_limit), logit_limit)))
}

moved_rates <- function(calibration, rates) {
  limits <- calibration$limits
  if (!is.null(limits)) rates <- clamped(rates, limits[1], limits[2])
  if (is.null(calibration$shift)) return(rates)
  plogis(clamped(qlogis(rates) + calibration$shift, -logit_limit, logit_limit))
}

# Never 0, so that an infinite score has a probability.
calibration_slopes <- function(calibration) {
  pmax(diff(calibration$logits) / diff(calibration$knots), 1e-200)
}

calibrate <- function(tally, scale, pieces = most_pieces) {
  bins <- calibration_table(tally, scale)
  rarer <- min(sum(bins$positives), sum(bins$negatives))
  pieces <- min(pieces, ceiling(rarer / events_per_piece))
  passed <- cumsum(bins$positives / sum(bins$positives) + bins$negatives / sum(bins$negatives)) / 2
  inner <- findInterval(seq_len(pieces - 1) / pieces, passed) + 1
  knots <- sort(unique(c(range(bins$x), bins$x[inner])))
  if (diff(range(knots)) < 1e-100) {
    logit <- log(sum(bins$positives) / sum(bins$negatives))
    return(list(scale = scale, knots = c(0, 1), logits = c(logit, logit)))
  }
  list(scale = scale, knots = knots, logits = fit_logits(bins, knots))
}

# Runs of neighbouring scores, from the top, with weights on the scale of rows. Each class is
# spread over the bins, so that a rare one keeps its detail.
calibration_table <- function(tally, scale, most_bins = 200) {
  x <- on_scale(as.double(tally$score), scale)
  if (max(abs(range(x))) > 1e100) x <- pmin(pmax(x, min(x[x > -1e100], -1)), max(x[x < 1e100], 1))
  shares <- tally$positives / sum(tally$positives) + tally$negatives / sum(tally$negatives)
  ends <- if (length(x) > most_bins) group_ends(shares, most_bins) else seq_along(x)
  weight <- tally$positives + tally$negatives
  rows <- rows_per_weight(tally)
  list(x = run_sums(x * weight, ends) / run_sums(weight, ends),
       positives = rows * run_sums(tally$positives, ends),
       negatives = rows * run_sums(tally$negatives, ends))
}

# A logistic regression on the first logit, the first slope and each bend. A ridge on the bends
# pulls toward a plain logistic curve. A piece that would fall is made all but flat, and the others
# are fitted again. As in Platt's scaling, each class lends one row to the other, so that separated
# classes give finite log-odds.
fit_logits <- function(bins, knots) {
  weight <- bins$positives + bins$negatives
  events <- bins$positives * (1 - 1 / (sum(bins$positives) + 2)) +
    bins$negatives / (sum(bins$negatives) + 2)
  spread <- diff(range(knots)) / 4
  widths <- diff(knots) / spread
  ramps <- outer(bins$x, head(knots, -1), "-") / spread
  ramps[] <- clamped(ramps, 0, widths[col(ramps)])
  # A bend is measured over the bulk of the scores, or one outlier would forbid them all.
  ridge <- 4 * min(1, 2 * IQR(bins$x) / spread)^2
  rising <- seq_along(widths)
  repeat {
    hinges <- ramps[, rising, drop = FALSE] %*% outer(rising, rising, ">=")
    fit <- logistic_fit(hinges, events, weight - events, ridge = c(0, 0, ridge + 0 * rising[-1]))
    slopes <- cumsum(fit$coefficients[-1])
    if (all(slopes >= least_slope)) break
    rising <- rising[-which.min(slopes)]
  }
  cumsum(c(fit$coefficients[1], widths * replace(least_slope + 0 * widths, rising, slopes)))
}

validate_calibration <- function(calibration) {
  if (!is_number_within(calibration$prevalence %||% 0.5, 0, 1, open = TRUE)) return(FALSE)
  if (identical(calibration$scale, "none")) return(TRUE)
  if (identical(calibration$scale, "identity")) {
    limits <- calibration$limits %||% c(0, 1)
    return(all(is_rate(limits), length(limits) == 2, !is.unsorted(limits),
               is_number_within(calibration$shift %||% 0, -1e4, 1e4)))
  }
  all(isTRUE(calibration$scale %in% c("score", "rate")), is.double(calibration$knots),
      is.double(calibration$logits), length(calibration$knots) >= 2,
      length(calibration$logits) == length(calibration$knots),
      is.finite(c(calibration$knots, calibration$logits)),
      diff(calibration$knots) > 0, diff(calibration$logits) >= 0)
}
