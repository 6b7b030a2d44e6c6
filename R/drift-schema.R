# Which columns of two tables can be compared, and why the others cannot; and which rows.

# The columns that `settings` names must be in some of `tables`, of which the reference is first.
check_named_columns <- function(tables, settings) {
  for (argument in c("ignore", "keep", "cluster", "weights", "label", "score", "segment")) {
    among <- if (argument %in% c("label", "score")) tables[1] else tables
    absent <- setdiff(settings[[argument]], unlist(lapply(among, names)))
    if (length(absent) == 0) next
    abort("`", argument, "` names ", listed(backticked(absent)), ", which is ",
          c("not in the reference", "in neither table")[length(among)], ". Check the spelling.")
  }
}

# The raw `tables`; the columns to compare, `paired`; of those the `rows` to test, with the columns
# of the design; the `schema` changes; and the columns `set_aside`. `aside` has reasons to leave
# out more columns, by their names.
new_comparison <- function(tables, settings, aside = character()) {
  roles <- c(settings$cluster, settings$weights)
  # Where one table has weights, the other's rows count alike.
  tables <- lapply(tables, function(table) {
    replace(table, setdiff(settings$weights, names(table)), list(rep(1, row_count(table))))
  })
  keys <- if (!is.null(settings$key)) Map(key_hashes, tables, list(settings$key), names(tables))
  aside[setdiff(settings$key, roles)] <- "key"
  aside[setdiff(settings$ignore, roles)] <- "ignored"
  aside[settings$label] <- "label"
  columns <- lapply(tables, without, names(aside))
  # A column of no usable type is an error, even where the other table lacks it.
  for (own in columns) Map(predictor_type, own, names(own))
  shared <- intersect(names(columns$reference), names(columns$current))
  pairs <- Map(column_pair, columns$reference[shared], columns$current[shared], shared)
  retyped <- !vapply(pairs, is_one_kind, NA)
  schema <- rbind(
    schema_rows(setdiff(names(columns$reference), shared), "removed", "only in the reference"),
    schema_rows(setdiff(names(columns$current), shared), "added", "only in the current table"),
    schema_rows(shared[retyped], "type", vapply(pairs[retyped], format_type_change, ""))
  )
  suspects <- setdiff(shared[!retyped], c(settings$keep, roles))
  aside <- c(na.omit(unlist(Map(identifier_reason, pairs[suspects], suspects))), aside)
  pairs <- without(pairs[!retyped], names(aside))
  if (!all(roles %in% names(pairs))) {
    abort("The `cluster` column `", settings$cluster, "` must be in both tables, with one type.")
  }
  if (length(pairs) == 0 && nrow(schema) == 0) {
    abort("No column is left to compare: ",
          listed(paste0(backticked(names(aside)), " (", aside, ")")),
          ". To compare one that looks like an identifier, name it in `keep`.")
  }
  rows <- lapply(c(reference = 1, current = 2), function(k) lapply(pairs, `[[`, k))
  list(tables = tables, paired = lapply(rows, without, roles), schema = schema,
       rows = if (is.null(keys)) rows else changed_rows(rows, keys),
       set_aside = data.frame(column = as.character(names(aside)), reason = unname(aside)))
}

schema_rows <- function(columns, change, detail) {
  list2DF(lapply(list(column = as.character(columns), change = change, detail = detail), rep_len,
                 length(columns)))
}

# A column of each table in one form, where they are of one kind. Missing values have no kind.
column_pair <- function(old, new, name) {
  pair <- alike_columns(lapply(list(old, new), plain_column, name), name)
  if (in_every(pair, is.ordered)) return(pair)
  if (in_every(list(old, new), inherits, "integer64") && !in_every(pair, is.double)) {
    return(lapply(list(old, new), as.character))
  }
  lapply(pair, function(column) if (is.factor(column)) as.character(column) else column)
}

# Text files hold 15 digits, and readers differ in the last bit. A test would find either, in a
# column with ties.
plain_column <- function(column, name) {
  column <- long_digits(plain_values(column, is_coded(column)))
  type <- predictor_type(column, name)
  if (type == "duration") return(.difftime(encode_number(column, name), "secs"))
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
    abort("The key ", listed(backticked(key)), " is not in both tables, or has missing values.")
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
