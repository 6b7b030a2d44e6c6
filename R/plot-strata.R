#' Plot strata, scorecards, trees and histogram rules
#'
#' * Strata have a bar each, from the bottom stratum to the top. Its height is the rate of
#'   positives, with its interval, and its width is the share of the rows. A table with new rows
#'   marks the expected rates too, and compares the shares alone if the new rows have no label.
#'   Of the groups of `by`, the first 12 are drawn.
#'   Strata of times to an event are drawn as their risks over time, with the horizon dashed.
#' * A scorecard has a panel for each column, those with the widest range of points first. A bar is
#'   a bin's points, measured from the column's mean, and is darker the more rows the bin has.
#'   Beside it are the points and the bin's rate of positives. Under the column's name are its
#'   information value and, for new rows, its stability index.
#' * A tree is an outline, in which each line is a condition on the rows of the line that it hangs
#'   from. A leaf has its stratum, its share of the rows, and a bar for the stratum's rate in
#'   training. A large tree is drawn down to its strongest splits, and a grey bar is the mean of a
#'   whole branch's bars, weighted by their rows.
#' * A histogram rule on one predictor is drawn as the score of each cell, and one on two as a map
#'   of its cells with their strata. Empty cells are blank, and missing values have a band of their
#'   own. Of more predictors the first two are mapped, by the mean score of the occupied cells.
#' * Importances are bars, a cross-validation is the ROC curve of each fold, and a migration is a
#'   shaded matrix.
#'
#' @param x A result of [ranker_strata()], [strata_table()], [ranker_scorecard()],
#'   [scorecard_table()], [ranker_tree()], [ranker_histogram()], [ranker_importance()],
#'   [ranker_cv()] or [strata_migration()].
#' @param curves Logical: `FALSE` draws bars for times to an event too.
#' @param most A whole number: the most columns to show, or for a tree the most bars.
#' @param ... Arguments of [plot.default()], such as `main` and `ylab`. Risks over time also take
#'   those under Style in [plot.rocrank_roc()].
#' @return `x`, invisibly.
#' @examples
#' plot(ranker_strata(case ~ spontaneous, infert))
#' plot(ranker_scorecard(case ~ spontaneous + induced + parity, infert))
#' plot(ranker_tree(depth > 300 ~ ., quakes, max_leaves = 4))
#' plot(ranker_histogram(depth > 300 ~ long + lat, quakes, level = 3, grid = "range"))
#' @export
plot.rocrank_strata <- function(x, ..., curves = TRUE) {
  table <- check_whole_table(if (is.data.frame(x)) x else strata_table(check_model(x, "x")), "x")
  about <- attr(table, "estimates")$about
  count <- min(max(about$group), 12)
  top <- max(table$conf.high, table[["expected"]], 1e-9, na.rm = TRUE)
  draw_panels(lapply(seq_len(count), function(k) {
    own <- table[rev(which(about$group == k)), ]
    chart <- if (check_flag(curves, "curves") && !is.null(about$curves[[k]])) {
      risks_chart(about$curves[[k]], attr(table, "horizon"), own)
    } else if (anyNA(own$positives)) {
      shares_chart(paste(own$stratum), rbind(own$share, own$old_share), c("New rows", "Old rows"))
    } else {
      rates_chart(own[own$share > 0, ], attr(table, "positive"), top)
    }
    more <- if (k == count) format_more(max(about$group) - count, "group")
    chart$frame$main <- if (!is.null(about$names)) paste(c(about$names[k], more), collapse = "\n")
    chart
  }), ...)
  invisible(x)
}

#' @export
plot.rocrank_strata_table <- plot.rocrank_strata

rates_chart <- function(table, positive, top) {
  edges <- c(0, cumsum(table$share))
  at <- edges[-1] - table$share / 2
  expected <- table[["expected"]]
  list(frame = list(ylim = c(0, 1.04 * top), xlab = "Stratum, as wide as its share of the rows",
                    ylab = paste0("Rate of positives (", positive, ")"), yaxs = "i", bty = "n"),
       ticks = list(bottom = list(at = at, labels = shortened(table$stratum), tick = FALSE,
                                  gap.axis = 0.25)),
       boxes = list(left = head(edges, -1), bottom = 0, right = edges[-1], top = table$rate,
                    fill = ordered_colours(nlevels(table$stratum) + 3)[-1][table$stratum]),
       guide = list(x = 0:1, y = rep(sum(table$rate * table$share, na.rm = TRUE), 2)),
       layers = list(list(segments, at, table$conf.low, at, table$conf.high, lwd = 2)),
       series = if (!is.null(expected)) {
         list(list(label = "Expected by the model", pch = 16, marks = list(x = at, y = expected)))
       }, col = plot_colours(2)[2], place = c("topleft", "topright"))
}

