# Categories in SQL, matched as input-encoder-levels.R matches them. A column's value is its text,
# but a number or a flag is written with 15 digits, since engines spell those in their own ways.

text_sql <- function(term, dialect) {
  if (is.character(term) && is_plain_scalar(term)) return(sql_string(term, dialect))
  if (identical(term, NA)) return("NULL")
  if (call_form(term) == "ifelse 3") return(ifelse_sql(term, text_sql, dialect))
  if (!is.name(term)) no_sql(backticked(deparse1(term)))
  sql_fill(dialect$text, variable_sql(term, dialect))
}

is_text_term <- function(term) {
  is.character(term) ||
    (call_form(term) == "ifelse 3" && (is_text_term(term[[3]]) || is_text_term(term[[4]])))
}

# As in R, letter case and outer spaces do not matter, and any unknown value is among the rare ones.
# Neither holds for a comparison inside a term, which is `exact`.
category_column <- function(term, levels, dialect, exact = FALSE) {
  if (call_form(term) == "replace 3" && identical(term[[4]], NA)) {
    column <- category_column(term[[2]], levels, dialect, exact)
    column$value <- sql_case(flag_sql(term[[3]], dialect), "NULL", column$value)
    return(column)
  }
  converted <- is_factor_call(term)
  term <- without_factor(term)
  if (converted && any(grepl("^\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d", levels))) {
    no_sql("its times, whose text depends on the time zone")
  }
  rare <- which(levels == rare_label & !exact)
  known <- levels[!seq_along(levels) %in% rare]
  # An engine that is not known compares numbers as numbers, so its pool must be one too.
  numeric <- is.null(dialect$is) && !anyNA(suppressWarnings(as.double(known))) && length(known) > 0
  column <- if (is_text_term(term)) {
    text_categories(text_sql(term, dialect), known, NULL, exact, dialect)
  } else if (is.name(term) && !(converted && numeric)) {
    variable_categories(term, known, converted, exact, dialect)
  } else {
    computed_categories(term, known, dialect)
  }
  if (length(rare) == 0) return(column)
  x <- column$value
  pool <- if (numeric) "-2147483647" else sql_string(rare_label, dialect)
  list(value = sql_case(c(sql_in(x, column$levels), paste(x, "IS NOT NULL")), c(x, pool)),
       levels = append(column$levels, pool, rare - 1))
}

is_factor_call <- function(term) call_form(term) %in% c("factor 1", "as.factor 1", "ordered 1")

without_factor <- function(term) if (is_factor_call(term)) term[[2]] else term

computed_categories <- function(term, levels, dialect) {
  x <- clean_number(term, dialect)
  numbers <- level_numbers(levels, dialect)
  if (anyNA(numbers)) no_sql("the category ", quoted(levels[is.na(numbers)][1]))
  if (is.null(dialect$digits)) return(list(value = x, levels = sql_number(numbers, dialect)))
  list(value = digits_sql(x, dialect), levels = sql_string(fifteen_digits(numbers), dialect))
}

# Adding 0 makes -0 plain.
fifteen_digits <- function(x) sprintf("%.14e", x + 0)

# The same in the engine, for a finite number below `limit`. Any other is `beyond`.
digits_sql <- function(x, dialect, limit = Inf, beyond = "NULL") {
  sql_case(c(paste0("ABS(", x, ") < ", sql_number(limit, dialect)),
             paste(x, "=", sql_number(c(Inf, -Inf), dialect))),
           c(sql_fill(dialect$digits, paste0("(", x, " + 0)")), "'Inf'", "'-Inf'"), beyond)
}

variable_categories <- function(term, levels, converted, exact, dialect) {
  # Inside a term, a factor has no values but those that it had in training.
  known <- levels(dialect$prototypes[[symbol_names(term)]])
  all <- c(levels, setdiff(known, levels))
  numbers <- level_numbers(all, dialect)
  column <- text_categories(text_sql(term, dialect), all, numbers, exact && is.null(known), dialect)
  value <- column$value
  if (!is.null(dialect$is) && !all(is.na(numbers))) {
    # Codes of 16 digits or more keep them all. factor() makes NaN a category.
    x <- sql_reading(variable_sql(term, dialect), "number", dialect)
    limit <- if (any(grepl("^-?[0-9]{16}", level_values(all)))) 1e15 else Inf
    present <- if (converted || "NaN" %in% all) x else sql_no_nan(x, dialect)
    digits <- digits_sql(x, dialect, limit, sql_case(paste(present, "IS NOT NULL"), value))
    value <- sql_case(is_of_kind(term, "number", dialect), digits, value)
  }
  if (!is.null(known)) value <- sql_case(sql_in(value, column$levels[all %in% known]), value)
  list(value = value, levels = head(column$levels, length(levels)))
}

