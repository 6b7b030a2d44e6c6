# One period's batch, judged and added to a monitor.

pictured_in_periods <- 6

add_period <- function(monitor, reader, name, by, threads) {
  settings <- c(monitor$settings, threads = threads)
  slot <- monitor$reports[[name]]$period$slot %||% (length(monitor$reports) + 1L)
  order <- in_time_order(union(names(monitor$reports), name))
  earlier <- monitor$reports[head(order, match(name, order) - 1)]
  tables <- list(reference = monitor$reference$table,
                 current = reader_rows(reader, "batch", settings))
  by <- intersect(c(by, period_columns(monitor)), unlist(lapply(tables, names)))
  comparison <- new_comparison(tables, settings, setNames(rep("period", length(by)), by))
  replaced <- monitor$reports[[name]]
  if (!is.null(replaced)) check_not_labels_alone(comparison, settings$label, name)
  binned <- period_bins(monitor$reference, reader, comparison, settings)
  score <- if (!is.null(monitor$baseline)) current_scores(monitor$baseline, tables$current, threads)
  counts <- c(binned$tested,
              score_counts(score, tables$current, monitor$reference$binnings, settings))
  history <- counts_history(earlier, counts, name)
  test <- c(monitor$test, threads = threads)
  report <- new_report(comparison, do.call(drift_test, c(list(comparison, settings), test)),
                       binned$bins, c(monitor$reference$rows, reader$rows), settings)
  pooled <- columns_evidence(monitor$reference, history, !is.null(settings$cluster))
  levels <- period_level(settings$alpha, slot) *
    c(change = 1 - labels_share - own_score_share, labels = labels_share)
  report <- with_period_evidence(report, pooled, comparison, levels[["change"]], settings, test)
  significant <- isTRUE(report$p.value <= report$alpha)
  changed <- columns_shown_to_differ(report$columns, max(naming_level, report$alpha))
  report <- with_drift(report, significant, changed)
  if (!is.null(score)) {
    lasting <- if (isTRUE(pooled[score_key] <= levels[["change"]])) {
      lasting_shift(monitor$reference$tested[[score_key]], column_history(history, score_key))
    }
    report <- with_impact(report, monitor$baseline, comparison, score, significant, settings,
                          levels, lasting)
  }
  report$tables$name[2] <- name
  report$pictures <- drift_pictures(comparison$rows,
                                    head(report$columns$column, pictured_in_periods), settings)
  report$period <- list(slot = slot, date = format(Sys.Date()), counts = counts,
                        column = leading_column(report),
                        observed_rate = observed_rate(tables$current, monitor$classes, settings))
  report$period$since <- change_began(report, pooled, monitor$reference, history, earlier, name)
  if (!is.null(replaced)) warn_if_less(replaced, report, name)
  monitor$reports[[name]] <- report
  monitor$reports <- monitor$reports[order]
  monitor
}

check_not_labels_alone <- function(comparison, label, name) {
  if (length(comparison$paired$current) == 0 && any(label %in% names(comparison$tables$current))) {
    abort("The batch of ", quoted(name), " has labels, but no column to compare. A monitor keeps ",
          "no rows of a batch, so join the labels to the period's rows, and give those again.")
  }
}

warn_if_less <- function(old, new, name) {
  size <- function(report) c(row = report$tables$rows[2], label = report$impact$labelled)
  lost <- which(size(new) < size(old))[1]
  if (is.na(lost)) return()
  warn("The period ", quoted(name), " had ", counted(size(old)[[lost]], names(lost)), ", and now ",
       "has ", format_count(size(new)[[lost]]), ". A batch replaces the earlier one, and is not ",
       "added to it: give all of the period's rows and labels.")
}

# The level at which columns are named, once a period is known to have changed.
naming_level <- 0.01

