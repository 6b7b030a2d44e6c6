# Differences between a set's estimates, and the test that all are equal.

# A statistic of 0 with no variance behind it is no evidence on either side.
deviate_p <- function(deviate, alternative, df = Inf, certain = FALSE) {
  p <- switch(alternative, two.sided = 2 * pt(-abs(deviate), df), greater = pt(-deviate, df),
              less = pt(deviate, df))
  replace(p, which(certain & deviate == 0), 1)
}

without_rounding <- function(difference, range) {
  replace(difference, which(abs(difference) < 1e-13 * max(abs(range))), 0)
}

compares_by_profile <- function(set, settings) {
  settings$interval == "logit" && is.null(set$covariance)
}

# A row for each pair of estimates: the first less the second.
compare_pairs <- function(set, settings, first, second, null = 0) {
  estimate <- estimate_values(set$each, "estimate")
  variance <- estimate_values(set$each, "variance")
  pairs <- list(first = first, second = second, difference = estimate[first] - estimate[second],
                variance = variance[first] + variance[second])
  if (!is.null(set$covariance)) {
    left <- pairs$variance - 2 * set$covariance[cbind(first, second)]
    pairs$variance <- ifelse(left > 1e-12 * pairs$variance, left, 0)
  }
  compare <- if (compares_by_profile(set, settings)) profile_pairs else wald_pairs
  result <- compare(set, pairs, settings, null)
  p <- deviate_p(result$statistic, settings$alternative, result$df, pairs$variance == 0)
  list2DF(list(
    first = names(set$each)[first], second = names(set$each)[second],
    difference = pairs$difference, std.error = sqrt(pairs$variance), conf.low = result$limits[, 1],
    conf.high = result$limits[, 2], statistic = result$statistic,
    df = rep_len(result$df, length(p)),
    p.value = p, p.holm = p.adjust(p, "holm")
  ))
}

# The degrees of freedom behind each variance. Estimates on the same rows have none to lose but to
# clusters and uneven weights, so that DeLong's test is the case without either.
freedom_of <- function(set) {
  units <- function(one) max(min(sum(one$effective), one$effective_clusters) - 1, 1)
  if (is.null(set$covariance)) return(unname(vapply(set$each, units, 0)))
  lost <- vapply(set$each, function(one) 1 / units(one) - 1 / (sum(one$rows) - 1), 0)
  if (max(lost) > 1e-12) 1 / max(lost) else Inf
}

pseudo_variances <- function(each) unname(vapply(each, function(one) sum(pseudo_variance(one)), 0))

wald_pairs <- function(set, pairs, settings, null) {
  first <- pairs$first
  second <- pairs$second
  df <- freedom_of(set)
  if (is.null(set$covariance)) {
    each <- estimate_values(set$each, "variance")
    df <- pairs$variance^2 / (each[first]^2 / df[first] + each[second]^2 / df[second])
    df[which(pairs$variance == 0)] <- Inf
  }
  gap <- without_rounding(pairs$difference - null, set$range)
  # A perfect and a constant score differ with no variance, yet not for certain.
  pseudo <- pseudo_variances(set$each)
  degenerate <- which(pairs$variance == 0 & gap != 0)
  se <- sqrt(replace(pairs$variance, degenerate, (pseudo[first] + pseudo[second])[degenerate]))
  bounds <- c(-1, 1) * width_of(set$range)
  limits <- if (settings$interval == "logit") {
    mover_limits(set, pairs, settings$tails, bounds)
  } else {
    wald_limits(pairs$difference, se, settings$tails, bounds, df)
  }
  for (k in which(settings$interval == "bootstrap" & pairs$variance > 0)) {
    drawn <- set$replicates[, first[k]] - set$replicates[, second[k]]
    limits[k, ] <- percentile_limits(drawn, settings$tails, bounds)
  }
  list(statistic = ifelse(gap == 0, 0 * se, gap / se), df = df, limits = limits)
}

# The method of variance estimates recovery: each estimate's distance to its own limit stands for
# its standard error on that side, so the difference inherits their skew.
mover_limits <- function(set, pairs, tails, bounds) {
  estimate <- estimate_values(set$each, "estimate")
  se <- sqrt(estimate_values(set$each, "variance"))
  tail <- max(tails)
  reach <- abs(default_limits(set, rep(min(tail, 1 - tail), 2)) - estimate)
  covariance <- set$covariance[cbind(pairs$first, pairs$second)]
  correlation <- covariance / (se[pairs$first] * se[pairs$second])
  correlation[!is.finite(correlation)] <- 0
  alike <- pairs$variance == 0 & correlation > 0
  joint <- function(side) {
    a <- reach[pairs$first, side]
    b <- reach[pairs$second, 3 - side]
    if (tails[side] == 0) return(Inf + a + b)
    sign(0.5 - tail) * (!alike) * sqrt(pmax.int(0, a^2 + b^2 - 2 * correlation * a * b))
  }
  limits_around(pairs$difference, joint(1), joint(2), bounds)
}

# The statistic, its degrees of freedom and the p-value, for three or more estimates.
compare_all <- function(set, settings) {
  measured <- !is.na(estimate_values(set$each, "variance"))
  if (sum(measured) < 2) return(chi_squared_result(NA_real_, NA_real_))
  set$each <- set$each[measured]
  set$position <- take(set$position, measured)
  if (!is.null(set$covariance)) set$covariance <- set$covariance[measured, measured]
  if (compares_by_profile(set, settings)) profile_all(set) else wald_all(set)
}

chi_squared_result <- function(statistic, df) {
  list(statistic = c(`X-squared` = statistic), parameter = c(df = df),
       p.value = if (identical(statistic, 0)) 1 else pchisq(statistic, df, lower.tail = FALSE))
}

# The quadratic form of the estimates about their mean. Scores that rank alike lose it a degree of
# freedom; estimates that differ where nothing varies get the pseudo-observation's variance.
wald_all <- function(set) {
  estimate <- estimate_values(set$each, "estimate")
  count <- length(estimate)
  covariance <- set$covariance %||% diag(estimate_values(set$each, "variance"))
  quadratic_form <- function(covariance) {
    means <- rowMeans(covariance)
    axes <- eigen(covariance - outer(means, means, `+`) + mean(means), symmetric = TRUE)
    along <- without_rounding(drop(crossprod(axes$vectors, estimate - mean(estimate))), set$range)
    varies <- axes$values > 1e-12 * max(diag(covariance))
    list(value = sum(along[varies]^2 / axes$values[varies]), rank = sum(varies),
         complete = all(abs(along[!varies]) <= 1e-8 * max(abs(along))))
  }
  form <- quadratic_form(covariance)
  if (!form$complete) form <- quadratic_form(covariance + diag(pseudo_variances(set$each), count))
  df <- if (is.null(set$covariance)) Inf else freedom_of(set)
  if (df == Inf || form$rank == 0) return(chi_squared_result(form$value, form$rank))
  hotelling_result(form$value, form$rank, df)
}

hotelling_result <- function(value, rank, df) {
  left <- max(df - rank + 1, 1)
  statistic <- value * left / (df * rank)
  list(statistic = c(F = statistic), parameter = c(`num df` = rank, `denom df` = left),
       p.value = pf(statistic, rank, left, lower.tail = FALSE))
}
