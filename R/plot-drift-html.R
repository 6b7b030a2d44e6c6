#' Write a drift report or a monitor as one HTML file
#'
#' The page has the verdict, the held-out ROC curve, the changes of schema, a table of the columns,
#' and a chart of each of the 24 columns with the strongest evidence. It loads nothing and runs no
#' script, so it can be mailed or archived. It shows the names of common categories and the
#' deciles of numbers, but no rows.
#'
#' A monitor's page starts with what is open now and what to do about it. Then come the trends, a
#' map of columns by period, the earlier findings, and each period's detail, the latest first.
#' Pages need the package htmltools.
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
    monitor <- check_monitor(report, "report")
    return(write_page(file, title, monitor_sections(monitor)))
  }
  report <- check_drift(report, "report")
  write_page(file, title, drift_sections(report), paste0(report$method, "."))
}

charted_columns <- 24

drift_sections <- function(report) {
  rows <- seq_len(nrow(report$columns))
  verdict <- page_tag(
    "div", page_text(drift_headline(report), paste("verdict", report$status)),
    page_note(paste0("Written on ", Sys.Date(), ", at the level ", report$alpha, ".")),
    page_text(c(format_drift_test(report), drift_notes(report))),
    if (!is.na(report$auc)) {
      page_note("The held-out AUC says how well a learned score tells current rows from reference",
                "rows that it has not seen: 0.5 is not at all, and 1 is always.")
    }
  )
  curve <- if (!is.null(report$roc)) {
    page_chart(draw_chart(unit_chart(list(list(x = report$roc$fpr, y = report$roc$tpr))),
                          xlab = "Share of reference rows", ylab = "Share of current rows"),
               "Held-out ROC curve")
  }
  section <- function(title, ...) list(page_tag("h2", title), ...)
  list(page_note(format_drift_rows(report)), page_tag("div", class = "summary", verdict, curve),
       if (!is.null(report$impact)) section("Impact on the model", impact_section(report)),
       if (nrow(report$schema) > 0) section("Changes of schema", page_table(report$schema)),
       if (length(rows) > 0) {
         list(section("Columns", columns_note(report), columns_table(report, rows)),
              section("Share of rows", columns_charts(report, head(rows, charted_columns))))
       })
}

impact_section <- function(report) {
  list(page_table(impact_cells(report$impact), c("estimate", "95% interval")),
       page_text(format_scores(report)))
}

columns_note <- function(report) {
  page_note(
    if (!is.null(report$impact)) {
      paste("The AUC lost, and the points of mean probability, come from making that column's",
            "change to the reference.")
    },
    "The effect is the column's own AUC less 0.5. The p-value allows for the number of columns.",
    "The stability index is 0 where the shares in the bins agree; chance alone passes its noise",
    "about one time in 20."
  )
}

columns_table <- function(report, rows) {
  cells <- drift_cells(report$columns[rows, ])
  named <- is_named(report)[rows]
  if (named_as(report) == "drifted") {
    cells <- cbind(cells[1], drift = ifelse(named, "yes", "no"), cells[-1])
  }
  page_table(cells, c("AUC lost", "points", "effect", "p.adjusted", "stability", "noise"),
             named & !all(named))
}

columns_charts <- function(report, rows) {
  names <- report$columns$column[rows]
  figures <- Map(function(bins, name, named) {
    shares <- rbind(proportions(bins$reference), proportions(bins$current))
    filled <- colSums(shares) > 0
    caption <- list(page_tag("strong", name), if (named) paste0(" ", named_as(report)))
    page_tag("figure", page_tag("figcaption", caption),
             page_bars(shares[, filled, drop = FALSE], bins$label[filled]))
  }, report$bins[names], names, is_named(report)[rows])
  key <- Map(page_tag, c("span", "span"), report$tables$name, class = paste0("key series", 1:2))
  list(page_tag("p", unname(key)), page_tag("div", class = "charts", unname(figures)))
}
