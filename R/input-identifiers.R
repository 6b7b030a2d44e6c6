# Columns that say which row it is or when it came, and so tell any two batches apart.

# Why a column is an identifier, or NA. `parts` is a list with its values in each table.
identifier_reason <- function(parts, name) {
  parts <- lapply(parts, function(column) {
    column <- long_digits(plain_values(column))
    if (anyNA(column)) column[!is.na(column)] else column
  })
  if (min(lengths(parts)) == 0 || is.logical(parts[[1]])) return(NA_character_)
  if (is.character(parts[[1]]) || is.factor(parts[[1]])) return(text_identifier(parts, name))
  if (inherits(parts[[1]], c("Date", "POSIXct"))) return(time_identifier(parts, name))
  number_identifier(lapply(parts, as.double), name)
}

# Most columns are plain measurements, which their first value shows.
identifier_reasons <- function(columns) {
  first <- vapply(columns, function(column) if (is_plain_double(column)) column[1] else NA, 0)
  timed <- grepl("(?i)date|time", names(columns), perl = TRUE, useBytes = TRUE)
  reasons <- setNames(rep(NA_character_, length(columns)), names(columns))
  for (j in which(timed | is.na(first) | first == trunc(first) | first >= 1e9)) {
    if (is.na(column_type(columns[[j]]))) next
    reasons[j] <- identifier_reason(columns[j], names(columns)[j])
  }
  reasons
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
  for (name in names(columns)) {
    keys <- value_keys(columns[[name]])
    known <- keys[!is.na(keys)]
    if (!is_mostly_distinct(known) && names_subjects(list(known), name, text = TRUE)) {
      return(match(keys, sort(unique(known))))
    }
  }
}

in_every <- function(parts, test, ...) all(vapply(parts, test, NA, ...))

name_words <- function(name) {
  spaced <- gsub("([a-z])([A-Z])", "\\1 \\2", valid_utf8(name), perl = TRUE)
  words <- tolower(strsplit(spaced, "[^A-Za-z]+", perl = TRUE)[[1]])
  words[nzchar(words)]
}

entity_words <- c("account", "customer", "client", "user", "member", "patient", "subject", "email",
                  "phone", "ssn", "mrn", "iban", "row", "key", "serial")

# A word for an entity names a column of text if it comes last. Numbers need a name that says
# nothing else: `customer_number` is an identifier, but `spend_per_customer` is not.
is_identifier_name <- function(name, text = FALSE) {
  words <- name_words(name)
  last <- words[length(words)]
  any(words %in% c("id", "uuid", "guid", "rowid", "identifier"),
      last %in% c("key", if (length(words) > 1) c("no", "nr"), if (text) entity_words),
      any(words %in% entity_words) &&
        all(words %in% c(entity_words, "number", "num", "code", "index", "mobile", "home")))
}

# Whether a name says when the row itself came, as `order_date` does and `last_order_date` does not.
is_stamp_name <- function(name) {
  words <- name_words(name)
  "timestamp" %in% words || length(words) > 0 && all(words %in% c(
    "date", "datetime", "time", "ts", "dt", "week", "month", "period", "at", "on", "as",
    "of", "created", "snapshot", "report", "event", "application", "order", "transaction", "visit"
  ))
}

is_mostly_distinct <- function(x) length(unique(x)) >= 0.95 * length(x)

# Subjects with several rows each. One table has more of them than each has rows. Of two tables,
# each has its own, while the values of a category, such as a store, come again.
names_subjects <- function(parts, name, text = FALSE) {
  if (!is_identifier_name(name, text)) return(FALSE)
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
  values <- lapply(parts, function(x) {
    if (is.factor(x)) levels(x)[which(tabulate(x) > 0)] else unique(x)
  })
  if (in_every(values, function(text) all(is_date_text(head(text, 100))))) {
    iso_dates <- function(text) as.Date(sub("^(?!\\d{4}).*", "", text, perl = TRUE), "%F")
    times <- lapply(parts, iso_dates)
    shared <- length(Reduce(intersect, values))
    iso <- !anyNA(times, recursive = TRUE)
    if (if (iso) !is.na(time_identifier(times, name)) else shared <= 1) return("time stamp")
  }
  enough <- max(lengths(parts)) >= 2 * least_telling_rows || is_identifier_name(name, TRUE)
  distinct <- enough && all(lengths(values) >= 0.95 * lengths(parts))
  if (distinct || names_subjects(parts, name, TRUE)) "identifier" else NA_character_
}

