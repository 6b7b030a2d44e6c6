# A picture of how one column differs between samples. It holds shares, and none of the rows.

most_picture_bars <- 10L

# `column` has the pooled values as they came. `group` numbers each row's sample, or says whether it
# is the first of two. The result has `shares` (a row a sample), `missing` (each sample's share),
# and `labels` or `breaks`. `others` is TRUE if the last label stands for all other values.
column_picture <- function(column, group, name = "column", weights = NULL) {
  type <- predictor_type(column, name)
  rows <- unname(split(seq_along(column), if (is.logical(group)) !group else group))
  values <- if (type %in% c("number", "duration")) encode_number(column, name) else column
  few <- length(unique(head(values[!is.na(values)], 1e4))) <= most_picture_bars
  samples <- lapply(rows, take, x = values)
  binning <- if (few || type %in% c("category", "ordered")) {
    many <- sum(!is.na(unique(values))) > most_picture_bars
    value_binning(samples, most_picture_bars - many, share_spread, like = column)
  } else {
    even_binning(as.double(values[!is.na(values)]))
  }
  counts <- do.call(rbind, Map(function(sample, rows) bin_counts(sample, binning, weights[rows]),
                               samples, rows))
  shares <- counts / rowSums(counts)
  shown <- head(used_bins(counts, binning), -1)
  list(name = name, type = type, shares = shares[, shown, drop = FALSE],
       labels = binning$label[shown], breaks = binning$breaks,
       others = if (length(shown) > length(binning$values) && is.null(binning$cuts)) TRUE,
       missing = shares[, ncol(shares)])
}

# Of many values, those whose shares differ most get a bar.
share_spread <- function(shares) sqrt(do.call(pmax, shares)) - sqrt(do.call(pmin, shares))

# Equal bins over all but the farthest values, which join the bins at the ends.
even_binning <- function(values) {
  finite <- values[is.finite(values)]
  ends <- quantile(finite, c(0.01, 0.99), names = FALSE, type = 1)
  if (ends[1] == ends[2]) ends <- range(finite)
  breaks <- pretty(pmin(pmax(ends, -1e300), 1e300), min(30, max(6, sqrt(length(values)) / 1.5)),
                   min.n = 2)
  breaks <- breaks_on_grid(breaks, finite[finite >= ends[1] & finite <= ends[2]])
  list(cuts = breaks[-c(1, length(breaks))], closed_left = TRUE, breaks = breaks)
}

# Rounded values lie on a grid. Unless each bin holds equally many of its points, bins are empty or
# tall by turns. The breaks go half way between points, where rounding errors cannot matter.
breaks_on_grid <- function(breaks, values) {
  some <- values[seq(1, length(values), length.out = min(length(values), 1e4))]
  step <- quantile(diff(sort(unique(some))), 0.5, names = FALSE, type = 1)
  points <- (breaks[2] - breaks[1]) / step
  origin <- quantile(some, 0.5, names = FALSE, type = 1)
  places <- (some - origin) / step
  if (!isTRUE(points < 20 && mean(abs(places - round(places)) < 1e-3) > 0.9)) return(breaks)
  ends <- round((range(values) - origin) / step)
  width <- max(1, ceiling(points - 1e-3))
  origin + step * (seq(ends[1], ends[2] + width, by = width) - 0.5)
}
