# Strata are a piecewise constant model on top of another. Their rule has:
#
#   model   what is cut: a learner's model, or a bare score (see ranker-score.R)
#   cuts    the least score of `model` in each stratum but the last, from the top
#   rates   each stratum's score: its rate of positives, or on a fixed scale its mean probability

most_strata <- 100

#' Cut a model or a score into ordered strata
#'
#' Makes at most `k` strata whose rates of positives rise from the bottom one to the top: risk
#' grades, or segments of a list. Neighbours that are too small, or whose rates do not rise, are
#' merged. With `breaks`, `points` or `prob`, the strata are instead the grades of a fixed scale.
#'
#' @param fit A model from any learner. Or a bare score: a vector, a formula `label ~ score`, or a
#'   tally. Or the names of grades that exist already, in a vector or a formula `label ~ grade`.
#' @param data With a model or a formula, a data frame that has the label too. With a vector, the
#'   label of each row.
#' @param k A whole number up to 100: the most strata.
#' @param cut A string. `"auc"` finds the cuts with the highest AUC, `"quantile"` makes strata of
#'   equal size, and `"negatives"` gives them equal shares of the negatives.
#' @param min_share A number from 0 to 1: the least share of the rows, by weight, in a stratum.
#' @param ... `subset`, `weights`, `counts`, `cluster`, `horizon`, `na.rm` and `threads`, and for a
#'   bare score `positive` and `direction`: see [rocrank-arguments]. `label` gives the classes where
#'   `data` lacks them.
#' @param held_out Logical: `TRUE` if the model was fitted without the rows of `data`. It is
#'   needed only where the model cannot tell, as for a card from a table.
#' @param breaks `NULL`, or up to 99 probabilities, each the least of a grade.
#' @param points `NULL`, or up to 99 whole numbers, each the least points of a grade. They cut a
#'   scorecard, or a bare score of whole points with `direction = "lower"`.
#' @param labels `NULL`, or a character vector with a name for each stratum. The names go in the
#'   order of `breaks` or `points`, and otherwise from the bottom stratum, which is the safest, up.
#' @param prob `NULL`, or a numeric vector with each grade's probability, as a master scale sets it.
#'   Name it by the grades, or give it in the order of `labels`.
#' @return A model of class `rocrank_strata`, for [strata_table()],
#'   [predict()][predict.rocrank_ranker] and `plot()`. A row's score is its stratum's rate of
#'   positives. A missing bare score is predicted as `NA`.
#' @section A fixed scale:
#' With `breaks`, a row's grade is the band that holds the model's probability, or the bare score,
#' which must then be one. With `points` it is the band that holds its points. Grades that exist
#' already need no cuts: give their `labels`, or `prob` named by them.
#'
#' Grades are never merged or reordered, even if they are empty or their rates do not rise. They
#' count the rows of `data` as the model scores them. A grade's score is its `prob`, or else the
#' mean probability of its rows. Where the rows have none, a rising logistic curve is fitted to
#' `data`. [strata_table()] backtests the grades on new rows.
#' @section Which rows are counted:
#' A model's scores on its own training rows flatter it. A model recognises those rows, and is then
#' fitted again on each four fifths of `data` to score the other fifth. The cuts, the printed AUC
#' and the probabilities come from those out-of-fold scores, and so do the counts and rates of a
#' linear or boosted model. The strata of a histogram or tree are rules, and count the rows that
#' meet them. Cuts flatter the rows that chose them a little, so check them with
#' `strata_table(strata, newdata)`.
#'
#' Training rows are refused without the `weights` of the fit. Except for a fixed scale, they are
#' also refused if they are mixed with new rows, or are under nine tenths of all.
#'
#' After [ranker_calibrate()], the two classes of `data` are weighted to the model's new rate. So
#' grades that are cut on an undersampled table have the shares and rates of the whole population.
#' @section The best cuts:
#' The search for `"auc"` is exact. With dozens of strata pressed against `min_share` and very many
#' distinct scores it may stop early; it then warns, with the most AUC that it can have missed. On
#' out-of-fold scores it seeks the AUC that their calibrated probabilities expect, since the labels'
#' own best cuts jump about when the scores change a little.
#' @examples
#' strata <- ranker_strata(case ~ spontaneous, infert, k = 3)
#' strata
#' plot(strata)
#'
#' ranker_strata(mtcars$wt, mtcars$am, k = 3, cut = "quantile", direction = "lower")
#'
#' card <- ranker_scorecard(case ~ spontaneous + induced + parity, infert)
#' ranker_strata(card, infert, breaks = c(0.2, 0.4, 0.6))
#' ranker_strata(card, infert, points = c(530, 500), labels = c("A", "B", "C"))
#'
#' rated <- transform(infert, grade = c("A", "B", "C")[spontaneous + 1])
#' ranker_strata(case ~ grade, rated, prob = c(A = 0.2, B = 0.4, C = 0.7))
#' @export
ranker_strata <- function(fit, data, k = 5, cut = c("auc", "quantile", "negatives"),
                          min_share = 0.02, ..., held_out = FALSE, breaks = NULL, points = NULL,
                          labels = NULL, prob = NULL) {
  if (missing(fit)) abort("`fit` is missing. Give a model or a score.")
  free <- !all(missing(k), missing(cut), missing(min_share))
  modelled <- inherits(fit, "rocrank_ranker")
  scale <- grade_scale(breaks, points, labels, prob, bare = !modelled && !free)
  if (!is.null(scale) && free) {
    abort("`breaks`, `points` and `prob` fix the strata, so they do not go with `k`, `cut` or ",
          "`min_share`.")
  }
  settings <- scale %||% list(k = check_whole(k, "k", 1, most_strata),
                              cut = check_choice(cut, c("auc", "quantile", "negatives"), "cut"),
                              min_share = check_number(min_share, "min_share", 0, 1),
                              labels = labels)
  held_out <- check_flag(held_out, "held_out")
  scored <- if (modelled) {
    model <- model_to_cut(check_model(fit), !is.null(scale))
    scored_by_model(model, labelled_input(model, data, parent.frame(), ...), held_out,
                    !is.null(scale))
  } else if (stands_for_rows(fit)) {
    if (isTRUE(scale$exist)) abort("Grades that exist already need their rows, not a tally.")
    scored_by_tally(fit, data, ...)
  } else {
    scored_bare(fit, data, ..., .grades = if (isTRUE(scale$exist)) scale$labels)
  }
  if (scored$scores == "given" && is.null(scale$exist)) {
    direction <- if (scored$model$rule$sign > 0) "higher" else "lower"
    hint_direction(list(replace(scored$tally, "direction", direction)), scored$model$encoder$names)
  }
  settings$scores <- scored$scores
  # The strata of a recalibrated model are for its rate, unless they are for another horizon.
  rate <- if (modelled && identical(scored$follow_up$horizon %||% fit[["horizon"]],
                                    fit[["horizon"]])) fit$calibration$prevalence
  counted <- if (is.null(scored$follow_up)) intersect(c("tally", "own"), names(scored))
  scored[counted] <- lapply(scored[counted], at_rate, rate)
  strata <- if (is.null(scale)) new_strata(scored, settings) else new_grades(scored, settings)
  if (is.null(scale) && !is.null(rate)) return(at_prevalence(strata, rate))
  strata$calibration$prevalence <- rate
  strata
}

