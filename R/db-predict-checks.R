# Whether a table holds what a model needs, and whether the engine reads it as R does.

checked_rows <- 1000

# `used` are the places of the encoder's columns that the SQL reads.
check_db_predictors <- function(source, fit, used, names) {
  encoder <- fit$encoder
  dialect <- source$dialect
  variables <- encoder$variables %||% encoder$names
  check_has_columns(setNames(nm = names), variables, "table")
  if (length(used) == 0) return(invisible())
  columns <- lapply(used, sql_column, encoder = encoder, dialect = dialect)
  values <- vapply(columns, function(column) {
    if (is.null(column$levels)) return(column$value)
    sql_lookup(column, seq_along(column$levels), dialect, unseen = 0)
  }, "")
  inputs <- sql_name(variables, dialect)
  first <- db_rows(source, inputs, source$from, "LIMIT 1")
  check_scanned_again(source, nrow(first) + db_aggregates(source, "COUNT(*)"))
  inputs <- decimal_sql(source, inputs, first)
  read <- function(more = NULL, where = NULL) {
    db_rows(source, c(inputs, more), source$from, where, "LIMIT", checked_rows)
  }
  encoded <- function(found) {
    rows <- setNames(found[seq_along(variables)], variables)
    if (dialect$name == "sqlite") rows <- with_sqlite_dates(rows, encoder)
    suppressWarnings(encode(encoder, rows, "table"))
  }
  # R's refusal of a column names it, and the engine's would not.
  encoded(read())
  # sparklyr counts a time's milliseconds twice. The engine has it right.
  slack <- dialect$name == "spark" & encoder$types[used] == "time"
  room <- max(1, dialect$most_columns - length(variables))
  same <- unlist(lapply(split(seq_along(used), (seq_along(used) - 1) %/% room), function(k) {
    found <- read(sql_double(values[k], dialect))
    mapply(is_same_reading, encoded(found)[used[k]], found[-seq_along(variables)], slack[k])
  }))
  if (!all(same)) {
    abort("The engine reads ", listed(backticked(encoder$names[used][!same])), " otherwise than R ",
          "does. Convert the column in a view, or compute the term as a column and fit on that.")
  }
  warn_db_unseen(source, encoder, used)
  if (inherits(fit, "rocrank_linear")) {
    far <- read(where = far_rows_sql(fit, used, values, dialect))
    if (nrow(far) > 0) warn_wild_values(fit, encoded(far))
  }
}

# The rows in which a linear model may meet a wild value. R then judges them.
far_rows_sql <- function(fit, used, values, dialect) {
  limits <- lapply(far_limits(fit$rule), function(limit) sql_number(limit[used], dialect))
  far <- paste(values, "<", limits$low, "OR", values, ">", limits$high)
  numbers <- !fit$encoder$types[used] %in% c("category", "ordered")
  paste("WHERE", sql_sum(c("1 = 0", far[numbers]), between = " OR "))
}

is_same_reading <- function(wanted, found, slack) {
  found <- as.double(found)
  all(is.na(wanted) == is.na(found),
      wanted == found | abs(found / wanted - 1) < 1e-12 | abs(found - wanted) < slack, na.rm = TRUE)
}

# SQLite has no types for dates and times, so its driver gives numbers or text.
with_sqlite_dates <- function(rows, encoder) {
  types <- c(vapply(encoder[["prototypes"]], predictor_type, ""), bare_variable_types(encoder))
  for (j in which(vapply(encoder$levels, function(x) !all(is.na(iso_days(x))), NA))) {
    term <- encoder_term(encoder, j)
    if (is_factor_call(term)) term <- term[[2]]
    if (is.name(term) && is.numeric(rows[[as.character(term)]])) types[as.character(term)] <- "date"
  }
  for (name in intersect(names(types)[types %in% c("date", "time")], names(rows))) {
    x <- rows[[name]]
    if (is.object(x)) next
    rows[[name]] <- with_context(
      if (types[[name]] == "date") as.Date(x, origin = "1970-01-01") else sqlite_times(x),
      "Cannot read the ", type_nouns[[types[[name]]]], " in `", name, "`"
    )
  }
  rows
}

sqlite_times <- function(x) {
  if (is.character(x)) as.POSIXct(chartr("T", " ", x), "UTC") else .POSIXct(as.double(x), "UTC")
}

warn_db_unseen <- function(source, encoder, used) {
  dialect <- source$dialect
  used <- setdiff(used[encoder$types[used] %in% c("category", "ordered")],
                  which(encoder[["code_of"]] > 0))
  if (length(used) == 0) return(invisible())
  unseen <- vapply(used, function(j) {
    column <- category_column(encoder_term(encoder, j), encoder$levels[[j]], dialect)
    paste(column$value, "IS NOT NULL AND NOT", sql_in(column$value, column$levels))
  }, "")
  counts <- db_aggregates(source, sql_count(unseen, dialect))
  warn_unseen(vapply(which(counts > 0), function(k) {
    paste0(backticked(encoder$names[used[k]]), " has ", counted(counts[k], "row"),
           " with a category that the model has not seen")
  }, ""))
}
