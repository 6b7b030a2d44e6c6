# Measures of column j of an input that need no whole tally: see src/core/tally/sweep.h.

sweep_request <- function(input, j, ...) {
  list(score = score_column(input, j), bits = input$bits, weights = input$weights,
       counts = input$counts, lower = score_direction(input, j) == "lower",
       threads = input$threads, ...)
}

# NaN if a score is missing.
swept_auc <- function(input, j, ties) {
  .Call(C_swept_auc, sweep_request(input, j, tie = tie_credit[[ties]]))
}

# A tally with one row for each run of a class, and so without scores. It has the AUC, the variance
# and the KS distance of the whole one, and with `precision` its `average_precision`. Where weights,
# a design or a missing score need more, it is the whole one.
merged_tally <- function(input, j = 1, precision = FALSE) {
  sums <- if (is.null(input$weights) && !has_design(input)) {
    .Call(C_merged_tally, sweep_request(input, j, precision = precision))
  }
  if (is.null(sums)) return(tally_rows(input, j))
  tally <- new_tally(sums, 0, score_direction(input, j), input$classes, input$dropped)
  if (precision) tally$average_precision <- sums$average_precision
  tally
}
