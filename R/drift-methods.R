# A drift report in words and as a table. The console and the HTML page say the same things.

check_drift <- function(report, name) {
  if (missing(report) || !inherits(report, "rocrank_drift")) {
    abort("`", name, "` must be a result of drift_report()",
          if (!missing(report)) paste0(", not ", describe(report)), ".")
  }
  check_format(report, drift_format, "report")
  if (!isTRUE(tryCatch(validate_drift(report), error = function(e) FALSE))) {
    abort("The report is damaged. Make it again with drift_report().")
  }
  report
}

validate_drift <- function(report) {
  has <- function(table, names, test) is.data.frame(table) && in_every(table[names], test)
  numbers <- report[c("p.value", "auc", "effect", "alpha", "min_effect", "overlap", "conf.int")]
  validate_bins <- function(bins) {
    is.character(bins$label) && in_every(bins[c("reference", "current")], function(counts) {
      length(counts) == length(bins$label) && all(counts >= 0) && sum(counts) > 0
    })
  }
  all(
    in_every(numbers, is.numeric), lengths(numbers) == c(rep(1, 6), 2), !anyNA(numbers[4:6]),
    in_every(report[c("alarm", "drift")], is_flag), is.character(report$method),
    has(report$columns, c("effect", "p.adjusted", "stability"), is.numeric),
    has(report$columns, c("column", "difference", "change"), is.character),
    has(report$columns, "drift", is.logical), !anyNA(report$columns$drift),
    has(report$schema, c("column", "change", "detail"), is.character),
    has(report$set_aside, c("column", "reason"), is.character),
    has(report$tables, c("rows", "compared"), is.numeric), length(report$tables$name) == 2,
    in_every(report$bins[report$columns$column], validate_bins)
  )
}

drift_headline <- function(report) {
  found <- c(if (report$drift) "drift", if (nrow(report$schema) > 0) "a change of schema")
  if (length(found) > 0) return(paste0("Alarm: ", paste(found, collapse = ", and ")))
  if (isTRUE(report$p.value <= report$alpha)) {
    paste0("No alarm: a significant difference, but smaller than the least effect, ",
           report$min_effect)
  } else {
    "No drift shown"
  }
}

format_p <- function(p) vapply(p, format, "", digits = 2)

format_drift_test <- function(report) {
  if (nrow(report$columns) == 0) return(paste0(report$method, "."))
  paste0("p = ", format_p(report$p.value), " over ", counted(nrow(report$columns), "column"),
         if (!is.na(report$auc)) sprintf("; held-out AUC %.3f", report$auc),
         if (!anyNA(report$conf.int)) {
           sprintf(" (95%% interval %.3f to %.3f)", report$conf.int[1], report$conf.int[2])
         })
}

format_drift_rows <- function(report) {
  tables <- report$tables
  compared <- ifelse(tables$compared < tables$rows & !is.null(report$key),
                     paste0(", ", format_count(tables$compared), " changed"), "")
  paste0(tables$name, " (", vapply(tables$rows, counted, "", "row"), compared, ")",
         collapse = " against ")
}

drift_notes <- function(report) {
  aside <- report$set_aside
  c(if (report$drift && !any(report$columns$drift)) {
      "No single column accounts for it: the change is spread out, or is in how they go together."
    },
    if (report$overlap > 0) {
      paste0("The tables share at least ", counted(report$overlap, "row"), ", which hides drift.")
    },
    if (nrow(aside) > 0) {
      paste0("Set aside: ", listed(paste0(aside$column, " (", aside$reason, ")"), 20))
    })
}

# The columns as text, under the headings that a reader sees.
drift_cells <- function(columns) {
  data.frame(column = columns$column, effect = sprintf("%.3f", columns$effect),
             p.adjusted = format_p(columns$p.adjusted),
             stability = sprintf("%.3f", columns$stability),
             difference = ifelse(columns$drift, columns$difference, ""),
             "largest change" = columns$change, check.names = FALSE)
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
  writeLines(c(paste("Drift report:", format_drift_rows(report)), drift_headline(report),
               format_drift_test(report)))
  print_first_rows(report$schema, "Changes of schema")
  drifted <- report$columns[report$columns$drift, ]
  print_first_rows(drift_cells(drifted), "Columns that drifted")
  notes <- drift_notes(report)
  if (length(notes) > 0) writeLines(c("", strwrap(encodeString(notes), exdent = 2)))
  invisible(x)
}

#' @export
as.data.frame.rocrank_drift <- function(x, row.names = NULL, optional = FALSE, ...) {
  as.data.frame(check_drift(x, "x")$columns, row.names = row.names)
}

#' @exportS3Method generics::tidy
tidy.rocrank_drift <- function(x, ...) as.data.frame(x)

#' @export
summary.rocrank_drift <- function(object, ...) {
  check_no_dots(...)
  report <- check_drift(object, "object")
  data.frame(rows = report$tables$rows[2], report[c("alarm", "drift", "p.value", "effect", "auc")],
             conf.low = report$conf.int[1], conf.high = report$conf.int[2],
             columns = nrow(report$columns), drifted = sum(report$columns$drift),
             schema = nrow(report$schema))
}

#' @export
confint.rocrank_drift <- function(object, parm, level = 0.95, ...) {
  check_no_dots(...)
  report <- check_drift(object, "object")
  if (check_conf_level(level, "level") != 0.95) {
    abort("A report keeps its intervals at the level 0.95 only. Leave `level` out.")
  }
  limits <- rbind("held-out AUC" = report$conf.int)
  colnames(limits) <- c("2.5 %", "97.5 %")
  if (missing(parm)) limits else with_context(limits[parm, , drop = FALSE], "`parm` is unknown")
}
