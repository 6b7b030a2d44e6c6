# How ranker_cv() calls a learner, and reads its models.

# The arguments that are the learner's own. The others are looked up in the data, so stay unread.
learner_settings <- function(..., x, label, subset, weights, counts, positive, direction, na.rm,
                             horizon, censoring_by, threads) {
  settings <- with_context(list(...), "Cannot evaluate an argument of the learner")
  if (sum(nzchar(names(settings))) < length(settings)) abort("Name each argument of the learner.")
  settings
}

# A function that calls `f` with its arguments still unevaluated, less those of these names.
ignoring <- function(names, f) {
  pass_on <- function(...) f(...)
  formals(pass_on) <- c(formals(pass_on), setNames(vector("list", length(names)), names))
  pass_on
}

# An input of every subject, those censored early too, which count as negatives while folds are
# dealt. With a `formula`, `origin` is each row's place in its `table`, and `x` has all the table's
# plain columns, so that every formula gets the same folds.
resampled_rows <- function(x, label, ..., data = NULL) {
  formula <- formula_of(x, label)
  if (!is.null(formula)) {
    label <- formula_table(formula, data_of(x, label) %||% data)
    x <- replace(formula, 3, list(quote(.)))
    data <- NULL
  }
  plain <- function(x, label) {
    if (is.null(formula)) as_columns(x, "x") else as_columns(Filter(is.atomic, x), "data")
  }
  input <- read_rows(x, label, ..., data = data, .name = "x", .numbered = TRUE, .check = plain)
  dot <- names(input$source$values)
  if (input$direction != "higher") abort("`direction` does not apply to a learner. Set `positive`.")
  if (!is.null(input$follow_up)) {
    outcome <- input$follow_up$outcome
    case <- outcome$status == 1L & outcome$time <= input$horizon
    input <- c(input$follow_up, list(bits = pack_bits(case)))
  }
  input$source <- NULL
  if (is.null(formula)) input else c(input, as_given(formula, label, input, dot))
}

# The data as a data frame, with any variable that has a value a row but lies outside it.
formula_table <- function(formula, data) {
  data <- check_data(data)
  if (length(formula) != 3) abort("The formula needs the label on its left, as in label ~ x.")
  env <- if (is.environment(data)) data else environment(formula) %||% globalenv()
  rows <- NROW(evaluate_terms(list(formula[[2]]), data, env)[[1]])
  table <- if (is.data.frame(data)) as.data.frame(data) else list2DF(nrow = rows)
  columns <- if (is.list(data) && !is.data.frame(data)) data
  outside <- mget(setdiff(all.vars(formula), c(names(table), names(columns), ".")), env,
                  ifnotfound = list(NULL), inherits = TRUE)
  columns <- Filter(function(x) !is.function(x) && NROW(x) == rows, c(columns, outside))
  for (name in names(columns)) table[[name]] <- columns[[name]]
  table
}

# The user's formula and table. A dot must not take in the weights or the folds, and R's models take
# the last value of a label for the event.
as_given <- function(formula, table, input, dot) {
  label <- evaluate_terms(list(formula[[2]]), table, environment(formula))[[1]]
  positive <- is_positive(input)
  if (!inherits(label, "Surv") && (is.character(label) || is_labelled(label) ||
                                     min(xtfrm(label)[input$origin[positive]]) <
                                       max(xtfrm(label)[input$origin[!positive]]))) {
    if (!is.name(formula[[2]])) formula[[2]] <- as.name(input$label_name)
    table[[term_name(formula[[2]])]] <- replace(logical(nrow(table)), input$origin, positive)
  }
  if ("." %in% all.vars(formula[[3]])) table <- table[names(table) %in% c(all.vars(formula), dot)]
  kept <- !is.logical(table[[input$label_name]]) && is.factor(label)
  list(formula = formula, table = table, level = if (kept) input$classes[["positive"]])
}

