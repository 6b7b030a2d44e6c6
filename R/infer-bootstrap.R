# Bootstrap replicates of a set of estimates: see R/infer-auc-estimates.R.

most_replicates <- 1e7

# Ranks are tabled one by one up to here, and in this many steps beyond.
most_phi_cells <- 2^16

# What C measures on each replicate. NULL is the AUC.
tabled_measure <- function(phi, share, rows) {
  if (is_auc(phi)) return(NULL)
  cells <- min(rows, most_phi_cells)
  list(integral = c(0, cumsum(phi$f(seq_len(cells) / (cells + 1)))) / cells, share = share)
}

# A matrix with a row a replicate and a column an estimate. A replicate that lacks a class is NaN.
bootstrap_estimates <- function(set, B) {
  if (B > most_replicates / length(set$each)) {
    abort("`B` times the ", length(set$each), " estimates must be at most ",
          format_count(most_replicates), ". Lower `B`.")
  }
  rows <- max(vapply(set$each, function(one) sum(one$rows), 0))
  request <- list(measure = tabled_measure(set$phi, set$share, rows), count = B,
                  threads = set$threads, progress = progress_label("Bootstrap"))
  replicates <- if (is.null(set$design)) {
    unlist(lapply(set$each, function(one) {
      .Call(C_bootstrap_tally, c(request, list(tally = one$tally, key = draw_key())))
    }), use.names = FALSE)
  } else {
    .Call(C_bootstrap_units, c(request, resampled_units(set), list(key = draw_key())))
  }
  # The table is not quite W where there are weights, or more rows than steps.
  shift <- vapply(set$each, function(one) {
    one$estimate - .Call(C_measure_tally, list(measure = request$measure, tally = one$tally))
  }, 0)
  matrix(replicates + rep(shift, each = B), B)
}

resampled_units <- function(set) {
  clustered <- !is.null(set$design$cluster)
  stratum <- resampling_strata(set$design)
  order <- order(stratum)
  unit <- order(order)
  rankings <- lapply(set$each, function(one) {
    design <- one$design
    list(unit = if (clustered) unit[design$cluster] else unit, place = design$place,
         places = length(one$tally$score), bits = design$bits,
         weight = if (clustered) case_weights(design) else design$weights)
  })
  list(rankings = rankings, stratum_end = cumsum(rle(stratum[order])$lengths),
       copies = (if (!clustered) set$design$counts[order]) %||% rep(1, length(order)))
}

replicate_covariance <- function(replicates) {
  centred <- sweep(replicates, 2, colMeans(replicates, na.rm = TRUE))
  drawn <- pmax(colSums(!is.na(centred)) - 1, 1)
  crossprod(replace(centred, is.na(centred), 0)) / sqrt(outer(drawn, drawn))
}

# A `phi` with a jump has no linearisation, so it needs the bootstrap whatever the interval.
with_bootstrap <- function(set, settings) {
  if (settings$interval != "bootstrap" && length(set$phi$jumps) == 0) return(set)
  with_replicates(set, bootstrap_estimates(set, settings$B))
}

# The set with the replicates' variances in place of the linearisation's.
with_replicates <- function(set, replicates) {
  set$replicates <- replicates
  covariance <- replicate_covariance(replicates)
  if (!is.null(set$covariance)) set$covariance <- covariance
  set$each <- Map(function(one, variance) {
    one$variance <- variance
    one$parts <- variance * proportions(1 / one$effective)
    if (is.na(one$estimate)) replace(one, "variance", NA_real_) else settle_variance(one)
  }, set$each, diag(covariance))
  set
}

percentile_limits <- function(replicates, tails, bounds) {
  limits <- quantile(replicates, c(tails[1], 1 - tails[2]), names = FALSE, na.rm = TRUE)
  ifelse(tails == 0, bounds, limits)
}
