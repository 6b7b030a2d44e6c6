#' Draw a histogram rule
#'
#' A rule on one predictor is drawn as the score of each cell, and a rule on two as a map of its
#' cells, darker toward the top of the ranking. Where there is room, each cell shows its stratum.
#' Empty cells are blank, and missing values have a band of their own. A rule on more predictors is
#' drawn as a map of its first two, coloured by the mean score of the occupied cells there.
#'
#' @param x A model from [ranker_histogram()].
#' @param ... Arguments of [plot.default()], such as `main` and `xlab`.
#' @return `x`, invisibly.
#' @examples
#' plot(ranker_histogram(depth > 300 ~ long + lat, quakes, level = 3, grid = "range"))
#' plot(ranker_histogram(case ~ spontaneous, infert))
#' @export
plot.rocrank_histogram <- function(x, ...) {
  rule <- check_model(x, "x")$rule
  if (length(rule$columns) == 0) {
    abort("The rule is one cell, since no predictor varies: there is no map to draw.")
  }
  shown <- sort(head(unique(rule$step_axis), 2))
  scales <- lapply(shown, axis_scale, fit = x)
  cells <- mapped_cells(x, shown)
  sides <- Map(function(scale, bin) take(scale[c("from", "to")], bin + 1), scales, cells$bins)
  # Colours go by rank, so that the order shows even where the scores are close.
  distinct <- sort(unique(cells$score))
  colours <- ordered_colours(length(distinct) + 1)[-1]
  share <- paste("Estimated share of", quoted(x$classes[["positive"]]))
  chart <- list(
    frame = list(xlim = scales[[1]]$limits, xlab = scales[[1]]$name, xaxs = "i", yaxs = "i",
                 ylim = c(0, min(1, 1.1 * max(distinct, 0.01))), ylab = share, bty = "n"),
    ticks = list(bottom = scales[[1]]$ticks),
    boxes = list(left = sides[[1]]$from, bottom = 0, right = sides[[1]]$to, top = cells$score,
                 fill = colours[match(cells$score, distinct)])
  )
  if (length(shown) == 2) {
    chart$frame[c("ylim", "ylab")] <- scales[[2]][c("limits", "name")]
    chart$boxes[c("bottom", "top", "text")] <- c(sides[[2]], list(cells$stratum))
    others <- if (is.null(cells$stratum)) {
      paste(", as a mean over", counted(length(rule$columns) - 2, "more predictor"))
    }
    chart$frame$main <- paste0(share, others)
    chart <- with_colour_key(chart, scales[[2]]$ticks, distinct, colours)
  }
  draw_chart(chart, ...)
  invisible(x)
}

# Where each bin starts and ends on the page, from bin 0, with the axis's ticks. The rule does not
# know the range of the data, so the outer intervals are drawn as wide as their neighbours.
axis_scale <- function(fit, axis) {
  j <- fit$rule$columns[axis]
  type <- fit$encoder$types[j]
  cuts <- fit$rule$cuts[[axis]]
  labels <- if (type == "logical") c("FALSE", "TRUE") else fit$encoder$levels[[j]]
  widths <- diff(cuts)
  if (!is.null(labels)) {
    edges <- seq(0, max(length(labels), 1))
    ticks <- list(at = seq_along(labels) - 0.5, labels = labels)
  } else if (type == "number" && is_evenly_spaced(cuts)) {
    edges <- c(cuts[1] - widths[1], cuts, cuts[length(cuts)] + widths[length(widths)])
    at <- if (length(cuts) < 8) cuts else pretty(cuts)
    at <- at[at >= min(cuts) & at <= max(cuts)]
    ticks <- list(at = at, labels = tick_text(at, type))
  } else {
    edges <- seq(0, length(cuts) + 1)
    ticks <- list(at = seq_along(cuts), labels = tick_text(cuts, type))
  }
  band <- edges[1] - diff(range(edges)) * c(0.14, 0.02)
  has_missing <- fit$rule$has_missing[axis]
  if (has_missing) ticks <- Map(c, list(at = mean(band), labels = "NA"), ticks)
  list(name = fit$encoder$names[j], from = c(band[1], head(edges, -1)), to = c(band[2], edges[-1]),
       ticks = if (length(ticks$at) > 0) c(ticks, gap.axis = 0.4),
       limits = c(if (has_missing) band[1] else edges[1], max(edges)))
}

# As few digits as tell the ticks apart.
tick_text <- function(at, type) {
  if (type != "number") return(cut_text(at, type))
  digits <- Find(function(digits) !anyDuplicated(signif(at, digits)), 5:15, nomatch = 22)
  exact_digits(signif(at, digits))
}

# Whether the intervals can be drawn to scale with none too thin to see.
is_evenly_spaced <- function(cuts) {
  widths <- diff(cuts)
  length(widths) > 0 && is.finite(4 * sum(widths)) && max(widths) <= 8 * min(widths) &&
    sum(widths) > 1e-9 * max(abs(cuts))
}

# The occupied cells of the axes `shown`: their `bins` on each, their `score` and their `stratum`.
mapped_cells <- function(fit, shown) {
  rule <- fit$rule
  cells <- finest_cells(rule)
  bins <- lapply(rule$examples[shown], `[`, rule$example[cells])
  place <- do.call(paste, bins)
  score <- vapply(split(rule$score[cells], factor(place, unique(place))), mean, 0)
  exact <- length(shown) == length(rule$columns)
  list(bins = take(bins, !duplicated(place)), score = unname(score),
       stratum = if (exact) length(fit$strata$cuts) + 2L - stratum_of(score, fit$strata$cuts))
}

# The key is a strip of boxes at the map's right edge, with its `values` as ticks.
with_colour_key <- function(chart, left_ticks, values, colours) {
  x <- chart$frame$xlim[2] + diff(chart$frame$xlim) * c(0.03, 0.07)
  edges <- seq(chart$frame$ylim[1], chart$frame$ylim[2], length.out = length(values) + 1)
  at <- unique(round(seq(1, length(values), length.out = 6)))
  chart$frame$xlim[2] <- x[2]
  chart$ticks[c("left", "right")] <- list(left_ticks, list(
    at = (edges[at] + edges[at + 1]) / 2, labels = sprintf("%.2g", values[at]), tick = FALSE
  ))
  c(chart, list(layers = list(list(rect, x[1], head(edges, -1), x[2], edges[-1], col = colours,
                                   border = colours))))
}
