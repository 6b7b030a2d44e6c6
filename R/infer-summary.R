#' A table of the usual measures of a ranking
#'
#' The AUC with its interval, Gini's coefficient, the Kolmogorov-Smirnov distance and the average
#' precision, for each score and group. The interval is the default one of [auc_test()].
#'
#' @inheritParams rank_tally
#' @param by `NULL`; a vector with the group of each row, looked up in `data` first; or several, as
#'   in `list(sex, centre)`. A group that lacks a class is `NA`, with a warning.
#' @param cluster `NULL`, or a vector that says which rows belong to one subject: see [auc_test()].
#' @param conf.level A number between 0 and 1.
#' @return A data frame, which prints under its positive class and any rows that `na.rm` dropped. It
#'   has a row for each score and group:
#' * `horizon` if there are several, `score` if there is a table of scores, and with `by` either
#'   `group` or its several columns.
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
rank_summary <- function(score, label, by = NULL, ..., conf.level = 0.95, cluster = NULL) {
  conf.level <- check_conf_level(conf.level)
  if (!missing(score) && is_tallied(score)) {
    check_no_by(by)
    check_no_rows(cluster, "cluster")
    tallies <- tallies_of(score, label, ...)
    lapply(tallies, check_sampled)
    return(summarise_scores(tallies, conf.level))
  }
  input <- score_input(score, label, ..., .paired = FALSE, .horizons = TRUE,
                       .extra = list(by = deferred(by), cluster = deferred(cluster)))
  tables <- lapply(unname(each_horizon(input)), summarise_input, conf.level)
  if (length(tables) == 1) return(tables[[1]])
  table <- cbind(horizon = rep(input$horizon, vapply(tables, nrow, 0L)), do.call(rbind, tables))
  with_heading(note_dropped(table, attr(tables[[1]], "dropped")), NULL)
}

summarise_input <- function(input, conf.level) {
  if (is.null(input$extra[["by"]])) {
    tallies <- each_score(input, function(input, j, name) {
      tally <- merged_tally(input, j, precision = TRUE)
      if (is.null(tally$score)) tally else check_both_classes(tally, name)
    })
    return(summarise_scores(tallies, conf.level))
  }
  groups <- group_tallies(input)
  table <- summary_table(groups$tallies, groups$keys, groups$places, conf.level)
  with_heading(note_dropped(table, groups$dropped), groups$tallies[1])
}

summarise_scores <- function(tallies, conf.level) {
  keys <- if (!attr(tallies, "single")) list(score = names(tallies))
  table <- summary_table(tallies, keys, backticked(names(tallies)), conf.level)
  dropped <- vapply(tallies, `[[`, 0, "dropped")
  with_heading(note_dropped(table, if (is.null(keys)) unname(dropped) else dropped), tallies)
}

tally_ks <- function(tally) .Call(C_tally_ks, list(tally = tally))

summary_table <- function(tallies, keys, places, conf.level) {
  each <- lapply(unname(tallies), tally_estimate)
  warn_unmeasured(each, places)
  auc <- estimate_values(each, "estimate")
  limits <- estimate_limits(each, conf.level)
  measured <- function(measure) {
    vapply(seq_along(auc), function(k) if (is.na(auc[k])) NA_real_ else measure(tallies[[k]]), 0)
  }
  precision <- function(tally) tally$average_precision %||% tally_average_precision(tally)
  list2DF(c(keys, list(
    auc = auc, conf.low = limits[, 1], conf.high = limits[, 2], gini = 2 * auc - 1,
    ks = measured(tally_ks), average_precision = measured(precision)
  ), row_columns(each)))
}
