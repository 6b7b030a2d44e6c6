# Counts of rows by their codes.

# As tabulate(), with a weight a row or NULL.
weighted_counts <- function(bins, count, weights) {
  if (is.null(weights)) return(as.double(tabulate(bins, count)))
  known <- !is.na(bins)
  c(rowsum(c(weights[known], double(count)), c(bins[known], seq_len(count))))
}
