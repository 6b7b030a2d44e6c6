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
