# The scores on which a model's strata are cut, or its probabilities fitted. What is "scored" has
# the `model`; the `tally` to cut, and perhaps another, `own`, to count; what kind of `scores` those
# are; and for times to an event, the `follow_up` of all subjects, with their scores as its `x`.

# As model_input(). At another horizon than the model's, `as_trained` has the rows at that one.
labelled_input <- function(fit, data, env, ..., cluster = NULL) {
  if (missing(data)) abort("`data` is missing. A model keeps no copy of its training rows.")
  extra <- deferred_all(cluster)
  input <- check_labelled(model_input(fit, data, "data", env, ..., .extra = extra), "data")
  trained <- cut_model(fit)$strata$risks$horizon
  if (isTRUE(input[["horizon"]] != trained)) {
    read <- function(..., horizon) {
      model_input(fit, data, "data", env, ..., horizon = trained, .extra = extra)
    }
    input$as_trained <- tryCatch(read(...), rocrank_error = function(e) NULL)
  }
  input
}

scored_by_model <- function(fit, input, held_out, fixed) {
  if (inherits(fit, "rocrank_score")) return(scored_rows(fit, input, "given"))
  # Grades are cut on a fixed scale, so they count the rows as the model scores them.
  if (fixed) {
    origin <- row_origin(fit, input$as_trained %||% input, held_out)
    if (origin %in% c("training", "mixture")) check_training_weights(fit, input, FALSE)
    scored <- scored_rows(fit, input, if (origin == "held-out") origin else "training")
    if (origin == "training" && fit$held_out && is.null(input$as_trained)) {
      scored$optimism <- max(tally_auc(scored$tally) - fit$auc, 0)
    }
    return(scored)
  }
  honest <- honest_scores(fit, input, held_out)
  few <- is_piecewise_constant(fit) || has_few_scores(fit, input)
  if (honest$kind != "out-of-fold" || !few) {
    return(scored_rows(fit, honest$input, honest$kind, honest$scores))
  }
  # A rule in words must be counted on the rows that meet it, and so must a few large groups. A cut
  # between two steps that the model lacks would make a stratum that no row can reach.
  own <- scored_rows(fit, input, "training")
  steps <- rev(own$tally$score)
  nearest <- steps[findInterval(honest$scores, (head(steps, -1) + steps[-1]) / 2) + 1]
  list(model = fit, tally = tally_known(nearest, honest$input), own = own$tally,
       scores = "out-of-fold", follow_up = own$follow_up)
}

scored_rows <- function(fit, input, kind, scores = rule_scores(fit, input$x, input$threads)) {
  follow_up <- input$follow_up
  if (!is.null(follow_up)) follow_up$x <- subject_scores(fit, input, scores)
  input$extra <- input$extra[names(input$extra) %in% c("cluster", "subject")]
  list(model = fit, tally = tally_rows(replace(input, "x", list(as.double(scores)))), scores = kind,
       follow_up = follow_up)
}

# Whether rows are "held-out", a model's "training" rows or nearly all of them, or a "mixture" that
# holds some. Where the model's sketch cannot tell, they are "unknown", unless `held_out` says so or
# they have the counts of the training rows.
row_origin <- function(fit, input, held_out = FALSE) {
  share <- training_share(fit, input$x)
  part <- class_rows(input)[1:2] / fit$rows[1:2]
  whole <- function(least) all(part <= 1, part >= least) && !isTRUE(fit$settings$imported)
  if (held_out && has_training_rows(fit, input$x)) {
    abort("`held_out` is TRUE, but `data` has rows that the model was trained on. Remove those ",
          "rows, or leave `held_out` out.")
  }
  if (held_out) return("held-out")
  same <- if (is.na(share)) whole(0.99) && fits_own_strata(fit, input) else share > 0.9
  if (same && whole(0.9)) return("training")
  if (is.na(share)) return("unknown")
  if (has_training_rows(fit, input$x)) "mixture" else "held-out"
}

# Training rows cannot outnumber those that the model counted in any of its strata.
fits_own_strata <- function(fit, input) {
  if (fit$strata$held_out) return(TRUE)
  tally <- tally_known(rule_scores(fit, input$x, input$threads), input)
  counts <- function(tally) c(positive_rows(tally), negative_rows(tally))
  all(counts(merge_runs(tally, ends_at(tally, fit$strata$cuts))) <= counts(fit$strata$tally))
}

# `scores` that do not flatter the model, of what `kind` they are, and the `input` that they are of.
honest_scores <- function(fit, input, held_out = FALSE) {
  rows <- input$as_trained %||% input
  origin <- if (inherits(fit, "rocrank_score")) "unknown" else row_origin(fit, rows, held_out)
  if (origin == "mixture") {
    abort("`data` has rows that the model was trained on, and its scores flatter those. Give only ",
          "new rows, or else all of the training rows with their own labels.")
  }
  if (origin != "training") {
    return(list(scores = rule_scores(fit, input$x, input$threads), input = input,
                kind = if (origin == "held-out") origin else "training"))
  }
  check_training_weights(fit, rows, same = TRUE)
  if (rarer_rows(rows) < 2) abort("`data` needs 2 rows of each class for out-of-fold scores.")
  rows <- with_folds(training_rows(rows), min(5, rarer_rows(rows)))
  scores <- out_of_fold(rows, function(training, columns) {
    if (!was_weighted(fit)) training$weights <- NULL
    rule_scores(replace(fit, "rule", list(refit_rule(fit, training))), columns, input$threads)
  })
  if (is.null(input$as_trained)) return(list(scores = scores, input = rows, kind = "out-of-fold"))
  list(scores = subject_scores(fit, rows, scores)[input$origin], input = input,
       kind = "out-of-fold")
}

was_weighted <- function(fit) !is.null(fit$strata$tally$weighted)

# Without its weights, a model's training rows stand for another population than the model does. A
# refit needs the `same` weights too, or its scores would have another scale.
check_training_weights <- function(fit, input, same) {
  if (!was_weighted(fit)) return()
  shares <- lapply(list(fit$strata$tally, tally_known(double(input$rows), input)), positive_share)
  if (is.null(input$weights) || (same && abs(qlogis(shares[[1]]) - qlogis(shares[[2]])) > 0.2)) {
    abort("`data` has the model's training rows, but not their weights. Give the same `weights`",
          if (!is.null(input$follow_up)) " and `censoring_by`", " as in the fit.")
  }
}
