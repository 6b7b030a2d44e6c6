#' Intervals and tests for a concordance
#'
#' Does for [empirical_concordance()] what [auc_test()] does for the AUC: tests one score against a
#' null value, several scores on the same rows against each other, or scores between groups.
#'
#' The variance is the infinitesimal jackknife's, as in `survival::concordance()`. For Uno's
#' concordance it also allows for the estimated censoring. The intervals and comparisons are those
#' of [auc_test()], and so is the choice between rows and blocks as the independent units. Degrees
#' of freedom come from how evenly the rows share the comparable pairs, so few events give wide
#' intervals however many rows are censored.
#'
#' Groups with censored times are compared by Uno's concordance, since Harrell's depends on the
#' length of follow-up, unless `censoring` is given. Its `horizon` is then by default the last time
#' at which censoring has left every group at least a quarter of its rows.
#'
#' @inheritParams empirical_concordance
#' @inheritParams auc_test
#' @param by `NULL`, or a vector or several columns with each row's group, looked up in `data`
#'   first.
#' @param null `NULL`, or a number. For one score it is the value to test, by default one half. For
#'   two scores or groups it is the first minus the second, by default 0.
#' @param interval A string: `"logit"`, `"wald"`, or without `block`, `"bootstrap"`.
#' @return An `htest` of class `rocrank_concordance_test`, with the elements and methods of a result
#'   of [auc_test()]. Its `estimates` have `name`, `estimate`, `std.error`, `conf.low`, `conf.high`
#'   and `rows`; the weight of the `comparable` pairs, which without weights is their number; and
#'   `somers_d` with its limits `somers_d.low` and `somers_d.high`.
#' @examples
#' concordance_test(mpg ~ wt + hp, mtcars, direction = "lower")
#' @examplesIf requireNamespace("survival", quietly = TRUE)
#' library(survival)
#' concordance_test(Surv(time, status == 2) ~ bili, pbc[1:312, ], block = stage)
#' concordance_test(Surv(time, status == 2) ~ bili, pbc, by = sex, horizon = 1826,
#'                  censoring = "uno")
#' @export
concordance_test <- function(score, outcome, by = NULL, cluster = NULL, null = NULL,
                             interval = c("logit", "wald", "bootstrap"),
                             alternative = c("two.sided", "less", "greater"), conf.level = 0.95,
                             ..., horizon = NULL, censoring = c("harrell", "uno"), block = NULL,
                             B = 2000) {
  settings <- test_settings(interval, alternative, conf.level, B)
  input <- concordance_input(score, outcome, ..., horizon = horizon, .censoring = censoring,
                             .extra = deferred_all(by, cluster, block))
  input <- check_groups(input)
  if (!is.null(input$extra[["by"]]) && 0L %in% input$outcome$status) {
    input$uno <- input$uno || missing(censoring)
    if (input$uno) input$horizon <- input[["horizon"]] %||% common_horizon(input)
  }
  x <- estimate_each(input, concordance_estimates, all_scores = TRUE)
  x <- less_optimism(x, input[["validation"]], function(rows) {
    rows <- c(as_outcomes(rows, input[["horizon"]]), input["uno"])
    concordance_sums(rows, comparable_pairs(rows))$estimate
  })
  if (is.null(input$extra[["by"]])) check_comparable(x$estimate[1], input)
  if (settings$interval == "bootstrap") {
    x <- with_replicates(x, draw_concordances(input, x, settings$B))
  }
  words <- format_data_name(formula_of(score, outcome), substitute(score), substitute(outcome))
  test_estimates(x, settings, null, list(
    measure = "concordance", class = "rocrank_concordance_test", noun = "pair", more = somers_d,
    label = paste0(if (input$uno) "Uno's " else if (!is.null(input[["cause"]])) "Harrell's ",
                   "concordance",
                   if (!is.null(input[["horizon"]])) paste(" up to", format_time(input$horizon))),
    data.name = format_test_data(words, substitute(by), input, x, format_outcome_rows(input)),
    dropped = input$dropped
  ))
}

somers_d <- function(estimate, limits) {
  list(somers_d = 2 * estimate - 1, somers_d.low = 2 * limits[, 1] - 1,
       somers_d.high = 2 * limits[, 2] - 1)
}

