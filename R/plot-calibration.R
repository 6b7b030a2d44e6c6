#' Calibration plots and decision curves
#'
#' A calibration plot shows the observed rate against the predicted probability, with the diagonal
#' of perfect calibration. For one model, bars along the bottom show where its probabilities lie. A
#' decision curve shows the net benefit at each threshold, beside those of treating all and none.
#' Both are cut to the range that matters; `xlim` and `ylim` change that.
#'
#' @param x A result of [empirical_calibration()] or of [net_benefit()].
#' @param curve A string: the `"smooth"` or the `"isotonic"` calibration curve.
#' @param band Logical: whether to shade the pointwise band. By default one curve has it and several
#'   do not. A decision curve has one if its table has limits.
#' @inheritParams plot.rocrank_roc
#' @inheritSection plot.rocrank_roc Style
#' @return `x`, invisibly.
#' @seealso [rocrank-tidy] for `lines()` and ggplot2.
#' @examples
#' risk <- fitted(glm(case ~ spontaneous + induced + parity + age, binomial, infert))
#' plot(empirical_calibration(risk, infert$case))
#' plot(net_benefit(risk, infert$case, conf.level = 0.95), col = 1)
#' @export
plot.rocrank_calibration <- function(x, ..., band = NULL, curve = c("smooth", "isotonic")) {
  draw_chart(calibration_chart(x, band, curve), ...)
  invisible(x)
}

#' @rdname plot.rocrank_calibration
#' @export
plot.rocrank_net_benefit <- function(x, ...) {
  draw_chart(benefit_chart(x), ...)
  invisible(x)
}

calibration_chart <- function(x, band, curve = "smooth", bars = TRUE) {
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
    lone <- if (nrow(table) == 1) list(x = table$predicted, y = table$observed, text = "")
    c(named_series(curve$name, figures), list(
      x = along, y = each("observed"), type = "l", marks = lone, areas = Filter(length, list(
        if (band) band_polygon(along, each("conf.low"), each("conf.high")),
        if (bars && alone) probability_bars(curve$tally, top)
      ))
    ))
  }, curves, tables)
  list(axes = list(xlab = "Predicted probability", ylab = "Observed rate", xlim = c(0, top),
                   ylim = c(-0.1 * top * alone, top)),
       guide = list(x = c(0, top), y = c(0, top)), place = c("topleft", "right"), series = series,
       headroom = TRUE,
       note = if (band) paste0("Shaded: ", 100 * level, "% pointwise band"))
}

# A histogram of the probabilities, as one polygon under the line of 0.
probability_bars <- function(tally, top) {
  edges <- 0:40 / 40 * top
  bar <- findInterval(as.double(tally$score), edges, all.inside = TRUE)
  height <- replace(numeric(40), sort(unique(bar)),
                    block_sums(tally$positives + tally$negatives, bar))
  y <- c(0, rep(height / max(height), each = 2), 0)
  structure(list(x = rep(edges, each = 2), y = top * (0.11 * y - 0.13)), grey = TRUE, opacity = 0.6)
}

benefit_chart <- function(x, references = TRUE) {
  limited <- is.data.frame(x) && !is.null(x[["conf.low"]])
  check_columns(x, "x", c("threshold", "net_benefit", "treat_all",
                          if (limited) c("conf.low", "conf.high")), "net_benefit()")
  series <- table_series(x, "threshold", function(table) {
    list(x = table$threshold, y = table$net_benefit, type = "l", all = table$treat_all,
         areas = if (limited) list(band_polygon(table$threshold, table$conf.low, table$conf.high)),
         marks = if (length(table$threshold) == 1) {
           list(x = table$threshold, y = table$net_benefit, text = "")
         })
  })
  if (identical(series[[1]]$label, "")) series[[1]]$label <- "Model"
  top <- max(x$net_benefit, x$treat_all, x[["conf.high"]], 1e-9)
  useful <- max(x$threshold[x$net_benefit > top / 50], min(x$threshold))
  xlim <- c(0, min(max(x$threshold, 0.01), 1.15 * useful + 0.02))
  list(axes = list(xlab = "Threshold probability", ylab = "Net benefit", xlim = xlim,
                   ylim = c(-0.1, 1) * top),
       place = c("topright", "right", "bottomleft", "left"), series = series,
       references = if (references) benefit_references(series, xlim))
}

# Groups differ in their share of positives, and so in the benefit of treating all.
benefit_references <- function(series, xlim) {
  all <- lapply(series, function(one) list(x = one$x, y = one$all))
  all <- all[!duplicated(lapply(all, function(line) round(line$y, 10)))]
  names(all) <- if (length(all) == 1) "Treat all" else paste("Treat all:", names(all))
  c(all, list("Treat none" = list(x = xlim, y = c(0, 0))))
}
