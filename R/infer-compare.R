# Differences between a set's estimates. Each method gives a pair's `statistic`, its `df`, and the
# `limits` between which lie the nulls that the statistic accepts.

# A statistic of 0 with no variance behind it is no evidence on either side.
deviate_p <- function(deviate, alternative, df = Inf, certain = FALSE) {
  p <- switch(alternative, two.sided = 2 * pt(-abs(deviate), df), greater = pt(-deviate, df),
              less = pt(deviate, df))
  replace(p, which(certain & deviate == 0), 1)
}

without_rounding <- function(difference, range) {
  replace(difference, which(abs(difference) < 1e-13 * max(abs(range))), 0)
}

# The variance of each difference, from a matrix of covariances or from independent variances.
difference_variance <- function(covariance, pairs) {
  own <- if (is.matrix(covariance)) diag(covariance) else covariance
  apart <- own[pairs$first] + own[pairs$second]
  if (!is.matrix(covariance)) return(apart)
  left <- apart - 2 * covariance[cbind(pairs$first, pairs$second)]
  left * (left > 1e-12 * apart)
}

# Every pair of estimates, with the first less the second and its usual variance.
all_pairs <- function(set) {
  later <- rev(seq_len(length(set$each) - 1))
  pairs <- list(first = rep(seq_along(later), later),
                second = sequence(later, from = seq_along(later) + 1))
  estimate <- estimate_values(set$each, "estimate")
  variance <- estimate_values(set$each, "variance")
  pairs$difference <- estimate[pairs$first] - estimate[pairs$second]
  pairs$variance <- difference_variance(variance, pairs)
  if (!is.null(set$covariance)) {
    pairs$variance <- 0 * pairs$variance + difference_variance(set$covariance, pairs)
  }
  pairs
}

compare_pairs <- function(set, settings, null = 0) {
  pairs <- all_pairs(set)
  compare <- switch(settings$interval, logit = default_pairs, wald = wald_pairs,
                    bootstrap = percentile_pairs)
  result <- compare(set, pairs, settings$tails, null)
  p <- deviate_p(result$statistic, settings$alternative, result$df, pairs$variance == 0)
  list2DF(list(
    first = names(set$each)[pairs$first], second = names(set$each)[pairs$second],
    difference = pairs$difference, std.error = sqrt(pairs$variance), conf.low = result$limits[, 1],
    conf.high = result$limits[, 2], statistic = result$statistic,
    df = rep_len(result$df, length(p)), p.value = p, p.holm = p.adjust(p, "holm")
  ))
}

pseudo_variances <- function(each) unname(vapply(each, function(one) sum(pseudo_variance(one)), 0))

# Student's test and interval. A perfect and a constant score differ with no variance, yet not for
# certain, so there the pseudo-observations stand in.
student_pairs <- function(set, pairs, tails, null, spread) {
  gap <- without_rounding(pairs$difference - null, set$range)
  degenerate <- which(spread$variance == 0 & gap != 0)
  pseudo <- difference_variance(pseudo_variances(set$each), take(pairs, degenerate))
  se <- sqrt(replace(spread$variance, degenerate, pseudo))
  list(statistic = ifelse(gap == 0, 0 * se, gap / se), df = spread$df, se = se,
       limits = wald_limits(pairs$difference, se, tails, difference_bounds(set), spread$df))
}

difference_bounds <- function(set) c(-1, 1) * width_of(set$range)

# The degrees of freedom behind each of DeLong's variances. Estimates on the same rows have none to
# lose but to clusters and uneven weights, so that his test is the case without either.
wald_freedom <- function(set) {
  units <- function(one) max(min(sum(one$effective) - 1, one$shared_df), 1)
  if (is.null(set$covariance)) return(unname(vapply(set$each, units, 0)))
  lost <- vapply(set$each, function(one) 1 / units(one) - 1 / (sum(one$rows) - 1), 0)
  if (max(lost) > 1e-12) 1 / max(lost) else Inf
}

wald_pairs <- function(set, pairs, tails, null) {
  df <- wald_freedom(set)
  if (is.null(set$covariance)) df <- welch_freedom(estimate_values(set$each, "variance"), df, pairs)
  student_pairs(set, pairs, tails, null, list(variance = pairs$variance, df = df))
}

welch_freedom <- function(variance, df, pairs) {
  df <- difference_variance(variance, pairs)^2 / difference_variance(variance^2 / df, pairs)
  replace(df, which(pairs$variance == 0), Inf)
}

# The corrected `variance` of each difference, and its `df` in a test of so many `contrasts`.
corrected_spread <- function(set, pairs, contrasts = 1) {
  corrected <- estimate_values(set$each, "corrected")
  if (is.null(set$covariance)) {
    return(list(variance = difference_variance(corrected, pairs),
                df = welch_freedom(corrected, set$position$df, pairs)))
  }
  by_class <- function(value) do.call(rbind, lapply(unname(set$each), value))
  least <- function(table) {
    pmin(table[pairs$first, , drop = FALSE], table[pairs$second, , drop = FALSE])
  }
  df <- least(by_class(function(one) one$df))
  parts <- set$parts %||% asplit(by_class(function(one) one$parts), 2)
  parts <- do.call(cbind, lapply(parts, difference_variance, pairs))
  variance <- 0 * pairs$variance + difference_variance(set$corrected %||% set$covariance, pairs)
  if (!is.null(set$parts)) {
    effective <- least(by_class(function(one) one$effective))
    floor <- least_parts(parts, least(by_class(expected_parts)), effective, df)
    variance <- variance + rowSums(pmax(floor - parts, 0)) * (variance > 0)
  }
  welch <- rowSums(parts)^2 / rowSums(parts^2 / df)
  freedom <- c(least(by_class(function(one) one$freedom)))
  plain <- all(vapply(set$each, has_equal_rows, NA))
  list(variance = variance, df = pmin.int(freedom, welch, na.rm = TRUE) /
         if (plain) student_share(freedom / contrasts) else 1)
}

has_equal_rows <- function(one) {
  is.null(one$shared_df) && all(one$effective >= one$rows * (1 - 1e-9))
}

# On independent rows of equal weight, DeLong's normal test holds its level from 80 degrees of
# freedom, the more so as his variance errs upward. Student's t fades into it from 40.
student_share <- function(freedom) clamped((80 - freedom) / 40, 0, 1)

# Two scores may agree on all the rows of a small class by luck. By the rule of three, it may hide
# three rows that vary as the rows of all classes do. Each argument has a row a pair.
least_parts <- function(parts, expected, effective, df) {
  df <- df * (expected > 0)
  pooled <- rowSums(df * parts / expected, na.rm = TRUE) / rowSums(df)
  pooled * expected * pmin(1, 3 / effective)
}
