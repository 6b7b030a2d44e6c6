# The cuts of a tally with the highest AUC. Strata are a chain through points of the ROC curve, and
# their AUC is the area under it. A dynamic programme over all points would be quadratic in the
# tally, so the points are grouped in blocks.
#
# The area of a concave chain is convex in each of its points, so within a block only the corners of
# the block's upper hull can be best. That holds as long as the limit on a stratum's weight is
# relaxed to whole blocks: a link is allowed if any pair of points from its two blocks would be. If
# the best relaxed chain keeps the true limit, it is the best of all. If not, the blocks at its
# short links are split and the search is repeated.

# The `ends` of at most `k` strata, and the `shortfall`: the most AUC that was missed by stopping
# after `most_steps`, which take a few seconds. Only many short links on a long curve need more.
best_cuts <- function(tally, k, min_share, most_steps = 1e10) {
  x <- cumsum(c(0, tally$negatives))
  y <- cumsum(c(0, tally$positives))
  end <- length(x)
  weight <- function(points) x[points] + y[points]
  # A share typed as 0.07 must admit 7 rows of 100.
  least <- min_share * weight(end) * (1 - 1e-12)
  area <- function(at) sum(diff(x[at]) * (y[at[-1]] + y[head(at, -1)])) / (2 * x[end] * y[end])
  corners <- rbind(1, if (end > 2) block_corners(2, end - 1, tally), rep(end, 3))
  steps <- bound <- 0
  repeat {
    point <- corners[, 1]
    reach <- findInterval(weight(corners[, 3]) - least, weight(corners[, 2]))
    chain <- .Call(C_best_chain, list(x = x[point], y = y[point], reach = reach, k = k))
    short <- which(weight(point[head(chain, -1)]) > weight(point[chain[-1]]) - least)
    if (length(short) == 0) break
    bound <- area(point[chain])
    steps <- steps + k * length(point)^2
    # With each corner a block of its own, no link is too short.
    corners <- if (steps > most_steps) cbind(point, point, point) else
      split_blocks(corners, chain[c(short, short + 1)], tally)
  }
  list(ends = point[chain[-1]] - 1,
       shortfall = if (steps > most_steps) bound - area(point[chain]) else 0)
}

# A row for each corner of a block's hull: its point, and the block's `first` and `last`.
block_corners <- function(first, last, tally) {
  rows <- seq.int(first, length.out = last - first)
  ones <- setNames(rep(list(rep(1, length(rows))), length(weighted_parts)), weighted_parts)
  part <- c(take(unclass(tally)[class_nouns], rows), list(weighted = ones))
  cbind(first + c(0, hull_ends(part)), first, last, deparse.level = 0)
}

# The block of each of the corners `at` becomes four.
split_blocks <- function(corners, at, tally) {
  blocks <- unique(corners[at, 2:3, drop = FALSE])
  finer <- Map(function(first, last) {
    starts <- seq.int(first, last, ceiling((last - first + 1) / 4))
    do.call(rbind, Map(block_corners, starts, c(starts[-1] - 1, last), list(tally)))
  }, blocks[, 1], blocks[, 2])
  corners <- do.call(rbind, c(list(corners[!corners[, 2] %in% blocks[, 1], , drop = FALSE]), finer))
  corners[order(corners[, 1], method = "radix"), ]
}
