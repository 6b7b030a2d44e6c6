# The bootstrap of an AUC, a part of it or W, and the expanded percentile interval (Hesterberg
# 2015).

most_replicates <- 1e7

# Ranks are tabled one by one up to here, and in this many steps beyond.
most_phi_cells <- 2^16

check_replicates <- function(B, estimates) {
  if (B > most_replicates / estimates) {
    abort("`B` times the ", estimates, " estimates must be at most ", format_count(most_replicates),
          ". Lower `B`.")
  }
}

# Each estimate has its `tally`, and the `measure` is one of R/infer-auc.R. Those of one sample are
# measured on the same draws.
with_bootstrap <- function(x, measure, B, threads) {
  check_replicates(B, length(x$estimate))
  replicates <- matrix(NA_real_, B, length(x$estimate))
  for (kept in alike(paste(x$sample, x$keys[["horizon"]], x$frame), 0)) {
    tallies <- x$tally[kept]
    request <- list(measure = tabled_measure(measure, tallies[[1]]$share, max(x$rows[kept])),
                    count = B, threads = threads, progress = progress_label("Bootstrap"),
                    key = draw_key())
    if (isTRUE(measure$region$mirrored)) tallies <- lapply(tallies, mirror_tally)
    drawn <- if (is.null(tallies[[1]]$sample)) {
      .Call(C_bootstrap_tally, c(request, list(tally = tallies[[1]])))
    } else {
      .Call(C_bootstrap_units, c(request, resampled_units(tallies)))
    }
    # The table is not quite W where there are weights, or more rows than steps.
    tabled <- vapply(tallies, function(tally) {
      .Call(C_measure_tally, list(measure = request$measure, tally = tally))
    }, 0)
    replicates[, kept] <- drawn + rep(x$estimate[kept] - tabled, each = B)
  }
  with_replicates(replace(x, "tally", NULL), replicates)
}

# What C measures on each replicate. NULL is the AUC.
tabled_measure <- function(measure, share, rows) {
  if (!is.null(measure$region)) return(list(range = region_span(measure$region)))
  if (is.null(share)) return(NULL)
  cells <- min(rows, most_phi_cells)
  list(integral = c(0, cumsum(measure$phi$f(seq_len(cells) / (cells + 1)))) / cells, share = share)
}

# Rows are drawn within their class, and so are clusters, unless some cluster has both.
resampled_units <- function(tallies) {
  designs <- lapply(tallies, tally_design)
  clustered <- !is.null(designs[[1]]$cluster)
  units <- lapply(designs, function(design) design$cluster %||% seq_len(design$rows))
  unit <- group_codes(stack_values(lapply(units, `attr<-`, "id", NULL)), "cluster")$code
  class <- unlist(lapply(designs, `[[`, "class"))
  stratum <- (is_nested(unit, class) * class)[!duplicated(unit)]
  order <- order(-stratum)
  units <- split(order(order)[unit], rep(seq_along(units), lengths(units)))
  rankings <- Map(function(design, tally, unit) {
    list(unit = unit, place = design$place, places = length(tally$positives), bits = design$bits,
         weight = if (clustered) case_weights(design) else design$weights)
  }, designs, tallies, units)
  list(rankings = rankings, stratum_end = cumsum(rle(stratum[order])$lengths),
       copies = (if (!clustered) designs[[1]]$counts[order]) %||% rep(1, length(order)))
}

# The estimates with the variances of their `replicates`, a column each, in place of those of their
# influence values. A replicate that lacks a class is NaN. The bootstrap lacks Bessel's correction.
with_replicates <- function(x, replicates) {
  x$replicates <- lapply(seq_len(ncol(replicates)), function(k) replicates[, k])
  variance <- 0 * x$variance + vapply(x$replicates, var, 0, na.rm = TRUE)
  x$variance <- variance * (variance > (1e-13 * x$estimate)^2)
  x$corrected <- x$variance * bessel(x$size)
  x
}

bessel <- function(units) units / pmax.int(units - 1, 1)

replicate_covariance <- function(x, kept) {
  centred <- scale(do.call(cbind, x$replicates[kept]), scale = FALSE)
  drawn <- pmax(colSums(!is.na(centred)) - 1, 1)
  crossprod(replace(centred, is.na(centred), 0)) / sqrt(outer(drawn, drawn))
}

# The tails are those that would make it Student's interval, if the replicates were normal. Where it
# would pass the last replicate, it is Student's.
percentile_limits <- function(replicates, estimate, variance, df, tails) {
  replicates <- replicates[!is.na(replicates)]
  lower <- function(replicates, estimate, tail) {
    if (tail == 0) return(-Inf)
    reach <- qt(tail, df) * sqrt(variance)
    share <- pnorm(reach / sd(replicates))
    limit <- quantile(replicates, share, names = FALSE, type = 6)
    if (share * (length(replicates) + 1) < 1) min(limit, estimate + reach) else limit
  }
  c(lower(replicates, estimate, tails[1]), -lower(-replicates, -estimate, tails[2]))
}

# The t at which a limit meets `null`.
percentile_t <- function(replicates, estimate, variance, null) {
  sorted <- sort(replicates)
  count <- length(sorted)
  se <- sqrt(variance)
  t_of <- function(rank) -qnorm(rank / (count + 1)) * sd(sorted) / se
  below <- sum(sorted < null)
  within <- sum(sorted <= null)
  if (within == 0) return(max(t_of(1), (estimate - null) / se))
  if (below == count) return(min(t_of(count), (estimate - null) / se))
  if (within > below) return(t_of(clamped((count + 1) / 2, below + 1, within)))
  t_of(below + (null - sorted[below]) / (sorted[below + 1] - sorted[below]))
}
