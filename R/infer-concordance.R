#' Intervals and tests for a concordance
#'
#' Does for [empirical_concordance()] what [auc_test()] does for the AUC: tests one score against a
#' null value, several scores on the same rows against each other, or scores between groups.
#'
#' The variance is the infinitesimal jackknife's, as in `survival::concordance()`. For Uno's
#' concordance it also allows for the estimated censoring. The intervals are those of [auc_test()].
#' Their degrees of freedom come from how evenly the rows share the comparable pairs, so few events
#' give wide intervals however many rows are censored.
#'
#' Where there are at least 10 blocks, and more blocks than rows in a mean block, as with matched
#' sets, the blocks are the independent units. The jackknife over rows would there count each pair's
#' own variance twice.
#'
#' @inheritParams empirical_concordance
#' @inheritParams auc_test
#' @param by `NULL`, or a vector or several columns with each row's group, looked up in `data`
#'   first.
#' @param null `NULL`, or a number. For one score it is the value to test, by default one half. For
#'   two scores or groups it is the first less the second, by default 0.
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
  extra <- list(by = deferred(by), cluster = deferred(cluster), block = deferred(block))
  input <- concordance_input(score, outcome, ..., horizon = horizon, .censoring = censoring,
                             .extra = extra)
  for (name in intersect(c("cluster", "block"), names(input$extra))) {
    input$extra[[name]] <- group_codes(input$extra[[name]], name)$code
  }
  set <- concordance_estimates(input)
  if (settings$interval == "bootstrap") {
    set <- with_replicates(set, bootstrap_concordance(input, settings$B, length(set$each)))
  }
  result <- test_estimates(set, settings, null)
  table <- result$estimates
  result$estimates <- cbind(table, comparable = estimate_values(set$each, "comparable"),
                            somers_d = 2 * table$estimate - 1,
                            somers_d.low = 2 * table$conf.low - 1,
                            somers_d.high = 2 * table$conf.high - 1)
  result$method <- format_concordance_method(input, set, settings)
  result$dropped <- input$dropped
  result$data.name <- paste0(
    format_data_name(formula_of(score, outcome), substitute(score), substitute(outcome)),
    if (!is.null(input$extra[["by"]])) paste(" within", format_expression(substitute(by))),
    "\nrows:  ", format_concordance_rows(input)
  )
  structure(result, class = c("rocrank_concordance_test", "rocrank_auc_test", "htest"))
}

format_concordance_method <- function(input, set, settings) {
  measure <- paste0(if (input$uno) "Uno's " else if (!is.null(input[["cause"]])) "Harrell's ",
                    "concordance",
                    if (!is.null(input[["horizon"]])) paste(" up to", format_time(input$horizon)))
  interval <- c(logit = "logit", wald = "Wald", bootstrap = "percentile")[[settings$interval]]
  paste0(format_subject(set, measure), " (", interval, " interval)")
}

format_concordance_rows <- function(input) {
  rows <- function(flags) sum(input$counts[flags] %||% flags)
  status <- input$outcome$status
  units <- input$extra[intersect(c("cluster", "block"), names(input$extra))]
  paste(c(
    paste0(format_count(sum(input$counts %||% input$rows)), if (!is.null(status)) {
      events <- status == 1L
      if (!is.null(input[["horizon"]])) events <- events & input$outcome$time <= input$horizon
      paste0(" with ", counted(rows(events), "event"),
             if (input$cause != "event") paste0(" (", input$cause, ")"))
    }),
    if (!is.null(input$weights)) "weighted",
    unlist(Map(counted, lapply(units, max), names(units))),
    if (input$dropped > 0) paste(format_count(input$dropped), "dropped for missing values")
  ), collapse = "; ")
}

#' @export
print.rocrank_concordance_test <- function(x, digits = getOption("digits"), ...) {
  table <- as.data.frame(x)
  shown <- x
  shown$estimates <- table[setdiff(names(table), c("comparable", "somers_d.low", "somers_d.high"))]
  print.rocrank_auc_test(shown, digits, ...)
  if (is.null(x$pairs)) {
    d <- format(c(table$somers_d, table$somers_d.low, table$somers_d.high),
                digits = max(3, digits - 3), trim = TRUE)
    cat("Somers' D: ", d[1], " (", d[2], " to ", d[3], ")\n\n", sep = "")
  }
  invisible(x)
}
