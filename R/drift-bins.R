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

# Each compared column's bins. Rows in a database are counted there.
comparison_bins <- function(comparison, readers, settings) {
  names <- if (row_count(comparison$rows[[1]]) > 0) names(comparison$paired[[1]])
  binnings <- lapply(setNames(nm = names), function(name) {
    column_binning(lapply(comparison$rows, `[[`, name))
  })
  counts <- Map(table_counts, readers, comparison$rows, list(binnings), list(settings))
  Map(counted_bins, binnings, counts[[1]], counts[[2]])
}

# `rows` are the reader's, or a sample of them. With weights or clusters, the counts add up to the
# effective sample size.
table_counts <- function(reader, rows, binnings, settings) {
  design <- table_design(rows, settings)
  counts <- if (reader$whole) {
    Map(bin_counts, rows[names(binnings)], binnings, list(design$weights))
  } else if (length(binnings) > 0) {
    reader$counts(binnings, if (any(design$weights != 1)) settings$weights)
  }
  if (is.null(design$weights) && is.null(design$cluster)) return(as.list(counts))
  # A sample of rows holds few of each cluster's, so it gives only a lower bound for their number.
  sampled <- if (reader$whole || !is.null(design$cluster)) 1 else row_count(rows) / reader$rows
  effective <- independent_rows(list(design), list(rows)) / sampled
  lapply(counts, function(count) count / sum(count) * effective)
}

bins_noise <- function(bins) stability_noise(bins$reference, bins$current)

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
