#' Curves as ggplot2 plots and as tidy tables
#'
#' Where ggplot2 is installed, `autoplot()` gives what `plot()` draws, as a plot that can be themed
#' and added to. Where generics is installed (broom loads it), `tidy()` gives a curve's or a tally's
#' `as.data.frame()`, and the cells of an [auc_deficit()]. Tests are of class `htest`, which broom
#' tidies itself.
#'
#' @param object A result of [empirical_roc()], [empirical_pr()], [roc_band()] or [gains_table()].
#' @param x A result of [empirical_roc()], [empirical_pr()], [rank_tally()] or [auc_deficit()].
#' @param labels `NULL`, or strings: the legend's text for each curve.
#' @param ... Nothing more is taken.
#' @inheritParams plot.rocrank_roc
#' @inheritParams plot.rocrank_gains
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

#' @exportS3Method ggplot2::autoplot
autoplot.rocrank_rocs <- autoplot.rocrank_roc

#' @rdname rocrank-tidy
#' @exportS3Method ggplot2::autoplot
autoplot.rocrank_pr <- function(object, ..., labels = NULL) gg_chart(pr_chart(object), labels, ...)

#' @exportS3Method ggplot2::autoplot
autoplot.rocrank_prs <- autoplot.rocrank_pr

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
#' @exportS3Method generics::tidy
tidy.rocrank_roc <- function(x, ...) {
  check_no_dots(...)
  each_table(curves_of(x, "x"), as.data.frame)
}

#' @exportS3Method generics::tidy
tidy.rocrank_rocs <- tidy.rocrank_roc

#' @exportS3Method generics::tidy
tidy.rocrank_pr <- function(x, ...) {
  check_no_dots(...)
  as.data.frame(x)
}

#' @exportS3Method generics::tidy
tidy.rocrank_prs <- tidy.rocrank_pr

#' @exportS3Method generics::tidy
tidy.rocrank_tally <- tidy.rocrank_pr

#' @exportS3Method generics::tidy
tidy.rocrank_deficit <- function(x, ...) {
  check_no_dots(...)
  check_deficit(x)$cells
}

gg_chart <- function(chart, labels, ...) {
  check_no_dots(...)
  labels <- chart_labels(chart, labels)
  styles <- curve_styles(length(labels))
  scale <- function(make, values) {
    make(name = chart$note, values = setNames(values, names(chart$series)),
         breaks = names(chart$series), labels = labels)
  }
  ggplot2::ggplot(gg_rows(lapply(chart$series, series_path)), gg_columns(x = "x", y = "y")) +
    ggplot2::geom_path(data = list2DF(chart$guide), colour = guide_colour, linetype = "dashed") +
    gg_areas(chart$series, styles) +
    ggplot2::geom_path(gg_columns(colour = "score", linetype = "score")) +
    gg_marks(chart$series) +
    scale(ggplot2::scale_colour_manual, styles$col) +
    scale(ggplot2::scale_linetype_manual, styles$lty) +
    ggplot2::coord_cartesian(xlim = 0:1, ylim = chart$axes$ylim %||% 0:1) +
    ggplot2::labs(x = chart$axes$xlab, y = chart$axes$ylab) +
    ggplot2::theme_bw() +
    ggplot2::theme(aspect.ratio = 1, legend.direction = "vertical",
                   legend.position = if (identical(labels, "")) "none" else "bottom")
}

gg_columns <- function(...) do.call(ggplot2::aes, lapply(list(...), as.name))

gg_rows <- function(parts) stack_tables(lapply(parts, list2DF), "score")

gg_areas <- function(series, styles) {
  unlist(Map(function(one, colour) {
    lapply(one$areas, function(area) {
      ggplot2::geom_polygon(data = list2DF(area), fill = fill_colour(colour))
    })
  }, unname(series), styles$col), recursive = FALSE)
}

gg_marks <- function(series) {
  marks <- Filter(length, lapply(series, `[[`, "marks"))
  if (length(marks) == 0) return(NULL)
  marks <- gg_rows(marks)
  list(ggplot2::geom_point(gg_columns(colour = "score"), marks, size = 2, show.legend = FALSE),
       ggplot2::geom_text(gg_columns(colour = "score", label = "text"), marks, size = 3,
                          hjust = mark_side(marks$x), vjust = 1.6, show.legend = FALSE))
}
