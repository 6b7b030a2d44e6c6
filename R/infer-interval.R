# The default interval, and the test that agrees with it. It is the logit interval with three
# guards, each of which fades as the sample grows:
# * Student's t on the corrected variance. Its degrees of freedom are the design's, or Welch's if
#   those are fewer.
# * A small sample from a good score often lacks the rare rows that are ranked far wrong, and then
#   looks both better and surer than it is. So each class's squares gain a pseudo-observation.
# * Near separation the logit has no bound, and Hoeffding's inequality gives one: an AUC of t is
#   rejected if min(n, m) KL(estimate, t) > -log(tail).
#   At an estimate of 1 this is t^min(n, m) < tail.

# How far the pseudo-observation lies from the mean placement. The level study judges it.
pseudo_distance <- 1 / 6

pseudo_variance <- function(one) {
  rows <- one$independent %||% one$effective
  (pseudo_distance * (one$reach %||% 0) * width_of(one$range) / rows)^2 * bessel(rows)
}

# The estimate on the scale where the population's `range` runs from 0 to 1.
position_of <- function(one, range) {
  one$range <- one$range %||% c(0, 0.5, 1)
  range <- range %||% one$range
  pseudo <- pseudo_variance(one)
  variance <- one$corrected + sum(pseudo)
  df <- min(one$freedom, satterthwaite(one$parts + pseudo, one$df), Inf, na.rm = TRUE)
  at <- if (is.na(one$variance)) NA else carry_over(one$estimate, one$range, range)
  c(at = to_position(at, range), se = sqrt(variance) / width_of(one$range), df = df,
    size = min(one$effective / (one$reach %||% Inf)))
}

to_position <- function(value, range) clamped((value - range[1]) / width_of(range), 0, 1)

# A list of `at`, `se`, `df` and `size`, each with a value an estimate.
positions_of <- function(each, range = NULL) {
  table <- unname(vapply(each, position_of, numeric(4), range))
  list(at = table[1, ], se = table[2, ], df = table[3, ], size = table[4, ])
}

bernoulli_divergence <- function(a, b) {
  side <- function(a, b) replace(a * log(a / b), a == 0, 0)
  side(a, b) + side(1 - a, 1 - b)
}

# The normal deviate that is as surprising as the estimate would be, if the truth were `null`.
logit_deviate <- function(position, null) {
  at <- position$at
  t <- replace((qlogis(at) - qlogis(null)) * at * (1 - at) / position$se, at == 0 | at == 1, 0)
  log_tail <- pmin.int(pt(-abs(t), position$df, log.p = TRUE),
                       -position$size * bernoulli_divergence(at, null))
  -sign(at - null) * qnorm(log_tail, log.p = TRUE)
}

# The limit that the truth is below with probability `tail`, which is one number or one a position.
logit_lower <- function(position, tail) {
  at <- position$at
  if (all(tail == 0)) return(0 * at)
  limit <- plogis(qlogis(at) + qt(tail, position$df) * position$se / (at * (1 - at)))
  ends <- which(at == 0 | at == 1)
  limit[ends] <- (at * (tail >= 0.5))[ends]
  most <- -log(tail) / position$size
  loose <- which(limit < at & bernoulli_divergence(at, limit) > most)
  if (length(loose) > 0) limit[loose] <- hoeffding_lower(at[loose], most[loose])
  limit
}

logit_upper <- function(position, tail) {
  position$at <- 1 - position$at
  1 - logit_lower(position, tail)
}

# The divergence is convex in the log of the limit, so Newton's steps from below never overshoot.
hoeffding_lower <- function(at, divergence) {
  rest <- 1 - at
  entropy <- -at * log(at) - replace(rest * log(rest), rest == 0, 0)
  x <- -(divergence + entropy) / at
  for (iteration in 1:60) {
    excess <- -entropy - at * x - rest * log(-expm1(x)) - divergence
    step <- excess / (at - rest / expm1(-x))
    x <- x + pmax.int(step, 0)
    if (all(step < 1e-12 * abs(x))) break
  }
  exp(x)
}

# The chances that the truth lies below and above an interval.
tails_of <- function(conf.level, alternative = "two.sided") {
  (1 - conf.level) * switch(alternative, two.sided = c(0.5, 0.5), greater = 1:0, less = 0:1)
}

# A matrix with a row a position, and the columns low and high.
logit_limits <- function(position, tails, range = c(0, 0.5, 1)) {
  limits <- cbind(logit_lower(position, tails[1]), logit_upper(position, tails[2]))
  range[1] + limits * width_of(range)
}

# Limits are for the population's W, so a small sample's own may lie just outside them.
holding <- function(limits, estimate, tails) {
  if (max(tails) >= 0.5) return(limits)
  cbind(pmin.int(limits[, 1], estimate), pmax.int(limits[, 2], estimate))
}

default_limits <- function(set, tails) {
  limits <- logit_limits(set$position, tails, set$range)
  holding(limits, estimate_values(set$each, "estimate"), tails)
}

wald_limits <- function(estimate, se, tails, bounds, df = Inf) {
  reach <- function(tail) if (tail == 0) Inf + se else -qt(tail, df) * se
  limits_around(estimate, reach(tails[1]), reach(tails[2]), bounds)
}

limits_around <- function(estimate, below, above, bounds) {
  matrix(clamped(c(estimate - below, estimate + above), bounds[1], bounds[2]), ncol = 2)
}

# The default interval of each of a list of estimates. Without a range it is Student's.
estimate_limits <- function(each, conf.level) {
  position <- positions_of(each)
  tails <- tails_of(conf.level)
  limits <- wald_limits(estimate_values(each, "estimate"), position$se, tails, c(-Inf, Inf),
                        position$df)
  ranges <- lapply(each, `[[`, "range")
  bounded <- lengths(ranges) > 0
  ranges <- matrix(as.double(unlist(ranges)), 3)
  limits[bounded, ] <- ranges[1, ] +
    logit_limits(take(position, bounded), tails) * (ranges[3, ] - ranges[1, ])
  limits
}

# The AUC and its default interval, as c(estimate, low, high). The limits are NA if a class has
# one row, and all three if it has none. The caller decides whether that needs a warning.
tally_auc_interval <- function(tally, conf.level = 0.95) {
  one <- tally_estimate(tally)
  setNames(c(one$estimate, estimate_limits(list(one), conf.level)), c("estimate", "low", "high"))
}
