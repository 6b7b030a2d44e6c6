#' Print, plot and summarise a monitor
#'
#' `plot()` draws the trends above a map of columns by period. Periods that raised the alarm are
#' shaded, and darker if a finding is new. With a model, the trends are its AUC and its mean
#' probability; without one, the effect. In the map a grey cell is a column that changed, and an
#' orange one a column that drifted or, with a model, one whose change may cost `min_impact`.
#'
#' @param x,object A result of [drift_monitor()].
#' @param columns A whole number: the most columns in the map, those that matter most first.
#' @param parm A string: `"expected_auc"`, `"replayed_auc"`, `"auc"` or `"held-out AUC"`. By default
#'   the first of these that the monitor has.
#' @param level The number 0.95.
#' @param ... Must be empty.
#' @return `summary()` gives a data frame with a row a `column`: in how many periods it `changed`,
#'   the `first` and the `last`, and its largest `effect` and `impact`. `confint()` gives a matrix
#'   with a row a period. The others return `x`, invisibly.
#' @examples
#' set.seed(1)
#' rows <- cbind(quakes[sample(1000), 1:4], week = rep(0:3, each = 250))
#' rows$mag[rows$week >= 2] <- rows$mag[rows$week >= 2] + 0.3
#' monitor <- update(drift_monitor(rows[1:250, 1:4]), rows[-(1:250), ], by = "week")
#' plot(monitor)
#' summary(monitor)
#' @export
plot.rocrank_monitor <- function(x, columns = 12, ...) {
  check_no_dots(...)
  monitor <- check_monitor(x, "x")
  columns <- check_whole(columns, "columns")
  if (length(monitor$reports) == 0) abort("The monitor has no period yet. Add one with update().")
  trends <- monitor_trends(monitor)
  states <- head(column_states(monitor), columns)
  old <- par(c("mfrow", "cex", "mar", "oma", "mgp"))
  on.exit(par(old))
  par(mfrow = c(length(trends) + 1, 1), mar = c(0.5, 8, 1.8, 1), oma = c(4.5, 0, 0, 0))
  with_context({
    for (trend in trends) draw_trend(trend, period_table(monitor))
    draw_column_map(states)
  }, "Cannot draw the plot")
  invisible(x)
}

# What the plot and the page show over time. Each trend has a `title`, the `reference`'s value, its
# `ticks` and their `labels`, and named `series` of `y`, `low` and `high`.
monitor_trends <- function(monitor) {
  table <- period_table(monitor)
  banded <- function(y, parm) {
    limits <- confint(monitor, parm)
    list(y = y, low = limits[, 1], high = limits[, 2])
  }
  trend <- function(title, reference, series, format = paste) {
    series <- Filter(function(one) !all(is.na(one$y)), series)
    values <- c(reference, unlist(series))
    ticks <- pretty(range(values, reference + 0.01, na.rm = TRUE), 4)
    list(title = title, reference = reference, series = series, ticks = ticks,
         labels = format(ticks))
  }
  if (is.null(monitor$baseline)) {
    return(list(trend("Effect: held-out AUC - 0.5", monitor$settings$min_effect,
                      list(effect = list(y = table$effect)))))
  }
  list(trend("The model's AUC", table$reference_auc[1],
             list(expected = list(y = table$expected_auc), replayed = list(y = table$replayed_auc),
                  real = banded(table$auc, "auc"))),
       trend("Share of positives", monitor$reports[[1]]$impact$reference_rate,
             list(predicted = list(y = table$predicted_rate),
                  observed = list(y = table$observed_rate)),
             function(ticks) paste0(100 * ticks, "%")))
}

map_states <- c("not compared", "no change shown", "changed", "matters")
map_colours <- c("#ffffff", "#f0f2f4", "#9aa7b4", "#d55e00")

# Places in `map_states`, with a row a column in order of concern, and a column a period.
column_states <- function(monitor) {
  changed <- column_map(monitor, "changed")
  matters <- column_map(monitor, "drift") %in% 1
  if (!is.null(monitor$baseline)) matters <- FALSE
  states <- replace(2 + changed + matters, is.na(changed), 1)
  for (k in seq_along(monitor$reports)) {
    states[rownames(states) %in% blamed_columns(monitor$reports[[k]]), k] <- 4
  }
  states <- states[column_summary(monitor)$column, , drop = FALSE]
  states[order(rowSums(states == 4) == 0), , drop = FALSE]
}

blamed_columns <- function(report) {
  if (!report$alarm) return(NULL)
  costly <- report$columns$changed & report$columns[["impact"]] >= report[["min_impact"]]
  schema <- if (any(c("failure", "schema") %in% period_reasons(report))) report$schema$column
  c(schema, report$period$column, report$columns$column[which(costly)])
}

draw_trend <- function(trend, table) {
  alarm <- table$status == "alarm"
  at <- seq_along(alarm)
  plot.new()
  plot.window(c(0.5, length(at) + 0.5), range(trend$ticks), xaxs = "i")
  if (any(alarm)) {
    rect(at[alarm] - 0.5, par("usr")[3], at[alarm] + 0.5, par("usr")[4], border = NA,
         col = vapply(ifelse(table$new[alarm], 0.22, 0.07), fill_colour, "",
                      colour = map_colours[4]))
  }
  abline(h = trend$reference, col = guide_colour, lty = "dashed")
  colours <- plot_colours(length(trend$series))
  Map(function(one, colour) {
    if (!is.null(one$low)) segments(at, one$low, at, one$high, col = fill_colour(colour, 0.5))
    lines(at, one$y, type = "o", pch = 16, col = colour, lwd = 1.5)
  }, trend$series, colours)
  axis(2, trend$ticks, trend$labels, las = 1)
  box(col = guide_colour)
  title(trend$title, adj = 0, line = 0.4, font.main = 1, cex.main = 1)
  if (length(colours) > 1) key_above(names(trend$series), colours)
}

key_above <- function(labels, colours) {
  legend(par("usr")[2], par("usr")[4], labels, col = colours, pch = 15, horiz = TRUE, bty = "n",
         xjust = 1, yjust = 0.15, xpd = NA, cex = 0.9)
}

draw_column_map <- function(states) {
  plot.new()
  plot.window(c(0.5, ncol(states) + 0.5), c(0.5, nrow(states) + 0.5), xaxs = "i", yaxs = "i")
  y <- nrow(states) + 1 - row(states)
  rect(col(states) - 0.5, y - 0.5, col(states) + 0.5, y + 0.5, col = map_colours[states],
       border = "white")
  words <- function(text, most) encodeString(shortened(text, most))
  fits <- min(0.9, par("pin")[2] / nrow(states) / par("csi"))
  axis(2, y[, 1], words(rownames(states), 16), las = 1, tick = FALSE, cex.axis = fits,
       gap.axis = -1)
  axis(1, seq_len(ncol(states)), words(colnames(states), 10), las = 2, tick = FALSE, line = -0.5)
  title("Columns", adj = 0, line = 0.4, font.main = 1, cex.main = 1)
  key_above(map_states[3:4], map_colours[3:4])
}
