# The interval of one estimate, and the test that agrees with it.
#
# An area or a rate has Wilson's score interval, with the effective sample size that gives a
# binomial proportion the estimate's own variance (Korn and Graubard 1998; for the AUC, Schuurhuis,
# Konietschke and Brunner 2025). It is symmetric on the logit scale. Any other estimate has
# Student's interval, and a ratio has it on the log scale.

check_alternative <- function(alternative) {
  check_choice(alternative, c("two.sided", "less", "greater"), "alternative")
}

# The chances that the truth lies below and above an interval.
tails_of <- function(conf.level, alternative = "two.sided") {
  (1 - conf.level) * switch(alternative, two.sided = c(0.5, 0.5), greater = 1:0, less = 0:1)
}

normal_quantile <- function(conf.level) qnorm((1 - conf.level) / 2, lower.tail = FALSE)

# A statistic of 0 with no variance behind it is no evidence on either side.
deviate_p <- function(deviate, alternative, df = Inf, certain = FALSE) {
  p <- switch(alternative, two.sided = 2 * pt(-abs(deviate), df), greater = pt(-deviate, df),
              less = pt(deviate, df))
  p[certain & deviate == 0] <- 1
  p
}

without_rounding <- function(difference, scale) difference * (abs(difference) > 1e-13 * scale)

is_bounded <- function(x) x$high < Inf

# A variance that rests on one or two rare rows is often far too small. So the effective sample size
# leans toward that of the worst case, in which each unit is one row, by this many such rows. That
# steadies the variance about as much as two more degrees of freedom would.
prior_events <- 0.5

# Each estimate as a proportion `at` of its range, with its effective sample `size`. Its `df` are
# only those that the design loses against a simple random sample, as Korn and Graubard have it.
as_proportions <- function(x) {
  width <- x$high - x$low
  at <- clamped((x$centre - x$low) / width, 0, 1)
  binomial <- at * (1 - at)
  variance <- x$corrected / width^2 * (1 - 1 / x$rows)
  size <- (binomial^2 / variance + prior_events) / (binomial + prior_events / x$size)
  rate <- x$kind == "rate"
  # The worst case needs no variance, and so no degrees of freedom.
  worst <- which(variance == 0 | rate & is.na(variance))
  size[worst] <- x$size[worst]
  size[rate] <- pmin.int(size, x$rows)[rate]
  lost <- 1 / (x$df + 2) - 1 / (pmax.int(x$rows - 1, 1) + 2)
  lost[c(worst, which(lost < 1e-12))] <- 0
  list(at = at, size = size, df = 1 / lost, width = width)
}

# The share of a row that a rate's count is moved toward its limit. Without it Wilson's coverage
# dips far below the level, and the usual half is needlessly wide.
continuity <- function(x) (x$kind == "rate" & !identical(x$interval, "wilson")) / 4

# Wilson's limit for `events` among `size` rows: the lower one if `z` is negative.
wilson_limit <- function(events, size, z) {
  (events + z^2 / 2 + z * sqrt(events * (1 - events / size) + z^2 / 4)) / (size + z^2)
}

# The limit on one `side`, -1 or 1, that the truth passes with the chance `tail`.
default_limit <- function(x, p, tail, side) {
  if (all(tail == 0)) return((if (side < 0) x$low else x$high) + 0 * x$variance)
  events <- clamped(p$at * p$size + side * continuity(x), 0, p$size)
  limit <- if (identical(x$interval, "clopper-pearson")) {
    size <- p$size * (qnorm(tail) / qt(tail, p$df))^2
    qbeta(tail, p$at * size + (side > 0), (1 - p$at) * size + (side < 0), lower.tail = side < 0)
  } else {
    wilson_limit(events, p$size, -side * qt(tail, p$df))
  }
  # No pair of classes is perfectly separated more often than with the chance AUC^min(n, m).
  perfect <- which(p$at == (side < 0) & x$kind == "area")
  limit[perfect] <- ((side > 0) - side * tail^(1 / p$size))[perfect]
  limit <- x$low + clamped(limit, 0, 1) * p$width
  free <- !is_bounded(x)
  if (any(free)) {
    reach <- -side * qt(tail, x$df) * sqrt(x$corrected)
    limit[free] <- ifelse(x$kind == "ratio", x$centre * exp(reach / x$centre), x$centre + reach)[free]
  }
  limit
}

# The normal deviate that is as surprising as each estimate would be, if the truth were `null`.
default_deviate <- function(x, null, p = as_proportions(x)) {
  truth <- (null - x$low) / p$width
  gap <- without_rounding(p$at - truth, 1)
  t <- sign(gap) * pmax.int(abs(gap) - continuity(x) / p$size, 0) *
    sqrt(p$size / (truth * (1 - truth)))
  df <- p$df
  free <- !is_bounded(x)
  if (any(free)) {
    distance <- x$centre - null
    ratio <- x$kind == "ratio"
    distance[ratio] <- x$centre[ratio] * log((x$centre / null)[ratio])
    t[free] <- (distance / sqrt(x$corrected))[free]
    df[free] <- x$df[free]
  }
  log_tail <- pt(-abs(t), df, log.p = TRUE)
  perfect <- which(p$at %in% 0:1 & x$kind == "area")
  log_tail[perfect] <- pmin.int(p$size * log1p(-abs(gap)), log(0.5))[perfect]
  -sign(t) * qnorm(log_tail, log.p = TRUE)
}

wald_limits <- function(estimate, se, tails, low, high, df = Inf) {
  reach <- function(tail) if (tail == 0) Inf + se else -qt(tail, df) * se
  cbind(pmax.int(estimate - reach(tails[1]), low), pmin.int(estimate + reach(tails[2]), high))
}

# A matrix with a row an estimate, and its lower and upper limits by the estimates' own `interval`.
estimate_limits <- function(x, conf.level = 0.95, tails = tails_of(conf.level)) {
  if (is.null(x$kind)) x <- bind_estimates(x)
  if (identical(x$interval, "wald")) {
    return(wald_limits(x$estimate, sqrt(x$variance), tails, x$low, x$high))
  }
  p <- as_proportions(x)
  limits <- cbind(default_limit(x, p, tails[1], -1), default_limit(x, p, tails[2], 1))
  if (!is.null(x$noise)) limits <- calibration_limits(x, limits, tails)
  # The limits are for the population's W, so a small sample's own may lie just outside them.
  if (max(tails) < 0.5) {
    limits[] <- c(pmin.int(limits[, 1], x$estimate), pmax.int(limits[, 2], x$estimate))
  }
  for (k in which(uses_percentiles(x))) {
    limits[k, ] <- clamped(percentile_limits(x$replicates[[k]], x$estimate[k], x$corrected[k],
                                             x$df[k], tails), x$low[k], x$high[k])
  }
  limits
}

# A bootstrap with no spread has nothing to say.
uses_percentiles <- function(x) identical(x$interval, "bootstrap") & x$variance > 0

# The normal deviate of each estimate against `null`, by the estimates' own `interval`.
estimate_deviates <- function(x, null) {
  gap <- without_rounding(x$estimate - null, abs(null))
  deviate <- if (identical(x$interval, "wald")) gap / sqrt(x$variance) else default_deviate(x, null)
  for (k in which(uses_percentiles(x))) {
    t <- percentile_t(x$replicates[[k]], x$estimate[k], x$corrected[k], null)
    deviate[k] <- -sign(t) * qnorm(pt(-abs(t), x$df[k], log.p = TRUE), log.p = TRUE)
  }
  deviate[gap == 0 | deviate * gap < 0] <- 0
  deviate + 0 * x$variance
}
