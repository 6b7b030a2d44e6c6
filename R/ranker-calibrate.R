#' Move a model's probabilities to new rows or a new prevalence
#'
#' Changes only the map from score to probability. Scores, strata, reasons, a scorecard's points and
#' the order of all rows stay as they are.
#'
#' @param fit A model from any learner, or from [ranker_strata()].
#' @param data `NULL`, or a data frame with the label, of rows that the model has not seen. The map
#'   is fitted on them afresh: a rising logistic curve that bends where they ask for it. For strata
#'   of a bare score it may be a vector.
#' @param prevalence `NULL`, or a number between 0 and 1: the share of positives where the model
#'   will be used, as after a case-control study or a balanced sample. Every row's odds are
#'   multiplied by one number (Saerens, Latinne and Decaestecker 2002), which is right if each class
#'   looks there as it does in `data`, or else in the rows that the model was last calibrated on.
#' @param ... For `data`: `subset`, `weights`, `counts`, `na.rm` and `threads` (see
#'   [rocrank-arguments]), and `label`, the classes where `data` lacks them. With times to an event,
#'   `horizon` makes the probabilities risks by another time than the model's.
#' @return The model, with new probabilities. To put it on a fixed scale of grades, calibrate it
#'   first and then call [ranker_strata()], whose strata keep the prevalence.
#' @seealso [strata_table()], which tests the probabilities on new rows.
#' @examples
#' fit <- ranker_scorecard(case ~ spontaneous + induced + parity, infert)
#' mean(predict(fit, infert, type = "prob"))
#' rare <- ranker_calibrate(fit, prevalence = 0.05)
#' predict(rare, head(infert), type = "prob")
#' @export
ranker_calibrate <- function(fit, data = NULL, prevalence = NULL, ...) {
  fit <- check_model(fit)
  if (is.null(data) && is.null(prevalence)) abort("Give `data`, `prevalence` or both.")
  if (is.null(data)) {
    check_no_row_arguments(..., .name = "data")
  } else {
    fit <- calibrated_on(fit, check_labelled(model_input(fit, data, "data", parent.frame(), ...),
                                             "data"))
  }
  if (is.null(prevalence)) return(fit)
  at_prevalence(fit, check_number(prevalence, "prevalence", 0, 1, open = TRUE))
}

calibrated_on <- function(fit, input) {
  tally <- tally_known(rule_scores(fit, input$x, input$threads), input)
  if (tally_auc(tally) <= 0.5 && length(tally$score) > 1) {
    warn("The model ranks `data` no better than chance, so its probabilities, which keep its ",
         "order, are nearly all the same. Check the label, or fit the model again.")
  }
  fit$calibration <- c(calibrate(tally, if (is_piecewise_constant(fit)) "rate" else "score"),
                       prevalence = positive_share(tally))
  if (!is.null(input[["horizon"]])) fit[c("horizon", "cause")] <- input[c("horizon", "cause")]
  fit
}

at_prevalence <- function(fit, prevalence) {
  calibration <- fit$calibration
  shift <- qlogis(prevalence) - qlogis(model_prevalence(fit))
  if (calibration$scale == "identity") {
    if (is.null(calibration$limits) && !is_graded(fit)) {
      calibration$limits <- own_rates(fit$strata$tally, strata_rates(fit$strata$tally))$limits
    }
    calibration$shift <- (calibration$shift %||% 0) + shift
  } else {
    calibration$logits <- calibration$logits + shift
  }
  calibration$prevalence <- prevalence
  replace(fit, "calibration", list(calibration))
}

# The share of positives that a model's probabilities are for. Grades have their model's
# probabilities, whichever rows they count.
model_prevalence <- function(fit) {
  inherited <- is_graded(fit) && !inherits(cut_model(fit), "rocrank_score")
  fit$calibration$prevalence %||%
    if (inherited) model_prevalence(cut_model(fit)) else positive_share(fit$strata$tally)
}

# New strata of a recalibrated model are for its prevalence, unless they are for another horizon.
keeping_prevalence <- function(strata, fit) {
  prevalence <- fit$calibration$prevalence
  same_event <- identical(strata[["horizon"]], fit[["horizon"]])
  if (is.null(prevalence) || !same_event) strata else at_prevalence(strata, prevalence)
}
