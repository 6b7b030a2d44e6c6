# A monitor is a plain list of class "rocrank_monitor":
#   format, settings   the version of this layout, and the arguments
#   aside       why some columns are not watched, by their names
#   reference   its number of `rows`; a sample, `table`; its own `periods`; the `segments` that are
#               watched; the records of its `groups`; and each watched column's `known`
#               values and `links`
#   baseline    NULL, or the model's: see drift-model.R
#   labels      NULL, or the label's `classes` and their `prevalence`
#   salt, retrained   the salt of the keys' hashes, and how often the model has been replaced
#   reports     a drift report a period, in order and by name. Each has a `period`: see
#               drift-update.R.

monitor_format <- 2L

#' Watch a table and its model over time
#'
#' Real periods differ from each other far more than their rows' sampling error allows, so a test
#' such as [drift_report()] rejects in every one. A monitor asks instead whether a period is unlike
#' the other periods. `drift_monitor()` stores the reference, `update()` judges a batch, and
#' `drift_accept()` makes a change the new normal.
#'
#' @param reference,batch Data frames, matrices, or tables in a database from dbplyr. For
#'   `drift_accept()`, `NULL` or a new reference, as after a retraining.
#' @param by A string: the column that names each row's period. It cuts the reference into periods,
#'   from which ordinary variation is learned at once, or a batch into many. It is not compared.
#'   A unit such as `"month"` that names no column cuts the table's one column of dates.
#' @param unit `NULL`, to make each value of `by` a period; or for dates and times `"day"`,
#'   `"week"`, `"month"`, `"quarter"` or `"year"`.
#' @param segment A string: a column whose groups are also watched one by one. Those are the 20
#'   largest that hold at least 50 rows and 1% of the reference.
#' @param key A character vector: the columns by which late labels find their rows.
#' @param alpha A number: the chance that a healthy period raises a false alarm.
#' @param min_impact,min_shift Numbers: with a `model`, a broken feed raises the alarm if it may
#'   cost `min_impact` of AUC, or moves `min_shift` of the rows past some cut-off. A smaller loss of
#'   AUC never does.
#' @param min_effect A number from 0 to 0.5: the least `effect` at which a column's sudden change
#'   raises the alarm, where its cost is unknown.
#' @param max_rows A whole number: the most rows of the reference to keep.
#' @param ... `threads`: see [homogeneity_test()].
#' @inheritParams drift_report
#' @param object,monitor A monitor.
#' @param period A string, date or number that names the batch. It may be left out if the batch has
#'   the reference's `by` column, or holds late labels.
#' @param replace A flag: whether a batch with fewer rows, columns or labels may replace the earlier
#'   batch of its period.
#' @return A list of class `rocrank_monitor`. `reports` has each period's result, by name, in the
#'   form of a [drift_report()], without its `roc`. `as.data.frame()` has one row per period:
#' * `period`, `rows`, and the `status`: `"quiet"`, `"changed"` or `"alarm"`.
#' * `column`: the one that matters most, or `NA`.
#' * `p.value`: that of the most unusual step, allowing for the number of columns; `NA` while the
#'   monitor is learning. `level` is `alpha`.
#' * `effect`: how far the furthest column is from the reference, on the scale of AUC - 1/2.
#' * `reference_auc`, `expected_auc`, `replayed_auc`, `auc`, `predicted_rate`, `observed_rate`,
#'   `calibration_slope` and `score_shift`: see [drift-impact].
#' * `since`: the period in which the alarm began; `new`: whether a finding begins in this one.
#' * `why`: the verdict in words; and the alarm's kind of `finding`, with its `segment`.
#' @section Findings:
#' * A **broken feed** is a column that steps from its last three ordinary periods further than it
#'   usually does: in its missing values, commonest values, new values or decimals, scale, shape, or
#'   correlation with the other columns. It raises the alarm if its replay on the reference shows a
#'   cost. So does a column that is gone or has another type, and a model that fails.
#' * A **moved population** is `"changed"`, until its scores have foretold a lower AUC in three of
#'   the last five periods.
#' * **Lost performance** is a shift in the real AUC, or in the observed rate against the predicted
#'   one, beyond the spread of the other periods. It is sought in this period, in the last three,
#'   and in the last five against the first twelve, which shows a slow change.
#' * **Volume** is a fall of the rows by more than half and by more than usual, a skipped period, or
#'   a batch that is the same as an earlier one.
#'
#' Without a `model`, or with `score`, a step's cost is unknown, and every one raises the alarm.
#'
#' An incident stays out of what is usual, so its alarm goes on until it is mended. Labels that show
#' it to be harmless close it. So does `drift_accept()`, which keeps the history and judges later
#' periods against those from `period` on. After a retraining, give it the new `model` and a
#' `reference`; with logged scores, `period` is enough.
#' @section False alarms:
#' What is usual is learned from the reference's periods and from the later, ordinary ones. A
#' column's step is compared with Student's prediction limit. The AUC and the rate are time series,
#' in which periods' effects may last and have heavy tails (Box and Tiao's intervention analysis).
#' The checks share `alpha` by Bonferroni's inequality, so the rate holds if healthy periods vary as
#' the earlier ones did. An event with no precedent, such as a storm, looks like a fault, and a
#' season that the monitor has not yet seen looks like a slow change.
#'
#' Until there are 8 periods the monitor says that it is learning, and only a change that could not
#' be natural raises the alarm: a tenth of the values lost, a column gone constant, a new value in a
#' fifth of the rows, an eightfold change of scale, or a collapse of the AUC. The same batches
#' always give the same verdicts, whatever the seed.
#' @section The expected AUC:
#' The expected AUC is a forecast from the period's scores, corrected by the labelled periods before
#' it. Scores that foretell a fall are believed, and those that foretell a rise only once labels
#' have borne that out. Its interval is for the period's real AUC. It includes the variation between
#' periods, and is wider while no labels come.
#' @section Periods and late labels:
#' Periods stand in the order of time if all their names are whole numbers, or are all written like
#' one of `2024-01-31`, `2024-01`, `2024-W05`, `2024-Q1`, `Q1 2024`, `01/2024` and `Jan 2024`. Any
#' other names stand in the order of their arrival.
#'
#' With a `key`, a batch of keys and labels needs no period, and may come in parts. The rate waits
#' while only one class has come. Without a `key`, give the period's rows again with their labels,
#' which replaces the earlier batch.
#' @section Stored monitors:
#' Store a monitor with [saveRDS()]; it has a format version. It holds **a sample of the reference's
#' rows**, with no identifier, no cluster's or key's value, and no text value that fewer than 5 rows
#' hold. Of a batch it keeps shares and quantiles; and with a `key`, until all labels have come,
#' each row's score beside a hash of its key. A `glm` is stored without its data, and with
#' hashes for its levels. Hashes are salted, but whoever has the monitor can test a guess at one.
#'
#' A function is stored with only the local variables that it names, and no data frame. Global
#' variables are not stored, so each session must have them. A model of another package loses its
#' `data`, its `model` frame and its formula's environment, but may keep rows in other forms. A
#' monitor of any model but ours holds code, so it is for R only: the shell refuses it.
#' @seealso [plot.rocrank_monitor()], [write_drift_report()] for one page of the whole run, and
#'   [rocrank_main()] for `rocrank monitor`.
#' @examples
#' rows <- cbind(quakes[1:4], week = rep(1:10, each = 100))
#' monitor <- drift_monitor(rows[rows$week <= 8, ], by = "week") |>
#'   update(transform(rows[rows$week == 9, ], depth = depth * 1000))
#' monitor
#'
#' # Depths are in metres from now on.
#' drift_accept(monitor, 9) |>
#'   update(transform(rows[rows$week == 10, ], depth = depth * 1000))
#' @export
drift_monitor <- function(reference, model = NULL, label = NULL, ..., by = NULL, unit = NULL,
                          score = NULL, segment = NULL, key = NULL, alpha = 0.05,
                          min_impact = 0.01, min_shift = 0.1, min_effect = 0, ignore = NULL,
                          keep = NULL, cluster = NULL, weights = NULL, positive = NULL,
                          max_rows = 20000) {
  if (missing(reference)) abort("`reference` is missing. Give the table to compare batches with.")
  settings <- drift_settings(model, positive, alpha, min_effect, min_impact, min_shift,
                             list(label = label, score = score, segment = segment, key = key,
                                  ignore = ignore, keep = keep, cluster = cluster,
                                  weights = weights))
  settings$max_rows <- check_whole(max_rows, "max_rows", 100, 1e6)
  threads <- only_threads(...)
  # Arguments are evaluated first, so that they draw from the caller's random numbers.
  reader <- table_reader(reference, "reference")
  force(model)
  periods <- if (!is.null(by %||% unit)) column_periods(reader, by, unit, "reference")
  settings[c("by", "unit")] <- list(periods$by, periods$unit)
  monitor <- structure(list(format = monitor_format, settings = settings, retrained = 0,
                            reports = list()), class = "rocrank_monitor")
  with_fixed_seed(with_reference(monitor, reader, model, threads, periods))
}

