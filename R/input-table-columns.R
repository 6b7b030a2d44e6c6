# From a file's column to its values. A `spec` says how to read it: its `type`, and the `levels` or
# the time `zone` that it has elsewhere. Beside the types of a predictor there are these:
#   any    whatever most of its values look like
#   score  numbers or dates
#   plain  numbers or flags if all are written plainly, and else text
#   key    the same, but text where numbers would change a name, as from 1.10 to 1.1
#   period the same as `any`, but 2024.10 is text

read_as <- function(names, type) sapply(names, function(name) list(type = type), simplify = FALSE)

# To read a file as `frame` was read, so that how each was saved does not pass for a difference.
# Where no category is a number, a column of numbers is a true change of type.
read_like <- function(frame) {
  lapply(frame, function(column) {
    type <- column_type(column)
    levels <- if (is.factor(column)) levels(column) else if (is.character(column)) unique(column)
    if (!type %in% c("number", "logical", "date", "time") || all(is.na(column))) {
      type <- if (any(is_number_text(head(levels, 1e4), "."))) "category" else "any"
    }
    list(type = type, levels = levels, zone = c(attr(column, "tzone"), "")[1])
  })
}

time_zone <- function(spec, table) {
  table$zone %||% (if (identical(spec$type, "time")) spec$zone) %||% "UTC"
}

typed_column <- function(column, name, spec, table) {
  type <- spec$type
  table$column <- name
  column <- long_digits(column)
  # A mark such as -999 also stands for -999.0, and holds in files that store numbers.
  marks <- na.omit(if (is.numeric(column)) as.double(plain_digits(table$na, table$dec)))
  if (length(marks) > 0) column[unclass(column) %in% marks] <- NA
  if (is_labelled(column)) return(if (type == "category") labelled_factor(column) else column)
  if (inherits(column, "IDate")) column <- .Date(as.double(column))
  formatted <- type %in% c("date", "time") && is_bare_number(column) && !is.null(table$date_format)
  if (formatted || (type == "category" && !is.factor(column))) column <- category_text(column)
  where <- paste("The column", backticked(name), "of", table$file)
  if (is.character(column)) {
    column <- by_value(column, text_values, spec, table, function(value) {
      row <- match(value, composed(plain_spaces(column)))
      paste(where, "has", quoted(value), "in row", format_count(row))
    })
  }
  dated_column(column, where, spec, table)
}

# A date stands for its midnight, and a time for its day.
dated_column <- function(column, where, spec, table) {
  type <- spec$type
  if (type %in% c("date", "time") && is_bare_number(column) && !all(is.na(column))) {
    abort(where, " has numbers such as ", category_text(na.omit(column)[1]), ", but had ",
          type_nouns[[type]], " before. Format a spreadsheet's cells as dates, or give a ",
          "--date-format such as '%Y%m%d'.", class = "rocrank_stray")
  }
  if (is_local_time(column) || (type == "time" && inherits(column, "Date"))) {
    column <- local_times(column, time_zone(spec, table))
  }
  if (type == "date" && inherits(column, "POSIXct")) as.Date(format(column, "%F")) else column
}

# `text` is a column's distinct values, and place(value) the words that find one in the file.
text_values <- function(text, spec, table, place) {
  values <- composed(plain_spaces(text))
  values[values %in% c("", setdiff(table$na, spec$levels))] <- NA
  as_text <- switch(spec$type, category = TRUE, any = table$typed,
                    key = table$typed || are_renamed_as_numbers(values),
                    period = table$typed || any(grepl("^\\d+[.,]\\d+$", values)), FALSE)
  parsed <- switch(if (as_text) "category" else spec$type,
    category = values,
    plain = , key = plain_text_values(values, table),
    parsed_values(values, spec, table, place)
  )
  if (!is.character(parsed)) return(parsed)
  known_categories(if (table$typed) text else parsed, spec$levels)
}

# Numbers keep their names if each has as many decimals, or if none but 4.0 ends in a zero.
are_renamed_as_numbers <- function(values) {
  values <- na.omit(values)
  uneven <- length(unique(nchar(sub("^[^.,]*", "", values)))) > 1
  any(grepl("^[-+]?[0-9.,]+[eE][-+]?\\d+$", values)) ||
    (uneven && any(grepl("^\\d+[.,]0*[1-9]\\d*0$", values)))
}

