# The drift report as one page. Its charts are HTML and SVG, so it needs no graphics device, no
# script and no other file, and the users' names and values stay text.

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
  if (missing(file)) abort("`file` is missing. Give the path to write, such as \"drift.html\".")
  page <- drift_page(report, check_string(title, "title"))
  write_whole(check_string(file, "file"), function(draft) write_utf8(page, draft))
}

html_text <- function(text) {
  text <- valid_utf8(text)
  entities <- c("&" = "&amp;", "<" = "&lt;", ">" = "&gt;", "\"" = "&quot;", "'" = "&#39;")
  for (mark in names(entities)) text <- gsub(mark, entities[[mark]], text, fixed = TRUE)
  text
}

# One element for each piece of `text`, which is escaped.
html_element <- function(name, text, attributes = "") {
  paste0("<", name, attributes, ">", html_text(text), "</", name, ">", recycle0 = TRUE)
}

html_table <- function(table, class, marked = FALSE) {
  cells <- do.call(paste0, lapply(unname(table), html_element, name = "td"))
  c(sprintf("<div class='scroll'><table class='%s'>", class),
    "<tr>", html_element("th", names(table), " scope='col'"), "</tr>",
    paste0(ifelse(marked, "<tr class='drifted'>", "<tr>"), cells, "</tr>"), "</table></div>")
}

drift_page <- function(report, title) {
  colours <- plot_colours(2)
  c("<!DOCTYPE html>", "<html lang='en'>", "<head>", "<meta charset='utf-8'>",
    "<meta name='viewport' content='width=device-width, initial-scale=1'>",
    html_element("title", title), "<style>",
    sprintf(":root { --reference: %s; --current: %s; }", colours[1], colours[2]),
    readLines(system.file("drift-report.css", package = "rocrank", mustWork = TRUE)),
    "</style>", "</head>", "<body>", html_element("h1", title), summary_section(report),
    if (nrow(report$schema) > 0) schema_section(report),
    if (nrow(report$columns) > 0) c(columns_section(report), charts_section(report)),
    html_element("footer", paste0(report$method, ", at level ", report$alpha, ". Made by rocrank ",
                                  getNamespaceVersion("rocrank"), ".")),
    "</body>", "</html>")
}

summary_section <- function(report) {
  c(html_element("p", format_drift_rows(report), " class='faint'"), "<div class='summary'><div>",
    html_element("p", drift_headline(report),
                 sprintf(" class='verdict%s'", if (report$alarm) " alarm" else "")),
    html_element("p", c(format_drift_test(report), drift_notes(report))),
    if (!is.na(report$auc)) {
      html_element("p", attributes = " class='faint'", paste(
        "The AUC says how well a learned score tells current rows from reference rows that it has",
        "not seen: 0.5 is not at all, and 1 is always."
      ))
    },
    "</div>", if (!is.null(report$roc)) roc_svg(report$roc), "</div>")
}

schema_section <- function(report) {
  c("<h2>Changes of schema</h2>", html_table(report$schema, "schema"))
}

columns_section <- function(report) {
  cells <- drift_cells(report$columns)
  cells <- cbind(cells[1], drift = ifelse(report$columns$drift, "yes", "no"), cells[-1])
  c("<h2>Columns</h2>",
    html_element("p", attributes = " class='faint'", paste(
      "The effect is the column's own AUC less 0.5. The p-value allows for the number of columns.",
      "The stability index is 0 where the shares in the bins agree."
    )),
    html_table(cells, "columns", report$columns$drift))
}

charted_columns <- 24

charts_section <- function(report) {
  shown <- head(report$columns, charted_columns)
  keys <- sprintf("<span class='key %s'></span>%s", c("reference", "current"),
                  html_text(report$tables$name))
  c("<h2>Share of rows</h2>", paste0("<p>", paste(keys, collapse = " &emsp; "), "</p>"),
    "<div class='charts'>",
    unlist(Map(bins_chart, report$bins[shown$column], shown$column, shown$drift)),
    "</div>")
}

bins_chart <- function(bins, name, drifted) {
  shares <- rbind(reference = bin_shares(bins, "reference"), current = bin_shares(bins, "current"))
  colnames(shares) <- bins$label
  shares <- shares[, colSums(shares) > 0, drop = FALSE]
  bar <- function(table) {
    sprintf("<div class='bar %s' style='width: %.1f%%' title='%s'><span>%s</span></div>", table,
            100 * shares[table, ] / max(shares), table, format_share(shares[table, ]))
  }
  c(paste0("<figure><figcaption>", html_element("strong", name), if (drifted) " drifted",
           "</figcaption><table>"),
    paste0("<tr>", html_element("th", colnames(shares), " scope='row'"), "<td>", bar("reference"),
           bar("current"), "</td></tr>"),
    "</table></figure>")
}

# The unit square is 220 wide, with its origin at (45, 230).
roc_svg <- function(roc) {
  line <- function(x, y, class) {
    points <- paste(sprintf("%.1f,%.1f", 45 + 220 * x, 230 - 220 * y), collapse = " ")
    sprintf("<polyline class='%s' points='%s'/>", class, points)
  }
  ticks <- c(0, 0.5, 1)
  c("<svg viewBox='0 0 275 270' role='img' aria-label='Held-out ROC curve'>",
    "<rect x='45' y='10' width='220' height='220'/>", line(0:1, 0:1, "chance"),
    line(roc$fpr, roc$tpr, "curve"),
    sprintf("<text x='%g' y='245'>%g</text>", 45 + 220 * ticks, ticks),
    sprintf("<text x='32' y='%g'>%g</text>", 234 - 220 * ticks, ticks),
    "<text x='155' y='264'>Share of reference rows flagged</text>",
    "<text transform='translate(12 120) rotate(-90)'>Share of current rows flagged</text>",
    "</svg>")
}
