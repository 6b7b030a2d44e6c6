#' Plot ROC curves
#'
#' `plot()` draws one or several curves in a square, with the diagonal and each AUC in the legend.
#' To get one legend for curves that were made apart, join them with `c(first = a, second = b)`.
#' Curves with strict ties are drawn as staircases. A long curve is drawn through just the points
#' that can be seen.
#'
#' @param x A `rocrank_roc` or `rocrank_rocs` from [empirical_roc()], or a tally.
#' @param ... Arguments of [plot.default()] such as `main`, `xlab` and `xlim`, and those under
#'   Style.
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
#' @seealso [plot.rocrank_estimates()] for `lines()` and ggplot2, which take the same arguments.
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

roc_axes <- list(xlab = "False positive rate (1 - specificity)",
                 ylab = "True positive rate (sensitivity)")

unit_chart <- function(series, note = NULL) {
  list(frame = roc_axes, square = TRUE, guide = list(x = 0:1, y = 0:1), series = series,
       place = c("bottomright", "topleft"), note = note)
}

roc_chart <- function(x, band = FALSE, interval = FALSE, conf.level = 0.95, shade_fpr = NULL,
                      shade_tpr = NULL, mark = FALSE) {
  if (inherits(x, "rocrank_ranker")) {
    strata <- check_has_strata(check_model(x, "x"))$strata
    x <- new_roc(strata$tally, paste("Strata, on", format_rows_used(strata$held_out), "rows"))
  }
  curves <- curves_of(x, "x")
  if (isTRUE(band)) band <- "simultaneous"
  band <- if (!isFALSE(band %||% FALSE)) check_choice(band, c("simultaneous", "pointwise"), "band")
  conf.level <- check_conf_level(conf.level)
  interval <- check_flag(interval, "interval")
  region <- check_region(shade_fpr = shade_fpr, shade_tpr = shade_tpr)
  grey <- if (!is.null(band) && !is.null(region)) fill_colour("grey40")
  series <- lapply(curves, function(curve) {
    rates <- tally_rates(curve$tally)
    line <- list(x = rates$fpr, y = rates$tpr, type = if (is_staircase(curve)) "s" else "l")
    areas <- list(if (!is.null(band)) curve_band(curve, conf.level, band == "simultaneous"),
                  if (!is.null(region)) c(region_polygon(line, region), fill = grey))
    c(line, named_series(curve$name, roc_figures(curve, region, if (interval) conf.level)),
      list(areas = Filter(length, areas), marks = roc_marks(curve, mark, names(curves))))
  })
  unit_chart(series, if (!is.null(band)) {
    paste0(if (is.null(grey)) "Shaded: " else "Grey: partial area. Colour: ", 100 * conf.level,
           "% ", band, " band")
  })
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
  threshold <- mark[["threshold"]] %||% rep(NA, nrow(mark))
  text <- score_text(if (is_plain_double(threshold)) signif(threshold, 4) else threshold)
  # Points that name no curve go with the first.
  owner <- key_label(mark)
  if (length(owner) == 0) owner <- rep(names[1], nrow(mark))
  if (!any(owner %in% names)) {
    abort("`mark` has points of ", listed(backticked(unique(owner))), " only, which are not drawn.")
  }
  take(list(x = mark$fpr, y = mark$tpr, text = replace(text, is.na(text), "")), owner == curve$name)
}
