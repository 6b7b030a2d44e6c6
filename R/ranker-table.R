#' The strata of a model as a table
#'
#' Lists a model's strata from the top, each with its rule in words and its rate of positives. With
#' `newdata` it backtests them: new rows are set against the model's probabilities, and against the
#' rows that the strata were made on.
#'
#' @param fit A model from any learner, or from [ranker_strata()].
#' @param newdata `NULL`, or a data frame of new rows. If it has no label, only its shares are
#'   compared. For strata of a bare score it may be a vector.
#' @param conf.level A number between 0 and 1, for Wilson's interval of each rate and for the flags.
#' @param ... For `newdata`: `subset`, `weights`, `counts`, `horizon`, `na.rm` and `threads` (see
#'   [rocrank-arguments]), and `label`, the classes where `newdata` lacks them.
#' @param by,cluster `NULL`, or columns of `newdata`. `by` gives a table for each group. Rows of one
#'   `cluster`, such as a borrower's loans, may be alike, and intervals and tests allow for that.
#' @return A data frame with a row a stratum:
#'
#' * `stratum`: an ordered factor, as [predict()][predict.rocrank_ranker] gives it.
#' * `rule`: the stratum in words, or as a range of scores, points or probabilities.
#' * `n`, `positives`: numbers of rows. If they are only some of the training rows, the attribute
#'   `counted` says which.
#' * `rate`, `conf.low`, `conf.high`: the share of positives, by weight, and its interval.
#' * `fpr`, `tpr`: the point of the ROC curve for this stratum and those above it.
#' * `share`: the stratum's share of the rows, by weight.
#'
#' With `newdata` these describe the new rows, and are followed by:
#'
#' * `old_n`, `old_rate`, `old_share`: the model's own.
#' * `stability`: `(share - old_share) * log(share / old_share)`, in which an empty stratum counts
#'   as half a row. Its sum, the attribute `stability_index`, is the population stability index.
#' * `expected`: the mean of the model's probabilities.
#' * `p.value`: Jeffreys' one-sided test that the true rate is at most `expected`: the chance of
#'   that under the beta law with `positives + 0.5` and `n - positives + 0.5`.
#' * `flag`: whether `p.value` is under `1 - conf.level`, with a rate above `expected`. Each
#'   stratum is tested by itself. On few events the test errs more often than its level, so
#'   `print()` names the flags that the exact binomial test would not raise. For grades on a fixed
#'   scale that is a warning too.
#'
#' The attribute `auc` is the AUC of the strata. With `by`, the groups' tables are stacked after
#' their keys, and `summary()` gives each one's totals.
#' @section Times to an event:
#' With a `Surv` label, `n` counts the censored rows too, and `rate` is the stratum's risk by the
#' model's horizon: Kaplan-Meier's estimate, or with competing causes Aalen and Johansen's. It is
#' `NA` where follow-up ends sooner. `plot()` then draws each stratum's risk over time.
#' @examples
#' cars <- mtcars[c(TRUE, FALSE), ]
#' strata <- ranker_strata(am ~ drat, cars, k = 3)
#' strata_table(strata)
#' checked <- strata_table(strata, mtcars[c(FALSE, TRUE), ])
#' checked
#' plot(checked)
#' @export
strata_table <- function(fit, newdata = NULL, conf.level = 0.95, ..., by = NULL, cluster = NULL) {
  fit <- check_model(fit)
  conf.level <- check_conf_level(conf.level)
  groups <- list(by = deferred(by), cluster = deferred(cluster))
  if (!is.null(newdata)) {
    input <- model_input(fit, newdata, "newdata", parent.frame(), ..., .extra = groups)
    return(compare_strata(fit, input, conf.level))
  }
  check_no_row_arguments(...)
  given <- names(Filter(function(group) !is.null(group$expression), groups))
  if (length(given) > 0) abort("`", given[1], "` applies to `newdata`, which is not given.")
  table <- tally_table(fit$strata$tally, conf.level, fit$strata$risks)
  new_strata_table(fit, structure(table, counted = format_counted(fit, table)), conf.level)
}

