# Delimited text, read by data.table::fread(). It is told the layout, and held to it: left alone it
# passes over lines that do not fit, with no warning.

open_delimited <- function(path, flags, file) {
  need_package("data.table", "Reading delimited text")
  path <- plain_text_file(path, flags, file)
  skip <- flags$skip %||% 0L
  lines <- readLines(path, skip + layout_lines, warn = FALSE, encoding = "UTF-8", skipNul = TRUE)
  if (!all(validUTF8(lines))) abort_not_utf8("Line", lines, file)
  lines <- sub("^\ufeff", "", lines[seq_along(lines) > skip])
  # Of a very wide table, fewer lines say as much.
  lines <- head(lines, max(10, sum(cumsum(nchar(lines, "bytes")) < 2e5)))
  sep <- flags$sep %||% guess_separator(lines)
  cells <- line_cells(lines, sep, file)
  start <- table_start(cells, flags, file)
  dec <- flags$dec %||% guess_decimal_mark(cells, sep, file)
  text <- list(path = path, file = file, skip = skip + start - 1L, header = !flags$no_header,
               sep = sep, dec = dec %||% ".", threads = flags$threads)
  names <- first_fields(text, cells[start, ])
  text$width <- length(names)
  text$ends_in_text <- !all(is_number_text(cells[-seq_len(start), text$width], text$dec))
  text$quotes_text <- grepl("^\".*\"$", lines[start])
  # Spaces are kept as typed, unless they stand between a separator and a quote that opens a field.
  padding <- sprintf("(?m)(^|\\Q%1$s\\E)\"([^\"]++|\"\")*+\"(*SKIP)(*F)|\\Q%1$s\\E +\"", sep)
  padded <- grepl(padding, paste(lines, collapse = "\n"), perl = TRUE)
  list(names = if (text$header) names else column_names(NULL, text$width), sep = sep, dec = dec,
       path = path, quotes_text = text$quotes_text,
       bom = identical(readBin(path, "raw", 3), as.raw(c(0xef, 0xbb, 0xbf))),
       read = function(at, as_text, known) delimited_columns(text, at, as_text, flags$na, known),
       verbatim = function() {
         read_fields(text, colClasses = "character", na.strings = NULL, strip.white = padded)
       })
}

# Standard input, gzip and other encodings, as a plain UTF-8 file that fread() can map into memory.
plain_text_file <- function(path, flags, file) {
  copy <- function(from) {
    scratch_file(function(path) {
      to <- file(path, "wb")
      on.exit(close(to))
      strictly(each_block(from, function(bytes) writeBin(bytes, to)), "Cannot read ", file)
    })
  }
  if (path == "-" || file.size(path) == 0) {
    path <- copy(file(if (path == "-") "stdin" else path, "rb", raw = TRUE))
  }
  path <- normalizePath(path)
  if (identical(readBin(path, "raw", 2), as.raw(c(0x1f, 0x8b)))) {
    # gzfile() is silent about a file cut short. A whole one ends with its last part's size.
    size <- sum(as.integer(tail(file_bytes(path), 4)) * 256^(0:3))
    path <- copy(gzfile(path, "rb"))
    if (size > file.size(path)) abort("Cannot read ", file, ": it ends too soon. Copy it again.")
  }
  if (is.null(flags$encoding)) return(path)
  strictly(iconv("", flags$encoding, "UTF-8"), "Cannot decode ", file)
  decoded <- file(path, encoding = flags$encoding)
  on.exit(close(decoded))
  lines <- strictly(readLines(decoded, warn = FALSE, skipNul = TRUE),
                    file, " is not in ", flags$encoding, ". Give another --encoding")
  scratch_file(function(path) write_utf8(lines, path))
}

abort_not_utf8 <- function(noun, text, file) {
  abort(noun, " ", which.min(validUTF8(text)), " of ", file, " is not UTF-8 text. Name the file's ",
        "encoding, as in --encoding windows-1252 or --encoding UTF-16. If it is not text or gzip, ",
        "give it its own extension, such as .xlsx.")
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
  rows <- read_fields(text, FALSE, nrows = 100, colClasses = "character", na.strings = NULL)
  found <- cell_text(vapply(rows, `[`, "", 1, USE.NAMES = FALSE))
  unquoted <- function(cells) gsub("\"", "", unname(cells[cells != ""]))
  if (!identical(unquoted(found), unquoted(expected))) {
    abort_ragged(text, paste0("The first lines of ", text$file, " do not form one table."))
  }
  found
}

