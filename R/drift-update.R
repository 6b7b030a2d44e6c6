# One period's batch, measured and added to a monitor; and labels that come later.
#
# A period is a list of
#   groups      the records of all its rows, and then of each segment: the number of `rows`, the
#               `columns` (drift-steps.R), the `figures` (drift-performance.R), the reasons of
#               its `alarms`, and the columns whose faults labels have `closed`
#   findings    those of the batch and of all its groups, the gravest first (drift-findings.R)
#   content     a hash of all its rows together, by which a repeated batch is known
#   live, accepted       whether it came after the reference; whether it counts as normal, as the
#                        reference's periods all do
#   normals, retrained   how many acceptances, and how many new models, it follows
#   waiting     with a `key`, until all labels have come: each row's score and the hash of its key
#   days        where a `unit` cut the batch, the first and the last day of its rows
#   date, observed_rate, labelled, learned

#' @rdname drift_monitor
#' @export
update.rocrank_monitor <- function(object, batch, period = NULL, ..., by = NULL, unit = NULL,
                                   replace = FALSE) {
  monitor <- check_monitor(object, "object")
  threads <- only_threads(...)
  check_flag(replace, "replace")
  if (missing(batch)) abort("`batch` is missing. Give the period's rows.")
  reader <- table_reader(batch, "batch")
  add_batch(monitor, reader, period, by, unit, replace, threads)$monitor
}

# The `monitor`, and the `names` of the periods that the batch was for.
add_batch <- function(monitor, reader, period, by, unit, replace, threads) {
  settings <- monitor$settings
  if (is.null(period %||% by)) {
    present <- names(with_fixed_seed(reader$sample(1)))
    if (isTRUE(settings$by %in% present)) by <- settings$by
    if (is.null(by) && !is.null(settings$key) && isTRUE(settings$label %in% present)) {
      return(add_labels(monitor, reader$sample(Inf), names(monitor$reports)))
    }
  }
  if (identical(by, settings$by) && !is.null(by)) unit <- unit %||% settings$unit
  periods <- batch_periods(reader, period, by, unit)
  # A column that names periods is not compared from then on, so its values must not come again.
  if (!is.null(by) && !periods$by %in% c(names(monitor$aside), settings$cluster)) {
    known <- category_text(periods$values) %in% category_text(monitor$reference$table[[periods$by]])
    if (is.null(periods$unit) && (all(known) || sum(known) > 1)) {
      abort("`by` names `", by, "`, but the reference has the same values in it, so they are no ",
            "new periods. To watch its groups one by one, start the monitor with `segment`. If it ",
            "does name periods, start the monitor with `by` or `ignore`.")
    }
    monitor$aside[periods$by] <- "period"
  }
  again <- intersect(periods$names, names(monitor$reports))
  for (name in periods$names) {
    monitor <- with_fixed_seed(add_period(monitor, periods, name, replace, threads))
  }
  if (length(again) > 0) message("Updated the earlier batch of ", listed(quoted(again)), ".")
  list(monitor = monitor, names = periods$names)
}

add_period <- function(monitor, periods, name, replace, threads) {
  reader <- periods$reader(name)
  settings <- c(monitor$settings, threads = threads)
  table <- reader_rows(reader, "batch", settings)
  old <- monitor$reports[[name]]
  if (!is.null(old$period$waiting) && !replace && settings$label %in% names(table) &&
        (reader$rows < old$tables$rows[2] || !any(watched_names(monitor) %in% names(table)))) {
    return(add_labels(monitor, table, name)$monitor)
  }
  if (!is.null(old) && old$period$retrained != monitor$retrained) {
    abort("The period ", quoted(name), " was scored by an earlier model, so its rows cannot be ",
          "given again. Its labels can still come by `key`.")
  }
  order <- in_time_order(union(names(monitor$reports), name))
  at <- match(name, order)
  report <- period_report(monitor, reader, table, first_periods(monitor, at - 1), settings)
  report$period$days <- periods$days[[name]]
  if (!is.null(old)) {
    if (!replace) check_replacement(old, report, name)
    report$period[c("accepted", "normals")] <- old$period[c("accepted", "normals")]
  }
  report$tables$name[2] <- name
  monitor$reports[[name]] <- report
  monitor$reports <- monitor$reports[order]
  judge_from(monitor, at)
}

# Accepted periods keep their verdicts. So do those of format 1, which have no records.
judge_from <- function(monitor, at) {
  for (k in at:length(monitor$reports)) {
    period <- monitor$reports[[k]]$period
    is_settled <- !is.null(period$findings) && (period$accepted || is.null(period$groups))
    if (!is_settled) monitor$reports[[k]] <- judge_period(monitor, k)
  }
  monitor
}

