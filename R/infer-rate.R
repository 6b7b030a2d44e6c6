# The interval for a rate: a sensitivity, a predictive value, a stratum's share of events.

# Kish's number of equal rows that carry as much information as these weighted ones. Without
# sampling weights, `squares` is the count too.
effective_size <- function(weight, squares) ifelse(weight > 0, weight / squares * weight, 0)

# Wilson's interval for each `rate` among `size` rows, as `conf.low` and `conf.high`. The size may
# be an effective one. With no rows the limits are NA.
rate_interval <- function(rate, size, conf.level = 0.95) {
  z <- qnorm((1 + conf.level) / 2)
  lower <- function(rate) {
    events <- rate * size
    limit <- events * rate / (events + z^2 / 2 + z * sqrt(events * (1 - rate) + z^2 / 4))
    ifelse(size > 0 & !is.na(rate), limit, NA_real_)
  }
  list(conf.low = lower(rate), conf.high = 1 - lower(1 - rate))
}
