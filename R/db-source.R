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

# A source is the connection, its dialect and the table; later steps add to it.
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
  list(con = con, dialect = dialect, from = paste(from, "AS rocrank_rows"),
       grouped = if (lazy) dbplyr::op_grps(table), na.rm = check_flag(na.rm, "na.rm"))
}

table_sql <- function(table, name, dialect) {
  if (is_sql_code(table) && grepl("^\\s*(select|with|from|values)\\s", table, ignore.case = TRUE)) {
    return(paste0("(", sub(";\\s*$", "", as.character(table)), "\n)"))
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

db_query <- function(source, ..., rows = TRUE) {
  sql <- paste(...)
  con <- held_connection(source$con)
  with_context({
    if (inherits(con, "spark_connection")) {
      spark_query(con, sql, rows)
    } else {
      send <- function() if (rows) DBI::dbGetQuery(con, sql) else DBI::dbExecute(con, sql)
      long <- source$dialect$name == "postgres" && nchar(sql, "bytes") > 5000
      if (long) without_jit(con, send()) else send()
    }
  }, "The database refused the query")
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

db_column_names <- function(source) {
  names(db_query(source, "SELECT * FROM", source$from, "WHERE 1 = 0"))
}

# One value of a column, in the type that the driver gives it.
db_example <- function(source, column) {
  db_query(source, "SELECT", column, "AS example FROM", source$from, "WHERE", column,
           "IS NOT NULL LIMIT 1")[[1]]
}

# The named columns of some rows. They travel under plain names, which no driver changes.
db_rows <- function(source, names, ...) {
  columns <- setNames(sql_name(names, source$dialect), paste0("c", seq_along(names)))
  setNames(db_query(source, sql_select(columns), "FROM", ...), names)
}
