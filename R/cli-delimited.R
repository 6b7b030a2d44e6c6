# Delimited text, read by data.table::fread(). It is told the layout, and held to it: left alone it
# passes over lines that do not fit, with no warning.

open_delimited <- function(path, flags, file) {
  need_package("data.table", "Reading delimited text")
  path <- plain_text_file(path, flags, file)
  skip <- flags$skip %||% 0L
  lines <- leading_lines(path, skip, file)
  sep <- flags$sep %||% guess_separator(lines)
  cells <- line_cells(lines, sep, file)
  start <- table_start(cells, flags, file)
  text <- list(path = path, file = file, skip = skip + start - 1L, header = !flags$no_header,
               sep = sep, dec = flags$dec %||% guess_decimal_mark(cells, sep, file),
               threads = flags$threads, scratch = flags$scratch)
  names <- first_fields(text, cells[start, ])
  text$width <- length(names)
  text$ends_in_text <- !all(is_number_text(cells[-seq_len(start), text$width], text$dec))
  list(names = names, sep = sep, dec = text$dec,
       bom = identical(readBin(path, "raw", 3), as.raw(c(0xef, 0xbb, 0xbf))),
       read = function(at, as_text) delimited_columns(text, at, as_text, flags$na),
       verbatim = function() delimited_verbatim(text, lines))
}

abort_not_utf8 <- function(noun, text, file) {
  abort(noun, " ", which.min(validUTF8(text)), " of ", file, " is not UTF-8 text. Name the file's ",
        "encoding, as in --encoding windows-1252 or --encoding UTF-16. If it is not text or gzip, ",
        "give it its own extension, such as .xlsx.")
}

# Of a very wide table, fewer lines say as much.
leading_lines <- function(path, skip, file) {
  lines <- readLines(path, skip + layout_lines, warn = FALSE, encoding = "UTF-8", skipNul = TRUE)
  if (!all(validUTF8(lines))) abort_not_utf8("Line", lines, file)
  lines <- sub("^\ufeff", "", lines[seq_along(lines) > skip])
  head(lines, max(10, sum(cumsum(nchar(lines, "bytes")) < 2e5)))
}

# A first line of our own keeps blank lines in their places. The last line may end inside a quoted
# field, so warnings wait for the read of the whole file.
line_cells <- function(lines, sep, file) {
  cells <- with_context(suppressWarnings(data.table::fread(
    text = paste0("a", sep, "b\n", paste0(lines, "\n", collapse = "")), sep = sep, header = FALSE,
    fill = TRUE, colClasses = "character", na.strings = NULL, encoding = "UTF-8", nThread = 1
  )), "Cannot read ", file)
  cell_text(as.matrix(cells)[-1, , drop = FALSE])
}

# The fields of the table's first line, if fread() does start there.
first_fields <- function(text, expected) {
  rows <- fread_strictly(text, FALSE, nrows = 100, colClasses = "character", na.strings = NULL)
  found <- cell_text(vapply(rows, `[`, "", 1, USE.NAMES = FALSE))
  if (!identical(found[found != ""], unname(expected[expected != ""]))) {
    abort_ragged(text, paste0("The first lines of ", text$file, " do not form one table."))
  }
  field_text(found, text$file)
}

# fread() stops at a line of spaces, which is only an empty row. Any other fault is an error.
fread_strictly <- function(text, header = text$header, ...) {
  tryCatch(strictly(data.table::fread(
    file = text$path, sep = text$sep, dec = if (text$dec == text$sep) "." else text$dec,
    skip = text$skip, header = header, blank.lines.skip = !identical(text$width, 1L),
    encoding = "UTF-8", logical01 = FALSE, nThread = text$threads, showProgress = FALSE,
    data.table = FALSE, ...
  ), "Cannot read ", text$file), rocrank_file = function(problem) {
    lines <- text_lines(text)
    spaces <- which(lines$blank & nzchar(lines$text) & !is.na(lines$fields))
    if (length(spaces) == 0) abort_ragged(text, conditionMessage(problem), lines)
    kept <- replace(lines$text, spaces, "")
    text$path <- scratch_file(text, function(path) writeLines(kept, path, useBytes = TRUE))
    fread_strictly(text, header, ...)
  })
}

