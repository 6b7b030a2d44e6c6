# Two tables read with the same types, so that how a file was saved does not pass for drift.

# Codes such as 007 and 120 are text in one file and may pass for numbers in the other.
read_alike <- function(tables, as_text, unchecked) {
  first <- parsed_columns(read_whole(tables[[1]], as_text), tables[[1]], except = unchecked)
  second <- read_whole(tables[[2]], as_text)
  codes <- if (!isTRUE(tables[[2]]$typed)) names(Filter(function(x) has_digits(x, all), second))
  first <- with_codes(first, codes, tables[[1]], as_text)
  second <- read_like(tables[[2]], first, as_text, unchecked, second)
  list(typed_as_in(first, second, tables[[1]], unchecked), second)
}

# A table with the types of the data frame `reference`. A column that does not fit stays as it is,
# for the report to name as a change of schema.
read_like <- function(table, reference, as_text, unchecked, frame = read_whole(table, as_text)) {
  codes <- names(Filter(function(x) has_digits(x, any), reference))
  typed_as_in(with_codes(frame, codes, table, as_text), reference, table, unchecked)
}

is_text_column <- function(column) is.character(column) || is.factor(column)

has_digits <- function(column, how_many) {
  is_text_column(column) && how_many(grepl("^[-+]?[0-9]+$", na.omit(unique(column))))
}

with_codes <- function(frame, codes, table, as_text) {
  again <- intersect(codes, names(Filter(Negate(is_text_column), frame)))
  if (length(again) == 0 || isTRUE(table$typed)) return(frame)
  replace(frame, again, suppressMessages(read_whole(table, c(as_text, again)))[again])
}

typed_as_in <- function(frame, reference, table, unchecked) {
  if (isTRUE(table$typed)) return(frame)
  for (name in setdiff(intersect(names(frame), names(reference)), unchecked)) {
    type <- column_type(reference[[name]])
    if (!type %in% c("number", "logical", "date", "time")) next
    frame[[name]] <- tryCatch(column_as(plain_values(frame[[name]]), name, table, type),
                              rocrank_stray = function(problem) frame[[name]])
  }
  frame
}
