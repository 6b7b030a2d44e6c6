#' Validate a learner on its own rows
#'
#' Fits a learner again and again, and scores the rows that each fit never saw. Whatever the learner
#' tunes, it tunes again inside each fit, so no score has seen its own label.
#'
#' @param learner A function such as `ranker_boost`, or its name, such as `"boost"`; or your own,
#'   as described below.
#' @param formula,data A formula `label ~ predictors` and a data frame; or the predictors and the
#'   label, which may be named `x` and `label`. A pipe may put the data frame before `learner`.
#' @param folds A whole number of random folds, each with the same share of positives; or each row's
#'   fold, looked up in `data` first. Give folds to hold out a month or a centre at a time.
#' @param ... `subset`, `weights`, `counts`, `positive`, `horizon`, `na.rm` and `threads` (see
#'   [rocrank-arguments]), and any argument of the learner.
#' @param repeats A whole number: how often to draw the folds (by default once), or how many
#'   bootstrap samples to draw (200). Repeats make a small study's result depend less on the seed.
#' @param method A string: `"cv"` for cross-validation, or `"optimism"` for the bootstrap.
#' @param cluster `NULL`, or a vector with each row's subject, looked up in `data` first. A
#'   cluster's rows stay together, and the interval allows for their likeness. Without it, copies
#'   and rows that seem to be of one subject stay together.
#' @param by `NULL`, or a vector with each row's group, looked up in `data` first. The models learn
#'   from all the groups, and are judged in each. To use it as a predictor, write
#'   `label ~ . + group`.
#' @param conf.level A number between 0 and 1, for the intervals.
#' @return A list of class `rocrank_cv`, with the methods of [rocrank-estimates] and `plot()`.
#' * `auc`: the mean of the folds' AUCs, since pooling the scores of different fits biases it
#'   downward; or the AUC corrected for optimism, beside the `apparent` one.
#' * `conf.int`: its interval.
#' * `folds`: a data frame with each `fold`, its `n`, `positives`, `auc`, `conf.low` and
#'   `conf.high`. A fold that lacks a class has no AUC. With repeats the folds' numbers run on, and
#'   the rows that a bootstrap sample leaves out are its fold.
#' * `scores`, `label`, `fold`, `row`: each held-out score, whether its row is positive, its fold,
#'   and its place in `data`. With `counts`, a row is split among the random folds.
#' * `weights`, `counts`, `classes`, `dropped`: as given or found.
#'
#' With `by`, it is a named list of such results, and its methods give one table or plot of
#' them all. [auc_test()] compares their AUCs, as those of independent groups.
#' @section Your own learner:
#' It is called with your formula and the training rows as they are, so any term will do. Only a
#' label that R's models would misread, being text or having its first value as `positive`, becomes
#' logical. Without a formula it gets a data frame and a logical or `Surv` label. Any `weights` or
#' `counts` are passed by those names, and so are `horizon`, `cluster` and `threads` if it can take
#' them. It returns a model with a `predict()` method, or a function of new rows. Every step that
#' looks at the labels, such as a choice of variables, belongs inside it. If its model cannot score
#' rows with a missing predictor, `na.rm = TRUE` drops them.
#' @section Other measures, and added value:
#' The result can replace the score and the label in [auc_test()], [empirical_roc()],
#' [empirical_calibration()], [net_benefit()] and the other measures. Calibration and net benefit
#' need risks. Those come from our own models, from `glm()`, `gam()`, `lrm()`, `coxph()`, `cph()`
#' and `survreg()`, and from any other whose scores all lie from 0 to 1. After repeats, the counts
#' in a table have a row once for each time that it was held out.
#'
#' [compare_estimates()] takes a named list of results on the same rows, ideally with the same
#' folds: set the same seed before each. That is the right test of whether a larger model predicts
#' better than one nested in it. On their own fitted values the test of two AUCs is not valid: in a
#' simulation its power was 0.17 where the likelihood ratio's was 0.83. The likelihood ratio is the
#' best test of whether a predictor adds any information.
#' @section Optimism:
#' Each measure of the model on its own rows is corrected by the mean gap between a bootstrap
#' model's figure on its sample and on all rows (Efron 1983; Harrell, Lee and Mark 1996). Curves,
#' and the tables that are read from them, come from the rows that each sample left out. The
#' correction tends to be too small, so an interval leans toward the figure on those rows. If the
#' two AUCs lie far apart, the learner is refused: cross-validate it.
#' @section The interval:
#' It is for the mean AUC that the fitted models have on new rows. Its variance is from each row's
#' influence on its fold's AUC (LeDell, Petersen and van der Laan 2015). That alone is too small if
#' the fits depend much on their rows, since each fold trains the others (Bates, Hastie and
#' Tibshirani 2024). So the models also score up to 2,000 common rows, and every variance is raised
#' by the share of their ranks' variance that comes from the fitting. This at most doubles it, or a
#' little more with repeats. A comparison takes the share from the difference of the ranks.
#' @examples
#' logistic <- function(formula, data) glm(formula, binomial, data)
#' validated <- function(formula) {
#'   set.seed(1)
#'   ranker_cv(logistic, formula, infert, repeats = 3)
#' }
#' full <- validated(case ~ spontaneous * induced + parity)
#' full
#' empirical_calibration(full)
#' compare_estimates(list(full = full, base = validated(case ~ induced + parity)))
#' @export
ranker_cv <- function(learner, formula, data, folds = 5, ..., repeats = NULL,
                      method = c("cv", "optimism"), cluster = NULL, by = NULL, conf.level = 0.95) {
  # As in data |> ranker_cv(learner, formula).
  if (!missing(learner) && is.data.frame(learner) && !missing(formula) && !missing(data)) {
    given <- if (inherits(data, "formula")) list(formula, data) else list(data, formula)
    data <- learner
    learner <- given[[1]]
    formula <- given[[2]]
  }
  learn <- check_learner(learner)
  conf.level <- check_conf_level(conf.level)
  optimism <- check_choice(method, c("cv", "optimism"), "method") == "optimism"
  repeats <- check_whole(repeats %||% c(1, 200)[optimism + 1], "repeats", c(1, 20)[optimism + 1])
  if (optimism && !missing(folds)) abort("The bootstrap has no `folds`. Set `repeats`.")
  settings <- learner_settings(...)
  ids <- deferred(folds)
  random <- is_fold_count(ids, if (!missing(data)) data_of(formula, data))
  if (!random && repeats > 1) abort("`repeats` need random folds. Give `folds` as a number.")
  input <- ignoring(names(settings), learner_input)(
    formula, data, ..., .read = resampled_rows,
    .extra = c(deferred_all(cluster, by), if (!random) list(folds = ids))
  )
  input <- without_counts(input, repeats)
  fit <- fitter(input, learn, settings, "threads" %in% ...names())
  input <- with_units(scorable_rows(input, fit))
  input[c("formula", "table", "level", "response")] <- NULL
  input$extra$index <- seq_len(input$rows)
  if (optimism) return(bootstrap_learner(input, fit, repeats, conf.level))
  if (!random) return(cross_validate(input, list(with_given_folds(input)), fit, conf.level))
  folds <- check_fold_count(folds, input)
  # All folds are drawn first, so that one seed gives any two learners the same ones.
  dealt <- lapply(seq_len(repeats) - 1L, function(done) {
    rows <- with_cv_folds(input, folds)
    replace(rows, "fold", list(rows$fold + done * folds))
  })
  cross_validate(input, dealt, fit, conf.level)
}

