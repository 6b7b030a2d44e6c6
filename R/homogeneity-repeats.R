# Rows that are not independent. Copies inside a sample, as after a careless join, make a test
# reject far too often, and so do the rows of a time series. Rows that two samples share hide a
# change in the others. Equal rows are common in tables of few values, though, so each rule here
# acts only on what chance cannot explain.
#
# `counts` has a row for each distinct row of the pool, and a column a sample.

# The pool in an order that its content fixes, with a `seed` from that content. Each set of copies
# is one row, and rows in both samples are set aside; `copies` and `shared` count them.
without_repeats <- function(pool) {
  hashes <- row_hashes(c(pool$data, pool$adjust, Filter(length, pool[c("weights", "block")])))
  rows <- order(pool$group, hashes)
  pool[c("seed", "copies", "shared")] <- list(sum(hashes %% 65521) %% .Machine$integer.max, 0, 0)
  if (!is.null(pool$subject) || pool$counted || !anyDuplicated(hashes)) {
    return(pool_subset(pool, rows))
  }
  code <- match(hashes, sort(unique(hashes)))
  cell <- code + max(code) * (pool$group - 1)
  given <- matrix(tabulate(cell, max(code) * length(pool$samples)), max(code))
  # Coordinates look continuous even if the rows are not.
  columns <- pool$measured %||% pool$data
  is_fine <- function() pool$is_fine %||% are_too_alike(columns, code)
  counts <- without_multiples(given)
  pool$copies <- sum(given - counts)
  if (ncol(counts) == 2 && is.null(pool$weights) && is.null(pool$block)) {
    shared <- shared_counts(counts, is_fine)
    pool$shared <- sum(shared)
    # A table that has only grown has no rows of its own, so its new rows meet the old ones.
    left <- colSums(counts) - pool$shared
    counts <- counts - outer(shared, 2 * left >= max(left))
    pool$is_empty <- sum(counts) == 0
    if (pool$is_empty) counts[1, ] <- 1
  }
  total <- rowSums(counts)
  if (keep_to_one_sample(counts) &&
        pool$is_fine %||% are_spread_out(take(columns, match(which(total > 1), code)), is_fine())) {
    # A row that is far commoner than the other copies is a spike in the distribution.
    copied <- counts == total & total > 1 & total <= 10 * median(total[total > 1])
    pool$copies <- pool$copies + sum(counts[copied] - 1)
    counts[copied] <- 1
  }
  pool_subset(pool, rows[sequence(c(given)) <= counts[cell[rows]]])
}

# Chance makes 14 counts all even once in 16,000 times. A planned layout, which is the same in every
# sample, is left as it is.
without_multiples <- function(counts) {
  shares <- t(counts) / colSums(counts)
  if (max(abs(t(shares) - shares[1, ])) < 1e-9) return(counts)
  divisor <- function(counts) if (sum(counts > 0) >= 14) greatest_divisor(c(counts)) else 1
  t(t(counts) / pmax(apply(counts, 2, divisor), divisor(counts)))
}

# How many of each distinct row are the same rows in both samples. In independent samples, a known
# share of the rows that occur twice has one copy in each. The excess over that share says what part
# of all rows is shared, and a commoner row is taken to be shared in that proportion.
shared_counts <- function(counts, is_fine) {
  total <- rowSums(counts)
  if (nrow(counts) >= 14 && all(counts[, 1] == counts[, 2]) && any(total != total[1])) {
    return(counts[, 1])
  }
  split <- which(total == 2 & counts[, 1] == 1)
  twice <- sum(total == 2)
  chance <- prod(colSums(counts)) / choose(sum(counts), 2)
  proven <- pbinom(length(split) - 1, twice, chance, lower.tail = FALSE) < 1e-4 ||
    (twice > 0 && length(split) == twice && is_fine())
  if (!proven) return(0 * total)
  excess <- round((length(split) - chance * twice) / (1 - chance))
  common <- round(total * excess / sum(total[total <= 2])) * (total > 2)
  replace(pmin(counts[, 1], counts[, 2], common), head(split, excess), 1)
}

