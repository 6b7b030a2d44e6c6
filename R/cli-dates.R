# Dates and times in text, read by strptime(). A time with no zone is in UTC.

# The day, and the clock if there is one. M stands for the name of a month.
date_pattern <- "(?i)^((?:\\d{1,4}|M)[-/. ]+(?:\\d\\d?|M)[-/., ]+\\d{1,4})(?:[T, ]+(\\d+:.+))?$" |>
  gsub(pattern = "M", replacement = paste0("(?:", paste(month.abb, collapse = "|"), ")[a-z]*"))

day_formats <- c("%Y-%m-%d", "%d-%b-%Y", "%b-%d-%Y", "%Y-%b-%d", "%d-%m-%Y", "%m-%d-%Y",
                 "%d-%b-%y", "%b-%d-%y", "%d-%m-%y", "%m-%d-%y", "%y-%m-%d")
clock_formats <- c("%H:%M:%OS", "%H:%M", "%I:%M:%OS %p", "%I:%M %p", "%H:%M:%OS%z", "%H:%M%z")

# 4.10.12 and 17.4.1 are versions.
is_day_text <- function(text, given) {
  version <- grepl("^(\\d[.]\\d+[.]\\d?|\\d\\d[.]\\d+[.])\\d$", text)
  (grepl(date_pattern, text, perl = TRUE) & !version) | !is.na(text_seconds(text, given %||% "%F"))
}

# strptime() would pass over text that is left, but for the closing mark, and take 15 for a year.
text_seconds <- function(text, format) {
  time <- suppressWarnings(strptime(paste0(text, "|"), paste0(format, "|"), "UTC"))
  replace(as.double(as.POSIXct(time)), time$year < -900 & !grepl("0\\d{3}", text), NA)
}

clock_seconds <- function(text) {
  text <- sub(" ?(Z|UTC|GMT)$", "", replace(text, text == "", "0:00"), perl = TRUE)
  text <- sub("([-+]\\d\\d)$", "\\100", sub("([-+]\\d\\d):", "\\1", text, perl = TRUE), perl = TRUE)
  readings <- lapply(paste("%F", clock_formats), text_seconds, text = paste("1970-01-01", text))
  do.call(pmin, c(readings, na.rm = TRUE))
}

# The format that reads the most days. Two that read them all must agree.
parse_days <- function(text, given, place) {
  dashed <- function(text) gsub("(?i)((?<=sep)t)?[-/., ]+", "-", text, perl = TRUE)
  formats <- day_formats
  if (!is.null(given)) formats <- c(dashed(sub("[T ]%[HIRT].*", "", given)), day_formats[1:4])
  readings <- lapply(formats, text_seconds, text = dashed(text))
  failures <- vapply(readings, function(seconds) sum(is.na(seconds)), 0)
  if (is.null(given) && length(unique(readings[failures == 0])) > 1) {
    choices <- chartr("-", sub("^\\d+(.).*", "\\1", text[1]), formats[failures == 0])
    abort(place(text[1]), ", and its dates can be read in more than one way. Give --date-format ",
          paste(shQuote(choices, "sh"), collapse = " or "), ".")
  }
  seconds <- readings[[which.min(failures)]]
  if (!any(grepl("\\d{4}", text)) && !anyNA(seconds)) {
    message(place(text[which.max(seconds)]), ", read as ", .Date(max(seconds) / 86400), ".")
  }
  seconds
}

# Dates, or times if any has a clock, with NA for what is neither.
parse_dates <- function(text, table, place) {
  given <- table$date_format
  seconds <- if (is.null(given)) NA else text_seconds(text, given)
  if (anyNA(seconds)) {
    day <- sub(date_pattern, "\\1", text, perl = TRUE)
    days <- by_value(day, parse_days, given, function(value) place(text[match(value, day)]))
    seconds <- days + by_value(sub(date_pattern, "\\2", text, perl = TRUE), clock_seconds)
  }
  timed <- any(grepl(":", text, fixed = TRUE), seconds %% 86400 != 0, na.rm = TRUE)
  if (timed) .POSIXct(seconds, "UTC") else .Date(seconds / 86400)
}
