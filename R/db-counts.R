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
# which keeps the rows to use; `gaps`, which finds those `dropped`; and the aggregates `also`.
audit_rows <- function(source, needed, also = NULL) {
  needed <- c(needed, unlist(source$masses))
  weighed <- sprintf("(%1$s > 0 OR %1$s IS NULL)", unlist(source$masses))
  gaps <- paste0(sql_all(weighed), " AND ", needed, " IS NULL")
  asked <- c(
    missing = sql_count(gaps, source$dialect),
    dropped = sql_count(paste(gaps, collapse = " OR "), source$dialect, source$masses$counts),
    mass_audit_sql(source$masses, source$dialect), also
  )
  found <- lapply(db_query(source, sql_select(asked), "FROM", source$from), as.double)
  check_db_masses(found, names(source$masses))
  missing <- Filter(function(n) isTRUE(n > 0), setNames(found[seq_along(gaps)], names(needed)))
  if (!source$na.rm && length(missing) > 0) abort_missing(missing)
  source$where <- sql_all(c(paste(needed, "IS NOT NULL"), weighed))
  source$gaps <- paste(gaps, collapse = " OR ")
  source$dropped <- max(0, found$dropped, na.rm = TRUE)
  c(source, found[names(also)])
}

sql_count <- function(condition, dialect, counts = NULL) {
  sql_double(paste("SUM(CASE WHEN", condition, "THEN", counts %||% "1", "ELSE 0 END)",
                   recycle0 = TRUE), dialect)
}

mass_audit_sql <- function(masses, dialect) {
  each <- function(aggregate, part) {
    setNames(sprintf("%s(%s)", aggregate, unlist(masses)), sprintf("%s_%s", names(masses), part))
  }
  fractional <- sprintf("%1$s < 1e18 AND %1$s <> FLOOR(%1$s)", masses$counts)
  c(each("MIN", "least"), each("MAX", "most"),
    fractions = if (length(fractional) > 0) sql_count(fractional, dialect))
}

check_db_masses <- function(found, names) {
  for (name in names) {
    ends <- c(found[[paste0(name, "_least")]], found[[paste0(name, "_most")]])
    if (any(ends < 0 | ends == Inf, na.rm = TRUE)) {
      abort("`", name, "` has negative or infinite values. Each must be finite and at least 0.")
    }
    check_weights(ends, name, whole = FALSE)
  }
  if (isTRUE(found$fractions > 0)) {
    abort("`counts` must be whole numbers. For sampling weights, use `weights`.")
  }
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
  if (key && has_long_numbers(source, column)) return(sql_fill(dialect$long_digits, column))
  sql_no_nan(sql_reading(column, "number", dialect), dialect)
}
