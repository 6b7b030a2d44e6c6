# From influence values to a variance. To first order, an estimate's error is the sum of its rows'
# influence values. An "estimate" is a list of:
# * estimate; and its usual `variance`, DeLong's or Obuchowski's.
# * corrected: that variance corrected for the leverage of heavy units, which intervals use.
# * freedom: the degrees of freedom that the design leaves it.
# * range: that of the measure (least, chance, most), or NULL if it has no bounds.
# And with a number a class:
# * parts, its share of `corrected`; and `df`, the degrees of freedom of that.
# * rows; `units`, the rows or clusters; and `effective`, their effective sample size.
# * reach: how far one row's influence can vary, as a share of the range. NULL if unknown.
# Where the rows are known, it also has what R/infer-estimate-units.R adds.

bessel <- function(units) units / pmax.int(units - 1, 1)

blank_estimate <- function(sums, range, reach) {
  list(estimate = NA_real_, variance = NA_real_, corrected = NA_real_, freedom = NA_real_,
       parts = NA * sums$rows, df = pmax.int(sums$rows - 1, 1), rows = sums$rows, units = sums$rows,
       effective = sums$effective, range = range, reach = if (!is.null(range)) reach)
}

# `influence` has a value a row, with its weight in it but not its count. Without `bessel`, the
# variance is the infinitesimal jackknife's.
new_estimate <- function(value, influence, design, range = c(0, 0.5, 1), reach = 1, bessel = TRUE) {
  design <- with_class_shares(design)
  estimate <- blank_estimate(design_sums(design), range, reach)
  if (is.na(value)) return(estimate)
  estimate$estimate <- value
  settle_variance(with_influence(estimate, influence, design, bessel))
}

# `influence` has the `estimate`, and for the `positive` and the `negative` class a value for each
# of the tally's scores, with a mean of 0. NULL stands for the AUC's.
tally_estimate <- function(tally, influence = NULL, range = c(0, 0.5, 1), reach = 1,
                           design = tally_design(tally)) {
  design <- with_class_shares(design)
  scaled <- without_underflow(tally, design)
  sums <- class_sums(scaled)
  estimate <- c(blank_estimate(sums, range, reach), list(tally = scaled, design = design))
  if (min(sums$rows) == 0) return(estimate)
  independent <- is.null(design$cluster) && is.null(design$censoring)
  plain <- independent && is.null(design$weights)
  per_row <- if (is.null(design$weights)) 1 / sums$rows else c(1, 1)
  found <- .Call(C_influence, list(
    tally = scaled, influence = influence, place = design$place, bits = design$bits,
    factor = if (plain) per_row * sqrt(bessel(sums$rows)) else per_row, dependent = !independent
  ))
  estimate$estimate <- found$estimate
  if (!plain) estimate <- with_influence(estimate, found$rows * (design$weights %||% 1), design)
  if (plain && !is.null(design)) {
    estimate[c("influence", "class")] <- list(for_copies(found$rows, design$counts), design$class)
  }
  # A tally gives the same interval as its rows do.
  if (independent) {
    parts <- found$squares * bessel(sums$rows)
    estimate$variance <- sum(parts)
    estimate$parts <- found$corrected %||% parts
    estimate$corrected <- sum(estimate$parts)
    estimate$df <- found$df %||% estimate$df
  }
  settle_variance(estimate)
}

# The squares of faint weights are lost, so they are made again at each class's own scale. `design`
# has the weights as shares.
without_underflow <- function(tally, design) {
  totals <- if (!is.null(tally$weighted)) c(sum(tally$positives), sum(tally$negatives))
  for (class in which(totals > 0 & totals < faint_weight)) {
    weight <- tally[[class_nouns[class]]] <- tally[[class_nouns[class]]] / totals[class]
    if (is.null(design) && any(tally$weighted[[class + 2]] > 1)) {
      abort("The ", class_nouns[class], "' `weights` are under 1e-130, too small for a tally to ",
            "keep their squares. Rescale them, which changes no AUC.")
    }
    tally$weighted[[class]] <- if (is.null(design)) {
      weight^2
    } else {
      block_sums(by_class(design$weights^2, design)[, class], design$place)
    }
  }
  tally
}

# For what does not depend on the classes' total weights: the tally and its rows, with a faint
# class rescaled.
without_faint_class <- function(tally) {
  totals <- c(sum(tally$positives), sum(tally$negatives))
  if (min(totals) >= faint_weight) return(tally)
  design <- tally_design(tally)
  tally <- without_underflow(tally, with_class_shares(design))
  if (!is.null(design)) {
    tally$sample$weights <- design$weights / ifelse(totals < faint_weight, totals, 1)[design$class]
  }
  tally
}

# The degrees of freedom of a sum of independent variances.
satterthwaite <- function(parts, df) sum(parts)^2 / sum(parts^2 / df)

# Each class's share of the variance, if all rows varied alike.
expected_parts <- function(estimate) (estimate$reach %||% 1) / estimate$effective

# Rounding leaves a trace where the variance is 0. One unit in a class says nothing of its spread.
# The freedom comes from the design alone (Bell and McCaffrey 2002): a few rows that happen to agree
# would otherwise pass for a class that does not matter.
settle_variance <- function(estimate) {
  trace <- (1e-14 * max(abs(estimate$range %||% estimate$estimate)))^2 / min(estimate$effective)
  if (isTRUE(estimate$variance < trace)) estimate[c("variance", "corrected")] <- 0
  if (min(estimate$units) < 2) estimate[c("variance", "corrected")] <- NA_real_
  estimate$freedom <- min(satterthwaite(expected_parts(estimate), estimate$df), estimate$shared_df)
  estimate
}

# For a measure whose units have unequal leverage though their weights are equal.
with_effective <- function(estimate, effective) {
  kept <- pmin.int(1, effective / estimate$effective)
  growth <- bessel(kept * estimate$effective) / bessel(estimate$effective)
  estimate$corrected <- estimate$corrected + sum(estimate$parts * (growth - 1))
  estimate$parts <- estimate$parts * growth
  estimate$effective <- kept * estimate$effective
  if (!is.null(estimate$independent)) estimate$independent <- kept * estimate$independent
  estimate$df <- pmin.int(estimate$df, pmax.int(estimate$effective - 1, 1))
  settle_variance(estimate)
}

estimate_values <- function(each, name) vapply(each, `[[`, 0, name, USE.NAMES = FALSE)

warn_unmeasured <- function(each, names) {
  absent <- is.na(estimate_values(each, "estimate"))
  single <- is.na(estimate_values(each, "variance")) & !absent
  # A concordance has comparable pairs where the rest have classes.
  of_pairs <- !is.null(each[[1]]$comparable)
  if (any(absent)) {
    warn(if (of_pairs) "No two rows can be ordered in " else "There is one class only in ",
         listed(names[absent]), ", so the estimate there is NA.")
  }
  if (any(single)) {
    unit <- if (is.null(each[single][[1]]$independent)) "row" else "cluster"
    warn(if (of_pairs) "One " else "A class has one ", unit,
         if (of_pairs) " is in every comparable pair of " else " only in ", listed(names[single]),
         ", so the interval is NA.", if (!of_pairs) " Each class needs at least two.")
  }
}
