# Draws a chart of R/plot-chart.R with ggplot2.

gg_chart <- function(chart, ..., labels = NULL, col = NULL, lty = NULL) {
  check_no_dots(...)
  chart <- styled_chart(chart, labels, col, lty)
  series <- setNames(chart$series, make.unique(names(chart$series)))
  rows <- function(parts) stack_tables(lapply(Filter(length, parts), list2DF), "score")
  columns <- function(...) do.call(ggplot2::aes, lapply(list(...), as.name))
  scale <- function(make, values) {
    make(name = chart$note, values = setNames(values, names(series)),
         breaks = names(series)[chart$shown], labels = chart$key$legend)
  }
  guide <- if (!is.null(chart$guide)) {
    ggplot2::geom_path(data = list2DF(chart$guide), colour = guide_colour, linetype = "dashed")
  }
  areas <- Map(function(one, colour) {
    lapply(one$areas, function(area) {
      ggplot2::geom_polygon(data = list2DF(area[1:2]), fill = area$fill %||% fill_colour(colour))
    })
  }, unname(series), chart$styles$col)
  marks <- lapply(series, function(one) {
    if (!is.null(one$marks)) modifyList(list(text = character(length(one$marks$x))), one$marks)
  })
  marks <- if (any(lengths(marks) > 0)) {
    marks <- rows(marks)
    list(ggplot2::geom_point(columns(colour = "score"), marks, size = 2, show.legend = FALSE),
         ggplot2::geom_text(columns(colour = "score", label = "text"), marks, size = 3,
                            hjust = mark_side(marks$x), vjust = 1.6, show.legend = FALSE))
  }
  ggplot2::ggplot(rows(lapply(series, series_path)), columns(x = "x", y = "y")) + guide + areas +
    ggplot2::geom_path(columns(colour = "score", linetype = "score")) + marks +
    scale(ggplot2::scale_colour_manual, chart$styles$col) +
    scale(ggplot2::scale_linetype_manual, chart$styles$lty) +
    ggplot2::coord_cartesian(xlim = chart$frame$xlim %||% 0:1, ylim = chart$frame$ylim %||% 0:1) +
    ggplot2::labs(x = chart$frame$xlab, y = chart$frame$ylab) +
    ggplot2::theme_bw() +
    ggplot2::theme(aspect.ratio = 1, legend.direction = "vertical", legend.position = "bottom")
}
