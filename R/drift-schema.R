# Which columns of two tables can be compared, and why the others cannot.

# Both tables as named lists of columns. `named` has the arguments that name some of them.
drift_tables <- function(reference, current, named) {
  tables <- list(reference = reference, current = current)
  tables <- Map(sample_columns, tables, names(tables))
  for (argument in names(named)) {
    wanted <- named[[argument]]
    if (!is.null(wanted) && (!is.character(wanted) || anyNA(wanted))) {
      abort("`", argument, "` must be names of columns, not ", describe(wanted), ".")
    }
    gather <- if (argument == "key") intersect else union
    absent <- setdiff(wanted, gather(names(tables[[1]]), names(tables[[2]])))
    if (length(absent) > 0) {
      abort("`", argument, "` names ", listed(backticked(absent)), ", which ",
            if (argument == "key") "is not in both tables" else "is in neither table",
            ". Check the spelling.")
    }
  }
  if (identical(named$key, character())) abort("`key` names no column. Use NULL for no key.")
  tables
}

# The result has the `tables` with the columns to test, the `schema` changes and those `set_aside`.
comparable_columns <- function(tables, ignore, key, keep) {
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
  reasons[ignore] <- "ignored"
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
  pair <- lapply(list(old, new), plain_column, name)
  blank <- vapply(pair, is_all_missing, NA)
  if (any(blank)) {
    k <- which.max(blank)
    pair[[k]] <- pair[[3 - k]][rep(NA_integer_, length(pair[[k]]))]
  }
  if (in_every(pair, is.ordered) && identical(levels(pair[[1]]), levels(pair[[2]]))) return(pair)
  if (inherits(old, "integer64") && inherits(new, "integer64") && !in_every(pair, is.double)) {
    return(lapply(list(old, new), as.character))
  }
  if (in_every(pair, is.logical)) return(pair)
  lapply(pair, function(column) {
    if (is.factor(column)) return(as.character(column))
    if (is.logical(column)) as.integer(column) else column
  })
}

# Text files hold 15 digits, and readers differ in the last bit. A test would find either, in a
# column with ties. Whole numbers too long for a double are codes.
plain_column <- function(column, name) {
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
