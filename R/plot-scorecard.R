#' Plot a scorecard
#'
#' Draws a panel for each column, those with the widest range of points first. A bar is a bin's
#' points, measured from the column's mean, and is darker the more rows the bin has. Beside it are
#' the points and the bin's rate of positives. Under the column's name are its information value
#' and, for new rows, its stability index.
#'
#' @param x A model from [ranker_scorecard()], or a result of [scorecard_table()].
#' @param ... Graphical arguments such as `xlim`, for [plot.default()].
#' @param most A whole number: the most columns to show.
#' @return `x`, invisibly.
#' @examples
#' plot(ranker_scorecard(case ~ spontaneous + induced + parity, infert))
#' @export
plot.rocrank_scorecard <- function(x, ..., most = 6) {
  plot(card_table(check_model(x, "x")), ..., most = most)
  invisible(x)
}

#' @rdname plot.rocrank_scorecard
#' @export
plot.rocrank_scorecard_table <- function(x, ..., most = 6) {
  shown <- head(summary(check_card_table(x, "x"))$column, check_whole(most, "most"))
  if (length(shown) == 0) {
    open_frame(list(xlim = 0:1, ylim = 0:1, axes = FALSE, xlab = "", ylab = ""), ...)
    text(0.5, 0.5, "No column adds anything")
    return(invisible(x))
  }
  parts <- lapply(card_parts(x)[shown], function(part) {
    part$share[is.na(part$share)] <- 1
    transform(part, gain = part$points - weighted.mean(part$points, part$share))
  })
  reach <- range(-1, 1, unlist(lapply(parts, `[[`, "gain")))
  across <- if (length(parts) > 2) 2 else 1
  old <- par(mfrow = c(ceiling(length(parts) / across), across), mar = c(3, 1, 3, 1),
             mgp = c(1.7, 0.5, 0), tcl = -0.3)
  on.exit(par(old))
  notes <- format_card_notes(x, brief = TRUE)
  for (name in shown) plot_card_column(parts[[name]], notes[[name]], reach, ...)
  invisible(x)
}

plot_card_column <- function(part, note, reach, ...) {
  places <- rev(seq_len(nrow(part)))
  labels <- shortened(bin_labels(part), 26)
  numbers <- paste0(sprintf("%.0f", part$points + 0),
                    ifelse(is.na(part$rate), "", paste0("  (", format_percent(part$rate), ")")))
  room <- function(text, most) min(max(strwidth(text, "inches")) + 0.2, most * par("fin")[1])
  par(mai = replace(par("mai"), c(2, 4), c(room(labels, 0.45), room(numbers, 0.3))))
  open_frame(list(xlim = reach, ylim = range(places) + c(-0.5, 0.5), yaxt = "n", bty = "n",
                  ylab = "", xlab = "Points from the mean", main = shortened(part$column[1])), ...)
  text(par("usr")[2], par("usr")[3], if (anyNA(part$positives)) "points" else "points (rate)",
       pos = 4, offset = 0.2, cex = 0.8, col = "grey35", xpd = NA)
  colours <- col2rgb(plot_colours(2)[1 + (part$gain < 0)])
  rect(0, places - 0.38, part$gain, places + 0.38, border = NA,
       col = rgb(t(colours), alpha = 255 * (0.3 + 0.7 * part$share / max(part$share)),
                 maxColorValue = 255))
  abline(v = 0, col = guide_colour)
  mtext(note, line = 0.1, cex = 0.85 * par("cex"), col = "grey35")
  axis(2, places, labels, tick = FALSE, las = 1, line = -0.3, gap.axis = -1)
  axis(4, places, numbers, tick = FALSE, las = 1, line = -0.3, gap.axis = -1)
}
