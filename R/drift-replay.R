# To replay a change is to make it to the labelled reference rows, where its cost can be measured.
# As few rows as possible move between categories, missing values and spikes, and the other numbers
# are matched by quantile. Differences within chance are not replayed, since they add only noise.
#
# A replay gives each reference value a donor: the current row whose value it takes, or NA to stay.

telling_z <- 3

# `old` stands for `size` independent rows. `draw` has a uniform number for each.
replay_donors <- function(old, new, draw, size = length(old)) {
  numbers <- !is_text(old) && !is.logical(old)
  as_values <- if (numbers) as.double else as.character
  old <- as_values(replace(old, is.na(old), NA))
  new <- as_values(replace(new, is.na(new), NA))
  # Each category is a class. Numbers are in the first, but for spikes and missing values.
  values <- if (numbers) c(new_spikes(na.omit(old), na.omit(new), size), NA) else union(old, new)
  classes <- lapply(list(old = old, new = new), function(x) 1L + match(x, values, 0L))
  shares <- lapply(classes, shares_of_classes, 1L + length(values))
  flows <- class_flows(shares$old, shares$new, size, length(new))
  if (numbers && !all(is.na(new))) {
    # Numbers beyond the new range are the first to go, as under a cap.
    beyond <- (old < min(new, na.rm = TRUE) | old > max(new, na.rm = TRUE)) %in% TRUE
    draw <- ave(draw - beyond, classes$old, FUN = function(x) (rank(x) - 0.5) / length(x))
  }
  moved <- which(draw < flows$leave[classes$old])
  donors <- rep(NA_integer_, length(old))
  # Numbers keep their order. The commonest category to go becomes the commonest to come.
  in_order <- function(rows, values, class, flow) {
    rows[if (numbers) order(values[rows]) else order(-flow[class[rows]], class[rows])]
  }
  givers <- in_order(which(flows$arrive[classes$new] > 0), new, classes$new, flows$gained)
  donors[in_order(moved, old, classes$old, flows$lost)] <-
    givers[even_places(flows$arrive[classes$new[givers]], length(moved))]
  if (!numbers) return(donors)
  stayed <- which(is.na(donors) & classes$old == 1)
  rest <- which(classes$new == 1)
  size <- size * length(stayed) / length(old)
  replace(donors, stayed, rest[quantile_donors(old[stayed], new[rest], size)])
}

shares_of_classes <- function(class, count) tabulate(class, count) / length(class)

# `count` places among `weights`, in order and in proportion to them.
even_places <- function(weights, count) {
  findInterval((seq_len(count) - 0.5) / count * sum(weights), cumsum(weights)) + 1L
}

# How surely the share `q` of `m` rows exceeds the share `p` of `n`. The arcsine suits rare ones.
share_z <- function(p, q, n, m) 2 * (asin(sqrt(q)) - asin(sqrt(p))) / sqrt(1 / n + 1 / m)

# Values that have more rows than any reference value at about their quantiles, so that no change
# of units or origin explains them.
new_spikes <- function(old, new, size) {
  if (length(old) == 0 || length(new) == 0) return(double())
  runs <- lapply(list(old = old, new = new), function(x) rle(sort(c(x))))
  shares <- lapply(runs, function(run) run$lengths / sum(run$lengths))
  ends <- lapply(shares, function(share) c(0, cumsum(share)))
  slack <- 0.5 * sqrt(1 / size + 1 / length(new))
  is_spike <- function(k) {
    near <- findInterval(ends$new[k + 0:1] + c(-slack, slack), ends$old, all.inside = TRUE)
    share_z(max(shares$old[near[1]:near[2]]), shares$new[k], size, length(new)) > telling_z
  }
  heavy <- which(shares$new >= 0.002 & runs$new$lengths >= 5)
  # Among few values, a spike is the one that has joined them, if none has left.
  values <- runs$new$values
  joined <- setdiff(values[heavy], old)
  lone <- length(joined) == 1 && all(old %in% new) && mean(new == joined) > 10 / size
  union(values[Filter(is_spike, heavy)], joined[lone])
}

# The chance that a reference row of each class will `leave`, and the part of its current rows that
# `arrive`d; and the same as shares of all rows. Classes that lost alike lose at one rate.
class_flows <- function(p, q, n, m) {
  z <- share_z(p, q, n, m)
  gains <- if (any(z > telling_z)) z > telling_z else q > p & any(z < -telling_z)
  common <- !gains & p > 0
  rate_of <- function(classes) min(1, sum(q[classes]) / sum(p[classes]), na.rm = TRUE)
  repeat {
    gap <- abs(share_z(p * rate_of(common), q, n, m)) * common
    if (max(gap) <= telling_z) break
    common[which.max(gap)] <- FALSE
  }
  keep <- pmin(q / p, 1, na.rm = TRUE)
  lost_alike <- share_z(min(sum(q[common]), 1), min(sum(p[common]), 1), m, n) > 2
  keep[common] <- if (lost_alike) rate_of(common) else 1
  leave <- (1 - keep) * any(gains)
  list(leave = leave, arrive = ifelse(gains, 1 - p / q, 0), lost = leave * p,
       gained = gains * (q - p))
}

# The row of `new` at each value's quantile; or NA if the two agree, and `new` keeps to the range
# of `old`.
quantile_donors <- function(old, new, size) {
  if (length(old) == 0 || length(new) == 0) return(rep(NA_integer_, length(old)))
  outside <- c(mean(new < min(old)), mean(new > max(old)))
  within_chance <- largest_gap(old, new) < 1.4 * sqrt(1 / size + 1 / length(new)) &&
    share_z(1 / (size + 1), max(outside), size, length(new)) < telling_z
  if (within_chance) return(rep(NA_integer_, length(old)))
  order(new)[ceiling((rank(old) - 0.5) / length(old) * length(new))]
}

# The largest difference in the share of rows above any cut-off.
largest_gap <- function(old, new, old_weights = NULL, new_weights = NULL) {
  values <- c(old, new)
  shares <- function(x, weights) proportions(weights %||% rep(1, length(x)))
  max(abs(cumsum(rowsum(c(shares(old, old_weights), -shares(new, new_weights)), values))))
}

# The values of `column`, with those of `donors` among `from`, as the model is used to them.
with_donors <- function(column, from, donors) {
  moved <- which(!is.na(donors))
  values <- take(from, donors[moved])
  if (is.factor(column) || is.factor(values)) values <- as.character(values)
  if (is.factor(column)) levels(column) <- union(levels(column), values[!is.na(values)])
  replace(column, moved, values)
}