# The model under some strata, or any other model itself.
cut_model <- function(fit) if (inherits(fit, "rocrank_strata")) fit$rule$model else fit

# Other strata can be moved to a prevalence after the cut, but grades are cut on the probabilities.
model_to_cut <- function(fit, fixed) {
  model <- cut_model(fit)
  prevalence <- fit$calibration$prevalence
  moved <- !is.null(prevalence) && !identical(prevalence, model$calibration$prevalence)
  if (moved && (fixed || !identical(fit[["horizon"]], model[["horizon"]]))) {
    abort("These strata were recalibrated after they were cut, and new ones would lose that. Cut ",
          "the model or score itself, with ranker_calibrate() before or after.")
  }
  model
}

new_strata <- function(scored, settings) {
  held_out <- settings$scores %in% c("held-out", "out-of-fold")
  recount <- !is.null(scored$own)
  guide <- if (settings$scores == "out-of-fold" && !recount) calibrate(scored$tally, "score")
  found <- cut_strata(scored$tally, held_out, settings$k, settings$cut, settings$min_share, guide)
  if (found$shortfall > 0) {
    warn("The search for the best cuts stopped early, and may have missed up to ",
         format(found$shortfall, digits = 2), " of AUC. Lower `k` or `min_share` to finish it.")
  }
  if (recount) {
    found <- strata_at(scored$own, ends_at(scored$own, found$cuts), FALSE, settings$min_share)
  }
  if (length(found$cuts) == 0 && settings$k > 1 && settings$cut == "auc" &&
        isTRUE(tally_auc_interval(scored$tally)[[2]] > 0.5)) {
    message("There is one stratum, as any other would hold less than `min_share` of the rows. ",
            "Lower it to get more.")
  }
  rates <- strata_rates(found$tally)
  judged <- replace(merge_runs(scored$tally, ends_at(scored$tally, found$cuts)), "score",
                    list(rates))
  strata_model(scored, settings, found$cuts, rates, found$tally, found$held_out,
               auc = tally_auc(judged),
               calibration = if (recount) calibrate(judged, "rate") else own_rates(judged))
}

