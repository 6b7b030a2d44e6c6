#' Plot ROC curves
#'
#' `plot()` draws one or several curves in a square, with the diagonal and each AUC in the legend.
#' `lines()` adds curves to an open plot. Curves with strict ties are drawn as staircases.
#'
#' @param x A `rocrank_roc` or `rocrank_rocs`, from [empirical_roc()].
#' @param col,lty,lwd Vectors with the colour, line type and width of each curve.
#' @param legend A string such as `"bottomright"`, the place of the legend; or `FALSE` for none.
#' @param ... Graphical arguments such as `main`, `xlab` and `xlim`, for [plot.default()] or
#'   [lines()].
#' @return `x`, invisibly.
#' @examples
#' plot(empirical_roc(am ~ mpg + drat, mtcars))
#' @export
plot.rocrank_roc <- function(x, ..., col = NULL, lty = NULL, lwd = 2, legend = "bottomright") {
  curves <- curves_of(x)
  styles <- curve_styles(length(curves), col, lty, lwd)
  place <- check_legend(legend, "bottomright")
  roc_frame(...)
  draw_rocs(curves, styles)
  draw_legend(place, roc_labels(curves), styles)
  invisible(x)
}

#' @rdname plot.rocrank_roc
#' @export
plot.rocrank_rocs <- plot.rocrank_roc

#' @rdname plot.rocrank_roc
#' @export
lines.rocrank_roc <- function(x, ..., col = NULL, lty = NULL, lwd = 2) {
  curves <- curves_of(x)
  styles <- curve_styles(length(curves), col %||% plot_colours(length(curves) + 1)[-1], lty, lwd)
  draw_rocs(curves, styles, ...)
  invisible(x)
}

#' @rdname plot.rocrank_roc
#' @export
lines.rocrank_rocs <- lines.rocrank_roc

# A named list of curves, from one or several.
curves_of <- function(x) if (inherits(x, "rocrank_rocs")) unclass(x) else setNames(list(x), x$name)

draw_rocs <- function(curves, styles, ...) {
  for (k in seq_along(curves)) {
    curve <- curves[[k]]
    draw_curve(curve$fpr, curve$tpr, type = if (curve$ties == "strict") "s" else "l",
               col = styles$col[k], lty = styles$lty[k], lwd = styles$lwd[k], ...)
  }
}

roc_labels <- function(curves) {
  areas <- sprintf("AUC %.3f", vapply(curves, function(curve) curve$auc, 0))
  if (identical(names(curves), "score")) areas else paste0(names(curves), " (", areas, ")")
}
