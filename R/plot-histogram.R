#' @rdname plot.rocrank_strata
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
# know the range of the data, so all bins are equally wide.
axis_scale <- function(fit, axis) {
  j <- fit$rule$columns[axis]
  type <- fit$encoder$types[j]
  cuts <- fit$rule$cuts[[axis]]
  levels <- if (type == "logical") c("FALSE", "TRUE") else fit$encoder$levels[[j]]
  # A number has as few digits as tell the ticks apart.
  digits <- Find(function(k) !anyDuplicated(signif(as.double(cuts), k)), 4:15, nomatch = 17)
  labels <- levels %||% cut_text(if (type == "number") signif(cuts, digits) else cuts, type)
  count <- max(length(labels) + is.null(levels), 1)
  band <- -count * c(0.14, 0.02)
  gaps <- fit$rule$has_missing[axis]
  ticks <- list(at = c(mean(band)[gaps], seq_along(labels) - 0.5 * !is.null(levels)),
                labels = c("NA"[gaps], shortened(labels, 30)), gap.axis = 0.4)
  list(name = fit$encoder$names[j], from = c(band[1], seq_len(count) - 1),
       to = c(band[2], seq_len(count)), limits = c(band[1] * gaps, count),
       ticks = if (length(ticks$at) > 0) ticks)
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
