binding_calls_learners <- function(table) {
  fits <- list(ranker_boost(y ~ ., table, rounds = 5), ranker_tree(y ~ ., table))
  lapply(fits, function(fit) {
    list("rule_terms", fit = fit, columns = encode(fit$encoder, table), threads = 1)
  })
}
