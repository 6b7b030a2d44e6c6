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
  draw <- if (length(shown) == 1) draw_cell_steps else draw_cell_map
  draw(x, scales, cells, ...)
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
       ticks = ticks, limits = c(if (has_missing) band[1] else edges[1], max(edges)))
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

cell_frame <- function(defaults, scales, ...) {
  open_frame(c(defaults, xaxt = "n", xaxs = "i", yaxs = "i"), ...)
  for (side in seq_along(scales)) {
    ticks <- scales[[side]]$ticks
    if (length(ticks$at) > 0) draw_axis(side, ticks$at, ticks$labels, las = 1, gap.axis = 0.4)
  }
}

draw_cell_steps <- function(fit, scales, cells, ...) {
  scale <- scales[[1]]
  cell_frame(list(xlim = scale$limits, ylim = c(0, min(1, 1.1 * max(cells$score, 0.01))),
                  xlab = scale$name, ylab = score_label(fit)), scales, ...)
  bin <- cells$bins[[1]] + 1
  rect(scale$from[bin], 0, scale$to[bin], cells$score, col = ranked_colours(cells$score),
       border = if (length(bin) <= 64) guide_colour else NA)
  box()
}

score_label <- function(fit) paste("Estimated share of", quoted(fit$classes[["positive"]]))

# Colours by rank, so that the order shows even where the scores are close.
ranked_colours <- function(scores) {
  distinct <- sort(unique(scores))
  ordered_colours(length(distinct) + 1)[-1][match(scores, distinct)]
}

draw_cell_map <- function(fit, scales, cells, ...) {
  inches <- min(max(strwidth(scales[[2]]$ticks$labels, "inches"), 0), par("fin")[1] / 4)
  label_line <- max(3, inches / par("csi") + 1.6)
  old <- par(mar = pmax(par("mar"), c(0, label_line + 1.1, 0, 6)))
  on.exit(par(old))
  cell_frame(list(xlim = scales[[1]]$limits, ylim = scales[[2]]$limits, xlab = scales[[1]]$name,
                  ylab = "", yaxt = "n"), scales, ...)
  if (!"ylab" %in% ...names()) title(ylab = scales[[2]]$name, line = label_line)
  sides <- Map(function(scale, bin) take(scale[c("from", "to")], bin + 1), scales, cells$bins)
  x <- sides[[1]]
  y <- sides[[2]]
  colours <- ranked_colours(cells$score)
  rect(x$from, y$from, x$to, y$to, col = colours,
       border = if (length(colours) <= 1024) "white" else NA)
  if (is.null(cells$stratum)) {
    others <- counted(length(fit$rule$columns) - 2, "more predictor")
    mtext(paste("Mean over", others), side = 3, adj = 1, line = 0.2, cex = 0.8)
  } else {
    label_cells(x, y, cells$stratum, colours)
  }
  box()
  draw_colour_key(cells$score, score_label(fit))
}

label_cells <- function(x, y, labels, colours) {
  fits <- x$to - x$from > 1.3 * strwidth(max(labels), cex = 0.8) &
    y$to - y$from > 1.6 * strheight("0", cex = 0.8)
  if (mean(fits) < 0.5) return(invisible())
  dark <- colSums(col2rgb(colours) * c(0.3, 0.59, 0.11)) < 140
  text(((x$from + x$to) / 2)[fits], ((y$from + y$to) / 2)[fits], labels[fits], cex = 0.8,
       col = ifelse(dark, "white", "black")[fits])
}

# In the right margin.
draw_colour_key <- function(scores, title) {
  distinct <- sort(unique(scores))
  edges <- grconvertY(seq(0, 1, length.out = length(distinct) + 1), "npc")
  x <- grconvertX(grconvertX(1, "npc", "lines") + c(0.6, 1.5, 5), "lines")
  colours <- ranked_colours(distinct)
  rect(x[1], head(edges, -1), x[2], edges[-1], col = colours, border = colours, xpd = NA)
  at <- unique(round(seq(1, length(distinct), length.out = 6)))
  text(x[2], (edges[at] + edges[at + 1]) / 2, sprintf("%.2g", distinct[at]), pos = 4, offset = 0.3,
       cex = 0.8, xpd = NA)
  text(x[3], grconvertY(0.5, "npc"), title, srt = 90, cex = 0.9, xpd = NA)
}
