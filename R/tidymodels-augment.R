#' Add a model's predictions to rows
#'
#' A method for `augment()`, which generics, broom and tidymodels export.
#'
#' @param x A model from any learner, or from [ranker_strata()].
#' @param data,newdata A data frame. Give it as either.
#' @param type `NULL`, or strings: the types of [predict()][predict.rocrank_ranker] to add. By
#'   default they are `"score"`, `"prob"` and `"stratum"`, and a scorecard's `"points"`.
#' @param ... `threads` and `most`, for [predict()][predict.rocrank_ranker].
#' @return The data frame, with `.score`, `.prob`, `.stratum`, `.points`, `.reason_1` and so on, and
#'   a predictor's term as `.term_NAME`. They replace any columns of those names.
#' @examples
#' card <- ranker_scorecard(case ~ spontaneous + induced + parity, infert)
#' if (requireNamespace("generics", quietly = TRUE)) {
#'   generics::augment(card, head(infert), type = c("points", "reasons"), most = 2)
#' }
#' @exportS3Method generics::augment
augment.rocrank_ranker <- function(x, data = NULL, newdata = data, type = NULL, ...) {
  fit <- check_model(x, "x")
  if (!is.data.frame(newdata)) {
    abort("`newdata` must be a data frame, not ", describe(newdata), ". A model keeps no copy of ",
          "its training rows.")
  }
  added <- prediction_columns(fit, encode(fit$encoder, newdata), type %||% usual_types(fit), ...)
  replace(newdata, paste0(".", names(added), recycle0 = TRUE), added)
}
