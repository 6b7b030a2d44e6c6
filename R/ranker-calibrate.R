#' Move a model's probabilities to new rows or a new prevalence
#'
#' Changes the map from score to probability. Scores, strata, reasons and the order of all rows stay
#' as they are, and so do a scorecard's points unless you `rescale` them. Tables of the model's own
#' rows weight the two classes to the new rate.
#'
#' @param fit A model from any learner, or from [ranker_strata()].
#' @param data `NULL`, or a data frame with the label. The map is fitted on these rows afresh: a
#'   rising logistic curve that bends where they require it. A scorecard's is never bent, so that
#'   its points keep a scaling. The model's own training rows are scored out of fold, and a mixture
#'   of those with new rows is refused. For strata of a bare score `data` may be a vector.
#' @param prevalence `NULL`, or a number between 0 and 1: the share of positives where the model
#'   will be used, as after a case-control study or a balanced sample. Every row's odds are
#'   multiplied by one number (Saerens, Latinne and Decaestecker 2002), which is right if each class
#'   looks there as it does in `data`, or else in the rows that the model was last calibrated on.
#' @param ... For `data`: `subset`, `weights`, `counts`, `na.rm` and `threads` (see
#'   [rocrank-arguments]), and `label`, the classes where `data` lacks them. With times to an event,
#'   `horizon` makes the probabilities risks by another time than the model's.
#' @param rescale `TRUE` to move and stretch a scorecard's points until they stand for the odds of
#'   its `scaling` again; or a new scaling, as in [ranker_scorecard()]. Each bin's points are
#'   rounded anew, so a few rows may change places.
#' @return The model, with new probabilities. To put it on a fixed scale of grades, calibrate it
#'   first and then call [ranker_strata()], whose strata keep the prevalence.
#' @seealso [strata_table()], which tests the probabilities on new rows.
#' @examples
#' fit <- ranker_scorecard(case ~ spontaneous + induced + parity, infert)
#' mean(predict(fit, infert, type = "prob"))
#' rare <- ranker_calibrate(fit, prevalence = 0.05)
#' predict(rare, head(infert), type = "prob")
#' ranker_calibrate(rare, rescale = TRUE)
#' @export
ranker_calibrate <- function(fit, data = NULL, prevalence = NULL, ..., rescale = FALSE) {
  fit <- check_model(fit)
  if (is.null(data) && is.null(prevalence) && isFALSE(rescale)) {
    abort("Give `data`, `prevalence` or `rescale`.")
  }
  if (is.null(data)) {
    check_no_row_arguments(..., .name = "data")
  } else {
    input <- labelled_input(fit, data, parent.frame(), ...)
    honest <- honest_scores(cut_model(fit), input)
    scores <- honest$scores
    if (inherits(fit, "rocrank_strata")) scores <- fit$rule$rates[stratum_of(scores, fit$rule$cuts)]
    fit <- calibrated_on(fit, tally_known(scores, honest$input))
    if (!is.null(input[["horizon"]])) fit[c("horizon", "cause")] <- input[c("horizon", "cause")]
  }
  if (!is.null(prevalence)) {
    fit <- at_prevalence(fit, check_number(prevalence, "prevalence", 0, 1, open = TRUE))
  }
  if (isFALSE(rescale)) fit else rescaled(fit, rescale)
}

calibrated_on <- function(fit, tally) {
  if (tally_auc(tally) <= 0.5 && length(tally$score) > 1) {
    warn("The model ranks `data` no better than chance, so its probabilities, which keep its ",
         "order, are nearly all the same. Check the label, or fit the model again.")
  }
  curve <- calibrate(tally, if (is_piecewise_constant(fit)) "rate" else "score",
                     if (inherits(fit, "rocrank_scorecard")) 1 else most_pieces)
  replace(fit, "calibration", list(c(curve, prevalence = positive_share(tally))))
}

# The scores stay, but for rounding, since the line from points to scores moves with the points.
rescaled <- function(fit, scaling) {
  if (!inherits(fit, "rocrank_scorecard") || is.null(card_scaling(fit))) {
    abort("`rescale` needs a scorecard whose points stand for known odds. Calibrate the card ",
          "itself on `data`, and cut any grades afterwards.")
  }
  now <- points_line(card_scaling(fit))
  if (!isTRUE(scaling)) fit$settings$scaling <- check_scaling(scaling)
  wanted <- points_line(fit$settings$scaling)
  stretch <- wanted$factor / now$factor
  moved <- function(points) wanted$offset + stretch * (points - now$offset)
  means <- function(cards) sum(vapply(cards, mean_points, 0))
  rule <- fit$rule
  cards <- lapply(rule$cards, function(card) {
    replace(card, "points", list(round(stretch * (card$points - ceiling(mean_points(card))))))
  })
  fit$rule <- c(list(offset = moved(rule$offset), factor = stretch * rule$factor),
                with_base_spread(cards, round(moved(rule$base + means(rule$cards)) - means(cards))))
  fit
}

at_prevalence <- function(fit, prevalence) {
  calibration <- check_has_probabilities(fit)$calibration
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
  if (!is.null(fit$calibration$prevalence)) return(fit$calibration$prevalence)
  if (is_graded(fit) && is.null(fit$settings$prob) && !inherits(cut_model(fit), "rocrank_score") &&
        has_probabilities(cut_model(fit)) && sum(cut_model(fit)$rows) > 0) {
    return(model_prevalence(cut_model(fit)))
  }
  if (!is.null(fit$strata)) return(positive_share(fit$strata$tally))
  if (sum(fit$rows) > 0) return(fit$rows[["positive"]] / sum(fit$rows))
  abort("The card's table had no counts, so the rate that it was made for is unknown. Give `data`.")
}

# A tally or a card with its classes weighted so that a share `rate` is positive, if that is given.
at_rate <- function(counts, rate) {
  share <- positive_share(counts)
  if (is.null(rate) || !isTRUE(abs(rate - share) > 1e-12)) return(counts)
  factors <- c(rate / share, (1 - rate) / (1 - share))
  if (inherits(counts, "rocrank_tally")) {
    if (!is.null(counts[["sample"]])) {
      rows <- counts$sample
      counts$sample$weights <- (rows$weights %||% 1) * factors[2 - is_positive(rows)]
    }
    squares <- counts$weighted[1:2] %||% counts[c("positives", "negatives")]
    counts$weighted <- setNames(c(Map(`*`, squares, factors^2),
                                  list(positive_rows(counts), negative_rows(counts))),
                                weighted_parts)
  }
  counts$positives <- factors[1] * counts$positives
  counts$negatives <- factors[2] * counts$negatives
  counts
}
