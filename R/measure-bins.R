# The bins in which a column's values are shown and counted. A binning has a `label` for each bin,
# and either `values`, which are a bin each and are followed by one for all others, or `cuts`. A
# cut belongs to the bin below it, unless the binning is `closed_left`. The last bin is for missing
# values.

most_categories <- 20
most_number_values <- 10

bin_of <- function(column, binning) {
  bin <- if (is.null(binning$cuts)) {
    values <- binning$values
    match(if (is.double(values)) as.double(column) else column, values, length(values) + 1L)
  } else {
    findInterval(as.double(column), binning$cuts, left.open = is.null(binning$closed_left)) + 1L
  }
  replace(bin, is.na(column), bin_count(binning))
}

bin_count <- function(binning) length(binning$cuts %||% binning$values) + 2L

bin_counts <- function(column, binning, weights = NULL) {
  bin <- bin_of(column, binning)
  count <- bin_count(binning)
  if (is.null(weights)) tabulate(bin, count) else sum_by_code(weights, bin, count)
}

# `samples` is a list with the column's values in each, the reference first. A few numbers are a
# bin each. Otherwise bins end at the reference's deciles, and are open below and above.
column_binning <- function(samples) {
  like <- samples[[1]]
  if (is.character(like) || is.factor(like) || is.logical(like)) {
    interest <- function(shares) category_interest(shares, lengths(samples))
    return(value_binning(samples, most_categories, interest, sorted = is.ordered(like)))
  }
  numbers <- lapply(samples, as.double)
  values <- unique(unlist(numbers, use.names = FALSE))
  values <- values[!is.na(values)]
  if (length(values) <= most_number_values) return(value_binning(numbers, Inf, like = like))
  known <- Find(function(x) !all(is.na(x)), numbers)
  cuts <- unique(quantile(known, 1:9 / 10, type = 1, na.rm = TRUE, names = FALSE))
  list(label = c(range_labels(cuts, like, whole = all(values == trunc(values))), "(missing)"),
       cuts = cuts)
}

# A category's share of all rows; or of one sample, where chance cannot explain that, so that a new
# category is seen however small its sample is. Bins picked for chance excesses would look unstable.
category_interest <- function(shares, sizes) {
  pooled <- pmin(Reduce(`+`, Map(`*`, shares, sizes)) / max(sum(sizes), 1), 1)
  Reduce(pmax, Map(function(share, size) {
    chance <- pbinom(round(share * size) - 1, size, pooled, lower.tail = FALSE)
    share * (chance < 0.01 / length(pooled))
  }, shares, sizes), pooled)
}

# The `most` values of greatest `interest`, a function of the samples' shares of each value. Text
# that too few rows hold never has a bin of its own.
value_binning <- function(samples, most, interest = NULL, sorted = TRUE, like = samples[[1]]) {
  values <- unique(do.call(c, unname(lapply(samples, unique))))
  values <- values[order(if (is.character(values)) as_utf8(values) else values, na.last = NA,
                         method = "radix")]
  counts <- lapply(samples, function(column) tabulate(match(column, values), length(values)))
  is_text <- is.character(values) || is.factor(values)
  kept <- seq_along(values)
  if (is_text) kept <- which(do.call(pmax, counts) >= min_count() & values != rare_label)
  other <- if (is_text && length(kept) <= most) rare_label else "(other)"
  if (length(kept) > most || !sorted) {
    shares <- Map(function(count, column) count[kept] / max(length(column), 1), counts, samples)
    kept <- kept[head(order(-interest(shares)), most)]
  }
  values <- values[if (sorted) sort(kept) else kept]
  values <- if (is.double(values)) as.double(values) else as.vector(values)
  label <- if (is.double(values)) format_values(values, like) else shortened(values)
  list(label = c(as.character(label), other, "(missing)"), values = values)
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

# Which bins to show of `counts`, a row a sample: all, but for an empty one of other values.
used_bins <- function(counts, binning) {
  other <- bin_count(binning) - 1L
  setdiff(seq_len(ncol(counts)), if (is.null(binning$cuts) && all(counts[, other] == 0)) other)
}

format_share <- function(share) sprintf(ifelse(share > 0.095, "%.0f%%", "%.2g%%"), 100 * share)
