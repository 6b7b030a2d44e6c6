# Hashes of the content of rows.

# A whole number below 2^53 for each row of a list of columns. Rows with the same values in the same
# columns have the same hash, whatever holds the values: 4, 4L, "4" and factor(4) are one value, as
# are TRUE, "true" and 1. The names of the columns play no part, but their order does.
# Numbers may first be `rounded` to 32-bit floats.
row_hashes <- function(columns, rounded = FALSE) {
  keys <- lapply(unname(columns), value_keys)
  .Call(C_row_hashes, list(columns = keys, rows = max(lengths(keys), 0), rounded = rounded))
}

# A double that stands for each value.
value_keys <- function(column) {
  if (is_bare_number(column)) return(as.double(column))
  if (is_labelled(column)) column <- bare_codes(column)
  column <- long_digits(column)
  if (is.factor(column)) return(text_keys(levels(column))[column])
  if (is.character(column)) by_value(column, text_keys) else encode_number(column, "")
}

# Text is a number only if it is how that number is written, since "007" and "7" are two codes.
text_keys <- function(text) {
  text <- composed(text)
  keys <- .Call(C_row_hashes, list(columns = list(text), rows = length(text)))
  at <- grep("^-?[0-9]", text, useBytes = TRUE)
  numbers <- suppressWarnings(as.double(valid_utf8(text[at])))
  same <- which(category_text(numbers) == text[at] & abs(numbers) < 2^53)
  keys[at[same]] <- numbers[same]
  flags <- as.logical(text)
  spelt <- !is.na(flags) & nchar(text, "bytes") > 1 | is.na(text)
  replace(keys, spelt, flags[spelt])
}
