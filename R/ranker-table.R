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
#' @param prob `NULL` for the model's probabilities, or those that are now in force: a column of
#'   `newdata`, or a numeric vector named by the grades.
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
#' * `expected`: the mean of the probabilities in force. Those of grades are each grade's own; but
#'   where `breaks` cut a bare probability, they are the values that the new rows have.
#' * `p.value`: Jeffreys' one-sided test that the true rate is at most `expected`: the chance of
#'   that under the beta law with `positives + 0.5` and `n - positives + 0.5`.
#' * `p.more`, `p.fewer`: the exact binomial chances of so many positives or more, and of so few or
#'   fewer. Weights and clusters enter through the effective sample size.
#' * `flag`, `flag_fewer`: whether those are under `1 - conf.level`. Each stratum and each direction
#'   is tested by itself. Unlike Jeffreys' test, these hold their level on few events.
#'
#' With `by`, the groups' tables are stacked after their keys. `summary()` gives a row for the whole
#' book, or for each group:
#'
#' * `strata`, `n`, `positives`, and the `auc` of the strata.
#' * `concentration`: Herfindahl's index, the sum of the squared shares.
#' * With `newdata`, `old_auc`, `old_concentration`, the `stability_index`, and the book's `rate`
#'   with its interval and all the tests above.
#' * With `newdata`, `auc_change` with its limits `auc_change.low` and `auc_change.high`, and
#'   `p.auc`, the one-sided test that the AUC has fallen. Both samples' errors count.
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
strata_table <- function(fit, newdata = NULL, conf.level = 0.95, ..., by = NULL, cluster = NULL,
                         prob = NULL) {
  fit <- check_has_strata(check_model(fit))
  conf.level <- check_conf_level(conf.level)
  extra <- list(by = deferred(by), cluster = deferred(cluster), prob = deferred(prob))
  compare_strata(fit, backtest_input(fit, newdata, parent.frame(), extra, ...), conf.level)
}

# As model_input(), or NULL without new rows. A `prob` that is named by the grades becomes
# `grade_prob`, from the top.
backtest_input <- function(.fit, .newdata, .env, .extra, ...) {
  if (is.null(.newdata)) {
    check_no_row_arguments(...)
    given <- names(Filter(function(argument) !is.null(argument$expression), .extra))
    if (length(given) > 0) abort("`", given[1], "` applies to `newdata`, which is not given.")
    return(NULL)
  }
  prob <- resolve_deferred(.extra$prob, "prob", if (is.list(.newdata)) .newdata, .env)
  labels <- levels(stratum_factor(double(), .fit$strata$cuts, .fit$strata$labels))
  by_grade <- length(prob) == length(labels) && setequal(names(prob), labels) && !anyNA(prob)
  if (by_grade) {
    .extra$prob <- NULL
    prob <- prob[rev(labels)]
  }
  if (!is.null(prob)) prob <- check_row_probabilities(prob, "prob")
  input <- model_input(.fit, .newdata, "newdata", .env, ..., .extra = .extra)
  c(input, list(grade_prob = if (by_grade) prob))
}

compare_strata <- function(fit, input, conf.level) {
  old <- tally_table(at_rate(fit$strata$tally, fit$calibration$prevalence), conf.level,
                     fit$strata$risks)
  if (is.null(input)) {
    return(new_strata_table(fit, structure(old, counted = format_counted(fit, old)), conf.level))
  }
  compare <- function(rows) {
    new_strata_table(fit, backtest(fit, rows, old, conf.level, input$grade_prob), conf.level)
  }
  if (is.null(input$extra[["by"]])) compare(input) else tables_by(input, compare)
}

# One row for the whole book.
strata_totals <- function(table) {
  totals <- list(strata = nrow(table), n = sum(table$n), positives = sum(table$positives),
                 auc = attr(table, "auc"))
  compared <- !is.null(attr(table, "book"))
  list2DF(c(totals, if (compared) attributes(table)[c("old_auc", "stability_index")],
            concentration = sum(table$share^2),
            old_concentration = if (compared) sum(table$old_share^2), attr(table, "book")))
}

new_strata_table <- function(fit, numbers, conf.level) {
  cuts <- fit$strata$cuts
  words <- data.frame(stratum = stratum_factor(c(cuts, -Inf), cuts, fit$strata$labels),
                      rule = format_rules(fit, cuts))
  about <- c("auc", "old_auc", "stability_index", "dropped", "counted", "curves", "horizon",
             "book")
  table <- structure(cbind(words, numbers), conf.level = conf.level,
                     positive = attr(numbers, "positive") %||% fit$classes[[1]],
                     class = c("rocrank_strata_table", "data.frame"))
  attributes(table) <- c(attributes(table), Filter(Negate(is.null), attributes(numbers)[about]))
  table
}

# Notes on how the model's own rows were counted, or NULL if plainly.
format_counted <- function(fit, table) {
  rows <- sum(fit$rows[1:2])
  c(if (sum(table$n) < rows) {
    paste0("Counted on the ", format_count(sum(table$n)), " held-out rows, of ", format_count(rows),
           " training rows")
  }, if (!is.null(fit$calibration$prevalence) && is.null(fit$strata$risks)) {
    paste("Shares and rates are weighted to an overall rate of",
          format_percent(fit$calibration$prevalence, fit$calibration$prevalence))
  })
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
            size = rates$effective, horizon = risks$horizon,
            curves = if (!is.null(risks)) c(risks$curves, list(at_risk = risks$at_risk)))
}

# As risks_at_horizon(), where nobody is censored.
tally_rates_of <- function(tally, effect) {
  classes <- lapply(c("positive", "negative"), class_weights, tally = tally)
  list(n = positive_rows(tally) + negative_rows(tally), events = positive_rows(tally),
       risk = rate_among(classes[[1]], classes[[2]])$estimate,
       effective = rate_size(classes[[1]], classes[[2]]) / effect)
}
