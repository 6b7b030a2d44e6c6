# The share of positives among the rows at or above each distinct score.
tally_precision <- function(tally) {
  found <- cumsum(tally$positives)
  found / (found + cumsum(tally$negatives))
}

tally_average_precision <- function(tally) {
  sum(tally$positives * tally_precision(tally)) / sum(tally$positives)
}
