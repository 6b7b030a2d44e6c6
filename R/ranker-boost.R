# A boosted rule is a list of:
#
#   start                        a linear rule (see ranker-linear.R), which may have no terms
#   columns, level_values, cuts  an element for each feature. Its x is its column's number; or for a
#                                category, one of these values: missing, unseen, then each level.
#   sizes                        the number of splits of each tree; the trees lie end to end below
#   leaf, feature, bin,          an element for each split; all but `feature` are raw
#   moves_missing
#   values                       for each tree, a number for each of its leaves 0 to size
#   importance                   a number for each column
#
# Every row starts in leaf 0 of a tree. Split k moves to leaf k the rows of `leaf` that have
# x >= c(-Inf, cuts[[feature]])[bin + 1], and those with x missing if `moves_missing` is 1. A score
# is the start's, plus each tree's value in turn.

#' Rank by boosted trees
#'
#' Adds up many small trees, each of which corrects those before it. This is usually the most
#' accurate learner, and it needs no tuning: it decides from held-out rows when to stop and how to
#' blend its trees.
#'
#' @inheritParams ranker_linear
#' @param monotone `NULL`, or a numeric vector named by predictors. With 1 the score never falls as
#'   that predictor rises, and with -1 it never rises: `c(income = -1)`. Missing values are exempt.
#' @param rounds `NULL`, to stop early, or a whole number: exactly that many trees, grown on all
#'   rows from a constant. Nothing is then held out.
#' @param leaves `NULL`, or a whole number from 2 to 256: the most leaves of a tree. Only one kind
#'   of tree is then grown. With 2 the score is a sum of one curve for each predictor.
#' @param rate `NULL`, or a number from 0.001 to 1: the share of each tree's correction that is
#'   kept. By default it starts at 0.05 to 0.2, as the rows grow, and rises by a hundredth of that
#'   each round, up to 0.4, since a signal that lasts for many rounds can take longer steps.
#' @param folds `NULL`, or a whole number from 3 to 100: the inner folds, and so the fold models.
#' @param randomize A flag. If `FALSE`, each split is the best over all rows, columns and cuts, and
#'   only one kind of tree is grown.
#' @return A model of class `rocrank_boost`, for [predict()][predict.rocrank_ranker], `summary()`
#'   and [plot()][plot.rocrank_boost]. Its `styles` is a data frame with one row per base learner:
#'   its `share` of the blend, fold models (`members`), `rounds`, `leaves`, `rate` and held-out `w`.
#'   Its `history` has each one's held-out W after 0, 1, 2, ... rounds. W is rescaled to be 1/2 by
#'   chance and 1 at best, so for the default `phi` it is the AUC.
#' @section Method:
#' The rows are dealt into 6 folds, and for each fold a model is boosted on the other rows. These
#' fold models stop together, where their held-out rows are ranked best, and the result is their
#' mean. This is done with two base learners, which are blended as the held-out rows prefer: small
#' trees that start from a linear rule, and deep trees with random cuts. Above 20,000 rows there is
#' no linear start. Above 200,000 there is one base learner, and one fold model that holds out a
#' tenth. The folds and the random cuts do not depend on the seed.
#'
#' The loss is logistic, with each row weighted by the slope of `phi` at its current rank. So a
#' top-heavy `phi` spends the trees on the top of the list. It gains most when the model is small;
#' a large model ranks the top about as well with the default, and a narrow `phi_local()` can do
#' worse, since few rows then guide it.
#'
#' The printed AUC is from the fold models, on the rows that they did not see. It is a little low,
#' because their mean ranks better than each of them. On few rows it is a little high, because those
#' rows chose when to stop. [ranker_cv()] has neither bias. If the fold models do not beat chance by
#' three standard errors, ten rounds are kept.
#' @section Predictors:
#' Numbers are cut into at most 255 bins, so beyond the training range the score is flat. A value
#' that is repeated far more than the rest, or often at either end, gets its own bin. Each split
#' learns where missing values go; if it met none, they follow the greater part. A category, missing
#' included, stands for its rate of positives, shrunk toward the mean; an unseen one stands for the
#' mean. Small categories are valued on other rows than their own, so thousands of them do not
#' overfit. [rocrank-models] says what becomes of identifiers, rare values and repeated subjects.
#' @seealso [ranker_strata()] to cut the score into strata; [ranker_importance()].
#' @examples
#' fit <- ranker_boost(case ~ age + parity + spontaneous + induced + education, infert,
#'                     monotone = c(spontaneous = 1, induced = 1))
#' fit
#' plot(fit)
#' predict(fit, head(infert), type = "prob")
#'
#' # A small model for the top of the list
#' ranker_boost(mag > 5 ~ ., quakes, phi = phi_push(8), rounds = 20, leaves = 4)
#' @export
ranker_boost <- function(formula, data, phi = phi_mww(), monotone = NULL, ..., rounds = NULL,
                         leaves = NULL, rate = NULL, folds = NULL, randomize = TRUE,
                         special = NULL) {
  settings <- c(list(phi = stored_phi(phi)), boost_settings(rounds, leaves, rate, folds, randomize))
  input <- with_special(learner_input(formula, data, ..., .special = special,
                                      .keep = names(monotone)), special)
  settings$monotone <- check_monotone(monotone, input$encoder)
  learned <- with_fixed_seed(learn_boost(input, settings))
  new_ranker("boost", learned$input, learned$rule, settings, learned$held_out,
             styles = learned$styles, history = learned$history,
             typical = typical_values(learned$input), scores = learned$scores,
             baseline = training_baseline(learned$rule$start, learned$rule, learned$input))
}

