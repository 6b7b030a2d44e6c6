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

axis_style <- function() if (is_compact()) list(mgp = c(1.9, 0.5, 0), tcl = -0.3, cex.axis = 0.75)

draw_axis <- function(...) do.call(axis, c(list(...), without(axis_style(), ...names())))

# Opens an empty plot. `defaults` and `...` are arguments of plot.default(), and `...` wins.
# `.names` go down the left side, at the heights 1, 2, 3 and so on from the last. `.lines`
# of small text are to fit under the plot, and above a compact one.
open_frame <- function(defaults, ..., .square = FALSE, .names = NULL, .lines = c(0, 0)) {
  check_graphical(names(formals(plot.default)), ...)
  given <- c(list(...), without(defaults, ...names()))
  if (prod(par("mfrow")) > 1) {
    # Only then is the size of the next panel known.
    with_context(plot.new(), "Cannot draw the plot")
    par(new = TRUE)
    on.exit(par(new = FALSE))
  }
  style <- c(list(type = "n", las = 1), axis_style())
  names <- if (!is.null(.names)) fitted_names(.names, style$cex.axis %||% par("cex.axis"))
  placed <- is_compact() || !is.null(names) || .lines[1] > 0
  if (.square || placed) {
    old <- par(pty = if (.square) "s" else par("pty"))
    on.exit(par(old), add = TRUE)
  }
  if (placed) par(plt = plot_region(given, .square, names$margin, .lines))
  if (is_compact()) style$cex.lab <- fitted_title(given[["xlab"]], 0.85)
  with_context(do.call(plot.default, c(list(NA, NA), given, without(style, names(given))),
                       quote = TRUE), "Cannot draw the plot")
  if (!is.null(names)) {
    axis(2, rev(seq_along(.names)), .names, tick = FALSE, las = 1, mgp = c(0, 0.3, 0),
         gap.axis = -1, cex.axis = names$cex)
  }
}

# Unlike `mar`, a region lapses when `pty` is put back, and lines() still finds it.
plot_region <- function(given, square, left, extra) {
  margins <- par("mai")
  if (is_compact()) {
    # On the right is room for half of a tick's label, which on a square plot is "1.0".
    lines <- c(3 + !is.null(given[["sub"]]), 3, if (is.null(given[["main"]])) 0.5 else 3.2,
               if (square) 0.5 else 1) + c(0, 0, 0.66 * min(extra[2], 6), 0)
    margins <- lines * margins[1] / par("mar")[1]
  }
  margins[1:2] <- c(margins[1] + 0.8 * extra[1] * par("csi"), left %||% margins[2])
  room <- par("fin") - margins[2:1] - margins[4:3]
  sides <- pmax(if (square) rep(min(room), 2) else room, 0.1)
  corner <- margins[2:1] + (room - sides) / 2
  pmin(pmax(c(rbind(corner, corner + sides)) / rep(par("fin"), each = 2), 0), 1)
}

# The `cex` at which names take at most half of the figure, and their `margin` in inches.
fitted_names <- function(names, cex) {
  width <- max(strwidth(names, "inches"))
  cex <- min(cex, 0.45 * par("fin")[1] / width)
  list(cex = cex, margin = cex * width + 0.2)
}

# The size at which a title under the plot stays inside the figure.
fitted_title <- function(title, cex) {
  if (!is_string(title)) return(cex)
  middle <- mean(par("plt")[1:2])
  min(cex, 1.8 * min(middle, 1 - middle) * par("fin")[1] / strwidth(title, "inches"))
}

roc_axes <- list(xlab = "False positive rate (1 - specificity)",
                 ylab = "True positive rate (sensitivity)")

roc_frame <- function(...) {
  open_frame(c(roc_axes, list(xlim = c(0, 1), ylim = c(0, 1))), ..., .square = TRUE)
  draw_guide(c(0, 1), c(0, 1))
}
