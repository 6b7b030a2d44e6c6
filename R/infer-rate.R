# Intervals for a rate (a sensitivity, a predictive value, a stratum's share of events) and for the
# ratio of two.

normal_quantile <- function(conf.level) qnorm((1 - conf.level) / 2, lower.tail = FALSE)

# The effective size behind the rate events / (events + others), each a list of `weight` and
# `squares`. It gives the binomial variance the value of the linearised one, so unlike Kish's it
# holds when events and others weigh differently. Two typical rows steady a part that has few.
rate_size <- function(events, others) {
  total <- events$weight + others$weight
  typical <- (events$squares + others$squares) / total
  heft <- function(part) (part$squares + 2 * typical^2) / (part$weight + 2 * typical)
  rate <- events$weight / total
  ifelse(total > 0, total / (heft(events) * (1 - rate) + heft(others) * rate), 0)
}

# The rate events / (events + others), and its limits if there is a `conf.level`. `effect` is the
# design effect.
rate_among <- function(events, others, conf.level = NULL, effect = 1, interval = "adjusted") {
  total <- events$weight + others$weight
  rate <- ifelse(total > 0, events$weight / total, NA_real_)
  limits <- if (!is.null(conf.level)) {
    rate_interval(rate, rate_size(events, others) / effect, conf.level, interval)
  }
  c(list(estimate = rate), limits)
}

# The `weight` and `squares` of one class of a tally, "positive" or "negative".
class_weights <- function(tally, class) {
  weight <- tally[[paste0(class, "s")]]
  list(weight = weight, squares = tally$weighted[[paste0(class, "_squares")]] %||% weight)
}

# Those sums `above` and `below` each of `cuts`, a number of blocks from the top.
class_split <- function(tally, class, cuts) {
  rising <- order(cuts)
  sums <- lapply(class_weights(tally, class), function(values) {
    take(split_sums(values, cuts[rising]), order(rising))
  })
  list(above = lapply(sums, `[[`, "above"), below = lapply(sums, `[[`, "below"))
}

rate_intervals <- c("adjusted", "wilson", "clopper-pearson")

# Wilson's interval for each `rate` among `size` rows, as `conf.low` and `conf.high`. The size may
# be an effective one. With no rows the limits are NA. "adjusted" has half the usual continuity
# correction: without it coverage dips far below the level, and the whole of it is needlessly wide.
rate_interval <- function(rate, size, conf.level = 0.95, interval = "adjusted") {
  z <- normal_quantile(conf.level)
  lower <- function(rate) {
    events <- pmax.int(rate * size - if (interval == "adjusted") 0.25 else 0, 0)
    limit <- if (interval == "clopper-pearson") {
      qbeta((1 - conf.level) / 2, events, size - events + 1)
    } else {
      events^2 / size / (events + z^2 / 2 + z * sqrt(events * (1 - events / size) + z^2 / 4))
    }
    replace(limit, is.na(limit), NA)
  }
  list(conf.low = lower(rate), conf.high = 1 - lower(1 - rate))
}

# The ratio of two independent results of rate_among(). Its limits are Fieller's, with each rate's
# variance recovered from its own limit on the side that matters.
rate_ratio <- function(a, b) {
  ratio <- list(estimate = ifelse(a$estimate + b$estimate > 0, a$estimate / b$estimate, NA_real_))
  if (is.null(a$conf.low)) return(ratio)
  lower <- function(a, b) {
    top <- a$conf.low * (2 * a$estimate - a$conf.low)
    bottom <- b$conf.high * (2 * b$estimate - b$conf.high)
    product <- a$estimate * b$estimate
    ifelse(top > 0, top / (product + sqrt(pmax(product^2 - top * bottom, 0))), 0)
  }
  c(ratio, list(conf.low = lower(a, b), conf.high = 1 / lower(b, a)))
}

# For an interval that needs to see how a class is spread.
warn_few_rows <- function(tally, purpose, least = 5) {
  if (min(class_sums(tally)$effective) < least - 1e-9) {
    warn("A class has fewer than ", least, " effective rows, too few ", purpose, ". The intervals ",
         "may be too narrow.")
  }
}
