#' Plot the AUC over time
#'
#' Draws each score's or group's AUC against the horizon, joined by straight lines.
#'
#' @param x A result of [auc_test()] with several horizons: see [rocrank-times].
#' @param band A string: the shaded band is `"simultaneous"`, so that it holds at all the horizons
#'   together; `"pointwise"`; or `"none"`.
#' @inheritParams plot.rocrank_roc
#' @inheritSection plot.rocrank_roc Style
#' @return `x`, invisibly.
#' @examplesIf requireNamespace("survival", quietly = TRUE)
#' plot(auc_test(survival::Surv(time / 365.25, status == 2) ~ bili + age, survival::pbc,
#'               horizon = 1:8), xlab = "Years")
#' @export
plot.rocrank_auc_over_time <- function(x, ..., band = c("simultaneous", "pointwise", "none")) {
  draw_chart(horizons_chart(x, band), ...)
  invisible(x)
}

horizons_chart <- function(x, band) {
  band <- check_choice(band, c("simultaneous", "pointwise", "none"), "band")
  table <- as.data.frame(x)
  table <- table[!is.na(table$estimate), ]
  if (nrow(table) == 0) abort("There is no estimate to draw.")
  limits <- paste0(if (band == "pointwise") "conf" else "band", c(".low", ".high"))
  series <- lapply(split(table, factor(table$name, unique(table$name))), function(own) {
    bounded <- own[complete.cases(own[limits]), ]
    area <- list(x = c(bounded$horizon, rev(bounded$horizon)),
                 y = c(bounded[[limits[1]]], rev(bounded[[limits[2]]])))
    list(x = own$horizon, y = own$estimate, type = "l", label = shortened(own$name[1]),
         areas = if (band != "none" && nrow(bounded) > 1) list(area))
  })
  shown <- unlist(table[c("estimate", if (band != "none") limits)])
  chance <- identical(x$measure, "AUC")
  list(axes = list(xlab = "Horizon", ylab = x$measure, xlim = range(table$horizon),
                   ylim = range(shown, if (chance) c(0.5, 1), na.rm = TRUE)),
       guide = if (chance) list(x = range(table$horizon), y = c(0.5, 0.5)),
       series = series, headroom = TRUE,
       place = union(c("bottomleft", "bottomright"), legend_places),
       note = if (band != "none") paste0(format(100 * x$conf.level), "% ", band, " band"))
}
