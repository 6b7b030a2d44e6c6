# Files that store typed values: RDS, Parquet, workbooks, and those of SPSS, Stata and SAS. See
# cli-read.R for what opening one gives. Text in a `typed` table is text, whatever it looks like.

open_columns <- function(frame, typed = TRUE) {
  list(names = names(frame), read = function(at, as_text) lapply(as.list(frame)[at], long_digits),
       verbatim = function() as.list(frame), typed = typed)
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

# nanoparquet reads a long decimal as a double, and before version 0.5 a 64-bit whole number too.
open_parquet <- function(path, flags, file) {
  need_package("nanoparquet", "Reading Parquet")
  exact <- requireNamespace("bit64", quietly = TRUE)
  old <- options(nanoparquet.read_int64_type = if (exact) "integer64" else "double")
  on.exit(options(old))
  frame <- strictly(nanoparquet::read_parquet(path), "Cannot read ", file, " as Parquet")
  check_exact <- function(at) {
    is_long <- function(x) is_plain_double(x) && any(abs(x) >= 2^53, na.rm = TRUE)
    schema <- nanoparquet::read_parquet_schema(path)
    rounded <- setdiff(names(Filter(is_long, as.list(frame)[at])),
                       schema$name[schema$type %in% c("DOUBLE", "FLOAT")])
    if (length(rounded) > 0) {
      abort("The column ", backticked(rounded[1]), " of ", file, " has long whole numbers, which ",
            "would be rounded. Store it as text, or as INT64 with bit64 and nanoparquet 0.5.")
    }
    frame
  }
  modifyList(open_columns(frame), list(
    read = function(at, as_text) open_columns(check_exact(as_text))$read(at),
    verbatim = function() as.list(check_exact(TRUE))
  ))
}

# Codes that SPSS declares missing are kept, so that `score` can copy them.
open_statistical <- function(path, flags, file) {
  need_package("haven", "Reading a file of SPSS, Stata or SAS")
  frame <- strictly(switch(file_extension(path),
    dta = haven::read_dta(path, flags$encoding),
    sas7bdat = haven::read_sas(path, encoding = flags$encoding),
    haven::read_sav(path, flags$encoding, user_na = TRUE)
  ), "Cannot read ", file)
  open_columns(haven::zap_widths(haven::zap_formats(haven::zap_label(frame))), typed = FALSE)
}

# Each cell is read with its own type, so that an odd one touches only its column.
open_sheet <- function(path, flags, file) {
  need_package("readxl", "Reading a workbook")
  sheets <- strictly(readxl::excel_sheets(path), "Cannot read ", file, " as a workbook")
  if (length(sheets) > 1 && is.null(flags$sheet)) {
    message("Reading the sheet ", quoted(sheets[1]), " of ", file, ". Set --sheet to choose.")
  }
  sheet <- strictly(readxl::read_excel(
    path, flags$sheet, readxl::cell_limits(c((flags$skip %||% 0) + 1, 1), c(NA, NA)),
    col_names = FALSE, col_types = "list", trim_ws = FALSE, progress = FALSE,
    .name_repair = "minimal"
  ), "Cannot read ", file)
  if (nrow(sheet) == 0) abort_no_rows(file, flags)
  top <- lapply(unname(as.list(sheet)), head, layout_lines)
  cells <- cell_text(do.call(cbind, lapply(top, sheet_text, dec = ".")))
  start <- table_start(cells, flags, file)
  words <- as.character(rapply(top, identity, "character", how = "unlist"))
  dec <- flags$dec %||% guess_decimal_mark(words, "", file)
  columns <- function(at, marks) {
    lapply(as.list(sheet)[at], function(cells) {
      sheet_column(cells[seq_along(cells) > start - flags$no_header], marks, dec)
    })
  }
  list(names = unname(cells[start, ]), dec = dec, verbatim = function() columns(TRUE, NULL),
       read = function(at, as_text) columns(at, c("", flags$na)))
}

# Cells of one type keep it. A mixed column becomes the text that a CSV file would have.
sheet_column <- function(cells, marks, dec) {
  words <- which(vapply(cells, is.character, NA))
  cells[words[trim_spaces(unlist(cells[words])) %in% marks]] <- NA
  present <- cells[!is.na(cells)]
  if (length(unique(lapply(present, class))) > 1) return(sheet_text(cells, dec))
  values <- unlist(cells) %||% logical()
  if (length(present) == 0 || !is.object(present[[1]])) return(values)
  if (all(values %% 86400 == 0, na.rm = TRUE)) .Date(values / 86400) else .POSIXct(values, "UTC")
}

sheet_text <- function(cells, dec) {
  text <- as.character(unlist(cells))
  timed <- vapply(cells, is.object, NA)
  number <- vapply(cells, is.double, NA) & !timed
  flag <- vapply(cells, is.logical, NA)
  text[number] <- chartr(".", dec, exact_text(as.double(cells[number])))
  text[timed] <- sub(" 00:00:00", "", format(.POSIXct(as.double(cells[timed]), "UTC"), "%F %T"))
  replace(text, flag, as.character(unlist(cells[flag])))
}
