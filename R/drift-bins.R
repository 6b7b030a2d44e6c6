# One column of both tables, counted in the same bins: a list of each bin's `label`, and its rows in
# the `reference` and in the `current` table. The last bin is for missing values.

most_categories <- 20

column_bins <- function(old, new) {
  categories <- is.character(old) || is.factor(old) || is.logical(old)
  bins <- if (categories) category_bins(old, new) else number_bins(old, new)
  count <- function(column) {
    c(tabulate(bins$place(column[!is.na(column)]), length(bins$label)), sum(is.na(column)))
  }
  list(label = c(bins$label, "(missing)"), reference = count(old), current = count(new))
}

# The commonest in either table, so that a new category is seen however small its table is.
category_bins <- function(old, new) {
  values <- sort(unique(c(old, new)), method = "radix")
  share <- function(column) tabulate(match(column, values), length(values)) / length(column)
  common <- head(order(-pmax(share(old), share(new))), most_categories)
  kept <- values[if (is.ordered(old)) sort(common) else common]
  list(label = c(shortened(as.character(kept)), if (length(kept) < length(values)) "(other)"),
       place = function(column) match(column, kept, nomatch = length(kept) + 1))
}

# A few values are a bin each. Otherwise the bins end at the reference's deciles, and are open below
# and above, so that every new value has one.
number_bins <- function(old, new) {
  values <- sort(unique(as.double(c(old, new))))
  if (length(values) <= 10) {
    return(list(label = format_values(values, old), place = function(x) match(as.double(x), values)))
  }
  known <- as.double(if (is_all_missing(old)) new else old)
  cuts <- unique(quantile(known, 1:9 / 10, type = 1, na.rm = TRUE, names = FALSE))
  list(label = range_labels(cuts, old, whole = all(values == trunc(values))),
       place = function(x) findInterval(as.double(x), cuts, left.open = TRUE) + 1L)
}

# A bin holds its upper end but not its lower, so one of whole numbers starts at the next.
range_labels <- function(cuts, like, whole) {
  starts <- head(cuts, -1) + whole
  values <- unique(c(cuts, starts))
  all_words <- format_values(values, like)
  words <- function(x) all_words[match(x, values)]
  inner <- ifelse(starts == cuts[-1], words(starts), paste(words(starts), "to", words(cuts[-1])))
  c(paste("up to", words(cuts[1])), inner, paste("over", words(tail(cuts, 1))))
}

# With as few digits as tell the values apart.
format_values <- function(values, like) {
  if (inherits(like, c("Date", "POSIXct"))) return(format(typed_like(values, like)))
  for (digits in c(4L, 6L, 9L, 15L)) {
    words <- sprintf("%.*g", digits, values)
    plain <- which(abs(values) >= 10^digits & abs(values) < 1e15)
    words[plain] <- sprintf("%.0f", values[plain])
    if (!anyDuplicated(words)) break
  }
  if (inherits(like, "difftime")) sprintf("%s s", words) else words
}

bin_shares <- function(bins, table) bins[[table]] / sum(bins[[table]])

missing_share <- function(bins, table) tail(bin_shares(bins, table), 1)

format_share <- function(share) sprintf(ifelse(share > 0.095, "%.0f%%", "%.2g%%"), 100 * share)

# The bin that adds most to the stability index, or the missing values if they are all there is.
largest_change <- function(bins) {
  terms <- stability_terms(bins$reference, bins$current)
  if (max(terms) == 0) return("none")
  blank <- missing_share(bins, "reference") == 1 || missing_share(bins, "current") == 1
  k <- if (blank) length(terms) else which.max(terms)
  paste0(bins$label[k], ": ", format_share(bin_shares(bins, "reference")[k]), " -> ",
         format_share(bin_shares(bins, "current")[k]))
}
