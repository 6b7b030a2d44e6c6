#' Check predicted probabilities against the labels
#'
#' The calibration curve is the observed rate at each predicted probability. The smooth curve is a
#' logistic regression on a natural spline of the logit, with 3 degrees of freedom. The isotonic
#' curve is a staircase, which assumes only that the rate rises (Dimitriadis, Gneiting and Jordan
#' 2021). Judge a model on rows that it never saw, or give the result of [ranker_cv()].
#'
#' @section Measures:
#' * `observed_expected`: the positives, over the sum of the probabilities.
#' * `intercept`: of a logistic regression with the logit as an offset. Above 0, the probabilities
#'   are too low on the whole.
#' * `slope`: of a logistic regression on the logit. Under 1, they are too extreme.
#' * `ici`, `e90`: the mean and the 90th percentile of the distance between a row's probability and
#'   the smooth curve (Austin and Steyerberg 2019).
#' * `brier`: the mean squared error, which is `miscalibration - discrimination + uncertainty`.
#' * `scaled_brier`: the share of `uncertainty` that the probabilities take away.
#' * `miscalibration`: how much the isotonic curve would take off the Brier score.
#' * `discrimination`: how much that curve improves on the rate of positives.
#' * `uncertainty`: the Brier score of that rate.
#'
#' The slope is `NA` if the classes do not overlap. The intercept and the slope are both `NA` if a
#' probability of exactly 0 or 1 is wrong, since no such line fits it.
#'
#' @section Intervals:
#' Variances come from influence values, and so hold for a model that is wrong. Noise alone puts a
#' curve at some distance from the diagonal, and the limits of `ici`, `e90`, `miscalibration` and
#' `discrimination` allow for that. Bands are pointwise. The isotonic one is a little wider than the
#' intervals of its steps, because the labels chose them (Deng, Han and Zhang 2021).
#'
#' For what one model adds to another, give both and call [compare_estimates()] on the result.
#'
#' @param prob A numeric vector of probabilities of the positive class; a matrix or data frame of
#'   them, for one result per column; a formula `label ~ prob`; a tally or curve of them; or a
#'   result of [ranker_cv()].
#' @inheritParams empirical_roc
#' @param conf.level A number between 0 and 1: the level of the bands and of the intervals.
#' @param block `NULL`, or a vector with each row's centre or matched set, looked up in `data`
#'   first. Each row is compared with its own probability, so this changes no estimate. If the
#'   blocks are small, the intervals take them as the independent units, as in [auc_test()].
#' @param x A result of `empirical_calibration()`.
#' @param curve A string: `"isotonic"` or `"smooth"`.
#' @param row.names,optional Not used.
#' @return A list of class `rocrank_calibration` with the measures in `estimate`, the `name` and the
#'   `tally`; or for several columns or groups a named list of them, of class
#'   `rocrank_calibrations`.
#' * `summary()` and `tidy()`: a data frame with one row per `measure`, and its `estimate`,
#'   `std.error`, `conf.low` and `conf.high`. [rocrank-estimates] has the other methods.
#' * `as.data.frame()`: the curve's `predicted` probability, the `observed` rate, and its `conf.low`
#'   and `conf.high`. A row of the isotonic curve is a step, which runs `from` one probability `to`
#'   another and has `n` rows.
#' @seealso [plot.rocrank_calibration()], and [net_benefit()] for whether the model is of use.
#' @examples
#' model <- glm(case ~ spontaneous + induced + parity, binomial, infert, subset = stratum %% 2 == 0)
#' new <- subset(infert, stratum %% 2 == 1)
#' calibration <- empirical_calibration(predict(model, new, type = "response"), new$case)
#' calibration
#' as.data.frame(calibration)
#' plot(calibration)
#' @export
empirical_calibration <- function(prob, label, ..., by = NULL, cluster = NULL, conf.level = 0.95,
                                  block = NULL) {
  conf.level <- check_conf_level(conf.level)
  input <- read_probabilities(prob, label, ..., .extra = deferred_all(by, cluster, block))
  x <- estimate_probabilities(input, calibration_estimates)
  hint_probabilities(x)
  curves <- alike(key_codes(x$keys[names(x$keys) != "measure"], length(x$kind)), 0)
  results <- lapply(curves, function(kept) {
    own <- some_estimates(x, kept)
    keys <- take(c(own$keys[!names(own$keys) %in% c("measure", if (x$single) "score")], own$by), 1)
    tally <- own$tally[[1]]
    own[c("single", "by", "keys")] <- list(TRUE, NULL, own$keys[c("score", "measure")])
    result <- list(estimate = setNames(own$estimate, own$keys$measure), conf.level = conf.level,
                   name = if (length(keys) > 0) key_label(keys) else own$keys$score[1],
                   dropped = tally$dropped, tally = tally, keys = if (length(keys) > 0) keys)
    with_estimates(structure(result, class = "rocrank_calibration"), own, conf.level)
  })
  if (length(results) == 1 && x$single) return(results[[1]])
  names(results) <- make.unique(vapply(results, `[[`, "", "name"))
  with_estimates(result_list(results, "rocrank_calibrations"), x, conf.level)
}