boost_settings <- function(rounds, leaves, rate, folds, randomize) {
  if (!is.null(rounds) && !is.null(folds)) {
    abort("`folds` serve to stop early, so they do not go with `rounds`. Give one of the two.")
  }
  list(rounds = if (!is.null(rounds)) check_whole(rounds, "rounds", 1, 1e5),
       leaves = if (!is.null(leaves)) check_whole(leaves, "leaves", 2, 256),
       rate = if (!is.null(rate)) check_number(rate, "rate", 0.001, 1),
       folds = if (!is.null(folds)) check_whole(folds, "folds", 3, 100),
       randomize = check_flag(randomize, "randomize"))
}

# -1, 0 or 1 for each column of the encoder.
check_monotone <- function(monotone, encoder) {
  signs <- integer(length(encoder$names))
  if (length(monotone) == 0 && (is.null(monotone) || is.numeric(monotone))) return(signs)
  if (!is.numeric(monotone) || is.null(names(monotone)) || !all(monotone %in% -1:1)) {
    abort("`monotone` must be a named vector of 1 and -1, such as c(income = -1), not ",
          describe(monotone), ".")
  }
  places <- named_places(monotone, encoder, "monotone")
  refuse_named(monotone, encoder$types[places] == "category" & monotone != 0, "monotone",
               ", whose categories have no order. Make it an ordered factor.")
  replace(signs, places, as.integer(monotone))
}

#' @export
rule_scores.rocrank_boost <- function(fit, columns, threads) {
  start <- linear_scores(fit$rule$start, columns, threads)
  boost_sums(fit$rule, columns, "scores", threads, start = start)
}

# C checks the trees as it reads them.
#' @export
check_rule.rocrank_boost <- function(fit) {
  rule <- fit$rule
  settings <- fit$settings
  do.call(boost_settings, settings[names(formals(boost_settings))], quote = TRUE)
  all(validate_linear_rule(rule$start, fit$encoder), validate_phi(settings$phi),
      is.integer(settings$monotone), settings$monotone %in% -1:1,
      length(settings$monotone) == length(fit$encoder$names),
      is.double(rule_scores(fit, no_rows(fit$encoder), 1)), abs(range(rule$values)) < 1e100,
      identical(lengths(rule$level_values), level_slots(fit$encoder)[rule$columns]),
      is.finite(unlist(rule$level_values)), validate_importance(rule, length(settings$monotone)))
}
