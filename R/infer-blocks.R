# The variance of an AUC in blocks.
#
# Rows can be the units, but then each pair's own noise counts once for each of its rows, which is
# 3 / (N + 1) too much in blocks of N rows. Blocks can be the units, but B of them leave B - 1
# degrees of freedom. The two cost alike where B = N, so the more numerous kind is taken.

# The design, with its blocks as clusters if they are many and small.
with_whole_blocks <- function(design) {
  cluster <- design$cluster
  if (is.null(design$block)) return(design)
  cell <- group_codes(list(design$block, design$group %||% 1L), "block")$code
  weights <- class_shares(design$weights %||% rep(1, design$rows), design$class, design$counts)
  sums <- rowsum(by_class(weights, design), cell)
  pairs <- sums[, 1] * sums[, 2]
  if (sum(pairs) == 0) abort_no_pairs()
  subjects <- design$censoring$subject_block
  block <- if (is.null(subjects)) design$block else group_codes(subjects, "block")$code
  if (!is.null(cluster) && !is_nested(design$subject_cluster %||% cluster, block)) return(design)
  units <- if (is.null(cluster)) design$counts %||% rep(1, design$rows) else !duplicated(cluster)
  blocks <- effective_size(sum(pairs), sum(pairs^2)) / max(design$group, 1)
  if (blocks >= weighted.mean(c(rowsum(as.double(units), cell)), pairs)) {
    if (!is.null(subjects)) design$subject_cluster <- block
    design[c("cluster", "whole_blocks")] <- list(block[design$subject %||% TRUE], TRUE)
  }
  design
}

# A row weighs as much as its pairs do, so one with no rival in its block has no say.
blocked_estimate <- function(design) {
  pairs <- block_pairs(design)
  weights <- pairs$weights %||% 1
  influence <- weights * (pairs$concordant - pairs$auc * pairs$rivals) / pairs$total
  design$weights <- weights * pairs$rivals
  held <- pair_rows_held(design$block, design$cluster)
  compared <- which(pairs$rivals > 0)
  new_estimate(pairs$auc, influence[compared] / (held[compared] %||% 1),
               c(design_rows(design, compared), list(held = held[compared])))
}

# For each row, 2 if its cluster holds its whole block, and so has each of its pairs twice; or 1.
# NULL without both blocks and clusters.
pair_rows_held <- function(block, cluster) {
  if (is.null(block) || is.null(cluster)) return(NULL)
  2 - block %in% block[cluster != cluster[match(block, block)]]
}

format_blocks <- function(design) {
  blocks <- max(design$block)
  positive <- design$class == 1
  idle <- blocks - length(intersect(design$block[positive], design$block[!positive]))
  paste0(counted(blocks, "block"), if (idle > 0) paste0(" (", format_count(idle), " of one class)"))
}
