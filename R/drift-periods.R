# The periods of a batch: their `names` in order, a function that gives each one's `reader`, and the
# column `by` that they come from, with its `unit`.

most_periods <- 1000
calendar_units <- c("day", "week", "month", "quarter", "year")

batch_periods <- function(reader, period, by, unit) {
  if (is.null(period) == is.null(by) || (is.null(by) && !is.null(unit))) {
    abort("Give either `period`, the batch's name, or `by`, the column that names each row's. ",
          "`unit` goes with `by`.")
  }
  if (is.null(by)) return(list(names = check_period(period), reader = function(name) reader))
  column_periods(reader, by, unit, "batch", any_order = TRUE)
}

# Names that do not tell their order in time must come in runs of rows, which a database lacks.
# Those of a batch in memory may instead stand in the order of arrival.
column_periods <- function(reader, by, unit, table, any_order = FALSE) {
  by <- composed(check_string(by, "by"))
  columns <- with_fixed_seed(reader$sample(if (reader$whole) Inf else 1))
  dated <- names(Filter(function(column) inherits(column, c("Date", "POSIXt")), columns))
  if (by %in% setdiff(calendar_units, names(columns)) && is.null(unit) && length(dated) == 1) {
    return(column_periods(reader, dated, by, table, any_order))
  }
  if (!by %in% names(columns)) abort("`by` names `", by, "`, which is not in the ", table, ".")
  predictor_type(columns[[by]], by)
  values <- reader$distinct(by)
  is_typed <- is.ordered(values) || !is_text(values)
  if (is_typed) values <- sort(values, na.last = TRUE)
  names <- period_names(values, by, unit)
  is_told <- (is_typed && !is.logical(values)) || !is.null(period_places(names))
  # Two runs are a table sorted by a category, such as sex, and too few to learn from.
  in_runs <- any_order || length(values) != 2 && !is.unsorted(match(columns[[by]], columns[[by]]))
  if (!is_told && !(reader$whole && in_runs)) {
    abort("The values of `", by, "` do not show an order in time, and nor do the rows. Give ",
          "dates or names such as 2024-01. To watch groups one by one, use `segment`.")
  }
  list(names = if (is_typed) unique(names) else in_time_order(unique(names)), by = by, unit = unit,
       values = values, reader = function(name) reader$among(by, values[names == name]),
       days = if (!is.null(unit)) lapply(split(as.double(values), names), range))
}

check_period <- function(period) {
  named <- is_text(period) || is.atomic(period) && !is.na(score_type(period))
  if (!named || length(period) != 1 || is.na(period) || !nzchar(as.character(period))) {
    abort("`period` must be one name, date or number, not ", describe(period), ".")
  }
  period_text(period)
}

period_text <- function(values) {
  if (inherits(values, c("Date", "POSIXt"))) format(values) else composed(category_text(values))
}

period_names <- function(values, by, unit) {
  if (anyNA(values) || any(as.character(values) == "")) {
    abort("The column `", by, "` has missing values. Every row needs a period.")
  }
  if (!is.null(unit) && !inherits(values, "Date")) {
    abort("`unit` needs dates or times in the column `", by, "`. Convert it, or leave `unit` out.")
  }
  names <- switch(check_choice(unit %||% "day", calendar_units, "unit"),
    day = period_text(values), week = format(values, "%G-W%V"), month = format(values, "%Y-%m"),
    quarter = paste0(format(values, "%Y-"), quarters(values)), year = format(values, "%Y")
  )
  if (length(values) > 10 * most_periods || length(unique(names)) > most_periods) {
    abort("The column `", by, "` makes more than ", format_count(most_periods), " periods. Give a ",
          "longer `unit`, or fewer rows at a time.")
  }
  names
}

in_time_order <- function(names) names[order(period_places(names) %||% seq_along(names))]

# Each name's place in time, counted in the periods' own unit; or NULL unless all the names have one
# of the spellings that the help lists.
period_places <- function(names) {
  has <- function(pattern) all(grepl(paste0("^(", pattern, ")$"), names))
  if (has("-?\\d+")) return(as.double(names))
  if (has("[A-Za-z]+ \\d{4}")) {
    month <- match(tolower(sub(" .*", "", names)), tolower(c(month.abb, month.name)))
    names <- paste0((month - 1) %% 12 + 1, "/", sub(".* ", "", names))
  }
  if (has("(\\d\\d?/|Q[1-4] )\\d{4}")) names <- sub("(.*).(\\d{4})", "\\2-\\1", names)
  names <- chartr("/", "-", sub("^(\\d{4}) ?([QW])", "\\1-\\2", names))
  if (has("\\d{4}-\\d\\d-\\d\\d")) {
    days <- as.double(as.Date(names, "%F"))
    return(if (!anyNA(days)) days)
  }
  if (!has("\\d{4}-\\d\\d?") && !has("\\d{4}-Q[1-4]") && !has("\\d{4}-W\\d\\d?")) return(NULL)
  year <- as.double(substr(names, 1, 4))
  part <- as.double(sub(".*\\D", "", names))
  if (has(".*Q.")) return(4 * year + part)
  if (!has(".*W.*") && all(part <= 12)) return(12 * year + part)
  # The first week of a year is the one with 4 January, and 5 January 1970 was a Monday.
  (as.double(as.Date(paste0(year, "-01-04"))) - 4) %/% 7 + part
}

# Whether a period is missing before the last of `names`: its gap is half as long again as the usual
# one, and longer than any among the `reference`'s periods.
skips_period <- function(names, reference) {
  places <- period_places(names)
  # Numbers such as 202412 jump at the turn of the year.
  if (length(places) < 2 || any(grepl("^\\d{5,}$", names))) return(FALSE)
  gap <- diff(tail(places, 2))
  known <- diff(period_places(reference))
  is_day <- grepl("^\\d{4}.\\d\\d.\\d\\d$", names[1])
  weekend <- is_day && gap == 3 && tail(places, 1) %% 7 == 4 && !any(places %% 7 %in% 2:3)
  usual <- c(known, head(diff(places), -1), if (!is_day && !grepl("^-?\\d+$", names[1])) 1)
  !weekend && isTRUE(gap > max(1.5 * median(usual), known))
}
