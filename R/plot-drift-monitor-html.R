# A monitor's whole run as one page.

listed_past_findings <- 6
mapped_columns <- 30
detailed_columns <- 12
charted_in_periods <- 4
new_mark <- "!"

monitor_sections <- function(monitor) {
  count <- length(monitor$reports)
  if (count == 0) {
    return(c(html_verdict("No period yet", "quiet"), html_note(format_monitor(monitor))))
  }
  table <- period_table(monitor)
  latest <- monitor$reports[[count]]
  reasons <- run_reasons(monitor)
  c(html_verdict(format_period_verdict(latest, table$period[count]), latest$status),
    html_note(paste(c(format_period_rules(latest), format_monitor(monitor)), collapse = " ")),
    "<h2>Findings</h2>", html_element("p", format_statuses(table)),
    if (nrow(reasons) > 0) findings_section(finding_cells(monitor, reasons)),
    "<h2>Trends</h2>", html_figures(lapply(monitor_trends(monitor), trend_figure, table$period)),
    if (!is.null(monitor$baseline)) {
      html_note("The dashed line is the reference. The expected AUC holds if the population moved,",
                "and the replayed one if the feed broke.", unlabelled_note)
    },
    "<h2>Columns by period</h2>", map_section(monitor, table$status, reasons),
    "<h2>Periods</h2>", html_note("The latest first. Open one for its detail."),
    unlist(rev(Map(period_section, monitor$reports, table$period, period_states(table),
                   seq_len(count)))),
    columns_note(!is.null(monitor$baseline)))
}

findings_section <- function(findings) {
  open <- findings$state == "open"
  shown <- seq_len(min(nrow(findings), sum(open) + listed_past_findings))
  c(html_table(findings[shown, ], marked = open[shown] & !all(open)),
    if (nrow(findings) > length(shown)) {
      html_details(counted(nrow(findings) - length(shown), "earlier finding"),
                   html_table(findings[-shown, ]))
    })
}

html_details <- function(summary, body) {
  c("<details>", html_element("summary", summary), body, "</details>")
}

format_statuses <- function(table) {
  count <- function(status) sum(table$status == status)
  new <- table$period[table$new]
  paste0(count("alarm"), " of ", counted(nrow(table), "period"), " raised the alarm.",
         if (length(new) > 0) paste0(" Those with a new finding: ", listed(new, 24), "."),
         if (count("changed") > 0) {
           paste0(" In ", count("changed"), " more the rows changed, but not enough to matter.")
         })
}

trend_figure <- function(trend, periods) {
  at <- seq_along(periods)
  ticks <- rev(seq(length(at), 1, by = -ceiling(length(at) / 5)))
  series <- c(lapply(trend$series, c, list(x = at, dots = TRUE)),
              list(list(x = c(0.5, length(at) + 0.5), y = rep(trend$reference, 2), guide = TRUE)))
  x_axis <- list(ticks = ticks, labels = shortened(periods[ticks], 10),
                 limits = c(0.5, length(at) * 1.04 + 0.5))
  html_figure(trend$title, c(html_key(names(trend$series)),
                             html_lines(series, x_axis, trend[c("ticks", "labels")], trend$title,
                                        c(470, 220))))
}

map_section <- function(monitor, statuses, reasons) {
  states <- column_states(monitor)
  tips <- array("", dim(states), dimnames(states))
  for (k in seq_along(monitor$reports)) {
    columns <- monitor$reports[[k]]$columns
    tips[columns$column[columns$changed], k] <- columns$change[columns$changed]
  }
  cells <- ifelse(tips == "", sprintf("<td class='state%d'></td>", states),
                  sprintf("<td class='state%d' title='%s'></td>", states, html_text(tips)))
  rows <- paste0("<tr>", html_element("th", shortened(rownames(states), 28), " scope='row'"),
                 apply(cells, 1, paste, collapse = ""), "</tr>")
  heading <- c("<tr><td></td>",
               sprintf("<th scope='col'><a href='#period%d'>%s</a></th>", seq_along(statuses),
                       html_text(shortened(colnames(states), 16))),
               "</tr>", verdict_rows(statuses, reasons))
  map <- function(rows) {
    c("<div class='scroll'><table class='map'>", heading, rows, "</table></div>")
  }
  shown <- seq_len(min(mapped_columns, max(10, sum(rowSums(states > 2) > 0)), nrow(states)))
  keys <- sprintf("<span class='key state%d'></span>%s", seq_along(map_states), map_states)
  keys <- c(keys, paste0("<span class='key state4 mark'>", new_mark, "</span>a new finding"))
  c(sprintf("<style>%s</style>",
            paste0(".state", 1:4, " { background: ", map_colours, "; }", collapse = " ")),
    paste0("<p class='keys'>", paste(rev(keys), collapse = " &emsp; "), "</p>"), map(rows[shown]),
    if (length(rows) > length(shown)) {
      html_details(counted(length(rows) - length(shown), "more column"), map(rows[-shown]))
    })
}

# The verdicts, and under them a row for each reason that was ever given.
verdict_rows <- function(statuses, reasons) {
  given <- intersect(names(reason_titles), reasons$reason)
  states <- lapply(given, function(reason) {
    2L + 2L * seq_along(statuses) %in% reasons$at[reasons$reason == reason]
  })
  marks <- lapply(c(list(given), given), function(shown) {
    new <- reasons$at[reasons$new & reasons$reason %in% shown]
    ifelse(seq_along(statuses) %in% new, new_mark, "")
  })
  cells <- mapply(function(states, marks) {
    paste0("<td class='state", states, "'>", marks, "</td>", collapse = "")
  }, c(list(1L + match(statuses, drift_statuses)), states), marks)
  c(paste0("<tr class='", c("verdicts", rep("reasons", length(given))), "'>",
           html_element("th", c("Verdict", reason_titles[given]), " scope='row'"), cells, "</tr>"),
    "<tr class='gap'></tr>")
}

period_section <- function(report, name, state, number) {
  since <- report$period$since
  why <- paste0(format_why(report), if (isTRUE(since != name)) paste0(" [since ", since, "]"))
  changed <- which(report$columns$changed)
  c(sprintf("<details class='period %s'><summary>", report$status), html_element("b", name),
    html_element("span", state, paste0(" class='status", if (state == "new alarm") " new", "'")),
    html_element("span", why),
    sprintf("</summary><div id='period%d'>", number),
    html_note(paste0(format_drift_rows(report), "; ", format_drift_test(report), "."),
              format_period_rules(report)),
    if (!is.null(report$impact)) impact_section(report),
    html_element("p", setdiff(drift_notes(report), unlabelled_note)),
    if (nrow(report$schema) > 0) html_table(report$schema),
    if (length(changed) > 0) {
      c(columns_table(report, head(changed, detailed_columns)),
        html_element("p", format_more(length(changed) - detailed_columns, "column")),
        columns_charts(report, head(changed, charted_in_periods)))
    },
    "</div></details>")
}
