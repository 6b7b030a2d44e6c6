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
#' on new ones. Their optimism is estimated by choosing again on 500 halves of the rows, or of the
#' clusters. The halves are always the same, so no seed is needed. `tpr.corrected` and
#' `fpr.corrected` have it taken off, and every interval is for the chosen threshold's rates on new
#' rows. To treat a threshold as fixed in advance, give it as `threshold`.
#'
#' `threshold.low` and `threshold.high` are limits for the threshold that the rule would find in the
#' population: percentiles of the halves' choices, which err on the wide side, or for a given rate
#' Woodruff's interval for a quantile. `NA` means that there is no limit on that side. For the
#' sensitivity at a given specificity, rather than at this threshold, use the pointwise
#' [roc_band()].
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
#' @return A data frame with a row a point.
#' * `threshold`: `NA` for the point that calls nothing positive. It is text if several scores
#'   differ in type.
#' * `fpr`, `tpr`, `ppv`, `npv`: 1 - specificity, sensitivity, and the predictive values.
#' * `tp`, `fp`, `fn`, `tn`: the counts. Sampling weights are rescaled to add up to the rows.
#' * `lr_positive`, `lr_negative`: the likelihood ratios.
#' * With `conf.level`, `fpr.low`, `fpr.high` and so on, for the four rates and the two ratios.
#' * `specificity`, and with `conf.level` its limits.
#' * With `conf.level`, the columns under Intervals that the rule has.
#' * For several curves, `score` or `group`.
#' @seealso [point_test()] to compare points.
#' @examples
#' curve <- empirical_roc(am ~ mpg, mtcars)
#' operating_point(curve, conf.level = 0.95)
#' operating_point(curve, specificity = c(0.9, 0.75))
#' operating_point(curve, cost = 5, prevalence = 0.1)
#' operating_point(curve, threshold = 20, conf.level = 0.95, interval = "clopper-pearson")
#' @export
operating_point <- function(roc, fpr = NULL, tpr = NULL, threshold = NULL, cost = NULL,
                            prevalence = NULL, conf.level = NULL, ..., specificity = NULL,
                            interval = c("adjusted", "wilson", "clopper-pearson")) {
  check_no_dots(...)
  curves <- curves_of(roc)
  only_given(fpr = fpr, tpr = tpr, threshold = threshold, cost = cost, specificity = specificity)
  rule <- list(fpr = given_fpr(fpr, specificity), tpr = tpr, threshold = threshold, cost = cost)
  if (!is.null(prevalence)) prevalence <- check_number(prevalence, "prevalence", 0, 1, open = TRUE)
  if (!is.null(conf.level)) conf.level <- check_conf_level(conf.level)
  settings <- list(prevalence = prevalence, conf.level = conf.level,
                   interval = check_choice(interval, rate_intervals, "interval"))
  if (is.null(threshold)) hint_direction(tallies_in(curves))
  table <- each_table(curves, function(curve) {
    tally <- if (is.null(conf.level)) curve$tally else check_sampled(curve$tally)
    describe_points(tally, find_points(tally, rule, prevalence), settings)
  })
  with_heading(table, tallies_in(curves))
}

# The `cuts`, and what found them: a `threshold`, a `rate` on an `axis`, or the `slopes` of lines.
find_points <- function(tally, rule, prevalence) {
  kind <- do.call(only_given, rule, quote = TRUE) %||% "youden"
  if (kind == "threshold") {
    threshold <- check_threshold(rule$threshold, tally, "threshold")
    return(list(cuts = cuts_at_threshold(tally, threshold), threshold = threshold))
  }
  if (kind %in% c("fpr", "tpr")) {
    rate <- check_rates(rule[[kind]], kind)
    cuts <- switch(kind, fpr = cuts_at_fpr(tally, rate),
                   tpr = cuts_at_tpr(tally_rates(tally), rate - rate_tolerance))
    return(list(cuts = cuts, axis = kind, rate = rate))
  }
  slopes <- 1 / if (kind == "cost") check_cost(rule$cost) * positive_odds(tally, prevalence) else 1
  list(cuts = cuts_at_slope(tally, slopes), slopes = slopes)
}

