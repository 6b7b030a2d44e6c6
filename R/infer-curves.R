#' Summaries of curves
#'
#' `summary()` of a ROC or precision-recall curve, or of a tally, gives its row of [rank_summary()].
#'
#' @param object A result of [empirical_roc()], [empirical_pr()] or [rank_tally()].
#' @param conf.level A number between 0 and 1.
#' @param ... Must be empty.
#' @return A data frame with one row per curve. The AUC of a curve with strict ties, of a hull or of
#'   an [optimal_roc()] has no interval.
#' @examples
#' summary(empirical_roc(am ~ mpg + drat, mtcars))
#' @aliases summary.rocrank_roc
#' @export
summary.rocrank_curve <- function(object, conf.level = 0.95, ...) {
  check_no_dots(...)
  curves <- curves_of(object, "object")
  tallies <- tallies_in(curves)
  strict <- vapply(curves, is_staircase, NA)
  untested <- strict | !vapply(tallies, is_sampled, NA)
  x <- estimate_curves(curves, tally_summary, check = identity)
  warn_unmeasured(some_estimates(x, !untested))
  x$estimate[strict] <- vapply(tallies[strict], tally_auc, 0, "strict")
  x$variance[untested] <- x$corrected[untested] <- NA
  x$about <- heading_of(curves)
  table <- summary_table(x, check_conf_level(conf.level), FALSE)
  if (any(strict)) table$gini[strict] <- NA
  table
}

#' @export
summary.rocrank_tally <- summary.rocrank_curve

# The AUC of each curve or tally. With a number of replicates `B`, it is drawn again.
curve_aucs <- function(object, name, B = NULL, threads = 1L) {
  if (inherits(object, "rocrank_pr")) {
    abort("A precision-recall curve has no interval of its own. summary() gives that of its AUC, ",
          "and operating_point() those of the precision and the recall at a threshold.")
  }
  curves <- curves_of(object, name)
  if (any(vapply(curves, is_staircase, NA))) {
    abort("The interval is for the AUC that counts a tie as one half. Make the curve with ",
          "`ties = \"half\"`.")
  }
  x <- estimate_curves(curves, function(tally) {
    x <- tally_auc_estimate(tally)
    if (is.null(B)) x else with_bootstrap(c(x, list(tally = list(tally))), auc_measure, B, threads)
  })
  replace(x, "measure", "AUC")
}

#' @rdname rocrank-estimates
#' @export
confint.rocrank_curve <- function(object, parm, level = 0.95,
                                  interval = c("logit", "wald", "bootstrap"), B = 2000,
                                  threads = NULL, ...) {
  check_no_level(...)
  settings <- test_settings(interval, "two.sided", check_conf_level(level, "level"), B)
  x <- curve_aucs(object, "object", if (settings$interval == "bootstrap") settings$B,
                  check_threads(threads))
  x$interval <- settings$interval
  warn_unmeasured(x)
  if (x$interval != "logit") for (k in seq_along(x$estimate)) warn_unsafe(some_estimates(x, k))
  limits_matrix(estimate_limits(x, level), if (x$single) "AUC" else names(curves_of(object)),
                tails_of(level), parm)
}

#' @export
confint.rocrank_tally <- confint.rocrank_curve

#' @export
coef.rocrank_tally <- function(object, ...) coef.rocrank_estimates(object, ...)

#' @export
vcov.rocrank_tally <- function(object, ...) vcov.rocrank_estimates(object, ...)

#' @exportS3Method generics::tidy
tidy.rocrank_tally <- function(x, ...) as.data.frame(x)

#' The convex hull of a ROC curve
#'
#' Pools neighbouring scores until the share of positives falls at every step down the ranking. The
#' corners that remain are the only thresholds worth using, whatever the costs and the prevalence.
#'
#' The pooling follows the sample's noise, so the hull's AUC flatters the score. Intervals and tests
#' on a hull are therefore refused: compute them on the curve itself.
#'
#' @param roc A curve from [empirical_roc()] or a tally from [rank_tally()], or a list of them.
#' @param ... Must be empty.
#' @return A `rocrank_roc`, or for several curves a `rocrank_rocs`. It is a broken line, also for a
#'   curve with strict ties.
#' @seealso [operating_point()] to pick one of the corners.
#' @examples
#' curve <- empirical_roc(am ~ mpg, mtcars)
#' as.data.frame(roc_hull(curve))
#' plot(c(mpg = curve, hull = roc_hull(curve)))
#' @export
roc_hull <- function(roc, ...) {
  check_no_dots(...)
  curves <- curves_of(roc)
  hint_direction(tallies_in(curves))
  each_result(curves, function(curve, name) {
    tally <- pool_ties(curve$tally, hull_ends(curve$tally))
    tally$hull <- TRUE
    with_keys(new_roc(tally, name), curve)
  }, "rocrank_rocs")
}

