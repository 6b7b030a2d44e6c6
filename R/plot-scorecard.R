#' @rdname plot.rocrank_strata
#' @export
plot.rocrank_scorecard <- function(x, ..., most = 6) {
  table <- if (is.data.frame(x)) check_whole_table(x, "x") else card_table(check_model(x, "x"))
  shown <- head(summary(table)$column, check_whole(most, "most"))
  parts <- lapply(card_parts(table)[shown], function(part) {
    part$share[is.na(part$share)] <- 1
    transform(part, gain = part$points - weighted.mean(part$points, part$share))
  })
  reach <- range(-1, 1, lapply(parts, `[[`, "gain"))
  charts <- Map(function(part, note) {
    rates <- ifelse(is.na(part$rate), "", paste(", rate", format_percent(part$rate)))
    rows_chart(shortened(bin_labels(part), 26),
               list(xlim = reach, xlab = "Points from the mean",
                    main = paste0(shortened(part$column[1]), "\n", note)),
               sprintf("%.0f%s", part$points + 0, rates), part$gain,
               mapply(fill_colour, plot_colours(2)[1 + (part$gain < 0)],
                      0.3 + 0.7 * part$share / max(part$share)))
  }, parts, format_card_notes(table, brief = TRUE)[shown])
  empty <- list(frame = list(main = "No column adds anything", axes = FALSE, xlab = "", ylab = ""))
  draw_panels(if (length(charts) > 0) charts else list(empty), ...)
  invisible(x)
}

#' @export
plot.rocrank_scorecard_table <- plot.rocrank_scorecard
