# The default comparison of two estimates.
#
# An AUC near 1 is skewed, and so is the difference of two unequal ones. The method of variance
# estimates recovery (MOVER; Zou and Donner 2008) lets each estimate's distance to its own limit
# stand for its standard error on that side. Separate groups are compared by that alone.
#
# Two equally good scores on the same rows are skewed alike, so their difference is symmetric, and
# Student's test of 0 holds with all of DeLong's power. But a small sample tends to lack the rows
# that would carry a difference further from 0, so limits that lead away from 0 are also held to the
# MOVER's. Its width is scaled by what the pairing saves.

default_pairs <- function(set, pairs, tails, null) {
  if (is.null(set$covariance)) {
    return(list(statistic = mover_deviate(set, pairs, tails, null), df = Inf,
                limits = mover_limits(set, pairs, tails)))
  }
  spread <- corrected_spread(set, pairs)
  apart <- difference_variance(estimate_values(set$each, "corrected"), pairs)
  saving <- ifelse(apart > 0, spread$variance / apart, 1)
  result <- student_pairs(set, pairs, tails, null, spread)
  paired <- is_paired(set)
  limits <- result$limits
  outward <- cbind(limits[, 1] <= 0, limits[, 2] >= 0) | !paired
  mover <- mover_limits(set, pairs, tails, saving)
  result$limits <- ifelse(outward, cbind(pmin.int(limits[, 1], mover[, 1]),
                                         pmax.int(limits[, 2], mover[, 2])), limits)
  if (paired && null == 0) return(result)
  side <- sign(result$statistic)
  deviate <- abs(mover_deviate(set, pairs, tails, null, saving))
  held <- pmin.int(abs(result$statistic),
                   -qt(pnorm(-deviate, log.p = TRUE), result$df, log.p = TRUE))
  # A null beyond 0 is rejected as soon as 0 is, and one short of 0 needs Student's test alone.
  if (paired) {
    nearer <- side * pmax.int(side * null, 0)
    held <- pmax.int(held, side * (pairs$difference - nearer) / result$se, na.rm = !is.na(held))
  }
  result$statistic <- side * held
  result
}

# Whether all the estimates rest on the same units.
is_paired <- function(set) {
  ids <- lapply(set$each, `[[`, "ids")
  set$kind == "scores" || all(lengths(ids) %in% c(0, length(unique(unlist(ids)))))
}

# The squared distances `below` and `above` each estimate, with a column for each normal deviate.
squared_reach <- function(set, deviates) {
  count <- length(set$each)
  position <- lapply(set$position, rep, length(deviates))
  tails <- rep(pnorm(-deviates), each = count)
  width <- width_of(set$each[[1]]$range)
  squares <- function(limits) matrix((width * (limits - position$at))^2, count)
  list(below = squares(logit_lower(position, tails)), above = squares(logit_upper(position, tails)))
}

mover_limits <- function(set, pairs, tails, saving = 1) {
  critical <- -qnorm(max(tails))
  reach <- squared_reach(set, abs(critical))
  joint <- function(falling, rising, tail) {
    distance <- sqrt(saving * (reach$below[falling] + reach$above[rising]))
    if (tail == 0) Inf + distance else sign(critical) * distance
  }
  limits_around(pairs$difference, joint(pairs$first, pairs$second, tails[1]),
                joint(pairs$second, pairs$first, tails[2]), difference_bounds(set))
}

# With the critical value these make 64, for a binary search. The last has a tail of 1e-300.
tabled_deviates <- c(0:40 / 8, 5 * 7.4^(1:22 / 22))

# The normal deviate at which a limit meets `null`. It is read off a table of each estimate's
# limits, so that many pairs cost little. The critical value is in the table, so the p-value passes
# the level exactly where the interval leaves the null.
mover_deviate <- function(set, pairs, tails, null, saving = 1) {
  deviates <- sort(c(tabled_deviates, abs(qnorm(max(tails)))))
  reach <- squared_reach(set, deviates)
  gap <- without_rounding(pairs$difference - null, set$range)
  swap <- (pairs$second - pairs$first) * (gap < 0)
  count <- length(set$each)
  falling <- pairs$first + swap
  rising <- pairs$second - swap
  squares <- function(steps) {
    offset <- steps * count
    reach$below[falling + offset] + reach$above[rising + offset]
  }
  target <- gap^2 / saving
  steps <- 0L
  for (step in c(32L, 16L, 8L, 4L, 2L, 1L)) steps <- steps + step * (squares(steps + step) < target)
  # Past the table, the line from the origin goes on.
  inside <- steps < 63L
  near <- inside * sqrt(squares(steps))
  from <- inside * deviates[steps + 1L]
  slope <- (deviates[steps + 1L + inside] - from) / (sqrt(squares(steps + inside)) - near)
  deviate <- sign(gap) * (from + (sqrt(target) - near) * slope)
  replace(deviate, which(gap == 0 & !is.na(pairs$variance)), 0)
}
