#' Curves as ggplot2 plots, as added lines and as tidy tables
#'
#' Where ggplot2 is installed, `autoplot()` gives what `plot()` draws, as a plot that can be themed
#' and added to. `lines()` adds a curve to an open plot. Where generics is installed (broom loads
#' it), `tidy()` gives any curve, tally or table as a plain data frame, and the cells of an
#' [auc_deficit()].
#'
#' @param object,x A result of [empirical_roc()], [empirical_pr()], [roc_band()], [gains_table()],
#'   [empirical_calibration()], [net_benefit()], or [auc_test()] with several horizons.
#' @param type,band,curve As in the result's own `plot()` method, where that has them.
#' @param labels `NULL`, or strings: the name of each curve in the legend.
#' @param ... `col` and `lty`, as in [plot.rocrank_roc()]. `tidy()` ignores it.
#' @inheritParams plot.rocrank_roc
#' @return `autoplot()` gives a `ggplot`, `lines()` gives `x` invisibly, and `tidy()` a data frame.
#' @examples
#' curves <- empirical_roc(am ~ mpg + drat, mtcars)
#' if (requireNamespace("ggplot2", quietly = TRUE)) ggplot2::autoplot(curves, mark = TRUE)
#' if (requireNamespace("generics", quietly = TRUE)) head(generics::tidy(curves))
#' @name rocrank-tidy
NULL

#' @rdname rocrank-tidy
#' @exportS3Method ggplot2::autoplot
autoplot.rocrank_roc <- function(object, ..., band = FALSE, interval = FALSE, conf.level = 0.95,
                                 shade_fpr = NULL, shade_tpr = NULL, mark = FALSE, labels = NULL) {
  gg_chart(roc_chart(object, band, interval, conf.level, shade_fpr, shade_tpr, mark), labels, ...)
}

#' @rdname rocrank-tidy
#' @exportS3Method ggplot2::autoplot
autoplot.rocrank_estimates <- function(object, type = NULL, ..., band = NULL, curve = NULL,
                                       labels = NULL) {
  gg_chart(chart_of(object, FALSE, type = type, band = band, curve = curve), labels, ...)
}

#' @rdname rocrank-tidy
#' @export
lines.rocrank_estimates <- function(x, type = NULL, ..., band = NULL, curve = NULL) {
  add_chart(chart_of(x, TRUE, type = type, band = band, curve = curve), ...)
  invisible(x)
}

# The chart of each class of result, and of one that is `added` to a plot.
charts <- list(
  rocrank_pr = function(x, added) pr_chart(x),
  rocrank_band = function(x, added) band_chart(x),
  rocrank_gains = function(x, added, type = "gains") gains_chart(x, type),
  rocrank_strategy = function(x, added, type = "bad_rate") strategy_chart(x, type),
  rocrank_net_benefit = function(x, added) benefit_chart(x, !added),
  rocrank_auc_over_time = function(x, added, band = "simultaneous") horizons_chart(x, band),
  rocrank_calibration = function(x, added, band = if (added) FALSE, curve = "smooth") {
    calibration_chart(x, band, curve, !added)
  }
)

chart_of <- function(x, added, ...) {
  make <- charts[[match(TRUE, names(charts) %in% class(x))]] %||%
    abort("This result is no curve. plot() draws its estimates.")
  given <- Filter(Negate(is.null), list(...))
  do.call(check_no_dots, given[!names(given) %in% names(formals(make))], quote = TRUE)
  do.call(make, c(list(x, added), given), quote = TRUE)
}

#' @rdname rocrank-tidy
#' @exportS3Method generics::tidy
tidy.rocrank_deficit <- function(x, ...) x$cells
