#' Choose a threshold, and describe it
#'
#' Finds points of a ROC curve that a threshold attains; nothing is interpolated. By default the
#' point is Youden's, with the largest `tpr - fpr`. Of equally good points, the one with the
#' strictest threshold is returned.
#'
#' @section Intervals:
#' Rates have Wilson's interval, by default with half the usual continuity correction. Sampling
#' weights, clusters and censoring enter through the effective sample size (Korn and Graubard 1998).
#' The likelihood ratios' intervals combine those of their two rates. With `prevalence`, the
#' predictive values' intervals follow from the likelihood ratios'.
#'
#' Youden's point and the point of least cost look better on the rows that chose them than they will
#' on new ones. Their optimism is estimated by choosing again on up to 500 bootstrap samples of the
#' rows, or of the clusters. These are always the same, so no seed is needed. `tpr.corrected` and
#' `fpr.corrected` are the rates less that optimism, and every interval is for the chosen
#' threshold's rates on new rows. To treat a threshold as fixed in advance, give it as `threshold`.
#'
#' `threshold.low` and `threshold.high` are limits for the threshold that the rule would find in the
#' population. They are percentiles of the samples' choices, which err on the wide side; or for a
#' given rate, Woodruff's interval for a quantile. `NA` means that there is no limit on that side,
#' which is always so when a class has under 5 effective rows. For the sensitivity at a given
#' specificity, rather than at this threshold, use the pointwise [roc_band()].
#'
#' @section Binary tests:
#' A score with two values is a binary test, and its only threshold separates them. A 2 x 2 table
#' may be given in place of the curve: see [as_rank_tally()]. To compare tests, use [point_test()].
#'
#' @inheritParams partial_auc
#' @param fpr Numbers from 0 to 1. For each, the most sensitive point whose false positive rate is
#'   at most this.
#' @param tpr Numbers from 0 to 1. For each, the most specific point whose true positive rate is at
#'   least this.
#' @param specificity Numbers from 0 to 1. For each, the most sensitive point that is at least this
#'   specific.
#' @param threshold Values of the score's own type, or levels of an ordered score. Each counts
#'   `score >= threshold` as positive, or `score <= threshold` with `direction = "lower"`.
#' @param cost Numbers above 0: the cost of a missed positive over that of a false alarm. For each,
#'   the point of least expected cost. Give at most one rule: a rate, `threshold` or `cost`.
#' @param prevalence A number between 0 and 1: the share of positives where the threshold will be
#'   used, for `cost` and the predictive values. By default it is the sample's.
#' @param interval A string, the interval for a rate: `"adjusted"`; `"wilson"`, with no continuity
#'   correction; or `"clopper-pearson"`.
#' @return A data frame with one row per point. With `conf.level` it prints each estimate beside its
#'   limits.
#' * `threshold`: `NA` for the point that calls nothing positive. It is text if several scores
#'   differ in type.
#' * `fpr`, `tpr`, `ppv`, `npv`: 1 - specificity, sensitivity, and the predictive values.
#' * `tp`, `fp`, `fn`, `tn`: the counts. Sampling weights are rescaled to add up to the rows.
#' * `lr_positive`, `lr_negative`: the likelihood ratios.
#' * With `conf.level`, `fpr.low`, `fpr.high` and so on, for the four rates and the two ratios.
#' * `specificity`, and with `conf.level` its limits.
#' * With `conf.level` and a chosen threshold, the further columns that Intervals describes.
#' * For several curves, `score` or `group`.
#' @seealso [point_test()] to compare points.
#' @examples
#' curve <- empirical_roc(am ~ mpg, mtcars)
#' operating_point(curve, conf.level = 0.95)
#' operating_point(curve, specificity = c(0.9, 0.75))
#' operating_point(table(test = mtcars$mpg > 20, manual = mtcars$am), conf.level = 0.95)
#' operating_point(curve, cost = 5, prevalence = 0.1)
#' operating_point(curve, threshold = 20, conf.level = 0.95, interval = "clopper-pearson")
#' @export
operating_point <- function(roc, fpr = NULL, tpr = NULL, threshold = NULL, cost = NULL,
                            prevalence = NULL, conf.level = NULL, ..., specificity = NULL,
                            interval = c("adjusted", "wilson", "clopper-pearson")) {
  check_no_dots(...)
  if (!missing(roc) && is.matrix(roc)) roc <- as_rank_tally(roc)
  curves <- curves_of(roc)
  only_given(fpr = fpr, tpr = tpr, threshold = threshold, cost = cost, specificity = specificity)
  rule <- list(fpr = given_fpr(fpr, specificity), tpr = tpr, threshold = threshold, cost = cost)
  if (!is.null(prevalence)) prevalence <- check_number(prevalence, "prevalence", 0, 1, open = TRUE)
  if (!is.null(conf.level)) conf.level <- check_conf_level(conf.level)
  tallies <- tallies_in(curves)
  asked <- list(curves = curves, prevalence = prevalence, about = heading_of(curves, tallies),
                interval = check_choice(interval, rate_intervals, "interval"),
                points = lapply(tallies, find_points, rule, prevalence))
  if (is.null(threshold)) hint_direction(tallies)
  finish_points(list(asked = asked), conf.level)
}

