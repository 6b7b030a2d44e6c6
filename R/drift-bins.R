# One column of both tables, counted in the same bins: a list of each bin's `label`, and its rows in
# the `reference` and in the `current` table. The last bin is for missing values.

column_bins <- function(old, new) {
  binning <- column_binning(list(old, new))
  counted_bins(binning, bin_counts(old, binning), bin_counts(new, binning))
}

counted_bins <- function(binning, reference, current) {
  used <- used_bins(rbind(reference, current), binning)
  list(label = binning$label[used], reference = reference[used], current = current[used])
}

bin_shares <- function(bins, table) bins[[table]] / sum(bins[[table]])

missing_share <- function(bins, table) tail(bin_shares(bins, table), 1)

# The bin that adds most to the stability index, or the missing values if they are all there is.
largest_change <- function(bins) {
  terms <- stability_terms(bins$reference, bins$current)
  if (max(terms) == 0) return("none")
  blank <- missing_share(bins, "reference") == 1 || missing_share(bins, "current") == 1
  k <- if (blank) length(terms) else which.max(terms)
  paste0(bins$label[k], ": ", format_share(bin_shares(bins, "reference")[k]), " -> ",
         format_share(bin_shares(bins, "current")[k]))
}
