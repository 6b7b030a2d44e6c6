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
    tally <- pool_blocks(curve$tally, hull_ends(curve$tally))
    tally$hull <- TRUE
    with_keys(new_roc(tally, name), curve)
  }, "rocrank_rocs")
}
