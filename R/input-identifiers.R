# Columns that say which row it is or when it came, and so tell any two batches apart.

# Why a column is an identifier, or NA. `parts` is a list with its values in each table.
identifier_reason <- function(parts, name) {
  parts <- lapply(parts, function(column) {
    column <- long_digits(plain_values(column))
    if (anyNA(column)) column <- column[!is.na(column)]
    if (is.factor(column)) as.character(column) else column
  })
  if (min(lengths(parts)) == 0 || is.logical(parts[[1]])) return(NA_character_)
  if (is.character(parts[[1]])) return(text_identifier(parts, name))
  if (inherits(parts[[1]], c("Date", "POSIXct"))) return(time_identifier(parts))
  number_identifier(lapply(parts, as.double), name)
}

identifier_reasons <- function(columns) {
  vapply(names(columns), function(name) {
    column <- columns[[name]]
    if (is.na(column_type(column))) NA_character_ else identifier_reason(list(column), name)
  }, "")
}

# A learner's input without the identifiers that `y ~ .` or a table of predictors brought in. A row
# number predicts the label of a file that is sorted by it, and nothing in any other file.
set_identifiers_aside <- function(input, named) {
  source <- input$source
  names <- names(input$x)
  dotted <- if (is.null(source)) names[length(names) > 1] else symbol_names(names(source$data))
  reasons <- identifier_reasons(input$x[setdiff(intersect(names, dotted), symbol_names(named))])
  aside <- names(reasons)[!is.na(reasons)]
  if (length(aside) == 0) return(input)
  words <- sprintf("Left out %s.", listed(sprintf("`%s` (%s)", aside, reasons[aside]), 20))
  remedy <- "To use such a column, name it in the formula, or in the shell with --keep."
  if (length(aside) == length(names)) abort(words, " No column is left to learn from. ", remedy)
  message(words, " ", remedy)
  input$extra$unit <- subject_codes(input$x[aside])
  input$x[aside] <- NULL
  if (is.null(source)) return(input)
  kept <- !symbol_names(names(source$values)) %in% aside
  input$source[c("terms", "values")] <- list(source$terms[kept], source$values[kept])
  input
}

# Each row's subject, from the first of these columns that names subjects with several rows, or
# NULL.
subject_codes <- function(columns) {
  for (name in Filter(is_identifier_name, names(columns))) {
    keys <- value_keys(columns[[name]])
    known <- keys[!is.na(keys)]
    if (!is_mostly_distinct(known) && names_subjects(list(known), name)) {
      return(match(keys, sort(unique(known))))
    }
  }
}

in_every <- function(parts, test, ...) all(vapply(parts, test, NA, ...))

name_words <- function(name) {
  spaced <- gsub("([a-z])([A-Z])", "\\1 \\2", valid_utf8(name), perl = TRUE)
  tolower(strsplit(spaced, "[^A-Za-z]+", perl = TRUE)[[1]])
}

# Some words tell only at the end of a name: `account` is an identifier, but not `account_balance`.
is_identifier_name <- function(name) {
  words <- name_words(name)
  any(words %in% c("id", "uuid", "guid", "key", "row", "rowid", "serial", "identifier"),
      words[length(words)] %in% c("account", "customer", "client", "user", "member", "patient",
                                  "subject", "email", "phone", "ssn", "mrn", "iban", "no", "nr"))
}

is_mostly_distinct <- function(x) length(unique(x)) >= 0.95 * length(x)

# Subjects with several rows each. One table has more of them than each has rows. Of two tables,
# each has its own, while the values of a category, such as a store, come again.
names_subjects <- function(parts, name) {
  if (!is_identifier_name(name)) return(FALSE)
  values <- lapply(parts, unique)
  fewest <- min(lengths(values))
  if (length(parts) != 2) return(fewest >= max(2 * least_telling_rows, sqrt(lengths(parts))))
  fewest >= least_telling_rows && sum(values[[1]] %in% values[[2]]) <= max(1, 0.05 * fewest)
}

# Fewer rows than this are often in order, or distinct, by chance.
least_telling_rows <- 10

is_in_order <- function(x) {
  length(x) >= least_telling_rows && (!is.unsorted(x) || !is.unsorted(rev(x)))
}

# One table ends where the other starts, or before.
are_consecutive <- function(parts) {
  length(parts) == 2 && (max(parts[[1]]) <= min(parts[[2]]) || max(parts[[2]]) <= min(parts[[1]]))
}

