# Bootstrap replicates of a study's estimates: see R/infer-study.R.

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
bootstrap_study <- function(study, B) {
  if (B > most_replicates / length(study$fits)) {
    abort("`B` times the ", length(study$fits), " estimates must be at most ",
          format_count(most_replicates), ". Lower `B`.")
  }
  rows <- max(vapply(study$fits, function(fit) sum(fit$rows), 0))
  request <- list(measure = tabled_measure(study$phi, study$share, rows), count = B,
                  threads = study$threads, progress = progress_label("Bootstrap"))
  replicates <- if (is.null(study$inputs)) {
    unlist(lapply(study$fits, function(fit) {
      .Call(C_bootstrap_tally, c(request, list(tally = fit$tally, key = draw_key())))
    }), use.names = FALSE)
  } else {
    .Call(C_bootstrap_units, c(request, resampled_units(study), list(key = draw_key())))
  }
  # The table is not quite W where there are weights, or more rows than steps.
  shift <- vapply(study$fits, function(fit) {
    fit$estimate - .Call(C_measure_tally, list(measure = request$measure, tally = fit$tally))
  }, 0)
  matrix(replicates + rep(shift, each = B), B)
}

# Rows are drawn within their class. Clusters are drawn within their class and within their group,
# unless some cluster has several.
unit_strata <- function(input) {
  cluster <- input$extra[["cluster"]]
  if (is.null(cluster)) return(is_positive(input))
  first <- !duplicated(cluster)
  shared <- function(values) {
    if (!is.null(values) && is_nested(cluster, values)) values[first] else integer(sum(first))
  }
  2L * shared(input$extra[["by"]]) + shared(is_positive(input))
}

resampled_units <- function(study) {
  whole <- study$input
  clustered <- !is.null(whole$extra[["cluster"]])
  stratum <- unit_strata(whole)
  order <- order(stratum)
  place <- order(order)
  rankings <- Map(function(fit, input) {
    list(unit = if (clustered) place[input$extra$cluster] else place, block = fit$tally$block,
         blocks = length(fit$tally$score), bits = input$bits,
         mass = if (clustered) case_weights(input) else input$weights)
  }, study$fits, study$inputs)
  list(rankings = rankings, stratum_end = cumsum(rle(stratum[order])$lengths),
       copies = (if (!clustered) whole$counts[order]) %||% rep(1, length(order)))
}

replicate_covariance <- function(replicates) {
  centred <- sweep(replicates, 2, colMeans(replicates, na.rm = TRUE))
  drawn <- pmax(colSums(!is.na(centred)) - 1, 1)
  crossprod(replace(centred, is.na(centred), 0)) / sqrt(outer(drawn, drawn))
}

# The study with the bootstrap's variances in place of the linearisation's.
with_bootstrap <- function(study, B) {
  study$replicates <- bootstrap_study(study, B)
  covariance <- replicate_covariance(study$replicates)
  if (!is.null(study$covariance)) study$covariance <- covariance
  study$fits <- Map(function(fit, variance) {
    fit$variance <- variance
    fit$parts <- variance * proportions(1 / fit$size)
    if (is.na(fit$estimate)) replace(fit, "variance", NA_real_) else settle_variance(fit)
  }, study$fits, diag(covariance))
  study
}

percentile_limits <- function(replicates, tails, bounds) {
  limits <- quantile(replicates, c(tails[1], 1 - tails[2]), names = FALSE, na.rm = TRUE)
  ifelse(tails == 0, bounds, limits)
}
