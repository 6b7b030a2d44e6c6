binding_calls_infer <- function(table) {
  list(list("auc_test", score = table$size, label = table$y, weights = table$age,
            block = rep_len(1:2, nrow(table))))
}

export_calls_comparisons <- function(table) {
  monitor <- update(drift_monitor(table[1:40, ]), table[41:80, ], "first")
  list(list("compare_estimates", x = auc_test(y ~ size + age, table)),
       list("drift_accept", monitor = monitor, period = "first"))
}
