#' A forest plot of a test's estimates
#'
#' Draws each estimate with its interval, or each difference between two.
#'
#' @param x A result of [auc_test()], or a table of AUCs such as [rank_summary()]'s.
#' @param component A string: the `"estimates"`, or the differences of the `"pairs"`.
#' @param most A whole number: how many rows to draw at most.
#' @param col A colour, or one for each row.
#' @param ... Arguments of [plot.default()], such as `main` and `xlim`.
#' @return `x`, invisibly.
#' @examples
#' result <- auc_test(case ~ spontaneous + induced + age, infert)
#' plot(result)
#' plot(result, "pairs")
#' @export
plot.rocrank_auc_test <- function(x, component = c("estimates", "pairs"), ..., most = 30,
                                  col = NULL) {
  forest <- forest_of(x, check_choice(component, c("estimates", "pairs"), "component"))
  draw_forest(forest, ..., most = most, col = col)
  invisible(x)
}

# Any other table of measures is drawn as a data frame is.
#' @rdname plot.rocrank_auc_test
#' @export
plot.rocrank_measures <- function(x, ..., most = 30, col = NULL) {
  if (!all(c("auc", "conf.low", "conf.high") %in% names(x))) return(NextMethod())
  keys <- names(x)[seq_len(match("auc", names(x)) - 1)]
  rows <- list(name = if (length(keys) > 0) shortened(key_label(x, keys)) else rownames(x),
               estimate = x$auc, low = x$conf.low, high = x$conf.high)
  draw_forest(list(rows = rows, guide = 0.5, xlab = "AUC"), ..., most = most, col = col)
  invisible(x)
}

draw_forest <- function(forest, ..., most = 30, col = NULL) {
  count <- length(forest$rows$name)
  rows <- take(forest$rows, seq_len(min(count, check_whole(most, "most"))))
  places <- rev(seq_along(rows$name))
  colours <- curve_styles(length(places), col %||% plot_colours(1))$col
  open_frame(list(
    xlim = range(unlist(rows[-1]), forest$guide, if (all(is.na(rows$estimate))) 0:1, finite = TRUE),
    ylim = range(places) + c(-0.5, 0.5), xlab = forest$xlab, ylab = "", yaxt = "n", bty = "n",
    sub = format_more(count - length(places), "row")
  ), ..., .names = rows$name)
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

# The `rows` to draw, the `guide` that marks no effect, and the `xlab`.
forest_of <- function(test, component) {
  confint(test)
  table <- tidy.rocrank_auc_test(test, component)
  pairs <- component == "pairs"
  list(
    rows = list(name = shortened(if (pairs) paste(table$first, "-", table$second) else table$name),
                estimate = table[[if (pairs) "difference" else "estimate"]], low = table$conf.low,
                high = table$conf.high),
    guide = if (pairs) test$null.value %||% 0 else if (is.null(test$pairs)) test$null.value,
    xlab = paste0(if (pairs) "Difference in ", test$measure, " (", format(100 * test$conf.level),
                  "% interval)")
  )
}
