# From grown trees to strata. src/core/tree/prune.h explains a node's rate and worth.

tree_shrinks <- 4^(0:4)
whole_tree <- .Machine$integer.max
auc_lost_to_merging <- 5e-4

prune_tree <- function(tree, shrink, sizes) {
  .Call(C_prune_tree, list(tree = tree, shrink = shrink, sizes = as.integer(sizes)))
}

mean_held_auc <- function(trees, shrink, sizes) {
  aucs <- vapply(trees, function(tree) prune_tree(tree, shrink, sizes)$auc, double(length(sizes)))
  .rowMeans(aucs, length(sizes), length(trees), na.rm = TRUE)
}

# By bisection, which finds a size that fits even where larger trees have shorter rules.
largest_fitting <- function(fits, most) {
  least <- 1
  if (fits(most)) return(most)
  while (most - least > 1) {
    middle <- (least + most) %/% 2
    if (fits(middle)) least <- middle else most <- middle
  }
  least
}

# The smallest tree that is all but as good as the best. `error` is the standard error of the AUC
# of a useless score; the differences between nested trees are far less noisy than that.
best_tree_size <- function(selection, trees) {
  if (anyNA(selection$auc)) return(max(selection$leaves))
  best <- max(selection$auc)
  held <- vapply(trees, function(tree) tree$held[1:2], c(0, 0))
  error <- sqrt(sum(1 / rowSums(held)) / 12)
  if (best < min(0.5 + 2.5 * error, 0.75)) return(1L)
  selection$leaves[selection$auc >= best - error * (1 - best) / 5][1]
}

# Some trees pruned to `size` leaves each, and all those merged into at most `most` strata, or with
# Inf not at all. Each node has its `worth`, and the `score` of the leaf at or above it, or NA. The
# trees' nodes lie end to end, and so do their `row_scores`.
tree_strata <- function(trees, shrink, size, most = NULL) {
  pruned <- lapply(trees, prune_tree, shrink, size)
  join <- function(parts, name) unlist(lapply(parts, `[[`, name), use.names = FALSE)
  sizes <- lengths(lapply(trees, `[[`, "left"))
  starts <- cumsum(sizes) - sizes
  leaf <- join(pruned, "leaf")
  leaf <- leaf + rep(starts, sizes) * (leaf > 0)
  leaves <- which(leaf == seq_along(leaf))
  row_leaf <- join(trees, "leaf") + rep(starts, each = length(trees[[1]]$leaf))
  if (identical(most, Inf)) return(list(row_scores = join(pruned, "rate")[leaf[row_leaf]]))
  rates <- join(pruned, "rate")[leaves]
  sorted <- sort.int(unique(rates), decreasing = TRUE, method = "quick")
  place <- match(rates, sorted)
  rows <- matrix(join(trees, "grown"), 2)[, leaves, drop = FALSE]
  seen <- list(positives = sum_by_code(rows[2, ], place), negatives = sum_by_code(rows[1, ], place))
  weight <- seen$positives + seen$negatives
  expected <- list(positives = weight * sorted, negatives = weight * (1 - sorted))
  apart <- if (is.null(most)) place[join(trees, "apart")[leaves] == 1]
  ends <- which(seq_along(sorted) %in% c(strata_ends(expected, most), apart - 1, apart))
  ends <- rising_ends(seen, ends)
  scores <- run_sums(expected$positives, ends) / run_sums(weight, ends)
  score <- rep(scores, ends - c(0, ends[-length(ends)]))[place][match(leaf, leaves)]
  list(score = score, row_scores = score[row_leaf], worth = join(pruned, "worth"),
       count = length(ends))
}

# Without `most`, about as few strata as lose next to nothing. The loss falls as 1 / strata^2.
strata_ends <- function(tally, most) {
  count <- length(tally$positives)
  cut_into <- function(k) if (k >= count) seq_len(count) else best_cuts(tally, k, 0)$ends
  if (!is.null(most) || count <= 2) return(cut_into(most %||% count))
  excess <- function(k) {
    (tally_auc(tally) - tally_auc(lapply(tally, run_sums, cut_into(k)))) / auc_lost_to_merging
  }
  at_eight <- if (count > 8) excess(8) else 0
  if (at_eight > 1) return(cut_into(min(ceiling(8 * sqrt(at_eight)), 64)))
  cut_into(Find(function(k) excess(k - 1) > 1, min(count, 8):3, nomatch = 2))
}

# A split whose two sides lie in one stratum is dropped.
stored_tree <- function(grown, strata) {
  tree <- grown$final
  score <- strata$score
  weight <- colSums(matrix(tree$grown, 2))
  split <- is.na(score)
  for (node in rev(which(split))) {
    children <- tree$left[node] + 0:1
    split[node] <- any(split[children]) || score[children[1]] != score[children[2]]
    mean <- sum(weight[children] * score[children]) / weight[node]
    score[node] <- if (split[node]) mean else score[children[1]]
  }
  left <- tree$left[split]
  kept <- which(seq_along(split) %in% c(1, left, left + 1))
  gain <- strata$worth[left] + strata$worth[left + 1] - strata$worth[split]
  split <- split[kept]
  column <- tree$column[kept] * split
  goes_left <- matrix(rawToBits(matrix(tree$sets, 32)[, kept]) == 1, 256)
  cut <- rep(NA_real_, length(kept))
  sets <- vector("list", length(kept))
  for (j in unique(column[split])) {
    nodes <- which(column == j)
    bins <- goes_left[-1, nodes, drop = FALSE]
    if (is.integer(grown$input$x[[j]])) {
      sets[nodes] <- lapply(seq_along(nodes), function(k) which(bins[tree$level_bins[[j]], k]))
    } else {
      cut[nodes] <- whole_cuts(c(-Inf, grown$cuts[[j]])[colSums(bins) + 1], grown$input$x[[j]])
    }
  }
  list(left = match(tree$left[kept] * split, kept, nomatch = 0L), column = column, cut = cut,
       missing_left = goes_left[1, ] & split, set_start = cumsum(lengths(sets)) - lengths(sets),
       set_size = lengths(sets), score = pmin.int(score[kept], 1),
       share = pmin.int(weight[kept] / weight[1], 1),
       gain = replace(double(length(kept)), split, clamped(gain, 0, 1)),
       sets = as.integer(unlist(sets)),
       has_missing = vapply(grown$input$x, anyNA, NA, USE.NAMES = FALSE))
}
