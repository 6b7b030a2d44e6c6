# When to stop drawing permutations.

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
