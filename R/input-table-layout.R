# The layout of a table, judged from its first lines: the separator, the decimal mark, and the line
# of column names. `cells` is those lines as a matrix of text, with "" for an empty cell.

# The separator that cuts the most lines into equally many fields. The comma comes last, so that it
# loses a tie: it may be a decimal mark.
guess_separator <- function(lines) {
  bare <- gsub("\"[^\"]*\"", "", paste(lines, collapse = "\n"))
  bare <- grep("\\S", strsplit(bare, "\n", fixed = TRUE)[[1]], value = TRUE)
  agreement <- vapply(c("\t", ";", "|", ","), function(sep) {
    cuts <- nchar(bare) - nchar(gsub(sep, "", bare, fixed = TRUE))
    if (4 * sum(cuts > 0) < max(1, length(cuts))) 0 else max(tabulate(cuts))
  }, 0)
  if (max(agreement) == 0) "," else names(which.max(agreement))
}

# Numbers that only one mark can explain decide. 1,234 could have either, and so could 1.234 where
# semicolons hint at a decimal comma. NULL if no number decides. A workbook has the `sep` "".
guess_decimal_mark <- function(cells, sep, file) {
  cells <- grep("[.,]", cells, value = TRUE)
  point <- !is.na(plain_digits(cells, "."))
  comma <- !is.na(plain_digits(cells, ","))
  lead <- sum(comma) - sum(point)
  unsure <- grep(if (sep == ";") "[.,]" else ",", cells[point & comma], value = TRUE)
  if (length(unsure) > 0 && sep != "" && (if (sep == ",") lead > 0 else lead == 0)) {
    abort_unsure_mark(paste(file, "has numbers such as", unsure[1]))
  }
  if (lead < 0) "." else if (lead > 0 && sep != ",") ","
}

abort_unsure_mark <- function(place) {
  abort(place, ", whose mark may set off decimals or thousands. Give the decimal mark, as ",
        "--dec '.' or --dec ','.")
}

# The header is the fullest row above the data, which has numbers where the rest of the table has
# them. Of several as full it is the first, or the first that names the label.
guess_header_row <- function(cells, label, file) {
  filled <- rowSums(cells != "")
  number <- array(grepl("^[-+]?[.,]?[0-9][0-9.,]*([eE][-+]?[0-9]+)?$", cells), dim(cells))
  numeric <- colSums(number) > 0 & 2 * colSums(number) >= colSums(cells != "")
  is_data <- 2 * rowSums(number[, numeric, drop = FALSE]) > sum(numeric) & 2 * filled > max(filled)
  data <- match(TRUE, is_data, nomatch = nrow(cells) + 1)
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
  if (length(filled) == 0) {
    abort(file, " has no rows", if (isTRUE(flags$skip > 0)) " after those that --skip names", ".")
  }
  if (!is.null(flags$skip) || flags$no_header) return(filled[1])
  header <- guess_header_row(cells, flags$label, file)
  if (header > filled[1]) {
    message("Skipped ", counted(header - 1, "line"), " above the header of ", file, ", from ",
            quoted(strtrim(setdiff(cells[filled[1], ], "")[1], 40)), ". Set --skip to choose.")
  }
  header
}