most_probed_rows <- 2000
most_resampled_rows <- 3e7

cross_validate <- function(input, dealt, fit, conf.level) {
  probe <- keep_rows(dealt[[1]], spread_rows(dealt[[1]]$rows, most_probed_rows))
  probed <- list()
  held_out <- lapply(seq_along(dealt), function(k) {
    rows <- dealt[[k]]
    found <- list()
    for (held in split(seq_len(rows$rows), rows$fold, drop = TRUE)) {
      predictions <- fit(keep_rows(rows, -held))
      new <- predictions(keep_rows(rows, held))
      for (name in names(new)) found[[name]][held] <- new[[name]]
      if (k > 1) next
      again <- tryCatch(suppressWarnings(predictions(probe, FALSE)), error = function(e) NULL)
      probed <<- c(probed, list(again$score))
    }
    replace(rows, "x", list(found))
  })
  each_cv(input, held_out, new_probe(probed, probe, length(probed) - 1), conf.level)
}

bootstrap_learner <- function(input, fit, repeats, conf.level) {
  unit <- fold_units(input)
  drawn <- replicate(repeats, tabulate(sample.int(max(unit), replace = TRUE), max(unit))[unit],
                     simplify = FALSE)
  samples <- lapply(drawn, function(copies) {
    list(copies = copies, x = fit(keep_rows(input, rep(seq_along(unit), copies)))(input))
  })
  held_out <- Map(function(sample, fold) {
    rows <- keep_rows(replace(input, "x", list(sample$x)), sample$copies == 0)
    replace(rows, "fold", list(rep(fold, rows$rows)))
  }, samples, seq_along(samples))
  probe <- spread_rows(input$rows, most_probed_rows)
  probed <- lapply(head(samples, 50), function(sample) sample$x$score[probe])
  each_cv(input, held_out, new_probe(probed, keep_rows(input, probe), 1), conf.level,
          list(rows = replace(input, "x", list(fit(input)(input))), samples = samples))
}