# Whether equal rows keep to one sample more than chance allows, in 2% of its rows or more: to a
# given sample, or to any. A few such sets are spikes. And where a quarter of all rows have an equal
# in another sample, equal rows are ordinary.
keep_to_one_sample <- function(counts) {
  sizes <- colSums(counts)
  counts <- counts[rowSums(counts) > 1, , drop = FALSE]
  copies <- rowSums(counts)
  if (sum(counts == copies) <= 5 || sum(counts[counts < copies]) > sum(sizes) / 4) return(FALSE)
  any(vapply(c(seq_along(sizes), list(seq_along(sizes))), function(g) {
    alone <- rowSums(counts[, g, drop = FALSE] == copies)
    chance <- colSums(outer(sizes[g] / sum(sizes), copies, `^`))
    sum((alone - chance) * copies) >= 0.02 * sum(sizes[g]) &&
      pbinom(sum(alone) - 1, length(alone), mean(chance), lower.tail = FALSE) < 1e-3
  }, NA))
}

# Whether the distinct `rows` that repeat lie too far apart to be round or common values: a column
# of many values tells them apart, or each half of many columns does.
are_spread_out <- function(rows, is_fine) {
  tells <- function(x) {
    if (is_fine) return(length(unique(x)) >= min(20, 0.95 * length(x)))
    x <- if (is_bare_number(x)) sort(x[is.finite(x)])
    length(x) >= 10 && is_mostly_distinct(signif(diff(x), 6)) && !grows_smoothly(x)
  }
  halves <- lapply(split(rows, seq_along(rows) %% 2), row_hashes)
  any(vapply(rows, tells, NA), length(rows) >= 10 && in_every(halves, is_mostly_distinct))
}

# Whether rows agree in their columns of many values far more often than they would by chance.
are_too_alike <- function(columns, code) {
  columns <- Filter(function(x) length(unique(x)) > 20, columns)
  if (length(columns) < 2) return(FALSE)
  agreement <- function(x) {
    counts <- as.double(tabulate(match(x, x)))
    sum(counts * (counts - 1)) / length(x)^2
  }
  # The finest column's values are equal mostly because the rows are, so it is taken with them.
  among_distinct <- vapply(take(columns, !duplicated(code)), agreement, 0)
  finest <- which.min(among_distinct)
  agreement(code) > 10 * agreement(columns[[finest]]) * prod(among_distinct[-finest])
}

# Time series ----

fewest_runs <- 4

# Cutting a series into runs of L rows loses the share memory / L of the variance of its mean. The
# memory is sum(|k| r_k) / sum(r_k) over the lags k (Politis and White 2004), with autocorrelations
# r from an autoregression. The sums stop where r first turns negative, since seasons cancel.
series_memory <- function(x) {
  if (all(x == x[1])) return(0)
  fit <- ar.yw(x, aic = FALSE, order.max = min(10, length(x) - 1))
  order <- which.min(fit$aic + (log(length(x)) - 2) * (seq_along(fit$aic) - 1)) - 1
  if (order == 0) return(0)
  r <- ARMAacf(ar.yw(x, aic = FALSE, order.max = order)$ar, lag.max = length(x))[-1]
  r <- r * cumprod(r > 0)
  2 * sum(seq_along(r) * r) / (1 + 2 * sum(r))
}

# Runs of consecutive rows become clusters. They are long enough to keep 95% of the variance, in the
# levels and the spreads of the most persistent columns; and more of it where many columns add up.
# Under eight runs allow few permutations, so a short series settles for 90%.
with_runs <- function(pool) {
  centred <- function(x) x - ave(x, pool$group)
  levels <- lapply(pool$data, function(x) centred(rank(xtfrm(x))))
  series <- c(levels, lapply(levels, function(x) centred(abs(x))))
  persistence <- vapply(series, function(x) abs(sum(x[-1] * x[-length(x)])) / max(sum(x^2), 1), 0)
  memory <- max(vapply(series[head(order(-persistence), 20)], series_memory, 0))
  sizes <- tabulate(pool$group)
  wanted <- 10 * sqrt(length(levels)) * memory
  pool$run <- max(1, min(round(clamped(min(sizes) / 8, wanted, 2 * wanted)),
                         min(sizes) %/% fewest_runs))
  if (pool$run < 2.5 * memory) {
    abort("These time series change too slowly for their length: each would need about ",
          counted(ceiling(2.5 * memory * fewest_runs), "row"), ". Remove any trend or season ",
          "first, as with diff(), or name independent stretches in `cluster`.")
  }
  if (pool$run == 1) return(pool)
  # Runs are as equal as they can be, since a short one would not be exchangeable with the others.
  run <- ceiling(sequence(sizes) * ((sizes %/% pool$run) / sizes)[pool$group] - 1e-9)
  replace(pool, "subject", list(code_pairs(code_pairs(pool$group, run), pool$block %||% 1)))
}
