# Files that store typed values: RDS, workbooks, and those of SPSS, Stata and SAS. See
# input-table.R for what opening one gives.

# `lost` names the columns whose values did not come through, and `rounded` those that came as
# numbers but cannot be copied.
open_columns <- function(frame, file, typed = TRUE, lost = NULL, rounded = NULL) {
  read <- function(at, as_text, known) {
    faulty <- c(intersect(names(frame)[at], lost), intersect(names(frame)[as_text], rounded))
    if (length(faulty) > 0) {
      abort("The whole numbers in ", listed(backticked(unique(faulty)), Inf), " of ", file,
            " are too long to be read exactly. Store them as text.")
    }
    as.list(frame)[at]
  }
  list(names = names(frame), read = read, verbatim = function() read(TRUE, TRUE), typed = typed)
}

# A time that was stored with no zone comes as UTC. This other name for UTC marks it.
no_zone <- "UTC0"

marked_local <- function(x) if (inherits(x, "POSIXct")) .POSIXct(as.double(x), no_zone) else x

is_local_time <- function(x) identical(attr(x, "tzone"), no_zone)

read_rds <- function(path, file) {
  strictly(readRDS(normalizePath(path)), "Cannot read ", file, " as RDS")
}

open_rds <- function(path, flags, file) {
  frame <- read_rds(path, file)
  if (!is.data.frame(frame) && !is.matrix(frame)) {
    abort(file, " holds ", describe(frame), ", but a data frame is needed.")
  }
  open_columns(as_columns(frame, path), file)
}

# Codes that SPSS declares missing are kept, since a model may give them a meaning. haven loses the
# class of a date that has such codes, so dates come from a read without them.
open_statistical <- function(path, flags, file) {
  need_package("haven", "Reading a file of SPSS, Stata or SAS")
  read <- function(user_na) {
    strictly(switch(file_extension(path),
      dta = haven::read_dta(path, flags$encoding),
      sas7bdat = haven::read_sas(path, encoding = flags$encoding),
      haven::read_sav(path, flags$encoding, user_na = user_na)
    ), "Cannot read ", file)
  }
  frame <- read(TRUE)
  if (any(vapply(frame, inherits, NA, "haven_labelled_spss"))) {
    dates <- Filter(function(x) inherits(x, c("Date", "POSIXct", "difftime")), read(FALSE))
    frame[names(dates)] <- dates
  }
  frame <- lapply(haven::zap_widths(haven::zap_formats(haven::zap_label(frame))), marked_local)
  # Stata's default type is the float, and haven does not say which columns have it.
  floats <- file_extension(path) == "dta" & vapply(frame, function(column) {
    x <- if (is.double(column) && is.numeric(column)) as.double(unclass(column)) else 0
    any(x != trunc(x), na.rm = TRUE) && all(nearest_float(x) == x, na.rm = TRUE)
  }, NA)
  frame[floats] <- lapply(frame[floats], float_decimals)
  open_columns(frame, file, typed = FALSE)
}

# Each cell is read with its own type, so that an odd one touches only its column.
open_sheet <- function(path, flags, file) {
  need_package("readxl", "Reading a workbook")
  sheets <- strictly(readxl::excel_sheets(path), "Cannot read ", file, " as a workbook")
  if (length(sheets) > 1 && is.null(flags$sheet)) {
    message("Reading the sheet ", quoted(sheets[1]), " of ", file, ". Set --sheet to choose.")
  }
  read <- function(type) {
    strictly(withCallingHandlers(readxl::read_excel(
      path, flags$sheet, readxl::cell_limits(c((flags$skip %||% 0) + 1, 1), c(NA, NA)),
      col_names = FALSE, col_types = type, trim_ws = FALSE, progress = FALSE,
      .name_repair = "minimal"
    ), warning = function(problem) {
      if (grepl("1900-02-29", conditionMessage(problem))) invokeRestart("muffleWarning")
    }), "Cannot read ", file)
  }
  sheet <- as.list(read("list"))
  # readxl takes a duration for a time in 1900, and loses one of 60 days, which would fall on 29
  # February. Such a column is read as the numbers of days that the workbook stores.
  for (j in which(vapply(sheet, function(x) any(vapply(x[is.na(x)], is.object, NA)), NA))) {
    timed <- vapply(sheet[[j]], is.object, NA)
    sheet[[j]][timed] <- as.double(read("text")[[j]][timed])
  }
  top <- lapply(unname(sheet), head, layout_lines)
  cells <- cell_text(do.call(cbind, lapply(top, sheet_text, dec = ".")) %||% matrix(""))
  start <- table_start(cells, flags, file)
  words <- as.character(rapply(top, identity, "character", how = "unlist"))
  dec <- flags$dec %||% guess_decimal_mark(words, "", file)
  sheet <- lapply(sheet, function(x) x[seq_along(x) > start - flags$no_header])
  read_at <- function(at, ...) lapply(sheet[at], sheet_column, dec %||% ".")
  list(names = if (flags$no_header) column_names(NULL, length(sheet)) else unname(cells[start, ]),
       dec = dec, read = read_at, verbatim = function() read_at(TRUE))
}

# Cells of one type keep it. A mixed column becomes the text that a CSV file would have.
sheet_column <- function(cells, dec) {
  present <- cells[!is.na(cells)]
  if (length(unique(lapply(present, class))) > 1) return(sheet_text(cells, dec))
  values <- unlist(cells) %||% logical()
  if (length(present) == 0 || !is.object(present[[1]])) return(values)
  if (all(values %% 86400 == 0, na.rm = TRUE)) return(.Date(values / 86400))
  .POSIXct(values, no_zone)
}

sheet_text <- function(cells, dec) {
  text <- as.character(unlist(cells))
  timed <- vapply(cells, is.object, NA)
  number <- vapply(cells, is.double, NA) & !timed
  flag <- vapply(cells, is.logical, NA)
  text[number] <- chartr(".", dec, exact_digits(as.double(cells[number])))
  text[timed] <- sub(" 00:00:00", "", format(.POSIXct(as.double(cells[timed]), "UTC"), "%F %T"))
  replace(text, flag, as.character(unlist(cells[flag])))
}
