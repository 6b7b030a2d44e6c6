# Dates and times in text, read by strptime(). A time with no zone is in UTC.

# The day, and the clock if there is one. M stands for the name of a month.
date_pattern <- "(?i)^((?:\\d{1,4}|M)[-/. ]+(?:\\d\\d?|M)[-/., ]+\\d{1,4})(?:[T, ]+(\\d+:.+))?$" |>
  gsub(pattern = "M", replacement = paste0("(?:", paste(month.abb, collapse = "|"), ")[a-z]*"))

day_formats <- c("%Y-%m-%d", "%d-%b-%Y", "%b-%d-%Y", "%Y-%b-%d", "%d-%m-%Y", "%m-%d-%Y")
short_day_formats <- c("%d-%b-%y", "%b-%d-%y", "%d-%m-%y", "%m-%d-%y", "%y-%m-%d")
clock_formats <- c("%H:%M:%OS", "%H:%M", "%I:%M:%OS %p", "%I:%M %p", "%H:%M:%OS%z", "%H:%M%z")

# 4.10.12 and 17.4.1 are versions.
is_day_text <- function(text, given) {
  version <- grepl("^(\\d[.]\\d+[.]\\d?|\\d\\d[.]\\d+[.])\\d$", text)
  dated <- grepl(date_pattern, text, perl = TRUE) & !version
  if (is.null(given)) dated else dated | !is.na(text_seconds(text, given))
}

# The closing mark stops strptime() from passing over text that is left.
text_seconds <- function(text, format) {
  as.double(as.POSIXct(suppressWarnings(strptime(paste0(text, "|"), paste0(format, "|"), "UTC"))))
}

clock_seconds <- function(text) {
  text <- sub(" ?(Z|UTC|GMT)$", "", replace(text, text == "", "0:00"), perl = TRUE)
  text <- sub("([-+]\\d\\d)$", "\\100", sub("([-+]\\d\\d):", "\\1", text, perl = TRUE), perl = TRUE)
  seconds <- rep(NA_real_, length(text))
  for (format in paste("%F", clock_formats)) {
    seconds[is.na(seconds)] <- text_seconds(paste("1970-01-01", text[is.na(seconds)]), format)
  }
  seconds
}

# The format that reads the most days. Two that read them all must agree.
parse_days <- function(text, given, place) {
  dashed <- function(text) gsub("[-/., ]+", "-", text)
  days <- dashed(text)
  long <- grepl("\\d{4}", days)
  formats <- if (any(long)) day_formats else short_day_formats
  if (!is.null(given)) formats <- c(dashed(sub("[T ]%[HIRT].*", "", given)), day_formats[1:4])
  readings <- lapply(formats, function(format) {
    text_seconds(replace(days, long != grepl("%[YF]", format), NA), format)
  })
  failures <- vapply(readings, function(seconds) sum(is.na(seconds)), 0)
  if (is.null(given) && length(unique(readings[failures == 0])) > 1) {
    mark <- sub("^\\d+(.).*", "\\1", text[1])
    abort(place(text[1]), ", and its dates can be read in more than one way. Give --date-format ",
          paste(shQuote(chartr("-", mark, formats[failures == 0]), "sh"), collapse = " or "), ".")
  }
  seconds <- readings[[which.min(failures)]]
  if (!any(long) && !anyNA(seconds)) {
    message(place(text[which.max(seconds)]), ", read as ", .Date(max(seconds) / 86400), ".")
  }
  seconds
}

# Dates, or times if any has a clock, with NA for what is neither.
parse_dates <- function(text, table, place) {
  given <- table$date_format
  fits <- !is.null(given) && all(grepl("\\d{4}", text) == grepl("%[YF]", given))
  seconds <- if (fits) text_seconds(text, given) else NA
  timed <- !anyNA(seconds) && grepl("%[HIRT]", given)
  if (anyNA(seconds)) {
    day <- sub(date_pattern, "\\1", text, perl = TRUE)
    clock <- sub(date_pattern, "\\2", text, perl = TRUE)
    timed <- any(clock != "" & clock != text)
    days <- parse_days(unique(day), given, function(value) place(text[match(value, day)]))
    clocks <- clock_seconds(unique(clock))
    seconds <- days[match(day, unique(day))] + clocks[match(clock, unique(clock))]
  }
  if (timed) .POSIXct(seconds, "UTC") else .Date(seconds / 86400)
}