# An input, or one that has only `curves`.
read_probabilities <- function(prob, label, ..., .extra) {
  if (missing(prob)) abort("`prob` is missing. Give the probabilities, or a formula.")
  if (is_tallied(prob)) {
    curves <- read_curves(prob, label, ..., .extra = .extra)
    given <- if (attr(curves, "single")) list(prob) else prob
    for (k in which(vapply(given, inherits, NA, "rocrank_cv"))) {
      curves[[k]]$tally <- tally_rows(validated_input(given[[k]], "prob"))
    }
    return(list(curves = curves))
  }
  input <- score_input(prob, label, ..., .extra = .extra, .horizons = TRUE)
  if (length(input[["horizon"]]) > 1) abort("Probabilities are for one `horizon` only.")
  input
}

# The estimates `of_tally(tally)` for each score and group. The first of each has its `tally`.
estimate_probabilities <- function(input, of_tally) {
  checked <- function(tally, name) {
    if (is.null(input$extra[["by"]])) check_both_classes(tally, name)
    check_probabilities(tally, name)
    x <- validated_estimates(tally, of_tally)
    replace(x, "tally", list(replace(vector("list", length(x$kind)), 1, list(tally))))
  }
  if (!is.null(input$curves)) {
    x <- estimate_curves(input$curves, function(tally) checked(tally, "prob"))
    # Nothing says that several results have the same rows.
    if (!x$single && is.null(x$keys[["group"]])) x$frame <- match(x$keys$score, x$keys$score)
    return(x)
  }
  names <- sub("^score$", "prob", score_names(input))
  estimate_each(input, function(rows) checked(tally_rows(rows), names[rows$column %||% 1]))
}

hint_probabilities <- function(x) {
  first <- lengths(x$tally) > 0
  hint_direction(x$tally[first], sub("^score$", "prob", x$keys$score[first]), paste(
    "If these are the probabilities of the other class, take 1 less them, or set `positive`."
  ))
}

check_probabilities <- function(tally, name) {
  name <- backticked(name)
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
          "lie from 0 to 1. Divide percentages by 100, and convert log-odds with plogis().")
  }
  tally
}

calibration_estimates <- function(tally) {
  model <- calibration_model(tally)
  value <- model$values
  found <- calibration_influence(model)
  x <- tally_estimates(model$tally, unname(value), influence = found$influence, pooled = TRUE,
                       kind = c("area", "real", "real", "ratio", rep("real", 6)),
                       range = c(0, 0.25, 1), keys = list(measure = names(value)))
  unknown <- !is.finite(value) | value[["uncertainty"]] == 0 & names(value) != "brier"
  x$variance[unknown] <- x$corrected[unknown] <- NA
  x$kind[5:10] <- c("squared", "squared", "spread", "skill", "distance", "distance")
  x$low[c(5:7, 9:10)] <- 0
  # The noise of independent rows, times the design effect of the rate of positives.
  effect <- max(x$corrected[4] / sum(found$squares * found$influence[, 4]^2), 1, na.rm = TRUE)
  steps <- isotonic_noise(model$tally) * c(effect, 1)
  mean_noise <- function(among) c(effect * weighted.mean(found$noise, found$share * among)^2, 0)
  # The mean and the 90th percentile of a normal error's size, in standard deviations.
  x$noise <- list(NULL, NULL, NULL, NULL, steps, steps, NULL, NULL, 2 / pi * mean_noise(1),
                  qnorm(0.95)^2 * mean_noise(found$near))
  x
}

