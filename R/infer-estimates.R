# From estimates to a test. A "set" of estimates is a list of:
# * each: the estimates of R/infer-estimate.R, named.
# * kind: "one"; "scores", on the same rows; "groups"; or "crossed", several scores in each group.
# * measure, its name; and its `range` in the population.
# * covariance: NULL if the estimates are independent. With it go those of corrected_covariances().
# * replicates, after with_replicates(); position, after prepare_estimates().

most_compared <- 1000

check_compared <- function(count, what) {
  if (count > most_compared) {
    abort("There are ", format_count(count), " ", what, ", and at most ",
          format_count(most_compared), " can be compared. For a table, use rank_summary().")
  }
}

new_estimates <- function(each, kind, measure = "AUC", range = each[[1]]$range) {
  check_compared(length(each), kind)
  set <- list(each = each, kind = kind, measure = measure, range = range)
  if (kind == "scores" || (kind == "groups" && anyDuplicated(all_ids(each)))) {
    set <- c(set, list(covariance = influence_covariance(each)), corrected_covariances(each))
  }
  set
}

check_alternative <- function(alternative) {
  check_choice(alternative, c("two.sided", "less", "greater"), "alternative")
}

test_settings <- function(interval, alternative, conf.level, B) {
  settings <- list(interval = check_choice(interval, c("logit", "wald", "bootstrap"), "interval"),
                   alternative = check_alternative(alternative),
                   conf.level = check_conf_level(conf.level),
                   B = check_whole(B, "B", 2, most_replicates))
  c(settings, list(tails = tails_of(settings$conf.level, settings$alternative)))
}

check_null <- function(null, set, settings) {
  count <- length(set$each)
  if (count > 2 && (!is.null(null) || settings$alternative != "two.sided")) {
    abort("The test of ", count, " estimates is that all are equal, and takes no `null` or ",
          "`alternative`. Compare two of them for that.")
  }
  bounds <- if (count == 1) set$range[-2] else c(-1, 1) * width_of(set$range)
  if (!is.null(null)) check_number(null, "null", bounds[1], bounds[2], open = TRUE)
}

# The set, ready for its intervals.
prepare_estimates <- function(set, settings) {
  names <- if (set$kind == "groups") paste("the group", quoted(names(set$each)))
  names <- names %||% backticked(names(set$each))
  warn_unmeasured(set$each, names)
  set$position <- positions_of(set$each, set$range)
  warn_unsafe(set, settings, names)
  set
}

test_estimates <- function(set, settings, null) {
  null <- check_null(null, set, settings)
  set <- prepare_estimates(set, settings)
  estimates <- estimates_table(set, settings)
  covariance <- set$covariance %||% diag(estimates$std.error^2, nrow(estimates))
  covariance[is.na(outer(estimates$std.error, estimates$std.error))] <- NA
  dimnames(covariance) <- rep(list(estimates$name), 2)
  c(switch(set$kind, one = test_one(set, settings, null), crossed = test_crossed(set, settings),
           test_several(set, settings, null)),
    list(estimates = estimates, covariance = covariance, conf.level = settings$conf.level,
         measure = set$measure))
}

# The method for each estimate: a bootstrap with no spread has nothing to say.
uses_logit <- function(set, settings) {
  settings$interval == "logit" |
    (settings$interval == "bootstrap" & estimate_values(set$each, "variance") %in% c(0, NA))
}

method_limits <- function(set, settings, tails) {
  estimate <- estimate_values(set$each, "estimate")
  bounds <- set$range[-2]
  if (settings$interval == "wald") {
    se <- sqrt(estimate_values(set$each, "variance"))
    return(holding(wald_limits(estimate, se, tails, bounds), estimate, tails))
  }
  limits <- default_limits(set, tails)
  for (k in which(!uses_logit(set, settings))) {
    limits[k, ] <- percentile_limits(set$replicates[, k], estimate[k], own_spread(set, k), tails,
                                     bounds)
  }
  limits
}

own_spread <- function(set, k) {
  list(variance = (set$position$se[k] * width_of(set$range))^2, df = set$position$df[k])
}

estimates_table <- function(set, settings) {
  limits <- method_limits(set, settings, tails_of(settings$conf.level))
  list2DF(c(list(
    name = names(set$each), estimate = estimate_values(set$each, "estimate"),
    std.error = sqrt(estimate_values(set$each, "variance")), conf.low = limits[, 1],
    conf.high = limits[, 2]
  ), row_columns(set$each), set$cells))
}

row_columns <- function(each) {
  rows <- unname(do.call(rbind, lapply(each, `[[`, "rows")))
  if (ncol(rows) != 2) return(list(rows = rowSums(rows)))
  list(positives = rows[, 1], negatives = rows[, 2])
}

# Only the default allows for the bias of a sample's W, so for the others chance is the sample's.
test_one <- function(set, settings, null) {
  one <- set$each[[1]]
  logit <- uses_logit(set, settings)
  at_chance <- is.null(null) && without_rounding(one$estimate - one$range[2], one$range) %in% 0
  null <- null %||% (if (logit) set$range else one$range)[2]
  gap <- without_rounding(one$estimate - null, one$range)
  deviate <- if (is.na(one$variance) || gap == 0 || at_chance) {
    0 * one$variance
  } else if (logit) {
    deviate <- logit_deviate(set$position, to_position(null, set$range))
    deviate * (sign(deviate) == sign(gap))
  } else if (settings$interval == "wald") {
    gap / sqrt(one$variance)
  } else {
    spread <- own_spread(set, 1)
    t <- percentile_t(set$replicates[, 1], one$estimate, spread, null)
    -sign(t) * qnorm(pt(-abs(t), spread$df, log.p = TRUE), log.p = TRUE)
  }
  name <- set$measure
  list(statistic = c(z = deviate),
       p.value = deviate_p(deviate, settings$alternative, certain = one$variance == 0),
       conf.int = structure(method_limits(set, settings, settings$tails)[1, ],
                            conf.level = settings$conf.level),
       estimate = setNames(one$estimate, name), null.value = setNames(null, name),
       stderr = sqrt(one$variance), alternative = settings$alternative)
}

test_several <- function(set, settings, null) {
  pairs <- compare_pairs(set, settings, null %||% 0)
  shared <- list(estimate = vapply(set$each, `[[`, 0, "estimate"), pairs = pairs)
  if (nrow(pairs) > 1) return(c(compare_all(set, settings), shared))
  is_t <- is.finite(pairs$df)
  c(list(statistic = setNames(pairs$statistic, if (is_t) "t" else "z"),
         parameter = if (is_t) c(df = pairs$df), p.value = pairs$p.value,
         conf.int = structure(c(pairs$conf.low, pairs$conf.high), conf.level = settings$conf.level),
         null.value = setNames(null %||% 0, paste("difference in", set$measure)),
         stderr = pairs$std.error, alternative = settings$alternative), shared)
}
