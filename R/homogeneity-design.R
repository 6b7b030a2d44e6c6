# What is permuted: see src/core/infer/design.h. A subject is a cluster, or else a row.
#
# In large samples, random bundles of equally many subjects from one sample are permuted whole.
# Under the null they are as exchangeable as subjects are, so the level stays exact; and the
# observed contrasts, which are sums, do not change. So the permutations cost no more as rows grow.

most_bundles <- 512L
most_lopsided_bundles <- 12288L

shuffled <- function(x) x[sample.int(length(x))]

pool_subjects <- function(pool) pool$subject %||% seq_along(pool$first)

# The subjects that these rows hold: in the first sample only, the second only, and both.
subjects_by_sample <- function(pool, rows) {
  if (is.null(pool$subject)) {
    return(list(first = which(rows & pool$first), second = which(rows & !pool$first),
                both = integer()))
  }
  first <- unique(pool$subject[rows & pool$first])
  second <- unique(pool$subject[rows & !pool$first])
  list(first = setdiff(first, second), second = setdiff(second, first),
       both = intersect(first, second))
}

# A subject in both samples is a block of two units, which are swapped.
new_design <- function(pool, B, rows = TRUE, bundle = TRUE) {
  subjects <- subjects_by_sample(pool, rows)
  sizes <- lengths(subjects)
  fewer <- min(sizes[1:2])
  each <- if (bundle) max(1, ceiling(fewer / most_bundles)) else 1
  units <- as.integer(pmin(sizes[1:2] %/% each, if (bundle) most_lopsided_bundles else Inf))
  if (bundle && fewer == 0) units <- c(0L, 0L)
  pairs <- if (bundle) min(sizes[[3]], most_bundles) else sizes[[3]]

  subject <- pool_subjects(pool)
  unit <- integer(max(subject))
  for (k in 1:2) {
    taken <- subjects[[k]][sample.int(sizes[k], units[k] * each)]
    unit[taken] <- rep_len(seq_len(units[k]), length(taken)) + (k - 1L) * units[1]
  }
  unit[shuffled(subjects$both)] <- sum(units) + 2L * rep_len(seq_len(pairs), sizes[3]) - 1L
  unit <- unit[subject]
  unit <- (unit + (unit > sum(units) & !pool$first)) * rows
  blocks <- c(sum(units) > 0, rep(TRUE, pairs))
  list(unit = unit, sizes = c(sum(units), rep(2L, pairs))[blocks],
       positives = c(units[1], rep(1L, pairs))[blocks], permutations = B + 1, key = draw_key())
}

# Whether each row is in a random half of each sample's subjects; NULL if they are too few.
learning_half <- function(pool) {
  subjects <- subjects_by_sample(pool, TRUE)
  if (min(lengths(subjects)[1:2]) < 2 && length(subjects$both) < 2) return(NULL)
  subject <- pool_subjects(pool)
  chosen <- logical(max(subject))
  for (group in subjects) chosen[group[sample.int(length(group), length(group) %/% 2)]] <- TRUE
  chosen[subject]
}

# phi at each of the ranks, centred and summed from the lowest, as C_design_rank_sums takes it.
cumulative_scores <- function(phi, rows) {
  scores <- phi$f(seq_len(rows) / (rows + 1))
  c(0, cumsum(scores - mean(scores)))
}

# Each row's share of W, less the mean share.
centred_row_scores <- function(score, phi) {
  rising <- order(score)
  ties <- rle(score[rising])$lengths
  sums <- diff(cumulative_scores(phi, length(score))[1 + c(0, cumsum(ties))])
  replace(score, rising, rep.int(sums / ties, ties))
}

# The observed permutation comes first. Single precision lies behind most statistics, so ties are
# judged loosely.
observed_rank_p <- function(statistic) {
  scale <- 1e5 * abs(statistic[1]) + min(max(abs(statistic)), 1e6)
  monte_carlo_p(statistic[1], statistic[-1], scale)
}
