# Bootstrap replicates of a set of estimates: see R/infer-auc-estimates.R.

most_replicates <- 1e7

# Ranks are tabled one by one up to here, and in this many steps beyond.
most_phi_cells <- 2^16

# What C measures on each replicate. NULL is the AUC.
tabled_measure <- function(measure, rows) {
  if (!is.null(measure$region)) return(list(range = region_span(measure$region)))
  if (is.null(measure$phi)) {
    abort("There is no bootstrap of ", measure$label, ". Use the default `interval`.")
  }
  if (is_auc(measure$phi)) return(NULL)
  cells <- min(rows, most_phi_cells)
  list(integral = c(0, cumsum(measure$phi$f(seq_len(cells) / (cells + 1)))) / cells,
       share = measure$share)
}

# A matrix with a row a replicate and a column an estimate. A replicate that lacks a class is NaN.
bootstrap_estimates <- function(set, B) {
  if (B > most_replicates / length(set$each)) {
    abort("`B` times the ", length(set$each), " estimates must be at most ",
          format_count(most_replicates), ". Lower `B`.")
  }
  rows <- max(vapply(set$each, function(one) sum(one$rows), 0))
  request <- list(measure = tabled_measure(set$measured, rows), count = B, threads = set$threads,
                  progress = progress_label("Bootstrap"))
  each <- if (isTRUE(set$measured$region$mirrored)) lapply(set$each, mirror_estimate) else set$each
  of_units <- function(each, design) {
    .Call(C_bootstrap_units, c(request, resampled_units(each, design), list(key = draw_key())))
  }
  alone <- function(one) {
    if (!is.null(one$design)) return(of_units(list(one), one$design))
    .Call(C_bootstrap_tally, c(request, list(tally = one$tally, key = draw_key())))
  }
  replicates <- if (is.null(set$design)) lapply(each, alone) else of_units(each, set$design)
  # The table is not quite W where there are weights, or more rows than steps.
  shift <- vapply(each, function(one) {
    one$estimate - .Call(C_measure_tally, list(measure = request$measure, tally = one$tally))
  }, 0)
  matrix(unlist(replicates, use.names = FALSE) + rep(shift, each = B), B)
}

mirror_estimate <- function(one) {
  one$tally <- mirror_tally(one$tally)
  if (!is.null(one$design)) {
    one$design$place <- length(one$tally$positives) + 1L - one$design$place
    one$design$bits <- invert_bits(one$design$bits, one$design$rows)
  }
  one
}

resampled_units <- function(each, whole) {
  clustered <- !is.null(whole$cluster)
  if (clustered) {
    clusters <- unique(whole$cluster)
    whole$cluster <- match(whole$cluster, clusters)
  }
  stratum <- resampling_strata(whole)
  order <- order(stratum)
  unit <- order(order)
  rankings <- lapply(each, function(one) {
    design <- one$design
    own <- if (clustered) match(design$cluster, clusters) else design$origin %||% seq_along(unit)
    list(unit = unit[own], place = design$place, places = length(one$tally$positives),
         bits = design$bits, weight = if (clustered) case_weights(design) else design$weights)
  })
  list(rankings = rankings, stratum_end = cumsum(rle(stratum[order])$lengths),
       copies = (if (!clustered) whole$counts[order]) %||% rep(1, length(order)))
}

replicate_covariance <- function(replicates) {
  centred <- sweep(replicates, 2, colMeans(replicates, na.rm = TRUE))
  drawn <- pmax(colSums(!is.na(centred)) - 1, 1)
  crossprod(replace(centred, is.na(centred), 0)) / sqrt(outer(drawn, drawn))
}

# A `phi` with a jump has no linearisation, so it needs the bootstrap whatever the interval.
with_bootstrap <- function(set, settings) {
  if (settings$interval != "bootstrap" && length(set$measured$phi$jumps) == 0) return(set)
  with_replicates(set, bootstrap_estimates(set, settings$B))
}

# The set with the replicates' variances in place of the linearisation's. Their correction is
# Bessel's, which the bootstrap lacks.
with_replicates <- function(set, replicates) {
  set$replicates <- replicates
  covariance <- replicate_covariance(replicates)
  shares <- lapply(set$each, function(one) proportions(expected_parts(one)) * bessel(one$effective))
  if (!is.null(set$covariance)) {
    set$covariance <- covariance
    set$corrected <- covariance * tcrossprod(sqrt(vapply(shares, sum, 0, USE.NAMES = FALSE)))
    set$parts <- NULL
  }
  set$each <- Map(function(one, variance, shares) {
    if (is.na(one$estimate)) return(one)
    one[c("variance", "corrected", "parts")] <- list(variance, variance * sum(shares),
                                                     variance * shares)
    settle_variance(one)
  }, set$each, diag(covariance), shares)
  set
}
