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
#' @param conf.level `NULL` for the test's own level, or a number between 0 and 1.
#' @return `summary()` gives the test as a data frame of one row, `as.data.frame()` its `columns`,
#'   `tidy()` any `component`, and `confint()` the held-out AUC's interval. `predict()` gives one
#'   number per row, with one column per sample if there are three or more. The others return `x`,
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
  charts <- Map(function(picture, k) {
    column <- x$columns[k, ]
    samples <- x$samples
    if (!is.null(x$groups)) {
      own <- samples == column$sample
      mixing <- rbind(own, x$sizes * (!own) / sum(x$sizes[!own]), deparse.level = 0)
      picture[c("shares", "missing")] <- list(mixing %*% picture$shares, mixing %*% picture$missing)
      samples <- c(column$sample, "the rest")
    }
    finding <- paste0(column$difference, ", adjusted p = ", format(column$p.adjusted, digits = 2))
    picture_chart(picture, samples, paste0(shortened(picture$name, 30), "\n", finding))
  }, x$pictures[shown], shown)
  charts <- c(if (!is.null(x$roc)) list(held_out_chart(x)), charts)
  if (length(charts) == 0) abort("There is no held-out curve: a sample has one row or cluster.")
  draw_panels(charts, ..., .first = TRUE)
  invisible(x)
}

# The band is Kolmogorov and Smirnov's: the greatest gap between the two rates, under the null.
# Cross-validation doubles its variance.
held_out_chart <- function(x) {
  level <- attr(x$conf.int, "conf.level")
  variance <- (1 + isTRUE(x$folds > 1)) * (1 + min(x$sizes) / max(x$sizes)) / estimates_of(x)$size
  gap <- min(1, sqrt(-log((1 - level) / 2) / 2 * variance))
  shares <- paste("Share of", x$roc$tally$classes)
  chart <- roc_chart(x$roc)
  chart$frame <- list(xlab = shares[2], ylab = shares[1],
                      main = paste0("Held-out ROC curve\ntest p = ", format(x$p.value, digits = 2)))
  chart$note <- paste0("Grey: ", 100 * level, "% null band")
  chart$layers <- list(list(polygon, c(0, 0, 1 - gap, 1, 1, gap), c(0, gap, 1, 1, 1 - gap, 0),
                            border = NA, col = fill_colour(guide_colour)))
  chart
}

# The chart of a column_picture() of two `samples`.
picture_chart <- function(picture, samples = c("", ""), main = picture$name) {
  breaks <- picture$breaks
  gaps <- any(picture$missing > 0)
  if (is.null(breaks)) {
    # The bar of all other values would dwarf those that differ.
    shown <- seq_len(length(picture$labels) - isTRUE(picture$others))
    return(shares_chart(c(picture$labels[shown], if (gaps) "(missing)"),
                        cbind(picture$shares[, shown, drop = FALSE], if (gaps) picture$missing),
                        samples, main))
  }
  series <- lapply(1:2, function(k) {
    line <- list(x = rep(breaks, each = 2), y = c(0, rep(100 * picture$shares[k, ], each = 2), 0))
    c(line, list(label = samples[k], areas = list(line)))
  })
  missing <- paste0(signif(100 * picture$missing, 2), "%", collapse = " against ")
  list(frame = list(xlim = typed_values(range(breaks), picture$type), yaxs = "i", bty = "n",
                    ylim = c(0, 125 * max(picture$shares)), ylab = "Share of rows, %", main = main,
                    xlab = if (gaps) paste("Missing:", missing) else ""),
       series = series, lty = 1:2, place = c("topright", "topleft"))
}

typed_values <- function(x, type) switch(type, date = .Date(x), time = .POSIXct(x, "UTC"), x)

# Two bars for each of `names`. `shares` has a row for each of the two `samples`.
shares_chart <- function(names, shares, samples, main = NULL) {
  chart <- rows_chart(shortened(encodeString(names), 24),
                      list(xlab = "Share of rows, %", xlim = c(0, 125 * max(shares)), main = main))
  chart$boxes <- bar_boxes(0, 100 * c(shares), c(col(shares)) + c(-0.2, 0.2), plot_colours(2), 0.4)
  c(chart, list(series = bar_key(samples), place = c("bottomright", "topright", "right")))
}
