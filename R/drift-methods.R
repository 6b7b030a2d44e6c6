# The methods of a drift report.

check_drift <- function(report, name) {
  if (missing(report) || !inherits(report, "rocrank_drift")) {
    abort("`", name, "` must be a result of drift_report()",
          if (!missing(report)) paste0(", not ", describe(report)), ".")
  }
  check_format(report, drift_format, "report")
  if (!isTRUE(tryCatch(validate_drift(report <- upgraded_drift(report)), error = identity))) {
    abort("The report is damaged. Make it again with drift_report().")
  }
  report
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

validate_impact <- function(report) {
  impact <- report$impact
  numbers <- c(impact[c(auc_names, "reference_rate", "predicted_rate", "observed_rate", "labelled",
                        "score_shift", "other_shift", "possible_loss")],
               report[c("min_impact", "min_shift")])
  labelled <- impact[c("calibration", "labelled_rate", "rate_error")]
  all(in_every(numbers, is.double), lengths(numbers) == 1, impact$labelled >= 0,
      is.double(impact$conf.int), identical(dim(impact$conf.int), c(4L, 2L)),
      is.character(report$reasons), report$reasons %in% names(reason_titles),
      is.null(impact$failure) || is_string(impact$failure),
      impact$labelled == 0 || all(in_every(labelled, is.double), lengths(labelled) == c(4, 1, 1)),
      in_every(report$columns[c("impact", "shift")], is.double), is.character(report$columns$cause))
}

validate_drift <- function(report) {
  has <- function(table, names, test) {
    is.data.frame(table) && all(lengths(table) == nrow(table)) && in_every(table[names], test)
  }
  numbers <- report[c("p.value", "auc", "effect", "alpha", "min_effect", "overlap", "conf.int")]
  validate_bins <- function(bins) {
    is.character(bins$label) && in_every(bins[c("reference", "current")], function(counts) {
      length(counts) == length(bins$label) && all(counts >= 0) && sum(counts) > 0
    })
  }
  all(
    in_every(numbers, is.numeric), lengths(numbers) == c(rep(1, 6), 2), !anyNA(numbers[4:6]),
    in_every(report[c("alarm", "drift")], is_flag), is.character(report$method),
    has(report$columns, c("effect", "p.adjusted", "stability", "stability_noise"), is.numeric),
    has(report$columns, c("column", "difference", "change", "partners"), is.character),
    has(report$columns, c("drift", "changed"), function(x) is.logical(x) && !anyNA(x)),
    is_string(report$status), report$status %in% drift_statuses,
    is.null(report$impact) || validate_impact(report),
    has(report$schema, c("column", "change", "detail"), is.character),
    has(report$set_aside, c("column", "reason"), is.character),
    has(report$tables, c("rows", "compared"), is.numeric), length(report$tables$name) == 2,
    in_every(report$bins[report$columns$column], validate_bins)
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
  print_first_rows(drift_cells(named, brief = TRUE),
                   paste("Columns that", if (is.null(report$impact)) "drifted" else "changed"))
  notes <- drift_notes(report)
  if (length(notes) > 0) writeLines(c("", strwrap(encodeString(notes), exdent = 2)))
  invisible(x)
}

#' @export
as.data.frame.rocrank_drift <- function(x, row.names = NULL, optional = FALSE, ...) {
  check_drift(x, "x")
  as.data.frame(x$columns, row.names = row.names)
}

#' @exportS3Method generics::tidy
tidy.rocrank_drift <- function(x, ...) {
  warn_other_level(x, ...)
  as.data.frame(x)
}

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
