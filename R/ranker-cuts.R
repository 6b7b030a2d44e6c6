# Strata of a score. `cuts` fall from the top, and each is the least score of its stratum; the last
# stratum has no cut. The strata's `tally` has their numbers for scores, with 1 at the bottom.

# Each score's stratum, counted from the top.
stratum_of <- function(scores, cuts) length(cuts) + 1L - findInterval(scores, rev(cuts))

stratum_factor <- function(scores, cuts) {
  structure(findInterval(scores, rev(cuts)) + 1L, levels = as.character(seq_len(length(cuts) + 1)),
            class = c("ordered", "factor"))
}

# Sums over the runs that stop at `ends`.
run_sums <- function(values, ends) .Call(C_run_sums, list(values = values, ends = as.integer(ends)))

numbered <- function(tally) {
  tally[c("score", "type", "direction")] <- list(rev(seq_along(tally$positives)), "integer", "higher")
  tally
}

merge_runs <- function(tally, ends) {
  classes <- c("positives", "negatives")
  tally[classes] <- lapply(tally[classes], run_sums, ends)
  if (!is.null(tally$weighted)) tally$weighted <- lapply(tally$weighted, run_sums, ends)
  numbered(tally)
}

cut_strata <- function(tally, held_out, k = 5L, cut = "auc", min_share = 0.02) {
  ends <- quantile_ends(tally$positives + tally$negatives, k)
  list(cuts = tally$score[head(ends, -1)], tally = merge_runs(tally, ends), held_out = held_out)
}

# The tally's rows at which the running share of `mass` comes nearest to 1 / k, 2 / k, ..., 1.
quantile_ends <- function(mass, k) {
  passed <- c(0, cumsum(mass)) / sum(mass)
  ends <- findInterval(seq_len(k - 1) / k, (head(passed, -1) + passed[-1]) / 2)
  unique(c(ends[ends > 0], length(mass)))
}

is_sound_strata <- function(strata) {
  all(is.double(strata$cuts), !anyNA(strata$cuts), !is.unsorted(rev(strata$cuts), strictly = TRUE),
      is_flag(strata$held_out), length(tally_of(strata$tally)$score) == length(strata$cuts) + 1)
}
