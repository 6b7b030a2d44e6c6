# The methods of a monitor.

check_monitor <- function(monitor, name) {
  check_stored(monitor, name, "monitor", monitor_format, upgraded_monitor, validate_monitor)
}

# Format 1 kept counts where this one keeps sketches. Its periods keep their verdicts, and what is
# usual is learned from the next one on.
upgraded_monitor <- function(monitor) {
  if (monitor$format > 1) return(monitor)
  table <- monitor$reference$table
  size <- monitor$reference$rows
  aside <- do.call(rbind, lapply(monitor$reports, `[[`, "set_aside"))
  monitor[c("format", "aside", "salt", "retrained", "test", "reference")] <-
    list(monitor_format, setNames(aside$reason, aside$column), 0, 0, NULL, NULL)
  monitor$settings$max_rows <- max(100, row_count(table))
  if (!is.null(monitor$baseline)) {
    baseline <- c(monitor$baseline, table_design(table, monitor$settings))
    if (is_our_model(baseline$model)) baseline$model <- check_model(baseline$model)
    # A function that cannot do without its rows stays as it was stored.
    try(baseline$model <- model_without_rows(baseline, table), silent = TRUE)
    monitor$baseline <- c(baseline, list(rate = predicted_rates(baseline, baseline$score),
                                         declared = declared_columns(baseline$model, names(table))))
  }
  monitor$reports <- lapply(monitor$reports, function(report) {
    reasons <- report_reasons(report)
    column <- ifelse(reasons %in% c("replayed", "drift", "schema"), report$period$column, NA)
    replace(report, "period", list(c(report$period[c("date", "observed_rate")], list(
      findings = new_findings(reasons, vapply(reasons, format_reason, "", report), column),
      labelled = report$impact$labelled %||% 0, accepted = FALSE, normals = 0, retrained = 0
    ))))
  })
  with_stored_rows(monitor, table, table, size)
}

validate_monitor <- function(monitor) {
  reference <- monitor$reference
  baseline <- monitor$baseline
  rows <- row_count(reference$table)
  validate_period <- function(report) {
    period <- report$period
    findings <- period$findings
    all(validate_drift(report), is.null(report$impact) == is.null(baseline),
        has_columns(findings, c("reason", "column", "segment", "text"), is.character),
        has_columns(findings, c("alarm", "closed"), has_flags), is_string(period$date),
        findings$reason %in% finding_kinds$reason, is_flag(period$accepted),
        are_numbers(period[c("observed_rate", "labelled", "normals", "retrained")]))
  }
  if (is_our_model(baseline$model)) check_model(baseline$model)
  all(are_numbers(monitor$settings[c("alpha", "min_effect", "min_impact", "min_shift")]),
      is_number_within(reference$rows, max(rows, 1), Inf), lengths(reference$table) == rows,
      length(reference$known) > 0, names(reference$known) %in% names(reference$table),
      length(reference$groups) == 1 + length(reference$segments), is.list(reference$periods),
      lengths(baseline[c("score", "rate", "weights", "positive")]) == rows,
      is.null(baseline) || is_rate(baseline$auc[[1]]) && validate_calibration(baseline$calibration),
      length(names(monitor$reports)) == length(monitor$reports), is.list(monitor$reports),
      in_every(monitor$reports, validate_period))
}

# Every period's findings, with the place that it is `at`. Those of one `incident` have the same
# reason, column and segment, and raise the alarm with no period between them that could have
# shown it and did not. Labels come late, so only labelled periods can show what they do.
run_findings <- function(monitor) {
  periods <- lapply(unname(monitor$reports), `[[`, "period")
  findings <- lapply(periods, `[[`, "findings")
  rows <- do.call(rbind, c(list(new_findings(NULL, NULL)), findings))
  rows$at <- rep(seq_along(periods), vapply(findings, nrow, 0L))
  rows <- rows[rows$alarm, ]
  labelled <- cumsum(vapply(periods, `[[`, 0, "labelled") > 0)
  by_labels <- rows$reason %in% c("auc", "rate")
  turn <- ifelse(by_labels, labelled[rows$at], rows$at)
  key <- paste(rows$reason, rows$column, rows$segment)
  rows$new <- ave(turn, key, FUN = function(turn) diff(c(-1, turn))) > 1
  rows$incident <- ave(seq_along(key) * rows$new, key, FUN = cummax)
  accepted <- which(vapply(periods, `[[`, NA, "accepted"))
  rows$state <- ifelse(rows$at %in% accepted, "accepted", ifelse(
    turn == ifelse(by_labels, max(0, labelled), length(periods)) & rows$at >= max(0, accepted),
    "open", "over"
  ))
  rows
}

