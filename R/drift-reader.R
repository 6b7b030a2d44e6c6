# What reports and monitors ask of a table, in memory or in a database. A reader is a list of
#   rows, whole                the number of rows, and whether all of them are in memory
#   sample(size)               a named list of columns, with at most `size` rows drawn at random
#   counts(binnings, weights)  unless `whole`: bin_counts() of each column that `binnings` names,
#                              over all rows; `weights` is NULL or the name of a column
#   distinct(column)           its values, with times as dates
#   among(column, values)      the reader of the rows that have one of those values

table_reader <- function(table, name) UseMethod("table_reader")

#' @export
table_reader.default <- function(table, name) {
  columns <- sample_columns(table, name)
  columns_reader(setNames(columns, composed(names(columns))))
}

columns_reader <- function(columns) {
  rows <- length(columns[[1]])
  days <- function(column) {
    values <- columns[[column]]
    if (inherits(values, "POSIXt")) as.Date(as.POSIXlt(values)) else values
  }
  list(
    rows = rows, whole = TRUE,
    sample = function(size) {
      if (size >= rows) columns else take(columns, sort(sample.int(rows, size)))
    },
    distinct = function(column) unique(days(column)),
    among = function(column, values) columns_reader(take(columns, which(days(column) %in% values)))
  )
}

row_count <- function(columns) if (length(columns) == 0) 0L else length(columns[[1]])

row_counts <- function(tables) vapply(tables, row_count, 0L, USE.NAMES = FALSE)

without <- function(x, names) x[setdiff(names(x), names)]

is_text <- function(column) is.character(column) || is.factor(column)
