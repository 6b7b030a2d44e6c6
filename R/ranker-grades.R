# Grades: strata on a fixed scale of probabilities, which are never merged or moved.

is_graded <- function(fit) inherits(fit, "rocrank_strata") && !is.null(fit$settings$breaks)

check_scale <- function(breaks) {
  if (!is_bare_number(breaks) || anyNA(breaks) || any(breaks < 0 | breaks > 1)) {
    abort("`breaks` must be probabilities, such as c(0.005, 0.01, 0.02), not ", describe(breaks),
          ".")
  }
  breaks <- sort(as.double(breaks[breaks > 0 & breaks < 1]))
  if (!length(breaks) %in% seq_len(most_strata - 1) || any(diff(c(0, breaks, 1)) < 1e-12)) {
    abort("`breaks` must be from 1 to ", most_strata - 1, " different probabilities, between ",
          "1e-12 and 1 - 1e-12.")
  }
  breaks
}

new_grades <- function(scored, settings) {
  model <- scored$model
  tally <- scored$tally
  breaks <- rev(settings$breaks)
  if (inherits(model, "rocrank_score")) {
    check_probability_score(model, tally)
    probability <- identity
    cuts <- breaks
  } else {
    check_same_horizon(model, scored$follow_up$horizon)
    probability <- function(scores) calibrated(model$calibration, scores)
    range <- if (is_piecewise_constant(model)) c(0, 1) else c(-1e300, 1e300)
    cuts <- least_scores(probability, breaks, range)
  }
  grades <- merge_runs(tally, ends_at(tally, cuts))
  rates <- grade_probabilities(tally, probability(tally$score), cuts, breaks)
  strata_model(scored, settings, cuts, rates, grades, settings$scores == "held-out",
               auc = tally_auc(grades), calibration = list(scale = "identity"))
}

check_same_horizon <- function(model, horizon) {
  if (!isTRUE(horizon != model[["horizon"]])) return()
  abort("The model's probabilities are risks by ", format_time(model$horizon), ", so they give no ",
        "grades by ", format_time(horizon), ". Move them first with ranker_calibrate(fit, data, ",
        "horizon = ", horizon, ").")
}

check_probability_score <- function(model, tally) {
  if (model$rule$sign < 0 || model$encoder$types != "number" || !is_rate(tally$score)) {
    abort("`breaks` are probabilities, so a bare score must be one too: from 0 to 1, and higher ",
          "for positives. Give it to a learner first, as in ranker_linear(label ~ score, data).")
  }
}

# The least score within `range` whose probability reaches each of `breaks`, to the last bit, so
# that grades and probabilities never disagree. A break that all or no scores reach lies outside.
least_scores <- function(probability, breaks, range) {
  low <- rep(range[1], length(breaks))
  high <- rep(range[2], length(breaks))
  repeat {
    middle <- low / 2 + high / 2
    if (all(middle <= low | middle >= high)) break
    reached <- probability(middle) >= breaks
    high[reached] <- middle[reached]
    low[!reached] <- middle[!reached]
  }
  outside <- diff(range) * seq_along(breaks)
  ifelse(probability(range[1]) >= breaks, range[1] - outside,
         ifelse(probability(range[2]) < breaks, range[2] + rev(outside), high))
}

# The mean probability of each grade's rows; or if it has none, the middle of its band.
grade_probabilities <- function(tally, probabilities, cuts, breaks) {
  grade <- stratum_of(tally$score, cuts)
  weight <- tally$positives + tally$negatives
  sums <- function(x) weighted_counts(grade, length(cuts) + 1, x)
  means <- sums(weight * probabilities) / sums(weight)
  upper <- c(1, breaks)
  lower <- c(breaks, 0)
  margin <- 1e-12 * upper
  ifelse(is.na(means), (lower + upper) / 2, clamped(means, pmax(lower, margin), upper - margin / 2))
}
