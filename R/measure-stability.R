# The population stability index of two vectors of counts over the same bins: the sum of
# (new share - old share) * log(new share / old share). A bin that only one side fills counts as
# half a row on the other, which keeps the index finite; give weights on the scale of rows.
stability_index <- function(old_counts, new_counts) sum(stability_terms(old_counts, new_counts))

stability_terms <- function(old_counts, new_counts) {
  share <- function(counts) replace(counts, counts == 0, 0.5) / sum(counts)
  old <- share(old_counts)
  new <- share(new_counts)
  ifelse(old_counts + new_counts > 0, (new - old) * log(new / old), 0)
}

# The index that two samples of one population pass with the chance 1 - `level`. It is about
# 1 / n + 1 / m times a chi-squared variable (Yurdakul and Naranjo 2020).
stability_noise <- function(old_counts, new_counts, level = 0.95) {
  filled <- sum(old_counts + new_counts > 0)
  (1 / sum(old_counts) + 1 / sum(new_counts)) * qchisq(level, filled - 1)
}
