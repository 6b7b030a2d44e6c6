# The learned score, for any rows.

# What predict() needs. It holds each column's codes and the rankers' weights, but no rows.
stored_model <- function(pool, plan, models) {
  list(models = models, encoder = pool$encoder, embedding = pool$embedding, maps = plan$views$maps,
       table = without_rows(plan$views$table))
}

#' @rdname plot.rocrank_homogeneity
#' @export
predict.rocrank_homogeneity <- function(object, newdata, ..., threads = NULL) {
  check_no_dots(...)
  if (missing(newdata)) abort("`newdata` is missing. The test keeps no rows, so give some to score.")
  threads <- check_threads(threads)
  stored <- object$model
  rows <- if (is.null(stored$embedding)) {
    list(columns = newdata)
  } else {
    embedded_rows(stored$embedding, newdata)
  }
  table <- recoded_table(stored$table, encode(stored$encoder, rows$columns))
  if (table$rows == 0) return(numeric())
  views <- pool_views(table, rows$sparse, threads, maps = stored$maps)
  if (!is.null(stored$encoder$terms)) newdata <- list2DF(as_columns(term_values(stored$encoder, newdata)$values, "newdata"))
  scores <- lapply(stored$models, function(model) {
    if (is.null(model$fit)) c(family_scores(model, views, threads)) else learner_scores(model, newdata, threads)
  })
  if (length(scores) == 1) scores[[1]] else do.call(cbind, setNames(scores, object$samples))
}
