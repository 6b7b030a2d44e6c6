# The picture of a test of homogeneity: its held-out curve, and how the columns differ.

#' Print, plot, tabulate and predict from a test of homogeneity
#'
#' `plot()` draws the held-out ROC curve, and beside it the columns that differ. If the samples were
#' alike, the whole curve would stay inside the grey band with about the chance `conf.level`, or
#' more if the scores tie or the rows are clustered. The test uses the rows more fully than the
#' curve does, and may find a difference although the curve stays inside. Of three samples or more,
#' the curve is that of the one that stands out most.
#'
#' `predict()` gives any rows the score that the test learned, which is high where the first sample
#' is denser than the second. Rows that were tested score more extremely than new ones. The result
#' keeps each column's distribution for this, but no rows, and no text that few rows hold.
#'
#' @param x,object A result of [homogeneity_test()].
#' @param newdata Rows in the form of the samples. After a test on distances, a matrix of each new
#'   row's distances to all the rows of the `dist`.
#' @param threads `NULL`, or a whole number: see [rocrank-arguments].
#' @param columns `NULL`, for the columns whose adjusted p-value is at most `alpha`; or a
#'   whole number, for that many of the strongest. Five at most are drawn.
#' @param component A string: the `"test"` in one row, or its `"columns"`, `"families"`, `"rows"`,
#'   `"links"`, `"groups"` or `"pairs"`.
#' @param row.names,optional As in the generics; only `row.names` is used.
#' @param ... For `plot()`, graphical arguments for the curve's panel, such as `main` and `col`.
#'   For `confint()`, a `level`.
#' @return `summary()` gives the test as a data frame of one row, `as.data.frame()` its `columns`,
#'   `tidy()` any `component`, and `confint()` the held-out AUC's interval. `predict()` gives a
#'   number a row, with a column a sample if there are three or more. The others return `x`,
#'   invisibly.
#' @examples
#' set.seed(1)
#' test <- homogeneity_test(airquality[1:61, 1:4], airquality[62:153, 1:4])
#' plot(test)
#' if (requireNamespace("generics", quietly = TRUE)) generics::tidy(test, "columns")
#' @export
plot.rocrank_homogeneity <- function(x, columns = NULL, ...) {
  count <- if (is.null(columns)) nrow(differing_columns(x)) else check_whole(columns, "columns", 0)
  shown <- if (is.null(columns)) x$columns$p.adjusted <= x$alpha else TRUE
  shown <- head(which(rep_len(shown, length(x$pictures))), count)
  pictures <- x$pictures[shown]
  panels <- length(pictures) + !is.null(x$roc)
  if (panels == 0) abort("There is no held-out curve: a sample has a single row or cluster.")
  if (panels > 1) {
    old <- par(c("mfrow", "cex", "mex", "mar", "mgp"))
    on.exit(par(old))
    par(mfrow = rev(n2mfrow(panels)), mar = c(4, 4, 3, 1), mgp = c(2.4, 0.7, 0))
  }
  if (!is.null(x$roc)) draw_held_out_curve(x, ...)
  for (k in seq_along(pictures)) {
    column <- x$columns[shown[k], ]
    heading <- paste0(strtrim(encodeString(pictures[[k]]$name), 30), "\n", column$difference,
                      ", adjusted p = ", format(column$p.adjusted, digits = 2))
    picture <- pictures[[k]]
    samples <- if (k == 1) x$samples
    if (!is.null(x$groups)) {
      picture <- against_rest(picture, x$samples == column$sample, x$sizes)
      samples <- c(column$sample, "the rest")
    }
    with_context(draw_column_picture(picture, samples, heading),
                 "Cannot draw a column")
  }
  invisible(x)
}

against_rest <- function(picture, own, sizes) {
  mixing <- rbind(own, sizes * (!own) / sum(sizes[!own]), deparse.level = 0)
  picture$shares <- mixing %*% picture$shares
  picture$missing <- c(mixing %*% picture$missing)
  picture
}

