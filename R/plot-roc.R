#' Plot ROC curves
#'
#' `plot()` draws one or several curves in a square, with the diagonal and each AUC in the legend.
#' `lines()` adds curves to an open plot, and leaves its legend as it is. To get one legend for
#' curves that were made apart, join them with `c(first = a, second = b)`. Curves with strict ties
#' are drawn as staircases. A long curve is drawn through just the points that can be seen.
#'
#' @param x A `rocrank_roc` or `rocrank_rocs` from [empirical_roc()], or a [roc_band()].
#'   `plot()` also takes a tally.
#' @param ... For `plot()`, arguments of [plot.default()] such as `main`, `xlab` and `xlim`; for
#'   `lines()`, graphical parameters. Both also take the arguments under Style.
#' @param band `"simultaneous"` (or `TRUE`) or `"pointwise"` to shade a [roc_band()], or `FALSE`.
#' @param interval Logical: whether the legend gives each AUC's interval. Strict AUCs have none.
#' @param conf.level A number between 0 and 1: the level of the band and the interval.
#' @param shade_fpr,shade_tpr `NULL`, or a region as in [partial_auc()]. Its area is shaded, in
#'   grey if there is a band too, and given in the legend.
#' @param mark The points to mark with their thresholds: `TRUE` for Youden's, a vector of
#'   thresholds, or a data frame from [operating_point()].
#' @section Style:
#' * `col`, `lty`, `lwd`: vectors with the colour, line type and width of each curve. The default
#'   colours are Okabe and Ito's, which colour-blind readers can tell apart. Curves of one colour
#'   differ in their line type, so `col = 1` is fit for black and white.
#' * `legend`, for `plot()`: its place, as a string such as `"bottomright"`, or `FALSE` for none.
#' * `labels`, for `plot()`: strings or expressions, the name of each curve in the legend. Its
#'   figures, such as the AUC, follow; wrap the names in `I()` to leave those out.
#'
#' A figure under 4.5 inches, such as a journal's column, gets narrow margins unless `mar` was set.
#' @return `x`, invisibly.
#' @seealso [rocrank-tidy] for ggplot2.
#' @examples
#' curves <- empirical_roc(am ~ mpg + drat, mtcars)
#' plot(curves, interval = TRUE)
#' plot(curves$mpg, band = "pointwise", mark = TRUE)
#' plot(curves$mpg, shade_fpr = c(0, 0.2), mark = c(18, 25))
#' lines(roc_hull(curves$mpg), lty = "dotted")
#' @export
plot.rocrank_roc <- function(x, ..., band = FALSE, interval = FALSE, conf.level = 0.95,
                             shade_fpr = NULL, shade_tpr = NULL, mark = FALSE) {
  draw_chart(roc_chart(x, band, interval, conf.level, shade_fpr, shade_tpr, mark), ...)
  invisible(x)
}

#' @export
plot.rocrank_tally <- plot.rocrank_roc

#' @rdname plot.rocrank_roc
#' @export
lines.rocrank_roc <- function(x, ..., band = FALSE, conf.level = 0.95, shade_fpr = NULL,
                              shade_tpr = NULL, mark = FALSE) {
  add_chart(roc_chart(x, band, FALSE, conf.level, shade_fpr, shade_tpr, mark), ...)
  invisible(x)
}

#' @rdname plot.rocrank_roc
#' @export
plot.rocrank_band <- function(x, ...) {
  draw_chart(band_chart(x), ...)
  invisible(x)
}

unit_chart <- function(series, note = NULL) {
  list(axes = roc_axes, guide = list(x = 0:1, y = 0:1), place = c("bottomright", "topleft"),
       note = note, series = series)
}

