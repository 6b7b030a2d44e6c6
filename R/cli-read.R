# Tables in files. Opening one gives its column `names`, and two functions: read(at, as_text) gives
# some columns with their types, and verbatim() gives all of them as they were stored. A table whose
# layout had to be found has its decimal mark in `dec`.

# The layout of a table is judged from this many lines.
layout_lines <- 200

file_extension <- function(path) tolower(tools::file_ext(path))

open_table <- function(path, flags) {
  file <- if (path == "-") "standard input" else quoted(check_input_file(path))
  open <- switch(file_extension(path), rds = open_rds, parquet = open_parquet,
                 xlsx = , xls = open_sheet, sav = , zsav = , dta = , sas7bdat = open_statistical,
                 open_delimited)
  table <- open(path, flags, file)
  if (flags$no_header && !is.null(table$dec)) table$names <- column_names(NULL, length(table$names))
  table$header <- table$names
  table$names <- column_names(table$names, length(table$names))
  defaults <- list(file = file, na = flags$na, sep = ",", dec = flags$dec %||% ".", bom = FALSE,
                   dec_assumed = is.null(flags$dec) && !identical(table$dec, ","),
                   date_format = flags$date_format)
  modifyList(defaults, table)
}

cell_text <- function(cells) trim_spaces(replace(cells, is.na(cells), ""))

abort_no_rows <- function(file, flags) {
  abort(file, " has no rows", if (isTRUE(flags$skip > 0)) " after the lines that --skip names", ".")
}

# Where each wanted name is among `names`: as it stands, or else in another letter case.
match_names <- function(wanted, names) {
  names <- spelt_as(names, wanted)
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
  # structure() would write out the row names.
  `attr<-`(list2DF(columns), "empty", empty)
}

# The other columns are read only if some row lacks all of these.
empty_rows <- function(table, columns) {
  for (column in rev(columns)) if (!anyNA(column)) return(integer())
  rows <- Reduce(function(rows, column) rows[is.na(column[rows])], columns, seq_along(columns[[1]]))
  if (length(rows) == 0) return(rows)
  is_blank <- function(cells) is.na(cells) | trim_spaces(as.character(cells)) == ""
  Reduce(function(rows, column) rows[is_blank(column[rows])], table$verbatim(), rows)
}

# Every column, but for those with neither a name nor a value, which a closing separator leaves.
read_whole <- function(table, as_text = NULL) {
  frame <- read_columns(table, as_text = as_text)
  note_totals(frame, table)
  frame[table$header != "" | !vapply(frame, function(column) all(is.na(column)), NA)]
}

note_totals <- function(columns, table) {
  last <- cell_text(vapply(Filter(is.character, columns), function(x) c(tail(unclass(x), 1)), ""))
  if (any(grepl("^((grand )?totals?|sum):?$", head(last[last != ""], 1), ignore.case = TRUE))) {
    message("The last row of ", table$file, " may hold totals. If so, remove it.")
  }
}

# Spellings that differ only in letter case, width, apostrophes or a closing stop stay apart.
note_spellings <- function(columns, table) {
  for (name in names(Filter(is_text_column, columns))) {
    values <- na.omit(unique(columns[[name]]))
    values <- valid_utf8(if (length(values) <= 1000) values)
    narrow <- chartr("\uff01-\uff5e\u2018\u2019", "!-~''", values)
    narrow <- gsub("\\p{Pd}", "-", narrow, perl = TRUE)
    folded <- sub("(?<=\\pL)[.]$", "", tolower(narrow), perl = TRUE)
    twins <- values[folded %in% folded[anyDuplicated(folded)]]
    if (length(twins) == 0) next
    message("The column ", backticked(name), " of ", table$file, " has both ", quoted(twins[1]),
            " and ", quoted(twins[2]), ", which are read as two categories. If they are one, ",
            "spell them alike.")
  }
}

# The columns with their numbers and dates read, but for those in `except`.
parsed_columns <- function(frame, table, except = NULL) {
  at <- !names(frame) %in% except & !isTRUE(table$typed)
  replace(frame, at, Map(parsed_column, frame[at], names(frame)[at], list(table)))
}

# A column as the `type` of predictor that it is elsewhere. A date stands for its midnight.
column_as <- function(column, name, table, type) {
  dated <- type %in% c("date", "time")
  if (dated && is_bare_number(column) && !is.null(table$date_format)) {
    column <- category_text(column)
  }
  column <- parsed_column(column, name, table, if (dated) "date" else "number")
  if (type != "time" || !inherits(column, "Date")) return(column)
  .POSIXct(86400 * as.double(column), "UTC")
}
