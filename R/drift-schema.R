# Which columns of two tables can be compared, and why the others cannot; and which rows.

column_arguments <- c("ignore", "key", "keep", "cluster", "weights", "label", "score", "segment")

# The columns that `settings` names must be in some of `tables`, of which the reference is first.
check_named_columns <- function(tables, settings) {
  names <- lapply(tables, names)
  for (argument in column_arguments) {
    known <- switch(argument, key = Reduce(intersect, names), label = , score = names[[1]],
                    unlist(names))
    absent <- setdiff(settings[[argument]], known)
    if (length(absent) == 0) next
    where <- if (argument == "key") "is not in both tables" else "is in neither table"
    if (argument %in% c("label", "score") || length(tables) == 1) where <- "is not in the reference"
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
  text <- if (kinds[2] == "text") common_text(pair[[2]])
  odd <- text[is.na(suppressWarnings(as.double(text)))]
  paste0("was ", kinds[1], ", is now ", kinds[2],
         if (length(odd) > 0) paste0(" such as ", quoted(shortened(odd[1]))))
}

# A hash of each row's key. It may be salted, so that it matches no other table's.
key_hashes <- function(table, key, name, salt = 0) {
  if (!all(key %in% names(table)) || anyNA(table[key], recursive = TRUE)) {
    abort("The key ", listed(backticked(key)), " has missing values. Every row needs a key.")
  }
  hashes <- row_hashes(c(table[key], list(rep(salt, row_count(table)))))
  again <- anyDuplicated(hashes)
  if (again > 0) {
    abort("Rows ", match(hashes[again], hashes), " and ", again, " of the ", name, " table have ",
          "the same ", listed(backticked(key)), ". A key must name one row: add a column to it, ",
          "or drop the repeats.")
  }
  hashes
}

# Both `tables` without the rows that have the same values and the same of the `keys` in each.
changed_rows <- function(tables, keys) {
  hashes <- Map(function(table, key) row_hashes(c(table, list(key))), tables, keys)
  changed <- Map(function(own, other) which(!own %in% other), hashes, rev(hashes))
  # A table that has only grown has no changed rows to set against the new ones.
  few <- 2 * lengths(changed) < max(lengths(changed))
  replace(tables, !few, Map(take, tables, changed)[!few])
}