# A record over several lines has its `fields` on the last of them, and NA on the others.
text_lines <- function(text) {
  lines <- readLines(text$path, warn = FALSE, skipNul = TRUE)
  fields <- suppressWarnings(count.fields(text$path, text$sep, quote = "\"", skip = text$skip,
                                          blank.lines.skip = FALSE, comment.char = ""))
  list(text = lines, fields = c(rep(NA, text$skip), fields)[seq_along(lines)],
       blank = grepl("^\\s*$", lines, useBytes = TRUE))
}

abort_ragged <- function(text, fault, lines = text_lines(text)) {
  ends <- which(!is.na(lines$fields) & !lines$blank)
  width <- lines$fields[ends[1]]
  odd <- ends[match(TRUE, lines$fields[ends] != width)]
  if (is.na(odd) || (odd > text$skip + 1 && is.na(lines$fields[odd - 1]))) {
    last <- if (is.na(odd)) length(lines$text) else odd - 1
    if (!is.na(lines$fields[last]) || last <= text$skip) abort(fault, " Check --sep and --skip.")
    abort("Line ", max(text$skip, which(!is.na(lines$fields[seq_len(last)]))) + 1, " of ",
          text$file, " opens a quote that does not close where a field ends. Mend the line.")
  }
  abort("Line ", odd, " of ", text$file, " has ", counted(lines$fields[odd], "field"), ", but ",
        "line ", text$skip + 1, " has ", width, ". Mend or remove it, or set --sep or --skip.")
}

# fread() leaves the quotes inside a quoted field doubled.
field_text <- function(column, file) {
  values <- if (is.character(column)) unique(column) else character()
  if (!all(validUTF8(values))) abort_not_utf8("Row", column, file)
  if (any(grepl("\"\"", values, fixed = TRUE))) gsub("\"\"", "\"", column) else column
}

# fread() refuses some marks of a missing value, such as 0, and takes 15-11-24 for the year 15.
delimited_columns <- function(text, at, as_text, na) {
  if (text$dec == text$sep || any(tolower(na) %in% c("true", "false", "t", "f"))) as_text <- at
  read <- union(at, if (text$ends_in_text) text$width)
  columns <- fread_strictly(
    text, select = read, colClasses = if (length(as_text) > 0) list(character = as_text),
    na.strings = c("", grep("(?i)^(|[01tfyn]|true|false)$", na, invert = TRUE, value = TRUE)),
    keepLeadingZeros = TRUE, integer64 = "character"
  )
  is_ancient <- function(x) is.object(x) && any(as.Date(x) < "1000-01-01", na.rm = TRUE)
  dated <- at[vapply(columns[seq_along(at)], is_ancient, NA)]
  if (length(dated) > 0) return(delimited_columns(text, at, c(as_text, dated), na))
  # A quote that opens in the last column and never closes takes the rest of the file, in silence.
  last <- unlist(lapply(columns[read == text$width], tail, 1))
  if (any(grepl("^\"[^\"].*[\r\n]", last, useBytes = TRUE))) {
    abort_ragged(text, paste("A quote in", text$file, "never closes."))
  }
  lapply(columns[seq_along(at)], field_text, text$file)
}

# Spaces are kept as typed, unless they stand between a separator and a quote that opens a field.
delimited_verbatim <- function(text, lines) {
  padding <- sprintf("(?m)(^|\\Q%1$s\\E)\"([^\"]++|\"\")*+\"(*SKIP)(*F)|\\Q%1$s\\E +\"", text$sep)
  padded <- grepl(padding, paste(lines, collapse = "\n"), perl = TRUE)
  columns <- fread_strictly(text, colClasses = "character", na.strings = NULL, strip.white = padded)
  lapply(columns, field_text, text$file)
}
