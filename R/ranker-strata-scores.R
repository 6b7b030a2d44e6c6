# The scores on which a model's strata are cut. What is "scored" has the `model`; the `tally` to
# cut, and perhaps another, `own`, to count; what kind of `scores` those are; and for times to an
# event, the `follow_up` of all subjects, with their scores as its `x`.

scored_by_model <- function(fit, data, env, ..., .held_out, .fixed) {
  if (missing(data)) abort("`data` is missing. A model keeps no copy of its training rows.")
  input <- check_labelled(model_input(fit, data, "data", env, ...), "data")
  if (inherits(fit, "rocrank_score")) return(scored_rows(fit, input, "given"))
  if (.held_out) return(scored_rows(fit, input, "held-out"))
  if (could_be_same_subjects(fit, input)) return(scored_rows(fit, input, "training"))
  # A rule in words must be counted on the rows that meet it, and so must a few large groups.
  own <- if (.fixed || is_piecewise_constant(fit) || has_few_scores(fit, input)) {
    scored_rows(fit, input, "training")
  }
  if (could_be_training_rows(fit, input, own$tally)) {
    if (.fixed) return(own)
    if (could_be_training_weights(fit, input)) return(scored_out_of_fold(fit, input, own))
    message("`data` does not have the weights that the model was fitted with, so it is cut on the ",
            "model's own scores, which flatter the rates. Give the same `weights`",
            if (!is.null(input$follow_up)) " and `censoring_by`", ".")
    return(own %||% scored_rows(fit, input, "training"))
  }
  if (!.fixed) {
    message("`data` is not the model's training rows, as its counts differ, so it is cut on the ",
            "model's own scores, as with `held_out = TRUE`. Any training rows in it flatter the ",
            "rates.")
  }
  scored_rows(fit, input, "held-out")
}

scored_rows <- function(fit, input, kind, scores = rule_scores(fit, input$x, input$threads)) {
  follow_up <- input$follow_up
  if (!is.null(follow_up)) follow_up$x <- subject_scores(fit, input, scores)
  list(model = fit, tally = tally_known(scores, input), scores = kind, follow_up = follow_up)
}

# The folds are fixed, so that strata do not move with the seed.
scored_out_of_fold <- function(fit, input, own) {
  folds <- min(5, rarer_rows(input))
  if (folds < 2) abort("`data` needs at least 2 rows of each class for out-of-fold scores.")
  input$fixed_folds <- TRUE
  input <- with_folds(input, folds)
  scores <- out_of_fold(input, function(training, columns) {
    rule_scores(replace(fit, "rule", list(refit_rule(fit, training))), columns, input$threads)
  })
  if (is.null(own)) return(scored_rows(fit, input, "out-of-fold", scores))
  list(model = fit, tally = tally_known(nearest_of(scores, rev(own$tally$score)), input),
       own = own$tally, scores = "out-of-fold", follow_up = own$follow_up)
}

# A model knows its training rows of each class; if piecewise constant, of each stratum too.
could_be_training_rows <- function(fit, input, own) {
  counts <- function(tally) as.double(c(positive_rows(tally), negative_rows(tally)))
  all(class_rows(input)[1:2] == fit$rows[1:2]) &&
    (!is_piecewise_constant(fit) || identical(counts(own), counts(fit$strata$tally)))
}

# At another horizon the classes differ, and a refit would be another model.
could_be_same_subjects <- function(fit, input) {
  risks <- fit$strata$risks
  isTRUE(input[["horizon"]] != risks$horizon) && total_rows(input$follow_up) == sum(risks$table$n)
}

# Other weights would give the fold models another scale than the model's. A model that counted only
# some of its rows knows just whether it had weights.
could_be_training_weights <- function(fit, input) {
  known <- fit$strata$tally
  given <- tally_known(double(input$rows), input)
  if (any(tally_class_rows(known)[1:2] != fit$rows[1:2])) {
    return(is.null(known$weighted) == is.null(given$weighted))
  }
  isTRUE(all.equal(positive_share(known), positive_share(given)))
}

# A cut between two steps that the model lacks would make a stratum that no row can reach.
nearest_of <- function(scores, steps) {
  steps[findInterval(scores, (head(steps, -1) + steps[-1]) / 2) + 1]
}
