#' Cross-validate a learner
#'
#' Fits a learner once for each fold, without that fold's rows, and scores them. Whatever the
#' learner tunes, it tunes again inside each fit, so no score has seen its own label.
#'
#' @param learner A function such as `ranker_boost`, or its name, such as `"boost"`. Your own
#'   function is called with a formula and a data frame, or with a data frame and a label, as
#'   `ranker_cv()` was; the label is logical, or a `Surv` one for times to an event. Any
#'   `weights` or `counts` are passed by those names, and so are `horizon` and `threads` if it can
#'   take them. It returns a model with a `predict()` method, or a function of new rows.
#' @param formula,data A formula `label ~ predictors` and a data frame; or the predictors and the
#'   label, which may be named `x` and `label`. A pipe may put the data frame before `learner`.
#' @param folds A whole number of random folds, each with the same share of positives; or each row's
#'   fold, looked up in `data` first. Give folds to hold out a month or a centre at a time.
#' @param ... `subset`, `weights`, `counts`, `positive`, `horizon`, `na.rm` and `threads` (see
#'   [rocrank-arguments]), and any argument of the learner.
#' @param cluster `NULL`, or each row's subject, looked up in `data` first. A cluster's rows stay in
#'   one fold, and the interval allows for their likeness.
#' @param conf.level A number between 0 and 1, for the intervals.
#' @return A list of class `rocrank_cv`, with `print()`, `confint()` and `plot()` methods. It may
#'   stand for a score in [empirical_roc()] and the like, which then pool the out-of-fold scores.
#'
#' * `auc`: the mean of the folds' AUCs. Pooling the scores would compare those of different fits,
#'   which biases the AUC downward.
#' * `conf.int`: its interval.
#' * `folds`: a data frame with each `fold`, its `n`, `positives`, `auc`, `conf.low` and
#'   `conf.high`. A fold that lacks a class has no AUC.
#' * `scores`, `label`, `fold`, `row`: each row's out-of-fold score, whether it is positive, its
#'   fold, and its place in `data`. With `counts`, a row is split among the random folds.
#' * `weights`, `counts`, `classes`, `dropped`: as given or found.
#' @section The interval:
#' It is for the mean AUC that the folds' models have on new rows. Its variance is from each row's
#' influence on its fold's AUC (LeDell, Petersen and van der Laan 2015). That alone is too small if
#' the fits depend much on their rows, since each fold trains the others (Bates, Hastie and
#' Tibshirani 2024). So every fold's model also scores up to 2,000 rows, and the variance is raised
#' by the share of their ranks' variance that comes from the fitting, by the jackknife. It is at
#' most doubled. An interval of a pooled curve lacks this allowance, and warns where it would
#' be over a tenth.
#' @examples
#' logistic <- function(formula, data) glm(formula, binomial, data)
#' ranker_cv(logistic, case ~ age + parity + spontaneous + induced, infert)
#' @export
ranker_cv <- function(learner, formula, data, folds = 5, ..., cluster = NULL, conf.level = 0.95) {
  # As in data |> ranker_cv(learner, formula).
  if (!missing(learner) && is.data.frame(learner) && !missing(formula) && !missing(data)) {
    given <- if (inherits(data, "formula")) list(formula, data) else list(data, formula)
    data <- learner
    learner <- given[[1]]
    formula <- given[[2]]
  }
  learn <- check_learner(learner)
  conf.level <- check_conf_level(conf.level)
  settings <- learner_settings(...)
  if (!any(c("threads", "...") %in% names(formals(args(learn))))) settings$threads <- NULL
  ids <- deferred(folds)
  random <- is_fold_count(ids, if (!missing(data)) data_of(formula, data))
  read <- ignoring(names(settings), learner_input)
  known <- read(formula, data, ..., .read = numbered_rows,
                .extra = c(list(cluster = deferred(cluster)), if (!random) list(folds = ids)))
  input <- every_subject(known)
  input <- if (random) {
    with_cv_folds(input, check_fold_count(folds, input))
  } else {
    with_given_folds(input)
  }
  input$extra$row <- input$x[[1]]
  input$x <- input$x[-1]
  probe <- spread_rows(input$rows, most_probed_rows)
  probed <- list()
  scores <- out_of_fold(input, function(training, columns) {
    model <- fit_on(training, learn, settings)
    score <- function(columns) {
      without_unseen_warning(score_rows(model, list2DF(columns), input$threads,
                                        "The learner's model"))
    }
    held_out <- score(columns)
    again <- tryCatch(suppressWarnings(score(take(input$x, probe))), error = function(e) NULL)
    probed <<- c(probed, list(again))
    held_out
  })
  input$extra[c("score", "fold")] <- list(scores, input$fold)
  new_cv(known_subjects(input), fit_instability(probed, keep_rows(input, probe)), conf.level)
}

# A learner of times to an event gets the censored rows too. Until then they count as negatives.
every_subject <- function(input) {
  subjects <- input$follow_up
  if (is.null(subjects)) return(input)
  case <- subjects$outcome$status == 1L & subjects$outcome$time <= subjects$horizon
  c(subjects, list(bits = pack_bits(case), response = input$response))
}

