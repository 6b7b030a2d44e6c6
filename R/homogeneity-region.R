# The region that holds most of the difference, in words. It is a box in the strongest columns,
# narrowed one condition at a time for as long as that clearly raises its chi-squared statistic.

most_region_conditions <- 3
least_region_gain <- 8

# Each row's `bin`, from 1, with 1 for a missing value; `orders(sums)`, the orders in which bins may
# be taken; and `words(bins)` for the first bins of such an order.
category_bins <- function(x, name, levels) {
  bin <- replace(x + 1L, is.na(x), 1L)
  words <- function(bins) {
    others <- setdiff(bin, bins)
    shown <- c("missing", levels)[sort(if (length(others) < length(bins)) others else bins)]
    paste0(name, " is ", if (length(others) < length(bins)) "not ",
           if (length(shown) == 1) shown else paste0("in {", toString(shown), "}"))
  }
  list(bin = bin, words = words,
       orders = function(sums) list(order(sums[, 2] / sums[, 1], na.last = NA)))
}

# Numbers are cut at their quantiles, rounded so that the words are short and yet exact.
number_bins <- function(x, name, raw) {
  cuts <- x[order(x, na.last = NA, method = "radix")][ceiling(sum(!is.na(x)) * seq_len(39) / 40)]
  plain <- is_bare_number(raw) && !is.logical(raw)
  if (plain && all(is.finite(cuts)) && any(cuts != round(cuts))) {
    cuts <- round(cuts, 2 - floor(log10(max(cuts[39] - cuts[1], 1e-9 * abs(cuts)))))
  }
  cuts <- unique(cuts[cuts < max(x, -Inf, na.rm = TRUE)])
  bin <- replace(findInterval(x, cuts, left.open = TRUE) + 2L, is.na(x), 1L)
  words <- function(bins) {
    if (bins[1] == 1) return(paste(name, "is missing"))
    if (length(bins) > length(cuts)) return(paste(name, "is not missing"))
    if (is.logical(raw)) return(paste(name, "is", bins[1] == 3))
    cut <- cuts[if (bins[1] == 2) length(bins) else min(bins) - 2]
    paste(name, if (bins[1] == 2) "<=" else ">",
          format(if (plain) cut else raw[match(cut, x)], digits = 15))
  }
  rising <- seq_len(length(cuts) + 1) + 1L
  list(bin = bin, orders = function(sums) list(1L, rising, rev(rising)), words = words)
}

region_column <- function(raw, x, name, levels) {
  column <- if (is.null(levels)) number_bins(x, name, raw) else category_bins(x, name, levels)
  c(column, list(rising = order(column$bin, method = "radix"), is_number = is.null(levels),
                 ends = cumsum(tabulate(column$bin, max(column$bin, 2)))))
}

# The `bins` of a column that hold the surest excess of the first column of `shares` over the
# second. `statistic` is a function of the two sums.
best_condition <- function(column, shares, statistic) {
  running <- function(k) c(0, cumsum(shares[column$rising, k]))[c(0, column$ends) + 1]
  sums <- cbind(running(1), running(2))
  sums <- sums[-1, ] - sums[-nrow(sums), ]
  best <- list(value = 0)
  for (bins in column$orders(sums)) {
    values <- statistic(cumsum(sums[bins, 1]), cumsum(sums[bins, 2]))
    if (max(values, 0) > best$value) {
      best <- list(value = max(values), bins = bins[seq_len(which.max(values))])
    }
  }
  best
}

grown_region <- function(columns, shares) {
  noise <- colSums(shares^2)
  statistic <- function(first, second) {
    pooled <- (first * noise[2] + second * noise[1]) / sum(noise)
    pmax.int(first - second, 0)^2 / (pmax.int(pooled * (1 - pooled), 1e-9) * sum(noise))
  }
  region <- list(inside = rep(TRUE, nrow(shares)), value = 0)
  for (step in seq_len(most_region_conditions)) {
    found <- lapply(columns, best_condition, shares * region$inside, statistic)
    j <- which.max(vapply(found, `[[`, 0, "value"))
    if (found[[j]]$value < region$value + least_region_gain) break
    bins <- found[[j]]$bins
    # A narrower condition takes the place of one on the same column and side.
    region$words[paste(j, if (columns[[j]]$is_number) bins[1])] <- columns[[j]]$words(bins)
    region$inside <- region$inside & columns[[j]]$bin %in% bins
    region$value <- found[[j]]$value
  }
  region
}

# A list of the `rule`, the `sample` that is denser there, and both samples' `shares` of rows in it.
# It is NULL if no box stands out, as when only a correlation has changed.
difference_region <- function(side, names) {
  at <- match(names, side$encoder$names)
  rows <- some_rows(length(side$first), most_pictured_rows)
  columns <- Map(region_column, take(side$data[at], rows), take(side$x[at], rows), names,
                 side$encoder$levels[at])
  shares <- prop.table(side_weights(side)[rows, ], 2)
  if (anyNA(shares)) return(NULL)
  regions <- list(grown_region(columns, shares), grown_region(columns, shares[, 2:1]))
  # Of a region and its complement, the smaller says more.
  best <- which.max(vapply(regions, function(one) one$value - mean(one$inside), 0))
  region <- regions[[best]]
  if (region$value == 0) return(NULL)
  list(rule = paste(region$words, collapse = " and "), sample = side$samples[best],
       shares = setNames(colSums(shares * region$inside), side$samples))
}