# fread() stops at a line of spaces, and leaves quotes doubled whether or not their field was
# quoted. A file in which either matters is read from a copy that follows RFC 4180.
read_fields <- function(text, header = text$header, ...) {
  read <- function(path) {
    strictly(data.table::fread(
      file = path, sep = text$sep, dec = if (text$dec == text$sep) "." else text$dec,
      skip = text$skip, header = header, blank.lines.skip = !identical(text$width, 1L),
      encoding = "UTF-8", logical01 = FALSE, nThread = text$threads, showProgress = FALSE,
      data.table = FALSE, ...
    ), "Cannot read ", text$file)
  }
  doubled <- function(column) {
    values <- if (is.character(column)) unique(column) else character()
    if (!all(validUTF8(values))) abort_not_utf8("Row", column, text$file)
    grep("\"\"", values, fixed = TRUE, value = TRUE)
  }
  columns <- tryCatch(read(text$path), rocrank_file = function(problem) NULL)
  quotes <- lapply(columns, doubled)
  were_quoted <- grepl(paste0("^\"|\\", text$sep), unlist(quotes), perl = TRUE)
  if (is.null(columns) || !all(were_quoted)) {
    columns <- tryCatch(read(regular_copy(text)), rocrank_file = function(problem) {
      abort_ragged(text, conditionMessage(problem))
    })
    quotes <- lapply(columns, doubled)
  }
  # A quote that opens in the last column and never closes takes the rest of the file, in silence.
  last <- vapply(Filter(is.character, columns), function(x) c(tail(x, 1), "")[1], "")
  if (any(grepl("^\"[^\"].*[\r\n]", last, useBytes = TRUE))) {
    abort_ragged(text, paste("A quote in", text$file, "never closes."))
  }
  at <- lengths(quotes) > 0
  replace(as.list(columns), at, lapply(columns[at], gsub, pattern = "\"\"", replacement = "\""))
}

# Lines of spaces are emptied, and each quote in a field that is not quoted is doubled.
regular_copy <- function(text) {
  size <- file.size(text$path)
  if (size >= 2^31) {
    abort(text$file, " is over 2 GB and has stray quotes or lines that do not fit. Split it.")
  }
  whole <- strictly(readChar(text$path, size, useBytes = TRUE), "Cannot read ", text$file)
  quoted_field <- sprintf("(?:(?<![^\\%s\r\n])|(?<=^\ufeff)) *\"(?:[^\"]++|\"\")*+\"?", text$sep)
  spaces <- sprintf("(?<![^\r\n])(?:(?!\\%s)[ \t])+(?![^\r\n])", text$sep)
  pattern <- paste0(quoted_field, "(*SKIP)(*F)|(\")|", spaces)
  whole <- gsub(pattern, "\\1\\1", whole, perl = TRUE, useBytes = TRUE)
  scratch_file(function(path) writeBin(charToRaw(whole), path))
}

# count.fields() gives a record's fields on its last line, and NA on the others.
abort_ragged <- function(text, fault) {
  lines <- readLines(text$path, warn = FALSE, skipNul = TRUE)
  fields <- suppressWarnings(count.fields(text$path, text$sep, quote = "\"", skip = text$skip,
                                          blank.lines.skip = FALSE, comment.char = ""))
  fields <- c(rep(NA, text$skip), fields)[seq_along(lines)]
  ends <- which(!is.na(fields) & grepl("\\S", lines, useBytes = TRUE))
  width <- fields[ends[1]]
  odd <- ends[match(TRUE, fields[ends] != width)]
  if (is.na(odd) || (odd > text$skip + 1 && is.na(fields[odd - 1]))) {
    last <- if (is.na(odd)) length(lines) else odd - 1
    if (!is.na(fields[last]) || last <= text$skip) abort(fault, " Check --sep and --skip.")
    abort("Line ", max(text$skip, which(!is.na(fields[seq_len(last)]))) + 1, " of ",
          text$file, " opens a quote that does not close where a field ends. Mend the line.")
  }
  abort("Line ", odd, " of ", text$file, " has ", counted(fields[odd], "field"), ", but ",
        "line ", text$skip + 1, " has ", width, ". Mend or remove it, or set --sep or --skip.")
}

# fread() refuses some marks of a missing value, such as 0. `known` marks are also the names of
# categories. They mark a missing value only in a file that tells the two apart by quotes.
delimited_columns <- function(text, at, as_text, na, known) {
  if (text$dec == text$sep || any(tolower(na) %in% c("true", "false", "t", "f"))) as_text <- at
  columns <- read_fields(
    text, select = union(at, if (text$ends_in_text) text$width),
    colClasses = if (length(as_text) > 0) list(character = as_text),
    na.strings = c("", grep("(?i)^(|[01tfyn]|true|false)$", na, invert = TRUE, value = TRUE)),
    keepLeadingZeros = TRUE, integer64 = "character"
  )[seq_along(at)]
  if (length(known) == 0 || text$quotes_text) return(columns)
  if (any(known %in% unlist(Filter(is.character, columns)))) return(columns)
  delimited_columns(text, at, as_text, setdiff(na, known), NULL)
}