# `table` has the strata to draw, from the bottom. The legend lists them as they lie, from the top.
risks_chart <- function(curves, horizon, table) {
  strata <- rev(intersect(as.integer(table$stratum), curves$stratum))
  series <- lapply(strata, function(k) {
    risk <- table$rate[as.integer(table$stratum) == k]
    name <- paste("Stratum", levels(table$stratum)[k])
    c(take(list(x = curves$time, y = curves$risk), curves$stratum == k), type = "s",
      if (is.na(risk)) list(label = name) else named_series(name, format_percent(risk)))
  })
  at_risk <- curves[["at_risk"]]
  top <- max(curves$risk, 0.01)
  list(frame = list(xlab = "Time", ylab = "Risk of the event", xlim = range(0, curves$time),
                    ylim = c(0, min(1.15 * top, 1))),
       guide = list(x = rep(horizon, 2), y = c(0, top)), series = series, headroom = TRUE,
       table = if (!is.null(at_risk) && length(strata) <= 6) {
         list(title = "Number at risk", x = at_risk$time, rows = take(at_risk$rows, strata))
       },
       col = ordered_colours(nlevels(table$stratum) + 2)[strata + 2],
       place = c("topleft", "bottomright"), note = paste("Risk by", format_time(horizon)))
}

#' @export
plot.rocrank_migration <- function(x, ...) {
  shares <- migration_matrix(x, replace(x$share, is.na(x$share), 0))
  across <- c(col(shares))
  down <- c(row(shares))
  side <- function(names) list(at = seq_along(names), labels = names, tick = FALSE)
  draw_chart(list(
    frame = list(xlim = c(0, ncol(shares)) + 0.5, ylim = c(nrow(shares), 0) + 0.5, bty = "n",
                 xlab = "Grade after", ylab = "Grade before"),
    ticks = list(bottom = side(colnames(shares)), left = side(rownames(shares))),
    boxes = c(bar_boxes(across - 0.5, across + 0.5, down, width = 1,
                        ordered_colours(101)[1 + round(100 * sqrt(shares))]),
              list(text = ifelse(shares > 0, paste0(signif(100 * shares, 2), "%"), "")))
  ), ...)
  invisible(x)
}

#' @rdname plot.rocrank_strata
#' @export
plot.rocrank_importance <- function(x, ..., most = 20) {
  if (!is.numeric(x[["importance"]]) || !is.character(x[["column"]]) || nrow(x) == 0) {
    abort("`x` must have rows, with `column` and `importance`. Plot the whole table.")
  }
  shown <- head(x, check_whole(most, "most"))
  draw_chart(rows_chart(shortened(shown$column), list(xlab = attr(x, "measure") %||% "Importance"),
                        bars = shown$importance), ...)
  invisible(x)
}

#' @export
plot.rocrank_cv <- function(x, ...) {
  if (inherits(x, "rocrank_list")) return(plot(summary.rocrank_estimates(x), ...))
  series <- lapply(fold_tallies(x)[!is.na(x$folds$auc)], function(tally) {
    setNames(tally_rates(tally)[c("fpr", "tpr")], c("x", "y"))
  })
  series[[1]]$label <- sprintf("Each fold (mean AUC %.3f)", x$auc)
  draw_chart(c(unit_chart(series), col = fill_colour(plot_colours(1), 0.6), lty = 1), ...)
  invisible(x)
}

#' @export
plot.rocrank_deficit <- function(x, ...) {
  cells <- x$cells
  cells <- cells[sort(head(order(-cells$share), 15)), ]
  lost <- cells$misordered + cells$within
  chart <- rows_chart(paste("Score", format(cells$score, digits = 3)),
                      list(xlab = "AUC lost", xlim = c(0, 1.5 * max(lost, 1e-12))))
  chart$boxes <- bar_boxes(0, c(lost, cells$misordered), rep(seq_along(lost), 2),
                           rep(plot_colours(2), each = length(lost)))
  draw_chart(c(chart, list(series = bar_key(c("Within the cell", "Misordered")))), ...)
  invisible(x)
}
