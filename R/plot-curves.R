# The charts of the curves besides the ROC curve.

check_columns <- function(table, name, columns, maker) {
  if (!is.data.frame(table) || nrow(table) == 0 ||
        !all(vapply(columns, function(column) is.double(table[[column]]), NA)) ||
        !all(is.finite(unlist(unclass(table)[columns])))) {
    abort("`", name, "` must be a table from ", maker, ", with numbers in ",
          listed(backticked(columns)), ".")
  }
}

# A series for each value of the `keys` of a stacked table. Any `limits` name the columns of its
# band. A curve of a single point is marked, since it has no line.
table_series <- function(table, x, y, keys = c("score", "group"), limits = NULL) {
  table <- take(unclass(table), which(!is.na(table[[y]])))
  key <- if (any(keys %in% names(table))) key_label(table, keys) else character(length(table[[y]]))
  rows <- split(seq_along(key), factor(key, unique(key)))
  setNames(Map(function(rows, name) {
    own <- take(table, rows[order(table[[x]][rows])])
    band <- if (!is.null(limits)) take(unname(own[c(x, limits)]), !is.na(own[[limits[1]]]))
    line <- list(x = own[[x]], y = own[[y]])
    c(line, list(label = shortened(name), marks = if (length(unique(line$x)) == 1) line,
                 areas = if (!is.null(band)) list(do.call(band_polygon, band))))
  }, rows, unique(key)), sub("^$", "score", unique(key)))
}

band_chart <- function(x) {
  check_columns(x, "x", c("fpr", "tpr", "conf.low", "conf.high"), "roc_band()")
  along <- intersect(names(x), c("fpr", "tpr"))
  series <- table_series(x, along[1], along[2], limits = c("conf.low", "conf.high"))
  unit_chart(lapply(series, function(one) {
    if (along[1] == "fpr") return(one)
    list(x = cummax(one$y), y = one$x, label = one$label,
         areas = lapply(one$areas, setNames, c("y", "x")))
  }))
}

pr_chart <- function(x) {
  curves <- curves_of(x, "x")
  series <- lapply(curves, function(curve) {
    precision <- tally_precision(curve$tally)
    c(list(x = tally_rates(curve$tally)$tpr, y = c(precision[1], precision), type = "S"),
      named_series(curve$name, sprintf("AP %.3f", tally_average_precision(curve$tally))))
  })
  list(frame = list(xlab = "Recall (sensitivity)", ylab = "Precision (positive predictive value)"),
       guide = list(x = 0:1, y = rep(positive_share(curves[[1]]$tally), 2)), series = series,
       square = TRUE, place = union(c("topright", "bottomleft"), legend_places))
}

gains_chart <- function(x, type = "gains") {
  lift <- check_choice(type, c("gains", "lift"), "type") == "lift"
  # A segment with no positives has no curve.
  if (is.data.frame(x) && is.double(x[["gain"]])) x <- x[!is.na(x$gain), , drop = FALSE]
  check_columns(x, "x", c("cum_share", "gain", "cum_lift"), "gains_table()")
  series <- table_series(x, "cum_share", if (lift) "cum_lift" else "gain", c("score", "segment"))
  series <- lapply(series, function(one) {
    list(x = c(0[!lift], one$x), y = c(0[!lift], one$y), label = one$label,
         marks = if (length(one$x) <= 20) one[c("x", "y")])
  })
  list(frame = list(xlab = "Share of rows, from the top", ylim = c(0, max(x$cum_lift[lift], 1)),
                    ylab = if (lift) "Cumulative lift" else "Share of positives found"),
       guide = list(x = 0:1, y = c(lift, 1)), series = series, square = TRUE,
       place = if (lift) c("topright", "bottomleft"))
}

strategy_chart <- function(x, type = "bad_rate") {
  type <- check_choice(type, c("bad_rate", "profit"), "type")
  if (is.null(x[[type]]) || is.null(x[["approved"]])) {
    abort("`x` has no `", type, "`. Use a whole table, made with `gain` and `loss` for a profit.")
  }
  both <- c("", if (!is.null(x[["against_approved"]])) "against_")
  column <- function(name) unlist(unclass(x)[paste0(both, name)], use.names = FALSE)
  table <- list(x = column("approved"), y = column(type) * if (type == "profit") 1 else 100)
  if (length(attr(x, "groups")) > 0) table$group <- rep(key_label(x, attr(x, "groups")), 2)
  if (length(both) > 1) table$score <- rep(c("Score", "Against"), each = nrow(x))
  series <- lapply(table_series(table, "x", "y"), function(one) {
    if (type == "profit") one$marks <- take(one[c("x", "y")], which.max(one$y))
    one
  })
  list(frame = list(xlab = "Share approved", ylim = range(0, table$y, na.rm = TRUE),
                    ylab = if (type == "profit") "Profit a row" else "Bad rate of the approved, %"),
       series = series, square = TRUE, place = c("topleft", "bottom", "bottomright"))
}

