# Tables in files. Opening one gives its column `names`, and two functions: read(at, as_text) gives
# some columns with their types, and verbatim() gives all of them as they were stored.

file_extension <- function(path) tolower(tools::file_ext(path))

open_table <- function(path, flags) {
  file <- if (path == "-") "standard input" else quoted(check_input_file(path))
  open <- switch(file_extension(path), rds = open_rds, parquet = open_parquet,
                 xlsx = , xls = open_sheet, open_delimited)
  table <- open(path, flags, file)
  table$header <- table$names
  table$names <- column_names(table$names, length(table$names))
  defaults <- list(file = file, na = flags$na, sep = ",", dec = flags$dec %||% ".", bom = FALSE)
  modifyList(defaults, table)
}

open_columns <- function(frame) {
  list(names = names(frame), read = function(at, as_text) as.list(frame)[at],
       verbatim = function() as.list(frame), typed = TRUE)
}

read_rds <- function(path, file) {
  strictly(readRDS(normalizePath(path)), "Cannot read ", file, " as RDS")
}

open_rds <- function(path, flags, file) {
  frame <- read_rds(path, file)
  if (!is.data.frame(frame) && !is.matrix(frame)) {
    abort(file, " holds ", describe(frame), ", but a data frame is needed.")
  }
  open_columns(as_columns(frame, path))
}

open_parquet <- function(path, flags, file) {
  need_package("nanoparquet", "Reading Parquet")
  open_columns(strictly(nanoparquet::read_parquet(path), "Cannot read ", file, " as Parquet"))
}

open_sheet <- function(path, flags, file) {
  need_package("readxl", "Reading a workbook")
  read <- function(skip, rows = NA, ...) {
    range <- readxl::cell_limits(c(skip + 1, 1), c(skip + rows, NA))
    strictly(readxl::read_excel(path, flags$sheet, range, col_names = FALSE, progress = FALSE,
                                .name_repair = "minimal", ...), "Cannot read ", file)
  }
  sheets <- strictly(readxl::excel_sheets(path), "Cannot read ", file, " as a workbook")
  if (length(sheets) > 1 && is.null(flags$sheet)) {
    message("Reading the sheet ", quoted(sheets[1]), " of ", file, ". Set --sheet to choose.")
  }
  skip <- flags$skip %||% 0L
  cells <- cell_text(as.matrix(read(skip, layout_lines, col_types = "text")))
  start <- table_start(cells, flags, file)
  frame <- read(skip + start - flags$no_header, guess_max = 2^20, trim_ws = FALSE)
  if (nrow(frame) == 0) abort_no_rows(file, flags)
  # The header and the rows each end at their own last cell.
  width <- max(ncol(cells), length(frame))
  names <- first_row_names(c(cells[start, ], character(width - ncol(cells))), flags)
  frame <- c(as.list(frame), rep(list(rep(NA, nrow(frame))), width - length(frame)))
  modifyList(open_columns(setNames(frame, names)), list(typed = FALSE))
}

# Where each wanted name is among `names`: as it stands, or else in another letter case.
match_names <- function(wanted, names) {
  folded <- tolower(names)
  folded[folded %in% folded[duplicated(folded)] | names %in% wanted] <- NA
  exact <- match(wanted, names)
  ifelse(is.na(exact), match(tolower(wanted), folded), exact)
}

find_columns <- function(table, wanted) {
  at <- match_names(wanted, table$names)
  if (anyNA(at)) {
    abort(table$file, " has no column ", listed(backticked(wanted[is.na(at)])), ". It has ",
          listed(backticked(table$names), 20), ". If these are not its names, set --skip, --sep ",
          "or --no-header.")
  }
  twice <- intersect(table$names[at], table$names[duplicated(table$names)])
  if (length(twice) > 0) {
    abort(table$file, " has more than one column named ", listed(backticked(twice)), ". Give each ",
          "its own name, or set --skip if the names are on a later line.")
  }
  at
}

# A flag's COL[,COL] as names. A name may itself hold a comma.
split_names <- function(text, names = NULL) {
  if (is.null(text) || text %in% names) text else trimws(strsplit(text, ",", fixed = TRUE)[[1]])
}

# A data frame of the `wanted` columns, under those names. `as_text` ones are not read as numbers.
# Its attribute `empty` has the rows that were left out.
read_columns <- function(table, wanted = table$names, as_text = NULL) {
  at <- find_columns(table, wanted)
  is_text <- at %in% match_names(as_text, table$names)
  columns <- table$read(unique(at), unique(at[is_text]))[match(at, unique(at))]
  columns <- setNames(Map(tidy_column, columns, is_text, list(table)), wanted)
  empty <- if (isTRUE(table$typed)) integer() else empty_rows(table, columns)
  if (length(empty) > 0) {
    message("Skipped ", counted(length(empty), "empty row"), " of ", table$file, ".")
    columns <- take(columns, -empty)
  }
  if (length(columns[[1]]) == 0) abort(table$file, " has no rows.")
  structure(list2DF(columns), empty = empty)
}

# The other columns are read only if some row lacks all of these.
empty_rows <- function(table, columns) {
  if (!all(vapply(columns, anyNA, NA))) return(integer())
  rows <- Reduce(function(rows, column) rows[is.na(column[rows])], columns, seq_along(columns[[1]]))
  if (length(rows) == 0) return(rows)
  is_blank <- function(cells) is.na(cells) | trim_spaces(as.character(cells)) == ""
  Reduce(function(rows, column) rows[is_blank(column[rows])], table$verbatim(), rows)
}

# Every column, but for those with neither a name nor a value, which a closing separator leaves.
read_whole <- function(table, as_text = NULL) {
  frame <- read_columns(table, as_text = as_text)
  last <- unlist(lapply(Filter(is.character, frame), tail, 1))
  if (any(grepl("^((grand )?totals?|sum):?$", head(na.omit(last), 1), ignore.case = TRUE))) {
    message("The last row of ", table$file, " may hold totals. If so, remove it.")
  }
  frame[table$header != "" | !vapply(frame, function(column) all(is.na(column)), NA)]
}
