# Categories in SQL, matched as input-encoder-levels.R matches them. A column's value is its text,
# but a number or a flag is written with 15 digits, since engines spell those in their own ways.

text_sql <- function(term, dialect) {
  if (is.character(term) && is_plain_scalar(term)) return(sql_string(term, dialect))
  if (identical(term, NA)) return("NULL")
  if (is_plain_call(term, "ifelse", 3)) return(ifelse_sql(term, text_sql, dialect))
  if (!is.name(term)) no_sql(backticked(deparse1(term)))
  sql_fill(dialect$text, variable_sql(term, dialect))
}

is_text_term <- function(term) {
  is.character(term) ||
    (is_plain_call(term, "ifelse", 3) && (is_text_term(term[[3]]) || is_text_term(term[[4]])))
}

# As in R, letter case and outer spaces do not matter, and any unknown value is among the rare ones.
# Neither holds for a comparison inside a term, which is `exact`.
category_column <- function(term, levels, dialect, exact = FALSE) {
  if (is_plain_call(term, "replace", 3) && identical(term[[4]], NA)) {
    column <- category_column(term[[2]], levels, dialect, exact)
    column$value <- sql_case(flag_sql(term[[3]], dialect), "NULL", column$value)
    return(column)
  }
  converted <- is_factor_call(term)
  if (converted) term <- term[[2]]
  if (converted && any(grepl("^\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d", levels))) {
    no_sql("its times, whose text depends on the time zone")
  }
  rare <- which(levels == rare_label & !exact)
  known <- levels[!seq_along(levels) %in% rare]
  column <- if (is_text_term(term)) {
    text_categories(text_sql(term, dialect), known, NULL, exact, dialect)
  } else if (is.name(term)) {
    variable_categories(term, known, converted, exact, dialect)
  } else {
    computed_categories(term, known, dialect)
  }
  if (length(rare) == 0) return(column)
  x <- column$value
  # An engine that is not known compares numbers as numbers, so its pool must be one too.
  numeric <- is.null(dialect$is) && !anyNA(suppressWarnings(as.double(known))) && length(known) > 0
  pool <- if (numeric) "-2147483647" else sql_string(rare_label, dialect)
  list(value = sql_case(c(sql_in(x, column$levels), paste(x, "IS NOT NULL")), c(x, pool)),
       levels = append(column$levels, pool, rare - 1))
}

is_factor_call <- function(term) is_plain_call(term, c("factor", "as.factor", "ordered"), 1)

computed_categories <- function(term, levels, dialect) {
  x <- clean_number(term, dialect)
  numbers <- level_numbers(levels, dialect)
  if (anyNA(numbers)) no_sql("the category ", quoted(levels[is.na(numbers)][1]))
  if (is.null(dialect$digits)) return(list(value = x, levels = sql_number(numbers, dialect)))
  tests <- paste(x, c(paste("=", sql_number(c(Inf, -Inf), dialect)), "IS NOT NULL"))
  list(value = sql_case(tests, c("'Inf'", "'-Inf'", sql_digits(x, dialect))),
       levels = sql_string(fifteen_digits(numbers), dialect))
}

# Adding 0 makes -0 plain.
fifteen_digits <- function(x) sprintf("%.14e", x + 0)

sql_digits <- function(x, dialect) sql_fill(dialect$digits, paste0("(", x, " + 0)"))

variable_categories <- function(term, levels, converted, exact, dialect) {
  untyped <- is.null(dialect$is)
  if (untyped && converted && !anyNA(suppressWarnings(as.double(levels)))) {
    return(computed_categories(term, levels, dialect))
  }
  # Inside a term, a factor has no values but those that it had in training.
  known <- levels(dialect$prototypes[[symbol_names(term)]])
  all <- c(levels, setdiff(known, levels))
  numbers <- level_numbers(all, dialect)
  column <- text_categories(text_sql(term, dialect), all, numbers, exact && is.null(known), dialect)
  value <- column$value
  if (!untyped && !all(is.na(numbers))) {
    value <- sql_case(is_of_kind(term, "number", dialect),
                      number_text_sql(term, all, converted, dialect), value)
  }
  if (!is.null(known)) value <- sql_case(sql_in(value, column$levels[all %in% known]), value)
  list(value = value, levels = head(column$levels, length(levels)))
}

# Codes of 16 digits or more keep them all. factor() makes NaN a category.
number_text_sql <- function(term, levels, converted, dialect) {
  x <- sql_reading(variable_sql(term, dialect), "number", dialect)
  limit <- if (any(grepl("^-?[0-9]{16}", level_values(levels)))) 1e15 else Inf
  known <- if (converted || "NaN" %in% levels) x else sql_no_nan(x, dialect)
  tests <- c(paste0("ABS(", x, ") < ", sql_number(limit, dialect)), paste(known, "IS NOT NULL"))
  sql_case(tests, c(sql_digits(x, dialect), text_sql(term, dialect)))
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
  if (length(levels) == 0) return(list(value = text, levels = character()))
  stored <- level_values(levels)
  where <- function(test, text) ifelse(test %in% TRUE, text, NA)
  typed <- !is.null(dialect$is)
  spellings <- cbind(stored, where(rep(typed, length(levels)), levels),
                     decomposed(if (typed) levels else stored))
  flag <- toupper(stored) %in% c("FALSE", "TRUE")
  # An engine that is not known may hold digits and flags as such, and have no LOWER() for them.
  exact <- exact || !(typed || any(grepl("[^-0-9.]", stored[!flag], useBytes = TRUE)))
  if (!exact) {
    keys <- loose_text(spellings)
    clash <- is_ambiguous(keys, c(row(spellings))) & !is.na(keys)
    loose <- paste0("LOWER(TRIM(", text, "))")
    text <- sql_case(if (any(clash)) {
      sql_in(loose, sql_string(unique(lowered(spellings[clash])), dialect))
    }, text, loose)
    spellings <- c(where(clash, spellings), lowered(where(!clash, spellings)))
    dim(spellings) <- c(length(levels), length(spellings) / length(levels))
  }
  spellings <- cbind(
    spellings, where(flag & exact, tolower(stored)),
    if (typed && !is.null(numbers)) {
      cbind(where(is.finite(numbers), fifteen_digits(numbers)),
            where(is.infinite(numbers), sub("Inf", "Infinity", numbers)),
            where(is.infinite(numbers) | stored == "NaN", stored),
            where(is.infinite(numbers) | stored == "NaN", tolower(stored)))
    } else if (!is.null(numbers)) {
      where(flag, numbers)
    }
  )
  kept <- !is.na(spellings) & !duplicated(as.vector(spellings))
  kept[cbind(seq_along(levels), max.col(!is.na(spellings), "first"))] <- TRUE
  literals <- split(sql_string(spellings[kept], dialect), row(spellings)[kept])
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
  if (requireNamespace("stringi", quietly = TRUE)) return(stringi::stri_trans_nfd(text))
  message("Without the package stringi, the SQL knows only the composed spelling of an accented ",
          "letter. Install it if the table may hold others.")
  text
}
