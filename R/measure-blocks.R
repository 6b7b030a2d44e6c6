# The AUC in blocks: the mean of the blocks' own AUCs, with van Elteren's weights n m / (N + 1).
# Pooling their pairs would weigh a block by the square of its size.

# The `auc`; and each row's `placement` in its block, and its `weights` in the mean of those.
# `place` is each row's in a tally.
block_pairs <- function(rows, place, ties = "half") {
  block <- group_codes(rows$extra$block, "block")$code
  mass <- case_weights(rows)
  pairs <- .Call(C_block_pairs, list(
    order = order(block, place, method = "radix"), block = block, place = place, bits = rows$bits,
    weight = mass, tie = tie_credit[[ties]]
  ))
  # With sampling weights, n m / N is that of the weights, and N / (N + 1) that of the rows.
  size <- sum_by_code(rows$counts %||% rep(1, rows$rows), block)
  total <- if (is.null(mass)) size else sum_by_code(mass, block)
  weights <- (rows$weights %||% 1) * pairs$rivals * (size / (size + 1) / total)[block]
  placement <- replace(pairs$concordant / pairs$rivals, pairs$rivals == 0, 0)
  own <- which(is_positive(rows) & weights > 0)
  mass <- (weights * (rows$counts %||% 1))[own]
  list(auc = min(sum(mass * placement[own]) / sum(mass), 1), placement = placement,
       weights = weights)
}

# Each weight over the total of its class, so that no square or product of them underflows.
class_shares <- function(weights, class, counts = NULL) {
  mass <- if (is.null(counts)) weights else weights * counts
  weights / if (length(class) == 1) sum(mass) else sum_by_code(mass, class)[class]
}

abort_no_pairs <- function() {
  abort("No `block` has both a positive and a negative, so there is no pair to compare. If these ",
        "are subjects with several rows each, give them as `cluster`.", class = "rocrank_one_class")
}

auc_in_blocks <- function(input, ties) {
  found <- each_score(input, function(input, j, name) {
    rows <- complete_score(input, j)
    place <- check_both_classes(tally_rows(rows, blocks = TRUE), name)$block
    list(auc = block_pairs(rows, place, ties)$auc, dropped = rows$dropped)
  })
  each_number(found, function(one) if (is.na(one$auc)) abort_no_pairs() else one$auc)
}
