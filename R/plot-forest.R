# Forest plots: estimates with their intervals, a row each.

forest_values <- c("difference", "estimate", "auc")

has_forest <- function(x) {
  !is.data.frame(x) || !is.null(attr(x, "estimates")) ||
    any(forest_values %in% names(x)) && !is.null(x[["conf.low"]])
}

# The columns before a table's values name its rows.
forest_chart <- function(result, component = "estimates", most = 30, col = NULL) {
  component <- check_choice(component, c("estimates", "pairs"), "component")
  table <- tidy.rocrank_estimates(result, component)
  if (!any(forest_values %in% names(table)) || is.null(table[["conf.low"]])) {
    table <- as.data.frame(summary.rocrank_estimates(result))
  }
  table <- table[union(best_rows(table, check_whole(most, "most")), seq_len(nrow(table))), ]
  x <- attr(result, "estimates")
  value <- intersect(forest_values, names(table))[1]
  if (!is.null(table[["first"]])) {
    table$first <- paste(shortened(table$first, 24), if (value == "auc") "and" else "-",
                         shortened(table$second, 24))
  }
  keys <- c(head(names(table), match(value, names(table)) - 1), "score", "group", "rate",
            "threshold", "horizon")
  keys <- intersect(setdiff(keys, "second"), names(table))
  varying <- Filter(function(key) length(unique(table[[key]])) > 1, keys)
  names <- key_label(table, if (length(varying) > 0) varying else keys)
  if (length(names) == 0) names <- rep(x$measure %||% "", nrow(table))
  what <- c(if (value == "difference") "Difference", x$measure) %||% "Estimate"
  null <- if (nrow(table) == 1 && !is.data.frame(result)) result[["null.value"]]
  intervals_chart(list(names, table[[value]], table$conf.low, table$conf.high),
                  null %||% switch(value, difference = x$null %||% 0, auc = 0.5),
                  paste(what, collapse = " in "), x$conf.level, most, col)
}

#' @rdname summary.rocrank_w_test
#' @export
plot.rocrank_w_test <- function(x, ...) {
  test <- if (inherits(x, "rocrank_list")) x[[1]] else x
  by_auc <- is.null(test[["estimates"]]) && is.null(test$shift)
  rows <- c(w_test_rows(x, NULL, if (by_auc) "auc"))[c("name", "estimate", "low", "high")]
  charted(draw_chart, intervals_chart, rows, by_auc / 2, level = test$conf.level,
          what = if (by_auc) "AUC" else "Hodges-Lehmann shift", ...)
  invisible(x)
}

# `rows` has the names, the estimates and their two limits. `null` marks no effect.
intervals_chart <- function(rows, null, what, level, most = 30, col = NULL) {
  names <- shortened(head(rows[[1]], check_whole(most, "most")), 52)
  values <- unname(lapply(rows[-1], head, most))
  # The figures have two digits of the narrowest interval.
  widths <- values[[3]] - values[[2]]
  digits <- clamped(1 - floor(log10(min(widths[which(widths > 0)], 1))), 0, 8)
  figures <- do.call(sprintf, c("%s (%s to %s)", lapply(values, format_decimals, digits)))
  # In a narrow figure they go under the names, which would otherwise be too small to read.
  under <- is_compact() && length(names) <= 7
  chart <- rows_chart(if (under) paste0(names, "\n", figures) else names, list(
    xlim = range(values, null, if (all(is.na(values[[1]]))) 0:1, finite = TRUE),
    xlab = paste0(what, sprintf(" (%s%% interval)", 100 * level)),
    sub = format_more(length(rows[[1]]) - length(names), "row")
  ), if (!under) figures)
  colours <- curve_styles(length(names), col %||% plot_colours(1))$col
  c(chart, list(layers = list(list(abline, v = null, col = guide_colour, lty = "dashed"),
                              c(draw_intervals, values, list(colours)))))
}

# An arrowhead marks a limit that is infinite, or out of sight.
draw_intervals <- function(estimate, low, high, colours) {
  at <- seq_along(estimate)
  ends <- lapply(list(low, high), clamped, min(grconvertX(0:1, "npc")), max(grconvertX(0:1, "npc")))
  segments(ends[[1]], at, ends[[2]], at, col = colours, lwd = 2)
  code <- (ends[[1]] != low) + 2 * (ends[[2]] != high)
  for (k in which(code > 0 & ends[[1]] < ends[[2]])) {
    arrows(ends[[1]][k], k, ends[[2]][k], k, 0.06, code = code[k], col = colours[k], lwd = 2)
  }
  points(estimate, at, pch = 15, col = colours, cex = 1.2)
}
