#' A table of the usual measures of a ranking
#'
#' The AUC with its interval, Gini's coefficient, the Kolmogorov-Smirnov distance and the average
#' precision, for each score and group. The interval is the default one of [auc_test()].
#'
#' @inheritParams rank_tally
#' @param by `NULL`, or a vector with the group of each row, looked up in `data` first. A group that
#'   lacks a class is `NA`, with a warning.
#' @param conf.level A number between 0 and 1.
#' @return A data frame, which prints under its positive class and any rows that `na.rm` dropped. It
#'   has a row for each score and group:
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
    tallies <- tallies_of(score, label, ...)
    lapply(tallies, check_sampled)
    return(summarise_scores(tallies, conf.level))
  }
  input <- score_input(score, label, ..., .extra = list(by = deferred(by)), .paired = FALSE)
  if (is.null(input$extra[["by"]])) return(summarise_scores(input_tallies(input), conf.level))
  groups <- group_tallies(input)
  table <- summary_table(groups$tallies, groups$keys, groups$places, conf.level)
  with_heading(note_dropped(table, groups$dropped), groups$tallies[1])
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
  with_heading(note_dropped(table, if (is.null(keys)) unname(dropped) else dropped), tallies)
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
