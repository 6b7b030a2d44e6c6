#' Score new rows with a model, and explain the scores
#'
#' Gives each row's score, probability, stratum or points, or the reasons behind them.
#'
#' @param object A model from any learner, or from [ranker_strata()].
#' @param newdata A data frame, list or matrix. Columns are matched by name, and others are ignored.
#' @param type A string.
#' * `"score"` ranks the rows: higher means more likely positive.
#' * `"prob"` is the calibrated probability of the positive class.
#' * `"stratum"` is the row's stratum.
#' * `"terms"` is each predictor's part in the score.
#' * `"reasons"` names the values that raise a row's score most.
#' * `"points"` is a whole number that is higher for safer rows.
#' * `"column_points"` is the points that each column of a scorecard gives.
#' @param ... Must be empty.
#' @param threads A whole number: see [rocrank-arguments].
#' @param most A whole number up to 100: the most reasons of a row.
#' @return A numeric vector with a value for every row, even one with missing predictors. Only a
#'   wild value in [ranker_linear()] gives `NA`. These types have another shape:
#'
#' * `"stratum"` gives an ordered factor. Strata are numbered from 1 at the bottom, so the greatest
#'   level is the top stratum. Grades that have names have those as their levels.
#' * `"terms"` gives a matrix with one column per predictor. Its row sums plus its attribute
#'   `constant` are the scores. `"column_points"` is such a matrix too, and adds up to the points.
#' * `"reasons"` gives a data frame of text, `reason_1`, `reason_2` and so on, with `NA` where a row
#'   has no more terms above 0. A scorecard with reason codes gives those, each at most once.
#' @section Probabilities:
#' A probability is an increasing function of the score: a logistic curve that bends where the data
#' require it, fitted on held-out scores where the learner made any. Without those, a histogram or
#' tree gives its own rates, and other learners are calibrated on the training rows. A scorecard's
#' score is its log-odds. No probability is 0 or 1: a stratum of one class counts as if it had half
#' a row of the other. [ranker_calibrate()] moves the probabilities to new rows.
#' @section Strata:
#' Each distinct score of a histogram or a tree is a stratum. A score that no training row had joins
#' the stratum below it. Other learners have at most five strata, cut for the highest AUC that their
#' probabilities expect; use [ranker_strata()] to choose others.
#' @section Terms and reasons:
#' A term is measured from the average training row, so one above 0 is adverse. The terms of a sum
#' of columns, such as a scorecard, are its parts. Those of trees are Shapley values (Lundberg and
#' others 2020). Strata have the terms of the model that they cut, rescaled in each row to add up to
#' the stratum's score, and that model's reasons.
#' @section Points:
#' A scorecard's points, and those of its strata, are the sum of its bins'. Any other model's follow
#' from its probability: 600 at odds of 50 negatives to one positive, and 20 more for twice the
#' odds.
#' @seealso [rocrank-models] for what a stored model holds, and how it reads new rows.
#' @examples
#' strata <- ranker_strata(am ~ drat, mtcars, k = 3)
#' predict(strata, head(mtcars), type = "prob")
#' predict(strata, head(mtcars), type = "stratum")
#'
#' card <- ranker_scorecard(case ~ spontaneous + induced + parity, infert)
#' predict(card, head(infert), type = "terms")
#' predict(card, head(infert), type = "reasons", most = 2)
#' @export
predict.rocrank_ranker <- function(object, newdata,
                                   type = c("score", "prob", "stratum", "terms", "reasons",
                                            "points", "column_points"),
                                   ..., threads = NULL, most = 4) {
  check_no_dots(...)
  fit <- check_model(object, "object")
  type <- check_choice(type, prediction_types, "type")
  most <- check_whole(most, "most", 1, 100)
  threads <- check_threads(threads)
  if (missing(newdata)) abort("`newdata` is missing. A model keeps no copy of its training rows.")
  model_predictions(fit, encode(fit$encoder, newdata), type, threads, most)[[type]]
}

prediction_types <- c("score", "prob", "stratum", "terms", "reasons", "points", "column_points")

# A list with an element for each of `types`. The rows are scored at most once.
model_predictions <- function(fit, columns, types, threads, most) {
  wild <- wild_rows(cut_model(fit), columns)
  delayedAssign("scores", column_scores(fit, columns, threads))
  found <- sapply(types, simplify = FALSE, function(type) {
    if (type == "terms") return(model_terms(fit, columns, threads))
    if (type == "reasons") return(model_reasons(fit, columns, threads, most))
    if (type == "column_points") return(column_points(fit, columns))
    if (type == "points" && is_scorecard(fit)) return(card_points(cut_model(fit)$rule, columns))
    from_scores(fit, scores, type)
  })
  if (length(wild) == 0) return(found)
  lapply(found, function(value) {
    if (is.null(dim(value))) value[wild] <- NA else value[wild, ] <- NA
    value
  })
}

usual_types <- function(fit) {
  c("score", if (has_probabilities(fit)) "prob", if (!is.null(fit$strata)) "stratum",
    if (is_scorecard(fit)) "points")
}

# Predictions as a named list of vectors, to add to a table.
prediction_columns <- function(fit, columns, types, ..., threads = NULL, most = 4) {
  check_no_dots(...)
  types <- unique(vapply(types, check_choice, "", prediction_types, "type", USE.NAMES = FALSE))
  found <- model_predictions(fit, columns, types, check_threads(threads),
                             check_whole(most, "most", 1, 100))
  do.call(c, lapply(types, function(type) {
    value <- found[[type]]
    if (!is.matrix(value)) return(if (is.list(value)) as.list(value) else found[type])
    prefix <- if (type == "terms") "term_%s" else "points_%s"
    setNames(as.list(as.data.frame(value)), sprintf(prefix, colnames(value)))
  }))
}

model_scores <- function(fit, newdata, threads, name = "newdata") {
  column_scores(fit, encode(fit$encoder, newdata, name), threads)
}

column_scores <- function(fit, columns, threads) {
  if (length(columns[[1]]) == 0) double() else rule_scores(fit, columns, threads)
}

from_scores <- function(fit, scores, type) {
  switch(type,
    score = scores,
    prob = calibrated(check_has_probabilities(fit)$calibration, scores),
    stratum = stratum_factor(scores, check_has_strata(fit)$strata$cuts, fit$strata$labels),
    points = logit_points(qlogis(calibrated(fit$calibration, scores)))
  )
}

standard_scaling <- c(points = 600, odds = 50, double = 20)

# Points are `offset` less `factor` times the log-odds.
points_line <- function(scaling = standard_scaling) {
  factor <- scaling[["double"]] / log(2)
  list(offset = scaling[["points"]] - factor * log(scaling[["odds"]]), factor = factor)
}

logit_points <- function(logits, line = points_line()) {
  round(line$offset - line$factor * pmin(pmax(logits, -logit_limit), logit_limit))
}
