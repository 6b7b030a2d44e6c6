#' Plot a drift report
#'
#' One panel a column, with each table's share of rows at each value.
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
  shown <- report$columns[plotted_drift_rows(report, columns), ]
  old <- par(c("mfrow", "cex", "mar", "oma"))
  on.exit(par(old))
  par(mfrow = rev(n2mfrow(nrow(shown))), mar = c(4, 3.5, 3, 1), oma = c(0, 0, 1.5, 0))
  titles <- sprintf("%s\neffect %.3f%s", shortened(shown$column, 30), shown$effect, ifelse(
    is.na(shown$p.adjusted), "", paste(", adjusted", format_p_is(shown$p.adjusted))
  ))
  with_context(Map(draw_column_picture, report$pictures[shown$column], main = titles),
               "Cannot draw the plot")
  legend(grconvertX(0.5, "ndc"), grconvertY(1, "ndc"), report$tables$name, fill = plot_colours(2),
         border = NA, bty = "n", horiz = TRUE, xjust = 0.5, xpd = NA)
  invisible(x)
}

plotted_drift_rows <- function(report, columns) {
  known <- names(report$pictures)
  if (length(known) == 0) abort("No column was compared, so there is nothing to plot.")
  if (is.null(columns)) {
    rows <- match(known, report$columns$column)
    drifted <- rows[is_named(report)[rows]]
    return(if (length(drifted) > 0) head(drifted, 6) else head(rows, 4))
  }
  if (!is.character(columns) || length(columns) == 0) {
    abort("`columns` must be names of columns, not ", describe(columns), ".")
  }
  if (!all(columns %in% known)) {
    abort("`columns` names ", listed(backticked(setdiff(columns, known))), ", of which the ",
          "report has no picture. Choose from ", listed(backticked(known)), ".")
  }
  match(columns, report$columns$column)
}
