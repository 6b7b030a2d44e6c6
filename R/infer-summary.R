#' A table of the usual measures of a ranking
#'
#' The AUC with its interval, Gini's coefficient, the Kolmogorov-Smirnov distance and the average
#' precision, for each score and group. The interval is the default one of [auc_test()].
#'
#' @inheritParams rank_tally
#' @param by `NULL`, or a vector with the group of each row, looked up in `data` first. A group that
#'   lacks a class is `NA`, with a warning.
#' @param conf.level A number between 0 and 1.
#' @return A data frame with a row for each score and group:
#' * `score` if there is a table of scores, and `group` with `by`.
#' * `auc`, `conf.low`, `conf.high`.
#' * `gini`: twice the AUC, less 1.
#' * `ks`: the greatest gap, either way, between the true and the false positive rate.
#' * `average_precision`: see [empirical_pr()].
#' * `positives`, `negatives`: the rows of each class.
#' @seealso [auc_test()] to compare the rows of this table.
#' @examples
#' rank_summary(am ~ mpg + drat + qsec, mtcars)
#' rank_summary(case ~ spontaneous, infert, by = education)
#' @export
rank_summary <- function(score, label, by = NULL, ..., conf.level = 0.95) {
  conf.level <- check_conf_level(conf.level)
  if (!missing(score) && is_tallied(score)) {
    check_no_by(by)
    return(summarise_scores(tallies_of(score, label, ...), conf.level))
  }
  input <- score_input(score, label, ..., .extra = list(by = deferred(by)), .paired = FALSE)
  if (is.null(input$extra[["by"]])) return(summarise_scores(input_tallies(input), conf.level))
  groups <- group_tallies(input)
  table <- summary_table(groups$tallies, groups$keys, groups$places, conf.level)
  note_dropped(table, groups$dropped)
}

check_no_by <- function(by) {
  if (!is.null(with_context(by, "A tally or curve has no rows for `by`"))) {
    abort("A tally or curve has no rows for `by`. Give a named list with a tally for each group.")
  }
}

summarise_scores <- function(tallies, conf.level) {
  keys <- if (!attr(tallies, "single")) list(score = names(tallies))
  table <- summary_table(tallies, keys, backticked(names(tallies)), conf.level)
  dropped <- fit_values(tallies, "dropped")
  note_dropped(table, if (is.null(keys)) unname(dropped) else dropped)
}

# A tally for each score in each group, which may lack a class; the `keys` that name them in a
# table, and the `places` that do in a message; and each score's `dropped` rows.
group_tallies <- function(input) {
  groups <- group_codes(input$extra$by, "by", TRUE)
  input$extra <- list(by = factor(groups$code, seq_along(groups$values)))
  names <- score_names(input)
  columns <- lapply(seq_along(names), function(j) {
    column <- replace(input, "x", list(score_column(input, j)))
    if (any(is_missing_score(column$x))) column <- complete_column(input, j)
    list(tallies = lapply(split_input(column, column$extra$by), tally_rows),
         dropped = column$dropped)
  })
  keys <- list(score = rep(names, each = length(groups$values)),
               group = rep(groups$values, length(names)))
  places <- paste("the group", quoted(as.character(keys$group)))
  if (input$single) keys$score <- NULL else places <- paste(places, "of", backticked(keys$score))
  list(tallies = unlist(lapply(columns, `[[`, "tallies"), recursive = FALSE), keys = keys,
       places = places,
       dropped = setNames(fit_values(columns, "dropped"), if (!input$single) names))
}

tally_ks <- function(tally) .Call(C_tally_ks, list(tally = tally))

summary_table <- function(tallies, keys, places, conf.level) {
  fits <- lapply(unname(tallies), fit_tally)
  warn_unmeasured(fits, places)
  auc <- fit_values(fits, "estimate")
  limits <- auc_limits(fits, conf.level)
  each <- function(measure) {
    vapply(fits, function(fit) if (is.na(fit$estimate)) NA_real_ else measure(fit$tally), 0)
  }
  rows <- vapply(fits, function(fit) fit$rows, numeric(2))
  list2DF(c(keys, list(
    auc = auc, conf.low = limits[, 1], conf.high = limits[, 2], gini = 2 * auc - 1,
    ks = each(tally_ks), average_precision = each(tally_average_precision), positives = rows[1, ],
    negatives = rows[2, ]
  )))
}

#' The interval for a curve's AUC
#'
#' The interval of [auc_test()], for each curve or tally on its own. A tie counts one half.
#'
#' @param object A curve from [empirical_roc()], a tally, or the list that several columns give.
#' @param parm For a list, the names or numbers of those to use; by default all.
#' @param level A number between 0 and 1: the confidence.
#' @param interval A string, `"logit"`, `"wald"` or `"bootstrap"`: see [auc_test()].
#' @param B A whole number: the bootstrap's replicates.
#' @param threads `NULL`, or a whole number: see [rocrank-arguments].
#' @param ... Not used.
#' @return A matrix with a row a curve, and its lower and upper limit in two columns.
#' @examples
#' curves <- empirical_roc(am ~ mpg + drat, mtcars)
#' confint(curves)
#' confint(curves$mpg, level = 0.9, interval = "wald")
#' @export
confint.rocrank_roc <- function(object, parm, level = 0.95,
                                interval = c("logit", "wald", "bootstrap"), B = 2000,
                                threads = NULL, ...) {
  if ("conf.level" %in% ...names()) abort("confint() calls the confidence `level`. Use that name.")
  check_no_dots(...)
  settings <- test_settings(interval, "two.sided", check_conf_level(level, "level"), B)
  tallies <- interval_tallies(object)
  if (!missing(parm)) tallies <- tallies[check_parm(parm, names(tallies))]
  limits <- vapply(seq_along(tallies), function(j) {
    study <- c(new_study(tallies[j], "one", phi_mww()), list(threads = check_threads(threads)))
    study_limits(prepare_study(study, settings), settings, settings$tails)[1, ]
  }, numeric(2))
  percent <- format(100 * c(settings$tails[1], 1 - settings$tails[2]), trim = TRUE, digits = 3)
  matrix(limits, ncol = 2, byrow = TRUE, dimnames = list(names(tallies), paste(percent, "%")))
}

#' @rdname confint.rocrank_roc
#' @export
confint.rocrank_rocs <- confint.rocrank_roc

#' @rdname confint.rocrank_roc
#' @export
confint.rocrank_tally <- confint.rocrank_roc

#' @rdname confint.rocrank_roc
#' @export
confint.rocrank_tallies <- confint.rocrank_roc

interval_tallies <- function(object) {
  objects <- if (is_tally_list(object)) unclass(object) else list(AUC = object)
  tallies <- lapply(lapply(objects, tally_of, "object"), check_sampled)
  if (any(vapply(objects, function(x) identical(x[["ties"]], "strict"), NA))) {
    abort("The interval is for the AUC that counts a tie as one half. Make the curve with ",
          "`ties = \"half\"`.")
  }
  tallies
}

check_parm <- function(parm, names) {
  known <- if (is.character(parm)) names else if (is.numeric(parm)) seq_along(names)
  at <- if (!is.null(known)) match(parm, known)
  if (length(at) == 0 || anyNA(at)) {
    abort("`parm` must pick from ", listed(quoted(names)), ", by name or number, not ",
          describe(parm), ". The confidence is `level`.")
  }
  at
}
