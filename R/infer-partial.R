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
#' Each limit is the area after the rows' weights have been tilted, in the direction that moves the
#' area most, by the normal quantile's number of standard errors. A third of a row of each class is
#' first added at the end of the ranking that favours that limit, so a perfect curve has an interval
#' too. No random numbers are drawn. The interval is wider than it need be when the region holds
#' only a few rows of one class, or the curve is close to perfect in it. Clusters and censoring
#' enter through the area's design effect.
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
  region <- given_region(fpr, tpr, specificity)
  if (is.null(region)) abort("Give the region as `fpr` or `tpr`, such as `fpr = c(0, 0.1)`.")
  rescale <- if (check_flag(standardize, "standardize")) mcclish else function(area, region) area
  if (is.null(conf.level)) {
    areas <- vapply(curves, area_within, 0, region, USE.NAMES = !attr(curves, "single"))
    return(note_dropped(rescale(areas, region), dropped_from(curves)))
  }
  conf.level <- check_conf_level(conf.level)
  table <- each_table(curves, function(curve) {
    list2DF(as.list(rescale(area_interval(curve, region, conf.level), region)))
  })
  with_heading(table, tallies_in(curves))
}

area_interval <- function(curve, region, conf.level) {
  curve$tally <- without_faint_class(check_sampled(curve$tally))
  request <- area_request(curve, region)
  area <- .Call(C_partial_area, request)
  if (min(sum(positive_rows(curve$tally)), sum(negative_rows(curve$tally))) < 2) {
    warn("`", curve$name, "` has a class with one row, so its interval is NA.")
    return(c(estimate = area, conf.low = NA, conf.high = NA))
  }
  warn_few_rows(curve$tally, "for a partial area")
  design <- tally_design(curve$tally)
  if (!is.null(design)) {
    values <- row_values(partial_influence(curve$tally, region), design) /
      class_sums(curve$tally)$weight[design$class]
    request$tally <- with_effect(request$tally, design_effect(values, design, conf.level))
  }
  limit <- function(z) .Call(C_partial_limit, c(request, z = z))
  z <- normal_quantile(conf.level)
  c(estimate = area, conf.low = min(area, limit(-z)), conf.high = max(area, limit(z)))
}
