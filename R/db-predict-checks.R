# Whether a table holds what a model needs, and whether the engine reads it as R does.

compared_rows <- 1000

# `used` are the places of the encoder's columns that the SQL reads.
check_db_predictors <- function(source, fit, used, names, force = FALSE) {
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
  check_scanned_again(source, db_aggregates(source, "COUNT(*)"))
  keys <- bare_variable_types(encoder)[variables] %in% "category"
  inputs <- unrounded_sql(source, sql_name(variables, dialect), keys)
  read <- function(more = NULL) {
    db_rows(source, c(inputs, more), source$from, "LIMIT", compared_rows)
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
  check_db_values(source, encoder, used, force)
  wild <- wild_sql(fit, dialect)
  if (length(wild) == 0) return(invisible())
  warn_wild(setNames(db_aggregates(source, sql_count(wild, dialect)), names(wild)))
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

# Refuses a column that is of no use in any row, and warns of unseen categories.
check_db_values <- function(source, encoder, used, force) {
  dialect <- source$dialect
  named <- setdiff(used[lengths(encoder$levels[used]) > 0], which(encoder[["code_of"]] > 0))
  encoder$types[encoder$types == "ordered"] <- "category"
  columns <- sql_columns(encoder, used, dialect)
  present <- function(j) paste(columns[[j]]$value, "IS NOT NULL")
  known <- function(j) {
    if (is.null(encoder$levels[[j]])) return(present(j))
    sql_in(columns[[j]]$value, columns[[j]]$levels[encoder$levels[[j]] != rare_label])
  }
  conditions <- c("1 = 1", vapply(used, known, ""),
                  vapply(named, function(j) paste(present(j), "AND NOT", known(j)), ""))
  counts <- db_aggregates(source, sql_count(conditions, dialect))
  by_column <- function(at, counts) replace(rep(NA, length(encoder$names)), at, counts)
  if (!force) {
    check_usable(encoder, by_column(used, counts[seq_along(used) + 1]), counts[1],
                 "Check the table, or set `force = TRUE` to score it as it is.")
  }
  warn_unseen(encoder, by_column(named, tail(counts, length(named))), counts[1])
}
