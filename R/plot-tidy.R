#' Curves as ggplot2 plots and as tidy tables
#'
#' Where ggplot2 is installed, `autoplot()` gives what `plot()` draws, as a plot that can be themed
#' and added to. Where generics is installed (broom loads it), `tidy()` gives any curve, tally or
#' table as a plain data frame, the cells of an [auc_deficit()], and a calibration's measures.
#'
#' @param object A result of [empirical_roc()], [empirical_pr()], [roc_band()], [gains_table()],
#'   [empirical_calibration()] or [net_benefit()].
#' @param x A result of [auc_deficit()]. For the others, see [rocrank-estimates].
#' @param labels `NULL`, or strings: the name of each curve in the legend.
#' @param ... For `autoplot()`, `col` and `lty` as in [plot.rocrank_roc()]. `tidy()` ignores it.
#' @inheritParams plot.rocrank_roc
#' @inheritParams plot.rocrank_gains
#' @inheritParams plot.rocrank_calibration
#' @return `autoplot()` gives a `ggplot`, and `tidy()` a data frame.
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
autoplot.rocrank_pr <- function(object, ..., labels = NULL) gg_chart(pr_chart(object), labels, ...)

#' @rdname rocrank-tidy
#' @exportS3Method ggplot2::autoplot
autoplot.rocrank_band <- function(object, ..., labels = NULL) {
  gg_chart(band_chart(object), labels, ...)
}

#' @rdname rocrank-tidy
#' @exportS3Method ggplot2::autoplot
autoplot.rocrank_gains <- function(object, type = c("gains", "lift"), ..., labels = NULL) {
  gg_chart(gains_chart(object, type), labels, ...)
}

#' @rdname rocrank-tidy
#' @exportS3Method ggplot2::autoplot
autoplot.rocrank_calibration <- function(object, ..., band = NULL,
                                         curve = c("smooth", "isotonic"), labels = NULL) {
  gg_chart(calibration_chart(object, band, curve), labels, ...)
}

#' @rdname rocrank-tidy
#' @exportS3Method ggplot2::autoplot
autoplot.rocrank_net_benefit <- function(object, ..., labels = NULL) {
  gg_chart(benefit_chart(object), labels, ...)
}

#' @rdname rocrank-tidy
#' @exportS3Method generics::tidy
tidy.rocrank_deficit <- function(x, ...) x$cells
