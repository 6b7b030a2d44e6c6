# Connections, tables and the queries sent to them.

is_lazy_table <- function(x) inherits(x, "tbl_sql")

is_sql_code <- function(x) inherits(x, c("SQL", "sql", "dbplyr_table_path")) && length(x) == 1

# Repeats the call of a function whose `con` was a lazy table, with the table's connection first.
call_with_connection <- function(table) {
  caller <- parent.frame(2)
  arguments <- as.list(match.call(function(...) NULL, sys.call(-1), envir = caller))[-1]
  names <- names(arguments) %||% character(length(arguments))
  own <- c(which(names == "con"), which(names == ""))[1]
  do.call(sys.function(-1), c(list(dbplyr::remote_con(table), table), arguments[-own]),
          envir = caller)
}

# A source is the connection, its dialect and the table. Later steps add to it, or narrow `from`.
db_source <- function(con, table, dialect = NULL, na.rm = FALSE) {
  need_package("DBI", "Working in a database")
  lazy <- !missing(table) && is_lazy_table(table)
  if (lazy) {
    if (!missing(con) && !identical(con, dbplyr::remote_con(table))) {
      abort("`table` belongs to another connection than `con`. Leave `con` out.")
    }
    con <- dbplyr::remote_con(table)
  }
  if (missing(con) || !is_connection(con)) {
    abort("`con` must be a connection from DBI::dbConnect()",
          if (!missing(con)) paste0(", not ", describe(con)), ".")
  }
  if (missing(table)) abort("`table` is missing. Give its name.")
  dialect <- sql_dialect(dialect %||% con)
  from <- table_sql(if (lazy) dbplyr::sql_render(table) else table, "table", dialect)
  list(con = con, dialect = dialect, table = from, from = paste(from, "AS rocrank_rows"),
       grouped = if (lazy) dbplyr::op_grps(table), na.rm = check_flag(na.rm, "na.rm"))
}

# A query's first keyword may stand behind comments and opening brackets.
query_start <- "(?is)^(?>\\s|[(]|--[^\\n]*|/[*].*?[*]/)*(select|with|from|values)(?![\\w.$])"

table_sql <- function(table, name, dialect) {
  # dbplyr marks a qualified name that is already quoted with I().
  if (inherits(table, "AsIs")) return(check_string(unclass(table), name))
  if (is_sql_code(table) && grepl(query_start, table, perl = TRUE)) {
    query <- sub("(--.*|'[^']*')(*SKIP)(*F)|;(\\s|--.*)*$", "", table, perl = TRUE)
    return(paste0("(", query, "\n)"))
  }
  paste(vapply(table_parts(table), db_name, "", name, dialect), collapse = ".")
}

# From the catalog down to the table, in whatever order they were named.
table_parts <- function(table) {
  if (!inherits(table, c("Id", "dbplyr_schema", "dbplyr_catalog"))) return(list(table))
  parts <- as.list(if (isS4(table)) table@name else unclass(table))
  if (is.null(names(parts)) || !all(nzchar(names(parts)))) return(parts)
  parts[order(match(names(parts), c("catalog", "database", "schema", "table"), nomatch = 0))]
}

# A string is a name, whatever it holds. Only DBI::SQL() and dbplyr::sql() are taken as code.
db_name <- function(x, name, dialect) {
  if (missing(x)) abort("`", name, "` is missing. Give the name of its column.")
  if (is_sql_code(x)) return(as.character(unclass(x)))
  sql_name(check_string(if (inherits(x, "ident")) unclass(x) else x, name), dialect)
}

db_column <- function(x, name, dialect) {
  sql <- db_name(x, name, dialect)
  if (is_sql_code(x)) paste0("(", sql, ")") else sql
}

# Our aliases are in lower case, and some engines return them in upper case.
db_query <- function(source, ...) {
  found <- db_run(source, ...)
  setNames(found, tolower(names(found)))
}

db_run <- function(source, ..., rows = TRUE) {
  sql <- paste(...)
  con <- held_connection(source$con)
  with_context({
    if (inherits(con, "spark_connection")) {
      spark_query(con, sql, rows)
    } else {
      long <- source$dialect$name == "postgres" && nchar(sql, "bytes") > 5000
      if (long) without_jit(con, dbi_query(con, sql, rows)) else dbi_query(con, sql, rows)
    }
  }, "The database refused the query")
}