# What fread() does for a clean column, for one that had stray spaces or quoted marks in it.
plain_text_values <- function(values, table) {
  all_are <- function(test) all(test(na.omit(head(values, 20)))) && all(test(na.omit(values)))
  if (all_are(function(x) tolower(x) %in% c("true", "false"))) return(tolower(values) == "true")
  plain <- all_are(function(x) is_number_text(x, table$dec) & !is_code_text(x))
  if (plain) as.double(chartr(table$dec, ".", values)) else values
}

# A model from R may know categories with spaces round them, or an empty one, which a file loses.
# A file may have 4.0 for the category 4.
known_categories <- function(values, levels) {
  lost <- if (!is.null(levels)) which(!values %in% levels)
  if (length(lost) == 0) return(values)
  text <- replace(values[lost], is.na(values[lost]), "")
  found <- match(text, plain_spaces(levels))
  found[is.na(found)] <- match(sub("^(-?\\d+)[.,]0+$", "\\1", text[is.na(found)]), levels)
  replace(values, lost[!is.na(found)], levels[na.omit(found)])
}

# Among numbers, dates or flags these can only be missing values. A dash may be a zero.
missing_marks <- "(?i)^(#?n/?a|n[.]a[.]|null|\\\\N|#DIV/0!|#(VALUE|NUM|REF|NULL)!|#NAME[?])$"

# Text that is nearly numbers or dates is an error that names the value in the way.
parsed_values <- function(text, spec, table, place) {
  marks <- grep(missing_marks, text, perl = TRUE, value = TRUE)
  values <- setdiff(text, c(NA, marks))
  type <- switch(spec$type, date = , time = "date", "number")
  parsed <- plain_text_values(values, table)
  if (is.character(parsed) || (type == "date" && is.numeric(parsed))) {
    guessed <- spec$type %in% c("any", "period", "score")
    if (guessed) type <- apparent_type(values, spec, table, place)
    if (type == "category") return(text)
    parsed <- if (type == "number") parse_numbers(values, table, place) else
      parse_dates(values, time_zone(spec, table), table, place)
    if (anyNA(parsed)) {
      odd <- values[is.na(parsed)][1]
      abort(place(odd), ", which is not a ", type, ". ", format_remedy(odd, type, table), ".",
            if (spec$type == "any") " If the column holds categories, name it in --text.",
            class = "rocrank_stray")
    }
  }
  if (length(marks) > 0) message(place(marks[1]), ", which is read as missing.")
  parsed[match(text, values)]
}

# What most of the values look like. A few such as 1, 2 and 3+ are categories, but twenty are not.
apparent_type <- function(values, spec, table, place) {
  first <- head(values, 1000)
  if (mean(is_day_text(first, table$date_format)) >= 0.5) return("date")
  if (spec$type == "score") return("number")
  bare <- sub("(\\h?%|\\h\\pL{1,3})$", "", first, perl = TRUE)
  like <- !is.na(plain_digits(bare, ".")) | !is.na(plain_digits(bare, ","))
  if (mean(like & !is_code_text(first)) < 0.5) return("category")
  odd <- values[!is_number_text(values, table$dec)]
  if (length(odd) == 0) return("category")
  amounts <- any(grepl("\\d[.,'\\h]\\d|\\p{Sc}|\u2212", first, perl = TRUE))
  gaps <- all(grepl("(?i)^([?.*-]+|none|missing|#.*)$", odd, perl = TRUE))
  if (sum(like) >= 20 || amounts || gaps) return("number")
  message(place(odd[1]), ", among numbers, so it is read as categories.")
  "category"
}

format_remedy <- function(value, type, table) {
  if (!grepl("[0-9]", value)) {
    return(paste("If the row holds units or totals, remove it; if that marks a missing value, give",
                 "--na", shQuote(paste(c(value, table$na), collapse = ","), "sh")))
  }
  if (type == "date") return("Mend it, or give a --date-format such as '%d/%m/%Y'")
  if (!is.na(plain_digits(value, other_mark(table$dec))) && is.na(plain_digits(value, table$dec))) {
    return(sprintf("If it has decimals, give --dec '%s'", other_mark(table$dec)))
  }
  "Save plain numbers, with no units and in one currency"
}
