# Parts of a page as lines of HTML.

html_text <- function(text) {
  text <- valid_utf8(text)
  entities <- c("&" = "&amp;", "<" = "&lt;", ">" = "&gt;", "\"" = "&quot;", "'" = "&#39;")
  for (mark in names(entities)) text <- gsub(mark, entities[[mark]], text, fixed = TRUE)
  text
}

# One element for each piece of `text`.
html_element <- function(name, text, attributes = "") {
  paste0("<", name, attributes, ">", html_text(text), "</", name, ">", recycle0 = TRUE)
}

html_note <- function(...) html_element("p", paste(...), " class='faint'")

# `table` has text. The columns named in `right` are set as numbers, and `marked` rows stand out.
html_table <- function(table, right = NULL, marked = FALSE) {
  class <- ifelse(names(table) %in% right, " class='number'", "")
  cells <- do.call(paste0, Map(html_element, "td", unname(table), class, USE.NAMES = FALSE))
  c("<div class='scroll'><table>",
    "<tr>", html_element("th", names(table), paste0(" scope='col'", class)), "</tr>",
    paste0(ifelse(marked, "<tr class='marked'>", "<tr>"), cells, "</tr>", recycle0 = TRUE),
    "</table></div>")
}

# The names of series, in the colours that the charts give them.
html_key <- function(names) {
  keys <- sprintf("<span class='key series%d'></span>%s", seq_along(names), html_text(names))
  paste0("<p class='keys'>", paste(keys, collapse = " &emsp; "), "</p>")
}

html_figure <- function(caption, body, note = NULL) {
  c(paste0("<figure><figcaption>", html_element("strong", caption), " ", html_text(note),
           "</figcaption>"), body, "</figure>")
}

# Figures side by side, as many as fit.
html_figures <- function(body) c("<div class='charts'>", unlist(body), "</div>")

# `values` are at least 0, with a row a series and a column for each of `labels`. `text` has the
# same shape, and stands at the ends of the bars.
html_bars <- function(values, labels, text = format_share(values)) {
  values <- rbind(values)
  bars <- sprintf("<div class='bar series%d' style='width:%.1f%%'><span>%s</span></div>",
                  row(values), 100 * values / max(values, 1e-300), html_text(text))
  bars <- apply(matrix(bars, nrow(values)), 2, paste, collapse = "")
  c("<table class='bars'>",
    paste0("<tr>", html_element("th", labels, " scope='row'"), "<td>", bars, "</td></tr>"),
    "</table>")
}

# A chart of lines. Each of `series` has x and y, in which NA leaves a gap; it may have `low` and
# `high` for a band, `dots = TRUE`, and `guide = TRUE` for a grey dashed line. An axis has its
# `ticks`, and may have their `labels`, its `limits` and a `title`.
html_lines <- function(series, x_axis, y_axis, description, size = c(420, 220)) {
  left <- 42 + 14 * !is.null(y_axis$title)
  bottom <- size[2] - 22 - 16 * !is.null(x_axis$title)
  x <- svg_scale(x_axis, left, size[1] - 14)
  y <- svg_scale(y_axis, bottom, 10)
  words <- function(text, x, y, more = "") {
    html_element("text", text, sprintf(" x='%.1f' y='%.1f'%s", x, y, more))
  }
  c(sprintf("<svg viewBox='0 0 %1$g %2$g' width='%1$g' role='img' aria-label='%3$s'>", size[1],
            size[2], html_text(description)),
    sprintf("<path class='grid' d='M%g %.1fH%g'/>", left, y(y_axis$ticks), size[1] - 14),
    sprintf("<path class='grid' d='M%.1f %gv4'/>", x(x_axis$ticks), bottom),
    unlist(Map(svg_series, series, seq_along(series), list(x), list(y))),
    words(x_axis$labels %||% format(x_axis$ticks, trim = TRUE), x(x_axis$ticks), bottom + 16),
    words(y_axis$labels %||% format(y_axis$ticks, trim = TRUE), left - 5, y(y_axis$ticks) + 4,
          " text-anchor='end'"),
    words(x_axis$title, (left + size[1]) / 2, size[2] - 4),
    words(y_axis$title, -bottom / 2, 12, " transform='rotate(-90)'"), "</svg>")
}

svg_scale <- function(axis, from, to) {
  limits <- axis$limits %||% range(axis$ticks)
  if (limits[1] == limits[2]) limits <- limits + c(-1, 1)
  function(value) from + (to - from) * clamped((value - limits[1]) / diff(limits), 0, 1)
}

svg_series <- function(series, k, x, y) {
  points <- function(at, values) paste(sprintf("%.1f,%.1f", x(at), y(values)), collapse = " ")
  runs <- function(known) split(which(known), cumsum(!known)[known])
  class <- if (isTRUE(series$guide)) "guide" else paste0("series", k)
  known <- !is.na(series$y)
  bands <- vapply(runs(!is.na(series$low + series$high)), function(i) {
    points(series$x[c(i, rev(i))], c(series$low[i], rev(series$high[i])))
  }, "")
  lines <- vapply(runs(known), function(i) points(series$x[i], series$y[i]), "")
  c(sprintf("<polygon class='%s' points='%s'/>", class, bands),
    sprintf("<polyline class='%s' points='%s'/>", class, lines),
    if (isTRUE(series$dots)) {
      sprintf("<circle class='%s' cx='%.1f' cy='%.1f' r='2.5'/>", class, x(series$x[known]),
              y(series$y[known]))
    })
}

html_roc <- function(fpr, tpr, titles, description) {
  axis <- function(title) list(ticks = 0:2 / 2, title = title)
  html_lines(list(list(x = fpr, y = tpr), list(x = 0:1, y = 0:1, guide = TRUE)), axis(titles[1]),
             axis(titles[2]), description, c(290, 268))
}
