# Grades: strata on a fixed scale, which are never merged or moved.

is_graded <- function(fit) inherits(fit, "rocrank_strata") && is.null(fit$settings$k)

# The settings of a fixed scale, or NULL if there is none: its `breaks`, its `points`, or that its
# grades `exist` in a `bare` column; and its `labels` and `prob`, from the bottom grade up.
grade_scale <- function(breaks, points, labels, prob, bare) {
  if (!is.null(breaks) && !is.null(points)) abort("Give `breaks` or `points`, but not both.")
  if (!is.numeric(prob %||% 0)) abort("`prob` must be numbers, not ", describe(prob), ".")
  if (is.null(breaks) && is.null(points)) {
    if (is.null(prob) && (is.null(labels) || !bare)) return(NULL)
    if (!bare) abort("`prob` is for a fixed scale. Give `breaks` or `points` too.")
    labels <- labels %||% names(prob)[order(prob)] %||%
      abort("Name `prob` by the grades, as in c(A = 0.01, B = 0.05), or give `labels`.")
    return(named_scale(list(exist = TRUE), labels, prob, length(labels), identity))
  }
  scale <- if (is.null(points)) list(breaks = check_scale(breaks)) else check_points(points)
  limits <- c(breaks, points)
  if (all(!is.null(labels), is.unsorted(limits), is.unsorted(rev(limits)))) {
    abort("With `labels`, give the `", names(scale), "` in rising or in falling order.")
  }
  # Higher breaks are riskier, and higher points are safer.
  upward <- if (is.unsorted(limits) == is.null(points)) rev else identity
  named_scale(scale, labels, prob, length(scale[[1]]) + 1, upward)
}

# `upward` puts the labels in order from the bottom grade up.
named_scale <- function(scale, labels, prob, count, upward) {
  scale$labels <- upward(check_labels(labels, count))
  if (is.null(prob)) return(scale)
  scale$prob <- as.double(if (is.null(names(prob))) upward(prob) else prob[scale$labels])
  if (length(scale$prob) != count || !is_ascending(c(0, scale$prob, 1))) {
    abort("`prob` must have a probability for each of the ", count, " grades, and each must be ",
          "above that of the safer grade before it.")
  }
  scale
}

check_labels <- function(labels, count) {
  if (is.null(labels)) return(NULL)
  if (!is.atomic(labels) || length(labels) != count || anyNA(labels) || anyDuplicated(labels)) {
    abort("`labels` must be ", count, " different names, one for each stratum, not ",
          describe(labels), ".")
  }
  as_utf8(category_text(unname(labels)))
}

# Grades by name as an ordered factor.
as_grades <- function(column, labels) {
  codes <- if (!is.na(column_type(column))) encode_levels(column, labels, 0L) else 0L
  if (any(codes == 0, na.rm = TRUE)) {
    abort("The grades are ", listed(quoted(labels), 10), ", but some rows have ",
          listed(quoted(unique(category_text(column[codes %in% 0])))), ". Name every grade.")
  }
  structure(codes, levels = labels, class = c("ordered", "factor"))
}

check_points <- function(points) {
  if (!is_bare_number(points) || !length(points) %in% seq_len(most_strata - 1) ||
        !all(is.finite(points), points == trunc(points), !duplicated(points))) {
    abort("`points` must be up to ", most_strata - 1, " different whole numbers, such as c(560, ",
          "520, 480), not ", describe(points), ".")
  }
  list(points = sort(as.double(points)))
}

check_scale <- function(breaks) {
  if (!is_bare_number(breaks) || anyNA(breaks) || any(breaks < 0 | breaks > 1)) {
    abort("`breaks` must be probabilities, such as c(0.005, 0.01, 0.02), not ", describe(breaks),
          ". To cut a scorecard by its points, give `points`.")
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
  bare <- inherits(model, "rocrank_score")
  breaks <- rev(settings$breaks)
  horizon <- scored$follow_up$horizon
  if (!bare && isTRUE(horizon != model[["horizon"]])) {
    abort("The model's probabilities are risks by ", format_time(model$horizon), ", so they give ",
          "no grades by ", format_time(horizon), ". Move them first with ranker_calibrate(fit, ",
          "data, horizon = ", horizon, ").")
  }
  calibration <- if (is.null(breaks) && (bare || !has_probabilities(model))) {
    calibrate(tally, "score")
  } else if (!bare) {
    check_has_probabilities(model)$calibration
  } else if (model$rule$sign > 0 && model$encoder$types == "number" && is_rate(tally$score)) {
    list(scale = "identity")
  } else {
    abort("`breaks` are probabilities, so a bare score must be one too: from 0 to 1, and higher ",
          "for positives. Cut whole points with `points`, or give the score to a learner first.")
  }
  probability <- function(scores) calibrated(calibration, scores)
  cuts <- if (!is.null(settings$points)) {
    points_cuts(model, tally, settings$points)
  } else if (is.null(breaks)) {
    as.double(rev(seq_along(settings$labels)[-1]))
  } else if (bare) {
    breaks
  } else {
    least_scores(probability, breaks,
                 if (is_piecewise_constant(model)) c(0, 1) else c(-1e300, 1e300))
  }
  grades <- merge_runs(tally, ends_at(tally, cuts))
  rates <- rev(settings$prob) %||%
    grade_probabilities(tally, probability(tally$score), cuts, breaks %||% probability(cuts))
  if (!is_descending(rates)) {
    abort("`data` cannot give each of these grades its own probability. Set them with `prob`.")
  }
  fit <- strata_model(scored, settings, cuts, rates, grades, settings$scores == "held-out",
                      auc = tally_auc(grades), calibration = list(scale = "identity"))
  if (!is.null(scored$optimism)) fit$strata$initial_auc <- max(fit$auc - scored$optimism, 0)
  fit
}

# The least score of each grade that has fewer than some `points`.
points_cuts <- function(model, tally, points) {
  if (is_scorecard(model)) return((model$rule$offset - points + 0.5) / model$rule$factor)
  if (!inherits(model, "rocrank_score") || model$rule$sign > 0 || any(tally$score %% 1 != 0)) {
    abort("`points` cut a scorecard, or a score of whole points with `direction = \"lower\"`. Use ",
          "`breaks` for any other model.")
  }
  1 - points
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
