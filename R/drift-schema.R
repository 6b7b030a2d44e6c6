# Which columns of two tables can be compared, and why the others cannot.

# The columns that `settings` names must be in some of `tables`, of which the reference is first.
check_named_columns <- function(tables, settings) {
  names <- lapply(tables, names)
  for (argument in c("ignore", "key", "keep", "cluster", "weights", "label")) {
    known <- switch(argument, key = Reduce(intersect, names), label = names[[1]], unlist(names))
    absent <- setdiff(settings[[argument]], known)
    if (length(absent) == 0) next
    where <- if (argument == "key") "is not in both tables" else "is in neither table"
    if (argument == "label" || length(tables) == 1) where <- "is not in the reference"
    abort("`", argument, "` names ", listed(backticked(absent)), ", which ", where,
          ". Check the spelling.")
  }
}

# The result has the `tables` with the columns to test, the `schema` changes and those `set_aside`.
# `aside` has the reasons to leave some columns out, by their names.
comparable_columns <- function(tables, aside, key, keep) {
  ignore <- names(aside)
  names <- lapply(tables, function(columns) setdiff(names(columns), ignore))
  # A column of no usable type is an error, even where the other table lacks it.
  for (k in 1:2) Map(predictor_type, tables[[k]][names[[k]]], names[[k]])
  shared <- setdiff(intersect(names$reference, names$current), key)
  pairs <- Map(column_pair, tables$reference[shared], tables$current[shared], shared)
  retyped <- vapply(pairs, function(pair) column_kind(pair[[1]]) != column_kind(pair[[2]]), NA)
  schema <- rbind(
    schema_rows(setdiff(names$reference, names$current), "removed", "only in the reference"),
    schema_rows(setdiff(names$current, names$reference), "added", "only in the current table"),
    schema_rows(shared[retyped], "type", vapply(pairs[retyped], format_type_change, ""))
  )
  suspects <- setdiff(shared[!retyped], keep)
  reasons <- na.omit(c(character(), unlist(Map(identifier_reason, pairs[suspects], suspects))))
  reasons[key] <- "key"
  reasons[ignore] <- aside
  tested <- setdiff(shared[!retyped], names(reasons))
  if (length(tested) == 0 && nrow(schema) == 0) {
    abort("No column is left to compare: ",
          listed(paste0(backticked(names(reasons)), " (", reasons, ")")),
          ". To compare one that looks like an identifier, name it in `keep`.")
  }
  list(tables = lapply(c(reference = 1, current = 2), function(k) lapply(pairs[tested], `[[`, k)),
       schema = schema,
       set_aside = data.frame(column = as.character(names(reasons)), reason = as.vector(reasons)))
}

schema_rows <- function(columns, change, detail) {
  data.frame(column = columns, change = rep_len(change, length(columns)),
             detail = rep_len(unname(detail), length(columns)))
}

# A column of each table in one form, where they are of one kind. Missing values have no kind.
column_pair <- function(old, new, name) {
  pair <- alike_columns(lapply(list(old, new), plain_column, name), name)
  if (in_every(pair, is.ordered)) return(pair)
  if (inherits(old, "integer64") && inherits(new, "integer64") && !in_every(pair, is.double)) {
    return(lapply(list(old, new), as.character))
  }
  lapply(pair, function(column) if (is.factor(column)) as.character(column) else column)
}

# Text files hold 15 digits, and readers differ in the last bit. A test would find either, in a
# column with ties. Whole numbers too long for a double are codes.
plain_column <- function(column, name) {
  column <- plain_values(column, is_coded(column))
  type <- predictor_type(column, name)
  if (type == "duration") return(.difftime(encode_number(column, name), "secs"))
  if (inherits(column, "integer64")) {
    need_package("bit64", paste0("The integer64 column `", name, "`"))
    values <- suppressWarnings(as.double(column))
    return(if (any(abs(values) >= 2^53, na.rm = TRUE)) as.character(column) else values)
  }
  if (type != "number" || is.integer(column)) return(column)
  values <- as.double(column)
  fraction <- which(values != trunc(values))
  replace(values, fraction, signif(values[fraction], 15))
}

format_type_change <- function(pair) {
  kinds <- vapply(pair, column_kind, "")
  text <- if (kinds[2] == "text") unique(na.omit(as.character(pair[[2]])))
  odd <- c(text[is.na(suppressWarnings(as.double(text)))], text)
  paste0("was ", kinds[1], ", is now ", kinds[2],
         if (length(odd) > 0) paste0(" such as ", quoted(shortened(odd[1]))))
}
