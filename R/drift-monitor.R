# A monitor is a plain list of class "rocrank_monitor":
#   format, settings, test   the version of this layout; the arguments, and those of the joint test
#   reference   its number of `rows`; a sample, `table`; and for each column and for the score, the
#               `binnings`, the `counts` of all rows in them, and as whole numbers, `tested`
#   baseline    NULL, or the model's: see drift-model.R
#   classes     NULL, or the names of the label's
#   reports     a drift report a period, in order and by name. Each also has a `period`, a list of
#               `slot` (its turn at spending alpha), `date`, `counts`, `column`, `since` and
#               `observed_rate`.

monitor_format <- 1L
score_key <- "(score)"

#' Watch a table and its model over time
#'
#' `drift_monitor()` stores the reference once. `update()` then judges a batch as [drift_report()]
#' does, but holds the chance of any false alarm in the whole run to `alpha`, lets evidence build up
#' against a slow drift, and says when a change began.
#'
#' @param reference,batch Data frames, matrices, or tables in a database from dbplyr.
#' @param alpha A number: the chance of any false finding in the whole run, however long.
#' @param max_rows A whole number: the most rows of the reference to keep.
#' @param ... For `drift_monitor()`, `ranker`, `phi`, `method`, `B` and `threads` of
#'   [homogeneity_test()]. For `update()`, `threads`.
#' @inheritParams drift_report
#' @param object A monitor.
#' @param period A string, date or number that names the batch.
#' @param by A string: the column that names each row's period, for many periods at once. It is not
#'   compared, then or in later batches.
#' @param unit `NULL`, for a period a value of `by`; or for dates and times `"day"`, `"week"`,
#'   `"month"`, `"quarter"` or `"year"`.
#' @return A list of class `rocrank_monitor`. `reports` has each period's [drift_report()], by name.
#'   `as.data.frame()` has a row a period:
#' * `period`, `rows`, and the `status`: `"quiet"`, `"changed"` or `"alarm"`.
#' * `column`: the one that matters most, or `NA`.
#' * `p.value`, which is significant at or under the period's `level`; and `effect`.
#' * `reference_auc`, `expected_auc`, `replayed_auc`, `auc`, `predicted_rate`, `observed_rate`,
#'   `calibration_slope` and `score_shift`: see [drift-impact].
#' * `since`: the period in which the change most likely began.
#' * `new`: whether the alarm has a reason or a faulty column that the last three periods lacked.
#' * `why`: the verdict's reasons in words.
#' @section Periods and late labels:
#' A period that is given again replaces the earlier batch, with a message, and is never counted
#' twice. So when labels come, give the period's rows again with their `label` column, in which some
#' may still be missing. That adds the real AUC and the calibration. Labels alone are refused, and
#' fewer rows or labels than before draw a warning. Other periods keep their verdicts. Periods stand
#' in the order of arrival, unless all their names are numbers, start with a year, or are such as
#' `Jan 2024`, `01/2024` or `Q1 2024`.
#' @section False alarms:
#' The period that arrives in turn t spends `alpha * 24 / ((t + 23) * (t + 24))`, which adds up to
#' `alpha` over an endless run (alpha spending). A fifth of it is for the labels. The rest is shared
#' by [homogeneity_test()] and by Fisher's exact tests of each column's bins, pooled over the latest
#' 1, 2, 4, ..., 32 periods. The rate holds if rows, or clusters, are independent draws from the
#' reference's population, and if each period's labels are given once: every further time is one
#' more look at them. The same batches always give the same verdicts, whatever the seed.
#' @section Stored monitors:
#' Store a monitor with [saveRDS()]; it has a format version. It holds **a sample of the reference's
#' rows**, so guard it as you would the data. Of a batch it keeps only counts. A `model` that is not
#' ours is stored as it is, with its environment.
#' @seealso [plot.rocrank_monitor()], [write_drift_report()] for one page of the whole run, and
#'   [rocrank_main()] for `rocrank monitor`.
#' @examples
#' set.seed(1)
#' rows <- split(quakes[sample(1000), 1:4], rep(1:4, each = 250))
#' monitor <- drift_monitor(rows[[1]]) |>
#'   update(rows[[2]], "2024-01") |>
#'   update(transform(rows[[3]], depth = depth * 1000), "2024-02")
#' monitor
#' @export
drift_monitor <- function(reference, model = NULL, label = NULL, ..., alpha = 0.05,
                          min_impact = 0.01, min_shift = 0.1, min_effect = 0, ignore = NULL,
                          keep = NULL, cluster = NULL, weights = NULL, positive = NULL,
                          max_rows = 20000) {
  if (missing(reference)) abort("`reference` is missing. Give the table to compare batches with.")
  settings <- drift_settings(model, label, positive, alpha, min_effect, min_impact, min_shift,
                             list(ignore = ignore, keep = keep, cluster = cluster,
                                  weights = weights))
  test <- joint_test_arguments(...)
  max_rows <- check_whole(max_rows, "max_rows", 100, 1e6)
  # Arguments are evaluated first, so that they draw from the caller's random numbers.
  reader <- table_reader(reference, "reference")
  force(model)
  with_fixed_seed(new_monitor(reader, model, settings, test$stored, max_rows, test$threads))
}