# The band is Kolmogorov and Smirnov's: the greatest gap between the two rates, under the null.
# Cross-validation doubles its variance.
draw_held_out_curve <- function(x, ...) {
  level <- attr(x$conf.int, "conf.level")
  variance <- (1 + isTRUE(x$folds > 1)) * (1 + min(x$sizes) / max(x$sizes)) / estimates_of(x)$size
  gap <- min(1, sqrt(-log((1 - level) / 2) / 2 * variance))
  samples <- x$roc$tally$classes
  chart <- roc_chart(x$roc, FALSE, FALSE, level, NULL, NULL, FALSE)
  chart$axes <- list(xlab = paste("Share of", samples[[2]]), ylab = paste("Share of", samples[[1]]),
                     main = paste0("Held-out ROC curve\ntest p = ", format(x$p.value, digits = 2)),
                     font.main = 1, cex.main = 1)
  chart$note <- paste0("Grey: ", 100 * level, "% null band")
  draw_chart(chart, ...)
  polygon(c(0, 0, 1 - gap, 1, 1, gap), c(0, gap, 1, 1, 1 - gap, 0), border = NA,
          col = fill_colour(guide_colour))
}

# Draws in the open device's next panel. `samples` names the two in a legend, or is NULL for none.
draw_column_picture <- function(picture, samples = NULL, main = picture$name) {
  colours <- plot_colours(2)
  draw <- if (is.null(picture$breaks)) draw_picture_bars else draw_picture_bins
  draw(picture, colours)
  title(main = main, font.main = 1, cex.main = 1)
  if (!is.null(samples)) {
    legend("topright", legend = samples, fill = colours, border = NA, bty = "n")
  }
}

percent_axis <- function(side) {
  at <- axTicks(side)[axTicks(side) <= 1]
  axis(side, at, paste0(100 * at, "%"), las = 1)
}

draw_picture_bars <- function(picture, colours) {
  gaps <- any(picture$missing > 0)
  # The bar of all other values would dwarf those that differ.
  shown <- seq_len(length(picture$labels) - isTRUE(picture$others))
  shares <- cbind(picture$shares[, shown, drop = FALSE], if (gaps) picture$missing)
  labels <- bar_labels(encodeString(c(picture$labels[shown], if (gaps) "(missing)")))
  old <- par(mar = pmax(par("mar"), c(labels$lines, 0, 0, 0)))
  on.exit(par(old))
  middles <- barplot(shares, beside = TRUE, col = colours, border = NA, axes = FALSE,
                     ylim = c(0, 1.25 * max(shares)))
  percent_axis(2)
  text(colMeans(middles), -0.04 * max(shares), labels$text, srt = labels$angle, xpd = NA,
       adj = c(if (labels$angle > 0) 1 else 0.5, 1), cex = labels$cex)
}

# Labels that are wider than their bars are slanted. They get `lines` of margin, up to a third of
# the panel's height, and are cut where they would still leave the panel.
bar_labels <- function(text) {
  room <- par("pin")[1] / length(text)
  if (max(strwidth(text, "inches", 0.85)) <= 0.9 * room) {
    return(list(text = text, angle = 0, cex = 0.85, lines = 0))
  }
  width <- function(text) strwidth(text, "inches", 0.75)
  most <- pmin(par("fin")[2] / 3, par("mai")[2] + room * (seq_along(text) - 0.5)) / sqrt(0.5)
  text <- mapply(function(label, most) {
    cuts <- c(label, paste0(strtrim(rep(label, 60), 60:1), "..."))
    cuts[c(which(width(cuts) <= most), 61)[1]]
  }, text, most, USE.NAMES = FALSE)
  list(text = text, angle = 45, cex = 0.75,
       lines = max(width(text)) * sqrt(0.5) / (par("cin")[2] * par("cex") * par("mex")) + 1.2)
}

draw_picture_bins <- function(picture, colours) {
  breaks <- picture$breaks
  plot.new()
  plot.window(range(breaks), c(0, 1.25 * max(picture$shares)), yaxs = "i")
  for (k in 1:2) {
    polygon(rep(breaks, each = 2), c(0, rep(picture$shares[k, ], each = 2), 0), border = colours[k],
            col = fill_colour(colours[k]), lwd = 1.5, lty = k)
  }
  Axis(switch(picture$type, date = .Date(breaks), time = .POSIXct(breaks, "UTC"), breaks), side = 1)
  percent_axis(2)
  if (any(picture$missing > 0)) {
    shares <- paste0(signif(100 * picture$missing, 2), "%")
    title(xlab = paste("Missing:", shares[1], "against", shares[2]), line = 2.2)
  }
}