finish_points <- function(x, conf.level) {
  asked <- x$asked
  curves <- tables <- asked$curves
  for (k in seq_along(curves)) {
    found <- describe_points(unclass(curves[[k]]$tally), asked$points[[k]], asked, conf.level)
    tables[[k]] <- found$table
    curves[[k]]["tally"] <- list(found$rates)
  }
  table <- if (attr(curves, "single")) tables[[1]] else stack_tables(tables, curve_keys(curves))
  table <- with_heading(table, about = asked$about, class = "rocrank_points")
  if (is.null(conf.level)) return(table)
  x <- estimate_curves(curves, identity, check = identity)
  x$place <- rep(seq_len(nrow(table)), each = length(x$kind) / nrow(table))
  x[c("asked", "finish", "interval")] <- list(asked, finish_points, asked$interval)
  with_estimates(table, x, conf.level)
}

# The `cuts`, and what found them: a `threshold`, a `rate` on an `axis`, or the `slopes` of lines.
find_points <- function(tally, rule, prevalence) {
  if (!is.null(rule$threshold)) {
    threshold <- check_threshold(rule$threshold, tally, "threshold")
    return(list(cuts = cuts_at_threshold(tally, threshold), threshold = threshold))
  }
  if (!is.null(rule$fpr) || !is.null(rule$tpr)) {
    axis <- if (is.null(rule$tpr)) "fpr" else "tpr"
    rate <- check_rates(rule[[axis]], axis)
    rates <- tally_rates(tally)
    # Of the points that are as sensitive, the first is the most specific.
    least <- if (axis == "tpr") rate - rate_tolerance else
      rates$tpr[findInterval(rate + rate_tolerance, rates$fpr)]
    return(list(cuts = findInterval(least, rates$tpr, left.open = TRUE), axis = axis, rate = rate))
  }
  if (is.null(rule$cost) && length(tally$positives) == 2) return(list(cuts = 1))
  cuts <- slopes <- if (is.null(rule$cost)) 1 else cost_slopes(rule$cost, tally, prevalence)
  for (k in seq_along(cuts)) cuts[k] <- measure_tally(tally, list(slope = slopes[k], cut = 0))[1]
  list(cuts = cuts, slopes = slopes)
}

# The point of least cost is where a line of this slope touches the curve from above.
cost_slopes <- function(cost, tally, prevalence) {
  if (!is_bare_number(cost) || length(cost) == 0 || !all(is.finite(cost) & cost > 0)) {
    abort("`cost` must be finite numbers above 0, not ", describe(cost), ".")
  }
  classes <- if (is.null(prevalence)) tally_totals(tally) else c(prevalence, 1 - prevalence)
  clamped(classes[2] / classes[1] / as.double(cost), 1e-300, 1e300)
}

