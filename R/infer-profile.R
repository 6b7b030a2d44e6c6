# Independent groups, compared through each one's own default test. That copes with skew and with
# perfect separation, where a standard error does not. Squared deviates add, as log-likelihoods do.

# The least value of each element of f between `low` and `high`, by golden section.
golden_minimum <- function(f, low, high) {
  at <- low + 0.381966011250105 * (high - low)
  least <- f(at)
  ends <- pmin.int(f(low), f(high))
  for (step in 1:30) {
    trial <- low + high - at
    value <- f(trial)
    better <- which(value < least)
    worse <- replace(trial, better, at[better])
    at[better] <- trial[better]
    least <- pmin.int(least, value)
    below <- which(worse < at)
    low[below] <- worse[below]
    high <- replace(worse, below, high[below])
  }
  pmin.int(least, ends)
}

# A difference is as surprising as the least surprising two values that have it.
profile_pairs <- function(set, pairs, settings, null) {
  position <- set$position
  width <- width_of(set$range)
  a <- take(position, pairs$first)
  b <- take(position, pairs$second)
  shift <- null / width
  possible <- function(x) clamped(x, max(0, -shift), min(1, 1 - shift))
  surprise <- function(x) logit_deviate(a, clamped(x + shift, 0, 1))^2 + logit_deviate(b, x)^2
  least <- golden_minimum(surprise, possible(pmin.int(a$at - shift, b$at)),
                          possible(pmax.int(a$at - shift, b$at)))
  limits <- width * cbind(profile_lower(position, pairs$first, pairs$second, settings$tails[1]),
                          -profile_lower(position, pairs$second, pairs$first, settings$tails[2]))
  list(statistic = sign(without_rounding(a$at - b$at - shift, 1)) * sqrt(least), df = Inf,
       limits = holding(limits, pairs$difference, settings$tails))
}

# Steps around a quarter of the circle. They leave an error under 1/3000 of the interval's width.
circle_steps <- 32

# The least difference among the values whose two deviates lie on a circle of the critical radius.
profile_lower <- function(position, first, second, tail) {
  if (tail == 0) return(0 * (position$at[first] + position$at[second]) - 1)
  count <- length(position$at)
  tails <- rep(pnorm(qnorm(tail) * cospi(0:circle_steps / (2 * circle_steps))), each = count)
  repeated <- lapply(position, rep, circle_steps + 1)
  low <- matrix(logit_lower(repeated, tails), count)
  high <- matrix(logit_upper(repeated, rev(tails)), count)
  extreme <- if (tail < 0.5) pmin.int else pmax.int
  lower <- low[first, 1] - high[second, 1]
  for (k in 1 + seq_len(circle_steps)) lower <- extreme(lower, low[first, k] - high[second, k])
  lower
}

profile_all <- function(set) {
  position <- set$position
  surprise <- function(x) sum(logit_deviate(position, x)^2)
  ends <- range(position$at)
  least <- if (diff(ends) < 1e-13) 0 else optimize(surprise, ends, tol = 1e-12)$objective
  chi_squared_result(least, length(position$at) - 1)
}
