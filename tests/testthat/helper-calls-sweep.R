binding_calls_sweep <- function(table) {
  input <- score_input(table$size, table$y)
  list(list("swept_auc", input = input, j = 1, ties = "half"), list("merged_tally", input = input))
}
