# The region that holds most of the difference, in words. It is a box in the strongest columns,
# narrowed one condition at a time for as long as that clearly raises its chi-squared statistic.

most_region_conditions <- 3
least_region_gain <- 8

# A column's `bin` for each row, 0 if it is missing, and `words(bins, rising)` for a set of them.
region_column <- function(raw, x, name, levels) {
  if (!is.null(levels)) {
    levels[tabulate(x, length(levels)) < min_count()] <- rare_label
    labels <- c("missing", unique(levels))
    return(list(bin = replace(match(levels, labels[-1])[x], is.na(x), 0L), words = function(bins) {
      paste(name, "is", paste(labels[sort(bins) + 1], collapse = " or "))
    }))
  }
  sorted <- sort.int(x)
  cuts <- sorted[ceiling(length(sorted) * seq_len(39) / 40)]
  plain <- is_bare_number(raw) && !is.logical(raw)
  if (plain && all(is.finite(cuts)) && any(cuts != round(cuts))) {
    cuts <- round(cuts, 2 - floor(log10(max(cuts[39] - cuts[1], 1e-9 * abs(cuts)))))
  }
  cuts <- unique(cuts)
  bin <- replace(findInterval(x, cuts, left.open = TRUE) + 1L, is.na(x), 0L)
  list(bin = bin, is_number = TRUE, words = function(bins) {
    if (bins[1] == 0) return(paste(name, "is missing"))
    if (is.logical(raw)) return(paste(name, "is", raw[match(bins[1], bin)]))
    low <- bins[1] <= bins[length(bins)] && bins[1] == 1
    cut <- c(cuts, Inf)[if (low) max(bins) else min(bins) - 1]
    paste(name, if (low) "<=" else ">", format(if (plain) cut else raw[match(cut, x)], digits = 15))
  })
}

# The `bins` of a column that, among the rows `inside`, hold the surest excess of the first column
# of `shares` over the second. `statistic` is a function of the two sums.
best_condition <- function(column, inside, shares, statistic) {
  sums <- rowsum(shares[inside, , drop = FALSE], column$bin[inside])
  bins <- as.integer(rownames(sums))
  orders <- if (isTRUE(column$is_number)) {
    list(which(bins > 0), rev(which(bins > 0)), which(bins == 0))
  } else {
    list(order(sums[, 2] / sums[, 1]))
  }
  values <- lapply(orders, function(k) statistic(cumsum(sums[k, 1]), cumsum(sums[k, 2])))
  best <- which.max(vapply(values, max, 0, -1))
  taken <- bins[orders[[best]][seq_len(which.max(values[[best]]))]]
  list(value = max(values[[best]]), bins = if (best == 1 && isTRUE(column$is_number)) union(1L, taken) else taken)
}

grown_region <- function(columns, shares) {
  noise <- colSums(shares^2)
  statistic <- function(first, second) {
    pooled <- (first * noise[2] + second * noise[1]) / sum(noise)
    pmax.int(first - second, 0)^2 / (pmax.int(pooled * (1 - pooled), 1e-9) * sum(noise))
  }
  region <- list(inside = rep(TRUE, nrow(shares)), value = 0)
  for (step in seq_len(most_region_conditions)) {
    found <- lapply(columns, best_condition, region$inside, shares, statistic)
    j <- which.max(vapply(found, `[[`, 0, "value"))
    if (found[[j]]$value < region$value + least_region_gain) break
    region <- list(inside = region$inside & columns[[j]]$bin %in% found[[j]]$bins,
                   value = found[[j]]$value,
                   words = c(region$words, columns[[j]]$words(found[[j]]$bins)))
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
