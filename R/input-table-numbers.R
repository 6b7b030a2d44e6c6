# Numbers in text. as.double() reads them, once a pattern has shown that they are nothing else.

is_number_text <- function(text, dec) {
  pattern <- "^[-+]?((\\d+[%1$s]?\\d*|[%1$s]\\d+)(e[-+]?\\d+)?|inf|infinity|nan)$"
  grepl(sprintf(pattern, dec), text, ignore.case = TRUE, perl = TRUE)
}

# Digits that a double would not give back: 007, or too many of them.
is_code_text <- function(text) grepl("^[-+]?(0\\d+|\\d{16,})$", text, perl = TRUE)

other_mark <- function(dec) setdiff(c(".", ","), dec)

# Plain digits for $5, (17), 17- and 1 234.5, and NA for what is no number.
plain_digits <- function(text, dec) {
  text <- gsub("[\u2212\uff0d]", "-", chartr("\uff10-\uff19\uff0c\uff0e", "0-9,.", text))
  text <- sub("^[-+(]?\\K\\p{Sc}\\h?|\\h?\\p{Sc}(?=\\)?$)", "", text, perl = TRUE)
  text <- sub("^\\((.*)\\)$|^(.*)-$", "-\\1\\2", text, perl = TRUE)
  mark <- sprintf("[%s'\u2019\\h]", other_mark(dec))
  grouped <- sprintf("^[-+]?[1-9]\\d{0,2}(%s)(\\d{2,3}\\1)*\\d{3}([%s]\\d*)?$", mark, dec)
  text <- ifelse(grepl(grouped, text, perl = TRUE), gsub(mark, "", text, perl = TRUE), text)
  replace(chartr(dec, ".", text), !is_number_text(text, dec), NA)
}

# NA for a value in another currency than the first. Long whole numbers stay exact.
parse_numbers <- function(text, table, place) {
  digits <- plain_digits(text, table$dec)
  currency <- gsub("\\P{Sc}", "", text, perl = TRUE)
  digits[!currency %in% c("", head(currency[currency != ""], 1))] <- NA
  # 2,679 has thousands if it stands with 950, or has a sign of currency.
  comma <- grep(",", text, fixed = TRUE, value = TRUE)
  if (table$dec_assumed && length(comma) > 0 && !anyNA(c(digits, plain_digits(text, ","))) &&
        !any(grepl("^-?\\d{3}$|\\p{Sc}", text, perl = TRUE))) {
    abort_unsure_mark(place(comma[1]))
  }
  size <- max(0, abs(as.double(digits)), na.rm = TRUE)
  if (size < 2^53 || size >= 2^63 || any(grepl("[^-0-9]", digits))) return(as.double(digits))
  need_package("bit64", "A column of long whole numbers")
  bit64::as.integer64(digits)
}

# The fewest digits, from 15, that give each number back.
exact_digits <- function(numbers) {
  text <- category_text(numbers)
  for (format in c("%.16g", "%.17g")) {
    short <- which(as.double(text) != numbers)
    text[short] <- sprintf(format, numbers[short])
  }
  text
}