# The monitor with a reference and a model of it. A new monitor also learns from its `periods`.
with_reference <- function(monitor, reader, model, threads, periods = NULL) {
  settings <- c(monitor$settings, threads = threads)
  rows <- reader_rows(reader, "reference", settings)
  check_named_columns(list(rows), without(settings, c("ignore", if (monitor$retrained > 0) "keep")))
  table <- columns_reader(rows)$sample(settings$max_rows)
  monitor$salt <- monitor$salt %||% sum(row_hashes(table) %% 2^20)
  monitor$baseline <- new_baseline(model, table, settings)
  if (!is.null(model)) {
    monitor$baseline$model <- model_without_rows(monitor$baseline, without(table, settings$label))
  }
  monitor <- with_stored_rows(monitor, rows, table, reader$rows)
  for (name in periods$names) {
    own <- reader_rows(periods$reader(name), "reference", settings)
    names <- watched_names(monitor)
    monitor$reference$periods[[name]] <- new_period(
      monitor, Map(without_rare, Map(plain_column, own[names], names), monitor$reference$known),
      watched_rows(monitor$baseline %||% monitor$labels, own, settings), group_rows(own, monitor),
      periods$reader(name)$rows, tail(monitor$reference$periods, 3)
    )
  }
  monitor
}

# What is kept of the reference's `rows`: the sample `table` with no identifier and no rare text,
# and what the periods are measured against.
with_stored_rows <- function(monitor, rows, table, size) {
  baseline <- monitor$baseline
  settings <- monitor$settings
  monitor$settings$keep <- unique(c(settings$keep, settings$segment, baseline$declared))
  roles <- c(settings$label, settings$cluster, settings$weights)
  suspects <- setdiff(names(rows), c(roles, monitor$settings$keep, settings$by, settings$ignore))
  # An identifier shows in the whole column, or between its earlier and its later half.
  aside <- c(na.omit(vapply(suspects, function(name) {
    column <- plain_column(rows[[name]], name)
    halves <- unname(split(column, seq_along(column) > length(column) / 2))
    na.omit(c(identifier_reason(list(column), name), identifier_reason(halves, name)))[1]
  }, "")))
  aside[setdiff(settings$key, roles)] <- "key"
  aside[c(settings$by, names(which(monitor$aside == "period")))] <- "period"
  watched <- setdiff(names(rows), c(roles, names(aside), settings$ignore))
  if (length(watched) == 0) {
    abort("No column is left to watch. Name fewer in `ignore`, or one that looks like an ",
          "identifier in `keep`.")
  }
  outcome <- baseline %||% if (!is.null(settings$label)) reference_classes(table, settings)
  monitor$labels <- if (!is.null(outcome)) {
    list(classes = outcome$classes,
         prevalence = weighted.mean(outcome$positive, table_design(table, settings)$weights))
  }
  scored <- baseline[c("score", "rate", "positive", "weights")] %||%
    watched_rows(monitor$labels, table, settings)
  table[settings$cluster] <- list(table_design(table, settings)$cluster)
  table <- table[names(table) %in% c(watched, roles, baseline$declared)]
  table[setdiff(names(table), roles)] <- lapply(without(table, roles), without_rare)
  columns <- Map(plain_column, table[watched], watched)
  monitor$aside <- aside
  monitor$reference <- list(
    rows = size, table = table, periods = monitor$reference$periods %||% list(),
    known = lapply(columns, known_values), links = new_links(columns),
    segments = monitor$reference$segments %||% watched_segments(table, settings$segment)
  )
  monitor$reference$groups <- new_period(monitor, columns, scored, group_rows(table, monitor), size,
                                         list())$groups
  monitor
}