# What the isotonic fit takes off the Brier score by fitting noise, at most and at least. It absorbs
# each step's, and where the labels chose the steps half as much again (Meyer and Woodroofe 2000). A
# short step looks purer than it is, so the most has a pseudo-observation of each class in it, or
# the noise of the predicted rate.
isotonic_noise <- function(tally) {
  ends <- hull_ends(tally)
  steps <- pool_ties(without_rows(tally), ends)
  weight <- steps$positives + steps$negatives
  size <- weight^2 / Reduce(`+`, steps$weighted[1:2] %||% list(weight))
  rate <- steps$positives / weight
  shrunk <- (rate * size + 1) / (size + 2)
  predicted <- run_sums(tally$score * (tally$positives + tally$negatives), ends) / weight
  most <- pmax.int(shrunk * (1 - shrunk), predicted * (1 - predicted))
  colSums(weight / size * cbind(1.5 * most, rate * (1 - rate))) / sum(weight)
}

# A "distance" from 0 has the limits of a noncentral chi: Student's, less the `noise` in its square.
# A "squared" distance has those of its root. A "spread", p (1 - p), has those of the rate p,
# and a "skill" is 1 less a ratio.
calibration_limits <- function(x, limits, tails) {
  for (k in which(x$kind %in% c("distance", "squared", "spread", "skill") & !is.na(x$variance))) {
    t <- c(1, -1) * qt(tails, x$df[k])
    se <- sqrt(x$corrected[k])
    value <- x$estimate[k]
    if (x$kind[k] == "spread") {
      gap <- sqrt(max(1 - 4 * value, 0))
      size <- if (se > 0) value * (gap / se)^2 else x$size[k]
      rates <- wilson_limits((1 - gap) / 2, size, tails, x$df[k])
      rates <- c(rates, clamped(0.5, rates[1], rates[2]))
      limits[k, ] <- range(rates * (1 - rates))
    } else if (x$kind[k] == "skill") {
      limits[k, ] <- 1 - (1 - value) * exp(-t * se / max(1 - value, 1e-300))
    } else if (x$kind[k] == "distance") {
      limits[k, ] <- sqrt(pmax(pmax(value + t * se, 0)^2 - x$noise[[k]], 0))
    } else {
      se <- if (value > 1e-14) se / (2 * sqrt(value)) else sqrt(x$noise[[k]][1])
      limits[k, ] <- clamped(pmax(sqrt(value) + t * se, 0)^2 - x$noise[[k]], 0, 1)
    }
  }
  limits
}

# One calibration or several, checked, as curves.
calibrations_of <- function(x, argument) {
  single <- !inherits(x, "rocrank_list")
  given <- if (single) list(x) else unclass(x)
  names <- if (single) x$name else make.unique(column_names(names(given), length(given)))
  curves <- Map(function(one, name) {
    list(tally = check_probabilities(tally_of(one[["tally"]], argument, FALSE), argument),
         name = name, keys = keys_of(one, name), estimates = kept_estimates(one, argument))
  }, given, names)
  structure(curves, names = names, single = single)
}

#' @export
summary.rocrank_calibration <- function(object, conf.level = NULL, ...) {
  check_no_dots(...)
  curves <- calibrations_of(object, "object")
  level <- check_conf_level(conf.level %||% curves[[1]]$estimates$conf.level)
  table_of <- function(curve) as.data.frame(estimates_table(curve$estimates, level))
  with_heading(each_table(curves, table_of), tallies_in(curves))
}

#' @export
confint.rocrank_calibration <- function(object, parm, level = NULL, ...) {
  check_no_level(...)
  table <- summary(object, level)
  measures <- unique(table$measure)
  if (!missing(parm)) table <- table[table$measure %in% measures[check_parm(parm, measures)], ]
  level <- level %||% calibrations_of(object, "object")[[1]]$estimates$conf.level
  limits_matrix(cbind(table$conf.low, table$conf.high),
                key_label(table, c("score", "group", "measure")), tails_of(level))
}

