# Every plot is described by a chart, which draw_chart() draws. ggplot2 can draw those of curves. A
# chart is a list, in which all but `frame` may be left out:
#   frame       arguments of plot.default(). By default both axes run from 0 to 1
#   square      TRUE for a square plot
#   ticks       arguments of axis() for the `bottom`, `left` or `right`, in place of its own ticks
#   guide       x and y of the dashed line of chance
#   boxes       the `left`, `bottom`, `right`, `top` and `fill` of rectangles, and any `text`
#   layers      further things to draw, each a list of a function and its arguments
#   series      a named list with an element a curve: x, which never falls; y; any `type` of steps;
#               a `label` for the legend, and any `figures` in that; `areas`, which are polygons
#               with x, y and perhaps their own `fill`; and `marks` with x, y and any text. A series
#               with a `pch` has that symbol in the legend, and needs no points
#   col, lty    the default style of each series
#   references  a named list of further lines, which are grey and in the legend
#   place       those that the legend may take by default, the best first
#   note        words above the legend
#   headroom    TRUE if the curves may be anywhere. Then even a short legend gets room above them
#   table       numbers under the axis: a `title`, their `x`, and `rows` with one per curve

draw_chart <- function(chart, ..., col = NULL, lty = NULL, lwd = 2, legend = TRUE, labels = NULL) {
  place <- check_legend(legend, chart$place %||% legend_places)
  chart <- styled_chart(chart, labels, col, lty, lwd)
  if (length(chart$key$legend) == 0) place <- NULL
  if (!is.null(col) && length(chart$series) == 0 && !is.null(chart$boxes)) chart$boxes$fill <- col
  movable <- isTRUE(legend) && !is.null(place) && !"main" %in% c(...names(), names(chart$frame))
  crowded <- isTRUE(chart$headroom) || any(nchar(paste(c(chart$key$legend, chart$note))) > 30)
  above <- (movable && crowded) * (length(chart$key$legend) + length(chart$note))
  with_context({
    open_frame(chart, above, ...)
    if (!is.null(chart$boxes)) do.call(draw_boxes, chart$boxes)
    if (!is.null(chart$guide)) draw_guide(chart$guide$x, chart$guide$y)
    for (layer in chart$layers) do.call(layer[[1]], layer[-1])
    draw_series(chart$series, chart$styles)
    if (!is.null(chart$table)) draw_table(chart$table, chart$styles)
    if (!is.null(place)) draw_legend(place, chart$key, chart$note, chart_points(chart), movable)
  }, "Cannot draw the plot")
}

# `...` goes to each of the charts, or to the `.first` alone.
draw_panels <- function(charts, ..., .first = FALSE) {
  if (length(charts) > 1) {
    old <- par(c("mfrow", "cex", "mex", "mar", "mgp"))
    on.exit(par(old))
    titled <- !is.null(charts[[1]]$frame$main) || "main" %in% ...names()
    # Two panels stand side by side, unless the device is tall.
    shape <- par("din")[1] / par("din")[2] * (1 + (length(charts) == 2))
    par(mfrow = n2mfrow(length(charts), asp = shape))
    par(cex = par("cex") * min(1, max(par("din")) / 6), mar = c(3.6, 4, 1 + 2 * titled, 1),
        mgp = c(2.4, 0.7, 0))
  }
  draw_chart(charts[[1]], ...)
  for (chart in charts[-1]) if (.first) draw_chart(chart) else draw_chart(chart, ...)
}

# A chart with a row for each of `names` from the top down, at the heights 1, 2, 3 and so on. Any
# `notes` stand on the right. Each row may have a bar that ends at `bars`.
rows_chart <- function(names, frame, notes = NULL, bars = NULL, fill = plot_colours(1)) {
  at <- seq_along(names)
  side <- function(labels) list(at = at, labels = labels, tick = FALSE, hadj = 0, gap.axis = -1)
  frame <- c(frame, list(ylim = c(length(at) + 0.5, 0.5), ylab = "", bty = "n"))
  list(frame = c(frame, if (is.null(frame$xlim)) list(xlim = range(0, bars))),
       ticks = list(left = side(names), right = if (!is.null(notes)) side(notes)),
       boxes = if (!is.null(bars)) bar_boxes(0, bars, at, fill))
}

bar_boxes <- function(from, to, at, fill, width = 0.75) {
  list(left = from, bottom = at + width / 2, right = to, top = at - width / 2, fill = fill)
}

bar_key <- function(labels) lapply(labels, function(label) list(label = label, pch = 15))

