# From influence values to a variance. To first order, an estimate's error is the sum of its rows'
# influence values. An "estimate" is a list; all but the first two have a number a class:
# * estimate, variance; and `parts`, each class's own share of the variance.
# * rows; `units`, the rows or clusters; and `effective`, their effective sample size.
# * `reach`: how far one row's influence can vary, as a share of the `range`. NULL if unknown.
# It also has the `range` of the measure (least, chance, most; NULL if it has no bounds). Where the
# rows are known, it has the `influence` of each unit, whose cross-products are covariances.

bessel <- function(units) units / pmax.int(units - 1, 1)

blank_estimate <- function(sums, range, reach) {
  list(estimate = NA_real_, variance = NA_real_, parts = NA * sums$rows, rows = sums$rows,
       units = sums$rows, effective = sums$effective, range = range, reach = reach)
}

# `influence` has a value a row, with its weight in it but not its count.
new_estimate <- function(value, influence, design, range = c(0, 0.5, 1), reach = 1, bessel = TRUE) {
  estimate <- blank_estimate(design_sums(design), range, if (!is.null(range)) reach)
  if (is.na(value)) return(estimate)
  estimate$estimate <- value
  if (bessel) influence <- influence * sqrt(bessel(estimate$rows))[design$class]
  estimate$parts <- colSums(by_class(influence^2, design))
  settle_variance(with_influence(estimate, influence, design))
}

# `influence` has the `estimate`, and for the `positive` and the `negative` class a value for each
# of the tally's scores, with a mean of 0. NULL stands for the AUC's.
tally_estimate <- function(tally, influence = NULL, range = c(0, 0.5, 1), reach = 1,
                           design = tally_design(tally)) {
  sums <- class_sums(tally)
  estimate <- c(blank_estimate(sums, range, if (!is.null(range)) reach),
                list(tally = tally, design = design))
  if (min(sums$rows) == 0) return(estimate)
  found <- .Call(C_influence, list(
    tally = tally, influence = influence, place = design$place, bits = design$bits,
    factor = sqrt(bessel(sums$rows)) / sums$weight
  ))
  estimate$estimate <- found$estimate
  estimate$parts <- found$squares * bessel(sums$rows)
  estimate$variance <- sum(estimate$parts)
  if (!is.null(design)) {
    influence <- if (is.null(design$weights)) found$rows else found$rows * design$weights
    estimate <- with_influence(estimate, influence, design, found$rows)
  }
  settle_variance(estimate)
}

# Rounding leaves a trace where the variance is 0. One unit in a class says nothing of its spread.
settle_variance <- function(estimate) {
  trace <- (1e-14 * max(abs(estimate$range %||% estimate$estimate)))^2 / min(estimate$effective)
  if (estimate$variance < trace) estimate$variance <- 0
  if (min(estimate$units) < 2) estimate$variance <- NA_real_
  estimate
}

# `ids` say which clusters or subjects the influence values belong to, if not to the rows.
with_influence <- function(estimate, influence, design, unweighted = NULL) {
  estimate$variance <- sum(estimate$parts)
  if (is.null(design$cluster)) {
    estimate$influence <- for_copies(influence, design$counts)
  } else {
    estimate <- with_clusters(estimate, influence, design, unweighted)
  }
  if (is.null(design$censoring)) estimate else with_censoring(estimate, influence, design)
}

for_copies <- function(influence, counts) {
  if (is.null(counts)) influence else influence * sqrt(counts)
}

# Every subject has a say in the estimated censoring, even one whose weight is 0.
with_censoring <- function(estimate, influence, design) {
  added <- censoring_influence(design$censoring, design$subject, influence)
  counts <- design$censoring$counts
  added <- if (is.null(design$cluster)) {
    for_copies(added, counts)
  } else {
    c(rowsum(added * (counts %||% 1), design$subject_cluster))
  }
  own <- estimate$ids %||% design$subject
  added[own] <- added[own] + estimate$influence
  estimate[c("influence", "ids", "variance")] <- list(added, seq_along(added), sum(added^2))
  estimate
}

# Obuchowski's variance: each cluster's influence values are summed before they are squared.
# Each class is as good as a number of `independent` rows, between its clusters and its rows.
with_clusters <- function(estimate, influence, design, unweighted) {
  by_rows <- estimate
  weight <- cluster_sums(design$weights %||% 1, design)
  estimate$units <- colSums(weight > 0)
  estimate$effective <- pmin.int(estimate$units, effective_size(colSums(weight), colSums(weight^2)))
  shares <- weight %*% (estimate$effective / colSums(weight))
  estimate$effective_clusters <- effective_size(sum(shares), sum(shares^2))
  if (!is.null(unweighted)) design$counts <- case_weights(design)
  sums <- cluster_sums(unweighted %||% influence, design) %*%
    diag(sqrt(bessel(estimate$units) / bessel(estimate$rows)), design$classes)
  estimate$parts <- colSums(sums^2)
  efficiency <- ifelse(estimate$parts > 1e-28, pmin.int(by_rows$parts / estimate$parts, 1), 0)
  estimate$independent <- pmax.int(estimate$effective, efficiency * by_rows$effective)
  estimate$influence <- rowSums(sums)
  estimate$variance <- sum(estimate$influence^2)
  estimate$ids <- unique(design$cluster)
  estimate
}

estimate_values <- function(each, name) vapply(each, `[[`, 0, name, USE.NAMES = FALSE)

all_ids <- function(each) unlist(lapply(each, `[[`, "ids"), use.names = FALSE)

# The covariances of estimates on the same rows, or each on some of the same clusters.
influence_covariance <- function(each) {
  units <- max(0, all_ids(each))
  crossprod(do.call(cbind, lapply(each, function(one) {
    if (units == 0) return(one$influence)
    replace(numeric(units), one$ids, one$influence %||% 0)
  })))
}

warn_unmeasured <- function(each, names) {
  absent <- is.na(estimate_values(each, "estimate"))
  single <- is.na(estimate_values(each, "variance")) & !absent
  if (any(absent)) {
    warn("There is one class only in ", listed(names[absent]), ", so the estimate there is NA.")
  }
  if (any(single)) {
    unit <- if (is.null(each[single][[1]]$effective_clusters)) "row" else "cluster"
    warn("A class has one ", unit, " only in ", listed(names[single]), ", so the interval is NA. ",
         "Each class needs at least two.")
  }
}
