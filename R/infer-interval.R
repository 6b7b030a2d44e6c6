# The interval of one estimate, and the test that agrees with it: see src/bind-intervals.c.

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

without_rounding <- function(difference, scale) difference * (abs(difference) > 1e-13 * abs(scale))

# Each estimate as a proportion `at` of its range, with its effective sample `size` and its `df`.
# Its default `limits` need the two `tails`, and its `deviate` a `null`, one or one each.
as_proportions <- function(x, tails = NULL, null = NULL, sharing = 1) {
  .Call(C_intervals, list(x = x, sharing = sharing, tails = tails, null = null))
}

wald_limits <- function(estimate, se, tails, low, high, df = Inf) {
  reach <- function(tail) if (tail == 0) Inf + se else -qt(tail, df) * se
  cbind(pmax.int(estimate - reach(tails[1]), low), pmin.int(estimate + reach(tails[2]), high))
}

# A matrix with a row an estimate, and its lower and upper limits by the estimates' own `interval`.
# A bootstrap with no spread has nothing to say, and leaves the default's.
estimate_limits <- function(x, conf.level = 0.95, tails = tails_of(conf.level),
                            found = as_proportions(x, tails)) {
  interval <- c(x$interval, "logit")[1]
  if (interval == "wald") return(wald_limits(x$estimate, sqrt(x$variance), tails, x$low, x$high))
  limits <- `dim<-`(found$limits, c(length(x$kind), 2))
  if (!is.null(x$noise)) limits <- calibration_limits(x, limits, tails)
  # The limits are for the population's W, so a small sample's own may lie just outside them.
  if (max(tails) < 0.5) {
    limits[] <- c(pmin.int(limits[, 1], x$estimate), pmax.int(limits[, 2], x$estimate))
  }
  for (k in if (interval == "bootstrap") which(x$variance > 0)) {
    limits[k, ] <- clamped(percentile_limits(x$replicates[[k]], x$estimate[k], x$corrected[k],
                                             x$df[k], tails), x$low[k], x$high[k])
  }
  limits
}

# The normal deviate of each estimate against `null`, by the estimates' own `interval`.
estimate_deviates <- function(x, null, found = as_proportions(x, null = null)) {
  interval <- c(x$interval, "logit")[1]
  gap <- without_rounding(x$estimate - null, null)
  deviate <- if (interval == "wald") gap / sqrt(x$variance) else found$deviate
  for (k in if (interval == "bootstrap") which(x$variance > 0)) {
    t <- percentile_t(x$replicates[[k]], x$estimate[k], x$corrected[k], null)
    deviate[k] <- -sign(t) * qnorm(pt(-abs(t), x$df[k], log.p = TRUE), log.p = TRUE)
  }
  deviate[gap == 0 | deviate * gap < 0] <- 0
  deviate + 0 * x$variance
}

# Wilson's limits for `rates` among so many rows, on the tails of Student's t with `df`.
wilson_limits <- function(rates, size, tails, df = Inf) {
  sums <- list(variance = 0, corrected = 0, df = 0, design_df = 0, size = size, rows = Inf)
  x <- as_estimates(rates, lapply(sums, `+`, 0 * rates), "rate")
  estimate_limits(c(x, interval = "wilson"), tails = pnorm(clamped(qt(tails, df), -37, 37)))
}
