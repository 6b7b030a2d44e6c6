# The bootstrap of an AUC, a part of it or W, and the expanded percentile interval (Hesterberg
# 2015).

most_replicates <- 1e7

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
    tabled <- tabled_measure(measure, tallies[[1]]$share, max(x$rows[kept]))
    if (isTRUE(measure$region$mirrored)) tallies <- lapply(tallies, mirror_tally)
    drawn <- draw_replicates(lapply(tallies, pool_runs), tabled, B, draw_key(), threads)
    # The table is not quite W where there are weights, or more rows than steps.
    replicates[, kept] <- t(drawn + x$estimate[kept] - vapply(tallies, measure_tally, 0, tabled))
  }
  with_replicates(replace(x, "tally", NULL), replicates)
}

# What C measures on each replicate. NULL is the AUC. W has a table with a step a rank.
tabled_measure <- function(measure, share, rows) {
  if (!is.null(measure$region)) return(list(range = region_span(measure$region)))
  if (is.null(share)) return(NULL)
  cells <- min(rows, 2^16)
  list(integral = c(0, cumsum(measure$phi$f(seq_len(cells) / (cells + 1)))) / cells, share = share)
}

measure_tally <- function(tally, measure) {
  .Call(C_measure_tally, list(tally = tally, measure = measure))
}

# Neighbouring scores that one class has alone are as good as one tie, and much quicker to draw.
pool_runs <- function(tally) {
  if (!is.null(tally$weighted) && is.null(tally[["sample"]])) return(tally)
  side <- sign(tally$positives) - sign(tally$negatives)
  pool_ties(tally, which(side == 0 | side != c(side[-1], 2)))
}

# A column a replicate. Rows are drawn within their class, and so are clusters, unless some cluster
# has both.
draw_replicates <- function(tallies, measure, B, key, threads = 1L) {
  designs <- lapply(tallies, function(tally) tally_design(tally) %||% counted_design(tally))
  clustered <- !is.null(designs[[1]]$cluster)
  units <- lapply(designs, function(design) design$cluster %||% seq_along(design$place))
  unit <- stack_values(lapply(units, `attr<-`, "id", NULL))
  if (clustered) unit <- group_codes(unit, "cluster")$code
  class <- unlist(lapply(designs, `[[`, "class"))
  first <- (is_nested(unit, class) & class == 2L)[!duplicated(unit)]
  order <- c(which(first), which(!first))
  unit <- replace(order, order, seq_along(order))[unit]
  rankings <- Map(function(design, tally, end) {
    ties <- length(tally$positives)
    list(unit = unit[end - rev(seq_along(design$place)) + 1L], ties = ties,
         cell = design$place + ties * (design$class - 1L),
         weight = if (clustered) case_weights(design) else design$weights)
  }, designs, tallies, cumsum(lengths(units)))
  matrix(ncol = B, .Call(C_bootstrap, list(
    measure = measure, rankings = rankings,
    stratum_end = unique(c(sum(first)[any(first)], length(first))),
    copies = (if (!clustered) designs[[1]]$counts[order]) %||% rep(1, length(order)), count = B,
    key = key, threads = threads, progress = progress_label("Bootstrap")
  )))
}

# The design of a tally that has not kept its rows. It knows only the mean and the variance of the
# weights in a tie, so those rows become heavy and light ones that have these two moments.
counted_design <- function(tally) {
  rows <- c(positive_rows(tally), negative_rows(tally))
  cell <- which(rows > 0)
  design <- list(counts = rows[cell])
  if (!is.null(tally$weighted)) {
    mean <- c(tally$positives, tally$negatives)[cell] / design$counts
    squares <- c(tally$weighted$positive_squares, tally$weighted$negative_squares)[cell]
    variance <- pmax.int(squares / design$counts / mean^2 - 1, 0, na.rm = TRUE)
    heavy <- floor(design$counts / ifelse(variance > 1e-12, pmax.int(1 + variance, 2), 1))
    heavy <- pmax.int(heavy, 1)
    light <- design$counts - heavy
    weights <- mean * pmax.int(1 + sqrt(variance) * c(sqrt(light / heavy), -sqrt(heavy / light)), 0)
    design <- take(list(counts = c(heavy, light), weights = weights), c(heavy, light) > 0)
    cell <- c(cell, cell[light > 0])
  }
  ties <- length(tally$positives)
  c(design, list(place = (cell - 1L) %% ties + 1L, class = 1L + (cell > ties)))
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
