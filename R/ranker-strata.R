# Strata are a piecewise constant model on top of another. Their rule has:
#
#   model   what is cut: a learner's model, or a bare score (see ranker-score.R)
#   cuts    the least score of `model` in each stratum but the last, from the top
#   rates   each stratum's rate of positives, which is its score

most_strata <- 100

#' Cut a model or a score into ordered strata
#'
#' Makes at most `k` strata whose rates of positives rise from the bottom one to the top: risk
#' grades, or segments of a list. Neighbours that are too small, or whose rates do not rise, are
#' merged.
#'
#' @param fit A model from any learner. Or a bare score: a vector, a formula `label ~ score`, or a
#'   tally.
#' @param data With a model or a formula, a data frame that has the label too. With a vector, the
#'   label of each row.
#' @param k A whole number up to 100: the most strata.
#' @param cut A string. `"auc"` finds the cuts with the highest AUC, `"quantile"` makes strata of
#'   equal size, and `"negatives"` gives them equal shares of the negatives.
#' @param min_share A number from 0 to 1: the least share of the rows, by weight, in a stratum.
#' @param ... `subset`, `weights`, `counts`, `na.rm` and `threads`, and for a bare score `positive`
#'   and `direction`: see [rocrank-arguments]. `label` gives the classes where `data` lacks them.
#' @param held_out Logical: `TRUE` if the model was fitted without the rows of `data`.
#' @return A model of class `rocrank_strata`, for [strata_table()],
#'   [predict()][predict.rocrank_ranker] and `plot()`. A row's score is its stratum's rate of
#'   positives. A missing bare score is predicted as `NA`.
#' @section Which rows are counted:
#' A model's scores on its own training rows flatter it. So, unless `held_out = TRUE`, the model is
#' fitted again on each four fifths of `data` and scores the other fifth. The cuts, the printed AUC
#' and the probabilities come from those out-of-fold scores, and so do the counts and rates of a
#' linear or boosted model. The strata of a histogram or tree are rules, and count the rows that
#' meet them. Cuts flatter the rows that chose them a little, so check them with
#' `strata_table(strata, newdata)`.
#'
#' Rows whose counts of each class differ from the model's are not its training rows. They are taken
#' as held out, with a message, and cut on the model's own scores. Other rows may happen to have the
#' same counts, so set `held_out = TRUE` for any validation set.
#' @section The best cuts:
#' The search for `"auc"` is exact. With dozens of strata pressed against `min_share` and very many
#' distinct scores it may stop early; it then warns, with the most AUC that it can have missed.
#' @examples
#' strata <- ranker_strata(case ~ spontaneous, infert, k = 3)
#' strata
#' plot(strata)
#'
#' ranker_strata(mtcars$wt, mtcars$am, k = 3, cut = "quantile", direction = "lower")
#' @export
ranker_strata <- function(fit, data, k = 5, cut = c("auc", "quantile", "negatives"),
                          min_share = 0.02, ..., held_out = FALSE) {
  if (missing(fit)) abort("`fit` is missing. Give a model or a score.")
  settings <- list(k = check_whole(k, "k", 1, most_strata),
                   cut = check_choice(cut, c("auc", "quantile", "negatives"), "cut"),
                   min_share = check_number(min_share, "min_share", 0, 1))
  held_out <- check_flag(held_out, "held_out")
  scored <- if (inherits(fit, "rocrank_ranker")) {
    scored_by_model(cut_model(check_model(fit)), data, parent.frame(), ..., .held_out = held_out)
  } else if (stands_for_rows(fit)) {
    scored_by_tally(fit, data, ...)
  } else {
    scored_bare(fit, data, ...)
  }
  settings$scores <- scored$scores
  new_strata(scored, settings)
}

# The model under some strata, or any other model itself.
cut_model <- function(fit) if (inherits(fit, "rocrank_strata")) fit$rule$model else fit

# `scored` has the `model`, the `tally` to cut, and perhaps another, `own`, to count.
new_strata <- function(scored, settings) {
  held_out <- settings$scores != "given"
  found <- cut_strata(scored$tally, held_out, settings$k, settings$cut, settings$min_share)
  if (found$shortfall > 0) {
    warn("The search for the best cuts stopped early, and may have missed up to ",
         format(found$shortfall, digits = 2), " of AUC. Lower `k` or `min_share` to finish it.")
  }
  recount <- !is.null(scored$own)
  if (recount) {
    found <- strata_at(scored$own, ends_at(scored$own, found$cuts), FALSE, settings$min_share)
  }
  rates <- strata_rates(found$tally)
  judged <- replace(merge_runs(scored$tally, ends_at(scored$tally, found$cuts)), "score",
                    list(rates))
  bare_model("strata", scored$model, list(model = scored$model, cuts = found$cuts, rates = rates),
             settings, auc = tally_auc(judged), held_out = held_out,
             calibration = if (recount) calibrate(judged, "rate") else list(scale = "identity"),
             strata = list(cuts = head(rates, -1), tally = found$tally, held_out = found$held_out),
             rows = tally_class_rows(scored$tally))
}

