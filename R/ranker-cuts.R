# Strata of a score. `cuts` fall from the top, and each is the least score of its stratum; the last
# stratum has no cut. The strata's `tally` has their numbers for scores, with 1 at the bottom.

# Each score's stratum, counted from the top.
stratum_of <- function(scores, cuts) length(cuts) + 1L - findInterval(scores, rev(cuts))

# `labels` name the strata from the bottom.
stratum_factor <- function(scores, cuts, labels = NULL) {
  structure(findInterval(scores, rev(cuts)) + 1L, class = c("ordered", "factor"),
            levels = labels %||% as.character(seq_len(length(cuts) + 1)))
}

check_has_strata <- function(fit) {
  if (!is.null(fit$strata)) return(fit)
  abort("This card came from a table, and has no strata yet. Cut grades with ranker_strata(), or ",
        "give `data` to as_scorecard().")
}

numbered <- function(tally) {
  tally[c("score", "type", "direction")] <- list(rev(seq_along(tally$positives)), "integer",
                                                 "higher")
  tally
}

merge_runs <- function(tally, ends) numbered(pool_ties(tally, ends))

# `shortfall` is above 0 if the search for the best cuts was cut short: see best_cuts().
# The best cuts of the labels are one of many that are nearly as good, and which one is chance. With
# a `calibration` they are those of its probabilities instead, which have one clear best.
cut_strata <- function(tally, held_out, k = 5L, cut = "auc", min_share = 0.02, calibration = NULL) {
  weight <- tally$positives + tally$negatives
  found <- if (cut == "auc") {
    guide <- if (is.null(calibration)) tally else expected_tally(tally, calibration)
    best <- best_cuts(guide, k, min_share)
    replace(best, "ends", list(guide[["ends"]][best$ends] %||% best$ends))
  } else {
    list(ends = group_ends(if (cut == "quantile") weight else tally$negatives, k), shortfall = 0)
  }
  c(strata_at(tally, found$ends, held_out, min_share), shortfall = found$shortfall)
}

# The search is quadratic on a smooth curve, where every point is a corner. So neighbours are joined
# into runs, which `ends` marks, of about a 500th of the rows, the positives and the probabilities.
expected_tally <- function(tally, calibration, steps = 500) {
  weight <- tally$positives + tally$negatives
  prob <- calibrated(calibration, tally$score)
  ends <- seq_along(weight)
  if (length(ends) > steps) {
    ends <- sort(unique(c(group_ends(weight, steps), group_ends(weight * prob, steps),
                          which(diff(floor(steps * prob)) != 0))))
  }
  list(positives = run_sums(weight * prob, ends), negatives = run_sums(weight * (1 - prob), ends),
       ends = ends)
}

# A learner's own strata. In a large table a small share is still enough rows to show its rate.
default_strata <- function(tally, held_out, calibration) {
  min_share <- min(0.02, 100 / sum(positive_rows(tally), negative_rows(tally)))
  found <- cut_strata(tally, held_out, min_share = min_share, calibration = calibration)
  found[c("cuts", "tally", "held_out")]
}

strata_at <- function(tally, ends, held_out, min_share) {
  ends <- rising_ends(tally, heavy_ends(tally$positives + tally$negatives, ends, min_share))
  above <- head(ends, -1)
  list(cuts = round_cuts(tally$score[above + 1], tally$score[above]),
       tally = merge_runs(tally, ends), held_out = held_out)
}

# The tally's rows up to the end of each stratum.
ends_at <- function(tally, cuts) cumsum(tabulate(stratum_of(tally$score, cuts), length(cuts) + 1))

# Merges each stratum that is too light with its lighter neighbour.
heavy_ends <- function(weight, ends, min_share) {
  repeat {
    shares <- run_sums(weight, ends) / sum(weight)
    j <- which.min(shares)
    if (shares[j] >= min_share * (1 - 1e-9)) return(ends)
    beside <- c(Inf, shares, Inf)[j + c(0, 2)]
    ends <- ends[-(j - (beside[1] <= beside[2]))]
  }
}

# Merges neighbours until the rate of positives falls from each stratum to the next.
rising_ends <- function(tally, ends) {
  ends <- ends[hull_ends(merge_runs(tally, ends))]
  ends[c(diff(strata_rates(merge_runs(tally, ends))) < 0, TRUE)]
}

strata_rates <- function(tally) tally$positives / (tally$positives + tally$negatives)

# Numbers of few digits, each above `low` and at most `high`, so that a printed cut is the cut.
round_cuts <- function(low, high) {
  high <- as.double(high)
  if (length(high) == 0) return(high)
  inside <- function(x) !is.na(x) & x > low & x <= high
  near <- matrix(signif(c(high, low / 2 + high / 2), rep(1:15, each = 2 * length(high))), ncol = 30)
  short <- as.double(sprintf("%.15g", near[cbind(seq_along(high), max.col(inside(near), "first"))]))
  replace(high, inside(short), short[inside(short)])
}

validate_strata <- function(strata) {
  if (is.null(strata)) return(TRUE)
  all(is_descending(strata$cuts), is_flag(strata$held_out),
      is.null(strata$labels) || is.character(check_labels(strata$labels, length(strata$cuts) + 1)),
      length(tally_of(strata$tally)$score) == length(strata$cuts) + 1,
      unlist(strata$effect) > 0, is_number_within(strata$initial_auc %||% 0, 0, 1),
      is.null(strata$risks) || validate_risks(strata$risks, length(strata$cuts) + 1))
}

is_descending <- function(cuts) is.double(cuts) && is_ascending(rev(cuts))