iso_days <- function(text) {
  dated <- grepl("^\\d{4}-\\d\\d-\\d\\d$", text)
  replace(rep(NA_real_, length(text)), dated, as.double(as.Date(text[dated], "%Y-%m-%d")))
}

# The number that each level stands for, or NA. Of "1" and "01" the plainer has it. SQLite stores
# dates as numbers.
level_numbers <- function(levels, dialect) {
  stored <- level_values(levels)
  numbers <- suppressWarnings(as.double(stored))
  words <- is.na(numbers)
  numbers[words] <- match(toupper(stored[words]), c("FALSE", "TRUE")) - 1
  if (dialect$name == "sqlite") numbers[is.na(numbers)] <- iso_days(stored[is.na(numbers)])
  first <- order(category_text(numbers) != stored)
  replace(numbers, first[duplicated(fifteen_digits(numbers[first]))], NA)
}

# The column of some SQL `text`. Each level has its spellings that no level before it has taken.
# Levels that differ only in case or spaces must be matched exactly.
text_categories <- function(text, levels, numbers, exact, dialect) {
  stored <- level_values(levels)
  typed <- !is.null(dialect$is)
  flag <- toupper(stored) %in% c("FALSE", "TRUE")
  # The spellings lie end to end: each stretch has one for each level, or NA.
  spellings <- c(stored, if (typed) levels, decomposed(if (typed) levels else stored))
  level <- function() rep_len(seq_along(levels), length(spellings))
  # An engine that is not known may hold digits and flags as such, and have no LOWER() for them.
  exact <- exact || length(levels) == 0 ||
    !(typed || any(grepl("[^-0-9.]", stored[!flag], useBytes = TRUE)))
  if (!exact) {
    clash <- is_ambiguous(loose_text(spellings), level())
    loose <- paste0("LOWER(TRIM(", text, "))")
    clashes <- sql_string(unique(lowered(spellings[clash])), dialect)
    text <- sql_case(if (any(clash)) sql_in(loose, clashes), text, loose)
    spellings <- c(ifelse(clash, spellings, NA), lowered(ifelse(clash, NA, spellings)))
  }
  spellings <- c(spellings, ifelse(exact & (flag | stored == "NaN"), tolower(stored), NA),
                 ifelse(is.na(numbers) | !(typed | flag), NA,
                        if (typed) fifteen_digits(numbers) else paste(numbers)))
  given <- which(!is.na(spellings))
  kept <- given[!duplicated(spellings[given]) | !duplicated(level()[given])]
  literals <- split(sql_string(spellings[kept], dialect), level()[kept])
  list(value = text, levels = vapply(literals, paste, "", collapse = ", ", USE.NAMES = FALSE))
}

# What LOWER(TRIM()) makes of text in four usual spellings, end to end. Some engines lower only
# ASCII letters.
lowered <- function(text) {
  key <- loose_text(text)
  upper <- chartr(letter_cases[["lower"]], letter_cases[["upper"]], key)
  title <- ifelse(is.na(key), NA, paste0(substr(upper, 1, 1), substring(key, 2)))
  as_is <- gsub("^ +| +$", "", valid_utf8(text), perl = TRUE)
  ascii <- function(x) chartr(paste(LETTERS, collapse = ""), paste(letters, collapse = ""), x)
  c(key, ascii(as_is), ascii(upper), ascii(title))
}

# Unicode's normal form D, in which some systems store accents.
decomposed <- function(text) {
  if (!any(grepl("[^ -~]", text, useBytes = TRUE))) return(text)
  need_package("stringi", "Matching both spellings of an accented letter in SQL")
  stringi::stri_trans_nfd(text)
}