tally_class_rows <- function(tally) {
  c(positive = sum(positive_rows(tally)), negative = sum(negative_rows(tally)),
    dropped = tally$dropped)
}

scored_by_model <- function(fit, data, env, ..., .held_out) {
  if (missing(data)) abort("`data` is missing. A model keeps no copy of its training rows.")
  input <- check_labelled(model_input(fit, data, "data", env, ...), "data")
  bare <- inherits(fit, "rocrank_score")
  own_tally <- function() tally_known(rule_scores(fit, input$x, input$threads), input)
  # A rule in words must be counted on the rows that meet it.
  own <- if (is_piecewise_constant(fit)) own_tally()
  if (!bare && !.held_out && !could_be_training_rows(fit, input, own)) {
    message("`data` is not the model's training rows, as its counts differ, so it is cut on the ",
            "model's own scores, as with `held_out = TRUE`. Any training rows in it flatter the ",
            "rates.")
    .held_out <- TRUE
  }
  if (bare || .held_out) {
    return(list(model = fit, tally = own %||% own_tally(),
                scores = if (bare) "given" else "held-out"))
  }
  folds <- min(5, rarer_rows(input))
  if (folds < 2) abort("`data` needs at least 2 rows of each class for out-of-fold scores.")
  input <- with_folds(input, folds)
  scores <- out_of_fold(input, function(training, columns) {
    rule_scores(replace(fit, "rule", list(refit_rule(fit, training))), columns, input$threads)
  })
  if (!is.null(own)) scores <- nearest_of(scores, rev(own$score))
  list(model = fit, tally = tally_known(scores, input), own = own, scores = "out-of-fold")
}

# A model knows its training rows of each class; if piecewise constant, of each stratum too.
could_be_training_rows <- function(fit, input, own) {
  counts <- function(tally) as.double(c(positive_rows(tally), negative_rows(tally)))
  all(class_rows(input)[1:2] == fit$rows[1:2]) &&
    (is.null(own) || identical(counts(own), counts(fit$strata$tally)))
}

# A cut between two steps that the model lacks would make a stratum that no row can reach.
nearest_of <- function(scores, steps) {
  steps[findInterval(scores, (head(steps, -1) + steps[-1]) / 2) + 1]
}

#' @export
rule_scores.rocrank_strata <- function(fit, columns, threads) {
  fit$rule$rates[stratum_of(rule_scores(fit$rule$model, columns, threads), fit$rule$cuts)]
}

#' @export
check_rule.rocrank_strata <- function(fit) {
  rule <- fit$rule
  valid_model <- if (inherits(rule$model, "rocrank_score")) {
    isTRUE(rule$model$rule$sign %in% c(-1, 1)) && length(fit$encoder$names) == 1
  } else {
    is.list(check_model(rule$model))
  }
  all(valid_model, identical(rule$model$encoder, fit$encoder), is_descending(rule$cuts),
      is_descending(rule$rates), rule$rates >= 0, rule$rates <= 1,
      length(rule$rates) == length(rule$cuts) + 1, identical(fit$strata$cuts, head(rule$rates, -1)),
      isTRUE(fit$settings$scores %in% c("given", "held-out", "out-of-fold")))
}

#' @export
rule_importance.rocrank_strata <- function(fit) rule_importance(fit$rule$model)

#' @export
format_rules.rocrank_strata <- function(fit, cuts = fit$strata$cuts) {
  format_rules(fit$rule$model, fit$rule$cuts[match(cuts, fit$rule$rates)])
}

#' @export
print.rocrank_strata <- function(x, ...) {
  fit <- check_model(x, "x")
  source <- if (fit$settings$scores == "given") {
    "a score"
  } else {
    paste("a", fit$rule$model$learner, "model")
  }
  print_model_header(fit, paste(counted(length(fit$rule$rates), "stratum", "strata"), "of", source))
  if (fit$settings$scores == "out-of-fold") {
    cat("Cut on out-of-fold scores, and counted on",
        if (fit$strata$held_out) "those\n" else "the training rows\n")
  }
  cat("\n")
  print(strata_table(fit))
  invisible(x)
}
