# What a run asks its reader to do. A finding is one reason for an alarm, with the column that it
# lies in if it has one. An alarm that goes on for a year is then one finding, and not twelve.

reason_titles <- c(failure = "model fails", schema = "schema", auc = "real AUC", rate = "real rate",
                   replayed = "replayed AUC", expected = "expected AUC", scores = "scores moved",
                   drift = "drift")

reason_advice <- c(
  failure = "Mend the feed: the model gives no scores.",
  schema = "Mend the feed, or adopt the new schema.",
  auc = "Unless a column is at fault, refit the model on recent rows.",
  rate = "Unless a column is at fault, recalibrate the model on recent rows.",
  replayed = "Check this column's feed. If it is sound, go by the expected AUC.",
  population = "Other columns moved along, so the feed may be sound: go by the expected AUC.",
  expected = "These rows are harder to rank. Confirm it with labels.",
  scores = "Review the cut-offs, which now pass another share of the rows.",
  drift = "Check the feed. If it is sound, start again on a newer reference."
)

# A finding is new unless it was made in one of so many periods before, since a borderline one comes
# and goes.
remembered_periods <- 3

period_reasons <- function(report) {
  if (!is.null(report$impact)) return(report$reasons)
  c("schema", "drift")[c(nrow(report$schema) > 0, report$drift)]
}

reason_column <- function(reason, report) {
  columns <- report$columns[report$columns$changed, ]
  c(switch(reason, schema = report$schema$column,
           replayed = columns$column[order(-columns$impact)],
           drift = columns$column[order(!columns$drift, -columns$effect)]), NA_character_)[1]
}

# The replay assumes a broken feed, so its advice depends on the likely cause.
advice_for <- function(reason, report) {
  column <- report$columns$column %in% reason_column(reason, report)
  moved <- reason == "replayed" && identical(report$columns$cause[column], "population")
  reason_advice[[if (moved) "population" else reason]]
}

format_finding <- function(reason, report) {
  column <- report$columns[report$columns$column %in% reason_column(reason, report), ]
  detail <- switch(reason, schema = report$schema$detail[1], failure = report$impact$failure,
                   paste(shortened(column$column), column$change, recycle0 = TRUE))
  paste0(format_reason(reason, report), if (length(detail) > 0) paste0(" [", detail, "]"))
}

reason_size <- function(reason, report) {
  impact <- report$impact
  switch(reason, auc = -impact$auc, rate = abs(impact$rate_error), replayed = impact$possible_loss,
         expected = -impact$expected_auc, scores = impact$score_shift,
         drift = max(0, report$effect, na.rm = TRUE), 0)
}

# A row for each reason of each period, which is `at` that place in the run.
run_reasons <- function(monitor) {
  reasons <- lapply(unname(monitor$reports), period_reasons)
  at <- rep(seq_along(reasons), lengths(reasons))
  reason <- as.character(unlist(reasons))
  each <- function(f, like) {
    vapply(seq_along(at), function(k) f(reason[k], monitor$reports[[at[k]]]), like)
  }
  column <- each(reason_column, "")
  kind <- paste(reason, column)
  new <- ave(at, kind, FUN = function(at) diff(c(-Inf, at))) > remembered_periods
  finding <- ave(seq_along(at) * new, kind, FUN = cummax)
  data.frame(at, reason, column, finding, size = each(reason_size, 0), new)
}

has_new_finding <- function(monitor, reasons = run_reasons(monitor)) {
  seq_along(monitor$reports) %in% reasons$at[reasons$new]
}

# A row of text for each finding: the open ones as they are now, then the past ones at their worst,
# the latest first. One is open if the latest period that could show it does so: labels come late.
finding_cells <- function(monitor, reasons = run_reasons(monitor)) {
  reports <- monitor$reports
  labelled <- vapply(reports, function(report) isTRUE(report$impact$labelled > 0), NA)
  findings <- split(reasons, reasons$finding)
  cells <- do.call(rbind, lapply(findings, function(rows) {
    reason <- rows$reason[1]
    latest <- if (reason %in% label_reasons) max(which(labelled)) else length(reports)
    open <- latest %in% rows$at
    shown <- if (open) latest else rows$at[which.max(rows$size)]
    data.frame(state = if (open) "open" else "past", finding = reason_titles[[reason]],
               periods = format_runs(rows$at, names(reports)),
               seen = paste0(names(reports)[shown], ": ", format_finding(reason, reports[[shown]])),
               "what to do" = advice_for(reason, reports[[shown]]), check.names = FALSE)
  }))
  last <- vapply(findings, function(rows) max(rows$at), 0)
  cells[order(cells$state != "open", -last, match(cells$finding, reason_titles)), ]
}

# The `names` at the rising places `at`, with neighbours as ranges.
format_runs <- function(at, names) {
  starts <- at[c(TRUE, diff(at) > 1)]
  ends <- at[c(diff(at) > 1, TRUE)]
  runs <- ifelse(starts == ends, names[starts], paste(names[starts], "to", names[ends]))
  toString(c(if (length(runs) > 6) "...", tail(runs, 6)))
}

# What one period asks for, a line a finding.
format_advice <- function(monitor, name) {
  reasons <- run_reasons(monitor)
  own <- reasons[reasons$at == match(name, names(monitor$reports)), ]
  paste0(ifelse(own$new, "New", "Still open"), " (", reason_titles[own$reason],
         ifelse(is.na(own$column), "", paste0(", ", shortened(own$column))), "): ",
         vapply(own$reason, advice_for, "", monitor$reports[[name]]), recycle0 = TRUE)
}