# A date of birth is none of these, and is compared like any number. The order of one table's rows
# must not change a model, so its dates are judged by their name, or by coming at a fixed step.
time_identifier <- function(parts, name) {
  clock <- inherits(parts[[1]], "POSIXct") && any(as.double(parts[[1]]) %% 900 != 0, na.rm = TRUE)
  parts <- lapply(parts, as.double)
  stamp <- if (length(parts) == 1) {
    is_stamp_name(name) || has_one_step(sort(parts[[1]]))
  } else {
    are_consecutive(parts) || in_every(parts, is_in_order)
  }
  if (stamp || clock && in_every(parts, is_mostly_distinct)) "time stamp" else NA_character_
}

number_identifier <- function(parts, name) {
  if (is_number_stamp(parts, name)) return("time stamp")
  is_whole <- function(x) all(is.finite(x) & x == trunc(x))
  named <- is_identifier_name(name)
  # The first rows settle it for most measurements.
  first <- head(parts[[1]], 500)
  repeats <- !named && anyDuplicated(first) && max(parts[[1]]) < 1e7
  if (repeats || !is_whole(first) || !in_every(parts, is_whole)) return(NA_character_)
  if (named && in_every(parts, is_mostly_distinct)) return("identifier")
  if (in_every(parts, function(x) !anyDuplicated(x)) && is_row_number(parts, name)) {
    return("row number")
  }
  if (names_subjects(parts, name) || in_every(parts, is_long_code)) "identifier" else NA_character_
}

has_one_step <- function(x) length(x) >= 5 && x[2] != x[1] && all(diff(x) %in% (x[2] - x[1]))

# The rows of one table are sorted first, so that their order cannot change a model. A short series
# of doses or years has a fixed step too, but does not count from 0 or 1.
is_row_number <- function(parts, name) {
  if ("rank" %in% name_words(name)) return(FALSE)
  if (length(parts) == 1) parts <- lapply(parts, sort)
  in_order <- in_every(parts, is_in_order)
  if (in_order && in_every(parts, grows_smoothly)) return(FALSE)
  counts <- length(parts) > 1 || all(parts[[1]][1:2] %in% 0:2)
  stepping <- (in_order && are_consecutive(parts)) || counts && in_every(parts, has_one_step)
  stepping || any(vapply(parts, is_too_crowded, NA))
}

# Account and telephone numbers are distinct, long, and of one length but for lost leading zeros.
# They fill their range evenly, or lie in blocks. Amounts thin out toward the largest.
is_long_code <- function(x) {
  if (length(x) < 2 * least_telling_rows || max(x) < 1e7 || is_compact_date(x)) return(FALSE)
  longest <- mean(x >= 10^floor(log10(max(x))))
  if (longest < (if (max(x) < 1e8) 1 else 0.85) || !is_mostly_distinct(x)) return(FALSE)
  x <- sort(x)
  at <- quantile(x, c(0.05, 0.25, 0.75, 0.95), names = FALSE)
  gaps <- diff(x[x >= at[1] & x <= at[4]])
  even <- max(x) - at[3] < max(0.7, 0.5 + 1.5 / sqrt(length(x))) * (at[3] - at[2])
  (even || max(gaps) > 1000 * median(gaps)) && !grows_smoothly(x)
}

# As in 19840630.
is_compact_date <- function(x) {
  min(x) > 18e6 && max(x) < 22e6 && all(x %% 100 <= 31, x %/% 100 %% 100 <= 12)
}

# A total such as a population moves by about as much as it did a row before. A counter moves by
# multiples of its step, and among sorted random numbers one gap is typically 3 times the next.
grows_smoothly <- function(x) {
  gaps <- abs(diff(x))
  min(gaps) > 0 && any(gaps %% min(gaps) != 0) && median(abs(diff(log(gaps)))) < log(1.5)
}

# Seconds or milliseconds since 1970, from 2001 to 2096; or a name that says so.
is_number_stamp <- function(parts, name) {
  within <- function(least, most) {
    in_every(parts, function(x) x[1] >= least && min(x) >= least && max(x) <= most)
  }
  clock <- within(1e9, 4e9) || within(1e12, 4e12) || in_every(parts, is_compact_date) ||
    any(name_words(name) %in% c("timestamp", "date", "datetime")) && is_stamp_name(name)
  if (!clock || length(parts) == 1) return(clock && is_stamp_name(name))
  in_every(parts, is_in_order) || are_consecutive(parts)
}

# Among n whole numbers measured over a range r, about n^2 / 2r pairs or more would be equal. If
# that is over 10 and none is, they were handed out, not measured.
is_too_crowded <- function(x) choose(length(x), 2) / (max(x) - min(x) + 1) > 10
