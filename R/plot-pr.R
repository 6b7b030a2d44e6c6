#' Plot precision-recall curves
#'
#' Draws the steps whose area is the average precision. The dashed line is the share of positives,
#' which a score with no information would reach; with several curves it is the first one's.
#'
#' @param x A `rocrank_pr` or `rocrank_prs`, from [empirical_pr()].
#' @inheritParams plot.rocrank_roc
#' @inheritSection plot.rocrank_roc Style
#' @return `x`, invisibly.
#' @examples
#' plot(empirical_pr(am ~ mpg + drat, mtcars))
#' lines(empirical_pr(am ~ gear, mtcars), col = "black")
#' @export
plot.rocrank_pr <- function(x, ...) {
  draw_chart(pr_chart(x), ...)
  invisible(x)
}

pr_chart <- function(x) {
  curves <- curves_of(x, "x")
  areas <- vapply(curves, function(curve) tally_average_precision(curve$tally), 0)
  series <- Map(function(curve, area) {
    precision <- tally_precision(curve$tally)
    c(list(x = tally_rates(curve$tally)$tpr, y = c(precision[1], precision), type = "S"),
      named_series(curve$name, sprintf("AP %.3f", area)))
  }, curves, areas)
  chance <- positive_share(curves[[1]]$tally)
  list(axes = list(xlab = "Recall (sensitivity)", ylab = "Precision (positive predictive value)"),
       guide = list(x = 0:1, y = c(chance, chance)), series = series,
       place = union(c("topright", "bottomleft"), legend_places))
}