# A row of text for each incident: the open ones as they are now, and then the others as they began,
# the latest first.
incident_cells <- function(monitor) {
  rows <- run_findings(monitor)
  first <- rows[rows$new, ]
  last <- rows[nrow(rows) + 1 - match(first$incident, rev(rows$incident)), ]
  names <- names(monitor$reports)
  kinds <- finding_kinds[match(first$reason, finding_kinds$reason), ]
  cells <- data.frame(
    state = as.character(last$state), finding = kinds$kind,
    periods = as.character(ifelse(first$at == last$at, names[first$at],
                                  paste(names[first$at], "to", names[last$at]))),
    seen = as.character(ifelse(last$state == "open", last$text, first$text)), advice = kinds$advice
  )
  cells[order(cells$state != "open", -last$at), ]
}

period_table <- function(monitor) {
  each <- function(f, like = 0) vapply(monitor$reports, f, like, USE.NAMES = FALSE)
  impact <- function(name) each(function(report) report$impact[[name]] %||% NA_real_)
  rows <- run_findings(monitor)
  at <- seq_along(monitor$reports)
  names <- as.character(names(monitor$reports))
  data.frame(
    period = names, rows = each(function(report) report$tables$rows[2]),
    status = each(function(report) report$status, ""), column = each(leading_column, ""),
    p.value = each(function(report) report$p.value), effect = each(function(report) report$effect),
    lapply(setNames(nm = c(auc_names, "predicted_rate")), impact),
    observed_rate = each(function(report) report$period$observed_rate),
    calibration_slope = each(function(report) report$impact$calibration[["slope"]] %||% NA_real_),
    score_shift = impact("score_shift"), level = each(function(report) report$alpha),
    since = names[rows$at[rows$incident[match(at, rows$at)]]], new = at %in% rows$at[rows$new],
    why = each(format_why, ""),
    finding = finding_kinds$kind[match(rows$reason[match(at, rows$at)], finding_kinds$reason)],
    segment = rows$segment[match(at, rows$at)]
  )
}

# No column is to blame for what only the labels or the volume show.
leading_column <- function(report) {
  findings <- report$period$findings
  columns <- report$columns[order(-report$columns$effect), ]
  names <- if (report$alarm) findings$column[findings$alarm] else
    c(findings$column, columns$column[columns$changed])
  names[!is.na(names)][1]
}

format_period_rules <- function(report) {
  learning <- isTRUE(report$period$learned < learning_periods)
  paste0("Judged on ", report$period$date, if (learning) ", while the monitor was still learning")
}

format_monitor <- function(monitor) {
  reference <- monitor$reference
  learned <- length(group_history(first_periods(monitor, Inf), 1))
  auc <- if (!is.null(monitor$baseline)) format_auc(monitor$baseline$auc[["estimate"]])
  c(paste0("Reference: ", counted(reference$rows, "row"), " of ",
           counted(length(watched_names(monitor)), "column"),
           sprintf(", on which the model's AUC is %s", auc), ". The monitor holds ",
           format_count(row_count(reference$table)), " of those rows, with no identifier."),
    format_set_aside(names(monitor$aside), monitor$aside),
    if (length(reference$segments) > 0) paste("Segments:", toString(reference$segments)),
    if (learned < learning_periods) {
      paste0("Still learning how periods vary: it has ", learned, " of ", learning_periods, ". ",
             "Until then, only a change that no population makes raises the alarm.")
    } else {
      paste0("A healthy period raises a false alarm with a chance of at most about ",
             monitor$settings$alpha, ", if it varies as the ", learned, " periods so far ",
             "did. A real event with no precedent, such as a storm, can raise one too.")
    },
    if (is_logged(monitor$baseline)) "With logged scores, a fault's cost is unknown.")
}

