#' Plot strata, importances and cross-validation
#'
#' Strata are drawn as a bar each, from the bottom stratum to the top: its height is the rate of
#' positives, with its interval, and its width is the share of the rows. A table with new rows marks
#' the expected rates too, and compares the shares alone if the new rows have no label. Strata of
#' times to an event are drawn as their risks over time, with the horizon dashed. Importances are
#' bars, and a cross-validation is the ROC curve of each fold. A migration is a shaded matrix.
#'
#' @param x A result of [ranker_strata()], [strata_table()], [strata_migration()],
#'   [ranker_importance()] or [ranker_cv()].
#' @param curves A flag: `FALSE` draws bars for times to an event too.
#' @param most A whole number: the most columns to show.
#' @param ... Graphical arguments such as `main` and `ylab`, for [plot.default()]. Risks over time
#'   also take those under Style in [plot.rocrank_roc()].
#' @return `x`, invisibly.
#' @examples
#' plot(ranker_strata(case ~ spontaneous, infert))
#' @export
plot.rocrank_strata <- function(x, ...) {
  plot(strata_table(check_model(x, "x")), ...)
  invisible(x)
}

#' @rdname plot.rocrank_strata
#' @export
plot.rocrank_strata_table <- function(x, ..., curves = TRUE) {
  about <- attr(check_strata_table(x, "x"), "estimates")$about
  panel <- function(k, ...) {
    table <- x[rev(which(about$group == k)), ]
    if (check_flag(curves, "curves") && !is.null(about$curves[[k]])) {
      draw_chart(risks_chart(about$curves[[k]], attr(x, "horizon"), table), ...)
    } else if (anyNA(table$positives)) {
      plot_shares(table, ...)
    } else {
      plot_rates(table, attr(x, "positive"), ...)
    }
  }
  if (is.null(about$keys)) {
    panel(1, ...)
    return(invisible(x))
  }
  shown <- seq_len(min(max(about$group), 12))
  old <- par(mfrow = n2mfrow(length(shown), asp = 1.5), mar = c(4, 4.5, 2, 1))
  on.exit(par(old))
  for (k in shown) {
    do.call(panel, c(k, modifyList(list(main = about$names[k]), list(...))), quote = TRUE)
  }
  invisible(x)
}

plot_rates <- function(table, positive, ...) {
  edges <- c(0, cumsum(table$share))
  middles <- edges[-1] - table$share / 2
  expected <- table[["expected"]]
  top <- max(table$conf.high, expected, 1e-9, na.rm = TRUE)
  open_frame(list(xlim = c(0, 1), ylim = c(0, 1.04 * top),
                  xlab = "Stratum, as wide as its share of the rows", xaxt = "n", yaxs = "i",
                  ylab = paste0("Rate of positives (", positive, ")"), bty = "n"), ...)
  colours <- ordered_colours(nrow(table) + 3)[seq_len(nrow(table)) + 1]
  rect(head(edges, -1), 0, edges[-1], table$rate, col = colours,
       border = if (nrow(table) <= shown_strata) "white" else NA)
  draw_guide(c(0, 1), rep(sum(table$rate * table$share, na.rm = TRUE), 2))
  if (nrow(table) <= shown_strata) {
    segments(middles, table$conf.low, middles, table$conf.high, lwd = 2)
  }
  draw_axis(1, middles, as.character(table$stratum), tick = FALSE, gap.axis = 0.25)
  if (!is.null(expected)) mark_old(middles, expected, "Expected by the model")
}

plot_shares <- function(table, ...) {
  places <- seq_len(nrow(table))
  open_frame(list(xlim = range(places) + c(-0.5, 0.5), xlab = "Stratum", xaxt = "n", yaxs = "i",
                  ylim = c(0, 1.2 * max(table$share, table$old_share)),
                  ylab = "Share of the new rows", bty = "n"), ...)
  rect(places - 0.4, 0, places + 0.4, table$share, col = fill_colour(plot_colours(1), 0.6),
       border = NA)
  draw_axis(1, places, as.character(table$stratum), tick = FALSE)
  mark_old(places, table$old_share, "Share of the old rows")
}

mark_old <- function(x, y, label) {
  colour <- plot_colours(2)[2]
  points(x, y, pch = 23, bg = colour, col = "white", cex = 1.5, xpd = TRUE)
  legend("topleft", label, pch = 23, pt.bg = colour, col = "white", pt.cex = 1.5, bty = "n",
         cex = legend_size())
}

#' @rdname plot.rocrank_strata
#' @export
plot.rocrank_migration <- function(x, ...) {
  shares <- migration_matrix(x, x$share)
  across <- col(shares)
  up <- nrow(shares) + 1 - row(shares)
  open_frame(list(xlim = range(across) + c(-0.5, 0.5), ylim = range(up) + c(-0.5, 0.5),
                  axes = FALSE, xlab = "Grade after", ylab = "Grade before"), ...)
  shares[is.na(shares)] <- 0
  rect(across - 0.5, up - 0.5, across + 0.5, up + 0.5, border = "white",
       col = vapply(0.7 * sqrt(shares), fill_colour, "", colour = plot_colours(1)))
  if (ncol(shares) <= 12) text(across, up, ifelse(shares > 0, format_percent(shares), ""),
                               cex = 0.8)
  axis(1, across[1, ], colnames(shares), tick = FALSE)
  axis(2, up[, 1], rownames(shares), tick = FALSE, las = 1)
  invisible(x)
}

#' @exportS3Method generics::tidy
tidy.rocrank_migration <- function(x, ...) x[]
