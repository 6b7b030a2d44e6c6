# The queries that check and count the labelled rows of a source. Only sums leave the engine.

# Adds the `weights` and `counts` that are given, as doubles.
with_db_masses <- function(source, weights, counts) {
  given <- Filter(Negate(is.null), list(weights = weights, counts = counts))
  source$masses <- Map(function(column, name) {
    sql <- db_column(column, name, source$dialect)
    check_weights(db_example(source, sql), name, whole = FALSE)
    sql_no_nan(sql_reading(sql, "number", source$dialect), source$dialect)
  }, given, names(given))
  source
}

# Checks the rows in one pass. `needed` names the SQL of what may not be missing. Adds `where`,
# which keeps the rows to use, and the `audit`: for each group of `by`, the rows that are `dropped`
# and the aggregates `also`.
audit_rows <- function(source, needed, also = NULL) {
  dialect <- source$dialect
  masses <- unlist(source$masses)
  needed <- c(needed, masses)
  weighed <- sprintf("(%1$s > 0 OR %1$s IS NULL)", masses)
  gaps <- paste0(sql_all(weighed), " AND ", needed, " IS NULL")
  faults <- sql_count(sprintf(mass_faults[names(masses)], masses), dialect)
  asked <- c(missing = sql_count(gaps, dialect), setNames(faults, names(masses)),
             dropped = sql_count(paste(gaps, collapse = " OR "), dialect, source$masses$counts))
  audit <- db_query(source, sql_select(c(asked, also, source[["by"]])), "FROM", source$from,
                    if (!is.null(source[["by"]])) paste("GROUP BY", toString(source[["by"]])))
  totals <- colSums(audit[seq_along(asked)], na.rm = TRUE)
  for (name in names(which(totals[names(masses)] > 0))) {
    abort("`", name, "` has ", counted(totals[[name]], "value"), " that cannot be used. Weights ",
          "lie between 0 and 1e70, counts are whole numbers, and neither may be negative.")
  }
  missing <- setNames(totals[seq_along(gaps)], names(needed))
  if (!source$na.rm && any(missing > 0)) abort_missing(missing[missing > 0])
  c(source, list(where = sql_all(c(paste(needed, "IS NOT NULL"), weighed)), audit = audit,
                 dropped = totals[["dropped"]]))
}

mass_faults <- c(weights = "%1$s < 0 OR %1$s > 1e70",
                 counts = "%1$s < 0 OR %1$s > 1e18 OR %1$s <> FLOOR(%1$s)")

sql_count <- function(condition, dialect, counts = NULL) {
  sql_double(paste("SUM(CASE WHEN", condition, "THEN", counts %||% "1", "ELSE 0 END)",
                   recycle0 = TRUE), dialect)
}

# The query that sums the usable rows over the named `keys`: `n`, and with weights their sum `w`
# and their squares `w2`. `also` names more aggregates, over the named `values`.
grouped_sql <- function(source, keys, values = NULL, also = NULL) {
  masses <- c(row_count = source$masses$counts, row_weight = source$masses$weights)
  rows <- paste(sql_select(c(keys, values, masses)), "FROM", source$from, "WHERE", source$where)
  times <- if (is.null(source$masses$counts)) "" else "row_count * "
  sums <- c(n = if (nzchar(times)) "SUM(row_count)" else sql_double("COUNT(*)", source$dialect),
            if (!is.null(source$masses$weights)) {
              c(w = paste0("SUM(", times, "row_weight)"),
                w2 = paste0("SUM(", times, "row_weight * row_weight)"))
            })
  paste(sql_select(c(setNames(nm = names(keys)), sums, also)),
        "FROM (", rows, ") AS rocrank_used GROUP BY", toString(names(keys)))
}

# A column as it is, but with NULL for NaN, and text that no collation merges. A `key` names groups,
# so long whole numbers come as digits, lest two be rounded into one.
db_values <- function(source, column, example = db_example(source, column), key = TRUE) {
  dialect <- source$dialect
  if (is.character(example)) return(sql_fill(dialect$text, column))
  if (!is_plain_double(example)) return(column)
  long <- key && db_counts(source, is_long_sql(column, dialect)) > 0
  if (long) return(sql_fill(dialect$long_digits, column))
  sql_no_nan(sql_reading(column, "number", dialect), dialect)
}
