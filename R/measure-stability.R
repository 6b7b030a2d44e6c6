# The population stability index of two vectors of counts over the same bins: the sum of
# (new share - old share) * log(new share / old share). A bin that only one side fills counts as
# half a row on the other, which keeps the index finite; give weights on the scale of rows.
stability_index <- function(old_counts, new_counts) sum(stability_terms(old_counts, new_counts))

stability_terms <- function(old_counts, new_counts, sizes = c(sum(old_counts), sum(new_counts))) {
  old <- filled_shares(old_counts, sizes[1])
  new <- filled_shares(new_counts, sizes[2])
  ifelse(old_counts + new_counts > 0, (new - old) * log(new / old), 0)
}

filled_shares <- function(counts, rows = sum(counts)) replace(counts, counts == 0, 0.5) / rows

# The index that two samples of one population pass with the chance 1 - `level`. It is about
# 1 / n + 1 / m times a chi-squared variable (Yurdakul and Naranjo 2020). That is too low where a
# bin expects few rows, and the pooled rows are then dealt out anew.
stability_noise <- function(old_counts, new_counts, level = 0.95) {
  pooled <- (old_counts + new_counts)[old_counts + new_counts > 0]
  sizes <- as.double(c(sum(old_counts), sum(new_counts)))
  # rhyper() is slow past 2^31 rows, where the index's noise is far below any use.
  sparse <- all(sizes >= 1, sum(sizes) < 2^31, length(pooled) > 1) &&
    min(pooled) / sum(sizes) * min(sizes) < 10
  if (!sparse) return(sum(1 / sizes) * qchisq(level, length(pooled) - 1))
  indexes <- with_fixed_seed(dealt_stability(ceiling(pooled), round(min(sizes))))
  sort(indexes)[ceiling(level * (length(indexes) + 1))]
}

# The indexes of random deals of `size` of the pooled rows against the others.
dealt_stability <- function(pooled, size, deals = 999) {
  later <- sum(pooled) - cumsum(pooled)
  wanted <- rep(size, deals)
  indexes <- 0
  for (bin in seq_along(pooled)) {
    dealt <- rhyper(deals, pooled[bin], later[bin], wanted)
    wanted <- wanted - dealt
    indexes <- indexes + stability_terms(pooled[bin] - dealt, dealt, c(sum(pooled) - size, size))
  }
  indexes
}
