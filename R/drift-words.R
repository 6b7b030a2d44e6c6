# A drift report in words. The console and the HTML page say the same things.

drift_headline <- function(report) {
  opening <- c(quiet = "No drift shown", changed = "No alarm: ", alarm = "Alarm: ")
  paste0(opening[[report$status]], format_why(report))
}

format_why <- function(report) {
  if (report$status == "quiet") return("")
  findings <- report$period$findings
  texts <- findings$text[findings$alarm == report$alarm] %||% if (report$alarm) {
    vapply(report_reasons(report), format_reason, "", report)
  }
  if (length(texts) > 0) return(paste(head(texts, 5), collapse = "; "))
  names <- c(report$columns$column[report$columns$changed], report$schema$column)
  paste(if (length(names) > 0) listed(shortened(names), 3) else "the rows", "changed, but",
        if (!is.null(findings)) "with no sudden step" else if (!is.null(report$impact))
          "with no material effect on the model" else "by less than the least effect")
}

report_reasons <- function(report) {
  report$reasons %||% c("drift", "schema")[c(report$drift, nrow(report$schema) > 0)]
}

format_reason <- function(reason, report) {
  impact <- report$impact
  columns <- report$columns[report$columns$changed, ]
  leading <- function(size) {
    shown <- head(order(-size), min(3, sum(size > 0 & size >= max(size, 0) / 3)))
    if (length(shown) > 0) listed(shortened(columns$column[shown])) else "the rows"
  }
  falls <- function(auc) sprintf("from %.3f to %.3f", impact$reference_auc, auc)
  switch(reason,
    failure = "the model cannot score the current rows",
    schema = paste("a change of schema in", listed(shortened(report$schema$column), 3)),
    replayed = sprintf("the change in %s may cost %.3f of AUC", leading(columns$impact),
                       impact$possible_loss),
    expected = paste("the AUC is expected to fall", falls(impact$expected_auc)),
    scores = paste("the scores moved, and the mean probability went from",
                   format_rate(impact$reference_rate), "to", format_rate(impact$predicted_rate)),
    auc = paste("the real AUC fell", falls(impact$auc)),
    rate = paste(format_rate(impact$observed_rate), "were positive where",
                 format_rate(impact$labelled_rate), "were predicted"),
    drift = paste0("drift in ", leading(columns$drift * pmax(columns$effect, 1e-9)),
                   if (!is.null(impact)) ", at an unknown cost")
  )
}

format_rate <- function(rate) sprintf(ifelse(rate > 0.0095, "%.1f%%", "%.2g%%"), 100 * rate)

format_points <- function(shift) sprintf("%+.1f", round(100 * shift, 1) + 0)

format_auc <- function(auc) ifelse(is.na(auc), "", sprintf("%.3f", round(auc, 3) + 0))

format_p <- function(p) {
  ifelse(is.na(p), "", ifelse(p < 1e-16, "< 1e-16", vapply(p, format, "", digits = 2)))
}

format_p_is <- function(p) sub("= <", "<", paste("p =", format_p(p)), fixed = TRUE)

format_drift_test <- function(report) {
  if (nrow(report$columns) == 0) return(paste0(report$method, "."))
  if (!is.null(report$period$groups)) return(paste0(format_period_rules(report), "."))
  paste0(format_p_is(report$p.value), " over ", counted(nrow(report$columns), "column"),
         if (!is.na(report$auc)) sprintf("; held-out AUC %.3f", report$auc),
         if (!anyNA(report$conf.int)) {
           sprintf(" (95%% interval %.3f to %.3f)", report$conf.int[1], report$conf.int[2])
         })
}

format_drift_rows <- function(report) {
  tables <- report$tables
  compared <- ifelse(tables$compared < tables$rows,
                     paste0(", ", format_count(tables$compared),
                            if (is.null(report$key)) " tested" else " changed"), "")
  paste0(tables$name, " (", vapply(tables$rows, counted, "", "row"), compared, ")",
         collapse = " against ")
}

impact_cells <- function(impact) {
  aucs <- unlist(impact[auc_names])
  limits <- impact$conf.int
  cells <- data.frame(
    "the model's AUC" = c("on the reference", "expected, if the population moved",
                          "replayed, if the feed broke",
                          paste("real, on", counted(impact$labelled, "labelled row"))),
    estimate = format_auc(aucs),
    "95% interval" = ifelse(is.na(limits[, 1]), "", paste(format_auc(limits[, 1]), "to",
                                                         format_auc(limits[, 2]))),
    check.names = FALSE
  )
  cells[!is.na(aucs), ]
}

format_scores <- function(report) {
  impact <- report$impact
  if (!is.null(impact$failure)) return(impact$failure)
  shift <- sum(report$columns$shift, na.rm = TRUE)
  c(paste0("Mean probability ", format_rate(impact$reference_rate), " -> ",
           format_rate(impact$predicted_rate), if (shift != 0) {
             paste0(": ", format_points(shift), " points by the replayed columns, ",
                    format_points(impact$other_shift), " otherwise")
           }, sprintf(". The share above a cut-off moved by at most %.3f.", impact$score_shift)),
    if (impact$labelled > 0) {
      slope <- impact$calibration[["slope"]]
      paste0("Observed rate ", format_rate(impact$observed_rate), " against ",
             format_rate(impact$labelled_rate), " predicted",
             if (is.finite(slope)) sprintf(", with a calibration slope of %.2f", slope), ".")
    })
}

named_as <- function(report) if (is.null(report$impact %||% report$period)) "drifted" else "changed"

# Whether each column is one to name.
is_named <- function(report) report$columns[[sub("drifted", "drift", named_as(report))]]

drift_notes <- function(report) {
  apart <- report$columns[report$columns$changed & report$columns$partners != "", ]
  c(if (report$drift && !any(report$columns$drift) && is.null(report$period)) {
      "No single column accounts for it: the change is spread out, or is in how they go together."
    },
    if (report$drift && isTRUE(report$conf.int[1] <= 0.5)) {
      "The change is significant, but too faint or too rare to measure by the held-out AUC."
    },
    head(paste0(apart$column, " no longer follows ", apart$partners, ".", recycle0 = TRUE), 5),
    if (report$overlap > 0) {
      paste0("The tables share ", counted(report$overlap, "row"), ", which were set aside.")
    },
    if (isTRUE(report$impact$labelled == 0)) unlabelled_note,
    format_set_aside(report$set_aside$column, report$set_aside$reason))
}

format_set_aside <- function(names, reasons) {
  if (length(names) > 0) paste("Set aside:", listed(paste0(names, " (", reasons, ")"), 20))
}

unlabelled_note <- paste(
  "Without labels, no method can see a change in how the label depends on the columns. Only the",
  "real AUC shows that."
)

# The columns as text, under the headings that a reader sees.
drift_cells <- function(columns, brief = FALSE) {
  cells <- data.frame(
    column = columns$column, effect = format_auc(columns$effect),
    p.adjusted = format_p(pmin(columns$p.adjusted, columns[["p.dependence"]] %||% 1, na.rm = TRUE)),
    stability = format_auc(columns$stability), noise = format_auc(columns$stability_noise),
    difference = ifelse(columns$changed, columns$difference, ""),
    "largest change" = columns$change, check.names = FALSE
  )
  if (is.null(columns[["impact"]])) return(cells)
  if_changed <- function(text) ifelse(columns$changed & !is.na(columns$impact), text, "")
  cbind(cells[1], "AUC lost" = if_changed(format_auc(columns$impact)),
        points = if_changed(format_points(columns$shift)), cells[if (brief) c(3, 6, 7) else -1])
}
