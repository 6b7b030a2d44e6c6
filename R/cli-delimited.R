# Delimited text, read by data.table::fread(). It is told the layout, and held to it: left alone it
# passes over lines that do not fit, with no warning.

open_delimited <- function(path, flags, file) {
  need_package("data.table", "Reading delimited text")
  path <- plain_text_file(path, flags, file)
  skip <- flags$skip %||% 0L
  lines <- leading_lines(path, skip, file)
  if (!any(grepl("\\S", lines))) abort_no_rows(file, flags)
  sep <- flags$sep %||% guess_separator(lines)
  cells <- line_cells(lines, sep, file)
  start <- table_start(cells, flags, file)
  text <- list(
    path = path, file = file, skip = skip + start - 1L, header = !flags$no_header, sep = sep,
    dec = flags$dec %||% guess_decimal_mark(cells, sep, file), threads = flags$threads,
    scratch = flags$scratch, padded = has_padded_quotes(lines, sep)
  )
  names <- first_row_names(first_fields(text, cells[start, ]), flags)
  text$width <- length(names)
  text$ends_in_text <- !all(is_number_text(cells[-seq_len(start), text$width], text$dec))
  list(
    names = names, sep = sep, dec = text$dec,
    bom = identical(readBin(path, "raw", 3), as.raw(c(0xef, 0xbb, 0xbf))),
    read = function(at, as_text) delimited_columns(text, at, as_text, flags$na),
    verbatim = function() delimited_verbatim(text)
  )
}

# Whether a space stands between a separator and the quote that opens a field.
has_padded_quotes <- function(lines, sep) {
  sep <- paste0("\\Q", sep, "\\E")
  quoted_field <- paste0("(?m)(^|", sep, ")\"([^\"]++|\"\")*+\"")
  bare <- gsub(quoted_field, "", paste(lines, collapse = "\n"), perl = TRUE)
  grepl(paste0(sep, " +\""), bare, perl = TRUE)
}

scratch_file <- function(flags, write) write_whole(tempfile(tmpdir = flags$scratch), write)

each_block <- function(connection, use) {
  on.exit(close(connection))
  while (length(bytes <- readBin(connection, "raw", 2^22)) > 0) use(bytes)
}

copy_connection <- function(from, flags, file) {
  scratch_file(flags, function(path) {
    to <- file(path, "wb")
    on.exit(close(to))
    strictly(each_block(from, function(bytes) writeBin(bytes, to)), "Cannot read ", file)
  })
}

# The path of the same text as a plain UTF-8 file, which fread() can map into memory.
plain_text_file <- function(path, flags, file) {
  if (path == "-" || file.size(path) == 0) {
    stream <- file(if (path == "-") "stdin" else path, "rb", raw = TRUE)
    path <- copy_connection(stream, flags, file)
  }
  path <- normalizePath(path)
  if (is_gzip(path)) path <- unpacked_file(path, flags, file)
  if (is.null(flags$encoding)) return(path)
  # The text is decoded as one string, and R has none longer.
  if (file.size(path) >= .Machine$integer.max) {
    abort(file, " has over 2 GB of text, which is more than --encoding can decode. Convert it ",
          "first, as with `iconv -f ", flags$encoding, " -t UTF-8`, and leave out --encoding.")
  }
  text <- strictly(iconv(list(readBin(path, "raw", file.size(path))), flags$encoding, "UTF-8"),
                   "Cannot decode ", file)
  if (is.na(text)) abort(file, " is not in ", flags$encoding, ". Give another --encoding.")
  copy_connection(rawConnection(charToRaw(text)), flags, file)
}

is_gzip <- function(path) {
  connection <- file(path)
  on.exit(close(connection))
  summary(connection)$class == "gzfile"
}

# gzfile() is silent about a file that was cut short. A whole one ends with its last part's size.
unpacked_file <- function(path, flags, file) {
  plain <- copy_connection(gzfile(path, "rb"), flags, file)
  ending <- tail(readBin(path, "raw", file.size(path)), 4)
  if (sum(as.integer(ending) * 256^(0:3)) > file.size(plain)) {
    abort("Cannot read ", file, ": it ends too soon. Copy or compress it again.")
  }
  plain
}

abort_not_utf8 <- function(where) {
  abort(where, " is not UTF-8 text. Name the file's encoding, as in --encoding windows-1252 or ",
        "--encoding UTF-16. If it is not text or gzip, name it .xlsx, .parquet or .rds.")
}

