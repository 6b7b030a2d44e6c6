# From influence values to estimates. A measure gives its values and their influence to one of the
# functions here, and gets estimates: see R/infer-estimates.R.
#
# To first order, an estimate's error is the sum over the classes of the weighted mean of their
# rows' influence values. For the AUC those are DeLong's placements, less the AUC.
#
# kind    "area" or "rate", inside `range`; "ratio", above 0; or "real". One, or one a value.
# range   The least value, that of chance, and the greatest.
# keys    NULL, or a named list of columns that tell the values apart.
# reach   How far each class can move the estimate, as a share of its range.

unit_range <- c(0, 0.5, 1)

# `influence` has a row for each of the design's rows, or row `place` of it does, and a column a
# value. `added` is influence that a row has whatever its weight. The `jackknife`'s usual variance
# has no factor n / (n - 1). Estimates that need no covariances need not `keep` their units.
new_estimates <- function(value, influence, design, kind = "area", range = unit_range, keys = NULL,
                          reach = 1, place = NULL, added = NULL, jackknife = FALSE, keep = TRUE) {
  if (!is.null(design$validation)) influence <- influence * sqrt(design$validation$instability)
  tracked <- design$tracked
  keep <- keep && (tracked || length(value) > 1 || !is.null(design$tally$among))
  request <- unit_request(design, influence, place, added)
  sums <- .Call(C_unit_sums, c(request, list(
    tally = design$tally, width = length(value), reach = rep_len(as.double(reach), design$classes),
    keep = keep, jackknife = jackknife
  )))
  x <- as_estimates(value, sums, kind, range, keys)
  if (design$classes == 2) {
    x$columns <- list(positives = rep(sums$class_rows[1], length(value)),
                      negatives = rep(sums$class_rows[2], length(value)))
  }
  design <- request$design
  x$frame[] <- !tracked
  x$equal_rows[] <- is.null(design$weights) && is.null(design$cluster %||% design$tally$weighted)
  for (j in seq_len(keep * length(value))) {
    x$units[[j]] <- list(id = design$id, influence = sums$influence[[j]], usual = sums$usual[[j]],
                         share = sums$share, copies = if (is.null(design$cluster)) design$counts)
  }
  x
}

# `influence` has a row for the positives at each of the tally's scores, and then one for the
# negatives at each. The rows are `pooled` if they are one sample, in which the share of positives
# is left to chance.
tally_estimates <- function(tally, value, influence, pooled = FALSE, kind = "area",
                            range = unit_range, keys = NULL, reach = 1, keep = TRUE) {
  design <- tally_design(tally)
  of_tally <- function() {
    check_squares(tally)
    new_estimates(value, influence, list(tally = tally, classes = 2L - pooled, tracked = FALSE),
                  kind, range, keys, reach, keep = keep)
  }
  if (is.null(design)) return(of_tally())
  place <- design$place + length(tally$positives) * (design$class - 1L)
  if (pooled) design[c("class", "classes")] <- list(NULL, 1L)
  added <- if (!is.null(design$adjustment)) {
    adjustment_influence(design, influence, place, tally$among)
  }
  if (!is.null(tally$among)) design$weights <- tally$among[place] * (design$weights %||% 1)
  x <- new_estimates(value, influence, design, kind, range, keys, reach, place, added, keep = keep)
  if (!is.null(added)) x$centre <- clamped(x$centre - attr(added, "bias"), x$low, x$high)
  # A tally knows less of tied rows' weights than the rows do, and both must give one interval.
  if (!is.null(tally$weighted) && is_independent(design)) {
    x[spread_fields] <- of_tally()[spread_fields]
  }
  x
}

check_squares <- function(tally) {
  totals <- if (!is.null(tally$weighted)) tally_totals(tally)
  if (any(totals > 0 & totals < 1e-130)) {
    abort("One class's `weights` are under 1e-130, too small to square. Rescale them, which ",
          "changes no AUC.")
  }
}

# The rate of `events` among some rows. Both are logical, with a value for the positives at each of
# the tally's scores, and then one for the negatives at each.
rate_estimate <- function(tally, events, among) {
  side <- list(seq_along(tally$positives), -seq_along(tally$positives))
  tally$among <- among
  tally[class_nouns] <- Map(function(weight, cells) weight * among[cells], tally[class_nouns], side)
  if (!is.null(tally$weighted)) {
    tally$weighted <- Map(function(sums, cells) sums * among[cells], tally$weighted, side)
  }
  weight <- c(tally$positives, tally$negatives)
  rate <- sum(weight[events]) / sum(weight)
  tally_estimates(tally, rate, events - rate, pooled = TRUE, kind = "rate")
}

# The share of positives at each of a tally's scores. Pool its ties first, into strata or groups.
tie_rates <- function(tally, keys = NULL) {
  design <- tally_design(tally)
  rate <- tally$positives / (tally$positives + tally$negatives)
  separate <- is.null(design) || is_independent(design)
  rows <- if (!separate) split(seq_len(design$rows), factor(design$place, seq_along(rate)))
  sums <- unclass(tally)[c(class_nouns, "weighted")]
  x <- bind_estimates(lapply(seq_along(rate), function(k) {
    if (length(rows[[k]]) == 0) {
      return(tally_estimates(take(sums, k), rate[k], 1:0 - rate[k], TRUE, "rate"))
    }
    own <- design_rows(design, rows[[k]])
    own[c("class", "classes", "tracked")] <- list(NULL, 1L, TRUE)
    new_estimates(rate[k], (design$class[rows[[k]]] == 1L) - rate[k], own, "rate")
  }))
  if (separate) x$sample <- seq_along(rate)
  replace(x, "keys", list(keys))
}

# Values whose `covariance` matrix and degrees of freedom were found in another way. `size` is the
# number of independent rows that a bounded value with no variance rests on.
given_estimates <- function(value, covariance, df = Inf, kind = "real", range = unit_range,
                            keys = NULL, size = df + 1) {
  variance <- diag(as.matrix(covariance))
  sums <- lapply(list(variance, variance, df, df, size, Inf), `+`, numeric(length(value)))
  x <- as_estimates(value, setNames(sums, spread_fields), kind, range, keys)
  x$equal_rows[] <- FALSE
  replace(x, "covariance", list(as.matrix(covariance)))
}
