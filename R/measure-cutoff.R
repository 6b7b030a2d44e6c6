# Thresholds of any type of score, and the cuts that they make.
# A cut is the number of ties, from the top, that are called positive.

# Ranking the thresholds among the scores compares every type of score exactly.
cuts_at_threshold <- function(tally, threshold) {
  both <- c(unclass(tally$score), unclass(threshold))
  if (tally$type == "integer64") class(both) <- "integer64"
  ranked <- tally_scores(both, logical(length(both)), placed = TRUE, direction = tally$direction)
  known <- seq_along(tally$score)
  findInterval(ranked$place[-known], ranked$place[known])
}

# The threshold of each cut, in the score's own type. That of the cut 0 is missing.
cut_thresholds <- function(tally, cuts) {
  if (isTRUE(all(cuts > 0))) take(tally$score, cuts) else take(tally_thresholds(tally), cuts + 1)
}

threshold_kinds <- c(
  double = "numbers", integer = "numbers", logical = "numbers", ordered = "levels of the score",
  date = "dates", time = "times", duration = "time differences", integer64 = "integer64 values"
)

# The thresholds, in a type that compares with the tally's scores.
check_threshold <- function(threshold, tally, name) {
  value <- if (is.atomic(threshold) || inherits(threshold, "POSIXlt")) {
    like_score(threshold, tally$score)
  }
  kind <- threshold_kinds[[tally$type]]
  if (length(value) == 0 || !kind %in% threshold_kinds[as.character(score_type(value))] ||
        any(is_missing_score(value))) {
    abort("`", name, "` must be ", kind,
          if (tally$type == "ordered") paste0(" (", listed(quoted(levels(tally$score))), ")"),
          " with none missing, not ", describe(threshold), ".")
  }
  typed_like(as.vector(unclass(value)), value)
}

like_score <- function(value, score) {
  if (is.ordered(score)) return(factor(score_text(value), levels(score), ordered = TRUE))
  if (inherits(value, "POSIXlt")) return(as.POSIXct(value))
  if (inherits(value, "difftime") && inherits(score, "difftime")) units(value) <- units(score)
  if (inherits(score, "integer64") && is_bare_number(value) &&
        isTRUE(all(value == trunc(value) & abs(value) <= 2^53))) {
    need_package("bit64", "A numeric threshold for integer64 scores")
    value <- bit64::as.integer64(value)
  }
  value
}
