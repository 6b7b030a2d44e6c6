# A linear rule is a list of:
#
#   intercept    a number
#   lower, upper, centre, scale   a number for each column. Its z is 0 where x is missing, and
#                                 is else (min(max(x, lower), upper) - centre) / scale
#   factors      an integer matrix with a column for each term, which is the product of its factors:
#                j is the z of column j; -j is 1 where column j is missing, and else 0; 0 is none
#   slopes       a number for each term
#   effects      for each column, NULL, or a category's numbers: missing, unseen, then each level
#   importance   a number for each column
#   least, most  the same, from model format 2 on: its finite range in training
#
# A score is the intercept, plus each slope times its term, plus each effect, added in that order.

#' Rank by a linear or polynomial score
#'
#' Finds the weighted sum of the predictors with the highest smoothed W-statistic. With the default
#' `phi` that is the AUC. Unlike logistic regression, it spends nothing on getting probabilities
#' right, gives an outlier no more pull than any other row, and can favour the top of the list.
#'
#' @param phi A `rocrank_phi`, the score-generating function: see [phi].
#' @param degree A whole number from 1 to 10. The terms are all products of up to that many numeric
#'   predictors.
#' @param ridge `NULL`, to choose the penalty by cross-validation, or a number above 0.
#' @inheritParams ranker_histogram
#' @return A model of class `rocrank_linear`, for [predict()][predict.rocrank_ranker], `coef()`,
#'   `summary()` and [plot()][plot.rocrank_boost]. Its `selection` is a data frame of each `ridge`
#'   tried and its held-out `w`, rescaled to be 1/2 by chance and 1 at best.
#'
#'   `coef()` gives a named vector in the predictors' own units. In a product or power, and so for
#'   any `degree` above 1, each predictor is measured from its value in the attribute `"centre"`.
#' @section Method:
#' Numbers are standardised, and each score is blurred by noise of unit variance, which makes W
#' smooth for any `phi`. The fit maximises that W, less `ridge / 2` times the sum of the squared
#' coefficients. It goes from a high ridge to lower ones while held-out rows gain, and keeps the
#' highest unless they clearly beat chance. The folds do not depend on the seed. The problem is
#' not concave, so the maximum may be local. The score is then scaled to be a log-odds, as nearly as
#' a straight line allows. The coefficients are shrunk, and have no standard errors.
#'
#' Each category has its own coefficient, with no reference level; an unseen one gets 0. A missing
#' number counts as the centre, plus a coefficient of its own if any was missing in training.
#' Numbers extrapolate, up to a million standard deviations; but where training had an infinite
#' value, all values beyond the finite ones count as the last finite one. A row with a wild value,
#' such as 99999999, is predicted as `NA`, in R and in SQL: one that lies further outside the
#' training range than that is wide, and alone moves the log-odds by more than 10. An ordered factor
#' counts as the numbers 1, 2, 3 and so on.
#' @seealso [ranker_boost()], which also finds curves and interactions.
#' @examples
#' fit <- ranker_linear(case ~ age + parity + spontaneous + induced + education, infert)
#' fit
#' coef(fit)
#' predict(fit, head(infert), type = "prob")
#'
#' # Favour the top of the list, with squares and products
#' ranker_linear(case ~ age + spontaneous + induced, infert, phi = phi_push(4), degree = 2)
#' @export
ranker_linear <- function(formula, data, phi = phi_mww(), degree = 1, ..., ridge = NULL,
                          special = NULL) {
  settings <- list(phi = stored_phi(phi), degree = check_whole(degree, "degree", 1, 10),
                   ridge = if (!is.null(ridge)) check_number(ridge, "ridge", 1e-15, 1e6))
  input <- with_special(learner_input(formula, data, ..., .special = special), special)
  learned <- learn_linear(input, settings)
  input <- learned$input
  new_ranker("linear", input, with_ranges(learned$rule, input$x), settings, learned$held_out,
             ridge = learned$ridge, selection = learned$selection, typical = typical_values(input),
             baseline = training_baseline(learned$rule, NULL, input))
}

