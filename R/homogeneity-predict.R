# The learned score, for any rows.

#' @rdname plot.rocrank_homogeneity
#' @export
predict.rocrank_homogeneity <- function(object, newdata, ..., threads = NULL) {
  check_no_dots(...)
  if (missing(newdata)) {
    abort("`newdata` is missing. The test keeps no rows, so give some to score.")
  }
  threads <- check_threads(threads)
  stored <- object$model
  encoder <- stored$encoder
  rows <- if (is.null(stored$embedding)) {
    list(columns = newdata)
  } else {
    embedded_rows(stored$embedding, newdata)
  }
  table <- recoded_table(stored$table, encode(encoder, rows$columns))
  if (table$rows == 0) return(numeric())
  views <- pool_views(table, rows$sparse, threads, maps = stored$maps)
  if (!is.null(encoder$terms)) {
    terms <- terms_of(encoder, TRUE)
    newdata <- list2DF(term_columns(terms, encoder$prototypes, as.list(newdata), "newdata"))
  }
  scores <- lapply(stored$models, function(model) {
    if (!is.null(model$fit)) return(learner_scores(model, newdata, threads))
    c(family_scores(model, views, threads))
  })
  if (length(scores) == 1) scores[[1]] else do.call(cbind, setNames(scores, object$samples))
}
