# The one rule for setting a column of one table beside its namesake in others.

kind_nouns <- c(number = "numbers", logical = "numbers", ordered = "text", category = "text",
                date = "dates", time = "times", duration = "time differences")

# Columns of one kind can be compared, however they are stored.
column_kind <- function(column, name = "") kind_nouns[[predictor_type(column, name)]]

is_all_missing <- function(column) anyNA(column) && all(is.na(column))

is_one_kind <- function(columns, name = "") {
  length(unique(vapply(columns, column_kind, "", name))) == 1
}

# A list of columns, stored alike if they are of one kind. A column that is wholly missing, as
# read.csv() gives it, has no kind of its own.
alike_columns <- function(columns, name) {
  if (all(vapply(columns, is_bare_number, NA))) return(columns)
  columns <- without_value_labels(columns)
  types <- vapply(columns, predictor_type, "", name)
  blank <- vapply(columns, is_all_missing, NA)
  model <- which.min(blank)
  for (k in which(blank & types != types[model])) {
    columns[[k]] <- take(columns[[model]], rep(NA_integer_, length(columns[[k]])))
  }
  if (!is_one_kind(columns, name)) return(columns)
  if (kind_nouns[[types[model]]] == "text") return(alike_categories(columns))
  storage <- lapply(columns, function(x) list(score_type(x), attr(x, "units")))
  if (length(unique(storage)) == 1 || types[model] %in% c("date", "time")) return(columns)
  numbers <- lapply(columns, encode_number, name)
  if (types[model] == "duration") lapply(numbers, .difftime, "secs") else numbers
}

# A labelled column is its labels beside other categories, and its codes beside numbers.
without_value_labels <- function(columns) {
  filled <- Filter(Negate(is_all_missing), columns)
  words <- in_every(filled, function(x) is_coded(x) || is.factor(x) || is.character(x))
  lapply(columns, function(x) plain_values(x, labels = words && is_coded(x)))
}

# An order is kept if it holds every value of every table.
alike_categories <- function(columns) {
  if (!any(vapply(columns, is.factor, NA))) return(columns)
  texts <- lapply(columns, as.character)
  values <- unique(unlist(lapply(texts, unique), use.names = FALSE))
  for (column in Filter(is.ordered, columns)) {
    if (all(values %in% c(levels(column), NA))) {
      return(lapply(texts, factor, levels(column), ordered = TRUE))
    }
  }
  lapply(texts, factor, values[order(as_utf8(values), method = "radix")])
}

# The columns end to end. The list's names are those of the tables.
joined_columns <- function(columns, name) {
  columns <- alike_columns(columns, name)
  if (!is_one_kind(columns, name)) {
    nouns <- type_nouns[vapply(columns, predictor_type, "", name)]
    other <- match(FALSE, vapply(columns, column_kind, "") == column_kind(columns[[1]]))
    abort("`", name, "` has ", nouns[[1]], " in `", names(columns)[1], "` but ", nouns[[other]],
          " in `", names(columns)[other], "`. Convert one of them.")
  }
  if (!inherits(columns[[1]], "integer64")) return(unname(do.call(c, unname(columns))))
  structure(unlist(lapply(columns, unclass), use.names = FALSE), class = "integer64")
}

table_form <- function(x) {
  if (is.matrix(x)) return("matrix")
  if (is.list(x) && !inherits(x, "POSIXlt")) "data frame" else "vector"
}

# One of several tables, as a named list of columns.
sample_columns <- function(x, name) {
  note_unused_groups(x, name)
  columns <- as_columns(x, name)
  if (table_form(x) == "vector") names(columns) <- "value"
  check_unique_names(names(columns), names(columns), name)
  if (any(lengths(columns) != length(columns[[1]]))) {
    abort("The columns of `", name, "` must be equally long.")
  }
  if (length(columns[[1]]) == 0) abort("`", name, "` has no rows. Each sample needs at least one.")
  columns
}
