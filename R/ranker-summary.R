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
