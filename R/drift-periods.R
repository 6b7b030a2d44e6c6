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

in_time_order <- function(names) {
  numbers <- suppressWarnings(as.double(names))
  if (!anyNA(numbers)) return(names[order(numbers)])
  if (!all(grepl("^\\d{4}[-/. ]?[QWM]?\\d", names))) return(names)
  # 2024-9 comes before 2024-10.
  names[order(gsub("(?<!\\d)(\\d)(?!\\d)", "0\\1", names, perl = TRUE), method = "radix")]
}
