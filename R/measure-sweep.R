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
