# Pictures of how a model was checked: its importances and its cross-validation.

#' @rdname plot.rocrank_strata
#' @export
plot.rocrank_importance <- function(x, ..., most = 20) {
  if (!is.numeric(x[["importance"]]) || !is.character(x[["column"]]) || nrow(x) == 0) {
    abort("`x` must have rows, with `column` and `importance`. Plot the whole table.")
  }
  shown <- head(x, check_whole(most, "most"))
  places <- rev(seq_len(nrow(shown)))
  open_frame(list(xlim = range(0, shown$importance), ylim = range(places) + c(-0.5, 0.5), ylab = "",
                  xlab = attr(x, "measure") %||% "Importance", yaxt = "n", bty = "n"), ...,
             .names = shown$column)
  rect(0, places - 0.35, shown$importance, places + 0.35, col = plot_colours(1), border = NA)
  invisible(x)
}

#' @rdname plot.rocrank_strata
#' @export
plot.rocrank_cv <- function(x, ...) {
  roc_frame(...)
  styles <- curve_styles(1, fill_colour(plot_colours(1), 0.6), lwd = 1.5)
  for (tally in fold_tallies(x)[!is.na(x$folds$auc)]) {
    rates <- tally_rates(tally)
    draw_curve(rates$fpr, rates$tpr, col = styles$col, lwd = styles$lwd)
  }
  draw_legend("bottomright", sprintf("Each fold (mean AUC %.3f)", x$auc), styles)
  invisible(x)
}
