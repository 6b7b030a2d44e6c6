# Dates and times in text, read by strptime().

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

# Seconds by the format that reads the most. Unless the user gave one, all that fit must agree.
format_seconds <- function(text, formats, table, place) {
  readings <- lapply(formats, text_seconds, text = text)
  failures <- vapply(readings, function(seconds) sum(is.na(seconds)), 0)
  if (is.null(table$date_format) && length(unique(readings[failures == 0])) > 1) {
    choices <- chartr("-", sub("^\\d+(.).*", "\\1", names(text)[1]), formats[failures == 0])
    abort(place(1), ", and its dates can be read in more than one way. Give --date-format ",
          paste(shQuote(choices, "sh"), collapse = " or "), ".")
  }
  best <- which.min(failures)
  if (failures[best] > 0 || !grepl("%[yD]", formats[best])) return(readings[[best]])
  in_last_century(readings[[best]], table, place)
}

# Years of two digits lie in the hundred that end with --last-year, or else with this year.
# strptime() reads 68 as 2068, and a year to come may as well be a century back. So may a birth in
# the last ten years, since people live to 110.
in_last_century <- function(seconds, table, place) {
  time <- as.POSIXlt(.POSIXct(seconds, "UTC"))
  year <- max(time$year) + 1900
  last <- table$last_year %||% as.integer(format(Sys.Date(), "%Y"))
  if (is.null(table$last_year) && year > last - 10) {
    doubt <- paste0(place(which.max(time$year)), ", which may be in ", year - 100, " or in ", year)
    births <- grepl("(?i)bi?rth|(?<![a-z])(dob|born)(?![a-z])", table$column, perl = TRUE)
    remedy <- paste0("the latest year that is meant, as in --last-year ", min(last, year - 1), ".")
    if (births || year > last) abort(doubt, ". Give ", remedy)
    message(doubt, ", and is read as the later. Otherwise give ", remedy)
  }
  time$year <- last - 1900L - (last - 1900L - time$year) %% 100L
  as.double(as.POSIXct(time))
}

# Dates, or times if any has a clock, with NA for what is neither. Without an offset, a time is
# in `zone`.
parse_dates <- function(text, zone, table, place) {
  given <- table$date_format
  seconds <- if (is.null(given)) NA else format_seconds(text, given, table, \(k) place(text[k]))
  if (anyNA(seconds)) {
    dashed <- function(text) gsub("(?i)((?<=sep)t)?[-/., ]+", "-", text, perl = TRUE)
    formats <- day_formats
    if (!is.null(given)) formats <- c(dashed(sub("[T ]%[HIRT].*", "", given)), day_formats[1:4])
    day <- sub(date_pattern, "\\1", text, perl = TRUE)
    days <- unique(day)
    seconds <- format_seconds(setNames(dashed(days), days), formats, table,
                              \(k) place(text[match(days[k], day)]))[match(day, days)] +
      by_value(sub(date_pattern, "\\2", text, perl = TRUE), clock_seconds)
  }
  seconds <- unname(seconds)
  timed <- any(grepl(":", text, fixed = TRUE), seconds %% 86400 != 0, na.rm = TRUE)
  if (!timed) return(.Date(seconds / 86400))
  local <- !grepl("(:\\d\\d[.\\d]* ?[-+][\\d:]+|Z|UTC|GMT)$", text, perl = TRUE)
  if (!any(grepl("%z", given))) seconds[local] <- local_times(.POSIXct(seconds[local]), zone)
  .POSIXct(seconds, zone)
}

# Dates, or times that were read as UTC for want of a zone, as the same clock in `zone`.
local_times <- function(times, zone) {
  seconds <- as.double(as.POSIXct(times))
  if (zone == "UTC") return(.POSIXct(seconds, zone))
  clock <- as.POSIXlt(.POSIXct(seconds, "UTC"))
  clock$isdst[] <- -1L
  as.POSIXct(clock, zone)
}
