# The learners by name, and the adapter for users' own models.

# The learner NAME is the function ranker_NAME().
learner_names <- function() c("boost", "histogram", "linear", "scorecard", "tree")

# A learner's function, from its name or as it stands.
check_learner <- function(learner) {
  if (missing(learner)) abort("`learner` is missing. Give one such as `ranker_boost`.")
  if (is.function(learner)) return(learner)
  if (is.character(learner)) learner <- sub("^ranker_", "", learner)
  get(paste0("ranker_", check_choice(learner, learner_names(), "learner")), topenv())
}

# Such a model scores a row with an estimate of its rate, and each of its scores is a stratum.
is_piecewise_constant <- function(fit) fit$learner %in% c("histogram", "tree", "strata")

# A double for each of `rows`, from one of our models, any model with a predict() method, or a
# function of rows. `name` says in a message what the model is, as in "`model`". With
# type = "prob", our models and a glm give probabilities; any other gives what it always does.
score_rows <- function(model, rows, threads, name, type = "score") {
  if (inherits(model, "rocrank_ranker")) {
    # Unlike predict(), this ranks a row with a wild value too, so that no row escapes judgement.
    fit <- check_model(model)
    return(from_scores(fit, model_scores(fit, rows, threads), type))
  }
  if (!is.function(model) && !is.object(model)) {
    abort(name, " must be a function of new rows, or have a predict() method, but is ",
          describe(model), ".")
  }
  scores <- with_context(user_predictions(model, rows, type), name, " failed")
  if (is.data.frame(scores) && length(scores) == 1) scores <- scores[[1]]
  if (!(is.numeric(scores) || is.logical(scores)) || length(scores) != NROW(rows)) {
    abort(name, " must give a number for each of ", counted(NROW(rows), "row"), ", not ",
          describe(scores), ".")
  }
  if (anyNA(scores)) {
    abort(name, " gave ", counted(sum(is.na(scores)), "missing score"), " for ",
          counted(NROW(rows), "row"), ". If predictors are missing, fill them in or drop those ",
          "rows.")
  }
  as.double(scores)
}

user_predictions <- function(model, rows, type) {
  if (is.function(model)) return(model(rows))
  # A parametric survival model predicts a time, and a longer one is a lower risk.
  if (inherits(model, "survreg")) return(-predict(model, as.data.frame(rows), type = "lp"))
  if (inherits(model, "lrm")) {
    return(predict(model, rows, type = if (type == "prob") "fitted" else "lp"))
  }
  if (!inherits(model, "glm")) return(predict(model, rows))
  predict(model, as.data.frame(rows), type = if (type == "prob") "response" else "link")
}