# `tally` has a row a stratum, and `unseen` says whether it counts held-out rows.
strata_model <- function(scored, settings, cuts, rates, tally, unseen, ...) {
  follow_up <- scored$follow_up
  risks <- if (!is.null(follow_up)) strata_risks(follow_up, follow_up$x, cuts)
  if (!is.null(settings$k) && is_descending(risks$table$risk)) rates <- risks$table$risk
  strata <- list(cuts = head(rates, -1), tally = without_rows(tally), held_out = unseen)
  # Training rows whose clusters are not given again have those that the fit found.
  strata$effect <- cluster_effect(tally) %||% if (settings$scores != "held-out") {
    found <- scored$model$strata$effect$auc
    if (!is.null(found)) list(rates = found, auc = found)
  }
  strata$risks <- risks
  strata$labels <- check_labels(settings$labels, length(rates))
  settings$labels <- NULL
  about <- c(follow_up[c("horizon", "cause")], list(classes = tally$classes), scored$model)
  bare_model("strata", about, list(model = scored$model, cuts = cuts, rates = rates), settings, ...,
             held_out = settings$scores %in% c("held-out", "out-of-fold"), strata = strata,
             rows = c(positive = sum(positive_rows(scored$tally)),
                      negative = sum(negative_rows(scored$tally)), dropped = tally$dropped))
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
      isTRUE(fit$settings$scores %in% c("given", "training", "held-out", "out-of-fold")),
      is.null(fit$settings$breaks) || length(check_scale(fit$settings$breaks)) == length(rule$cuts))
}

#' @export
rule_importance.rocrank_strata <- function(fit) rule_importance(fit$rule$model)

#' @export
format_rules.rocrank_strata <- function(fit, cuts = fit$strata$cuts) {
  kept <- match(cuts, fit$rule$rates)
  if (isTRUE(fit$settings$exist)) {
    return(paste(fit$encoder$names, "is", format_categories(rev(fit$strata$labels))))
  }
  breaks <- fit$settings$breaks
  # After a recalibration, the grades no longer hold the probabilities of their `breaks`.
  if (is.null(breaks) || fit$calibration$scale != "identity" || !is.null(fit$calibration$shift)) {
    return(format_rules(fit$rule$model, fit$rule$cuts[kept]))
  }
  format_intervals("probability", exact_digits(rev(breaks)[kept]), higher = TRUE)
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
