#' Check predicted probabilities against the labels
#'
#' The calibration curve is the isotonic regression of the label on the probability, which needs no
#' bins and no bandwidth (Dimitriadis, Gneiting and Jordan 2021). `summary()` gives the measures:
#' * `brier`: the mean squared error, which is `miscalibration - discrimination + uncertainty`.
#' * `intercept`: of a logistic regression with the logit as an offset. Above 0, the probabilities
#'   are too low on the whole.
#' * `slope`: of a logistic regression on the logit. Under 1, they are too extreme.
#' * `observed_expected`: the positives, over the sum of the probabilities.
#' * `miscalibration`: how much the isotonic curve would take off the Brier score.
#' * `discrimination`: how much that curve improves on the rate of positives.
#' * `uncertainty`: the Brier score of that rate.
#'
#' Probabilities of exactly 0 or 1 have no logit, and are left out of the two regressions. The slope
#' is `NA` if the classes do not overlap. Judge a model on rows that it never saw.
#'
#' @section Intervals:
#' The measures' variances come from influence values, and so hold for a model that is wrong.
#' `miscalibration` and `discrimination` are flattered by the isotonic fit, and their limits allow
#' for that. The band is pointwise: the interval for the rate of each step of the curve, a little
#' wider because the labels chose the steps (Deng, Han and Zhang 2021). There is a warning if a
#' class has under 10 effective rows, or under 30 and a twentieth of the other's; if there are under
#' 10 clusters; or if the classes hardly overlap.
#'
#' @param prob A numeric vector of probabilities of the positive class; a matrix or data frame of
#'   them, for one result a column; a formula `label ~ prob`; or a tally or curve of them.
#' @inheritParams empirical_roc
#' @param conf.level,level A number between 0 and 1: the level of the band and of the intervals.
#' @param object,x A result of `empirical_calibration()`.
#' @param parm The names or numbers of the measures to give; by default all.
#' @return A list of class `rocrank_calibration` with the measures in `estimate`, the `name` and the
#'   `tally`; or for several columns or groups a named list of them, of class
#'   `rocrank_calibrations`.
#' * `summary()`: a data frame with a row a `measure`, and `estimate`, `conf.low`, `conf.high`.
#' * `as.data.frame()`: a row a step of the curve, from the lowest. It runs `from` one probability
#'   `to` another, and has `n` rows, their mean `predicted` probability, their `observed` rate, and
#'   its `conf.low` and `conf.high`.
#' @seealso [plot.rocrank_calibration()], and [net_benefit()] for whether the model is of use.
#' @examples
#' model <- glm(case ~ spontaneous + induced + parity, binomial, infert, subset = stratum %% 2 == 0)
#' new <- subset(infert, stratum %% 2 == 1)
#' calibration <- empirical_calibration(predict(model, new, type = "response"), new$case)
#' calibration
#' as.data.frame(calibration)
#' plot(calibration)
#' @export
empirical_calibration <- function(prob, label, ..., by = NULL, cluster = NULL, conf.level = 0.95) {
  conf.level <- check_conf_level(conf.level)
  extra <- list(by = deferred(by), cluster = deferred(cluster))
  curves <- read_probabilities(prob, label, ..., .extra = extra)
  each_result(curves, function(curve, name) {
    estimate <- calibration_fit(check_sampled(curve$tally))
    warn_thin_calibration(curve, estimate)
    warn_contradicted(curve)
    with_keys(structure(list(
      estimate = estimate, conf.level = conf.level, name = name, dropped = curve$tally$dropped,
      tally = curve$tally
    ), class = "rocrank_calibration"), curve)
  }, "rocrank_calibrations")
}

read_probabilities <- function(prob, label, ..., .extra) {
  if (missing(prob)) abort("`prob` is missing. Give the probabilities, or a formula.")
  curves <- read_curves(prob, label, ..., .extra = .extra)
  if (length(unique(lapply(curves, function(curve) curve$tally$classes))) > 1) {
    abort("Probabilities are for one `horizon` and one positive class. Call once for each.")
  }
  for (curve in curves) check_probabilities(curve$tally, probability_name(curve))
  hint_direction(tallies_in(curves), remedy = paste(
    "If these are the probabilities of the other class, take 1 less them, or set `positive`."
  ))
  curves
}

