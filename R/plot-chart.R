# A chart describes a plot of curves, which base graphics or ggplot2 then draws. It is a list of
#   axes     xlab and ylab, and any xlim and ylim
#   guide    NULL, or x and y of the line of chance
#   references   NULL, or a named list of further lines, which are grey and in the legend
#   place    those that the legend may take by default, the best first
#   headroom TRUE if the curves may be anywhere, so that a small figure has its legend above them
#   table    NULL, or numbers under the axis: a `title`, their `x`, and `rows` with one a curve
#   colours  NULL, or the default colour of each curve
#   note     NULL, or words above the legend
#   series   a named list with an element a curve: x, which never falls; y; the `type` of line; a
#            `label` for the legend, and any `figures` in that; `areas`, a list of polygons; and
#            `marks` with x, y and text. A polygon has its curve's colour, unless its attribute
#            `grey` is TRUE, and may have an `opacity`.

draw_chart <- function(chart, ..., col = NULL, lty = NULL, lwd = 2, legend = TRUE, labels = NULL) {
  place <- check_legend(legend, chart$place)
  chart <- styled_chart(chart, labels, col, lty, lwd)
  if (identical(chart$labels, "")) place <- NULL
  table <- chart$table
  movable <- isTRUE(legend) && !is.null(place) && !"main" %in% ...names()
  above <- (movable && isTRUE(chart$headroom)) * (length(chart$labels) + length(chart$note))
  open_frame(modifyList(list(xlim = c(0, 1), ylim = c(0, 1)), chart$axes), ...,
             .square = is.null(table), .lines = c(NROW(table$rows) + !is.null(table), above))
  if (!is.null(chart$guide)) draw_guide(chart$guide$x, chart$guide$y)
  draw_series(chart$series, chart$styles)
  if (!is.null(table)) with_context(draw_table(table, chart$styles), "Cannot draw the table")
  with_context(draw_legend(place, chart$labels, chart$styles, chart$note, chart_points(chart),
                           movable), "Cannot draw the legend")
}

# Each row starts with a sample of its curve's line, so that it needs no colour to be read.
draw_table <- function(table, styles) {
  cex <- legend_size()
  shown <- table$x >= par("usr")[1] & table$x <= par("usr")[2]
  inches <- (par("mgp")[1] - is_compact() + 1.7 + cex * 0:nrow(table$rows)) * par("csi")
  y <- grconvertY(grconvertY(0, "npc", "inches") - inches, "inches")
  left <- grconvertX(grconvertX(0, "npc", "inches") - c(2.8, 1) * par("csi"), "inches")
  text(left[1], y[1], table$title, adj = 0, cex = cex, xpd = NA)
  text(rep(table$x[shown], each = nrow(table$rows)), y[-1], format_count(table$rows[, shown]),
       cex = cex, xpd = NA)
  segments(left[1], y[-1], left[2], y[-1], col = styles$col, lty = styles$lty, lwd = 2, xpd = NA)
}

# The chart with its references among the series, and the `labels` and `styles` of them all.
styled_chart <- function(chart, labels, col, lty, lwd = 2) {
  chart$labels <- c(chart_labels(chart, labels), names(chart$references))
  chart$styles <- curve_styles(length(chart$series), col %||% chart$colours, lty, lwd)
  count <- length(chart$references)
  if (count == 0) return(chart)
  grey <- list(col = rep(guide_colour, count), lty = seq_len(count), lwd = rep(1, count))
  chart$styles$lty <- line_types(chart$styles$lty)
  chart$styles <- Map(c, chart$styles, replace(grey, "lty", list(line_types(grey$lty))))
  chart$series <- c(chart$series, lapply(chart$references, c, type = "l"))
  names(chart$series) <- make.unique(names(chart$series))
  chart
}

# Points at even distances along every line and every area's edge, in the units of par("usr").
chart_points <- function(chart) {
  areas <- unlist(lapply(unname(chart$series), `[[`, "areas"), recursive = FALSE)
  paths <- Filter(length, c(lapply(chart$series, series_path), list(chart$guide), areas))
  paths <- lapply(paths, function(path) {
    along <- cumsum(c(0, abs(diff(path$x)) + abs(diff(path$y))))
    if (max(along) == 0) return(path)
    lapply(path, function(values) approx(along, values, n = 500, ties = "ordered")$y)
  })
  lapply(c(x = "x", y = "y"), function(axis) {
    values <- unlist(lapply(paths, `[[`, axis), use.names = FALSE)
    if (par(paste0(axis, "log"))) log10(pmax(values, 0)) else values
  })
}

