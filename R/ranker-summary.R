#' Summarise strata
#'
#' Shows a model's strata, with their rules, rates and intervals, and its most important columns.
#'
#' @param object A model from [ranker_strata()].
#' @param ... Must be empty.
#' @return A list with a `print()` method: the `model`, its `strata` as from [strata_table()], and
#'   the `importance` of its columns as from [ranker_importance()].
#' @examples
#' summary(ranker_strata(case ~ spontaneous, infert))
#' @export
summary.rocrank_ranker <- function(object, ...) {
  check_no_dots(...)
  fit <- check_model(object, "object")
  structure(list(model = fit, strata = strata_table(fit), importance = ranker_importance(fit)),
            class = "rocrank_model_summary")
}

#' @export
print.rocrank_model_summary <- function(x, ...) {
  fit <- check_model(x$model, "x")
  print_model_header(fit, paste0("Model from ranker_", fit$learner, "()"))
  cat("\nStrata, counted on", format_rows_used(fit$strata$held_out), "rows:\n")
  print(x$strata)
  used <- x$importance[x$importance$importance > 0, ]
  if (nrow(used) > 0) {
    cat("\nShare of the importance:\n")
    print(round(head(setNames(used$importance, used$column), 10), 3))
  }
  invisible(x)
}

#' Strata as plain tables
#'
#' A model stands for its [strata_table()]. `as.data.frame()` gives that table as a plain data
#' frame, `confint()` the interval of each stratum's rate, and `summary()` of the table its totals.
#'
#' @param x,object A model, or a result of [strata_table()].
#' @param row.names,optional Not used.
#' @param parm The numbers or names of the strata to give; by default all.
#' @param level A number between 0 and 1: the confidence.
#' @param ... For a model, arguments of [strata_table()].
#' @return A data frame; or from `confint()`, a matrix with a row a stratum and a column a limit.
#' @examples
#' confint(ranker_strata(case ~ spontaneous, infert), level = 0.9)
#' @name rocrank-strata-methods
#' @export
as.data.frame.rocrank_ranker <- function(x, row.names = NULL, optional = FALSE, ...) {
  as.data.frame(ignoring("stringsAsFactors", strata_table)(x, ...))
}

#' @rdname rocrank-strata-methods
#' @export
confint.rocrank_ranker <- function(object, parm, level = 0.95, ...) {
  confint(strata_table(object, ...), parm, level)
}

#' @export
confint.rocrank_strata_table <- function(object, parm, level = NULL, ...) {
  limits <- confint.rocrank_estimates(check_strata_table(object, "object"), level = level, ...)
  grouped <- !is.null(attr(object, "estimates")$about$keys)
  if (!grouped) rownames(limits) <- as.character(object$stratum)
  if (missing(parm)) return(limits)
  limits[as.integer(object$stratum) %in% check_parm(parm, levels(object$stratum)), , drop = FALSE]
}

#' @rdname rocrank-strata-methods
#' @export
summary.rocrank_strata_table <- function(object, ...) {
  check_no_dots(...)
  attr(check_strata_table(object, "object"), "totals")
}