open_incidents <- function(monitor, cells = incident_cells(monitor)) {
  `rownames<-`(cells[cells$state == "open", -1], NULL)
}

format_open <- function(monitor) {
  open <- open_incidents(monitor)
  if (nrow(open) == 0) return("Nothing is open.")
  paste0("Open (", open$finding, ", ", open$periods, "): ", open$seen, ". ", open$advice)
}

period_cells <- function(table) {
  text <- function(values) replace(values, is.na(values), "")
  cells <- data.frame(period = table$period, rows = format_count(table$rows),
                      status = replace(table$status, table$new, "new alarm"),
                      finding = text(table$finding), column = text(shortened(table$column, 24)))
  if (all(is.na(table$reference_auc))) return(cbind(cells, effect = format_auc(table$effect)))
  cbind(cells, expected = format_auc(table$expected_auc), replayed = format_auc(table$replayed_auc),
        real = format_auc(table$auc))
}

printed_periods <- 24

#' @rdname plot.rocrank_monitor
#' @export
print.rocrank_monitor <- function(x, ...) {
  monitor <- check_monitor(x, "x")
  say <- function(...) writeLines(strwrap(encodeString(c(...)), 100, exdent = 2))
  count <- length(monitor$reports)
  say(paste("Drift monitor with", counted(count, "period")), format_monitor(monitor))
  if (count == 0) return(invisible(x))
  cells <- tail(period_cells(period_table(monitor)), printed_periods)
  more <- format_more(count - printed_periods, "period", where = "as.data.frame()")
  writeLines(c("", paste0("  ", c(table_lines(cells), more)), ""))
  say(format_open(monitor))
  invisible(x)
}

#' @export
as.data.frame.rocrank_monitor <- function(x, row.names = NULL, optional = FALSE, ...) {
  as.data.frame(period_table(check_monitor(x, "x")), row.names = row.names)
}

#' @exportS3Method generics::tidy
tidy.rocrank_monitor <- function(x, ...) as.data.frame(x)

# A matrix with a row a column and a column a period; NA where the column was not compared.
column_map <- function(monitor, field) {
  names <- watched_names(monitor)
  values <- lapply(monitor$reports, function(report) {
    as.double(report$columns[[field]])[match(names, report$columns$column)]
  })
  matrix(as.double(unlist(values)), length(names), dimnames = list(names, names(monitor$reports)))
}

#' @rdname plot.rocrank_monitor
#' @export
summary.rocrank_monitor <- function(object, ...) {
  check_no_dots(...)
  monitor <- check_monitor(object, "object")
  changed <- column_map(monitor, "changed")
  at <- lapply(seq_len(nrow(changed)), function(k) which(changed[k, ] > 0))
  periods <- as.character(names(monitor$reports))
  table <- data.frame(column = rownames(changed), changed = as.double(lengths(at)),
                      first = periods[vapply(at, `[`, 0L, 1)],
                      last = periods[vapply(lapply(at, rev), `[`, 0L, 1)])
  for (field in c("effect", if (!is.null(monitor$baseline)) "impact")) {
    table[[field]] <- apply(column_map(monitor, field) * changed, 1, max, 0, na.rm = TRUE)
  }
  if (is_logged(monitor$baseline)) table$impact <- NA_real_
  `rownames<-`(table[order(table$changed == 0, -table[[ncol(table)]], -table$effect), ], NULL)
}

#' @rdname plot.rocrank_monitor
#' @export
confint.rocrank_monitor <- function(object, parm = "expected_auc", level = 0.95, ...) {
  monitor <- check_monitor(object, "object")
  if (is.null(monitor$baseline)) abort("A monitor has intervals only with a `model` or a `score`.")
  parm <- check_choice(parm, auc_names[-1], "parm")
  t(vapply(monitor$reports, function(report) confint(report, parm, level, ...)[1, ],
           c("2.5 %" = 0, "97.5 %" = 0)))
}
