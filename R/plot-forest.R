#' A forest plot of estimates
#'
#' Draws each estimate with its interval, or each difference between two, and writes the figures
#' beside them. Of a [rank_summary()] with many scores, those with the least p-values are drawn.
#'
#' @param x A result with intervals, such as one of [auc_test()], [rank_summary()] or
#'   [compare_estimates()].
#' @param component A string: the `"estimates"`, or a test's differences of `"pairs"`.
#' @param most A whole number: how many rows to draw at most.
#' @param col A colour, or one for each row.
#' @param ... Arguments of [plot.default()], such as `main` and `xlim`.
#' @return `x`, invisibly.
#' @examples
#' result <- auc_test(case ~ spontaneous + induced + age, infert)
#' plot(result)
#' plot(result, "pairs")
#' @aliases plot.rocrank_auc_test
#' @export
plot.rocrank_estimates <- function(x, component = c("estimates", "pairs"), ..., most = 30,
                                   col = NULL) {
  component <- check_choice(component, c("estimates", "pairs"), "component")
  table <- tidy.rocrank_estimates(x, component)
  if (!any(forest_values %in% names(table)) || is.null(table[["conf.low"]])) {
    if (is.null(attr(x, "estimates"))) return(NextMethod())
    table <- as.data.frame(summary.rocrank_estimates(x))
  }
  best <- best_rows(table, check_whole(most, "most"))
  forest <- forest_of(table[union(best, seq_len(nrow(table))), ], attr(x, "estimates"))
  if (nrow(table) == 1 && !is.data.frame(x)) forest$guide <- x[["null.value"]] %||% forest$guide
  draw_forest(forest, ..., most = most, col = col)
  invisible(x)
}

forest_values <- c("difference", "estimate", "auc")

# The columns before a table's values name its rows. `x` is NULL, or has the estimates.
forest_of <- function(table, x) {
  value <- intersect(forest_values, names(table))[1]
  if (!is.null(table[["first"]])) {
    table$first <- paste(table$first, if (value == "auc") "and" else "-", table$second)
  }
  keys <- c(head(names(table), match(value, names(table)) - 1), "rate", "threshold", "horizon")
  keys <- intersect(setdiff(keys, "second"), names(table))
  varying <- Filter(function(key) length(unique(table[[key]])) > 1, keys)
  names <- key_label(table, if (length(varying) > 0) varying else keys)
  if (length(names) == 0) names <- x$measure %||% ""
  what <- c(if (value == "difference") "Difference", x$measure) %||% "Estimate"
  list(rows = list(name = shortened(names), estimate = table[[value]], low = table$conf.low,
                   high = table$conf.high),
       guide = switch(value, difference = x$null %||% 0, auc = 0.5),
       xlab = paste0(paste(what, collapse = " in "),
                     if (!is.null(x)) paste0(" (", format(100 * x$conf.level), "% interval)")))
}

# A forest has its `rows`, the `guide` that marks no effect, and an `xlab`.
draw_forest <- function(forest, ..., most = 30, col = NULL) {
  rows <- lapply(forest$rows[c("name", "estimate", "low", "high")], head, check_whole(most, "most"))
  # The figures have two digits of the narrowest interval.
  widths <- rows$high - rows$low
  digits <- clamped(1 - floor(log10(min(widths[which(widths > 0)], 1))), 0, 8)
  figures <- do.call(sprintf, c(gsub("D", digits, "%.Df (%.Df to %.Df)"), unname(rows[-1])))
  # In a narrow figure they go under the names, which would otherwise be too small to read.
  figures <- paste0(if (is_compact() && length(figures) <= 7) "\n" else "  ", figures)
  places <- rev(seq_along(rows$name))
  colours <- curve_styles(length(places), col %||% plot_colours(1))$col
  open_frame(list(
    xlim = range(unlist(rows[-1]), forest$guide, if (all(is.na(rows$estimate))) 0:1, finite = TRUE),
    ylim = range(places) + c(-0.5, 0.5), xlab = forest$xlab, ylab = "", yaxt = "n", bty = "n",
    sub = format_more(length(forest$rows$name) - length(places), "row")
  ), ..., .names = paste0(rows$name, figures))
  abline(v = forest$guide, col = guide_colour, lty = "dashed")
  with_context({
    edges <- grconvertX(0:1, "npc")
    ends <- lapply(rows[c("low", "high")], clamped, min(edges), max(edges))
    segments(ends$low, places, ends$high, places, col = colours, lwd = 2)
    # An arrowhead marks a limit that is infinite, or out of sight.
    for (end in names(ends)) {
      cut <- which(ends[[end]] != rows[[end]] & ends$low < ends$high)
      if (length(cut) == 0) next
      arrows(ends$low[cut], places[cut], ends$high[cut], places[cut], length = 0.06,
             code = match(end, names(ends)), col = colours[cut], lwd = 2)
    }
    points(rows$estimate, places, pch = 15, col = colours, cex = 1.2)
  }, "Cannot draw the intervals")
}