# They are checked now, so that no monitor is stored that can never be updated.
joint_test_arguments <- function(..., ranker = "auto", phi = NULL, method = "auto", B = 999,
                                 threads = NULL) {
  check_no_dots(...)
  check_test_ranker(ranker)
  list(threads = check_threads(threads), stored = list(
    ranker = ranker, phi = if (!is.null(phi)) check_phi(phi),
    method = check_choice(method, c("auto", "permutation", "split"), "method"),
    B = check_whole(B, "B", 99, most_test_permutations)
  ))
}

new_monitor <- function(reader, model, settings, test, max_rows, threads) {
  rows <- reader_rows(reader, "reference", settings)
  check_named_columns(list(rows), settings[names(settings) != "ignore"])
  settings <- keeping_used(settings, model, names(rows))
  table <- columns_reader(rows)$sample(max_rows)
  baseline <- if (!is.null(model)) new_baseline(model, table, c(settings, threads = threads))
  label <- settings$label
  classes <- baseline$classes %||% if (!is.null(label)) {
    reference_classes(table[[label]], label, settings$positive)$classes
  }
  roles <- c(settings$cluster, settings$weights)
  watched <- setdiff(names(table), c(settings$ignore, label, roles))
  if (length(watched) == 0) abort("No column is left to watch. Name fewer in `ignore`.")
  rows[watched] <- Map(plain_column, rows[watched], watched)
  binnings <- lapply(rows[watched], watched_binning)
  counts <- table_counts(reader, rows, binnings, settings)
  if (!is.null(model)) binnings[[score_key]] <- watched_binning(baseline$score)
  tested <- c(tested_counts(counts, rows, settings),
              score_counts(baseline$score, table, binnings, settings))
  reference <- list(rows = reader$rows, binnings = binnings, counts = counts, tested = tested,
                    table = table[names(table) %in% c(watched, label, roles, baseline$used)])
  structure(list(format = monitor_format, settings = settings, test = test, reference = reference,
                 baseline = baseline, classes = classes, reports = list()),
            class = "rocrank_monitor")
}

watched_binning <- function(column) {
  binning <- column_binning(list(column))
  c(binning, list(distinct = if (is.null(binning$cuts)) length(unique(column))))
}

# Counts for exact tests. With weights or clusters, the heaviest row or cluster counts as one row.
tested_counts <- function(counts, rows, settings) {
  weights <- unit_weights(table_design(rows, settings), row_count(rows))
  lapply(counts, function(count) round(count * sum(weights^2) / sum(weights) / max(weights)))
}

score_counts <- function(score, table, binnings, settings) {
  if (!is.double(score)) return(NULL)
  table[[score_key]] <- score
  counts <- table_counts(list(whole = TRUE), table, binnings[score_key], settings)
  tested_counts(counts, table, settings)
}

#' @rdname drift_monitor
#' @export
update.rocrank_monitor <- function(object, batch, period = NULL, ..., by = NULL, unit = NULL) {
  monitor <- check_monitor(object, "object")
  threads <- (function(..., threads = NULL) c(check_no_dots(...), check_threads(threads)))(...)
  if (missing(batch)) abort("`batch` is missing. Give the period's rows.")
  reader <- table_reader(batch, "batch")
  add_periods(monitor, batch_periods(reader, period, by, unit), threads)
}

add_periods <- function(monitor, periods, threads) {
  again <- intersect(periods$names, names(monitor$reports))
  for (name in periods$names) {
    monitor <- with_fixed_seed(add_period(monitor, periods$reader(name), name, periods$by, threads))
  }
  if (length(again) > 0) message("Replaced the earlier batch of ", listed(quoted(again)), ".")
  monitor
}
