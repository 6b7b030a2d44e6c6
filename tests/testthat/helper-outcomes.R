# Times to an event with many ties. `cause` is a factor of two causes, and `event` is either.
tied_times <- function(rows, seed, digits = 1) {
  set.seed(seed)
  x <- round(rnorm(rows), 1)
  onset <- rexp(rows, exp(x))
  end <- rexp(rows, 0.5)
  event <- onset <= end
  data.frame(time = round(pmin(onset, end), digits), event, x, z = x + rnorm(rows),
             cause = factor(event * sample(2, rows, TRUE), 0:2, c("none", "relapse", "death")),
             w = runif(rows, 0.5, 3), n = sample(3, rows, TRUE), g = rep_len(c("a", "b"), rows),
             id = sample(rows %/% 2, rows, TRUE))
}

pbc_trial <- function() {
  testthat::skip_if_not_installed("survival")
  trial <- survival::pbc[1:312, ]
  trial$cause <- factor(trial$status, 0:2, c("alive", "transplant", "death"))
  trial
}

# G just before each of the times `at`. An event leaves before a censoring of the same time.
censoring_by_steps <- function(at, time, event, w) {
  steps <- unique(time[!event])
  kept <- vapply(steps, function(u) sum(w[time > u]) / sum(w[time > u | time == u & !event]), 0)
  vapply(at, function(t) prod(kept[steps < t]), 0)
}

horizon_weights_by_steps <- function(d, horizon, w = rep(1, nrow(d)), group = rep(1, nrow(d))) {
  w * unsplit(lapply(split(cbind(d, mass = w), group), function(d) {
    at <- pmin(d$time, horizon + 1e-9)
    ifelse(d$event | d$time > horizon, 1 / censoring_by_steps(at, d$time, d$event, d$mass), 0)
  }), group)
}

# The infinitesimal jackknife: the derivative of `f(w)` in the log of each weight.
influence_by_steps <- function(f, w) {
  vapply(seq_along(w), function(i) {
    (f(replace(w, i, w[i] * (1 + 1e-5))) - f(replace(w, i, w[i] * (1 - 1e-5)))) / 2e-5
  }, 0)
}

# Over all pairs of rows, of which the first has the `cause`.
concordance_by_pairs <- function(score, time, cause, event = cause, w = rep(1, length(time)),
                                 horizon = Inf, uno = FALSE, block = rep(1, length(time))) {
  outlives <- outer(time, time, `<`) | outer(time, time, `==`) & rep(!cause, each = length(time))
  competed <- !outlives & rep(event & !cause, each = length(time))
  g <- if (uno) censoring_by_steps(time, time, event, w) else 0 * w + 1
  weight <- outer(w * (cause & time <= horizon), w) * outer(block, block, `==`) *
    (outlives / g^2 + competed / outer(g, g))
  sum(weight * (outer(score, score, `>`) + outer(score, score, `==`) / 2)) / sum(weight)
}
