# A value means the same in any container: with value labels or without, and in either of Unicode's
# spellings of an accented letter.

is_labelled <- function(x) inherits(x, "haven_labelled")

# What SPSS declares missing becomes NA. The class stays, for a term such as haven::as_factor(x).
without_declared_missing <- function(x) {
  if (!inherits(x, "haven_labelled_spss")) return(x)
  codes <- unclass(x)
  codes[is_declared_missing(codes, attributes(x))] <- NA
  `oldClass<-`(codes, oldClass(x))
}

is_declared_missing <- function(codes, attributes) {
  range <- attributes$na_range %||% c(NA, NA)
  codes %in% attributes$na_values | (codes >= range[1] & codes <= range[2]) %in% TRUE
}

bare_codes <- function(x) as.vector(unclass(without_declared_missing(x)))

# Whether each value has a label. An amount with a label for 99 alone is still an amount.
is_coded <- function(x) {
  labels <- if (is_labelled(x)) attr(x, "labels")
  length(labels) > 0 && all(bare_codes(x) %in% c(NA, labels))
}

# A factor of the value labels, in the order of the codes. The codes are the names of its levels,
# and one with no label of its own stands for itself.
labelled_factor <- function(x) {
  values <- bare_codes(x)
  codes <- sort(unique(values), method = "radix")
  labels <- attr(x, "labels")
  levels <- as.character(names(labels))[match(codes, labels)]
  text <- category_text(codes)
  shared <- !is.na(levels) & levels %in% c(levels[duplicated(levels)], text[is.na(levels)])
  levels[shared] <- paste0(levels[shared], " (", text[shared], ")")
  levels[is.na(levels)] <- text[is.na(levels)]
  structure(match(values, codes), levels = setNames(levels, text), class = "factor")
}

# What a table holds for each level.
level_values <- function(levels) names(levels) %||% levels

# Combining accents, Hangul letters and the voicing marks of kana, as macOS stores them.
decomposed_letters <- "[\u0300-\u036f\u1100-\u11ff\u3099\u309a]"

# Unicode's normal form C.
composed <- function(text) {
  text <- as_utf8(text)
  at <- which(grepl("[^ -~]", text, useBytes = TRUE) & validUTF8(text))
  at <- at[grepl(decomposed_letters, text[at], perl = TRUE)]
  if (length(at) == 0) return(text)
  need_package("utf8", "Text whose accents are stored apart from their letters")
  replace(text, at, utf8::utf8_normalize(text[at]))
}

trim_spaces <- function(text) trimws(text, whitespace = "[\\h\\v]")

plain_spaces <- function(text) gsub("[\u00a0\u202f]", " ", trim_spaces(text), perl = TRUE)

# f(x), computed once for each distinct value.
by_value <- function(x, f, ...) {
  distinct <- unique(x)
  f(distinct, ...)[match(x, distinct)]
}

# The names of some symbols, in UTF-8. Where the locale lacks a letter, a symbol has <U+00E9> for
# it.
symbol_names <- function(symbols) {
  names <- as_utf8(as.character(symbols))
  for (k in grep("<U+", names, fixed = TRUE, useBytes = TRUE)) {
    for (code in regmatches(names[k], gregexpr("<U\\+[0-9A-F]{4,8}>", names[k]))[[1]]) {
      letter <- intToUtf8(strtoi(substr(code, 4, nchar(code) - 1), 16))
      names[k] <- sub(code, letter, names[k], fixed = TRUE)
    }
  }
  names
}

as_symbol <- function(name) suppressWarnings(as.name(name))

# Names, with those that are among `wanted` but for their accents spelt as they are there.
spelt_as <- function(names, wanted) {
  absent <- wanted[!wanted %in% names]
  if (length(absent) == 0 || is.null(names)) return(names)
  at <- match(composed(names), composed(symbol_names(absent)))
  replace(names, !is.na(at), absent[at[!is.na(at)]])
}

# A column without value labels, or with `labels` a factor of them; and its text composed.
plain_values <- function(x, labels = FALSE) {
  if (is_labelled(x)) x <- if (labels) labelled_factor(x) else bare_codes(x)
  if (!is.factor(x) && !is.character(x)) return(x)
  spellings <- if (is.factor(x)) levels(x) else unique(as.vector(x))
  values <- composed(spellings)
  if (identical(values, spellings)) return(x)
  if (is.character(x)) return(replace(x, TRUE, values[match(x, spellings)]))
  structure(match(values, unique(values))[x], levels = values[!duplicated(values)],
            class = oldClass(x))
}

# 64-bit whole numbers as doubles, or as digits if any is too long. match() would compare their bits
# as doubles, in which NA is 0 and all negative numbers are NaN.
long_digits <- function(column) {
  if (!inherits(column, "integer64")) return(column)
  need_package("bit64", "A column of 64-bit whole numbers")
  numbers <- suppressWarnings(as.double(column))
  if (any(abs(numbers) >= 2^53, na.rm = TRUE)) as.character(column) else numbers
}

# Values as a file would hold them: whole numbers have no exponent, and options change nothing.
category_text <- function(column) {
  if (!is_plain_double(column)) return(as.character(column))
  whole <- column == trunc(column) & abs(column) <= 2^53
  text <- sprintf(c("%.15g", "%.0f")[whole %in% TRUE + 1], column + 0)
  replace(text, is.na(column) & !is.nan(column), NA)
}

# As tabulate(), with a weight a row or NULL.
weighted_counts <- function(bins, count, weights) {
  if (is.null(weights)) return(as.double(tabulate(bins, count)))
  sum_by_code(weights[!is.na(bins)], bins[!is.na(bins)], count)
}

clamped <- function(x, low, high) pmin.int(pmax.int(x, low), high)
