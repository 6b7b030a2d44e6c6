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
  style <- c(list(las = 1), if (is_compact()) list(mgp = c(1.9, 0.5, 0), tcl = -0.3))
  style$cex.axis <- if (is_compact()) 0.75 else par("cex.axis")
  frame <- Reduce(modifyList, list(chart$frame, list(...)), c(
    style, list(xlim = 0:1, ylim = 0:1, type = "n", font.main = 1, cex.main = 1),
    xaxt = if (!is.null(ticks$bottom)) "n", yaxt = if (!is.null(ticks$left)) "n"
  ))
  fitted <- fitted_labels(ticks, style$cex.axis)
  titled <- !is.null(ticks$left) && !identical(frame$ylab, "")
  sides <- ifelse(fitted$widths > 0, fitted$widths + 1.3 * c(1 + titled, 1) * par("csi"), NA)
  square <- isTRUE(chart$square)
  below <- NROW(chart$table$rows) + !is.null(chart$table)
  if (any(square, is_compact(), fitted$widths > 0, below > 0)) {
    old <- par(pty = if (square) "s" else par("pty"))
    on.exit(par(old), add = TRUE)
    par(plt = plot_region(frame, square, sides, below, above))
  }
  if (is_compact() && is_string(frame$xlab)) {
    room <- 1.8 * min(mean(par("plt")[1:2]), 1 - mean(par("plt")[1:2])) * par("fin")[1]
    frame$cex.lab <- frame$cex.lab %||% min(0.85, room / strwidth(frame$xlab, "inches"))
  }
  # The limits stand for the data, so that dates get an axis of dates.
  do.call(plot.default, c(list(frame$xlim, c(NA, NA)), replace(frame, "ylab"[titled], "")),
          quote = TRUE)
  if (titled) title(ylab = frame$ylab, line = sides[1] / par("csi") - 1.2, cex.lab = frame$cex.lab)
  for (side in names(ticks)) {
    if (side != "bottom") style$cex.axis <- fitted$cex
    reach <- if (side == "left" && identical(ticks$left$hadj, 0)) fitted$widths[1] / par("csi")
    do.call(axis, c(c(bottom = 1, left = 2, right = 4)[[side]], ticks[[side]], style,
                    line = reach))
  }
}

# The `cex` at which the labels beside a plot take at most 60% of the figure and rows do not
# overlap, and the `widths` in inches that they then have on the left and on the right.
fitted_labels <- function(ticks, cex) {
  width <- function(side) max(strwidth(side$labels, "inches"), 0)
  widths <- c(width(ticks$left), width(ticks$right))
  rows <- if (isFALSE(ticks$left$tick)) length(ticks$left$at) else 0
  height <- if (is_compact()) 0.75 * par("fin")[2] else par("pin")[2]
  cex <- min(cex, 0.6 * par("fin")[1] / sum(widths), 1.2 * height / rows / par("csi"))
  list(cex = cex, widths = cex * widths)
}

# Unlike `mar`, a region lapses when `pty` is put back, and lines() still finds it.
plot_region <- function(frame, square, sides, below, above) {
  margins <- par("mai")
  if (is_compact()) {
    # On the right is room for half of a tick's label, which on a square plot is "1.0".
    lines <- c(3 + !is.null(frame[["sub"]]), 3, if (is.null(frame[["main"]])) 0.5 else 3.2,
               if (square) 0.5 else 1) + c(0, 0, 0.66 * min(above, 6), 0)
    margins <- lines * margins[1] / par("mar")[1]
  }
  margins[1] <- margins[1] + 0.8 * below * par("csi")
  margins[c(2, 4)] <- ifelse(is.na(sides), margins[c(2, 4)], sides)
  room <- par("fin") - margins[2:1] - margins[4:3]
  sides <- pmax(if (square) rep(min(room), 2) else room, 0.1)
  corner <- margins[2:1] + (room - sides) / 2
  clamped(c(rbind(corner, corner + sides)) / rep(par("fin"), each = 2), 0, 1)
}