check_replacement <- function(old, new, name) {
  if (any((new$period[["days"]] - old$period[["days"]]) * c(1, -1) > 0)) {
    abort("The period ", quoted(name), " has rows from days that this batch lacks. A batch takes ",
          "the place of the earlier one, so give all of the period's days together. If fewer are ",
          "right, set `replace` to TRUE.")
  }
  size <- function(report) {
    c(row = report$tables$rows[2], label = report$period$labelled, column = nrow(report$columns))
  }
  lost <- which(size(new) < size(old))[1]
  if (is.na(lost)) return()
  abort("The period ", quoted(name), " has ", counted(size(old)[[lost]], names(lost)), ", and ",
        "this batch has only ", format_count(size(new)[[lost]]), ". A batch takes the place of ",
        "the earlier one, so give all of its rows, columns and labels, or start a monitor with a ",
        "`key` to send labels alone. If less is right, set `replace` to TRUE.")
}

watched_names <- function(monitor) setdiff(names(monitor$reference$known), names(monitor$aside))

# The rows of each group: all, and then each segment's.
group_rows <- function(table, monitor) {
  segments <- monitor$reference$segments
  column <- if (length(segments) > 0) category_text(table[[monitor$settings$segment]])
  c(list(seq_len(row_count(table))), lapply(segments, function(value) which(column == value)))
}

# The records of a period that has `size` rows in all. `columns` are as they are compared, `rows`
# are from watched_rows(), and `members` from group_rows(). Only a `live` period is judged.
new_period <- function(monitor, columns, rows, members, size, past, live = FALSE) {
  reference <- monitor$reference
  normals <- max(0, vapply(past, `[[`, 0, "normals"))
  groups <- lapply(seq_along(members), function(k) {
    history <- group_history(past, k)
    columns <- take(without(columns, if (k > 1) monitor$settings$segment), members[[k]])
    if (length(members[[k]]) == 0) columns <- list()
    level <- if (live) check_levels(monitor, k)[["feed"]] / length(columns)
    # The anchor is the latest accepted normal, or else the reference.
    accepted <- Filter(function(one) one$accepted && one$normals == max(normals, 1), history)
    judge <- function(column, name, link) {
      anchor <- pooled_sketch(tail(column_history(accepted, name), 3)) %||%
        reference$groups[[k]]$columns[[name]]$sketch
      judge_column(column_sketch(column, rows$weights[members[[k]]], reference$known[[name]], link),
                   column_history(history, name), anchor, level)
    }
    records <- Map(judge, columns, names(columns), column_links(columns, reference$links))
    # A fault in one column also breaks the links of its partners.
    faults <- unlist(lapply(records, `[[`, "fault"))
    partners <- names(which(faults == "link" & any(faults != "link")))
    records[partners] <- Map(judge, columns[partners], partners, rep(NA, length(partners)))
    list(rows = round(size / length(members[[1]]) * length(members[[k]])), columns = records)
  })
  hashes <- row_hashes(columns[sort(names(columns), method = "radix")])
  # A small table of few values can come again by chance.
  period <- list(groups = groups, content = if (length(unique(hashes)) >= 20) sum(hashes %% 2^31),
                 live = live, accepted = !live, normals = normals, retrained = monitor$retrained)
  with_figures(period, rows, members, reference$groups)
}

# The period with all that its scores and labels give. The `origins` are groups of the reference.
with_figures <- function(period, rows, members, origins) {
  figures <- group_figures(rows, members, if (!is.null(origins)) lapply(origins, `[[`, "figures"))
  period$groups <- Map(`[[<-`, period$groups, "figures", figures)
  period$labelled <- sum(!is.na(rows$positive))
  period$observed_rate <- if (period$labelled == 0) NA_real_ else
    weighted.mean(rows$positive, rows$weights, na.rm = TRUE)
  period
}

# One column's records. Those that were accepted, or that good labels closed, are `normal`.
column_history <- function(groups, name) {
  lapply(Filter(function(group) !is.null(group$columns[[name]]), groups), function(group) {
    c(group$columns[[name]], normal = group$accepted || name %in% group$closed)
  })
}

pictured_in_periods <- 6

