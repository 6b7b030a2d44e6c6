# Whether a table holds what a model needs, and whether the engine reads it as R does.

# `used` are the places of the encoder's columns that the SQL reads. The same scan serves the `kept`
# columns, whose counts of long numbers are returned.
check_db_predictors <- function(source, fit, used, kept, force) {
  dialect <- source$dialect
  encoder <- fit$encoder
  encoder$types[encoder$types == "ordered"] <- "category"
  variables <- encoder$variables %||% encoder$names
  check_has_columns(source$first, variables, "table")
  if (length(used) == 0) return(db_counts(source, list(long_tests(source, kept)))[[1]])
  # R's refusal of a column names it, and the engine's would not.
  first_encoded(source, encoder, unrounded_sql(source, variables))
  columns <- sql_columns(encoder, used, dialect)[used]
  present <- paste(vapply(columns, `[[`, "", "value"), "IS NOT NULL")
  known <- mapply(function(column, levels) {
    if (is.null(levels)) "1 = 1" else sql_in(column$value, column$levels[levels != rare_label])
  }, columns, encoder$levels[used])
  keys <- variables[variable_types(encoder)[variables] %in% "category"]
  counts <- db_counts(source, list(
    rows = "1 = 1", known = paste(present, "AND", known),
    unseen = paste(present, "AND NOT", known)[known != "1 = 1"],
    wild = wild_sql(fit, dialect), long = long_tests(source, c(keys, kept))
  ))
  inputs <- unrounded_sql(source, variables, counts$long[keys])
  check_same_reading(source, encoder, used, columns, inputs)
  none <- rep(NA, length(encoder$names))
  if (!force) {
    check_usable(encoder, replace(none, used, counts$known), counts$rows,
                 "Check the table, or set `force = TRUE` to score it as it is.")
  }
  unseen <- replace(none, used[known != "1 = 1"], counts$unseen)
  warn_unseen(encoder, replace(unseen, which(encoder$code_of > 0), 0), counts$rows)
  warn_wild(counts$wild)
  counts$long
}

# The first rows of the `inputs` as R encodes them, and then the engine's `values` on those rows.
first_encoded <- function(source, encoder, inputs, values = NULL) {
  found <- db_rows(source, c(inputs, values), "LIMIT 1000")
  rows <- found[seq_along(inputs)]
  if (source$dialect$name == "sqlite") rows <- with_sqlite_dates(rows, encoder)
  c(suppressWarnings(encode(encoder, rows, "table")), found[-seq_along(inputs)])
}

check_same_reading <- function(source, encoder, used, columns, inputs) {
  values <- vapply(columns, function(column) {
    if (is.null(column$levels)) column$value else sql_place(column, source$dialect, unseen = 0)
  }, "")
  # sparklyr counts a time's milliseconds twice. The engine has it right.
  slack <- source$dialect$name == "spark" & encoder$types[used] == "time"
  room <- max(1, source$dialect$most_columns - length(inputs))
  same <- unlist(lapply(split(seq_along(used), (seq_along(used) - 1) %/% room), function(k) {
    found <- first_encoded(source, encoder, inputs, values[k])
    mapply(function(r, sql, slack) {
      all(is.na(r) == is.na(sql), r == sql | abs(sql / r - 1) < 1e-12 | abs(sql - r) < slack,
          na.rm = TRUE)
    }, found[used[k]], lapply(tail(found, length(k)), as.double), slack[k])
  }))
  if (!all(same)) {
    abort("The engine reads ", listed(backticked(encoder$names[used][!same])), " otherwise than R ",
          "does. Convert the column in a view, or compute the term as a column and fit on that.")
  }
}

# SQLite has no types for dates and times, so its driver gives numbers or text.
with_sqlite_dates <- function(rows, encoder) {
  types <- variable_types(encoder)
  for (j in which(vapply(encoder$levels, function(x) !all(is.na(iso_days(x))), NA))) {
    term <- without_factor(encoder_term(encoder, j))
    if (is.name(term) && is.numeric(rows[[symbol_names(term)]])) types[symbol_names(term)] <- "date"
  }
  for (name in intersect(names(types)[types %in% c("date", "time")], names(rows))) {
    x <- rows[[name]]
    if (is.object(x)) next
    if (is.character(x)) x <- chartr("T", " ", x)
    convert <- if (types[[name]] == "date") as.Date else as.POSIXct
    rows[[name]] <- with_context(convert(x, tz = "UTC", origin = "1970-01-01"),
                                 "Cannot read `", name, "` as ", type_nouns[[types[[name]]]])
  }
  rows
}