# One message for the scores of `tallies` whose AUC is under one half beyond doubt. It is for
# results that are of no use when the score runs the wrong way. The direction is never guessed.
hint_direction <- function(tallies, names = base::names(tallies), remedy = NULL) {
  reversed <- vapply(tallies, function(tally) {
    isTRUE(tally_auc(tally) < 0.5 && tally_auc_interval(tally)[["high"]] < 0.5)
  }, NA)
  if (!any(reversed)) return(invisible())
  other <- setdiff(c("higher", "lower"), tallies[reversed][[1]]$direction)[1]
  areas <- sprintf("%s (%.2f)", backticked(names[reversed]),
                   vapply(tallies[reversed], tally_auc, 0))
  message("The AUC is clearly under 0.5 for ", listed(areas), ". ", remedy %||%
            paste0("If ", other, " scores mean positive, set `direction = \"", other, "\"`."))
}

#' The area under part of a ROC curve
#'
#' With `fpr`, the area under the curve between two false positive rates. With `tpr`, the area to
#' the right of the curve between two true positive rates. A curve with strict ties gives the area
#' of its staircase.
#'
#' McClish's standardised area is `(1 + (area - chance) / (most - chance)) / 2`, where `chance` is
#' the diagonal's area in the region and `most` is the region's. It is 1 for a perfect curve and one
#' half for the diagonal. Below the diagonal it is less than one half, and may be negative.
#'
#' @section The interval:
#' It is the default one of [auc_test()], over the range from 0 to the region's width. It is wide
#' when the region holds only a few rows of one class.
#'
#' @inheritParams roc_hull
#' @param fpr,tpr Two rising numbers from 0 to 1: the region. Give one of the two. One number stands
#'   for `c(0, fpr)` or `c(tpr, 1)`.
#' @param specificity Numbers from 0 to 1, in place of `fpr`: 0.9 or `c(0.9, 1)` is
#'   `fpr = c(0, 0.1)`.
#' @param standardize Logical: whether to give McClish's standardised area.
#' @param conf.level `NULL`, or a number between 0 and 1: the level of an interval.
#' @return A number, or a named vector with one per curve. With `conf.level`, a data frame with
#'   `estimate`, `conf.low` and `conf.high`, and for several curves `score`.
#' @seealso [plot.rocrank_roc()] to shade the area, and [auc_test()] to compare areas.
#' @examples
#' curve <- empirical_roc(am ~ mpg, mtcars)
#' partial_auc(curve, fpr = c(0, 0.2))
#' partial_auc(curve, tpr = c(0.8, 1), standardize = TRUE, conf.level = 0.95)
#' @export
partial_auc <- function(roc, fpr = NULL, tpr = NULL, standardize = FALSE, conf.level = NULL, ...,
                        specificity = NULL) {
  check_no_dots(...)
  curves <- curves_of(roc)
  region <- check_region(fpr = fpr, tpr = tpr, specificity = specificity)
  if (is.null(region)) abort("Give the region as `fpr` or `tpr`, such as `fpr = c(0, 0.1)`.")
  rescale <- if (check_flag(standardize, "standardize")) mcclish else function(area, region) area
  if (is.null(conf.level)) {
    areas <- vapply(curves, area_within, 0, region, USE.NAMES = !attr(curves, "single"))
    return(note_dropped(rescale(areas, region), dropped_from(curves)))
  }
  ties <- unique(vapply(curves, `[[`, "", "ties"))
  if (length(ties) > 1) abort("The curves count ties in different ways. Give one kind at a time.")
  x <- estimate_curves(curves, function(tally) partial_estimate(tally, region, ties, rescale))
  warn_unmeasured(x)
  keys <- if (!x$single) c(x$keys, x$by)
  columns <- list(estimate = x$estimate, conf.low = x$low, conf.high = x$high)
  table <- with_heading(keyed_table(keys, columns, FALSE), about = heading_of(curves))
  with_limits(table, c(x, measure = "partial AUC"), check_conf_level(conf.level))
}

# A row of the class that bounds the region moves the area as if only those inside were sampled.
# `rescale(area, region)` is linear.
partial_estimate <- function(tally, region, ties = "half", rescale = function(area, region) area) {
  request <- area_request(list(tally = tally, ties = ties), region)
  stretch <- rescale(1, region) - rescale(0, region)
  influence <- .Call(C_partial_influence, request) * stretch
  turned <- if (region$mirrored) rev else identity
  x <- tally_estimates(tally, rescale(.Call(C_measure_tally, request), region),
                       range = rescale(partial_range(region), region),
                       influence = turned(influence), reach = turned(c(1, 1 / diff(region$range))))
  if (is.na(x$variance)) return(x)
  # The few rows in a narrow region cannot show what one more at its start would take off the area,
  # so the interval allows for half of that loss.
  rates <- tally_rates(request$tally)
  heights <- height_at(rates$fpr, rates$tpr, request$measure$range) * (request$measure$range > 0)
  lost <- stretch * diff(heights) / class_sums(request$tally)$effective[2]
  x$corrected <- x$corrected + lost^2 * (1 - diff(region$range)) / 4
  x
}
