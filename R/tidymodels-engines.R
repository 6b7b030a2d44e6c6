#' Boosting and scorecards as parsnip engines
#'
#' Once rocrank and parsnip are both loaded, in either order, parsnip has two more engines. They
#' work in workflows, and with `fit_resamples()` and `tune_grid()`. Factors and missing values need
#' no recipe. `parsnip_ranker()` is the function through which they fit.
#'
#' | Model | Engine | Learner | Tunable arguments |
#' |---|---|---|---|
#' | `boost_tree()` | `"rocrank"` | Boosting | `trees`, `learn_rate`, `tree_depth`, `leaves` |
#' | `logistic_reg()` | `"rocrank_scorecard"` | Scorecard | `max_bins` |
#'
#' In a workflow, `add_variables()` hands over the columns as they are. `add_formula()` reorders
#' them, and turns a logical one into two numbers.
#'
#' `trees` is the learner's `rounds`, and `learn_rate` its `rate`. `tree_depth` stands for the
#' `leaves` of a full tree of that depth, up to 256. Give the learner's other arguments, such as
#' `monotone`, `special` and `phi`, to `set_engine()`. Any other argument is an error.
#'
#' The positive class is chosen as in [rocrank-arguments], and need not be the first level, which is
#' yardstick's event. Probabilities are given for both levels, but `monotone`, `phi` and points
#' refer to the positive one: choose it with `set_engine(positive = )`.
#'
#' `extract_fit_engine()` gives the learner's own model, for [scorecard_table()] or [as_sql()]. A
#' workflow hides the label's name from it, so name that with `label` in [strata_table()] and its
#' like. `predict(type = "raw", opts = list(type = "reasons"))` gives any
#' [type of prediction][predict.rocrank_ranker].
#'
#' @param formula A formula `label ~ predictors`.
#' @param data A data frame.
#' @param weights `NULL`, or case weights as parsnip passes them: integers are frequencies, and
#'   become `counts`; doubles are importance weights, and become `weights`.
#' @param learner A string: the learner's name.
#' @param tree_depth `NULL`, or a whole number.
#' @param ... Arguments of the learner.
#' @return The learner's model.
#' @seealso [ranker_boost()] and [ranker_scorecard()]; [rank_w()] for metrics;
#'   `vignette("scorecard")`.
#' @examples
#' if (requireNamespace("parsnip", quietly = TRUE)) {
#'   spec <- parsnip::logistic_reg(engine = "rocrank_scorecard")
#'   fit <- parsnip::fit(spec, factor(case) ~ spontaneous + induced + parity, infert)
#'   predict(fit, head(infert), type = "prob")
#' }
#' @aliases rocrank-parsnip
#' @export
parsnip_ranker <- function(formula, data, weights = NULL, learner = "boost", tree_depth = NULL,
                           ...) {
  if (missing(formula) || missing(data)) abort("Give `formula` and `data`.")
  learner <- check_choice(learner, learner_names(), "learner")
  settings <- c(case_weight_argument(weights, is.integer(weights)), list(...))
  if (!is.null(tree_depth)) {
    if (!is.null(settings[["leaves"]])) abort("`tree_depth` sets `leaves`. Give one of the two.")
    settings$leaves <- min(2^check_whole(tree_depth, "tree_depth"), 256)
  }
  # A column of case weights is no predictor, though `.` would take it for one.
  if (is.data.frame(data)) data <- data[!vapply(data, inherits, NA, "hardhat_case_weights")]
  # Passed as values, so that no column of `data` can stand in for one.
  do.call(check_learner(learner), c(list(formula, data), settings), quote = TRUE)
}

case_weight_argument <- function(weights, frequencies) {
  if (!is.null(weights)) setNames(list(unclass(weights)), if (frequencies) "counts" else "weights")
}

# `tuned` has, for each argument of parsnip's, the learner's name for it and its dials parameter.
# parsnip drops in silence the main arguments that an engine does not list, so those that the
# learner `lacks` are passed on too, for it to refuse. It also strips from set_engine() the
# learner's names that are listed here, so an engine's own argument is listed with a dot.
parsnip_engines <- list(
  list(model = "boost_tree", engine = "rocrank", learner = "boost",
       tuned = list(trees = list("rounds", fun = "trees"),
                    learn_rate = list("rate", fun = "learn_rate", range = c(-2.5, -0.5)),
                    tree_depth = list("tree_depth", fun = "tree_depth", range = c(1L, 8L)),
                    leaves = list(".leaves", fun = "num_leaves", range = c(2L, 64L))),
       lacks = c("mtry", "min_n", "loss_reduction", "sample_size", "stop_iter")),
  list(model = "logistic_reg", engine = "rocrank_scorecard", learner = "scorecard",
       tuned = list(max_bins = list(".max_bins", fun = "num_breaks", range = c(2L, 12L))),
       lacks = c("penalty", "mixture"))
)

.onLoad <- function(libname, pkgname) { # nolint: object_name_linter.
  setHook(packageEvent("parsnip", "onLoad"), register_engines)
  if (isNamespaceLoaded("parsnip")) register_engines()
}

register_engines <- function(...) {
  for (about in parsnip_engines) {
    known <- parsnip::get_from_env(about$model)$engine
    if (!about$engine %in% known) do.call(register_engine, about)
  }
}

register_engine <- function(model, engine, learner, tuned, lacks) {
  mode <- "classification"
  parsnip::set_model_engine(model, mode, engine)
  parsnip::set_dependency(model, engine, "rocrank", mode)
  arguments <- c(tuned, sapply(lacks, function(name) list(name, fun = name), simplify = FALSE))
  for (name in names(arguments)) {
    parsnip::set_model_arg(model, engine, name, arguments[[name]][[1]],
                           c(list(pkg = "dials"), arguments[[name]][-1]), has_submodel = FALSE)
  }
  # With any other interface parsnip would drop the rows that have a missing predictor.
  parsnip::set_fit(model, mode, engine, list(
    interface = "formula", protect = c("formula", "data", "weights"),
    func = c(pkg = "rocrank", fun = "parsnip_ranker"), defaults = list(learner = learner)
  ))
  parsnip::set_encoding(model, mode, engine, list(
    predictor_indicators = "none", compute_intercept = FALSE, remove_intercept = FALSE,
    allow_sparse_x = FALSE
  ))
  predictor <- function(post, ...) {
    list(pre = NULL, post = post, func = c(fun = "predict"),
         args = list(object = quote(object$fit), newdata = quote(new_data), ...))
  }
  parsnip::set_pred(model, mode, engine, "class", predictor(likelier_class, type = "prob"))
  parsnip::set_pred(model, mode, engine, "prob", predictor(level_probabilities, type = "prob"))
  parsnip::set_pred(model, mode, engine, "raw", predictor(NULL))
}

# The model keeps accented names in their composed spelling, and parsnip in the user's.
class_of_levels <- function(object) {
  match(composed(object$lvl), composed(object$fit$classes), nomatch = 3)
}

likelier_class <- function(prob, object) {
  object$lvl[match(2 - (prob >= 0.5), class_of_levels(object))]
}

# A level that no training row had gets 0.
level_probabilities <- function(prob, object) {
  columns <- list(prob, 1 - prob, 0 * prob)[class_of_levels(object)]
  list2DF(setNames(columns, object$lvl))
}
