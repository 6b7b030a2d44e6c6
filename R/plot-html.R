# The parts of a page, as tags of htmltools. A string among a tag's children is escaped, so
# users' names and values never become markup. A page needs no script and no other file. The
# styles are in inst/page.css.

# Unnamed arguments are children: strings, tags, or lists of them. Named ones are attributes.
page_tag <- function(.name, ...) {
  parts <- lapply(list(...), function(part) if (is_plain_text(part)) valid_utf8(part) else part)
  htmltools::tag(.name, Filter(length, parts), .noWS = if (.name != "div") "inside")
}

is_plain_text <- function(x) is.character(x) && !inherits(x, "html")

# A paragraph for each string.
page_text <- function(text, class = NULL) lapply(unname(text), page_tag, .name = "p", class = class)

page_note <- function(...) page_text(paste(c(...), collapse = " "), "faint")

# `body` is a list of tags. It is evaluated only once htmltools is known to be there.
write_page <- function(file, title, body, footer = NULL) {
  if (missing(file)) abort("`file` is missing. Give the path to write, such as \"report.html\".")
  check_string(file, "file")
  check_string(title, "title")
  need_package("htmltools", "An HTML page")
  style <- c(sprintf(".series%1$d { --series: %2$s; }", 1:7, plot_colours(7)),
             readLines(system.file("page.css", package = "rocrank", mustWork = TRUE)))
  made <- paste0("Made by rocrank ", getNamespaceVersion("rocrank"), ".")
  page <- page_tag(
    "html", lang = "en",
    page_tag("head", page_tag("meta", charset = "utf-8"),
             page_tag("meta", name = "viewport", content = "width=device-width, initial-scale=1"),
             page_tag("title", title),
             page_tag("style", htmltools::HTML(paste(style, collapse = "\n")))),
    page_tag("body", page_tag("h1", title), body,
             page_tag("footer", paste(c(footer, made), collapse = " ")))
  )
  lines <- c("<!DOCTYPE html>", htmltools::doRenderTags(page, indent = FALSE))
  write_whole(file, function(draft) write_utf8(lines, draft))
}

# `table` has text. The columns named in `right` are set as numbers, and `marked` rows stand out.
page_table <- function(table, right = NULL, marked = FALSE) {
  class <- lapply(names(table) %in% right, function(number) if (number) "number")
  row <- function(cell, text, marked = FALSE) {
    page_tag("tr", class = if (marked) "marked",
             Map(page_tag, cell, unname(text), class = class, USE.NAMES = FALSE))
  }
  cells <- asplit(do.call(cbind, lapply(table, as.character)), 1)
  rows <- Map(row, rep("td", nrow(table)), cells, rep_len(marked, nrow(table)), USE.NAMES = FALSE)
  page_tag("div", class = "scroll", page_tag("table", row("th", names(table)), rows))
}

# What `code` draws with base graphics, as an image inside the page. Sizes are in CSS pixels.
page_chart <- function(code, description, width = 340, height = width) {
  open <- dev.cur()
  on.exit(if (open > 1) dev.set(open))
  # The picture goes through scratch_file(), so that a full disk cannot cut it short in silence.
  draw <- function(path) {
    htmltools::capturePlot(force(code), path, width = 2 * width, height = 2 * height, res = 144,
                           pointsize = 14)
  }
  picture <- with_scratch(base64enc::dataURI(file = scratch_file(draw), mime = "image/png"))
  htmltools::tags$img(src = picture, style = sprintf("width:%spx;", width),
                      alt = valid_utf8(description))
}

# `values` are at least 0, with a row a series and a column for each of `labels`. `text` has the
# same shape, and stands at the ends of the bars.
page_bars <- function(values, labels, text = format_share(values)) {
  values <- rbind(values)
  bars <- Map(function(series, width, text) {
    page_tag("div", class = paste0("bar series", series), style = sprintf("width:%.1f%%", width),
             page_tag("span", text))
  }, row(values), 100 * values / max(values, 1e-300), as.vector(text))
  page_tag("table", class = "bars", unname(Map(function(label, bars) {
    page_tag("tr", page_tag("th", label, scope = "row"), page_tag("td", bars))
  }, labels, split(bars, col(values)))))
}

page_details <- function(summary, body, class = NULL) {
  page_tag("details", class = class, page_tag("summary", summary), page_tag("div", body))
}
