# How trees turn a category into a number: by its rate of positives among the rows that they see.
# `data` is as src/core/learn/training.h has it.

# For each column of categories, the weight of its `rows` and of its `positives`. Each is a matrix
# with a row a fold and a column a slot: missing, unseen, then each level.
level_sums <- function(data) {
  size <- 2L * as.integer(data$folds)
  delayedAssign("cells", data$fold + data$folds * is_positive(data))
  lapply(unname(data$x), function(codes) {
    if (!is.integer(codes)) return(NULL)
    slot <- pmax.int(codes + 1L, 0L, na.rm = TRUE)
    sums <- weighted_counts(cells + size * slot, size * (max(slot, 1) + 1), data$weights)
    sums <- matrix(sums, size)
    positives <- sums[-seq_len(data$folds), , drop = FALSE]
    list(positives = positives, rows = positives + sums[seq_len(data$folds), , drop = FALSE])
  })
}

# A level's own rows tell a tree about their labels. That is harmless for a few large levels, so
# only the others take their value from the rows of other folds.
large_level <- c(share = 1 / 64, rows = 10)

# For boosting without the fold `held`: how far each rate lies from the mean, shrunk by an
# information of 2. The `stored` values are for new rows, and `by_fold` for the training rows.
level_values_of <- function(sums, held) {
  if (is.null(sums)) return(NULL)
  sums <- lapply(sums, function(x) x * (seq_len(nrow(x)) != held))
  all <- lapply(sums, function(x) rep(colSums(x), each = nrow(x)))
  rate <- sum(sums$positives) / max(sum(sums$rows), 1e-300)
  small <- all$rows < max(large_level[["share"]] * sum(sums$rows), large_level[["rows"]])
  value <- function(rows, positives) (positives - rate * rows) / (rate * (1 - rate) * rows + 2)
  list(stored = value(colSums(sums$rows), colSums(sums$positives)),
       by_fold = value(all$rows - small * sums$rows, all$positives - small * sums$positives))
}

# For the ranking tree without each of the folds `held`: the `level_bins` that put each column's
# categories in order, each row's `bins`, and the `trust` in that order. Unseen ones are missing.
ordered_categories <- function(data, held) {
  sums <- level_sums(data)
  levels <- vapply(sums, function(own) max(ncol(own$rows) - 2, 0), 0)
  if (all(lengths(sums) == 0)) {
    return(rep(list(list(trust = rep(1, length(sums)), bins = sums)), length(held)))
  }
  rows <- matrix(unlist(lapply(sums, function(own) own$rows[, -(1:2)])), data$folds)
  positives <- matrix(unlist(lapply(sums, function(own) own$positives[, -(1:2)])), data$folds)
  row_bins <- function(bins, codes) if (is.integer(codes)) as.raw(c(0, bins))[codes + 1L]
  lapply(held, function(fold) {
    seen <- seq_len(data$folds) != fold
    found <- level_order(drop(seen %*% rows), drop(seen %*% positives), levels)
    c(found, list(bins = Map(row_bins, found$level_bins, data$x)))
  })
}

# Chance adds about 1 to Pearson's chi-squared for each category past the two that any split has,
# and the rest is real. A few categories cannot fit much noise, and may matter deeper in the tree.
# Rates are pulled toward the mean, so that a rare category lies near the middle.
level_order <- function(rows, positives, levels) {
  column <- rep(seq_along(levels), levels)
  total <- function(values) sum_by_code(values, column, length(levels))
  rate <- total(positives) / total(rows)
  excess <- positives - rate[column] * rows
  noise <- pmax.int(total(rows > 0) - 2, 0)
  spread <- total(excess^2 / (rows + 1e-100)) / (rate * (1 - rate))
  trust <- pmax.int(1 - noise / spread, pmin.int(1, 2 / sqrt(noise)), na.rm = TRUE)
  prior <- total(rows) / (noise + 2) * (1 - trust) / trust
  ranked <- order(column, excess / (rows + prior[column] + 1e-100), method = "radix")
  bins <- ceiling(sequence(levels) * pmin.int(levels, 255)[column] / levels[column])
  bins[ranked] <- bins
  list(trust = trust, level_bins = split(bins, factor(column, seq_along(levels))))
}
