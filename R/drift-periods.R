# The periods of a batch: their `names` in order, a function that gives each one's `reader`, and the
# column `by` that they come from.

most_periods <- 1000
calendar_units <- c("day", "week", "month", "quarter", "year")

batch_periods <- function(reader, period, by, unit) {
  if (is.null(period) == is.null(by) || (is.null(by) && !is.null(unit))) {
    abort("Give either `period`, the batch's name, or `by`, the column that names each row's. ",
          "`unit` goes with `by`.")
  }
  if (is.null(by)) return(list(names = check_period(period), reader = function(name) reader))
  if (!is.null(unit)) unit <- check_choice(unit, calendar_units, "unit")
  by <- composed(check_string(by, "by"))
  columns <- with_fixed_seed(reader$sample(1))
  dated <- names(Filter(function(column) inherits(column, c("Date", "POSIXt")), columns))
  if (!by %in% names(columns) && by %in% calendar_units && is.null(unit) && length(dated) == 1) {
    unit <- by
    by <- dated
  }
  if (!by %in% names(columns)) abort("`by` names `", by, "`, which is not in the batch.")
  predictor_type(columns[[by]], by)
  values <- reader$distinct(by)
  if (is.ordered(values)) values <- sort(values, na.last = TRUE)
  names <- check_period_names(values, by, unit)
  if (!is.ordered(values)) note_unknown_order(names, by)
  list(names = in_time_order(unique(names)), by = by,
       reader = function(name) reader$among(by, values[names == name]))
}

check_period <- function(period) {
  named <- is.atomic(period) && length(period) == 1 && !is.na(score_type(period)) ||
    ((is.character(period) || is.factor(period)) && length(period) == 1)
  if (!named || is.na(period) || !nzchar(as.character(period))) {
    abort("`period` must be one name, date or number, not ", describe(period), ".")
  }
  period_text(period)
}

period_text <- function(values) {
  if (inherits(values, c("Date", "POSIXt"))) format(values) else composed(category_text(values))
}

check_period_names <- function(values, by, unit) {
  if (anyNA(values) || any(as.character(values) == "")) {
    abort("The column `", by, "` has missing values. Every row needs a period.")
  }
  if (!is.null(unit) && !inherits(values, "Date")) {
    abort("`unit` needs dates or times in the column `", by, "`. Convert it, or leave `unit` out.")
  }
  names <- switch(unit %||% "day",
    day = period_text(values), week = format(values, "%G-W%V"), month = format(values, "%Y-%m"),
    quarter = paste0(format(values, "%Y-"), quarters(values)), year = format(values, "%Y")
  )
  if (length(values) > 10 * most_periods || length(unique(names)) > most_periods) {
    abort("The column `", by, "` makes more than ", format_count(most_periods), " periods. Give a ",
          "longer `unit`, or fewer rows at a time.")
  }
  names
}

note_unknown_order <- function(names, by) {
  if (length(names) < 2 || !is.null(period_keys(names))) return()
  message("The names in `", by, "` do not tell their order in time, so the periods are taken as ",
          listed(quoted(names)), ". If that is wrong, give dates, or names such as 2024-01.")
}

in_time_order <- function(names) {
  keys <- period_keys(names)
  if (is.null(keys)) names else names[order(keys, method = "radix")]
}

# What sorts the names by time, or NULL if they do not tell it.
period_keys <- function(names) {
  for (month in 1:12) {
    pattern <- paste0("(?i)(?<![a-z])(", month.name[month], "|", month.abb[month], "t?)(?![a-z])")
    names <- gsub(pattern, paste0(" ", month, " "), names, perl = TRUE)
  }
  names <- trimws(names)
  year_last <- "^([QWM]?\\d\\d?)[-/. ]+((19|2\\d)\\d\\d)$"
  if (all(grepl(year_last, names))) names <- sub(year_last, "\\2-\\1", names)
  numbers <- suppressWarnings(as.double(names))
  if (!anyNA(numbers) && !are_dotted_periods(names)) return(numbers)
  names <- gsub("[-/. ]+", "-", names)
  if (!all(grepl("^\\d{4}-?[QWM]?\\d", names))) return(NULL)
  # 2024-9 comes before 2024-10.
  gsub("(?<!\\d)(\\d)(?!\\d)", "0\\1", names, perl = TRUE)
}

# 2024.10 is a month or a week, but 2024.0, 2024.25 and 2024.5 are fractions of a year.
are_dotted_periods <- function(names) {
  if (!all(grepl("^\\d{4}[.]\\d\\d?$", names))) return(FALSE)
  parts <- as.integer(substring(names, 6))
  all(parts %in% 1:53) && !all(parts %in% c(25, 5))
}

# The columns that have named periods: a batch that is given again still has them.
period_columns <- function(monitor) {
  unlist(lapply(unname(monitor$reports), function(report) {
    report$set_aside$column[report$set_aside$reason == "period"]
  }))
}