leading_lines <- function(path, skip, file) {
  lines <- readLines(path, skip + layout_lines, warn = FALSE, encoding = "UTF-8", skipNul = TRUE)
  if (!all(validUTF8(lines))) {
    abort_not_utf8(paste("Line", which.min(validUTF8(lines)), "of", file))
  }
  lines <- sub("^\ufeff", "", lines[seq_along(lines) > skip])
  # Of a very wide table, fewer lines say as much.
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

cell_text <- function(cells) trim_spaces(replace(cells, is.na(cells), ""))

# The fields of the table's first line, if fread() does start there.
first_fields <- function(text, expected) {
  text$header <- FALSE
  rows <- fread_strictly(text, nrows = 100, colClasses = "character", na.strings = NULL)
  found <- cell_text(vapply(rows, `[`, "", 1, USE.NAMES = FALSE))
  if (!identical(found[found != ""], unname(expected[expected != ""]))) {
    abort_ragged(text, paste0("The first lines of ", text$file, " do not form one table."))
  }
  undouble_quotes(found)
}

fread_strictly <- function(text, ...) {
  tryCatch(
    strictly(data.table::fread(
      file = text$path, sep = text$sep, dec = if (text$dec == text$sep) "." else text$dec,
      skip = text$skip, header = text$header, blank.lines.skip = !identical(text$width, 1L),
      encoding = "UTF-8", logical01 = FALSE, nThread = text$threads, showProgress = FALSE,
      data.table = FALSE, ...
    ), "Cannot read ", text$file),
    rocrank_file = function(problem) {
      fread_strictly(without_space_lines(text, conditionMessage(problem)), ...)
    }
  )
}

# fread() stops at a line of spaces, which is only an empty row. Any other fault is an error.
without_space_lines <- function(text, fault) {
  lines <- text_lines(text)
  spaces <- which(lines$blank & nzchar(lines$text) & !is.na(lines$fields))
  if (length(spaces) == 0) abort_ragged(text, fault, lines)
  kept <- replace(lines$text, spaces, "")
  text$path <- scratch_file(text, function(path) writeLines(kept, path, useBytes = TRUE))
  text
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
    opening <- max(text$skip, which(!is.na(lines$fields[seq_len(last)]))) + 1
    abort("Line ", opening, " of ", text$file,
          " opens a quote that does not close where a field ends. Mend the line.")
  }
  abort("Line ", odd, " of ", text$file, " has ", counted(lines$fields[odd], "field"),
        ", but line ", text$skip + 1, " has ", width, ". Mend or remove the line, or set --sep or ",
        "--skip.")
}

# fread() leaves the quotes inside a quoted field doubled.
undouble_quotes <- function(values) gsub("\"\"", "\"", values, fixed = TRUE)

text_fields <- function(columns, text) {
  for (k in which(vapply(columns, is.character, NA))) {
    values <- unique(columns[[k]])
    if (!all(validUTF8(values))) {
      abort_not_utf8(paste("Row", which.min(validUTF8(columns[[k]])), "of", text$file))
    }
    if (any(grepl("\"\"", values, fixed = TRUE))) columns[[k]] <- undouble_quotes(columns[[k]])
  }
  as.list(columns)
}

delimited_columns <- function(text, at, as_text, na) {
  if (text$dec == text$sep) as_text <- at
  classes <- if (length(as_text) > 0) list(character = as_text)
  read <- union(at, if (text$ends_in_text) text$width)
  columns <- fread_strictly(text, select = read, colClasses = classes, keepLeadingZeros = TRUE,
                            na.strings = unique(c("", na)), integer64 = "character")
  # A quote that opens in the last column and never closes takes the rest of the file, in silence.
  last <- unlist(lapply(columns[read == text$width], tail, 1))
  if (any(grepl("^\"[^\"].*[\r\n]", last, useBytes = TRUE))) {
    abort_ragged(text, paste("A quote in", text$file, "never closes."))
  }
  text_fields(columns[seq_along(at)], text)
}

# Spaces are kept as typed, unless they stand between a separator and a quote.
delimited_verbatim <- function(text) {
  text_fields(text = text, fread_strictly(
    text, colClasses = "character", na.strings = NULL, strip.white = text$padded
  ))
}
