# Differences between a study's estimates, and the test that all are equal.

# A statistic of 0 with no variance behind it is no evidence on either side.
deviate_p <- function(deviate, alternative, df = Inf, certain = FALSE) {
  p <- switch(alternative, two.sided = 2 * pt(-abs(deviate), df), greater = pt(-deviate, df),
              less = pt(deviate, df))
  replace(p, which(certain & deviate == 0), 1)
}

without_rounding <- function(difference, range) {
  replace(difference, which(abs(difference) < 1e-13 * max(abs(range))), 0)
}

compares_by_profile <- function(study, settings) {
  settings$interval == "logit" && is.null(study$covariance)
}

# A row for each pair of estimates: the first less the second.
compare_pairs <- function(study, settings, first, second, null = 0) {
  estimate <- unname(fit_values(study$fits, "estimate"))
  variance <- unname(fit_values(study$fits, "variance"))
  pairs <- list(first = first, second = second, difference = estimate[first] - estimate[second],
                variance = variance[first] + variance[second])
  if (!is.null(study$covariance)) {
    left <- pairs$variance - 2 * study$covariance[cbind(first, second)]
    pairs$variance <- ifelse(left > 1e-12 * pairs$variance, left, 0)
  }
  compare <- if (compares_by_profile(study, settings)) profile_pairs else wald_pairs
  result <- compare(study, pairs, settings, null)
  p <- deviate_p(result$statistic, settings$alternative, result$df, pairs$variance == 0)
  list2DF(list(
    first = names(study$fits)[first], second = names(study$fits)[second],
    difference = pairs$difference, std.error = sqrt(pairs$variance), conf.low = result$limits[, 1],
    conf.high = result$limits[, 2], statistic = result$statistic,
    df = rep_len(result$df, length(p)),
    p.value = p, p.holm = p.adjust(p, "holm")
  ))
}

# The degrees of freedom behind each variance. Estimates on the same rows have none to lose but to
# clusters and uneven weights, so that DeLong's test is the case without either.
freedom_of <- function(study) {
  units <- function(fit) max(min(sum(fit$size), fit$cluster_size) - 1, 1)
  if (is.null(study$covariance)) return(unname(vapply(study$fits, units, 0)))
  lost <- vapply(study$fits, function(fit) 1 / units(fit) - 1 / (sum(fit$rows) - 1), 0)
  if (max(lost) > 1e-12) 1 / max(lost) else Inf
}

unseen_variances <- function(fits) unname(vapply(fits, function(fit) sum(unseen_variance(fit)), 0))

wald_pairs <- function(study, pairs, settings, null) {
  first <- pairs$first
  second <- pairs$second
  df <- freedom_of(study)
  if (is.null(study$covariance)) {
    each <- unname(fit_values(study$fits, "variance"))
    df <- pairs$variance^2 / (each[first]^2 / df[first] + each[second]^2 / df[second])
    df[which(pairs$variance == 0)] <- Inf
  }
  gap <- without_rounding(pairs$difference - null, study$range)
  # A perfect and a constant score differ with no variance, yet not for certain.
  unseen <- unseen_variances(study$fits)
  degenerate <- which(pairs$variance == 0 & gap != 0)
  se <- sqrt(replace(pairs$variance, degenerate, (unseen[first] + unseen[second])[degenerate]))
  bounds <- c(-1, 1) * width_of(study$range)
  limits <- if (settings$interval == "logit") {
    recovered_limits(study, pairs, settings$tails, bounds)
  } else {
    wald_limits(pairs$difference, se, settings$tails, bounds, df)
  }
  for (k in which(settings$interval == "bootstrap" & pairs$variance > 0)) {
    drawn <- study$replicates[, first[k]] - study$replicates[, second[k]]
    limits[k, ] <- percentile_limits(drawn, settings$tails, bounds)
  }
  list(statistic = ifelse(gap == 0, 0 * se, gap / se), df = df, limits = limits)
}

# The method of variance estimates recovery: each estimate's distance to its own limit stands for
# its standard error on that side, so the difference inherits their skew.
recovered_limits <- function(study, pairs, tails, bounds) {
  estimate <- unname(fit_values(study$fits, "estimate"))
  se <- sqrt(unname(fit_values(study$fits, "variance")))
  tail <- max(tails)
  reach <- abs(default_limits(study, rep(min(tail, 1 - tail), 2)) - estimate)
  covariance <- study$covariance[cbind(pairs$first, pairs$second)]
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
compare_all <- function(study, settings) {
  measured <- !is.na(fit_values(study$fits, "variance"))
  if (sum(measured) < 2) return(chi_squared_result(NA_real_, NA_real_))
  study$fits <- study$fits[measured]
  study$position <- take(study$position, measured)
  if (!is.null(study$covariance)) study$covariance <- study$covariance[measured, measured]
  if (compares_by_profile(study, settings)) profile_all(study) else wald_all(study)
}

chi_squared_result <- function(statistic, df) {
  list(statistic = c(`X-squared` = statistic), parameter = c(df = df),
       p.value = if (identical(statistic, 0)) 1 else pchisq(statistic, df, lower.tail = FALSE))
}

# The quadratic form of the estimates about their mean. Scores that rank alike lose it a degree of
# freedom; estimates that differ where nothing varies get the unseen row's variance.
wald_all <- function(study) {
  estimate <- unname(fit_values(study$fits, "estimate"))
  count <- length(estimate)
  covariance <- study$covariance %||% diag(fit_values(study$fits, "variance"))
  quadratic_form <- function(covariance) {
    means <- rowMeans(covariance)
    axes <- eigen(covariance - outer(means, means, `+`) + mean(means), symmetric = TRUE)
    along <- without_rounding(drop(crossprod(axes$vectors, estimate - mean(estimate))), study$range)
    varies <- axes$values > 1e-12 * max(diag(covariance))
    list(value = sum(along[varies]^2 / axes$values[varies]), rank = sum(varies),
         complete = all(abs(along[!varies]) <= 1e-8 * max(abs(along))))
  }
  form <- quadratic_form(covariance)
  if (!form$complete) form <- quadratic_form(covariance + diag(unseen_variances(study$fits), count))
  df <- if (is.null(study$covariance)) Inf else freedom_of(study)
  if (df == Inf || form$rank == 0) return(chi_squared_result(form$value, form$rank))
  hotelling_result(form$value, form$rank, df)
}

hotelling_result <- function(value, rank, df) {
  left <- max(df - rank + 1, 1)
  statistic <- value * left / (df * rank)
  list(statistic = c(F = statistic), parameter = c(`num df` = rank, `denom df` = left),
       p.value = pf(statistic, rank, left, lower.tail = FALSE))
}
