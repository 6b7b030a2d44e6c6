# The layout of a table, judged from its first lines: the separator, the decimal mark, and the line
# of column names. `cells` is those lines as a matrix of text, with "" for an empty cell.

layout_lines <- 200

# The separator that cuts the most lines into equally many fields. The comma comes last, so that it
# loses a tie: it may be a decimal mark.
guess_separator <- function(lines) {
  bare <- gsub("\"[^\"]*\"", "", paste(lines, collapse = "\n"))
  bare <- grep("\\S", strsplit(bare, "\n", fixed = TRUE)[[1]], value = TRUE)
  agreement <- vapply(c("\t", ";", "|", ","), function(sep) {
    cuts <- nchar(bare) - nchar(gsub(sep, "", bare, fixed = TRUE))
    if (mean(cuts > 0) < 0.25) 0 else max(tabulate(cuts))
  }, 0)
  if (max(agreement) == 0) "," else names(which.max(agreement))
}

guess_decimal_mark <- function(cells, sep, file) {
  commas <- grep("^[-+]?[0-9]*,[0-9]+([eE][-+]?[0-9]+)?$", cells, value = TRUE)
  points <- grep("^[-+]?[0-9]*[.][0-9]+([eE][-+]?[0-9]+)?$", cells, value = TRUE)
  if (sep == "," || length(commas) <= length(points)) return(".")
  if (all(grepl("^[-+]?[1-9][0-9]{0,2},[0-9]{3}$", commas))) {
    abort(file, " has numbers such as ", commas[1], ", whose comma may mark decimals or ",
          "thousands. For decimals give --dec ','; otherwise save the file without such commas.")
  }
  ","
}

# Rows that are mostly filled, and have numbers where the rest of the table has them.
is_data_row <- function(cells) {
  filled <- cells != ""
  number <- array(grepl("^[-+]?[.,]?[0-9][0-9.,]*([eE][-+]?[0-9]+)?$", cells), dim(cells))
  numeric <- colSums(number) > 0 & 2 * colSums(number) >= colSums(filled)
  2 * rowSums(number[, numeric, drop = FALSE]) > sum(numeric) &
    2 * rowSums(filled) > max(rowSums(filled))
}

# The header is the fullest row above the data. Of several as full it is the first, or the first
# that names the label.
guess_header_row <- function(cells, label, file) {
  filled <- rowSums(cells != "")
  data <- match(TRUE, is_data_row(cells), nomatch = nrow(cells) + 1)
  above <- filled[seq_len(data - 1)]
  if (2 * max(0, above) < max(filled)) {
    abort("Line ", data, " of ", file, " looks like data, and no line above it names the columns. ",
          "Give --no-header if there are no names, or --skip ", data - 1, " if these are they.")
  }
  fullest <- which(above == max(above))
  fullest[which.max(vapply(fullest, function(row) any(label %in% cells[row, ]), NA))]
}

# The row of `cells` at which the table starts. They begin after the lines that --skip names.
table_start <- function(cells, flags, file) {
  filled <- which(rowSums(cells != "") > 0)
  if (length(filled) == 0) abort_no_rows(file, flags)
  if (!is.null(flags$skip) || flags$no_header) return(filled[1])
  header <- guess_header_row(cells, flags$label, file)
  if (header > filled[1]) {
    title <- cells[filled[1], ]
    message("Skipped ", counted(header - 1, "line"), " above the header of ", file, ", from ",
            quoted(strtrim(title[title != ""][1], 40)), ". Set --skip to choose.")
  }
  header
}

abort_no_rows <- function(file, flags) {
  abort(file, " has no rows", if (isTRUE(flags$skip > 0)) " after the lines that --skip names", ".")
}

# What a reader knows of the columns from the table's first row.
first_row_names <- function(cells, flags) {
  if (flags$no_header) column_names(NULL, length(cells)) else unname(cells)
}