# A function of training rows. It gives a function of new rows, which gives their `score`, and their
# `prob`, NA where the model has none. Only the first fit may send messages.
fitter <- function(input, learn, settings, threaded) {
  taken <- names(formals(args(learn)))
  ours <- any(vapply(learner_names(), function(name) identical(learn, check_learner(name)), NA))
  if (ours) taken <- c(taken, "cluster", "threads", "positive")
  # The dots of a user's function may lead to one of ours. Those of another package's do not.
  foreign <- environmentName(environment(learn)) %in% setdiff(loadedNamespaces(), "rocrank")
  if ("..." %in% taken && !foreign) {
    taken <- c(taken, "horizon", "censoring_by", if (!is.null(input[["outcome"]])) "positive",
               if (threaded) "threads")
  }
  passed <- names(c(Filter(length, input[c("weights", "counts")]), settings))
  unknown <- passed[is.na(pmatch(passed, taken))]
  if (length(unknown) > 0 && !"..." %in% taken) {
    abort("`learner` has no argument ", listed(backticked(unknown)), ". Add it to the function, ",
          "or leave it out.")
  }
  table_of <- function(rows) {
    if (is.null(input$formula)) list2DF(rows$x) else input$table[rows$origin, , drop = FALSE]
  }
  fits <- 0
  function(rows) {
    offered <- Filter(length, list(
      horizon = rows[["horizon"]], censoring_by = rows$extra[["censoring_by"]],
      positive = if (is.null(rows[["outcome"]])) input[["level"]] else event_name(rows),
      threads = rows$threads, cluster = rows$extra[["cluster"]]
    ))
    named <- c(Filter(length, rows[c("weights", "counts")]), settings,
               offered[names(offered) %in% taken])
    first <- if (is.null(input$formula)) list(table_of(rows), learner_label(rows)) else
      list(input$formula, table_of(rows))
    model <- call_learner(learn, first, named, quiet = (fits <<- fits + 1) > 1)
    function(new, risks = TRUE) {
      table <- table_of(new)
      without_unseen_warning({
        score <- score_rows(model, table, new$threads, "The learner's model")
        list(score = score, prob = if (risks) model_risks(model, table, score, new[["horizon"]]))
      })
    }
  }
}

# glm() looks for `weights` in the formula's environment, and survfit() looks for the data there.
call_learner <- function(learn, first, named, quiet) {
  if (inherits(first[[1]], "formula")) {
    scope <- c(setNames(first[2], c(names(formals(args(learn)))[-1], "data")[1]),
               named[intersect(c("weights", "counts"), names(named))])
    environment(first[[1]]) <- list2env(scope[names(scope) != "..."],
                                        parent = environment(first[[1]]) %||% globalenv())
  }
  withCallingHandlers(
    do.call(learn, c(first, named)),
    message = function(m) if (quiet) tryInvokeRestart("muffleMessage"),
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

event_name <- function(rows) if (rows$cause != "event" || any(rows$outcome$status == 2L)) rows$cause

learner_label <- function(rows) {
  outcome <- rows[["outcome"]]
  if (is.null(outcome)) return(is_positive(rows))
  if (is.null(event_name(rows))) return(new_surv(outcome$time, outcome$status == 1L))
  causes <- make.unique(c(rows$cause, "censored", "other"))[c(2, 1, 3)]
  new_surv(outcome$time, factor(outcome$status, 0:2, causes))
}

# Each row's probability of being positive, or of an event by the horizon.
model_risks <- function(model, rows, score, horizon) {
  risks <- tryCatch(if (inherits(model, c("rocrank_ranker", "lrm", "glm"))) {
    score_rows(model, rows, 1L, "The learner's model", "prob")
  } else if (inherits(model, "survreg")) {
    survival::psurvreg(horizon, -score, model$scale, model$dist, model$parms)
  } else if (inherits(model, "cph")) {
    1 - rms::survest(model, rows, times = horizon, se.fit = FALSE)$surv
  } else if (inherits(model, "coxph")) {
    stratified <- !is.null(attr(terms(model), "specials")$strata)
    hazard_ratio <- if (stratified) 1 else exp(score - score[1])
    curves <- survival::survfit(model, if (stratified) rows else rows[1, ], se.fit = FALSE)
    1 - c(summary(curves, times = horizon, extend = TRUE)$surv)^hazard_ratio
  } else {
    score
  }, error = function(e) NULL)
  if (length(risks) == length(score) && is_rate(c(risks))) as.double(risks) else NA * score
}
