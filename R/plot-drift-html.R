#' Write a drift report as one HTML file
#'
#' The page has the verdict, the held-out ROC curve, the changes of schema, a table of the columns,
#' and a chart of each of the 24 columns with the strongest evidence. It loads nothing and runs no
#' script, so it can be mailed or archived. It shows the names of common categories and the
#' deciles of numbers, but no rows.
#'
#' @param report A result of [drift_report()].
#' @param file A string, the path to write. An existing file is replaced in one step.
#' @param title A string, the heading of the page.
#' @return `file`, invisibly.
#' @examples
#' set.seed(1)
#' report <- drift_report(quakes[1:300, ], transform(quakes[301:600, ], mag = mag + 0.2), B = 199)
#' page <- write_drift_report(report, tempfile(fileext = ".html"))
#' if (interactive()) browseURL(page)
#' @export
write_drift_report <- function(report, file, title = "Drift report") {
  report <- check_drift(report, "report")
  write_page(file, title, drift_sections(report),
             paste0(report$method, ", at level ", report$alpha, "."))
}

drift_sections <- function(report) {
  c(summary_section(report),
    if (nrow(report$schema) > 0) c("<h2>Changes of schema</h2>", html_table(report$schema)),
    if (nrow(report$columns) > 0) c(columns_section(report), charts_section(report)))
}

summary_section <- function(report) {
  c(html_note(format_drift_rows(report)), "<div class='summary'><div>",
    html_element("p", drift_headline(report),
                 sprintf(" class='verdict%s'", if (report$alarm) " alarm" else "")),
    html_element("p", c(format_drift_test(report), drift_notes(report))),
    if (!is.na(report$auc)) {
      html_note("The AUC says how well a learned score tells current rows from reference rows that",
                "it has not seen: 0.5 is not at all, and 1 is always.")
    },
    "</div>",
    if (!is.null(report$roc)) {
      html_roc(report$roc$fpr, report$roc$tpr,
               paste("Share of", c("reference", "current"), "rows flagged"), "Held-out ROC curve")
    },
    "</div>")
}

columns_section <- function(report) {
  cells <- drift_cells(report$columns)
  cells <- cbind(cells[1], drift = ifelse(report$columns$drift, "yes", "no"), cells[-1])
  c("<h2>Columns</h2>",
    html_note("The effect is the column's own AUC less 0.5. The p-value allows for the number of",
              "columns. The stability index is 0 where the shares in the bins agree."),
    html_table(cells, c("effect", "p.adjusted", "stability"), report$columns$drift))
}

charted_columns <- 24

charts_section <- function(report) {
  shown <- head(report$columns, charted_columns)
  c("<h2>Share of rows</h2>", html_key(report$tables$name),
    html_figures(Map(bins_chart, report$bins[shown$column], shown$column, shown$drift)))
}

bins_chart <- function(bins, name, drifted) {
  shares <- rbind(bin_shares(bins, "reference"), bin_shares(bins, "current"))
  filled <- colSums(shares) > 0
  html_figure(name, html_bars(shares[, filled, drop = FALSE], bins$label[filled]),
              if (drifted) "drifted")
}
