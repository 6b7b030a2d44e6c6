# The expanded percentile interval (Hesterberg 2015), and the test that agrees with it. Its tails
# are those that would make it Student's interval, if the replicates were normal. Where it would
# pass the last replicate, it is Student's.

# `spread` has the corrected `variance` and its `df`.
percentile_limits <- function(replicates, estimate, spread, tails, bounds) {
  replicates <- replicates[!is.na(replicates)]
  se <- sqrt(spread$variance)
  lower <- function(replicates, estimate, tail) {
    if (tail == 0) return(-Inf)
    t <- qt(tail, spread$df)
    share <- pnorm(t * se / sd(replicates))
    limit <- quantile(replicates, share, names = FALSE, type = 6)
    if (share * (length(replicates) + 1) < 1) min(limit, estimate + t * se) else limit
  }
  clamped(c(lower(replicates, estimate, tails[1]), -lower(-replicates, -estimate, tails[2])),
          bounds[1], bounds[2])
}

# The t at which a limit meets `null`.
percentile_t <- function(replicates, estimate, spread, null) {
  sorted <- sort(replicates)
  count <- length(sorted)
  se <- sqrt(spread$variance)
  t_of <- function(rank) -qnorm(rank / (count + 1)) * sd(sorted) / se
  below <- sum(sorted < null)
  within <- sum(sorted <= null)
  if (within == 0) return(max(t_of(1), (estimate - null) / se))
  if (below == count) return(min(t_of(count), (estimate - null) / se))
  if (within > below) return(t_of(clamped((count + 1) / 2, below + 1, within)))
  t_of(below + (null - sorted[below]) / (sorted[below + 1] - sorted[below]))
}

# Replicates that differ only by rounding are equal.
drawn_differences <- function(set, first, second) {
  without_rounding(set$replicates[, first] - set$replicates[, second], set$range)
}

percentile_pairs <- function(set, pairs, tails, null) {
  spread <- corrected_spread(set, pairs)
  result <- student_pairs(set, pairs, tails, null, spread)
  for (k in which(pairs$variance > 0)) {
    drawn <- drawn_differences(set, pairs$first[k], pairs$second[k])
    own <- take(spread, k)
    if (!isTRUE(sd(drawn, na.rm = TRUE) > 0)) next
    result$statistic[k] <- percentile_t(drawn, pairs$difference[k], own, null)
    result$limits[k, ] <- percentile_limits(drawn, pairs$difference[k], own, tails,
                                            difference_bounds(set))
  }
  result
}
