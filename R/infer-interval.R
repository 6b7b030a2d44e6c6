# The default interval, and the test that agrees with it. It is the logit interval with three
# guards, each of which fades as the sample grows:
# * Student's t, with Satterthwaite's degrees of freedom over the two classes.
# * A small sample from a good score often lacks the rare rows that are ranked far wrong, and then
#   looks both better and surer than it is. So each class's sum of squares gains one unseen row.
# * Near separation the logit has no bound, and Hoeffding's inequality gives one: an AUC of t is
#   rejected if min(n, m) KL(estimate, t) > -log(tail). At an estimate of 1 this is t^min(n, m) < tail.

# How far the unseen row lies from the mean placement. bench/study-intervals.R checks the coverage.
unseen_row <- 1 / 6

unseen_variance <- function(fit) {
  (unseen_row * fit$reach * (fit$range[3] - fit$range[1]) / fit$size)^2 * bessel(fit$size)
}

# The fit on the scale where the population's `range` runs from 0 to 1.
position_of <- function(fit, range) {
  parts <- fit$parts * bessel(fit$size) / bessel(fit$units) + unseen_variance(fit)
  variance <- fit$variance + sum(parts - fit$parts)
  df <- sum(parts)^2 / sum(parts^2 / pmax(fit$size - 1, 1))
  if (!is.null(fit$clusters) && length(fit$clusters) < sum(fit$units)) df <- min(df, max(fit$cluster_size - 1, 1))
  at <- if (is.na(fit$variance)) NA else carry_over(fit$estimate, fit$range, range)
  c(at = to_position(at, range), se = sqrt(variance) / (fit$range[3] - fit$range[1]), df = df,
    size = min(fit$size / fit$reach))
}

to_position <- function(value, range) pmin(1, pmax(0, (value - range[1]) / (range[3] - range[1])))

# A list of `at`, `se`, `df` and `size`, each with a value a fit.
positions_of <- function(fits, range) {
  table <- unname(vapply(fits, position_of, numeric(4), range))
  list(at = table[1, ], se = table[2, ], df = table[3, ], size = table[4, ])
}

bernoulli_divergence <- function(a, b) {
  side <- function(a, b) ifelse(a > 0, a * log(a / b), 0)
  side(a, b) + side(1 - a, 1 - b)
}

# The normal deviate that is as surprising as the estimate would be, if the truth were `null`.
logit_deviate <- function(position, null) {
  at <- position$at
  t <- ifelse(at > 0 & at < 1, (qlogis(at) - qlogis(null)) * at * (1 - at) / position$se, 0)
  log_tail <- pmin(pt(-abs(t), position$df, log.p = TRUE),
                   -position$size * bernoulli_divergence(at, null))
  -sign(at - null) * qnorm(log_tail, log.p = TRUE)
}

# The limit that the truth is below with probability `tail`.
logit_lower <- function(position, tail) {
  at <- position$at
  if (tail == 0) return(0 * at)
  limit <- plogis(qlogis(at) + qt(tail, position$df) * position$se / (at * (1 - at)))
  limit[at %in% 0:1] <- if (tail < 0.5) 0 else at[at %in% 0:1]
  most <- -log(tail) / position$size
  loose <- which(limit < at & bernoulli_divergence(at, limit) > most)
  limit[loose] <- vapply(loose, function(k) hoeffding_lower(at[k], most[k]), 0)
  limit
}

hoeffding_lower <- function(at, divergence) {
  if (at == 1) return(exp(-divergence))
  excess <- function(logit) {
    at * (log(at) - plogis(logit, log.p = TRUE)) - divergence +
      (1 - at) * (log1p(-at) - plogis(-logit, log.p = TRUE))
  }
  plogis(uniroot(excess, qlogis(at) - 1:0, extendInt = "downX", tol = 1e-10)$root)
}

# The chances that the truth lies below and above an interval.
tails_of <- function(conf.level, alternative = "two.sided") {
  (1 - conf.level) * switch(alternative, two.sided = c(0.5, 0.5), greater = 1:0, less = 0:1)
}

# A matrix with a row a position, and the columns low and high.
logit_limits <- function(position, tails, range = c(0, 0.5, 1)) {
  mirrored <- replace(position, "at", list(1 - position$at))
  limits <- cbind(logit_lower(position, tails[1]), 1 - logit_lower(mirrored, tails[2]))
  range[1] + limits * (range[3] - range[1])
}

# Limits are for the population's W, so a small sample's own may lie just outside them.
holding <- function(limits, estimate, tails) {
  if (max(tails) < 0.5) cbind(pmin(limits[, 1], estimate), pmax(limits[, 2], estimate)) else limits
}

wald_limits <- function(estimate, se, tails, bounds, df = Inf) {
  reach <- function(tail) if (tail == 0) Inf + se else -qt(tail, df) * se
  cbind(pmax(bounds[1], estimate - reach(tails[1])), pmin(bounds[2], estimate + reach(tails[2])))
}

auc_limits <- function(fits, conf.level) {
  logit_limits(positions_of(fits, c(0, 0.5, 1)), tails_of(conf.level))
}

# The AUC and its default interval, as c(estimate, low, high). The limits are NA if a class has
# one row, and all three if it has none. The caller decides whether that needs a warning.
tally_auc_interval <- function(tally, conf.level = 0.95) {
  tally$block <- NULL
  fit <- fit_tally(tally)
  setNames(c(fit$estimate, auc_limits(list(fit), conf.level)), c("estimate", "low", "high"))
}
