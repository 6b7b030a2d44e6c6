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
  if (!is.null(design$censoring) || (!is.null(cluster) && !is_nested(cluster, design$block))) {
    return(design)
  }
  units <- if (is.null(cluster)) design$counts %||% rep(1, design$rows) else !duplicated(cluster)
  blocks <- effective_size(sum(pairs), sum(pairs^2)) / max(design$group, 1)
  if (blocks >= weighted.mean(c(rowsum(as.double(units), cell)), pairs)) {
    design[c("cluster", "whole_blocks")] <- list(design$block, TRUE)
  }
  design
}

# A row weighs as much as its pairs do, so one with no rival in its block has no say.
blocked_estimate <- function(design) {
  pairs <- block_pairs(design)
  weights <- pairs$weights %||% 1
  influence <- weights * (pairs$concordant - pairs$auc * pairs$rivals) / pairs$total
  # A cluster that holds a whole block has each of its pairs twice.
  if (!is.null(design$cluster) && is.null(design$censoring)) {
    parted <- design$block[design$cluster != design$cluster[match(design$block, design$block)]]
    influence <- influence / (2 - design$block %in% parted)
  }
  design$weights <- weights * pairs$rivals
  compared <- which(pairs$rivals > 0)
  new_estimate(pairs$auc, influence[compared], design_rows(design, compared))
}

format_blocks <- function(design) {
  blocks <- max(design$block)
  positive <- design$class == 1
  idle <- blocks - length(intersect(design$block[positive], design$block[!positive]))
  paste0(counted(blocks, "block"), if (idle > 0) paste0(" (", format_count(idle), " of one class)"))
}