# The `bins` to show, in which new values have their own; and the counts that are `tested`, in the
# reference's bins.
period_bins <- function(reference, reader, comparison, settings) {
  rows <- comparison$rows$current
  names <- names(comparison$paired$current)
  binnings <- Map(with_new_values, reference$binnings[names], reference$counts[names], rows[names])
  counts <- table_counts(reader, rows, binnings, settings)
  widened <- function(old, new) append(old, numeric(length(new) - length(old)), length(old) - 2)
  folded <- function(old, new) {
    c(rowsum(new, c(pmin(seq_len(length(new) - 1), length(old) - 1), length(old))))
  }
  list(bins = Map(counted_bins, binnings, Map(widened, reference$counts[names], counts), counts),
       tested = tested_counts(Map(folded, reference$counts[names], counts), rows, settings))
}

with_new_values <- function(binning, counts, column) {
  other <- length(counts) - 1
  if (!is.null(binning$cuts) || counts[other] > 0) return(binning)
  fresh <- column[bin_of(column, binning) == other]
  if (length(fresh) == 0) return(binning)
  more <- value_binning(list(fresh), most_number_values, function(shares) shares[[1]])
  list(label = c(head(binning$label, -2), more$label), values = c(binning$values, more$values))
}

# The counts of the periods so far, by name. A batch that came under two names is pooled once.
counts_history <- function(earlier, counts, name) {
  history <- lapply(earlier, function(report) report$period$counts)
  twins <- names(Filter(function(other) identical(other, counts), history))
  if (length(twins) > 0 && sum(unlist(counts) > 0) >= 20) {
    warn("The batch of ", quoted(name), " has the same counts as that of ", quoted(twins[1]),
         " in every column. Check that the feed is not stale.")
  }
  history <- c(history, setNames(list(counts), name))
  history[!duplicated(history, fromLast = TRUE)]
}

# The joint test and the columns' pooled counts have half of the `level` each.
with_period_evidence <- function(report, pooled, comparison, level, settings, test) {
  joint <- report$p.value
  if (!any(pooled <= level / 2)) joint <- joint_p(joint, comparison$rows, level / 2, settings, test)
  if (!is.na(joint)) report$p.value <- min(1, 2 * min(joint, pooled))
  report$alpha <- level
  columns <- report$columns
  columns$p.adjusted <- unname(pmin(columns$p.adjusted, pooled[columns$column]))
  report$columns <- `rownames<-`(columns[order(columns$p.adjusted, -columns$effect), ], NULL)
  report
}

# No column is to blame for what only the labels show.
leading_column <- function(report) {
  reasons <- period_reasons(report)
  if (report$alarm && all(reasons %in% label_reasons)) return(NA_character_)
  columns <- report$columns[report$columns$changed, ]
  size <- if (is.null(report$impact)) {
    columns$effect
  } else {
    abs(columns[[if ("scores" %in% reasons) "shift" else "impact"]])
  }
  own <- vapply(intersect(c("drift", "schema", "replayed"), reasons), reason_column, "", report)
  names <- c(if ("failure" %in% reasons) report$schema$column, own, columns$column[order(-size)],
             report$schema$column)
  unname(names[!is.na(names)][1])
}

observed_rate <- function(table, classes, settings) {
  if (is.null(classes)) return(NA_real_)
  positive <- current_classes(table, settings$label, classes)
  known <- !is.na(positive)
  if (!any(known)) return(NA_real_)
  mean_of(positive[known], table_design(table, settings)$weights[known])
}

# The column's counts date a change. While the status and the column stay, the date never moves
# later, as the counts' would under a drift that keeps growing.
change_began <- function(report, pooled, reference, history, earlier, name) {
  if (report$status == "quiet") return(NA_character_)
  column <- report$period$column
  dated <- if (is.na(column)) score_key else column
  by_labels <- report$alarm && all(period_reasons(report) %in% label_reasons)
  by_counts <- if (!by_labels && isTRUE(pooled[dated] <= naming_level)) {
    counts <- column_history(history, dated)
    names(counts)[changed_span(reference$tested[[dated]], counts)]
  }
  last <- if (length(earlier) > 0) earlier[[length(earlier)]]
  goes_on <- identical(last$status, report$status) && identical(last$period$column, column)
  periods <- c(names(earlier), name)
  periods[periods %in% c(by_counts, if (goes_on) last$period$since, name)][1]
}