known_subjects <- function(input) {
  if (is.null(input[["outcome"]])) return(input)
  suppressWarnings(at_horizon(input), classes = "rocrank_warning")
}

# The arguments that are the learner's own. The others are looked up in the data, so stay unread.
learner_settings <- function(..., x, label, subset, weights, counts, positive, direction, na.rm,
                             horizon, censoring_by) {
  settings <- with_context(list(...), "Cannot evaluate an argument of the learner")
  if (sum(nzchar(names(settings))) < length(settings)) abort("Name each argument of the learner.")
  settings
}

# A function that calls `f` with its arguments still unevaluated, less the learner's own.
ignoring <- function(names, f) {
  pass_on <- function(...) f(...)
  names <- setdiff(names, "threads")
  formals(pass_on) <- c(formals(pass_on), setNames(vector("list", length(names)), names))
  pass_on
}

is_fold_count <- function(folds, data) {
  if (any(all.vars(folds$expression) %in% c(names(data), colnames(data)))) return(FALSE)
  value <- with_context(folds$value(), "Cannot evaluate `folds`")
  length(value) <= 1 && !(is.character(value) && isTRUE(value %in% names(data)))
}

check_fold_count <- function(folds, input) {
  folds <- check_whole(folds, "folds", 2)
  rarer <- rarer_rows(input)
  if (folds > rarer) {
    abort("`folds` is ", folds, ", but the rarer class has ", counted(rarer, "row"), ". Each fold ",
          "needs both classes.")
  }
  folds
}

with_given_folds <- function(input) {
  input$fold <- long_digits(plain_values(input$extra[["folds"]]))
  if (length(unique(input$fold)) < 2) abort("`folds` has one value. Give at least two folds.")
  cluster <- input$extra[["cluster"]]
  if (!is.null(cluster) && !is_nested(group_codes(cluster, "cluster")$code, input$fold)) {
    abort("`folds` part the rows of a `cluster`, which flatters the AUC. Keep each cluster in one ",
          "fold, or give a number of folds.")
  }
  input
}

# The columns as given, after a first one with each row's number.
numbered_rows <- function(x, label, ...) {
  input <- read_rows(x, label, ..., .name = "x", .check = function(x, label) {
    c(list(row = seq_len(NROW(label))), as_columns(x, "x"))
  })
  if (input$direction != "higher") abort("`direction` does not apply to a learner. Set `positive`.")
  input$source <- NULL
  input
}

fit_on <- function(input, learn, settings) {
  rows <- list(list2DF(input$x), learner_label(input))
  row_weights <- Filter(Negate(is.null), list(weights = input$weights, counts = input$counts))
  check_learner_takes(learn, names(c(row_weights, settings)))
  if (!is.null(input$response)) {
    label <- tail(make.unique(c(names(input$x), input$label_name)), 1)
    rows[[1]][[label]] <- rows[[2]]
    # glm() and its like look for `weights` in the formula's environment.
    env <- list2env(row_weights, parent = globalenv())
    rows <- list(as.formula(call("~", as.name(label), quote(.)), env), rows[[1]])
  }
  withCallingHandlers(
    do.call(learn, c(rows, row_weights, settings, timed_arguments(input, learn))),
    rocrank_one_class = function(e) {
      abort("One of `folds` holds all the rows of a class. Spread them.")
    },
    error = function(e) {
      if (inherits(e, "rocrank_error")) return()
      # R's own messages may spell out the whole of an argument.
      abort("The learner failed on a fold: ", toString(conditionMessage(e), width = 300))
    }
  )
}

learner_label <- function(input) {
  outcome <- input[["outcome"]]
  if (is.null(outcome)) return(is_positive(input))
  if (input$cause == "event" && all(outcome$status < 2)) {
    return(new_surv(outcome$time, outcome$status == 1L))
  }
  causes <- make.unique(c(input$cause, "censored", "other"))[c(2, 1, 3)]
  new_surv(outcome$time, factor(outcome$status, 0:2, causes))
}

# Those that the learner can take.
timed_arguments <- function(input, learn) {
  if (is.null(input[["outcome"]])) return(NULL)
  named <- input$cause != "event" || any(input$outcome$status == 2L)
  known <- Filter(Negate(is.null), list(horizon = input$horizon, positive = if (named) input$cause,
                                        censoring_by = input$extra[["censoring_by"]]))
  taken <- names(formals(args(learn)))
  if ("..." %in% taken) known else known[names(known) %in% taken]
}

check_learner_takes <- function(learn, arguments) {
  taken <- names(formals(args(learn)))
  unknown <- arguments[is.na(pmatch(arguments, taken))]
  if (length(unknown) > 0 && !"..." %in% taken) {
    abort("`learner` has no argument ", listed(backticked(unknown)), ". Add it to the function, ",
          "or leave it out.")
  }
}