roc_chart <- function(x, band, interval, conf.level, shade_fpr, shade_tpr, mark) {
  curves <- curves_of(x, "x")
  band <- check_band(band)
  conf.level <- check_conf_level(conf.level)
  interval <- check_flag(interval, "interval")
  region <- check_region(shade_fpr = shade_fpr, shade_tpr = shade_tpr)
  both <- !is.null(band) && !is.null(region)
  series <- lapply(curves, function(curve) {
    rates <- tally_rates(curve$tally)
    line <- list(x = rates$fpr, y = rates$tpr, type = if (is_staircase(curve)) "s" else "l")
    areas <- list(if (!is.null(band)) curve_band(curve, conf.level, band == "simultaneous"),
                  if (!is.null(region)) structure(region_polygon(line, region), grey = both))
    c(line, named_series(curve$name, roc_figures(curve, region, if (interval) conf.level)),
      list(areas = Filter(length, areas), marks = roc_marks(curve, mark, names(curves))))
  })
  unit_chart(series, if (!is.null(band)) {
    paste0(if (both) "Grey: partial area. Colour: " else "Shaded: ", 100 * conf.level, "% ", band,
           " band")
  })
}

check_band <- function(band) {
  if (is.null(band) || isFALSE(band)) return(NULL)
  if (isTRUE(band)) "simultaneous" else check_choice(band, c("simultaneous", "pointwise"), "band")
}

roc_figures <- function(curve, region, conf.level) {
  figures <- sprintf("AUC %.3f", tally_auc(curve$tally, curve$ties))
  if (!is.null(conf.level) && !is_staircase(curve)) {
    limits <- tally_auc_interval(check_sampled(curve$tally), conf.level)
    figures <- sprintf("%s, %s%% CI %.3f to %.3f", figures, 100 * conf.level, limits[2], limits[3])
  }
  if (!is.null(region)) figures <- sprintf("%s, partial %.3g", figures, area_within(curve, region))
  figures
}

# The rates reach far toward 0, for a zoomed or logarithmic axis.
curve_band <- function(curve, conf.level, simultaneous) {
  at <- sort(c(0:1000 / 1000, 10^seq(-7, -1.5, by = 0.05)))
  band <- band_at(curve, at, conf.level, simultaneous)
  band_polygon(at, band$conf.low, band$conf.high)
}

band_polygon <- function(at, low, high) list(x = c(at, rev(at)), y = c(low, rev(high)))

# A region of `tpr` is the same polygon with the axes exchanged, closed at 1 instead of 0.
region_polygon <- function(line, region) {
  turn <- function(path) {
    if (region$mirrored) list(x = path$y, y = path$x, type = chartr("s", "S", line$type)) else path
  }
  range <- region$range
  path <- series_path(turn(line), strip_edges(range[1], range[2]))
  inside <- path$x > range[1] & path$x <= range[2]
  ends <- height_at(path$x, path$y, range)
  base <- as.double(region$mirrored)
  turn(list(x = c(range[c(1, 1)], path$x[inside], range[c(2, 2)]),
            y = c(base, ends[1], path$y[inside], ends[2], base)))[c("x", "y")]
}

roc_marks <- function(curve, mark, names) {
  if (is.null(mark) || isFALSE(mark)) return(NULL)
  if (!is.data.frame(mark)) {
    names <- curve$name
    threshold <- if (!isTRUE(mark)) check_threshold(mark, curve$tally, "mark")
    mark <- operating_point(curve, threshold = threshold)
  }
  check_columns(mark, "mark", c("fpr", "tpr"), "operating_point()")
  text <- threshold_text(mark[["threshold"]] %||% rep(NA, nrow(mark)))
  # Points that name no curve go with the first.
  owner <- key_label(mark)
  if (length(owner) == 0) owner <- rep(names[1], nrow(mark))
  if (!any(owner %in% names)) {
    abort("`mark` has points of ", listed(backticked(unique(owner))), " only, which are not drawn.")
  }
  take(list(x = mark$fpr, y = mark$tpr, text = text), owner == curve$name)
}

threshold_text <- function(threshold) {
  if (is_plain_double(threshold)) threshold <- signif(threshold, 4)
  text <- score_text(threshold)
  replace(text, is.na(text), "")
}

band_chart <- function(x) {
  check_columns(x, "x", c("fpr", "tpr", "conf.low", "conf.high"), "roc_band()")
  along <- intersect(names(x), c("fpr", "tpr"))[1]
  unit_chart(table_series(x, along, function(band) {
    area <- band_polygon(band[[along]], band$conf.low, band$conf.high)
    if (along == "tpr") names(area) <- c("y", "x")
    list(x = cummax(band$fpr), y = band$tpr, type = "l", areas = list(area))
  }))
}