most_segments <- 20

watched_segments <- function(table, segment) {
  if (is.null(segment)) return(character())
  counts <- sort(table(category_text(table[[segment]]), exclude = c(NA, rare_label)), TRUE)
  segments <- names(counts)[counts >= max(50, 0.01 * row_count(table))]
  if (length(segments) < 2) {
    abort("`segment` names `", segment, "`, which has fewer than two values that 50 rows and 1% ",
          "of the reference hold. Cut it into larger groups.")
  }
  head(segments, most_segments)
}

#' @rdname drift_monitor
#' @export
drift_accept <- function(monitor, period, ..., reference = NULL, model = NULL) {
  monitor <- check_monitor(monitor, "monitor")
  threads <- only_threads(...)
  if (missing(period)) abort("`period` is missing. Name the first period of the new normal.")
  name <- check_period(period)
  if (!name %in% names(monitor$reports)) {
    abort("The monitor has no period ", quoted(name), ". Add it first with update().")
  }
  last <- length(monitor$reports)
  normals <- monitor$reports[[last]]$period$normals + 1
  for (k in match(name, names(monitor$reports)):last) {
    monitor$reports[[k]]$period[c("accepted", "normals")] <- list(TRUE, normals)
  }
  if (is.null(reference %||% model)) return(monitor)
  if (is.null(reference) || is.null(monitor$baseline) != is.null(model %||% monitor$baseline)) {
    abort("A new `model` needs a `reference` of rows that it has not seen, and a monitor that has ",
          "had a model.")
  }
  reader <- table_reader(reference, "reference")
  monitor$retrained <- monitor$retrained + 1
  model <- model %||% monitor$baseline$model
  monitor$settings["score"] <- list(if (is.character(model)) model)
  with_fixed_seed(with_reference(monitor, reader, if (!is.character(model)) model, threads))
}
