# The methods of a drift report.

check_drift <- function(report, name) {
  check_stored(report, name, "report", drift_format, upgraded_drift, validate_drift)
}

# A report or a monitor, in the newest `format`.
check_stored <- function(x, name, what, format, upgrade, validate) {
  if (missing(x) || !inherits(x, paste0("rocrank_", sub("report", "drift", what)))) {
    abort("`", name, "` must be a result of drift_", what, "()",
          if (!missing(x)) paste0(", not ", describe(x)), ".")
  }
  check_format(x, format, what)
  if (!isTRUE(tryCatch(validate(x <- upgrade(x)), error = identity, warning = identity))) {
    abort("The ", what, " is damaged. Restore a copy, or make it again with drift_", what, "().")
  }
  x
}

# Format 1 had no model, and no status.
upgraded_drift <- function(report) {
  if (report$format > 1) return(report)
  significant <- isTRUE(report$p.value <= report$alpha)
  report$status <- if (report$alarm) "alarm" else if (significant) "changed" else "quiet"
  columns <- report$columns
  columns$stability_noise <- vapply(unname(report$bins[columns$column]), bins_noise, 0)
  columns$changed <- significant & columns$p.adjusted <= report$alpha
  columns$partners <- character(nrow(columns))
  replace(report, "columns", list(columns))
}

has_columns <- function(table, names, test) {
  is.data.frame(table) && all(lengths(unclass(table)) == nrow(table)) &&
    in_every(unclass(table)[names], test)
}

has_flags <- function(x) is.logical(x) && !anyNA(x)

are_numbers <- function(parts) in_every(parts, is.numeric) && all(lengths(parts) == 1)

validate_drift <- function(report) {
  impact <- report$impact
  validate_bins <- function(bins) {
    is.character(bins$label) && all(lengths(bins) == length(bins$label), length(bins) == 3,
                                    min(bins$reference, bins$current) >= 0)
  }
  all(
    are_numbers(report[c("p.value", "auc", "effect", "alpha", "min_effect", "overlap")]),
    report$overlap >= 0, is.double(report$conf.int), length(report$conf.int) == 2,
    in_every(report[c("alarm", "drift")], is_flag), is_string(report$method),
    has_columns(report$columns, c("effect", "p.adjusted", "stability", "stability_noise",
                                  if (!is.null(impact)) c("impact", "shift")), is.numeric),
    has_columns(report$columns, c("column", "difference", "change", "partners"), is.character),
    has_columns(report$columns, c("drift", "changed"), has_flags),
    is_string(report$status), report$status %in% c("quiet", "changed", "alarm"),
    has_columns(report$schema, c("column", "change", "detail"), is.character),
    has_columns(report$set_aside, c("column", "reason"), is.character),
    has_columns(report$tables, c("rows", "compared"), is.numeric), length(report$tables$name) == 2,
    in_every(report$bins[report$columns$column], validate_bins),
    is.null(impact) || all(
      are_numbers(impact[c(auc_names, "reference_rate", "predicted_rate", "observed_rate",
                           "score_shift", "other_shift", "possible_loss", "labelled")]),
      impact$labelled == 0 || are_numbers(c(impact["labelled_rate"], impact$calibration["slope"])),
      identical(dim(impact$conf.int + 0), c(4L, 2L)), report$reasons %in% finding_kinds$reason
    )
  )
}

printed_rows <- 10

print_first_rows <- function(table, title) {
  if (nrow(table) == 0) return()
  more <- format_more(nrow(table) - printed_rows, "column")
  writeLines(c("", paste0(title, ":"),
               paste0("  ", c(table_lines(head(table, printed_rows)), more))))
}

#' @export
print.rocrank_drift <- function(x, ...) {
  report <- check_drift(x, "x")
  writeLines(c(paste("Drift report:", format_drift_rows(report)),
               strwrap(encodeString(drift_headline(report)), 100, exdent = 2),
               format_drift_test(report)))
  if (!is.null(report$impact)) {
    writeLines(c("", paste0("  ", table_lines(impact_cells(report$impact))), "",
                 strwrap(encodeString(format_scores(report)), exdent = 2)))
  }
  print_first_rows(report$schema, "Changes of schema")
  named <- report$columns[is_named(report), ]
  print_first_rows(drift_cells(named, brief = TRUE), paste("Columns that", named_as(report)))
  notes <- drift_notes(report)
  if (length(notes) > 0) writeLines(c("", strwrap(encodeString(notes), exdent = 2)))
  invisible(x)
}

#' @export
as.data.frame.rocrank_drift <- function(x, row.names = NULL, optional = FALSE, ...) {
  check_drift(x, "x")
  as.data.frame(x$columns, row.names = row.names)
}

# The columns have no intervals, so broom's `conf.level` has nothing to change.
#' @exportS3Method generics::tidy
tidy.rocrank_drift <- function(x, ...) as.data.frame(x)

#' @export
summary.rocrank_drift <- function(object, ...) {
  check_no_dots(...)
  report <- check_drift(object, "object")
  row <- data.frame(rows = report$tables$rows[2],
                    report[c("status", "alarm", "drift", "p.value", "effect", "auc")],
                    conf.low = report$conf.int[1], conf.high = report$conf.int[2],
                    columns = nrow(report$columns), drifted = sum(report$columns$drift),
                    schema = nrow(report$schema))
  if (is.null(report$impact)) return(row)
  cbind(row, report$impact[head(auc_names, 3)], real_auc = report$impact$auc,
        report$impact[c("predicted_rate", "observed_rate", "score_shift")])
}

#' @export
confint.rocrank_drift <- function(object, parm, level = 0.95, ...) {
  check_no_dots(...)
  report <- check_drift(object, "object")
  if (check_conf_level(level, "level") != 0.95) {
    abort("A report keeps its intervals at the level 0.95 only. Leave `level` out.")
  }
  limits <- rbind("held-out AUC" = report$conf.int, report$impact$conf.int)
  colnames(limits) <- c("2.5 %", "97.5 %")
  if (missing(parm)) limits else with_context(limits[parm, , drop = FALSE], "`parm` is unknown")
}