# The `table` of a tally's points, and with a `conf.level` the estimates of their `rates`.
describe_points <- function(tally, points, settings, conf.level) {
  cuts <- points$cuts
  cells <- class_cells(tally, cuts)
  measures <- point_measures(cells, settings$prevalence)
  table <- c(list(threshold = points$threshold %||% cut_thresholds(tally, cuts)),
             measures[names(point_rates)], lapply(cells, `*`, rows_per_weight(tally)),
             measures[c("lr_positive", "lr_negative")])
  specificity <- list(specificity = 1 - measures$fpr)
  if (is.null(conf.level)) return(list(table = new_table(c(table, specificity))))
  ends <- sort(unique(c(cuts[cuts > 0], length(tally$score))))
  pooled <- pool_ties(check_sampled(tally), ends)
  x <- bind_estimates(lapply(seq_along(cuts), function(k) {
    rates <- cut_rates(pooled, findInterval(cuts[k], ends), point_rates)
    rates$keys <- list(measure = names(point_rates), point = rep(k, 4))
    rates
  }))
  x$interval <- settings$interval
  choice <- point_choice(tally, points, x, conf.level)
  if (!is.null(choice)) x <- without_optimism(x, cells, choice)
  # The limits are for new rows, and are stretched to hold what these rows show.
  limits <- unlist(recursive = FALSE, Map(function(limits, seen) {
    seen <- ifelse(is.na(seen), limits[, 1], seen)
    list(low = pmin(limits[, 1], seen), high = pmax(limits[, 2], seen))
  }, point_limits(x, settings$prevalence, conf.level), measures))
  corrected <- function(rate) x$centre[x$keys$measure == rate]
  table <- c(table, limits, specificity,
             list(specificity.low = 1 - limits$fpr.high, specificity.high = 1 - limits$fpr.low),
             if (!is.null(choice)) threshold_limits(tally, choice),
             if (!is.null(points$slopes)) {
               list(fpr.corrected = corrected("fpr"), tpr.corrected = corrected("tpr"))
             })
  kept <- is.null(settings$prevalence) | x$keys$measure %in% c("fpr", "tpr")
  list(table = new_table(table), rates = replace(some_estimates(x, kept), "interval", NULL))
}

# The weight in each cell of the 2 x 2 table, at each of `cuts`.
class_cells <- function(tally, cuts) {
  positives <- split_sums(tally$positives, cuts)
  negatives <- split_sums(tally$negatives, cuts)
  list(tp = positives$above, fp = negatives$above, fn = positives$below, tn = negatives$below)
}

# Each rate's cell, and the other cell among which it is taken.
point_rates <- list(fpr = c("fp", "tn"), tpr = c("tp", "fn"), ppv = c("tp", "fp"),
                    npv = c("tn", "fn"))

rate_intervals <- c("adjusted", "wilson", "clopper-pearson")

# The estimates of some such `rates` at one cut.
cut_rates <- function(tally, cut, rates) {
  tally <- pool_ties(tally, c(cut, length(tally$positives)))
  cells <- c("tp", "fn", "fp", "tn")
  x <- bind_estimates(lapply(rates, function(pair) {
    rate_estimate(tally, cells == pair[1], cells %in% pair)
  }))
  x$frame <- pmin.int(x$frame, 1)
  x
}

posterior <- function(ratio, prior) plogis(log(ratio) + qlogis(prior))

point_measures <- function(cells, prevalence) {
  positives <- cells$tp + cells$fn
  negatives <- cells$fp + cells$tn
  measures <- list(fpr = cells$fp / negatives, tpr = cells$tp / positives,
                   ppv = cells$tp / (cells$tp + cells$fp), npv = cells$tn / (cells$tn + cells$fn))
  measures$lr_positive <- measures$tpr / measures$fpr
  measures$lr_negative <- cells$fn / positives / (cells$tn / negatives)
  if (!is.null(prevalence)) {
    measures$ppv <- posterior(measures$lr_positive, prevalence)
    measures$npv <- posterior(1 / measures$lr_negative, 1 - prevalence)
  }
  if (!anyNA(measures, recursive = TRUE)) return(measures)
  lapply(measures, function(values) replace(values, is.nan(values), NA))
}

