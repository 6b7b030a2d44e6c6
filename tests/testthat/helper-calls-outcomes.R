export_calls_outcomes <- function(table) {
  times <- new_surv(table$age, table$y == 1)
  prob <- proportions(exp(outer(table$size, c(a = -1, b = 0, c = 1))), 1)
  list(
    list("empirical_concordance", score = table$size, outcome = table$age),
    list("concordance_test", score = table$size, outcome = times, horizon = 26, censoring = "uno",
         block = table$town, weights = table$age),
    list("multiclass_auc", prob = prob, label = table$town)
  )
}

binding_calls_outcomes <- function(table) {
  list(list("auc_test", score = table$size, label = new_surv(table$age, table$y), horizon = 25))
}
