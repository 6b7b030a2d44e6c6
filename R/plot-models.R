#' A model's strata as a ROC curve and as a tidy table
#'
#' `lines()` adds the ROC curve of a model's strata to an open plot, and ggplot2's `autoplot()`
#' draws it. Its legend says whether the rows were held out. For the curve of new rows, give
#' `predict()`'s scores to [empirical_roc()]. `tidy()`, from generics, gives a model's
#' [strata_table()] as a plain data frame, or a scorecard's [scorecard_table()].
#'
#' @param x,object A model from any learner.
#' @param ... Arguments of [lines.rocrank_roc()], of [autoplot.rocrank_roc()] or of
#'   [strata_table()]. `tidy()` ignores any others.
#' @return `lines()` gives `x`, invisibly; `autoplot()` a `ggplot`; and `tidy()` a data frame.
#' @examples
#' strata <- ranker_strata(am ~ mpg, mtcars, k = 3)
#' plot(empirical_roc(am ~ mpg, mtcars))
#' lines(strata)
#' if (requireNamespace("generics", quietly = TRUE)) generics::tidy(strata)
#' @export
lines.rocrank_ranker <- function(x, ...) {
  lines.rocrank_roc(strata_curve(check_model(x, "x")), ...)
  invisible(x)
}

#' @rdname lines.rocrank_ranker
#' @exportS3Method ggplot2::autoplot
autoplot.rocrank_ranker <- function(object, ...) {
  autoplot.rocrank_roc(strata_curve(check_model(object, "object")), ...)
}

#' @rdname lines.rocrank_ranker
#' @exportS3Method generics::tidy
tidy.rocrank_ranker <- function(x, ...) {
  table <- if (inherits(x, "rocrank_scorecard")) scorecard_table else strata_table
  taken <- c(names(formals(table)), row_arguments, "threads", "")
  as.data.frame(ignoring(setdiff(...names(), c(taken, NA)), table)(x, ...))
}

#' @exportS3Method generics::tidy
tidy.rocrank_scorecard_table <- function(x, ...) as.data.frame(x)

#' @exportS3Method generics::tidy
tidy.rocrank_importance <- function(x, ...) list2DF(unclass(x)[names(x)])

strata_curve <- function(fit) {
  rows <- format_rows_used(isTRUE(check_has_strata(fit)$strata$held_out))
  new_roc(fit$strata$tally, paste("Strata, on", rows, "rows"))
}
