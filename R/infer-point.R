#' Choose a threshold, and describe it
#'
#' Finds points of a ROC curve that a threshold attains; nothing is interpolated. By default the
#' point is Youden's, with the largest `tpr - fpr`. Of equally good points, the one with the
#' strictest threshold is returned.
#'
#' @section Intervals:
#' Rates have Wilson's interval, with half the usual continuity correction, and with sampling
#' weights at their effective size. The likelihood ratios' intervals combine those of their two
#' rates. With `prevalence`, the predictive values' intervals follow from the likelihood ratios'.
#'
#' The intervals hold for a threshold that was fixed in advance. They do **not** allow for its
#' having been chosen on the same rows. Youden's point and the point of least cost look better than
#' they will on new rows, and their intervals cover too seldom, most of all for a weak score.
#' Confirm such a threshold on new rows, or read the simultaneous [roc_band()], which holds for
#' every point at once. For the sensitivity at a given specificity, use the pointwise [roc_band()].
#'
#' @inheritParams partial_auc
#' @param fpr Numbers from 0 to 1. For each, the most sensitive point whose false positive rate is
#'   at most this.
#' @param tpr Numbers from 0 to 1. For each, the most specific point whose true positive rate is at
#'   least this.
#' @param threshold Values of the score's own type, or levels of an ordered score. Each counts
#'   `score >= threshold` as positive, or `score <= threshold` with `direction = "lower"`.
#' @param cost Numbers above 0: the cost of a missed positive over that of a false alarm. For each,
#'   the point of least expected cost. Give at most one of `fpr`, `tpr`, `threshold` and `cost`.
#' @param prevalence A number between 0 and 1: the share of positives where the threshold will be
#'   used, for `cost` and the predictive values. By default it is the sample's.
#' @return A data frame with a row a point.
#' * `threshold`: `NA` for the point that calls nothing positive. It is text if several scores
#'   differ in type.
#' * `fpr`, `tpr`, `ppv`, `npv`: 1 - specificity, sensitivity, and the predictive values.
#' * `tp`, `fp`, `fn`, `tn`: the counts. Sampling weights are rescaled to add up to the rows.
#' * `lr_positive`, `lr_negative`: the likelihood ratios.
#' * With `conf.level`, `fpr.low`, `fpr.high` and so on, for the four rates and the two ratios.
#' * For several curves, `score`.
#' @examples
#' curve <- empirical_roc(am ~ mpg, mtcars)
#' operating_point(curve)
#' operating_point(curve, fpr = c(0.1, 0.25))
#' operating_point(curve, cost = 5, prevalence = 0.1)
#' operating_point(curve, threshold = 20, conf.level = 0.95)
#' @export
operating_point <- function(roc, fpr = NULL, tpr = NULL, threshold = NULL, cost = NULL,
                            prevalence = NULL, conf.level = NULL, ...) {
  check_no_dots(...)
  curves <- curves_of(roc)
  rule <- only_given(fpr = fpr, tpr = tpr, threshold = threshold, cost = cost) %||% "youden"
  if (!is.null(prevalence)) prevalence <- check_number(prevalence, "prevalence", 0, 1, open = TRUE)
  if (!is.null(conf.level)) conf.level <- check_conf_level(conf.level)
  each_table(curves, function(curve) {
    tally <- if (is.null(conf.level)) curve$tally else check_sampled(curve$tally)
    if (rule == "threshold") threshold <- check_threshold(threshold, tally, "threshold")
    cuts <- switch(rule,
      youden = cuts_at_slope(tally, 1),
      cost = cuts_at_slope(tally, 1 / (check_cost(cost) * positive_odds(tally, prevalence))),
      fpr = cuts_at_fpr(tally, check_rates(fpr, "fpr")),
      tpr = cuts_at_tpr(tally_rates(tally), check_rates(tpr, "tpr") - rate_tolerance),
      threshold = cuts_at_threshold(tally, threshold)
    )
    describe_cuts(tally, cuts, threshold, prevalence, conf.level)
  })
}

describe_cuts <- function(tally, cuts, threshold, prevalence, conf.level) {
  positives <- class_split(tally, "positive", cuts)
  negatives <- class_split(tally, "negative", cuts)
  cells <- list(tp = positives$above, fp = negatives$above, fn = positives$below,
                tn = negatives$below)
  measures <- point_measures(cells, prevalence, conf.level)
  estimates <- lapply(measures, `[[`, "estimate")
  limits <- if (!is.null(conf.level)) {
    lapply(measures, function(measure) list(low = measure$conf.low, high = measure$conf.high))
  }
  list2DF(c(
    list(threshold = threshold %||% take(tally_thresholds(tally), cuts + 1)),
    estimates[c("fpr", "tpr", "ppv", "npv")],
    lapply(cells, function(cell) cell$weight * rows_per_weight(tally)),
    estimates[c("lr_positive", "lr_negative")],
    unlist(limits, recursive = FALSE)
  ))
}

point_measures <- function(cells, prevalence, conf.level) {
  rate <- function(events, others) rate_among(cells[[events]], cells[[others]], conf.level)
  measures <- list(
    fpr = rate("fp", "tn"), tpr = rate("tp", "fn"), ppv = rate("tp", "fp"), npv = rate("tn", "fn"),
    lr_positive = rate_ratio(rate("tp", "fn"), rate("fp", "tn")),
    lr_negative = rate_ratio(rate("fn", "tp"), rate("tn", "fp"))
  )
  if (!is.null(prevalence)) {
    posterior <- function(ratio, prior) lapply(ratio, function(x) plogis(log(x) + qlogis(prior)))
    measures$ppv <- posterior(measures$lr_positive, prevalence)
    measures$npv <- posterior(rate_ratio(rate("tn", "fp"), rate("fn", "tp")), 1 - prevalence)
  }
  measures
}
