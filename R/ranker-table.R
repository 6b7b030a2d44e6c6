#' The strata of a model as a table
#'
#' Lists a model's strata from the top, each with its rule in words and its rate of positives. With
#' `newdata` it backtests them: new rows are set against the model's probabilities, and against the
#' rows that the strata were made on.
#'
#' @param fit A model from any learner, or from [ranker_strata()].
#' @param newdata `NULL`, or a data frame of new rows. If it has no label, only its shares are
#'   compared. For strata of a bare score it may be a vector.
#' @param conf.level A number between 0 and 1, for the interval of each rate and for the flags.
#' @param ... For `newdata`: `subset`, `weights`, `counts`, `horizon`, `na.rm` and `threads` (see
#'   [rocrank-arguments]), and `label`, the classes where `newdata` lacks them.
#' @param by,cluster `NULL`, or columns of `newdata`. `by` gives a table for each group. Rows of one
#'   `cluster`, such as a borrower's loans, may be alike, and intervals and tests allow for that.
#' @param prob `NULL` for the model's probabilities, or those that are now in force: a column of
#'   `newdata`, or a numeric vector named by the grades.
#' @return A data frame with one row per stratum:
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
#'   `p.auc`, the one-sided test that the AUC has fallen. Both samples' errors count. For strata
#'   that were counted on training rows, `old_auc` has the model's optimism taken off, where its
#'   held-out AUC shows that. A card from a table has none, so cut its grades on rows that it has
#'   not seen.
#'
#' The rates are estimates, so `coef()`, `vcov()`, and `confint()` at any level work on the table.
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
  input <- backtest_input(fit, newdata, parent.frame(), deferred_all(by, cluster, prob), ...)
  table_of_strata(fit, input, conf.level)
}

# The model's own strata, or with an `input` their backtest.
table_of_strata <- function(fit, input, conf.level) {
  cuts <- fit$strata$cuts
  own <- own_strata(fit)
  groups <- if (!is.null(input$extra[["by"]])) {
    group_codes((input$follow_up %||% input)$extra$by, "by", sorted = TRUE)
  }
  parts <- list(own)
  if (!is.null(input)) parts <- lapply(group_inputs(input, groups), backtest, fit, own)
  group <- rep(seq_along(parts), each = length(cuts) + 1)
  stratum <- rep(stratum_factor(c(cuts, -Inf), cuts, fit$strata$labels), length(parts))
  x <- bind_estimates(lapply(parts, `[[`, "rates"))
  # Strata share no rows, so only clusters can make their rates depend on each other.
  if (is.null(input$extra[["cluster"]])) x$sample <- seq_along(group)
  x$keys <- c(if (!is.null(groups)) list(group = take(groups$values, group)),
              list(stratum = stratum))
  x$measure <- "rate"
  old <- if (!is.null(input)) own
  dropped <- input$dropped %||% fit$strata$tally$dropped
  table <- c(stack_tables(lapply(parts, `[[`, "table"), NULL))
  columns <- c(list(stratum = stratum, rule = rep(format_rules(fit, cuts), length(parts))),
               append(table, rate_columns(x, conf.level), 2),
               if (!is.null(old)) rate_tests(x, conf.level))
  totals <- stack_tables(lapply(parts, strata_totals, old, conf.level), NULL)
  # This is what print() and plot() need besides the table.
  x$about <- list(group = group, names = if (!is.null(groups)) paste(groups$values),
                  curves = lapply(parts, `[[`, "curves"), flattered = old$flattered)
  result <- structure(
    note_dropped(keyed_table(take(groups$keys, group), columns), dropped),
    positive = (input$classes %||% fit$classes)[[1]], horizon = parts[[1]]$horizon,
    counted = if (is.null(old)) format_counted(fit, own$table), auc = totals$auc,
    old_auc = totals$old_auc, stability_index = totals$stability_index, conf.level = conf.level,
    totals = keyed_table(groups$keys, totals)
  )
  with_estimates(whole_table(result, "rocrank_strata_table"), x, conf.level)
}