# A matrix of limits for each measure. A ratio's are Fieller's, with each rate's variance recovered
# from its own limit on the side that matters (Donner and Zou 2012).
point_limits <- function(x, prevalence, conf.level) {
  all <- cbind(estimate_limits(replace(x, "estimate", list(x$centre)), conf.level), x$centre)
  limits <- split.data.frame(all, factor(x$keys$measure, names(point_rates)))
  correlation <- if (all(x$frame > 0)) 0 else vapply(which(x$keys$measure == "fpr"), function(k) {
    pair <- covariance_of(some_estimates(x, k + 0:1))
    if (isTRUE(pair[1, 2] != 0)) pair[1, 2] / sqrt(pair[1, 1] * pair[2, 2]) else 0
  }, 0)
  lower <- function(a, b) {
    top <- a[, 1] * (2 * a[, 3] - a[, 1])
    bottom <- b[, 2] * (2 * b[, 3] - b[, 2])
    product <- a[, 3] * b[, 3] - correlation * (a[, 3] - a[, 1]) * (b[, 2] - b[, 3])
    ifelse(top > 0, top / (product + sqrt(pmax(product^2 - top * bottom, 0))), 0)
  }
  ratio <- function(a, b) cbind(lower(a, b), 1 / lower(b, a))
  other <- function(rate) 1 - rate[, c(2, 1, 3), drop = FALSE]
  limits$lr_positive <- ratio(limits$tpr, limits$fpr)
  limits$lr_negative <- ratio(other(limits$tpr), other(limits$fpr))
  if (!is.null(prevalence)) {
    limits$ppv <- posterior(limits$lr_positive, prevalence)
    limits$npv <- posterior(1 / limits$lr_negative[, 2:1, drop = FALSE], 1 - prevalence)
  }
  limits
}

point_words <- c(threshold = "threshold", tpr = "sensitivity (tpr)", specificity = "specificity",
                 ppv = "positive predictive value", npv = "negative predictive value",
                 lr_positive = "positive likelihood ratio",
                 lr_negative = "negative likelihood ratio")

#' @export
print.rocrank_points <- function(x, digits = 3, ...) {
  level <- attr(x, "estimates")$conf.level
  if (is.null(level) || !all(c(names(point_words), "tp") %in% names(x))) return(NextMethod())
  digits <- check_whole(digits, "digits", 1, 22)
  writeLines(encodeString(as.character(attr(x, "heading"))))
  for (k in seq_len(min(nrow(x), 6))) {
    point <- take(c(x), k)
    shown <- function(name, end) {
      value <- point[[paste0(name, end)]]
      if (is.null(value)) "" else format(value, digits = digits + 3 * (name == "threshold"))
    }
    column <- function(end) vapply(names(point_words), shown, "", end)
    counts <- format(unlist(point[c("tp", "fp", "fn", "tn")]), digits = digits, trim = TRUE)
    cat("\n", if (length(label <- key_label(point)) > 0) paste0(label, ": "),
        paste(names(counts), counts, collapse = ", "), "\n", sep = "")
    table <- list(point_words, column(""), column(".low"), column(".high"))
    writeLines(table_lines(setNames(table, c("", "estimate", limit_names(tails_of(level))))))
    if (!is.null(point$tpr.corrected)) {
      cat("The threshold was chosen on these rows. On new ones, expect a sensitivity of ",
          shown("tpr", ".corrected"), "\nand a specificity of ",
          format(1 - point$fpr.corrected, digits = digits), ". The limits allow for that.\n",
          sep = "")
    }
  }
  print_more(nrow(x) - 6, "point", where = "as.data.frame()")
  invisible(x)
}
