# The AUC in blocks: the mean of the blocks' own AUCs, with van Elteren's weights n m / (N + 1).
# Pooling their pairs would weigh a block by the square of its size.

# Each row's weight in a mean over the blocks. A block weighs N / (N + 1) over the sum of 1 / n of
# its classes, which is van Elteren's weight for two of them, and 0 if it lacks one. With sampling
# weights, n is that of the weights, and N that of the rows.
block_weights <- function(rows, block, class, classes = 2L) {
  copies <- rows$counts %||% rep(1, rows$rows)
  size <- sum_by_code(copies, block)
  cell <- (block - 1L) * classes + class
  totals <- sum_by_code(case_weights(rows) %||% copies, cell, length(size) * classes)
  weight <- size / (size + 1) / colSums(matrix(1 / totals, classes))
  (rows$weights %||% 1) * weight[block] / totals[cell]
}

# The `auc`; and each row's `placement` in its block, and its `weights` in the mean of those.
# `place` is each row's in a tally. The pairs are those of a concordance in which positives lead.
block_pairs <- function(rows, place, ties = "half") {
  block <- group_codes(rows$extra$block, "block")$code
  positive <- is_positive(rows)
  pairs <- .Call(C_concordance, list(
    score = if (ties == "strict") 2 * place + positive else place, lower = TRUE, time = !positive,
    events = rows$bits, block = block, leading = case_weights(rows), trailing = case_weights(rows),
    detail = 1
  ))
  weights <- block_weights(rows, block, 2L - positive)
  placement <- replace(pairs$won / pairs$pairs, weights == 0, 0)
  mass <- weights * positive * (rows$counts %||% 1)
  auc <- sum(mass * placement) / sum(mass)
  list(auc = if (isTRUE(auc > 1 - 1e-13)) 1 else auc, placement = placement, weights = weights)
}

abort_no_pairs <- function() {
  abort("No `block` has rows of every class, so there is no pair to compare. If these are ",
        "subjects with several rows each, give them as `cluster`.", class = "rocrank_one_class")
}

auc_in_blocks <- function(input, ties) {
  found <- each_score(input, function(input, j, name) {
    rows <- complete_score(input, j)
    place <- check_both_classes(tally_rows(rows, placed = TRUE), name)$place
    list(auc = block_pairs(rows, place, ties)$auc, dropped = rows$dropped)
  })
  each_number(found, function(one) if (is.na(one$auc)) abort_no_pairs() else one$auc)
}