# Text is left out unless most of it fits.
draw_boxes <- function(left, bottom, right, top, fill, text = NULL) {
  rect(left, bottom, right, top, col = fill, border = if (length(fill) <= 100) "white" else fill)
  if (is.null(text)) return()
  fits <- right - left > 1.1 * strwidth(text, cex = 0.8) &
    abs(top - bottom) > 1.6 * abs(strheight("0", cex = 0.8))
  if (mean(fits) < 0.5) return()
  dark <- colSums(col2rgb(fill) * c(0.3, 0.59, 0.11)) < 140
  text((left + right) / 2, (bottom + top) / 2, ifelse(fits, text, ""), cex = 0.8,
       col = ifelse(dark, "white", "black"))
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

# The chart with its references among the series, the `styles` of them all, and the legend's `key`.
styled_chart <- function(chart, labels, col, lty, lwd = 2) {
  labels <- c(chart_labels(chart, labels), names(chart$references))
  count <- length(chart$references)
  chart$styles <- Map(c, curve_styles(length(chart$series), col %||% chart$col, lty %||% chart$lty,
                                      lwd), curve_styles(count, guide_colour, lwd = 1))
  chart$series <- c(chart$series, chart$references)
  pch <- vapply(chart$series, function(one) one$pch %||% NA_real_, 0)
  chart$styles$lty[!is.na(pch)] <- "blank"
  chart$shown <- shown <- nzchar(paste(labels))
  chart$key <- c(list(legend = labels[shown]), take(chart$styles, shown))
  if (!all(is.na(pch))) chart$key$pch <- pch[shown]
  chart
}

# Points at even distances along every line, area and box, in the units of par("usr").
chart_points <- function(chart) {
  areas <- unlist(lapply(unname(chart$series), `[[`, "areas"), recursive = FALSE)
  boxes <- if (!is.null(chart$boxes)) {
    do.call(Map, c(function(x0, y0, x1, y1) list(x = c(x0, x1, x1), y = c(y1, y1, y0)),
                   unname(chart$boxes[c("left", "bottom", "right", "top")])))
  }
  paths <- c(lapply(chart$series, series_path), list(chart$guide), areas, boxes)
  paths <- lapply(Filter(function(path) length(path$x) > 0, paths), function(path) {
    along <- cumsum(c(0, abs(diff(path$x)) + abs(diff(path$y))))
    if (!isTRUE(max(along) > 0)) return(path)
    lapply(path[c("x", "y")], function(values) approx(along, values, n = 500, ties = "ordered")$y)
  })
  lapply(c(x = "x", y = "y"), function(axis) {
    values <- unlist(lapply(paths, `[[`, axis), use.names = FALSE)
    if (par(paste0(axis, "log"))) log10(pmax(values, 0)) else values
  })
}

# Added curves skip the first colour, which the plot has used.
add_chart <- function(chart, ..., col = NULL, lty = NULL, lwd = 2) {
  if (dev.cur() == 1) abort("There is no plot to add to. Call plot() first.")
  check_graphical(NULL, ...)
  count <- length(chart$series)
  styles <- curve_styles(count, col %||% plot_colours(count + 1)[-1], lty, lwd)
  with_context(draw_series(chart$series, styles, ...), "Cannot draw the curve")
}

chart_labels <- function(chart, labels) {
  if (is.null(labels)) return(unname(vapply(chart$series, function(one) one$label %||% "", "")))
  if (!(is.character(labels) || is.expression(labels)) || length(labels) != length(chart$series)) {
    abort("`labels` must be ", counted(length(chart$series), "string"), ", one per curve, not ",
          describe(labels), ".")
  }
  if (inherits(labels, "AsIs")) return(unclass(labels))
  with_figures <- Map(function(label, figures) {
    if (is.null(figures)) return(label)
    if (is.character(label)) named_series(label, figures)$label else bquote(.(label) ~ (.(figures)))
  }, as.list(labels), lapply(chart$series, `[[`, "figures"))
  unname(if (is.expression(labels)) as.expression(with_figures) else unlist(with_figures))
}

# A name and its figures. A score that came as a bare vector has no name worth showing.
named_series <- function(name, figures) {
  alone <- paste0(toupper(substr(figures, 1, 1)), substring(figures, 2))
  list(label = if (name %in% c("score", "")) alone else paste0(shortened(name), " (", figures, ")"),
       figures = figures)
}

# Areas go first and marks last, so that no curve's shading hides another curve. A mark's text goes
# below and to the right of it, where a ROC curve does not pass.
draw_series <- function(series, styles, ...) {
  for (k in seq_along(series)) {
    fill <- fill_colour(styles$col[k])
    for (area in series[[k]]$areas) polygon(area$x, area$y, col = area$fill %||% fill, border = NA)
  }
  for (k in which(lengths(lapply(series, `[[`, "x")) > 0)) {
    # The strips are those of the open plot, so that a zoomed or logarithmic axis loses no detail.
    lines(series_path(series[[k]], sort(grconvertX(strip_edges(), "npc"))), col = styles$col[k],
          lty = styles$lty[k], lwd = styles$lwd[k], ...)
  }
  for (k in seq_along(series)) {
    marks <- series[[k]]$marks
    if (length(marks$x) == 0) next
    points(marks$x, marks$y, pch = 21, bg = styles$col[k], col = "white", cex = 1.4)
    for (i in which(nzchar(marks$text))) {
      text(marks$x[i], marks$y[i], marks$text[i], adj = c(mark_side(marks$x[i]), 1.6), cex = 0.8,
           col = styles$col[k])
    }
  }
}

mark_side <- function(x) ifelse(x < 0.85, -0.25, 1)

# A series as a plain line with few enough points to draw. Of staircases, the type "s" moves across
# first, and "S" up or down first.
series_path <- function(series, edges = strip_edges()) {
  x <- y <- thin_curve(series$x, series$y, edges)
  if (isTRUE(series$type %in% c("s", "S"))) {
    x <- y <- rep(x, each = 2)
    x <- x[-(if (series$type == "s") 1 else length(x))]
    y <- y[-(if (series$type == "s") length(y) else 1)]
  }
  list(x = series$x[x], y = series$y[y])
}

# The edges of strips so narrow that no device shows what happens inside one.
strip_edges <- function(from = 0, to = 1) seq(from, to, length.out = 2001)

# The points to keep of a curve whose x never falls: in each strip the first, the last, the lowest
# and the highest. The line through them covers the same pixels as the whole curve.
thin_curve <- function(x, y, edges = strip_edges()) {
  if (length(x) <= 4 * length(edges)) return(seq_along(x))
  last <- setdiff(c(findInterval(edges, x), length(x)), 0)
  first <- c(1, head(last, -1) + 1)
  extremes <- mapply(function(from, to) {
    strip <- y[from:to]
    from - 1 + c(which.min(strip), which.max(strip))
  }, first, last)
  sort(unique(c(first, last, extremes)))
}