# A part's row of the summary. The new rows' AUC and the `old` are of two independent samples.
strata_totals <- function(part, old, conf.level) {
  table <- part$table
  totals <- list(strata = nrow(table), n = sum(table$n), positives = sum(table$positives),
                 auc = part$auc$estimate, concentration = sum(table$share^2))
  if (is.null(old)) return(new_table(totals))
  initial <- if (isTRUE(part$horizon != old$horizon)) unknown_auc() else old$initial_auc
  both <- bind_estimates(list(part$auc, initial))
  both[c("sample", "keys", "units")] <- list(1:2, list(group = c("new", "old")), list(NULL, NULL))
  change <- compare_pairs(both, 0, "two.sided", conf.level)$pairs
  new_table(c(
    totals[1:4], old_auc = initial$estimate, stability_index = sum(table$stability), totals[5],
    old_concentration = sum(table$old_share^2), rate_columns(part$book, conf.level),
    rate_tests(part$book, conf.level), auc_change = change$difference,
    auc_change.low = change$conf.low, auc_change.high = change$conf.high,
    p.auc = deviate_p(change$statistic, "less", change$df)
  ))
}

rate_columns <- function(x, conf.level) {
  limits <- estimate_limits(x, conf.level)
  list(rate = x$estimate, conf.low = limits[, 1], conf.high = limits[, 2])
}

# A part of a table has the columns that need no level as its `table`; the estimates of its `rates`
# and its `auc`; and for times to an event its `horizon` and `curves`.
strata_part <- function(tally, risks, rates) {
  weight <- tally$positives + tally$negatives
  running <- function(weight) share_of(cumsum(weight), sum(weight))
  table <- list(n = risks$table$n %||% (positive_rows(tally) + negative_rows(tally)),
                positives = risks$table$events %||% positive_rows(tally),
                fpr = running(tally$negatives), tpr = running(tally$positives),
                share = risks$table$share %||% (weight / sum(weight)))
  auc <- if (lacks_class(tally)) unknown_auc() else tally_auc_estimate(tally)
  list(table = new_table(table), rates = rates, auc = replace(auc, "columns", NULL),
       horizon = risks$horizon,
       curves = if (!is.null(risks)) c(risks$curves, list(at_risk = risks$at_risk)))
}

unknown_auc <- function() sized_estimates(NA_real_, 0, kind = "area")

share_of <- function(part, whole) part / replace(whole, whole == 0, NA)

# A model keeps no rows, but only the `effect` by which their clusters raised each variance.
own_strata <- function(fit) {
  strata <- fit$strata
  tally <- at_rate(strata$tally, fit$calibration$prevalence)
  resized <- function(x, effect, value = x$estimate) {
    p <- as_proportions(x)
    sized_estimates(value, p$size / (effect$ratio %||% 1), effect$df %||% p$df, x$kind)
  }
  risks <- strata$risks$table
  rates <- if (!is.null(risks)) {
    sized_estimates(risks$risk, risks$effective, risks$df %||% Inf)
  } else {
    if (is.null(strata$effect)) tie_rates(tally) else resized(tie_rates(tally), strata$effect$rates)
  }
  part <- strata_part(tally, strata$risks, rates)
  # The AUC that new rows are set against is a held-out one, if the model has any.
  honest <- strata$initial_auc %||% if (!strata$held_out && fit$held_out) fit$auc
  part$initial_auc <- resized(part$auc, strata$effect$auc, honest %||% part$auc$estimate)
  part$flattered <- is.null(honest) && identical(fit$settings$scores %||% "training", "training") &&
    !strata$held_out
  part
}

# Proportions that are as precise as those of `size` independent rows. `df` are as
# as_proportions() gives them, with the two that it adds.
sized_estimates <- function(value, size, df = Inf, kind = "rate") {
  x <- given_estimates(value, diag(value * (1 - value) / size, length(value)), df - 2, kind,
                       size = size)
  replace(x, "covariance", NULL)
}

# What clusters do to the estimates of a tally that has kept its rows, or NULL without any.
cluster_effect <- function(tally) {
  if (is.null(tally$sample$extra[["cluster"]])) return(NULL)
  lapply(list(rates = tie_rates, auc = tally_auc_estimate), function(estimate) {
    p <- as_proportions(estimate(tally))
    ratio <- as_proportions(estimate(without_rows(tally)))$size / p$size
    list(ratio = replace(ratio, !is.finite(ratio), 1), df = replace(p$df, is.na(p$df), Inf))
  })
}

# Notes on how the model's own rows were counted, or NULL if plainly.
format_counted <- function(fit, table) {
  rows <- sum(fit$rows[1:2])
  rate <- if (is.null(fit$strata$risks)) fit$calibration$prevalence
  c(if (sum(table$n) < rows) {
    paste0("Counted on the ", format_count(sum(table$n)), " held-out rows, of ", format_count(rows),
           " training rows")
  }, if (!is.null(rate)) {
    paste("Shares and rates are weighted to an overall rate of", format_percent(rate, rate))
  })
}
