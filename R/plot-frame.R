# The empty frame that a plot starts from, at any size of figure.

# Graphics only warn of a misspelt argument, and take an unnamed one for something else.
check_graphical <- function(known, ...) {
  names <- ...names() %||% character(...length())
  do.call(check_no_dots, as.list(setNames(nm = names))[!names %in% c(known, names(par()))])
}

# Whether the figure is as small as a journal's column, of which R's margins leave a fifth to the
# plot. Margins that were set are kept.
is_compact <- function() {
  min(par("fin")) < 4.5 && isTRUE(all.equal(par("mar"), c(5.1, 4.1, 4.1, 2.1)))
}

# `...` overrides the chart's frame. `above` lines of small text are to fit above a compact plot.
open_frame <- function(chart, above, ...) {
  check_graphical(names(formals(plot.default)), ...)
  if (prod(par("mfrow")) > 1) {
    # Only then is the size of the next panel known.
    plot.new()
    par(new = TRUE)
    on.exit(par(new = FALSE))
  }
  ticks <- Filter(length, chart$ticks)
  style <- c(list(las = 1), if (is_compact()) list(mgp = c(2.1, 0.5, 0), tcl = -0.3))
  style$cex.axis <- if (is_compact()) 0.75 else par("cex.axis")
  frame <- Reduce(modifyList, list(chart$frame, list(...)), c(
    style, list(xlim = 0:1, ylim = 0:1, type = "n", font.main = 1),
    xaxt = if (!is.null(ticks$bottom)) "n", yaxt = if (!is.null(ticks$left)) "n"
  ))
  fitted <- fitted_labels(ticks, style$cex.axis)
  # The titles of the axes go beyond any labels that were fitted.
  titled <- !vapply(frame[c("xlab", "ylab")], identical, NA, "") & fitted$widths[1:2] > 0
  sides <- ifelse(fitted$widths > 0, fitted$widths + 1.3 * (1 + c(titled, 0)) * par("csi"), NA)
  square <- isTRUE(chart$square)
  below <- NROW(chart$table$rows) + !is.null(chart$table)
  if (any(square, is_compact(), fitted$widths > 0, below > 0)) {
    old <- par(pty = if (square) "s" else par("pty"))
    on.exit(par(old), add = TRUE)
    par(plt = plot_region(frame, square, sides, below, above))
  }
  frame <- modifyList(title_sizes(frame), frame)
  # The limits stand for the data, so that dates get an axis of dates.
  do.call(plot.default, c(list(frame$xlim, c(NA, NA)), replace(frame, names(which(titled)), "")),
          quote = TRUE)
  for (k in which(titled)) {
    do.call(title, c(frame[c(names(titled)[k], "cex.lab")], line = sides[[k]] / par("csi") - 1.2),
            quote = TRUE)
  }
  for (side in names(ticks)) {
    k <- match(side, tick_sides)
    own <- if (fitted$widths[k] > 0) list(cex.axis = fitted$cex, las = 2)
    reach <- if (k == 2 && identical(ticks$left$hadj, 0)) fitted$widths[2] / par("csi")
    do.call(axis, c(c(1, 2, 4)[k], ticks[[side]], modifyList(style, as.list(own)), line = reach))
  }
}

tick_sides <- c("bottom", "left", "right")

# The `cex` at which the labels around a plot leave it 40% of the figure and rows do not overlap,
# and the `widths` in inches that they then have on each side. Those at the bottom are turned
# upright if they do not fit in a line, and else have the width 0.
fitted_labels <- function(ticks, cex) {
  each <- lapply(tick_sides, function(side) strwidth(ticks[[side]]$labels, "inches"))
  widths <- vapply(each, max, 0, 0)
  line <- 0.85 * par("fin")[1] - cex * sum(widths[-1])
  if (cex * sum(each[[1]] + par("csi") / 4) < line) widths[1] <- 0
  rows <- if (isFALSE(ticks$left$tick)) length(ticks$left$at) else 0
  height <- if (is_compact()) 0.75 * par("fin")[2] else par("pin")[2]
  cex <- min(cex, c(0.6, 0.3) * par("fin") / c(sum(widths[-1]), widths[1]),
             1.2 * height / rows / par("csi"))
  list(cex = cex, widths = cex * widths)
}

# The sizes at which the titles, which are centred on the plot, stay inside the figure.
title_sizes <- function(frame) {
  centre <- colMeans(matrix(par("plt"), 2))
  room <- 1.9 * pmin(centre, 1 - centre) * par("fin")
  width <- function(title) max(strwidth(frame[[title]], "inches"), 0)
  list(cex.main = min(1, room[1] / width("main")),
       cex.lab = min(if (is_compact()) 0.85 else par("cex.lab"),
                     room / c(width("xlab"), width("ylab"))))
}

# Unlike `mar`, a region lapses when `pty` is put back, and lines() still finds it.
plot_region <- function(frame, square, sides, below, above) {
  margins <- par("mai")
  if (is_compact()) {
    # A legend that would take over a quarter of the height stays inside.
    if (above * par("csi") > 0.38 * par("fin")[2]) above <- 0
    # On the right is room for half of a tick's label, which on a square plot is "1.0".
    lines <- c(3.1 + !is.null(frame[["sub"]]), 3.1, if (is.null(frame[["main"]])) 0.5 else 3.2,
               if (square) 0.5 else 1) + c(0, 0, 0.66 * above, 0)
    margins <- lines * margins[1] / par("mar")[1]
  }
  margins[-3] <- ifelse(is.na(sides), margins[-3], sides) + c(0.8 * below * par("csi"), 0, 0)
  room <- par("fin") - margins[2:1] - margins[4:3]
  sides <- pmax(if (square) rep(min(room), 2) else room, 0.1)
  corner <- margins[2:1] + (room - sides) / 2
  clamped(c(rbind(corner, corner + sides)) / rep(par("fin"), each = 2), 0, 1)
}
