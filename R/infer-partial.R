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
#' @return A number, or a named vector with one a curve. With `conf.level`, a data frame with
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