probability_name <- function(curve) backticked(if (curve$name == "score") "prob" else curve$name)

check_probabilities <- function(tally, name) {
  if (tally$direction != "higher") {
    abort("`direction` does not apply to probabilities. If they are those of the other class, ",
          "set `positive`.")
  }
  if (!tally$type %in% c("double", "integer", "logical")) {
    abort(name, " must be numbers from 0 to 1, the probabilities of the positive class.")
  }
  range <- tally$score[c(length(tally$score), 1)]
  if (range[1] < 0 || range[2] > 1) {
    abort(name, " runs from ", format(range[1]), " to ", format(range[2]), ", but probabilities ",
          "lie from 0 to 1. Divide percentages by 100, and turn log-odds with plogis().")
  }
  tally
}

# The isotonic curve's squared errors add up to n p (1 - p), which a normal approximation needs to
# be at least 5.
warn_thin_calibration <- function(curve, estimate) {
  name <- probability_name(curve)
  rows <- class_sums(curve$tally)$effective
  if (min(rows) < 10) {
    warn_few_rows(curve$tally, paste("to judge the calibration of", name), 10)
  } else if (length(unique(tally_design(curve$tally)$cluster)) %in% 1:9) {
    warn("There are fewer than 10 clusters, so the intervals of the calibration of ", name,
         " may be too narrow.")
  } else if (sum(rows) * (estimate[["uncertainty"]] - estimate[["discrimination"]]) < 5) {
    warn("The classes overlap in few rows of ", name, ", so the intervals of its calibration may ",
         "be too narrow.")
  } else if (min(rows) < min(30, max(rows) / 20)) {
    warn("A rare class has fewer than 30 effective rows, so the interval of the miscalibration ",
         "of ", name, " may be too narrow.")
  }
}

warn_contradicted <- function(curve) {
  tally <- curve$tally
  wrong <- sum(positive_rows(tally)[tally$score == 0], negative_rows(tally)[tally$score == 1])
  if (wrong > 0) {
    warn(probability_name(curve), " is exactly 0 or 1, and wrong, in ", counted(wrong, "row"),
         ". The intercept and the slope leave those out, and so flatter it.")
  }
}

# One calibration or several, checked, as curves.
calibrations_of <- function(x, argument) {
  single <- inherits(x, "rocrank_calibration")
  given <- if (single) list(x) else unclass(x)
  sound <- function(one) {
    is.list(one) && identical(names(one[["estimate"]]), names(calibration_limits)) &&
      is.double(one$estimate) && is_string(one[["name"]])
  }
  if (!is.list(given) || length(given) == 0 || !all(vapply(given, sound, NA))) {
    abort("`", argument, "` is damaged. Call empirical_calibration() again.")
  }
  names <- if (single) x$name else make.unique(column_names(names(given), length(given)))
  curves <- Map(function(one, name) {
    list(tally = check_probabilities(tally_of(one[["tally"]], argument), backticked(argument)),
         name = name, keys = keys_of(one, name), estimate = one$estimate,
         conf.level = check_conf_level(one[["conf.level"]]))
  }, given, names)
  structure(curves, names = names, single = single)
}

# The steps of the isotonic curve, from the lowest.
calibration_steps <- function(curve, conf.level = curve$conf.level) {
  tally <- curve$tally
  prob <- as.double(tally$score)
  ends <- hull_ends(tally)
  weight <- run_sums(tally$positives + tally$negatives, ends)
  rate <- block_rates(pool_blocks(tally, ends), if (!is.null(conf.level)) step_level(conf.level))
  steps <- list(from = prob[ends], to = prob[c(0, head(ends, -1)) + 1],
                n = weight * rows_per_weight(tally),
                predicted = run_sums(prob * (tally$positives + tally$negatives), ends) / weight,
                observed = rate$estimate)
  # The true curve is taken to rise, so a step's limit binds its neighbours too.
  limits <- if (!is.null(conf.level)) {
    list(conf.low = cummax(rev(rate$conf.low)), conf.high = rev(cummin(rate$conf.high)))
  }
  list2DF(c(lapply(steps, rev), limits))
}

# A step's error over its standard error has a law of its own, whose 95% point is 2.11. Student's
# on 16 degrees of freedom is close to it.
step_level <- function(conf.level) 1 - 2 * pnorm(qt((1 - conf.level) / 2, 16))
