#' Print, plot and summarise a monitor
#'
#' `plot()` draws the trends above a map of columns by period. Periods that raised the alarm are
#' shaded. With a model, the trends are its AUC and its mean probability; without one, the effect.
#' In the map a grey cell is a column that moved or stepped at no great cost, and an orange one a
#' column that raised the alarm.
#'
#' @param x,object A result of [drift_monitor()].
#' @param columns A whole number: the most columns in the map, those that matter most first.
#' @param parm A string: `"expected_auc"`, `"replayed_auc"` or `"auc"`.
#' @param level A number, which must be 0.95: a monitor keeps only those limits.
#' @param ... Must be empty.
#' @return `summary()` gives a data frame with one row per `column`: in how many periods it
#'   `changed`, the `first` and the `last`, and its largest `effect` and `impact`. With a model or
#'   scores, `confint()` gives a matrix with one row per period. The others return `x`, invisibly.
#' @examples
#' rows <- cbind(quakes[1:4], week = rep(1:10, each = 100))
#' rows$depth[rows$week == 8] <- NA
#' monitor <- update(drift_monitor(rows[1:400, ], by = "week"), rows[-(1:400), ])
#' plot(monitor)
#' summary(monitor)
#' @export
plot.rocrank_monitor <- function(x, columns = 12, ...) {
  check_no_dots(...)
  monitor <- check_monitor(x, "x")
  columns <- check_whole(columns, "columns")
  if (length(monitor$reports) == 0) abort("The monitor has no period yet. Add one with update().")
  with_context(draw_monitor(monitor, columns), "Cannot draw the plot")
  invisible(x)
}

alarm_colour <- "#d55e00"

# Draws the periods at the places `shown`.
draw_monitor <- function(monitor, columns, shown = seq_along(monitor$reports)) {
  table <- period_table(monitor)[shown, ]
  states <- head(column_states(monitor, shown), columns)
  has_model <- !is.null(monitor$baseline)
  old <- par(c("mfrow", "cex", "mar", "oma", "mgp"))
  on.exit(par(old))
  layout(seq_len(2 + has_model), heights = c(1, if (has_model) 0.7, 0.3 + nrow(states) / 14))
  par(mar = c(0.5, 8.5, 1.8, 1), oma = c(4.5, 0, 0, 0), cex = 0.8)
  if (has_model) {
    replayed <- ifelse(table$replayed_auc == table$reference_auc, NA, table$replayed_auc)
    draw_trend(table, "The model's AUC", tail(table$reference_auc, 1),
               list(expected = table$expected_auc, replayed = replayed, real = table$auc),
               confint(monitor)[shown, , drop = FALSE])
    draw_trend(table, "Share of positives", monitor$reports[[max(shown)]]$impact$reference_rate,
               list(predicted = table$predicted_rate, observed = table$observed_rate))
  } else {
    draw_trend(table, "The largest effect of a column, against the reference", 0,
               list(effect = table$effect))
  }
  draw_column_map(states)
}

# The dashed line is at the `reference`'s value, and the `band` goes with the first of `series`.
draw_trend <- function(table, title, reference, series, band = NULL) {
  at <- seq_len(nrow(table))
  alarm <- at[table$status == "alarm"]
  colours <- plot_colours(3)[if (length(series) == 3) 1:3 else c(1, 3)[seq_along(series)]]
  plot.new()
  plot.window(c(0.5, length(at) + 0.5), range(reference + 0:1 / 100, series, band, na.rm = TRUE),
              xaxs = "i")
  shade <- function(at, low, high, colour) {
    if (length(at) > 0) rect(at - 0.5, low, at + 0.5, high, border = NA, col = colour)
  }
  if (!is.null(band)) shade(at, band[, 1], band[, 2], fill_colour(colours[1], 0.1))
  shade(alarm, par("usr")[3], par("usr")[4], fill_colour(alarm_colour, 0.25))
  abline(h = reference, col = guide_colour, lty = "dashed")
  Map(lines, list(at), series, col = colours, type = "o", pch = 16, lwd = 1.5, cex = 0.8)
  axis(2, las = 1)
  box(col = guide_colour)
  drawn <- !vapply(series, function(y) all(is.na(y)), NA)
  panel_heading(title, names(series)[drawn], colours[drawn])
}

panel_heading <- function(title, labels, colours) {
  title(title, adj = 0, line = 0.4, font.main = 1, cex.main = 1)
  if (length(labels) < 2) return()
  legend(par("usr")[2], par("usr")[4], labels, col = colours, pch = 15, horiz = TRUE, bty = "n",
         xjust = 1, yjust = 0.15, xpd = NA, cex = 0.9)
}

map_colours <- c("not compared" = "#ffffff", quiet = "#f0f2f4", changed = "#b8c2cc",
                 alarm = alarm_colour)

# Places in `map_colours`, with a row a column in order of concern, and a column a period. Findings
# that lie in no column have a row for their kind.
column_states <- function(monitor, shown) {
  states <- 2 + column_map(monitor, "changed")
  states[is.na(states)] <- 1
  found <- run_findings(monitor)
  rows <- ifelse(found$column %in% rownames(states), found$column,
                 sprintf("(%s)", finding_kinds$kind[match(found$reason, finding_kinds$reason)]))
  kinds <- setdiff(rows, rownames(states))
  states <- rbind(matrix(2, length(kinds), ncol(states), dimnames = list(kinds, colnames(states))),
                  states)
  states[cbind(match(rows, rownames(states)), found$at)] <- 4
  states <- states[, shown, drop = FALSE]
  states[order(rowSums(states == 4) == 0, -rowSums(states == 3)), , drop = FALSE]
}

draw_column_map <- function(states) {
  plot.new()
  plot.window(c(0.5, ncol(states) + 0.5), c(0.5, nrow(states) + 0.5), xaxs = "i", yaxs = "i")
  y <- nrow(states) + 1 - row(states)
  rect(col(states) - 0.5, y - 0.5, col(states) + 0.5, y + 0.5, col = map_colours[states],
       border = if (ncol(states) <= 120) "white" else NA)
  words <- function(text, most) encodeString(shortened(text, most))
  fits <- min(0.9, par("pin")[2] / nrow(states) / par("csi"))
  axis(2, y[, 1], words(rownames(states), 18), las = 1, tick = FALSE, cex.axis = fits,
       gap.axis = -1, line = -0.5)
  axis(1, seq_len(ncol(states)), words(colnames(states), 10), las = 2, tick = FALSE, line = -0.5,
       cex.axis = 0.9)
  panel_heading("Columns", names(map_colours)[3:4], map_colours[3:4])
}
