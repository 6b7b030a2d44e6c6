# The R side of the one permutation engine, src/core/infer/design.c.

# One draw from R's generator fixes every stream that C derives from it.
draw_key <- function() sample.int(.Machine$integer.max, 2, replace = TRUE)

# Whether each unit is in the first group under permutation `index`, as C draws it. 0 is the
# observed one. A `design` has the `sizes` of its blocks, their `positives` and a `key`.
first_group <- function(design, index) .Call(C_permutation, list(design = design, index = index))

# Large statistics are extreme. One within rounding of the observed counts as at least as extreme;
# `scale` is the size of the terms that were summed to make it.
monte_carlo_p <- function(observed, permuted, scale = abs(observed)) {
  (1 + sum(permuted >= observed - 1e-10 * scale)) / (length(permuted) + 1)
}

most_test_permutations <- 1e5

# Runs `test(B)` with more and more permutations, until its `p.value` is safely on one side of
# `alpha`: a binomial test at the level 0.001 must say so. A given `B` is simply used. Fewer than
# 999 permutations suffice only if the test's `p.others` are plainly large too, so that a small
# p-value is always given to three decimals.
permute_until_safe <- function(test, alpha, B = NULL, least = 199, most = most_test_permutations) {
  if (!is.null(B)) return(test(B))
  rounds <- c(199, 999, 9999, if (alpha < 0.01) 99999)
  for (B in unique(pmin(rounds[rounds >= least], most))) {
    result <- test(B)
    exceeding <- round(min(result$p.value, if (B < 999) result$p.others) * (B + 1)) - 1
    is_large <- pbinom(exceeding - 1, B, alpha, lower.tail = FALSE) < 1e-3
    if (is_large || (B >= 999 && pbinom(exceeding, B, alpha) < 1e-3)) break
  }
  result
}
