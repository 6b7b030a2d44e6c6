#' Write a drift report or a monitor as one HTML file
#'
#' The page has the verdict, the held-out ROC curve, the changes of schema, a table of the columns,
#' and a chart of each of the 24 columns with the strongest evidence. It loads nothing and runs no
#' script, so it can be mailed or archived. It shows the names of common categories and the
#' deciles of numbers, but no rows.
#'
#' A monitor's page has the latest verdict; the findings, each with its periods and what to do; the
#' trends; a map of reasons and columns by period; and each period's detail.
#'
#' @param report A result of [drift_report()] or [drift_monitor()].
#' @param file A string, the path to write. An existing file is replaced in one step.
#' @param title A string, the heading of the page. A monitor's is "Drift monitor" by default.
#' @return `file`, invisibly.
#' @examples
#' set.seed(1)
#' report <- drift_report(quakes[1:300, ], transform(quakes[301:600, ], mag = mag + 0.2), B = 199)
#' page <- write_drift_report(report, tempfile(fileext = ".html"))
#' if (interactive()) browseURL(page)
#' @export
write_drift_report <- function(report, file, title = "Drift report") {
  if (!missing(report) && inherits(report, "rocrank_monitor")) {
    if (missing(title)) title <- "Drift monitor"
    return(write_page(file, title, monitor_sections(check_monitor(report, "report"))))
  }
  report <- check_drift(report, "report")
  write_page(file, title, drift_sections(report), paste0(report$method, "."))
}

drift_sections <- function(report) {
  c(html_note(format_drift_rows(report)), "<div class='summary'><div>",
    html_verdict(drift_headline(report), report$status),
    html_note(paste0("Written on ", Sys.Date(), ". Level ", report$alpha, "; ",
                     format_thresholds(report, !is.null(report$impact)), ".")),
    html_element("p", c(format_drift_test(report), drift_notes(report))),
    if (!is.na(report$auc)) {
      html_note("The held-out AUC says how well a learned score tells current rows from reference",
                "rows that it has not seen: 0.5 is not at all, and 1 is always.")
    },
    "</div>",
    if (!is.null(report$roc)) {
      html_roc(report$roc$fpr, report$roc$tpr,
               paste("Share of", c("reference", "current"), "rows flagged"), "Held-out ROC curve")
    },
    "</div>",
    if (!is.null(report$impact)) c("<h2>Impact on the model</h2>", impact_section(report)),
    if (nrow(report$schema) > 0) c("<h2>Changes of schema</h2>", html_table(report$schema)),
    if (nrow(report$columns) > 0) {
      c("<h2>Columns</h2>", columns_note(!is.null(report$impact)),
        columns_table(report, seq_len(nrow(report$columns))), "<h2>Share of rows</h2>",
        columns_charts(report, seq_len(min(nrow(report$columns), charted_columns))))
    })
}

charted_columns <- 24

html_verdict <- function(text, status) {
  html_element("p", text, sprintf(" class='verdict %s'", status))
}

impact_section <- function(report) {
  c(html_table(impact_cells(report$impact), c("estimate", "95% interval")),
    html_element("p", format_scores(report)))
}

columns_note <- function(with_model) {
  html_note(
    if (with_model) {
      paste("The AUC lost, and the points of mean probability, come from making that column's",
            "change to the reference. The likely cause is a hint from the other columns.")
    },
    "The effect is the column's own AUC less 0.5. The p-value allows for the number of columns.",
    "The stability index is 0 where the shares in the bins agree; chance alone passes its noise",
    "about one time in 20."
  )
}

columns_table <- function(report, rows) {
  cells <- drift_cells(report$columns[rows, ])
  named <- is_named(report)[rows]
  if (is.null(report$impact)) {
    cells <- cbind(cells[1], drift = ifelse(named, "yes", "no"), cells[-1])
  }
  html_table(cells, c("AUC lost", "points", "effect", "p.adjusted", "stability", "noise"),
             named & !all(named))
}

columns_charts <- function(report, rows) {
  names <- report$columns$column[rows]
  notes <- ifelse(is_named(report)[rows], if (is.null(report$impact)) "drifted" else "changed", "")
  c(html_key(report$tables$name), html_figures(Map(bins_chart, report$bins[names], names, notes)))
}

bins_chart <- function(bins, name, note) {
  shares <- rbind(bin_shares(bins, "reference"), bin_shares(bins, "current"))
  filled <- colSums(shares) > 0
  html_figure(name, html_bars(shares[, filled, drop = FALSE], bins$label[filled]), note)
}
