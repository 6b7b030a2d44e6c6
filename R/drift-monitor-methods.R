# The methods of a monitor.

check_monitor <- function(monitor, name) {
  if (!inherits(monitor, "rocrank_monitor")) {
    abort("`", name, "` must be a result of drift_monitor(), not ", describe(monitor), ".")
  }
  check_format(monitor, monitor_format, "monitor")
  if (!isTRUE(tryCatch(validate_monitor(monitor), error = identity, warning = identity))) {
    abort("The monitor is damaged. Restore a copy, or start it again with drift_monitor().")
  }
  monitor
}

validate_monitor <- function(monitor) {
  reference <- monitor$reference
  settings <- monitor$settings
  fit_bins <- function(counts) {
    sizes <- vapply(reference$binnings[names(counts)], bin_count, 0L)
    is.list(counts) && all(lengths(counts) == sizes, is.finite(unlist(counts)), unlist(counts) >= 0)
  }
  validate_period <- function(report) {
    period <- report$period
    all(validate_drift(report), is.null(report$impact) == is.null(monitor$baseline),
        is_number_within(period$slot, 1, length(monitor$reports)), fit_bins(period$counts),
        in_every(period[c("date", "column", "since")], is.character),
        lengths(period[c("date", "column", "since", "observed_rate")]) == 1,
        is.double(period$observed_rate))
  }
  drift_settings(NULL, settings$label, NULL, settings$alpha, settings$min_effect,
                 settings$min_impact, settings$min_shift,
                 settings[c("ignore", "keep", "cluster", "weights")])
  do.call(joint_test_arguments, monitor$test)
  rows <- row_count(reference$table)
  watched <- setdiff(names(reference$table),
                     unlist(settings[c("ignore", "label", "cluster", "weights")]))
  all(is_number_within(reference$rows, max(rows, 1), Inf), lengths(reference$table) == rows,
      identical(names(reference$counts), watched), fit_bins(reference$counts),
      identical(names(reference$tested), names(reference$binnings)), fit_bins(reference$tested),
      in_every(reference$binnings, validate_binning), is.numeric(monitor$test$B),
      is.null(monitor$baseline) || validate_baseline(monitor$baseline, rows),
      is.null(monitor$classes) == is.null(settings$label), is.list(monitor$reports),
      length(names(monitor$reports)) == length(monitor$reports),
      in_every(monitor$reports, validate_period))
}

validate_binning <- function(binning) {
  is.character(binning$label) && length(binning$label) == bin_count(binning) &&
    (is.null(binning$cuts) || is_ascending(binning$cuts)) &&
    (is.null(binning$distinct) || is_number_within(binning$distinct, 1, Inf))
}

validate_baseline <- function(baseline, rows) {
  if (is_our_model(baseline$model)) check_model(baseline$model)
  all(is.function(baseline$model) || is.object(baseline$model), is_string(baseline$label),
      is.double(baseline$score), is.logical(baseline$positive), !anyNA(baseline$score),
      !anyNA(baseline$positive), lengths(baseline[c("score", "positive")]) == rows,
      is.character(baseline$classes), length(baseline$classes) == 2, is.character(baseline$used),
      is_flag(baseline$probabilities), validate_calibration(baseline$calibration),
      identical(names(baseline$auc), names(no_auc)), is_rate(baseline$auc[["estimate"]]))
}

period_table <- function(monitor) {
  each <- function(f, like = 0) vapply(monitor$reports, f, like, USE.NAMES = FALSE)
  impact <- function(name) each(function(report) report$impact[[name]] %||% NA_real_)
  data.frame(
    period = as.character(names(monitor$reports)),
    rows = each(function(report) report$tables$rows[2]),
    status = each(function(report) report$status, ""),
    column = each(function(report) report$period$column, ""),
    p.value = each(function(report) report$p.value), effect = each(function(report) report$effect),
    lapply(setNames(nm = c(auc_names, "predicted_rate")), impact),
    observed_rate = each(function(report) report$period$observed_rate),
    calibration_slope = each(function(report) report$impact$calibration[["slope"]] %||% NA_real_),
    score_shift = impact("score_shift"), level = each(function(report) report$alpha),
    since = each(function(report) report$period$since, ""), new = has_new_finding(monitor),
    why = each(format_why, "")
  )
}

