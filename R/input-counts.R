# Counts of rows by their codes.

# As tabulate(), with a weight a row or NULL.
weighted_counts <- function(bins, count, weights) {
  if (is.null(weights)) return(as.double(tabulate(bins, count)))
  sum_by_code(weights[!is.na(bins)], bins[!is.na(bins)], count)
}