# Repeats tell rows apart by their numbers, so a row that stands for several is copied.
without_counts <- function(input, repeats) {
  if (repeats == 1) return(input)
  if (total_rows(input) * repeats > most_resampled_rows) {
    abort("The rows times `repeats` must be at most ", format_count(most_resampled_rows), ". So ",
          "many rows need no repeats.")
  }
  if (is.null(input$counts)) return(input)
  replace(keep_rows(input, rep(seq_len(input$rows), input$counts)), "counts", NULL)
}

# Some learners take missing predictors, so `na.rm` drops such rows only if one fit fails on them.
scorable_rows <- function(input, fit) {
  if (!input$na.rm) return(input)
  columns <- input$x
  if (!is.null(input$formula)) {
    used <- all.vars(terms(input$formula, data = input$table, simplify = TRUE)[[3]])
    columns <- input$table[input$origin, names(input$table) %in% used, drop = FALSE]
  }
  if (!anyNA(columns, recursive = TRUE)) return(input)
  gaps <- !complete.cases(columns)
  scores <- tryCatch(suppressWarnings(with_fixed_seed(fit(input)(keep_rows(input, gaps), FALSE))),
                     error = function(e) NULL)
  if (!is.null(scores)) return(input)
  if (all(gaps)) abort("Every row lacks a predictor. Leave out the empty ones.")
  dropped <- input$dropped + sum(input$counts[gaps] %||% gaps)
  replace(keep_rows(input, !gaps), "dropped", dropped)
}

is_fold_count <- function(folds, data) {
  if (any(all.vars(folds$expression) %in% c(names(data), colnames(data)))) return(FALSE)
  value <- with_context(folds$value(), "Cannot evaluate `folds`")
  length(value) <= 1 && !(is.character(value) && isTRUE(value %in% names(data)))
}

check_fold_count <- function(folds, input) {
  folds <- check_whole(folds, "folds", 2)
  clustered <- !is.null(input$extra[["cluster"]])
  most <- if (clustered) max(fold_units(input)) else rarer_rows(input)
  if (folds > most) {
    abort("`folds` is ", folds, ", but ",
          if (clustered) "there are only " else "the rarer class has ",
          counted(most, if (clustered) "cluster" else "row"), ". Lower it.")
  }
  folds
}

with_given_folds <- function(input) {
  input$fold <- long_digits(plain_values(input$extra[["folds"]]))
  if (length(unique(input$fold)) < 2) abort("`folds` has one value. Give at least two folds.")
  if (!is.null(input$extra[["cluster"]]) && !is_nested(fold_units(input), input$fold)) {
    abort("`folds` split the rows of a `cluster`, which flatters the AUC. Keep a cluster in one ",
          "fold, or give a number of folds.")
  }
  input
}
