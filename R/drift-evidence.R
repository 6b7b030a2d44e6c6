# Evidence over time. Every period is set against the same reference, so their tests are dependent.
# Bonferroni's inequality holds whatever the dependence: each period spends a part of `alpha`.

# The first `half_life` periods spend half of it, and any number of them less than all.
half_life <- 24

period_level <- function(alpha, slot) {
  alpha * half_life / ((slot + half_life - 1) * (slot + half_life))
}

# A column's counts are also pooled over the latest periods, so that a slow drift builds up. These
# are the numbers of periods, and their shares of the level.
window_spans <- 2^(0:5)
window_shares <- c(0.5, rep(0.1, 5))

# The rows in each bin, and for numbers those up to each cut.
tested_parts <- function(counts, binning) {
  other <- length(counts) - 1
  ordered <- is.double(binning$cuts %||% binning$values) && other > 3
  c(counts, if (ordered) cumsum(counts)[2:(other - 2)])
}

# Fisher's exact test of each part against the rest, by Bonferroni's rule: the `p`-value, and the
# `part` that gives it. The bins were chosen on the reference, among its `distinct` values.
counts_test <- function(old, new, binning) {
  sizes <- c(sum(old), sum(new))
  other <- length(old) - 1
  if (is.null(binning$cuts)) {
    # That choice makes other values look rarer there. Good and Turing's estimate corrects it.
    hidden <- if (old[other] > 0) Inf else sum(old == 1)
    old[other] <- min(hidden, round(new[other] * sizes[1] / max(sizes[2], 1)))
  }
  new <- tested_parts(new, binning)
  both <- pmin.int(tested_parts(old, binning) + new, sum(sizes))
  tails <- pmin.int(phyper(new, sizes[2], sizes[1], both, log.p = TRUE),
                    phyper(new - 1, sizes[2], sizes[1], both, lower.tail = FALSE, log.p = TRUE))
  p <- 2 * max(sum(both > 0), binning$distinct) * exp(min(tails))
  list(p = clamped(p, .Machine$double.xmin, 1), part = which.min(tails))
}

# `history` has a column's counts in each period, the latest first. Subjects may come again, so with
# clusters a window is as good as one period.
pooled_p <- function(old, history, binning, clustered) {
  spans <- unique(pmin.int(window_spans, length(history)))
  sums <- Reduce(`+`, history[seq_len(max(spans))], accumulate = TRUE)[spans]
  p <- 1
  for (k in seq_along(spans)) {
    test <- counts_test(old, round(sums[[k]] / if (clustered) spans[k] else 1), binning)
    if (k > 1 && test$p < 0.05 && is_mended(old, sums[seq_len(k)], binning, test$part)) break
    p <- min(p, test$p / window_shares[k])
  }
  p
}

# A fault that has been mended is no evidence. It has, if in some shorter of the `windows` the
# reference's share of that `part` is 8 times as likely as the longest window's share.
is_mended <- function(old, windows, binning, part) {
  counts <- vapply(c(list(old), windows), function(counts) {
    c(tested_parts(counts, binning)[part], sum(counts))
  }, c(0, 0))
  shares <- (counts[1, ] + 0.5) / (counts[2, ] + 1)
  recent <- counts[, -c(1, ncol(counts)), drop = FALSE]
  fit <- function(share) dbinom(recent[1, ], recent[2, ], share, log = TRUE)
  any(fit(shares[1]) - fit(shares[ncol(counts)]) > log(8))
}

# The counts of one column in the latest periods that have it, the latest first.
column_history <- function(counts, name) {
  history <- rev(lapply(counts, `[[`, name))
  history[cumsum(lengths(history) == 0) == 0]
}

# Each column's p-value, adjusted for their number. `counts` has a list a period, the latest last.
columns_evidence <- function(reference, counts, clustered) {
  names <- names(counts[[length(counts)]])
  vapply(setNames(nm = names), function(name) {
    p <- pooled_p(reference$tested[[name]], column_history(counts, name),
                  reference$binnings[[name]], clustered)
    min(1, length(names) * p)
  }, 0)
}

# For how many of the latest periods a column has been changed: the split with the largest
# chi-squared between those periods and all that came before, the reference included.
changed_span <- function(old, history) {
  recent <- Reduce(`+`, history, accumulate = TRUE)
  total <- old + recent[[length(recent)]]
  which.max(vapply(recent, function(counts) {
    share <- sum(counts) / sum(total)
    sum((counts - share * total)^2 / total, na.rm = TRUE) / (share * (1 - share))
  }, 0))
}

# The most that the share above a cut has moved, over all the periods since the scores changed. In a
# small batch, that shows before the batch's own distance is significant.
lasting_shift <- function(old, history) {
  new <- Reduce(`+`, history[seq_len(changed_span(old, history))])
  max(abs(cumsum(new / sum(new) - old / sum(old))))
}

most_joint_permutations <- 19999

# The joint test's p-value `first` cannot reach a small `level`. If it is low, the test runs again
# with more permutations; and past the most, on two halves, whose p-values Fisher's method combines.
joint_p <- function(first, rows, level, settings, test) {
  low <- isTRUE(first <= max(0.005, 2 * level, 1.01 / (test$B + 1)))
  # The test with weights draws no permutations.
  if (!low || (test$B + 1) * level >= 4 || !is.null(settings$weights)) return(first)
  test$B <- min(ceiling(4 / level), most_joint_permutations)
  # The first run has warned of these rows already.
  p_of <- function(rows) {
    suppressWarnings(do.call(test_rows, c(list(homogeneity_test, rows, settings), test))$p.value,
                     "rocrank_warning")
  }
  if ((test$B + 1) * level >= 2) return(p_of(rows))
  units <- if (is.null(settings$cluster)) {
    seq_len(sum(row_counts(rows)))
  } else {
    pooled_codes(rows[[1]][[settings$cluster]], rows[[2]][[settings$cluster]])
  }
  half <- split(sample(rep_len(c(TRUE, FALSE), max(units)))[units], rep(1:2, row_counts(rows)))
  if (!in_every(half, function(part) any(part) && !all(part))) return(p_of(rows))
  p <- c(p_of(Map(take, rows, half)), p_of(Map(take, rows, lapply(half, `!`))))
  pchisq(-2 * sum(log(p)), 4, lower.tail = FALSE)
}