compare_strata <- function(fit, input, conf.level) {
  old <- tally_table(fit$strata$tally, conf.level, fit$strata$risks)
  compare <- function(input) {
    new_strata_table(fit, backtest(fit, input, old, conf.level), conf.level)
  }
  table <- if (is.null(input$extra[["by"]])) compare(input) else tables_by(input, compare)
  frail <- format_frail_flags(attr(table, "tables") %||% list(table))
  if (!is.null(frail) && is_graded(fit)) warn(frail)
  table
}

new_strata_table <- function(fit, numbers, conf.level) {
  words <- data.frame(stratum = ordered(rev(seq_len(nrow(numbers)))),
                      rule = format_rules(fit, fit$strata$cuts))
  about <- c("auc", "old_auc", "stability_index", "dropped", "counted", "curves", "horizon",
             "frail")
  table <- structure(cbind(words, numbers), conf.level = conf.level,
                     positive = attr(numbers, "positive") %||% fit$classes[[1]],
                     class = c("rocrank_strata_table", "data.frame"))
  attributes(table) <- c(attributes(table), Filter(Negate(is.null), attributes(numbers)[about]))
  table
}

# NULL if the strata count every training row.
format_counted <- function(fit, table) {
  rows <- sum(fit$rows[1:2])
  if (sum(table$n) >= rows) return(NULL)
  paste0("Counted on the ", format_count(sum(table$n)), " held-out rows, of ", format_count(rows),
         " training rows")
}

# A group may have none but censored rows, so the groups are those of all the subjects.
tables_by <- function(input, table_of) {
  subjects <- input$follow_up
  group <- group_codes((subjects %||% input)$extra$by, "by", sorted = TRUE)
  code <- factor(group$code, seq_along(group$values))
  positive <- if (!is.null(input$bits)) is_positive(input)
  tables <- Map(function(rows, all) {
    part <- keep_rows(replace(input, "dropped", 0), rows, positive)
    if (!is.null(subjects)) part$follow_up <- keep_rows(subjects, all)
    table_of(part)
  }, split(seq_len(input$rows), if (is.null(subjects)) code else code[input$origin]),
  split(seq_along(code), code))
  keys <- take(group$keys, rep(seq_along(tables), each = nrow(tables[[1]])))
  table <- cbind(list2DF(keys), do.call(rbind, lapply(unname(tables), plain_table)))
  structure(note_dropped(table, input$dropped), tables = setNames(tables, paste(group$values)),
            class = c("rocrank_strata_tables", "data.frame"))
}

# The attribute `size` is the number of independent rows that each rate is as precise as.
tally_table <- function(tally, conf.level, risks = NULL, effect = 1) {
  weight <- tally$positives + tally$negatives
  running <- function(weight) if (sum(weight) > 0) cumsum(weight) / sum(weight) else NA_real_
  rates <- if (is.null(risks)) tally_rates_of(tally, effect) else risks$table
  table <- data.frame(
    n = rates$n, positives = rates$events, rate = rates$risk,
    rate_interval(rates$risk, rates$effective, conf.level),
    fpr = running(tally$negatives), tpr = running(tally$positives),
    share = if (is.null(risks)) weight / sum(weight) else rates$share
  )
  both <- !anyNA(table$fpr) && !anyNA(table$tpr)
  structure(note_dropped(table, tally$dropped), auc = if (both) tally_auc(tally) else NA_real_,
            size = rates$effective, curves = risks$curves, horizon = risks$horizon)
}

# As risks_at_horizon(), where nobody is censored.
tally_rates_of <- function(tally, effect) {
  classes <- lapply(c("positive", "negative"), class_weights, tally = tally)
  list(n = positive_rows(tally) + negative_rows(tally), events = positive_rows(tally),
       risk = rate_among(classes[[1]], classes[[2]])$estimate,
       effective = rate_size(classes[[1]], classes[[2]]) / effect)
}
