# From grown trees to strata. src/core/tree/prune.h explains a node's rate and worth.

tree_shrinks <- 4^(0:4)
whole_tree <- .Machine$integer.max
auc_lost_to_merging <- 5e-4

prune_tree <- function(tree, shrink, sizes) {
  .Call(C_prune_tree, list(tree = tree, shrink = shrink, sizes = as.integer(sizes)))
}

mean_held_auc <- function(trees, shrink, sizes) {
  aucs <- vapply(trees, function(tree) prune_tree(tree, shrink, sizes)$auc, double(length(sizes)))
  rowMeans(matrix(aucs, length(sizes)), na.rm = TRUE)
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
  held <- vapply(trees, function(tree) c(tree$held_positives[1], tree$held_negatives[1]), c(0, 0))
  error <- sqrt(sum(1 / rowSums(held)) / 12)
  if (best < min(0.5 + 2.5 * error, 0.75)) return(1L)
  selection$leaves[selection$auc >= best - error * (1 - best) / 5][1]
}

# The tree pruned to `size` leaves, and those merged into at most `most` strata. Each node has the
# `score` of the leaf at or above it, or NA; and its `worth`.
tree_strata <- function(tree, shrink, size, most = NULL) {
  pruned <- prune_tree(tree, shrink, size)
  leaves <- which(pruned$leaf == seq_along(pruned$leaf))
  rates <- sort(unique(pruned$rate[leaves]), decreasing = TRUE)
  place <- match(pruned$rate[leaves], rates)
  seen <- lapply(tree[c("positives", "negatives")], function(x) c(rowsum(x[leaves], place)))
  weight <- seen$positives + seen$negatives
  expected <- list(positives = weight * rates, negatives = weight * (1 - rates))
  apart <- place[tree$apart[leaves]]
  ends <- c(strata_ends(expected, most), if (is.null(most)) c(apart[apart > 1] - 1L, apart))
  ends <- rising_ends(seen, sort(unique(ends)))
  scores <- strata_rates(merge_runs(expected, ends))
  score <- scores[findInterval(place - 1, ends) + 1]
  list(score = score[match(pruned$leaf, leaves)], worth = pruned$worth, count = length(ends))
}

# Without `most`, about as few strata as lose next to nothing. The loss falls as 1 / strata^2.
strata_ends <- function(tally, most) {
  count <- length(tally$positives)
  cut_into <- function(k) {
    if (k >= count) return(seq_len(count))
    .Call(C_best_cuts, list(tally = tally, k = k, min_share = 0))$ends
  }
  if (!is.null(most)) return(cut_into(most))
  loss <- function(k) tally_auc(tally) - tally_auc(merge_runs(tally, cut_into(k)))
  excess <- loss(8) / auc_lost_to_merging
  if (excess > 1) return(cut_into(min(ceiling(8 * sqrt(excess)), 64)))
  cut_into(Find(function(k) loss(k) <= auc_lost_to_merging, 2:7, nomatch = 8))
}

# A split whose two sides lie in one stratum is dropped.
stored_tree <- function(tree, strata) {
  score <- strata$score
  weight <- tree$positives + tree$negatives
  split <- is.na(score)
  for (node in rev(which(split))) {
    children <- tree$left[node] + 0:1
    split[node] <- any(split[children]) || score[children[1]] != score[children[2]]
    mean <- sum(weight[children] * score[children]) / weight[node]
    score[node] <- if (split[node]) mean else score[children[1]]
  }
  left <- tree$left[split]
  kept <- sort(c(1L, left, left + 1L))
  worth <- strata$worth
  gain <- replace(double(length(split)), split, worth[left] + worth[left + 1] - worth[split])
  nodes <- take(c(tree[c("left", tree_split_parts)], list(
    score = pmin(score, 1), share = pmin(weight / weight[1], 1), gain = pmin(pmax(gain, 0), 1)
  )), kept)
  leaf <- !split[kept]
  nodes$left <- match(nodes$left, kept, nomatch = 0L)
  nodes$column[leaf] <- nodes$set_size[leaf] <- 0L
  nodes$cut[leaf] <- NA
  nodes$missing_left[leaf] <- FALSE
  nodes$sets <- tree$sets[sequence(nodes$set_size, nodes$set_start + 1L)]
  nodes$set_start <- cumsum(nodes$set_size) - nodes$set_size
  nodes
}
