# Tables in files. Opening one gives its column `names`, and two functions. read(at, as_text, known)
# gives some columns as the library types them, and verbatim() gives all as they were stored. In a
# `typed` table, text is text whatever it looks like. `dec` is the decimal mark, or NULL if nothing
# shows it. `flags` are the command line's.

# The layout of a table is judged from this many lines.
layout_lines <- 200

# Loading the package tools for this would slow a small run.
file_extension <- function(path) tolower(sub(".*[.]([[:alnum:]]+)$|.*", "\\1", path, perl = TRUE))

open_table <- function(path, flags) {
  file <- if (path == "-") "standard input" else quoted(check_input_file(path))
  open <- switch(file_extension(path), rds = open_rds, parquet = open_parquet,
                 xlsx = , xlsm = , xls = open_sheet,
                 sav = , zsav = , dta = , sas7bdat = open_statistical, open_delimited)
  table <- open(path, flags, file)
  table$header <- table$names
  table$names <- column_names(table$names, length(table$names))
  dec <- flags$dec %||% table[["dec"]]
  modifyList(list(file = file, na = flags$na, sep = ",", bom = FALSE, typed = FALSE,
                  date_format = flags$date_format, last_year = flags$last_year, zone = flags$tz),
             c(table[names(table) != "dec"], dec = dec %||% ".", dec_assumed = is.null(dec)))
}

# A small file for a function in R: text with NA for an empty cell, and the decimal mark in `dec`.
# An error loses its advice on flags.
read_text_table <- function(path, encoding = NULL) {
  flags <- list(no_header = FALSE, threads = 1L, encoding = encoding)
  with_scratch(tryCatch(suppressMessages({
    table <- open_table(path, flags)
    `attr<-`(read_whole(table, read_as(table$names, "category")), "dec", table$dec)
  }), rocrank_error = function(problem) {
    abort(sub("[.][^.]* --[a-z].*", ".", conditionMessage(problem)),
          " Save it as CSV UTF-8, or read it yourself and give the table.")
  }))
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
    abort(table$file, " has no column ", listed(backticked(wanted[is.na(at)]), 20), ". It has ",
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

# A data frame of the `wanted` columns, each read as the first of `specs` with its name says. Its
# attribute `empty` has the rows that were left out. With `lenient`, a column that does not fit its
# type stays text.
read_columns <- function(table, wanted, specs = list(), lenient = FALSE) {
  at <- find_columns(table, wanted)
  specs <- lapply(wanted, function(name) specs[[name]] %||% list(type = "any"))
  known <- intersect(unlist(lapply(specs, `[[`, "levels")), table$na)
  places <- unique(at)
  read <- function(as_text) table$read(places, unique(at[as_text]), known)[match(at, places)]
  types <- vapply(specs, `[[`, "", "type")
  as_text <- types == "category"
  columns <- read(as_text)
  # fread() takes 1.10 for 1.1, a time with no offset for UTC, and 15-11-24 for the year 15.
  again <- mapply(function(x, spec) {
    named <- spec$type %in% c("key", "period")
    if (!inherits(x, c("IDate", "POSIXct"))) return(named && is_plain_double(x))
    any(as.Date(x) < "1000-01-01", is.double(x) && time_zone(spec, table) != "UTC", na.rm = TRUE)
  }, columns, specs)
  if (any(again)) columns <- read(as_text | again)
  empty <- if (!table$typed) empty_rows(table, columns)
  if (length(empty) > 0) {
    message("Skipped ", counted(length(empty), "empty row"), " of ", table$file, ".")
    columns <- take(columns, -empty)
  }
  if (length(columns[[1]]) == 0) abort(table$file, " has no rows.")
  columns <- Map(function(column, name, spec) {
    tryCatch(typed_column(column, name, spec, table), rocrank_error = function(problem) {
      if (!lenient || !inherits(problem, "rocrank_stray")) return(problem)
      typed_column(column, name, list(type = "plain"), table)
    })
  }, columns, wanted, specs)
  faults <- vapply(Filter(function(x) inherits(x, "error"), columns), conditionMessage, "")
  if (length(faults) > 0) abort(paste(faults, collapse = "\n"))
  # structure() would write out the row names.
  `attr<-`(list2DF(setNames(columns, wanted)), "empty", empty)
}

# The other columns are read only if some row is blank in all of these.
empty_rows <- function(table, columns) {
  for (column in columns) if (!is.character(column) && !anyNA(column)) return(NULL)
  is_blank <- function(cells) is.na(cells) | trim_spaces(as.character(cells)) == ""
  narrow <- function(rows, column) rows[by_value(column[rows], is_blank)]
  rows <- Reduce(narrow, columns, seq_along(columns[[1]]))
  if (length(rows) > 0) Reduce(narrow, table$verbatim(), rows)
}

# Every column, but for those with neither a name nor a value, which a closing separator leaves.
read_whole <- function(table, specs = list(), lenient = FALSE) {
  frame <- read_columns(table, table$names, specs, lenient)
  check_totals(frame, frame, table)
  frame[table$header != "" | !vapply(frame, function(column) all(is.na(column)), NA)]
}

# A last row that starts with "Total" may be a firm of that name. It holds totals if one of its
# `values` is the sum of those above, or is missing where no other is. Only then are `cells` read.
check_totals <- function(cells, values, table) {
  is_total <- function(x) {
    if (anyNA(tail(x, 1))) return(sum(is.na(x)) == 1)
    is_bare_number(x) && isTRUE(abs(tail(x, 1) / sum(head(x, -1), na.rm = TRUE) - 1) < 0.01)
  }
  if (nrow(values) <= 2 || !any(vapply(values, is_total, NA))) return()
  last <- cell_text(vapply(Filter(is.character, cells), function(x) c(tail(unclass(x), 1)), ""))
  if (any(grepl("(?i)^((grand )?totals?|sum):?$", head(last[last != ""], 1)))) {
    abort("The last row of ", table$file, " holds totals. Remove it.")
  }
}

cell_text <- function(cells) trim_spaces(replace(cells, is.na(cells), ""))