#' @exportS3Method generics::tidy
tidy.rocrank_calibration <- function(x, conf.level = NULL, ...) {
  if (asks_for_terms(...)) return(term_table(x))
  structure(as.data.frame(summary(x, conf.level)), heading = NULL)
}

#' @export
print.rocrank_calibration <- function(x, ...) {
  curves <- calibrations_of(x, "x")
  for (curve in curves) {
    level <- curve$estimates$conf.level
    cat("Calibration", if (curve$name != "score") paste(" of", curve$name), ", with ",
        format(100 * level), " percent intervals\n", describe_rows(curve$tally), "\n", sep = "")
    table <- as.data.frame(estimates_table(curve$estimates, level))[c(4, 2, 3, 9, 10, 1, 8), -3]
    table[-1] <- lapply(table[-1], sprintf, fmt = "%#.3g")
    print(table, row.names = FALSE)
    if (table$estimate[3] == "NA") {
      cat("No slope fits: the classes do not overlap, or a probability of 0 or 1 is wrong.\n")
    }
    if (length(curves) > 1) cat("\n")
  }
  invisible(x)
}

#' @rdname empirical_calibration
#' @export
as.data.frame.rocrank_calibration <- function(x, row.names = NULL, optional = FALSE, ...,
                                              curve = c("isotonic", "smooth")) {
  make <- calibration_curves()[[check_choice(curve, c("isotonic", "smooth"), "curve")]]
  each_table(calibrations_of(x, "x"), function(one) make(one$tally, one$estimates$conf.level))
}

calibration_curves <- function() list(smooth = smooth_curve, isotonic = isotonic_curve)

# The spline at 101 probabilities across the rows', with the limits of its logit.
smooth_curve <- function(tally, conf.level) {
  model <- calibration_model(tally)
  open <- model$tally$score[model$tally$score > 0 & model$tally$score < 1]
  if (!model$smooth$converged) return(isotonic_curve(tally, conf.level)[-(1:3)])
  at <- unique(seq(min(open), max(open), length.out = 101))
  basis <- cbind(rep(1, length(at)), spline_basis(qlogis(at), model$knots))
  logit <- drop(basis %*% model$smooth$coefficients)
  influence <- fit_influence(model, model$smooth, spline_basis(model$logit, model$knots))
  x <- tally_estimates(model$tally, logit, influence = tcrossprod(influence, basis), pooled = TRUE,
                       kind = "real", keep = FALSE)
  # Where events are few, residuals show too little of the variance that the model itself implies.
  sums <- class_sums(tally)
  weight <- sum(sums$weight^2 / sums$effective) / sum(sums$weight)
  x$corrected <- pmax.int(x$corrected, weight * rowSums(basis %*% model$smooth$covariance * basis))
  limits <- plogis(estimate_limits(x, conf.level))
  new_table(list(predicted = at, observed = plogis(logit), conf.low = limits[, 1],
                 conf.high = limits[, 2]))
}

# The steps of the isotonic curve, from the lowest.
isotonic_curve <- function(tally, conf.level) {
  prob <- as.double(tally$score)
  ends <- hull_ends(tally)
  weight <- run_sums(tally$positives + tally$negatives, ends)
  rate <- tie_rates(pool_ties(tally, ends))
  steps <- list(from = prob[ends], to = prob[c(0, head(ends, -1)) + 1],
                n = weight * rows_per_weight(tally),
                predicted = run_sums(prob * (tally$positives + tally$negatives), ends) / weight,
                observed = rate$estimate)
  # The true curve is taken to rise, so a step's limit binds its neighbours too. A step's
  # error over its standard error has a law of its own, close to Student's on 16 degrees of
  # freedom.
  limits <- estimate_limits(rate, 1 - 2 * pnorm(qt((1 - conf.level) / 2, 16)))
  limits[is.na(limits)] <- (col(limits) - 1)[is.na(limits)]
  new_table(c(lapply(steps, rev), list(conf.low = cummax(rev(limits[, 1])),
                                       conf.high = rev(cummin(limits[, 2])))))
}