learn_linear <- function(input, settings) {
  input <- with_training(input, if (is.null(settings$ridge)) default_folds(input) else no_folds)
  blank <- blank_linear_rule(input, settings$degree)
  ridges <- ridge_path(input, settings$ridge)
  path <- maximise_w(input, blank, settings$phi, ridges)
  raw <- aligned_folds(path$held_out, input) %||%
    linear_scores(filled_rule(blank, path$coefficients), input$x, input$threads)
  line <- logit_line(raw, input)
  list(input = input, rule = filled_rule(blank, path$coefficients, line, path$squares),
       held_out = if (!is.null(path$held_out)) line[["intercept"]] + line[["slope"]] * raw,
       ridge = ridges[path$best],
       selection = data.frame(ridge = ridges[seq_along(path$held_w)], w = path$held_w))
}

# The noise in W's slope falls with the rows of the rarer class, and the lowest useful ridge with
# it.
ridge_path <- function(input, last = NULL, fall = 4) {
  chosen <- input$training$held_folds > 0
  lowest <- last %||% ((if (chosen) 1e-4 else 0.1) / input$training$rarer_rows)
  ridges <- fall^-(0:25)
  c(ridges[ridges > lowest], lowest)
}

# The ridge shrinks a rare category to next to nothing. A special code is penalised as a
# standardised number would be instead, if it has more than a few rows.
coefficient_stretch <- function(rule, input) {
  stretch <- lapply(lengths(rule$effects), rep, x = 1)
  for (j in which(input$encoder$code_of > 0)) {
    codes <- seq_len(length(stretch[[j]]) - 3)
    weights <- input$training$weights %||% rep(1, input$rows)
    sums <- vapply(codes, function(code) sum(weights[input$x[[j]] %in% code]), 0)
    stretch[[j]][codes + 2] <- sqrt(sum(weights) / (sums + 5))
  }
  c(rep(1, length(rule$slopes)), unlist(stretch))
}

maximise_w <- function(input, rule, phi, ridges, refit = TRUE, precision = 1e-3) {
  rarer <- min(input$training$rarer_rows, input$rows)
  .Call(C_linear_fit, list(
    data = input$training, rule = rule, levels = lengths(rule$effects), degree = nrow(rule$factors),
    phi = phi_on_auc_scale(phi, input), ridges = ridges, refit = refit,
    stretch = coefficient_stretch(rule, input),
    tolerance = precision / rarer, worthwhile = 10 * precision / rarer,
    convincing = convincing_w(phi, input), threads = input$threads,
    progress = progress_label("Fitting a linear rule")
  ))
}

linear_scores <- function(rule, columns, threads) {
  .Call(C_linear_scores, list(
    x = columns, rule = rule, levels = lengths(rule$effects), degree = nrow(rule$factors),
    coefficients = c(rule$slopes, unlist(rule$effects)), threads = threads
  ))
}

has_effect <- function(effects) any(effects != 0)

validate_linear_rule <- function(rule, encoder) {
  coefficients <- c(rule$intercept, rule$slopes, unlist(rule$effects))
  all(is.double(rule$intercept), is.double(rule$slopes), is.matrix(rule$factors),
      nrow(rule$factors) <= 10,
      length(rule$slopes) == ncol(rule$factors), abs(coefficients) < 1e100,
      is.list(rule$effects), identical(lengths(rule$effects), level_slots(encoder)),
      rule$scale > 0, rule$lower <= rule$upper,
      abs(c(rule$lower, rule$upper) - rule$centre) / rule$scale < 1e15,
      validate_importance(rule, length(encoder$names)),
      is.double(linear_scores(rule, no_rows(encoder), 1)))
}

no_rows <- function(encoder) {
  lapply(encoder$types, function(type) if (type == "category") integer() else double())
}

#' @export
rule_scores.rocrank_linear <- function(fit, columns, threads) {
  linear_scores(fit$rule, columns, threads)
}

#' @export
check_rule.rocrank_linear <- function(fit) {
  ends <- c(fit$rule[["least"]], fit$rule[["most"]])
  all(validate_linear_rule(fit$rule, fit$encoder), validate_phi(fit$settings$phi),
      identical(fit$settings$degree, nrow(fit$rule$factors)), is_number_within(fit$ridge, 0, Inf),
      is.null(ends) || is.double(ends) && length(ends) == 2 * length(fit$rule$centre),
      is.finite(ends),
      is.null(fit$settings$ridge) || is_number_within(fit$settings$ridge, 1e-15, 1e6))
}
