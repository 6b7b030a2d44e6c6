#' How much each column matters to a model
#'
#' Without `newdata`, this is the learner's own account, as shares that add up to 1. With it, this
#' is the AUC that the model loses on those rows when a column is shuffled, which is comparable
#' between learners and does not reward a column for fitting noise. Either way, columns that carry
#' the same information share the credit.
#'
#' @inheritParams strata_table
#' @param newdata `NULL`, or a data frame with the label, best of rows that the model has not seen.
#' @param repeats A whole number: the shuffles of each column of `newdata`.
#' @return A data frame with `column` and `importance`, the most important first. `plot()` draws it.
#' @examples
#' strata <- ranker_strata(am ~ drat, mtcars, k = 3)
#' ranker_importance(strata, mtcars)
#' @export
ranker_importance <- function(fit, newdata = NULL, repeats = 5, ...) {
  fit <- check_model(fit)
  repeats <- check_whole(repeats, "repeats")
  if (is.null(newdata)) {
    check_no_row_arguments(...)
    values <- fold_codes(as.double(rule_importance(fit)), fit$encoder)
    importance_table(fit, if (sum(values) > 0) values / sum(values) else values,
                     "Share of the importance")
  } else {
    input <- check_labelled(model_input(fit, newdata, "newdata", parent.frame(), ...), "newdata")
    table <- importance_table(fit, shuffle_losses(fit, input, repeats), "AUC lost when shuffled")
    note_dropped(table, input$dropped)
  }
}

importance_table <- function(fit, values, measure) {
  rank <- order(values, decreasing = TRUE)
  structure(data.frame(column = fit$encoder$names[rank], importance = values[rank]),
            measure = measure, class = c("rocrank_importance", "data.frame"))
}

# Rows that weigh more lend their values more often.
shuffle_losses <- function(fit, input, repeats) {
  auc <- function(columns) tally_auc(tally_known(rule_scores(fit, columns, input$threads), input))
  whole <- auc(input$x)
  weights <- case_weights(input)
  predictors <- split(seq_along(input$x), predictor_places(fit$encoder))
  losses <- 0
  for (shuffle in seq_len(repeats)) {
    rows <- sample.int(input$rows, replace = !is.null(weights), prob = weights)
    losses <- losses + vapply(predictors, function(j) {
      whole - auc(replace(input$x, j, take(input$x[j], rows)))
    }, 0, USE.NAMES = FALSE)
  }
  losses / repeats
}
