#' Summaries and plain tables of a model's strata
#'
#' `summary()` of strata shows their rules, rates and intervals, and the most important columns.
#' `summary()` of a [strata_table()] gives its totals. `as.data.frame()` and `generics::tidy()` give
#' a model's strata table, or a scorecard's [scorecard_table()], as a plain data frame. `confint()`
#' gives the interval of each stratum's rate.
#'
#' @param x,object A model, or a result of [strata_table()].
#' @param row.names,optional Not used.
#' @param parm The numbers or names of the strata to give; by default all.
#' @param level A number between 0 and 1: the confidence.
#' @param ... Arguments of the table, except in `summary()`. `tidy()` ignores any others.
#' @return `summary()` of strata gives a list with a `print()` method: the `model`, its `strata` as
#'   from [strata_table()], and the `importance` of its columns as from [ranker_importance()].
#'   `confint()` gives a matrix with one row per stratum, and the others a data frame.
#' @examples
#' strata <- ranker_strata(case ~ spontaneous, infert)
#' summary(strata)
#' confint(strata, level = 0.9)
#' @aliases rocrank-strata-methods
#' @export
summary.rocrank_ranker <- function(object, ...) {
  check_no_dots(...)
  fit <- check_model(object, "object")
  structure(list(model = fit, strata = strata_table(fit), importance = ranker_importance(fit)),
            class = "rocrank_model_summary")
}

#' @export
print.rocrank_model_summary <- function(x, ...) {
  print(x$model)
  used <- x$importance[x$importance$importance > 0, ]
  if (nrow(used) > 0) {
    cat("\nShare of the importance:\n")
    print(round(head(setNames(used$importance, used$column), 10), 3))
  }
  invisible(x)
}

#' @rdname summary.rocrank_ranker
#' @export
as.data.frame.rocrank_ranker <- function(x, row.names = NULL, optional = FALSE, ...) {
  table <- if (inherits(x, "rocrank_scorecard")) scorecard_table else strata_table
  plain_table(ignoring("stringsAsFactors", table)(x, ...))
}

#' @exportS3Method generics::tidy
tidy.rocrank_ranker <- function(x, ...) {
  table <- if (inherits(x, "rocrank_scorecard")) scorecard_table else strata_table
  taken <- c(names(formals(table)), row_arguments, "threads", "")
  plain_table(ignoring(setdiff(...names(), c(taken, NA)), table)(x, ...))
}

#' @exportS3Method generics::tidy
tidy.rocrank_importance <- function(x, ...) plain_table(x)

#' @rdname summary.rocrank_ranker
#' @export
confint.rocrank_ranker <- function(object, parm, level = 0.95, ...) {
  confint(strata_table(object, ...), parm, level)
}

#' @export
confint.rocrank_strata_table <- function(object, parm, level = NULL, ...) {
  limits <- confint.rocrank_estimates(check_whole_table(object, "object"), level = level, ...)
  if (is.null(attr(object, "estimates")$about$names)) rownames(limits) <- paste(object$stratum)
  if (missing(parm)) return(limits)
  limits[as.integer(object$stratum) %in% check_parm(parm, levels(object$stratum)), , drop = FALSE]
}

#' @export
summary.rocrank_strata_table <- function(object, ...) {
  check_no_dots(...)
  attr(check_whole_table(object, "object"), "totals")
}
