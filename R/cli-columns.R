# From the text of a column to its values. Nothing is guessed: text that is nearly numbers is an
# error or a note that names the value in the way.

trim_spaces <- function(text) trimws(text, whitespace = "[\\h\\v]")

is_number_text <- function(text, dec) {
  grepl(sprintf("^[-+]?(([0-9]+[%1$s]?[0-9]*|[%1$s][0-9]+)(e[-+]?[0-9]+)?|inf|infinity|nan)$", dec),
        text, ignore.case = TRUE, perl = TRUE)
}

# Digits that a double would not give back: 007, or too many of them.
is_code_text <- function(text) grepl("^([-+]?0[0-9]+|[-+]?[0-9]{16,})$", text, perl = TRUE)

text_numbers <- function(text, dec) as.double(chartr(dec, ".", text))

# What fread() does for a clean column, for one that had stray spaces or quoted marks in it.
typed_values <- function(values, dec) {
  present <- values[!is.na(values)]
  if (all(tolower(head(present, 20)) %in% c("true", "false")) &&
        all(tolower(present) %in% c("true", "false"))) {
    return(tolower(values) == "true")
  }
  plain <- function(text) all(is_number_text(text, dec) & !is_code_text(text))
  if (plain(head(present, 20)) && plain(present)) return(text_numbers(values, dec))
  dates <- if (all(grepl("^\\d{4}-\\d\\d-\\d\\d$", present, perl = TRUE))) as.Date(values, "%F")
  if (sum(!is.na(dates)) == length(present)) dates else values
}

tidy_column <- function(column, as_text, table) {
  if (as_text && !is.factor(column)) column <- category_text(column)
  if (inherits(column, "IDate")) return(.Date(as.double(column)))
  if (is_bare_number(column)) return(without_marks(column, table))
  if (!is.character(column) || isTRUE(table$typed)) return(column)
  distinct <- unique(column)
  values <- trim_spaces(distinct)
  values[values %in% c("", table$na)] <- NA
  if (!as_text) values <- typed_values(values, table$dec)
  if (identical(values, distinct)) column else values[match(column, distinct)]
}

# A mark such as -999 also stands for -999.0, and holds in files that store numbers.
without_marks <- function(column, table) {
  marks <- text_numbers(table$na[is_number_text(table$na, table$dec)], table$dec)
  if (length(marks) == 0) column else replace(column, column %in% marks, NA)
}

format_odd_values <- function(column, odd, name, table) {
  row <- match(TRUE, column %in% odd)
  paste0("The column ", backticked(name), " of ", table$file, " has ", quoted(column[row]),
         " in row ", format_count(row))
}

number_remedy <- function(value, table) {
  other <- setdiff(c(".", ","), table$dec)
  if (is_number_text(value, other)) return(sprintf("If it has decimals, give --dec '%s'", other))
  if (grepl("[0-9]", value)) return("Save plain numbers, with no units or marks of thousands")
  marks <- paste(c(value, table$na), collapse = ",")
  paste0("If it marks a missing value, give --na ", shQuote(marks, "sh"))
}

# For a column that must be numbers. Whole numbers too long for a double stay exact.
as_numbers <- function(column, name, table) {
  if (!is.character(column)) return(column)
  odd <- column[!is.na(column) & !is_number_text(column, table$dec)]
  if (length(odd) > 0) {
    abort(format_odd_values(column, odd[1], name, table), ", which is not a number. ",
          number_remedy(odd[1], table), ".")
  }
  numbers <- text_numbers(column, table$dec)
  size <- max(0, abs(numbers), na.rm = TRUE)
  if (size < 2^53 || size >= 2^63 || any(grepl("[^-0-9]", column[!is.na(column)]))) return(numbers)
  need_package("bit64", paste0("The long whole numbers in ", backticked(name)))
  bit64::as.integer64(column)
}

# Numbers as people dress them: 1,234.5 or (17) or $5 or 12 kg.
dressed_number <- paste0("^[-+(\u2212]?\\p{Sc}?\\h?([0-9]{1,3}([\\h,.'][0-9]{3})+|[0-9]*)",
                         "[.,]?[0-9]+([eE][-+]?[0-9]+)?[-)]?(\\h?[%\\p{Sc}]|\\h\\pL{1,3})?$")

usual_missing_marks <- "^([?.*-]+|n/?a|n[.]a[.]|null|none|missing|#.*|\\\\N)$"

# Most categories have fewer values than this, and most measurements have more.
many_values <- 20

# Numbers with one stray value would otherwise become so many categories.
check_text_column <- function(column, name, table) {
  values <- unique(column[!is.na(column)])
  if (length(values) == 0) return(invisible())
  if (all(is_date_text(values))) {
    return(message("Read ", backticked(name), " of ", table$file, " as text. Dates are read as ",
                   "dates only in the form 2024-01-31."))
  }
  odd <- values[!is_number_text(values, table$dec)]
  dressed <- grepl(dressed_number, enc2utf8(values), perl = TRUE) & !is_code_text(values)
  if (length(odd) == 0 || mean(dressed) < 0.5) return(invisible())
  found <- paste0(format_odd_values(column, odd[1], name, table), ", among numbers")
  marks <- grepl(usual_missing_marks, odd, ignore.case = TRUE)
  if (sum(dressed) < many_values && !all(marks) && !any(grepl("[0-9][.,][0-9]", values))) {
    return(message(found, ", so it is read as categories."))
  }
  abort(found, ". ", number_remedy(odd[1], table), "; if the column holds categories, give ",
        "--text ", shQuote(name, "sh"), ".")
}

check_text_columns <- function(frame, table, except) {
  if (isTRUE(table$typed)) return(invisible())
  checked <- vapply(frame, is.character, NA) & !names(frame) %in% except
  for (k in which(checked)) check_text_column(frame[[k]], names(frame)[k], table)
}

# One spelling for each class, where only the letter case differs.
label_column <- function(column) {
  if (!is.character(column)) return(column)
  values <- unique(column)
  folded <- tolower(values)
  if (!anyDuplicated(folded)) column else values[match(folded, folded)][match(column, values)]
}

# --positive is text, and the label may be numbers.
positive_value <- function(positive, label, dec) {
  is_number <- is.numeric(label) && isTRUE(is_number_text(positive, dec))
  if (is_number) text_numbers(positive, dec) else positive
}
