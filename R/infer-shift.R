# Hodges and Lehmann's shift: the median difference between a row of one sample and a row of the
# other, with the interval that inverts Wilcoxon's test. In blocks, only pairs inside a block count,
# each with van Elteren's weight.

has_differences <- function(score) {
  score_type(score) %in% c("double", "integer", "date", "time", "duration")
}

# `ties` is as a tally, top down, but runs block after block, to each of `ends`. Gives the estimate
# and its limits, or NULL where none is wanted or the scores are only ordered.
shift_of <- function(ties, settings, ends = length(ties$positives)) {
  if (is.null(settings$conf.level) || !has_differences(ties$score)) return(NULL)
  first <- run_sums(ties$positives, ends)
  second <- run_sums(ties$negatives, ends)
  weights <- if (length(ends) == 1) 1 else 1 / (first + second + 1)
  total <- sum(weights * first * second)
  # The ties run from the top, so the first tail lies among the greatest rising differences.
  tails <- rev(tails_of(settings$conf.level, settings$alternative))
  outside <- vapply(tails, pairs_outside, 0, first, second, weights)
  rounding <- 1e-13 * total
  sign <- if (ties$direction == "higher") -1 else 1
  found <- .Call(C_difference_quantiles, list(
    value = sign * as.double(unclass(ties$score)), first = ties$positives, second = ties$negatives,
    ends = as.integer(ends), weights = weights,
    targets = c(total / 2 + c(-rounding, rounding), outside[1] + rounding,
                total - outside[2] - rounding)
  ))
  limits <- sort(sign * ifelse(outside < 0, c(-Inf, Inf), found[3:4]))
  middle <- if (found[1] == -found[2]) 0 else sign * (found[1] / 2 + found[2] / 2)
  c(estimate = middle, conf.low = limits[1], conf.high = limits[2])
}

# The greatest weight of pairs that may lie beyond a limit; below 0 if the limit is infinite. Ties
# only narrow the statistic's law, so leaving them out errs on the wide side.
pairs_outside <- function(tail, first, second, weights) {
  if (tail == 0) return(-1)
  if (length(first) == 1 && first * second <= 2500) {
    count <- qwilcox(tail, first, second)
    return(count - (pwilcox(count, first, second) > tail * (1 + 1e-10)))
  }
  sd <- sqrt(sum(weights^2 * first * second * (first + second + 1)) / 12)
  sum(weights * first * second) / 2 + qnorm(tail) * sd - min(weights) / 2
}
