# Each column's part in a histogram rule's score. Every step of the chain narrows the cells that a
# row could be in, and the change in their mean score goes to that step's column. What is left when
# a row strays from all occupied cells goes to the column that led it there.

#' @export
rule_terms.rocrank_histogram <- function(fit, columns, threads) {
  rule <- fit$rule
  terms <- matrix(0, length(columns[[1]]), length(columns))
  if (length(rule$columns) == 0) return(structure(terms, constant = rule$score[1]))
  cells <- finest_cells(rule)
  # A model counts rows by stratum, so the cells of one stratum share its weight evenly.
  stratum <- stratum_of(rule$score[cells], fit$strata$cuts)
  tally <- fit$strata$tally
  weights <- (tally$positives + tally$negatives)[stratum] / tabulate(stratum)[stratum]
  bins <- grid_bins(columns[rule$columns], rule$cuts, rule$depths, threads)
  scores <- rule_scores(fit, columns, threads)
  constant <- expected <- weighted.mean(rule$score[cells], weights)
  cell_group <- row_group <- 1
  for (step in seq_along(rule$step_axis)) {
    axis <- rule$step_axis[step]
    intervals <- c(0, cumsum(c(1, rule$depths[[axis]] <= rule$step_level[step])))
    narrowed <- function(group, bin) group * length(intervals) + intervals[bin + 1]
    keys <- narrowed(cell_group, rule$examples[[axis]][rule$example[cells]])
    row_group <- match(narrowed(row_group, bins[[axis]]), unique(keys))
    cell_group <- match(keys, unique(keys))
    sums <- unname(rowsum(cbind(rule$score[cells], 1) * weights, cell_group))
    settled <- is.na(row_group) | step == length(rule$step_axis)
    now <- ifelse(settled, scores, (sums[, 1] / sums[, 2])[row_group])
    terms[, rule$columns[axis]] <- terms[, rule$columns[axis]] + now - expected
    expected <- now
  }
  structure(terms, constant = constant)
}