# Up to here no row stands for more than 4, and every group is still followed.
common_horizon <- function(input) {
  time <- input$outcome$time
  group <- censoring_groups(input)$code
  light <- new_censoring(time, input$outcome$status == 0L, input, group)$weight <= 4
  min(tapply(time[light], group[light], max))
}

# A row's share of the pairs is its leverage. The rows that lead pairs are one class, and those that
# only trail another, so that with two outcomes the design is that of the AUC.
concordance_estimates <- function(input) {
  pairs <- comparable_pairs(input)
  design <- design_of(input, 2L - pairs$leads, 2L)
  held <- pair_rows_held(input$extra[["block"]], design$cluster)
  each_column(input, function(own) {
    sums <- concordance_sums(own, pairs, by_row = TRUE)
    if (input$uno && (own$column %||% 1) == 1) check_follow_up(input, pairs, sums)
    design$weights <- sums$pairs
    reach <- sum_by_code(case_weights(design), design$class, 2) / max(sums$comparable, 1e-300)
    influence <- (sums$won / sums$pairs - sums$estimate) * (reach[design$class] / held)
    x <- new_estimates(sums$estimate, influence, design, reach = reach, added = sums$added,
                       jackknife = TRUE)
    x$columns <- list(rows = sum(0, input$counts %||% input$rows), comparable = sums$comparable)
    # Heavy ties hide as much as they would in the AUC of the leading rows against the others. That
    # takes a sort, and is under 6 / size^2, so a large sample can do without it.
    if (reach[1] < 0.99 || isTRUE(6 / x$size^2 < x$variance / 100)) return(x)
    own$bits <- pack_bits(pairs$leads)
    with_hidden(x, max(placements(own, FALSE)$hidden, 0, na.rm = TRUE))
  })
}

# A row a replicate and a column an estimate. Each replicate estimates the censoring again.
draw_concordances <- function(input, x, B) {
  copies <- input$counts %||% rep(1, input$rows)
  if (!is.null(input$extra[["block"]]) || sum(copies) > .Machine$integer.max) {
    abort("The bootstrap takes no `block` or folds, and under 2^31 rows. Use the default interval.")
  }
  check_replicates(B, length(x$estimate))
  group <- group_codes(input$extra[["by"]] %||% rep(1L, input$rows), "by", TRUE)$code
  cluster <- if (!is.null(input$extra[["cluster"]])) unit_codes(input$extra$cluster)
  sizes <- if (is.null(cluster)) copies else rep(1, max(cluster))
  stratum <- group
  if (!is.null(cluster)) stratum <- replace(sizes, cluster, is_nested(cluster, group) * group)
  strata <- split(seq_along(sizes), stratum)
  groups <- split(seq_len(input$rows), group)
  replicates <- replicate(B, {
    drawn <- sizes
    for (units in strata) drawn[units] <- rmultinom(1, sum(sizes[units]), sizes[units])
    input$counts <- if (is.null(cluster)) drawn else drawn[cluster] * copies
    c(do.call(rbind, lapply(groups, function(rows) {
      part <- keep_rows(input, rows[input$counts[rows] > 0])
      pairs <- if (part$rows > 0) comparable_pairs(part)
      vapply(seq_len(score_count(input)), function(j) {
        concordance_sums(one_score(part, j), pairs)$estimate
      }, 0)
    })))
  })
  matrix(replicates, B, byrow = TRUE)
}

format_outcome_rows <- function(input) {
  given <- input[["validation"]]$given
  if (!is.null(given)) input[c("counts", names(given))] <- c(list(NULL), given)
  events <- if (is.list(input$outcome)) input$outcome$status == 1L
  if (!is.null(input[["horizon"]])) events <- events & input$outcome$time <= input$horizon
  paste0(format_count(sum(input$counts %||% input$rows)),
         if (length(events) > 0) {
           paste(" with", counted(sum(input$counts[events] %||% events), "event"))
         },
         if (isTRUE(input[["cause"]] != "event")) paste0(" (", input$cause, ")"),
         if (!is.null(input$censored_as)) paste(";", quoted(input$censored_as), "means censored"),
         if (!is.null(input$weights)) "; weighted",
         if (input$dropped > 0) paste(";", format_count(input$dropped), "incomplete rows dropped"))
}
