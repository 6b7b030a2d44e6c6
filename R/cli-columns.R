# From the text of a column to its values. Text that is nearly numbers or dates is an error or a
# note that names the value in the way.

# What fread() does for a clean column, for one that had stray spaces or quoted marks in it.
typed_values <- function(values, dec) {
  all_are <- function(test) all(test(na.omit(head(values, 20)))) && all(test(na.omit(values)))
  if (all_are(function(x) tolower(x) %in% c("true", "false"))) return(tolower(values) == "true")
  plain <- all_are(function(x) is_number_text(x, dec) & !is_code_text(x))
  if (plain) as.double(chartr(dec, ".", values)) else values
}

# A mark such as -999 also stands for -999.0, and holds in files that store numbers.
tidy_column <- function(column, as_text, table) {
  marks <- na.omit(if (is.numeric(column)) as.double(plain_digits(table$na, table$dec)))
  if (length(marks) > 0) column[unclass(column) %in% marks] <- NA
  if (inherits(column, "IDate")) column <- .Date(as.double(column))
  if (is_labelled(column)) return(if (as_text) labelled_factor(column) else column)
  if (as_text && !is.factor(column)) column <- category_text(column)
  if (!is.character(column) || isTRUE(table$typed)) return(column)
  by_value(column, function(values) {
    values <- composed(plain_spaces(values))
    values[values %in% c("", table$na)] <- NA
    if (as_text) values else typed_values(values, table$dec)
  })
}

# Among numbers, dates or flags these can only be missing values. A dash may be a zero.
missing_marks <- "(?i)^(#?n/?a|n[.]a[.]|null|\\\\N|#DIV/0!|#(VALUE|NUM|REF|NULL)!|#NAME[?])$"

# What most of the values look like. A few such as 1, 2 and 3+ are categories, but twenty are not.
apparent_type <- function(values, table, place) {
  odd <- values[!is_number_text(values, table$dec)]
  values <- head(values, 1000)
  if (mean(is_day_text(values, table$date_format)) >= 0.5) return("date")
  bare <- sub("(\\h?%|\\h\\pL{1,3})$", "", values, perl = TRUE)
  like <- !is.na(plain_digits(bare, ".")) | !is.na(plain_digits(bare, ","))
  if (length(odd) == 0 || mean(like & !is_code_text(values)) < 0.5) return("category")
  amounts <- any(grepl("\\d[.,'\\h]\\d|\\p{Sc}|\u2212", values, perl = TRUE))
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

# A column of text as the one of `types` that it looks like, or else as the first of them.
parsed_column <- function(column, name, table, types = c("category", "number", "date")) {
  if (!is.character(column) || is_labelled(column)) return(column)
  place <- function(value) {
    paste0("The column ", backticked(name), " of ", table$file, " has ", quoted(value), " in row ",
           format_count(match(value, column)))
  }
  marks <- grep(missing_marks, unique(column), perl = TRUE, value = TRUE)
  values <- setdiff(column, c(NA, marks))
  parsed <- typed_values(values, table$dec)
  if (is.character(parsed) || (types[1] == "date" && is.numeric(parsed))) {
    type <- if (length(types) > 1) apparent_type(values, table, place)
    type <- c(intersect(type, types), types)[1]
    if (type == "category") return(column)
    parsed <- (if (type == "date") parse_dates else parse_numbers)(values, table, place)
    if (anyNA(parsed)) {
      odd <- values[is.na(parsed)][1]
      as_text <- paste("; if the column holds categories, give --text", shQuote(name, "sh"))
      abort(place(odd), ", which is not a ", type, ". ", format_remedy(odd, type, table),
            if ("category" %in% types) as_text, ".", class = "rocrank_stray")
    }
  }
  if (length(marks) > 0) message(place(marks[1]), ", which is read as missing.")
  parsed[match(column, values)]
}