is_date_text <- function(text) {
  day <- "\\d{1,4}([-/.])\\d{1,2}\\2\\d{1,4}|\\d{1,2}[- ]\\pL{3,9}[- ]\\d{2,4}"
  grepl(paste0("^(", day, ")([T ]\\d.*)?$"), text, perl = TRUE, useBytes = TRUE)
}

text_identifier <- function(parts, name) {
  values <- lapply(parts, unique)
  if (in_every(values, function(text) all(is_date_text(head(text, 100))))) {
    iso_dates <- function(text) as.Date(sub("^(?!\\d{4}).*", "", text, perl = TRUE), "%F")
    times <- lapply(parts, iso_dates)
    shared <- length(Reduce(intersect, values))
    stamp <- if (anyNA(times, recursive = TRUE)) shared <= 1 else !is.na(time_identifier(times))
    if (stamp) return("time stamp")
  }
  if (names_subjects(parts, name)) return("identifier")
  enough <- max(lengths(parts)) >= 2 * least_telling_rows || is_identifier_name(name)
  if (enough && all(lengths(values) >= 0.95 * lengths(parts))) "identifier" else NA_character_
}

# A date of birth is none of these, and is compared like any number.
time_identifier <- function(parts) {
  clock <- inherits(parts[[1]], "POSIXct") && any(as.double(head(parts[[1]], 100)) %% 900 != 0)
  parts <- lapply(parts, as.double)
  stamp <- are_consecutive(parts) || in_every(parts, is_in_order) ||
    (clock && in_every(parts, is_mostly_distinct))
  if (stamp) "time stamp" else NA_character_
}

number_identifier <- function(parts, name) {
  if (is_clock_number(parts, name) && (in_every(parts, is_in_order) || are_consecutive(parts))) {
    return("time stamp")
  }
  is_whole <- function(x) all(is.finite(x) & x == trunc(x))
  if (!in_every(lapply(parts, head, 20), is_whole) || !in_every(parts, is_whole)) {
    return(NA_character_)
  }
  if (is_identifier_name(name) && in_every(parts, is_mostly_distinct)) return("identifier")
  if (in_every(parts, function(x) !anyDuplicated(x)) && is_row_number(parts)) return("row number")
  if (names_subjects(parts, name) || in_every(parts, is_long_code)) "identifier" else NA_character_
}

# The rows of one table are sorted first, so that their order cannot change a model.
is_row_number <- function(parts) {
  if (length(parts) == 1) parts <- lapply(parts, sort)
  in_order <- in_every(parts, is_in_order)
  if (in_order && in_every(parts, grows_smoothly)) return(FALSE)
  has_one_step <- function(x) length(x) >= 5 && all(diff(x) == x[2] - x[1])
  stepping <- (in_order && are_consecutive(parts)) || in_every(parts, has_one_step)
  stepping || any(vapply(parts, is_too_crowded, NA))
}

# Account and telephone numbers are distinct, long, and of one length but for lost leading zeros.
# Amounts that are so large differ in length.
is_long_code <- function(x) {
  if (length(x) < 2 * least_telling_rows || max(x) < 1e7) return(FALSE)
  longest <- mean(x >= 10^floor(log10(max(x))))
  longest >= (if (max(x) < 1e8) 1 else 0.85) && is_mostly_distinct(x) && !grows_smoothly(sort(x))
}

# A total such as a population moves by about as much as it did a row before. A counter moves by
# multiples of its step, and among sorted random numbers one gap is typically 3 times the next.
grows_smoothly <- function(x) {
  gaps <- abs(diff(x))
  min(gaps) > 0 && any(gaps %% min(gaps) != 0) && median(abs(diff(log(gaps)))) < log(1.5)
}

# Seconds or milliseconds since 1970, from 2001 to 2096; or a name that says so.
is_clock_number <- function(parts, name) {
  within <- function(least, most) {
    in_every(parts, function(x) x[1] >= least && min(x) >= least && max(x) <= most)
  }
  within(1e9, 4e9) || within(1e12, 4e12) ||
    any(name_words(name) %in% c("timestamp", "date", "datetime"))
}

# Among n whole numbers measured over a range r, about n^2 / 2r pairs or more would be equal. If
# that is over 10 and none is, they were handed out, not measured.
is_too_crowded <- function(x) choose(length(x), 2) / (max(x) - min(x) + 1) > 10
