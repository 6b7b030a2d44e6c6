# Draws a chart of R/plot-chart.R with ggplot2.

gg_chart <- function(chart, labels, ..., col = NULL, lty = NULL) {
  check_no_dots(...)
  chart <- styled_chart(chart, labels, col, lty)
  labels <- chart$labels
  styles <- chart$styles
  scale <- function(make, values) {
    make(name = chart$note, values = setNames(values, names(chart$series)),
         breaks = names(chart$series), labels = labels)
  }
  ggplot2::ggplot(gg_rows(lapply(chart$series, series_path)), gg_columns(x = "x", y = "y")) +
    gg_guide(chart$guide) +
    gg_areas(chart$series, styles) +
    ggplot2::geom_path(gg_columns(colour = "score", linetype = "score")) +
    gg_marks(chart$series) +
    scale(ggplot2::scale_colour_manual, styles$col) +
    scale(ggplot2::scale_linetype_manual, styles$lty) +
    ggplot2::coord_cartesian(xlim = chart$axes$xlim %||% 0:1, ylim = chart$axes$ylim %||% 0:1) +
    ggplot2::labs(x = chart$axes$xlab, y = chart$axes$ylab) +
    ggplot2::theme_bw() +
    ggplot2::theme(aspect.ratio = 1, legend.direction = "vertical",
                   legend.position = if (identical(labels, "")) "none" else "bottom")
}

gg_guide <- function(guide) {
  if (is.null(guide)) return(NULL)
  ggplot2::geom_path(data = list2DF(guide), colour = guide_colour, linetype = "dashed")
}

gg_columns <- function(...) do.call(ggplot2::aes, lapply(list(...), as.name))

gg_rows <- function(parts) stack_tables(lapply(parts, list2DF), "score")

gg_areas <- function(series, styles) {
  unlist(Map(function(one, colour) {
    lapply(one$areas, function(area) {
      ggplot2::geom_polygon(data = list2DF(area), fill = area_fill(area, colour))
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
