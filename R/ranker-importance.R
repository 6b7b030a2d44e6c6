#' How much each column matters to a model
#'
#' Without `newdata`, this is the learner's own account, as shares that add up to 1. With it, this
#' is the AUC that the model loses on those rows when a column is shuffled, which is comparable
#' between learners and does not reward a column for fitting noise. Either way, columns that carry
#' the same information share the credit.
#'
#' @inheritParams strata_table
#' @param newdata `NULL`, or a data frame with the label, ideally of rows new to the model.
#' @param repeats A whole number: the shuffles of each column of `newdata`.
#' @return A data frame with `column` and `importance`, the most important first. `plot()` draws it.
#' @examples
#' fit <- ranker_tree(depth > 300 ~ ., quakes[1:700, ])
#' ranker_importance(fit)
#' ranker_importance(fit, quakes[701:1000, ])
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
  # Scores that tie must still do so, whatever sums led to them.
  auc <- function(scores) tally_auc(tally_known(signif(scores, 10), input))
  model <- cut_model(fit)
  scores <- rule_scores(model, input$x, input$threads)
  graded <- function(scores) {
    if (inherits(fit, "rocrank_strata")) -stratum_of(scores, fit$rule$cuts) else scores
  }
  places <- predictor_places(fit$encoder)
  used <- unique(places[used_columns(fit$encoder)])
  weights <- case_weights(input)
  losses <- double(max(places))
  for (shuffle in seq_len(repeats)) {
    rows <- sample.int(input$rows, replace = !is.null(weights), prob = weights)
    shuffled <- shuffled_scorer(model, input$x, rows, scores, places, input$threads)
    losses[used] <- losses[used] + auc(graded(scores)) -
      vapply(used, function(j) auc(graded(shuffled(j))), 0)
  }
  losses / repeats
}

# A function that gives the scores when predictor j alone has the values of other `rows`. A sum of
# parts needs only that predictor's parts again, so the time is linear in the columns.
shuffled_scorer <- function(fit, x, rows, scores, places, threads) {
  rule <- fit$rule
  polynomial <- fit$learner == "linear" && fit$settings$degree > 1
  parts <- if (!polynomial) {
    switch(fit$learner, boost = linear_parts(rule$start, x), linear = linear_parts(rule, x),
           scorecard = rule_terms(fit, x, threads))
  }
  if (is.null(parts)) {
    return(function(j) {
      swapped <- replace(x, places == j, take(x[places == j], rows))
      if (!polynomial) return(rule_scores(fit, swapped, threads))
      own <- unique(col(rule$factors)[abs(rule$factors) %in% which(places == j)])
      rule[c("factors", "slopes")] <- list(rule$factors[, own, drop = FALSE], rule$slopes[own])
      scores + linear_scores(rule, swapped, threads) - linear_scores(rule, x, threads)
    })
  }
  changes <- parts[rows, , drop = FALSE] - parts
  if (fit$learner == "boost") {
    changes <- changes +
      boost_sums(rule, x, "changes", threads, lenders = rows, predictors = places)
  }
  changes <- fold_codes(changes, fit$encoder)
  function(j) scores + changes[, j]
}
