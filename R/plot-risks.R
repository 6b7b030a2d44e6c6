# Each stratum's risk of the event over time.

# `table` has the strata to draw, from the bottom. The legend lists them as they lie, from the top.
risks_chart <- function(curves, horizon, table) {
  strata <- rev(intersect(as.integer(table$stratum), curves$stratum))
  series <- lapply(setNames(nm = strata), function(k) {
    own <- curves$stratum == k
    risk <- table$rate[as.integer(table$stratum) == k]
    name <- paste("Stratum", k)
    c(list(x = curves$time[own], y = curves$risk[own], type = "s"),
      if (is.na(risk)) list(label = name) else named_series(name, format_percent(risk)))
  })
  at_risk <- curves[["at_risk"]]
  top <- max(curves$risk, 0.01)
  list(axes = list(xlab = "Time", ylab = "Risk of the event", xlim = range(0, curves$time),
                   ylim = c(0, min(1.15 * top, 1))),
       guide = list(x = rep(horizon, 2), y = c(0, top)), series = series, headroom = TRUE,
       table = if (!is.null(at_risk) && length(strata) <= 6) {
         list(title = "Number at risk", x = at_risk$time,
              rows = at_risk$rows[strata, , drop = FALSE])
       },
       colours = ordered_colours(nlevels(table$stratum) + 2)[strata + 2],
       place = c("topleft", "bottomright"), note = paste("Risk by", format_time(horizon)))
}