# RPostgreSQL's dbGetQuery() turns an error into a warning and NULL, so it is not used.
dbi_query <- function(con, sql, rows) {
  result <- if (rows) DBI::dbSendQuery(con, sql) else DBI::dbSendStatement(con, sql)
  on.exit(DBI::dbClearResult(result))
  if (rows) DBI::dbFetch(result, n = -1)
}

# sparklyr's own dbGetQuery() parses the text for parameters, slowly and not always rightly.
spark_query <- function(con, sql, rows) {
  sparklyr <- function(name, ...) getExportedValue("sparklyr", name)(...)
  frame <- sparklyr("invoke", sparklyr("spark_session", con), "sql", sql)
  if (rows) as.data.frame(sparklyr("sdf_collect", frame))
}

# PostgreSQL would take minutes to compile a long expression. In a transaction that has failed the
# setting cannot be put back, and the rollback does so.
without_jit <- function(con, code) {
  jit <- DBI::dbGetQuery(con, "SELECT setting FROM pg_settings WHERE name = 'jit'")$setting
  if (identical(jit, "on")) {
    DBI::dbExecute(con, "SET jit = off")
    on.exit(try(DBI::dbExecute(con, "SET jit = on"), silent = TRUE))
  }
  code
}

# Adds the table's `first` row, whose columns have the names and the types that the driver gives.
with_first_row <- function(source) {
  replace(source, "first", list(db_run(source, "SELECT * FROM", source$table, "AS r LIMIT 1")))
}

# One value of a column, in the type that the driver gives it.
db_example <- function(source, column) {
  db_query(source, "SELECT", column, "AS example FROM", source$from, "WHERE", column,
           "IS NOT NULL LIMIT 1")[[1]]
}

# The named `columns` of some rows. They travel under plain names, which no driver changes.
db_rows <- function(source, columns, ...) {
  plain <- setNames(columns, paste0("c", seq_along(columns)))
  setNames(db_query(source, sql_stages(plain, source$dialect, source$from), ...), names(columns))
}

# How many rows meet each of a list of vectors of conditions, in a list of the same shape. One scan
# counts 500 of them. A stream is empty after it, and later queries would lose its rows.
db_counts <- function(source, conditions, weight = NULL) {
  sums <- sql_count(unlist(conditions, use.names = FALSE), source$dialect, weight)
  scans <- split(sums, (seq_along(sums) - 1) %/% 500)
  counts <- as.double(unlist(lapply(scans, function(x) lapply(db_rows(source, x), as.double))))
  if (NROW(source$first) > 0 && nrow(with_first_row(source)$first) == 0) {
    abort("`table` was empty when it was read again. ", stream_remedy)
  }
  relist(replace(counts, is.na(counts), 0), conditions)
}

stream_remedy <- "If it is a stream, which can be scanned only once, copy it into a table first."

# Whether a value is an integer or a decimal from 2^53 up, which a double would round.
is_long_sql <- function(x, dialect) {
  paste0(sql_fill(dialect$is_exact, x), " AND ABS(", sql_reading(x, "number", dialect), ") >= ",
         sql_number(2^53, dialect), recycle0 = TRUE)
}

# That condition for each of the named columns that the driver gives as doubles.
long_tests <- function(source, names) {
  names <- intersect(names, names(Filter(is_plain_double, source$first)))
  setNames(is_long_sql(sql_name(names, source$dialect), source$dialect), names)
}

# SQL under which the named columns reach R whole: a 32-bit float as the decimal that was stored, so
# that 0.7 stays 0.7, and as digits where `long` has a count of long_tests() above 0.
unrounded_sql <- function(source, names, long = NULL) {
  dialect <- source$dialect
  sql <- setNames(sql_name(names, dialect), names)
  floats <- names %in% names(long_tests(source, names)) & dialect$name %in% c("duckdb", "spark")
  long <- names %in% names(which(long > 0))
  read <- replace(sql, floats, sql_reading(sql[floats], "number", dialect))
  replace(read, long, sql_fill(dialect$long_digits, sql[long]))
}
