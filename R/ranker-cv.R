#' Cross-validate a learner
#'
#' Fits a learner once for each fold, without that fold's rows, and scores them. Whatever the
#' learner tunes, it tunes again inside each fit, so no score has seen its own label.
#'
#' @param learner A function such as `ranker_boost`, or its name, such as `"boost"`. Your own
#'   function is called with a formula and a data frame, or with a data frame and a label, as
#'   `ranker_cv()` was; the label is logical. Any `weights` or `counts` are passed by those names.
#'   It returns a model with a `predict()` method, or a function of new rows.
#' @param formula,data A formula `label ~ predictors` and a data frame; or the predictors and the
#'   label, which may be named `x` and `label`.
#' @param folds A whole number of random folds, each with the same share of positives; or each row's
#'   fold, looked up in `data` first. Give folds to keep a patient's or a month's rows together.
#' @param ... `subset`, `weights`, `counts`, `positive`, `na.rm` and `threads` (see
#'   [rocrank-arguments]), and any argument of the learner.
#' @return A list of class `rocrank_cv`, with `print()` and `plot()` methods:
#'
#' * `auc`: the mean of the folds' AUCs. Pooling the scores would compare those of different fits,
#'   which biases the AUC downward.
#' * `folds`: a data frame with each `fold`, its `n`, `positives`, `auc`, `conf.low` and
#'   `conf.high`. A fold that lacks a class has no AUC.
#' * `scores`, `label`, `fold`, `row`: each row's out-of-fold score, whether it is positive, its
#'   fold, and its place in `data`. With `counts`, a row is split among the random folds.
#' * `weights`, `counts`, `classes`, `dropped`: as given or found.
#' @examples
#' logistic <- function(formula, data) glm(formula, binomial, data)
#' ranker_cv(logistic, case ~ age + parity + spontaneous + induced, infert)
#' @export
ranker_cv <- function(learner, formula, data, folds = 5, ...) {
  learn <- check_learner(learner)
  settings <- learner_settings(...)
  ids <- deferred(folds)
  random <- is_fold_count(ids, if (!missing(data)) data)
  read <- ignoring(names(settings), learner_input)
  input <- read(formula, data, ..., .read = numbered_rows, .extra = if (!random) list(folds = ids))
  input <- if (random) {
    with_folds(input, check_fold_count(folds, input))
  } else {
    with_given_folds(input)
  }
  row <- input$x[[1]]
  input$x <- input$x[-1]
  scores <- out_of_fold(input, function(training, columns) {
    score_rows(fit_on(training, learn, settings), list2DF(columns), input$threads,
               "The learner's model")
  })
  new_cv(input, scores, row)
}

# The arguments that are the learner's own. The others are looked up in the data, so stay unread.
learner_settings <- function(..., x, label, subset, weights, counts, positive, direction, na.rm) {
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
  input$fold <- input$extra[["folds"]]
  if (length(unique(input$fold)) < 2) abort("`folds` has one value. Give at least two folds.")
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
  rows <- list(list2DF(input$x), is_positive(input))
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
    do.call(learn, c(rows, row_weights, settings)),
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

check_learner_takes <- function(learn, arguments) {
  taken <- names(formals(args(learn)))
  unknown <- arguments[is.na(pmatch(arguments, taken))]
  if (length(unknown) > 0 && !"..." %in% taken) {
    abort("`learner` has no argument ", listed(backticked(unknown)), ". Add it to the function, ",
          "or leave it out.")
  }
}

new_cv <- function(input, scores, row) {
  cv <- structure(
    list(auc = NA_real_, folds = NULL, scores = scores, label = is_positive(input),
         fold = input$fold,
         row = row, weights = input$weights, counts = input$counts, classes = input$classes,
         dropped = input$dropped),
    class = "rocrank_cv"
  )
  numbers <- vapply(fold_tallies(cv), function(tally) {
    rows <- tally_class_rows(tally)
    c(rows[[1]] + rows[[2]], rows[[1]], tally_auc_interval(tally))
  }, c(n = 0, positives = 0, auc = 0, conf.low = 0, conf.high = 0))
  cv$folds <- data.frame(fold = sort(unique(cv$fold)), t(numbers), row.names = NULL)
  lacking <- sum(is.na(cv$folds$auc))
  if (lacking == nrow(cv$folds)) abort("None of `folds` has both classes. Use larger folds.")
  if (lacking > 0) {
    warn("The mean AUC leaves out ", counted(lacking, "fold"), " with one class only.")
  }
  cv$auc <- mean(cv$folds$auc, na.rm = TRUE)
  cv
}

check_cv <- function(cv, name) {
  if (is.list(cv) && is.data.frame(cv$folds)) return(cv)
  abort("`", name, "` is damaged. Call ranker_cv() again.")
}

fold_tallies <- function(cv) {
  lapply(split(seq_along(cv$fold), match(cv$fold, sort(unique(cv$fold)))), function(rows) {
    tally_scores(cv$scores[rows], cv$label[rows], cv$weights[rows], cv$counts[rows])
  })
}

#' @export
print.rocrank_cv <- function(x, ...) {
  positives <- sum(x$folds$positives)
  cat("Cross-validation in ", counted(nrow(x$folds), "fold"), "\n",
      describe_class_rows(c(positives, sum(x$folds$n) - positives, x$dropped), x$classes,
                          x$weights),
      sprintf("\nAUC %.3f on held-out rows, the mean over the folds\n\n", x$auc), sep = "")
  print(head(x$folds, 20), digits = 3, row.names = FALSE)
  print_more(nrow(x$folds) - 20, "fold")
  invisible(x)
}