format_monitor <- function(monitor) {
  reference <- monitor$reference
  c(paste0("Reference: ", counted(reference$rows, "row"), " of ",
           counted(length(reference$counts), "column"),
           if (!is.null(monitor$baseline)) {
             paste(", on which the model's AUC is", format_auc(monitor$baseline$auc[["estimate"]]))
           }, "."),
    paste0("Chance of any false alarm in the whole run: at most ", monitor$settings$alpha, "; ",
           format_thresholds(monitor$settings, !is.null(monitor$baseline)), "."))
}

format_began <- function(report, name) {
  since <- report$period$since
  if (is.na(since) || since == name) return("")
  column <- report$period$column
  paste0(" The change", if (!is.na(column)) paste(" in", shortened(column)), " began in about ",
         since, ".")
}

format_period_verdict <- function(report, name) {
  paste0(name, ": ", drift_headline(report), ".", format_began(report, name))
}

period_states <- function(table) replace(table$status, table$new, "new alarm")

format_period_rules <- function(report) {
  paste0("Judged on ", report$period$date, ", at the period's level ", format_p(report$alpha), ".")
}

period_cells <- function(table) {
  text <- function(values) replace(values, is.na(values), "")
  cells <- data.frame(period = table$period, rows = format_count(table$rows),
                      status = period_states(table),
                      column = text(shortened(table$column, 24)), since = text(table$since))
  if (all(is.na(table$reference_auc))) {
    return(cbind(cells, p.value = format_p(table$p.value), effect = format_auc(table$effect)))
  }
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
  say(paste("Drift monitor with", counted(count, "period")), format_monitor(monitor),
      paste0("It holds ", counted(row_count(monitor$reference$table), "row"), " of the reference."))
  if (count == 0) return(invisible(x))
  cells <- tail(period_cells(period_table(monitor)), printed_periods)
  more <- format_more(count - printed_periods, "period", where = "as.data.frame()")
  writeLines(c("", paste0("  ", c(table_lines(cells), more)), ""))
  latest <- names(monitor$reports)[count]
  say(format_period_verdict(monitor$reports[[count]], latest), format_advice(monitor, latest))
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
  names <- names(monitor$reference$counts)
  values <- lapply(monitor$reports, function(report) {
    as.double(report$columns[[field]])[match(names, report$columns$column)]
  })
  matrix(as.double(unlist(values)), length(names), dimnames = list(names, names(monitor$reports)))
}

column_summary <- function(monitor) {
  changed <- column_map(monitor, "changed") %in% 1
  dim(changed) <- c(length(monitor$reference$counts), length(monitor$reports))
  periods <- as.character(names(monitor$reports))
  each <- function(f, like) vapply(seq_len(nrow(changed)), f, like)
  largest <- function(field) {
    values <- column_map(monitor, field)
    each(function(k) max(0, values[k, changed[k, ]], na.rm = TRUE), 0)
  }
  table <- data.frame(column = names(monitor$reference$counts), changed = rowSums(changed),
                      first = each(function(k) periods[changed[k, ]][1], ""),
                      last = each(function(k) rev(periods[changed[k, ]])[1], ""),
                      effect = largest("effect"))
  if (!is.null(monitor$baseline)) table$impact <- largest("impact")
  `rownames<-`(table[order(table$changed == 0, -table[[ncol(table)]], -table$effect), ], NULL)
}

#' @rdname plot.rocrank_monitor
#' @export
summary.rocrank_monitor <- function(object, ...) {
  check_no_dots(...)
  column_summary(check_monitor(object, "object"))
}

#' @rdname plot.rocrank_monitor
#' @export
confint.rocrank_monitor <- function(object, parm = NULL, level = 0.95, ...) {
  monitor <- check_monitor(object, "object")
  known <- if (is.null(monitor$baseline)) "held-out AUC" else c(auc_names[-1], "held-out AUC")
  parm <- check_choice(parm %||% known[1], known, "parm")
  t(vapply(monitor$reports, function(report) confint(report, parm, level, ...)[1, ],
           c("2.5 %" = 0, "97.5 %" = 0)))
}
