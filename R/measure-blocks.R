# The AUC in blocks: the pairs of a positive and a negative from the same block are pooled.

# The `auc`; and for each row the weight of its `rivals`, the other class in its block, and of those
# with which it is `concordant`. `rows` has `bits`, weights and counts, and each row's `place` in a
# tally and the code of its `block`.
block_pairs <- function(rows, ties = "half") {
  positive <- is_positive(rows)
  weights <- if (!is.null(rows$weights)) class_shares(rows$weights, 2L - positive, rows$counts)
  mass <- case_weights(list(weights = weights, counts = rows$counts))
  pairs <- .Call(C_block_pairs, list(
    order = order(rows$block, rows$place, method = "radix"), block = rows$block, place = rows$place,
    bits = rows$bits, weight = mass, tie = tie_credit[[ties]]
  ))
  own <- positive * (mass %||% 1)
  pairs$total <- sum(own * pairs$rivals)
  auc <- if (pairs$total > 0) min(sum(own * pairs$concordant) / pairs$total, 1) else NA_real_
  c(pairs, list(auc = auc, weights = weights))
}

# Each weight over the total of its class, so that no square or product of them underflows.
class_shares <- function(weights, class, counts = NULL) {
  mass <- if (is.null(counts)) weights else weights * counts
  weights / sum_by_code(mass, class, max(class, 0))[class]
}

# `code` runs from 1 to `count`.
sum_by_code <- function(values, code, count) {
  .Call(C_sum_by_code, list(values = as.double(values), code = as.integer(code), count = count))
}

abort_no_pairs <- function() {
  abort("No `block` has both a positive and a negative, so there is no pair to compare. If these ",
        "are subjects with several rows each, give them as `cluster`.", class = "rocrank_one_class")
}

auc_in_blocks <- function(input, ties) {
  found <- each_score(input, function(input, j, name) {
    rows <- complete_score(input, j)
    rows$place <- check_both_classes(tally_rows(rows, blocks = TRUE), name)$block
    rows$block <- group_codes(rows$extra$block, "block")$code
    list(auc = block_pairs(rows, ties)$auc, dropped = rows$dropped)
  })
  each_number(found, function(one) if (is.na(one$auc)) abort_no_pairs() else one$auc)
}
