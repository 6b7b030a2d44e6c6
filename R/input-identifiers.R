# Columns that say which row it is or when it came, and so tell any two batches apart.

# Why a column is an identifier, or NA. `parts` is a list with its values in each table.
identifier_reason <- function(parts, name) {
  parts <- lapply(parts, function(column) {
    if (is.factor(column)) as.character(na.omit(column)) else column[!is.na(column)]
  })
  if (min(lengths(parts)) == 0 || is.logical(parts[[1]])) return(NA_character_)
  if (is.character(parts[[1]])) return(text_identifier(parts, name))
  if (inherits(parts[[1]], c("Date", "POSIXct"))) return(time_identifier(parts))
  number_identifier(lapply(parts, as.double), name)
}

in_every <- function(parts, test, ...) all(vapply(parts, test, NA, ...))

has_name_word <- function(name, words) {
  spaced <- gsub("([a-z])([A-Z])", "\\1 \\2", valid_utf8(name))
  any(tolower(strsplit(spaced, "[^A-Za-z]+")[[1]]) %in% words)
}

is_identifier_name <- function(name) {
  has_name_word(name, c("id", "uuid", "guid", "key", "row", "rowid", "serial", "identifier"))
}

is_mostly_distinct <- function(x) length(unique(x)) >= 0.95 * length(x)

# Subjects with several rows each: every batch has many, and they are its own. Those of a category,
# such as a store, come again.
names_subjects <- function(parts, name) {
  if (length(parts) != 2 || !is_identifier_name(name)) return(FALSE)
  values <- lapply(parts, unique)
  fewest <- min(lengths(values))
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
  if (names_subjects(values, name)) return("identifier")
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
  in_order <- in_every(parts, is_in_order)
  if (is_clock_number(parts, name) && (in_order || are_consecutive(parts))) return("time stamp")
  if (!in_every(parts, function(x) all(is.finite(x) & x == trunc(x)))) return(NA_character_)
  if (is_identifier_name(name) && in_every(parts, is_mostly_distinct)) return("identifier")
  if (in_every(parts, function(x) !anyDuplicated(x)) && is_row_number(parts, in_order)) {
    return("row number")
  }
  if (names_subjects(parts, name)) "identifier" else NA_character_
}

is_row_number <- function(parts, in_order) {
  if (in_order && in_every(parts, grows_smoothly)) return(FALSE)
  has_one_step <- function(x) length(x) >= 5 && all(diff(x) == x[2] - x[1])
  stepping <- (in_order && are_consecutive(parts)) || in_every(parts, has_one_step)
  stepping || any(vapply(parts, is_too_crowded, NA))
}

# A total such as a population moves by about as much as it did a row before. A counter moves by
# multiples of its step, and among sorted random numbers one gap is typically 3 times the next.
grows_smoothly <- function(x) {
  gaps <- abs(diff(x))
  any(gaps %% min(gaps) != 0) && median(abs(diff(log(gaps)))) < log(1.5)
}

# Seconds or milliseconds since 1970, from 2001 to 2096; or a name that says so.
is_clock_number <- function(parts, name) {
  within <- function(least, most) in_every(parts, function(x) min(x) >= least && max(x) <= most)
  within(1e9, 4e9) || within(1e12, 4e12) || has_name_word(name, c("timestamp", "date", "datetime"))
}

# Among n whole numbers measured over a range r, about n^2 / 2r pairs or more would be equal. If
# that is over 10 and none is, they were handed out, not measured.
is_too_crowded <- function(x) choose(length(x), 2) / (max(x) - min(x) + 1) > 10