describe_points <- function(tally, points, settings) {
  positives <- class_split(tally, "positive", points$cuts)
  negatives <- class_split(tally, "negative", points$cuts)
  cells <- list(tp = positives$above, fp = negatives$above, fn = positives$below,
                tn = negatives$below)
  estimates <- lapply(point_measures(cells, settings["prevalence"]), `[[`, "estimate")
  limits <- if (!is.null(settings$conf.level)) {
    point_limits(tally, points, cells, estimates, settings)
  }
  list2DF(c(
    list(threshold = points$threshold %||% take(tally_thresholds(tally), points$cuts + 1)),
    estimates[c("fpr", "tpr", "ppv", "npv")],
    lapply(cells, function(cell) cell$weight * rows_per_weight(tally)),
    estimates[c("lr_positive", "lr_negative")], limits$measures,
    list(specificity = 1 - estimates$fpr), limits$further
  ))
}

# The columns of limits for the `measures`, and `further` ones.
point_limits <- function(tally, points, cells, estimates, settings) {
  conf.level <- settings$conf.level
  if (min(sum(tally$positives), sum(tally$negatives)) < faint_weight) {
    abort("One class's `weights` are under 1e-130, too small for the intervals of a point. ",
          "Rescale them, and give the `prevalence`.")
  }
  effects <- point_effects(tally, points$cuts, estimates, conf.level)
  best <- !is.null(points$slopes)
  choice <- if (best) {
    best_choice(tally, points$cuts, points$slopes, conf.level)
  } else if (!is.null(points$axis)) {
    pair <- cells[rate_cells[[points$axis]]]
    size <- rate_size(pair[[1]], pair[[2]]) / (effects[[points$axis]] %||% 1)
    quantile_choice(tally, points$cuts, points$axis, points$rate, size, conf.level)
  }
  if (!is.null(choice)) cells <- corrected_cells(cells, choice)
  measures <- point_measures(cells, settings, effects)
  limits <- unlist(recursive = FALSE, Map(function(measure, seen) {
    seen <- ifelse(is.na(seen), measure$conf.low, seen)
    list(low = pmin(measure$conf.low, seen), high = pmax(measure$conf.high, seen))
  }, measures, estimates))
  list(measures = limits, further = c(
    list(specificity.low = 1 - limits$fpr.high, specificity.high = 1 - limits$fpr.low),
    if (!is.null(choice)) threshold_limits(tally, choice),
    if (best) list(fpr.corrected = measures$fpr$estimate, tpr.corrected = measures$tpr$estimate)
  ))
}

# Each rate's events, and its other rows.
rate_cells <- list(fpr = c("fp", "tn"), tpr = c("tp", "fn"), ppv = c("tp", "fp"),
                   npv = c("tn", "fn"))

# The design effects of each measure, with a value a cut. NULL for independent rows.
point_effects <- function(tally, cuts, estimates, conf.level) {
  design <- tally_design(tally)
  if (is.null(design)) return(NULL)
  effects <- Map(function(cut, fpr, tpr) {
    cell <- c("tp", "fp", "fn", "tn")[design$class + 2 * (design$place > cut)]
    rates <- vapply(rate_cells, function(pair) {
      among <- which(cell %in% pair)
      mean_effect(cell[among] == pair[1], design, among, conf.level)
    }, 0)
    c(rates, lr_positive = contrast_effect(cut, c(fpr, tpr), design, conf.level),
      lr_negative = contrast_effect(cut, 1 - c(fpr, tpr), design, conf.level))
  }, cuts, estimates$fpr, estimates$tpr)
  as.data.frame(do.call(rbind, effects))
}

point_measures <- function(cells, settings, effects = NULL) {
  rate <- function(pair, measure) {
    rate_among(cells[[pair[1]]], cells[[pair[2]]], settings$conf.level, effects[[measure]] %||% 1,
               settings$interval)
  }
  ratio <- function(a, b, measure) rate_ratio(rate(a, measure), rate(b, measure))
  measures <- c(Map(rate, rate_cells, names(rate_cells)), list(
    lr_positive = ratio(c("tp", "fn"), c("fp", "tn"), "lr_positive"),
    lr_negative = ratio(c("fn", "tp"), c("tn", "fp"), "lr_negative")
  ))
  prevalence <- settings$prevalence
  if (!is.null(prevalence)) {
    posterior <- function(ratio, prior) lapply(ratio, function(x) plogis(log(x) + qlogis(prior)))
    measures$ppv <- posterior(measures$lr_positive, prevalence)
    measures$npv <- posterior(ratio(c("tn", "fp"), c("fn", "tp"), "lr_negative"), 1 - prevalence)
  }
  measures
}
