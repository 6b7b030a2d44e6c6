# Where an interval of auc_test() misses too often. Each rule is on a 95% interval.

# With fewer degrees of freedom, a normal test at level 0.01 has a size above 0.015. DeLong's
# chi-squared needs as many for each contrast.
least_wald_freedom <- 30

warn_unsafe <- function(set, settings, names) {
  if (settings$interval == "logit") return(warn_stray_rows(set, names))
  variance <- estimate_values(set$each, "variance")
  wald <- settings$interval == "wald"
  if (wald && 0 %in% variance) {
    return(warn("The variance is 0, as when the classes are perfectly separated, so Wald's ",
                "interval is a single point. Use `interval = \"logit\"`."))
  }
  freedom <- estimate_values(set$each, "freedom")
  compared <- if (set$kind == "crossed") max(lengths(lapply(set$cells, unique))) else length(names)
  few <- which(variance > 0 & freedom < least_wald_freedom)
  skewed <- which(variance > 0 & is_skewed(set, sqrt(variance)))
  reason <- if (length(few) > 0) {
    paste("there are too few independent rows in", listed(names[few]))
  } else if (length(skewed) > 0) {
    paste("the estimate is too near its bound in", listed(names[skewed]))
  } else if (wald && any(freedom < least_wald_freedom * (compared - 1) & variance > 0,
                         na.rm = TRUE)) {
    paste("there are too few rows to compare", compared, "estimates")
  }
  if (!is.null(reason)) {
    warn("`interval = \"", settings$interval, "\"` may not hold its level here: ", reason,
         ". The default, `interval = \"logit\"`, does.")
  }
}

# Whether the default test gives a tail beyond one of Wald's limits twice its due.
is_skewed <- function(set, se) {
  limits <- wald_limits(estimate_values(set$each, "estimate"), se, c(0.025, 0.025), set$range[-2])
  deviate <- function(side) logit_deviate(set$position, to_position(limits[, side], set$range))
  pmin.int(deviate(1), -deviate(2), na.rm = TRUE) < qnorm(0.95)
}

# Near its bound, W with a jump is a count of rare rows. The logit puts the limit from a count of 1
# at a seventh of it, where Poisson's is a fortieth. A count of 0 has Hoeffding's bound.
warn_stray_rows <- function(set, names) {
  jumps <- set$measured$phi$jumps
  if (length(jumps) == 0) return()
  share <- set$measured$share
  stray <- vapply(set$each, function(one) {
    if (is.na(one$variance)) return(FALSE)
    rates <- tally_rates(one$tally)
    passed <- share * rates$tpr + (1 - share) * rates$fpr
    above <- passed[-1] - diff(passed) / 2 <= 1 - min(jumps)
    any(c(sum(positive_rows(one$tally)[above]), sum(negative_rows(one$tally)[above])) %in% 1:2)
  }, NA)
  if (any(stray)) {
    warn("A class has only one or two rows above the jump of `phi` in ", listed(names[stray]),
         ", so the interval may be too narrow. Use a lower jump, or a smooth `phi` such as ",
         "phi_push(3).")
  }
}
