# The AUC and its default interval, as c(estimate, low, high). The limits are NA if a class has
# one row, and all three if it has none. The caller decides whether that needs a warning.
tally_auc_interval <- function(tally, conf.level = 0.95) {
  sizes <- c(sum(positive_rows(tally)), sum(negative_rows(tally)))
  auc <- if (min(sizes) > 0) tally_auc(tally) else NA_real_
  if (min(sizes) < 2) return(c(estimate = auc, low = NA, high = NA))
  part <- function(own, other, squares, rows, mean) {
    placement <- (cumsum(other) - other / 2) / sum(other)
    rows / (rows - 1) * sum((squares %||% own) * (placement - mean)^2) / sum(own)^2
  }
  variance <- part(tally$positives, tally$negatives, tally$weighted$positive_squares, sizes[1], 1 - auc) +
    part(tally$negatives, tally$positives, tally$weighted$negative_squares, sizes[2], auc)
  tail <- (1 - conf.level) / 2
  limits <- if (auc %in% 0:1) {
    sort(abs(1 - auc - c(tail^(1 / min(sizes)), 1)))
  } else {
    plogis(qlogis(auc) + c(1, -1) * qnorm(tail) * sqrt(variance) / (auc * (1 - auc)))
  }
  c(estimate = auc, low = limits[1], high = limits[2])
}
