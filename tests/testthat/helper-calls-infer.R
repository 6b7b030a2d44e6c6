binding_calls_infer <- function(table) {
  list(list("auc_test", score = table$size, label = table$y, weights = table$age,
            block = rep_len(1:2, nrow(table))))
}