# A drift report whose verdict is yet to come.
period_report <- function(monitor, reader, table, past, settings) {
  reference <- monitor$reference
  baseline <- monitor$baseline
  rows <- watched_rows(baseline %||% monitor$labels, table, settings)
  key <- if (!is.null(settings$key)) key_hashes(table, settings$key, "current", monitor$salt)
  settings$key <- NULL
  table <- lapply(table, function(column) plain_values(column, is_coded(column)))
  table[settings$cluster] <- list(rows$cluster %||% seq_along(rows$weights))
  present <- setdiff(c(names(table), names(reference$table)), settings$cluster)
  aside <- monitor$aside[names(monitor$aside) %in% present]
  history <- group_history(past, 1)
  # A column that has been compared is no identifier, however a fault makes it look.
  settings$keep <- union(settings$keep, unlist(lapply(history, function(one) names(one$columns))))
  comparison <- new_comparison(list(reference = reference$table, current = table), settings, aside)
  columns <- comparison$paired$current
  columns <- Map(without_rare, columns, reference$known[names(columns)])
  comparison$paired$current <- comparison$rows$current[names(columns)] <- columns
  members <- group_rows(table, monitor)
  period <- new_period(monitor, columns, rows, members, reader$rows, past, live = TRUE)
  report <- new_report(comparison, step_evidence(period$groups[[1]]$columns, history),
                       list(list(whole = TRUE, rows = reference$rows), reader), settings,
                       pictured_in_periods)
  if (!is.null(baseline)) report <- with_scores(report, baseline, rows, settings)
  within <- Map(list, group_rows(reference$table, monitor), members)
  for (k in seq_along(members)) {
    records <- period$groups[[k]]$columns
    faults <- unlist(lapply(records, `[[`, "fault"))
    # A cost that cannot be found is unknown.
    replay <- if (!is_logged(baseline) && !is.null(rows$score)) {
      tryCatch(replay_changes(baseline, comparison, names(faults), names(which(faults == "link")),
                              settings, within[[k]]), rocrank_error = function(problem) NULL)
    }
    period$groups[[k]]$columns[names(faults)] <- lapply(names(faults), function(name) {
      priced(records[[name]], replay$columns[replay$columns$column == name, ], settings)
    })
    if (k == 1 && !is.null(baseline)) report <- with_replay(report, replay)
  }
  figures <- period$groups[[1]]$figures
  if (!anyNA(c(figures["y", "expected"], figures["origin", "auc"]))) {
    expected <- expected_figure(group_history(c(past, list(period)), 1))
    report$impact <- with_auc(report$impact, "expected_auc", expected)
  }
  period[c("date", "learned")] <- list(format(Sys.Date()), length(history))
  if (!is.null(key) && !is.null(settings$label) && anyNA(rows$positive)) {
    period$waiting <- list(key = key, rows = rows, members = members,
                           origins = lapply(reference$groups, `[`, "figures"))
  }
  replace(report, "period", list(period))
}

# What stands for a report's test. A column has `changed` if it has a fault, or if it is further
# from the anchor than the reference's periods were and than chance explains.
step_evidence <- function(records, history) {
  own <- Filter(function(group) !group$live, history)
  columns <- do.call(rbind, Map(function(record, name) {
    usual <- Reduce(pmax, lapply(column_history(own, name), `[[`, "far"), 0 * record$far)
    moved <- record$far[["shape"]] > usual[["shape"]] + sure_z / 2 * record$far[["noise"]] ||
      record$far[["missing"]] > 2 * usual[["missing"]]
    list2DF(list(column = name, effect = column_effect(record$far), p.value = record$p,
                 p.adjusted = min(1, length(records) * record$p),
                 changed = moved || !is.null(record$fault),
                 difference = if (is.null(record$fault)) "moved" else "stepped"))
  }, records, names(records)))
  if (is.null(columns)) return(list(method = "No column can be compared"))
  list(method = "Each column's step against its usual steps between periods",
       columns = columns[order(columns$difference == "moved", columns$p.value, -columns$effect), ],
       effect = max(columns$effect), p.value = c(sort(columns$p.adjusted), NA)[1])
}

# Labels find their rows by key, in the periods `names`.
add_labels <- function(monitor, table, names) {
  positive <- current_classes(table, monitor$settings$label, monitor$labels$classes)
  key <- key_hashes(table, monitor$settings$key, "current", monitor$salt)
  places <- lapply(monitor$reports[names], function(one) match(key, one$period$waiting$key, 0))
  found <- Reduce(`+`, lapply(places, sign), integer(length(key)))
  if (any(found > 1)) abort("Some keys are in several periods. Say which in `period` or `by`.")
  if (all(found == 0)) {
    abort("No row that waits for a label has any of these keys. For a new batch, give `period`.")
  }
  if (any(found == 0)) message("No row waits for ", counted(sum(found == 0), "label"), ".")
  names <- names[vapply(places, max, 0) > 0]
  for (name in names) {
    report <- monitor$reports[[name]]
    waiting <- report$period$waiting
    given <- places[[name]] > 0 & !is.na(positive)
    waiting$rows$positive[places[[name]][given]] <- positive[given]
    report$period <- with_figures(report$period, waiting$rows, waiting$members, waiting$origins)
    report$period$waiting <- if (anyNA(waiting$rows$positive)) waiting
    report$impact <- with_labels(report$impact, waiting$rows)
    monitor$reports[[name]] <- report
  }
  list(monitor = judge_from(monitor, match(names[1], names(monitor$reports))), names = names)
}
