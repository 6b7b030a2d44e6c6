#' Plot a drift report
#'
#' One panel per column, with each table's share of rows at each value.
#'
#' @param x A result of [drift_report()].
#' @param columns A character vector: the columns to draw. By default those that drifted, six at
#'   most, or else the four with the strongest evidence. Only the first 100 of `x$columns` can be
#'   drawn.
#' @param ... Must be empty.
#' @return `x`, invisibly.
#' @examples
#' set.seed(1)
#' plot(drift_report(iris[51:100, 1:4], iris[101:150, 1:4], B = 199))
#' @export
plot.rocrank_drift <- function(x, columns = NULL, ...) {
  check_no_dots(...)
  report <- check_drift(x, "x")
  known <- names(report$pictures)
  if (length(known) == 0) abort("No column was compared, so there is nothing to plot.")
  named <- intersect(report$columns$column[is_named(report)], known)
  columns <- columns %||% if (length(named) > 0) head(named, 6) else head(known, 4)
  if (!is.character(columns) || length(columns) == 0) {
    abort("`columns` must be names of columns, not ", describe(columns), ".")
  }
  if (!all(columns %in% known)) {
    abort("`columns` names ", listed(backticked(setdiff(columns, known))), ", of which the ",
          "report has no picture. Choose from ", listed(backticked(known)), ".")
  }
  shown <- report$columns[match(columns, report$columns$column), ]
  titles <- sprintf("%s\neffect %.3f%s", shortened(columns, 30), shown$effect, ifelse(
    is.na(shown$p.adjusted), "", paste(", adjusted", format_p_is(shown$p.adjusted))
  ))
  draw_panels(Map(picture_chart, report$pictures[columns], list(report$tables$name), titles))
  invisible(x)
}
