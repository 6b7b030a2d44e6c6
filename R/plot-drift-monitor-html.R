# A monitor's whole run as one page. Its first screen says what is open now, and what to do.

charted_periods <- 60
detailed_periods <- 24
mapped_columns <- 16
detailed_columns <- 12
charted_in_periods <- 2

monitor_sections <- function(monitor) {
  count <- length(monitor$reports)
  about <- page_text(format_monitor(monitor), "faint")
  if (count == 0) return(list(page_text("No period yet", "verdict"), about))
  table <- period_table(monitor)
  cells <- incident_cells(monitor)
  open <- open_incidents(monitor, cells)
  state <- if (nrow(open) == 0) "nothing is open" else paste(counted(nrow(open), "finding"), "open")
  past <- cells[cells$state != "open", c("periods", "finding", "seen", "state")]
  shown <- tail(seq_len(count), charted_periods)
  height <- 290 + 130 * (!is.null(monitor$baseline)) +
    14 * min(length(watched_names(monitor)), mapped_columns)
  # Earlier periods keep their detail only if they raised the alarm.
  detailed <- rev(which(seq_len(count) > count - detailed_periods | table$new))
  list(
    page_text(paste0(table$period[count], ": ", state), paste("verdict", "alarm"[nrow(open) > 0])),
    if (nrow(open) > 0) page_table(setNames(open, c("finding", "periods", "seen", "what to do"))),
    page_note(paste0(sum(table$status == "alarm"), " of ", counted(count, "period"),
                     " raised the alarm. ", format_period_rules(monitor$reports[[count]]), "."),
              if (nrow(open) > 0) "To accept a change, use drift_accept() or --accept."),
    page_chart(draw_monitor(monitor, mapped_columns, shown),
               "The trends, and a map of the columns by period", 990, height),
    if (!is.null(monitor$baseline)) {
      page_note("The dashed line is the reference. The expected AUC, with its 95% band, holds if",
                "the feed is sound; the replayed one if it broke.", unlabelled_note)
    },
    if (nrow(past) > 0) list(page_tag("h2", "Earlier findings"), page_table(past)),
    page_tag("h2", "Periods"), page_note("The latest first. Open one for its detail."),
    unname(Map(period_section, monitor$reports[detailed], table$period[detailed])),
    if (length(detailed) < count) {
      page_details("All periods", page_table(period_cells(table)[count:1, ]))
    },
    page_tag("h2", "About this monitor"), about
  )
}

period_section <- function(report, name) {
  changed <- which(report$columns$changed)
  faulty <- which(report$columns$drift)
  page_details(
    list(page_tag("b", name), page_tag("span", class = "status", report$status),
         page_tag("span", format_why(report))),
    list(page_note(paste0(format_drift_rows(report), ". ", format_period_rules(report), ".")),
         if (nrow(report$period$findings) > 1) page_text(report$period$findings$text),
         if (!is.null(report$impact)) impact_section(report),
         if (length(changed) > 0) columns_table(report, head(changed, detailed_columns)),
         if (report$drift) columns_charts(report, head(faulty, charted_in_periods))),
    paste("period", report$status)
  )
}
