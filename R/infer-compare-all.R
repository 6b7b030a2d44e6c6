# The test that three or more estimates are equal: its statistic, parameter and p-value.

compare_all <- function(set, settings) {
  measured <- which(!is.na(estimate_values(set$each, "variance")))
  if (length(measured) < 2) return(chi_squared_result(NA_real_, NA_real_))
  set <- keep_estimates(set, measured)
  if (settings$interval == "wald") return(wald_all(set))
  if (is.null(set$covariance)) profile_all(set) else paired_all(set)
}

keep_estimates <- function(set, kept) {
  square <- function(x) if (!is.null(x)) x[kept, kept, drop = FALSE]
  set$each <- set$each[kept]
  set$position <- take(set$position, kept)
  set$covariance <- square(set$covariance)
  set$corrected <- square(set$corrected)
  if (!is.null(set$parts)) set$parts <- lapply(set$parts, square)
  set
}

chi_squared_result <- function(statistic, df) {
  list(statistic = c(`X-squared` = statistic), parameter = c(df = df),
       p.value = if (identical(statistic, 0)) 1 else pchisq(statistic, df, lower.tail = FALSE))
}

f_result <- function(statistic, numerator, denominator) {
  list(statistic = c(F = statistic), parameter = c(`num df` = numerator, `denom df` = denominator),
       p.value = pf(statistic, numerator, denominator, lower.tail = FALSE))
}

# Separate groups: the common value that surprises their own tests least. That copes with skew and
# with perfect separation, where a standard error does not. Squared deviates add, as
# log-likelihoods do.
profile_all <- function(set) {
  position <- set$position
  surprise <- function(x) sum(logit_deviate(position, x)^2)
  ends <- range(position$at)
  least <- if (diff(ends) < 1e-13) 0 else optimize(surprise, ends, tol = 1e-12)$objective
  chi_squared_result(least, length(position$at) - 1)
}

# The `variances` of the independent contrasts of the estimates, and the estimates' distance `along`
# each. Scores that rank alike lose one. Estimates that differ where nothing varies get the
# pseudo-observation's variance.
principal_contrasts <- function(set, covariance) {
  estimate <- estimate_values(set$each, "estimate")
  contrasts <- function(covariance) {
    means <- rowMeans(covariance)
    axes <- eigen(covariance - outer(means, means, `+`) + mean(means), symmetric = TRUE)
    along <- without_rounding(drop(crossprod(axes$vectors, estimate - mean(estimate))), set$range)
    varies <- axes$values > 1e-12 * max(diag(covariance))
    list(variances = axes$values[varies], along = along[varies], rank = sum(varies),
         complete = all(abs(along[!varies]) <= 1e-8 * max(abs(along))))
  }
  found <- contrasts(covariance)
  if (found$complete) found else contrasts(covariance + diag(pseudo_variances(set$each)))
}

hotelling_result <- function(contrasts, df) {
  value <- sum(contrasts$along^2 / contrasts$variances)
  rank <- contrasts$rank
  if (df == Inf || rank == 0) return(chi_squared_result(value, rank))
  left <- max(df - rank + 1, 1)
  f_result(value * left / (df * rank), rank, left)
}

wald_all <- function(set) {
  covariance <- set$covariance %||% diag(estimate_values(set$each, "variance"))
  df <- if (is.null(set$covariance)) Inf else wald_freedom(set)
  hotelling_result(principal_contrasts(set, covariance), df)
}

# Hotelling's test inverts the covariances, which is safe with so many degrees of freedom for each
# contrast. DeLong's chi-squared needs three times as many, so none of its power is given up.
freedom_per_contrast <- 10

paired_all <- function(set) {
  pairs <- all_pairs(set)
  spread <- corrected_spread(set, pairs, length(set$each) - 1)
  covariance <- set$corrected %||% set$covariance
  before <- sum(difference_variance(covariance, pairs))
  df <- min(spread$df)
  if (before > 0) {
    covariance <- covariance * sum(spread$variance) / before
    df <- 1 / weighted.mean(1 / spread$df, spread$variance)
  }
  contrasts <- principal_contrasts(set, covariance)
  if (contrasts$rank == 0 || df >= freedom_per_contrast * (length(set$each) - 1)) {
    hotelling_result(contrasts, df)
  } else {
    anova_type_result(contrasts, df, set)
  }
}

# Brunner, Dette and Munk (1997) divide by the trace. Box's degrees of freedom come out too low from
# noisy covariances, and Huynh and Feldt (1976) correct for that.
anova_type_result <- function(contrasts, df, set) {
  estimate <- estimate_values(set$each, "estimate")
  box <- satterthwaite(contrasts$variances, 1)
  most <- length(estimate) - 1
  unbiased <- if (df > box + 1) clamped(((df + 1) * box - 2) / (df - box), 1, most) else box
  f_result(sum(contrasts$along^2) / sum(contrasts$variances), unbiased, unbiased * df)
}
