# A picture of how one column differs between two samples. It holds shares, and none of the rows.

most_picture_bars <- 10L

# `column` has the pooled values as they came, and `first` says which are the first sample's. The
# result has `shares` (a row a sample), `missing` (each sample's share), and `labels` or `breaks`.
# `others` is TRUE if the last label stands for all other values.
column_picture <- function(column, first, name = "column") {
  type <- predictor_type(column, name)
  present <- !is.na(column)
  few <- length(unique(head(column[present], 1e4))) <= most_picture_bars
  groups <- if (few || type %in% c("category", "ordered")) {
    picture_bars(column[present], first[present])
  } else {
    picture_bins(encode_number(column, name)[present])
  }
  size <- length(groups$labels %||% groups$breaks[-1])
  shares <- rbind(tabulate(groups$group[first[present]], size) / sum(first),
                  tabulate(groups$group[!first[present]], size) / sum(!first))
  list(name = name, type = type, shares = shares, labels = groups$labels, breaks = groups$breaks,
       others = groups$others, missing = c(mean(!present[first]), mean(!present[!first])))
}

# Of many values, those whose shares differ most get a bar.
picture_bars <- function(values, first) {
  distinct <- unique(values)
  keys <- if (is.character(distinct)) enc2utf8(distinct) else distinct
  distinct <- distinct[order(keys, method = "radix")]
  group <- match(values, distinct)
  labels <- if (is.double(distinct)) format(distinct, trim = TRUE) else as.character(distinct)
  if (length(distinct) <= most_picture_bars) return(list(group = group, labels = labels))
  root_share <- function(rows) sqrt(tabulate(group[rows], length(distinct)) / max(sum(rows), 1))
  shown <- sort(head(order(-abs(root_share(first) - root_share(!first))), most_picture_bars - 1))
  list(group = match(group, shown, nomatch = most_picture_bars),
       labels = c(labels[shown], "(others)"), others = TRUE)
}

# Equal bins over all but the farthest values, which join the bins at the ends.
picture_bins <- function(values) {
  finite <- values[is.finite(values)]
  ends <- quantile(finite, c(0.01, 0.99), names = FALSE, type = 1)
  if (ends[1] == ends[2]) ends <- range(finite)
  breaks <- pretty(pmin(pmax(ends, -1e300), 1e300), min(30, max(6, sqrt(length(values)) / 1.5)),
                   min.n = 2)
  breaks <- breaks_on_grid(breaks, finite[finite >= ends[1] & finite <= ends[2]])
  list(group = findInterval(values, breaks, all.inside = TRUE), breaks = breaks)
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

top_pictures <- function(pool, columns, most = 5) {
  lapply(head(columns$column, most),
         function(name) column_picture(pool$data[[name]], pool$first, name))
}