area_fill <- function(area, colour) {
  fill_colour(if (isTRUE(attr(area, "grey"))) "grey40" else colour, attr(area, "opacity") %||% 0.2)
}

# Added curves skip the first colour, which the plot has used.
add_chart <- function(chart, ..., col = NULL, lty = NULL, lwd = 2) {
  if (dev.cur() == 1) abort("There is no plot to add to. Call plot() first.")
  check_graphical(NULL, ...)
  count <- length(chart$series)
  draw_series(chart$series, curve_styles(count, col %||% plot_colours(count + 1)[-1], lty, lwd),
              ...)
}

chart_labels <- function(chart, labels) {
  if (is.null(labels)) return(unname(vapply(chart$series, `[[`, "", "label")))
  if (!(is.character(labels) || is.expression(labels)) || length(labels) != length(chart$series)) {
    abort("`labels` must be ", counted(length(chart$series), "string"), ", one a curve, not ",
          describe(labels), ".")
  }
  if (inherits(labels, "AsIs")) return(unclass(labels))
  with_figures <- Map(function(label, figures) {
    if (is.null(figures)) return(label)
    if (is.character(label)) series_label(label, figures) else bquote(.(label) ~ (.(figures)))
  }, as.list(labels), lapply(chart$series, `[[`, "figures"))
  unname(if (is.expression(labels)) as.expression(with_figures) else unlist(with_figures))
}

# A name and its figures. A score that came as a bare vector has no name worth showing.
series_label <- function(name, figures) {
  if (!name %in% c("score", "")) return(paste0(name, " (", figures, ")"))
  paste0(toupper(substr(figures, 1, 1)), substring(figures, 2))
}

named_series <- function(name, figures) list(label = series_label(name, figures), figures = figures)

# Areas go first and marks last, so that no curve's shading hides another curve.
draw_series <- function(series, styles, ...) {
  each <- function(draw) with_context(Map(draw, series, seq_along(series)), "Cannot draw the curve")
  each(function(one, k) {
    for (area in one$areas) polygon(area, col = area_fill(area, styles$col[k]), border = NA)
  })
  each(function(one, k) {
    draw_curve(one$x, one$y, type = one$type, col = styles$col[k], lty = styles$lty[k],
               lwd = styles$lwd[k], ...)
  })
  each(function(one, k) if (length(one$marks$x) > 0) draw_marks(one$marks, styles$col[k]))
}

# A label goes below and to the right of its point, where a ROC curve does not pass.
draw_marks <- function(marks, colour) {
  points(marks$x, marks$y, pch = 21, bg = colour, col = "white", cex = 1.4)
  for (k in which(nzchar(marks$text))) {
    text(marks$x[k], marks$y[k], marks$text[k], adj = c(mark_side(marks$x[k]), 1.6), cex = 0.8,
         col = colour)
  }
}

mark_side <- function(x) ifelse(x < 0.85, -0.25, 1)

# The corners of a staircase as a plain line. Type "s" moves across first, and "S" up or down first.
step_path <- function(x, y, type) {
  if (!type %in% c("s", "S")) return(list(x = x, y = y))
  twice <- rep(seq_along(x), each = 2)
  early <- twice[-1]
  late <- head(twice, -1)
  if (type == "s") list(x = x[early], y = y[late]) else list(x = x[late], y = y[early])
}

# A series as a plain line with few enough points to draw.
series_path <- function(series, edges = strip_edges()) {
  kept <- thin_curve(series$x, series$y, edges)
  step_path(series$x[kept], series$y[kept], series$type)
}

check_columns <- function(table, name, columns, maker) {
  if (!is.data.frame(table) || nrow(table) == 0 ||
        !all(vapply(columns, function(column) is.double(table[[column]]), NA)) ||
        !all(is.finite(unlist(unclass(table)[columns])))) {
    abort("`", name, "` must be a table from ", maker, ", with numbers in ",
          listed(backticked(columns)), ".")
  }
}

# The rows of each curve in a stacked table, in order along `column`.
table_series <- function(table, column, make, keys = c("score", "group")) {
  keys <- intersect(keys, names(table))
  key <- if (length(keys) == 0) rep("score", nrow(table)) else key_label(table, keys)
  rows <- split(seq_along(key), factor(key, unique(key)))
  Map(function(rows, name) {
    c(make(take(unclass(table), rows[order(table[[column]][rows])])),
      label = if (length(keys) > 0) name else "")
  }, rows, names(rows))
}