calibration_chart <- function(x, band = NULL, curve = "smooth", .bars = TRUE) {
  curves <- calibrations_of(x, "x")
  alone <- length(curves) == 1
  band <- check_flag(band %||% alone, "band")
  level <- curves[[1]]$estimates$conf.level
  make <- calibration_curves()[[check_choice(curve, c("smooth", "isotonic"), "curve")]]
  tables <- lapply(curves, function(curve) make(curve$tally, level))
  # A last step of a row or two would otherwise set the scale.
  reach <- vapply(tables, function(table) {
    max(table$predicted, table[["to"]], table$observed[(table[["n"]] %||% 10) >= 10])
  }, 0)
  top <- min(max(pretty(c(0, reach, 1e-9), 8)), 1)
  series <- Map(function(curve, table) {
    along <- c(rbind(table[["from"]] %||% table$predicted, table[["to"]]))
    each <- function(column) rep(table[[column]], each = length(along) / nrow(table))
    figures <- do.call(sprintf, c("intercept %.2f, slope %.2f",
                                  as.list(round(curve$estimates$estimate[2:3], 2) + 0)))
    c(named_series(curve$name, figures), list(
      x = along, y = each("observed"),
      marks = if (nrow(table) == 1) list(x = table$predicted, y = table$observed),
      areas = c(if (band) list(band_polygon(along, each("conf.low"), each("conf.high"))),
                if (.bars && alone) list(probability_bars(curve$tally, top)))
    ))
  }, curves, tables)
  list(frame = list(xlab = "Predicted probability", ylab = "Observed rate", xlim = c(0, top),
                    ylim = c(-0.1 * top * alone, top)),
       guide = list(x = c(0, top), y = c(0, top)), place = c("topleft", "right"), series = series,
       square = TRUE, headroom = TRUE,
       note = if (band) paste0("Shaded: ", 100 * level, "% pointwise band"))
}

# A histogram of the probabilities, as one polygon under the line of 0.
probability_bars <- function(tally, top) {
  edges <- 0:40 / 40 * top
  bar <- findInterval(as.double(tally$score), edges, all.inside = TRUE)
  height <- sum_by_code(tally$positives + tally$negatives, bar, 40)
  y <- c(0, rep(height / max(height), each = 2), 0)
  list(x = rep(edges, each = 2), y = top * (0.11 * y - 0.13), fill = fill_colour("grey40", 0.6))
}

benefit_chart <- function(x) {
  limits <- if (is.data.frame(x) && !is.null(x[["conf.low"]])) c("conf.low", "conf.high")
  check_columns(x, "x", c("threshold", "net_benefit", "treat_all", limits), "net_benefit()")
  series <- table_series(x, "threshold", "net_benefit", limits = limits)
  if (identical(series[[1]]$label, "")) series[[1]]$label <- "Model"
  top <- max(x$net_benefit, x$treat_all, x[["conf.high"]], 1e-9)
  useful <- max(x$threshold[x$net_benefit > top / 50], min(x$threshold))
  xlim <- c(0, min(max(x$threshold, 0.01), 1.15 * useful + 0.02))
  # Groups differ in their share of positives, and so in the benefit of treating all.
  all <- table_series(x, "threshold", "treat_all")
  all <- all[!duplicated(lapply(all, function(line) round(line$y, 10)))]
  names(all) <- if (length(all) == 1) "Treat all" else paste("Treat all:", names(all))
  list(frame = list(xlab = "Threshold probability", ylab = "Net benefit", xlim = xlim,
                    ylim = c(-0.1, 1) * top),
       place = c("topright", "right", "bottomleft", "left"), series = series, square = TRUE,
       references = c(all, list("Treat none" = list(x = xlim, y = c(0, 0)))))
}

horizons_chart <- function(x, band = "simultaneous") {
  band <- check_choice(band, c("simultaneous", "pointwise", "none"), "band")
  table <- as.data.frame(x)
  if (all(is.na(table$estimate))) abort("There is no estimate to draw.")
  limits <- switch(band, pointwise = c("conf.low", "conf.high"),
                   simultaneous = c("band.low", "band.high"))
  chance <- if (identical(x$measure, "AUC")) c(0.5, 1)
  list(frame = list(xlab = "Horizon", ylab = x$measure, xlim = range(table$horizon),
                    ylim = range(table[c("estimate", limits)], chance, na.rm = TRUE)),
       guide = if (!is.null(chance)) list(x = range(table$horizon), y = c(0.5, 0.5)),
       series = table_series(table, "horizon", "estimate", "name", limits), square = TRUE,
       headroom = TRUE, place = union("bottomleft", legend_places),
       note = if (band != "none") paste0(format(100 * x$conf.level), "% ", band, " band"))
}
