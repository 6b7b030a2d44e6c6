# What differs between engines. In a template, %1$s is the operand, usually a column whose type only
# the engine knows. Each reading of it gives what the engine's driver gives to R:
#
#   text            its text, compared by its bytes
#   number          a number or a flag, as a double; a 32-bit float is its shortest decimal
#   date, time      days or seconds since 1970; `seconds` is for a time of day or an interval
#   digits          a double's 15 significant digits, as sprintf("%.14e") writes them
#   is              whether it is of a kind; a flag counts as a number
#   is_exact        whether it is an integer or a decimal; `long_digits` then has all its digits
#
# `fence` keeps the planner from copying a subquery's columns into each of their uses, and
# `most_columns` is the engine's limit on a query's columns.

ansi_sql <- list(
  name = "ansi", quote = "\"", double = "DOUBLE PRECISION", text = "%1$s",
  number = "CAST(%1$s AS DOUBLE PRECISION)", infinity = "1.7976931348623157e+308", log = "LN(%1$s)",
  # Where NaN exists it exceeds every number, whatever its sign.
  no_nan = "CASE WHEN %1$s > 0 AND -(%1$s) > 0 THEN NULL ELSE %1$s END",
  missing_number = "%1$s IS NULL OR %1$s > 0 AND -%1$s > 0",
  is_exact = "1 = 1", long_digits = "CAST(%1$s AS VARCHAR(80))", most_columns = 1000,
  # The first operand is evaluated once, and the second knows it as rocrank_score.
  let = "(SELECT %2$s FROM (SELECT %1$s AS rocrank_score) AS rocrank_scores)"
)

# An unknown name in double quotes would be taken for a string. LOG() is natural in RSQLite, which
# has no LN(), and decimal in SQLite's own builds. Dates and times are numbers or ISO text.
sqlite_sql <- list(
  name = "sqlite", quote = "`", double = "REAL", text = "CAST(%1$s AS TEXT) COLLATE BINARY",
  number = "CAST(%1$s AS REAL)", digits = "printf('%.14e', %1$s)", infinity = "9e999",
  log = "(LOG(%1$s) / LOG(EXP(1)))", no_nan = "%1$s",
  date = "CASE typeof(%1$s) WHEN 'text' THEN julianday(%1$s) - 2440587.5 ELSE %1$s END",
  time = paste("CASE typeof(%1$s) WHEN 'text' THEN strftime('%s', %1$s) +",
               "(strftime('%f', %1$s) - strftime('%S', %1$s)) ELSE %1$s END"),
  is = list(number = "typeof(%1$s) IN ('integer', 'real')",
            date = "%1$s GLOB '____-__-__'", time = "%1$s GLOB '____-__-__[ T]*'") |>
    lapply(gsub, pattern = "_", replacement = "[0-9]"),
  is_exact = "typeof(%1$s) = 'integer'", fence = "LIMIT -1 OFFSET 0", most_columns = 2000
)

# The optimizer takes minutes over a long sum written with +.
duckdb_sql <- list(
  name = "duckdb", double = "DOUBLE", text = "CAST(%1$s AS VARCHAR) COLLATE \"binary\"",
  number = paste("CASE typeof(%1$s) WHEN 'FLOAT' THEN CAST(CAST(%1$s AS VARCHAR) AS DOUBLE)",
                 "ELSE CAST(%1$s AS DOUBLE) END"),
  digits = "printf('%.14e', %1$s)",
  infinity = "CAST('Infinity' AS DOUBLE)", no_nan = "NULLIF(%1$s, CAST('NaN' AS DOUBLE))",
  date = "(CAST(%1$s AS DATE) - DATE '1970-01-01')", seconds = "epoch(%1$s)",
  # A cast would apply the session's time zone, and epoch() of a zoned time needs an extension.
  time = "(epoch_us(%1$s) / 1e6)",
  is = list(number = "typeof(%1$s) SIMILAR TO '[A-Z]*INT(EGER|)|DOUBLE|FLOAT|DECIMAL.*|BOOLEAN'",
            date = "typeof(%1$s) = 'DATE'", time = "typeof(%1$s) SIMILAR TO 'TIMESTAMP(_.*|)'"),
  let = "([%2$s FOR rocrank_score IN [%1$s]][1])", sum = "list_aggregate([%1$s], 'sum')",
  is_exact = "typeof(%1$s) NOT IN ('DOUBLE', 'FLOAT')", ranked = "list_sort([%1$s])[%2$s]",
  most_columns = Inf
)

# The driver reads text: a REAL by its shortest digits, CHAR(n) with its padding, and a TIMESTAMP in
# the session's time zone.
postgres_sql <- list(
  name = "postgres", text = "(to_jsonb(%1$s) #>> '{}')",
  number = "CAST(replace(replace(CAST(%1$s AS TEXT), 'true', '1'), 'false', '0') AS FLOAT8)",
  digits = "ltrim(to_char(%1$s, '9.99999999999999EEEE'))",
  infinity = "CAST('Infinity' AS DOUBLE PRECISION)", no_nan = "NULLIF(%1$s, 'NaN')",
  date = "(CAST(CAST(%1$s AS TEXT) AS DATE) - DATE '1970-01-01')",
  time = "EXTRACT(EPOCH FROM CAST(CAST(%1$s AS TEXT) AS TIMESTAMPTZ))",
  seconds = "EXTRACT(EPOCH FROM %1$s)",
  is = list(number = paste("pg_typeof(%1$s) = ANY(CAST('{bool, int2, int4, int8, float4, float8,",
                           "numeric}' AS regtype[]))"),
            date = "CAST(pg_typeof(%1$s) AS TEXT) = 'date'",
            time = "CAST(pg_typeof(%1$s) AS TEXT) LIKE 'timestamp%'"),
  let = "(SELECT %2$s FROM (SELECT %1$s AS rocrank_score OFFSET 0) AS rocrank_scores)",
  is_exact = "pg_typeof(%1$s) = ANY(CAST('{int8, numeric}' AS regtype[]))",
  long_digits = "CAST(%1$s AS TEXT)", fence = "OFFSET 0", most_columns = 1664
)

# Spark interprets a function of arrays, and would spend longer compiling a long sum.
spark_sql <- list(
  name = "spark", quote = "`", double = "DOUBLE", text = "CAST(%1$s AS STRING)",
  number = paste("CASE typeof(%1$s) WHEN 'float' THEN CAST(CAST(%1$s AS STRING) AS DOUBLE)",
                 "ELSE CAST(%1$s AS DOUBLE) END"),
  digits = "format_string('%.14e', %1$s)",
  infinity = "CAST('Infinity' AS DOUBLE)", no_nan = "nanvl(%1$s, NULL)",
  date = "unix_date(CAST(CAST(%1$s AS STRING) AS DATE))", time = "%1$s",
  is = list(number = "typeof(%1$s) RLIKE '^([a-z]*int|double|float|decimal.*|boolean)$'",
            date = "typeof(%1$s) = 'date'", time = "typeof(%1$s) = 'timestamp'"),
  let = "transform(array(%1$s), rocrank_score -> %2$s)[0]",
  sum = paste("transform(array(array(%1$s)), rocrank_all -> aggregate(rocrank_all,",
              "rocrank_all[0] * 0, (rocrank_sum, rocrank_one) -> rocrank_sum + rocrank_one))[0]"),
  is_exact = "typeof(%1$s) NOT IN ('double', 'float')", long_digits = "CAST(%1$s AS STRING)",
  ranked = "element_at(array_sort(array(%1$s)), %2$s)", most_columns = Inf
)

sql_dialects <- lapply(
  list(ansi = list(), sqlite = sqlite_sql, duckdb = duckdb_sql, postgres = postgres_sql,
       spark = spark_sql),
  function(own) {
    if (length(own) > 0) own$missing_number <- paste(own$no_nan, "IS NULL")
    modifyList(ansi_sql, own)
  }
)

connection_dialects <- c(
  SQLiteConnection = "sqlite", duckdb_connection = "duckdb", PqConnection = "postgres",
  PostgreSQLConnection = "postgres", PostgreSQL = "postgres", spark_connection = "spark",
  `Spark SQL` = "spark"
)

is_connection <- function(x) inherits(x, c("DBIConnection", "spark_connection", "Pool"))

# One connection of a pool, until the calling function returns.
held_connection <- function(con, frame = parent.frame()) {
  if (!inherits(con, "Pool")) return(con)
  with_context(pool::localCheckout(con, frame), "The pool gave no connection")
}

# From a dialect's name, or a connection.
sql_dialect <- function(dialect) {
  if (!is_connection(dialect)) {
    return(sql_dialects[[check_choice(dialect, names(sql_dialects), "dialect")]])
  }
  con <- held_connection(dialect)
  known <- inherits(con, names(connection_dialects), which = TRUE) > 0
  dialect <- sql_dialects[[c(connection_dialects[known], "ansi")[[1]]]]
  if (dialect$name == "ansi" && !startsWith(DBI::dbQuoteIdentifier(con, "a b"), "\"")) {
    abort("This database (", class(con)[1], ") does not quote names as standard SQL does, so ",
          "rocrank cannot write its queries. Bring the rows into R or DuckDB.")
  }
  if (dialect$name == "duckdb" && identical(attr(con, "tz_out_convert"), "force")) {
    dialect$time <- local_time_template(dialect$time, attr(con, "timezone_out"))
  }
  dialect
}

# Reads clock times as those of `zone`, by its changes of offset from 1900 to 2100, since DuckDB
# knows time zones only through an extension.
local_time_template <- function(clock, zone) {
  offset <- function(seconds) seconds - as.double(local_times(.POSIXct(seconds, "UTC"), zone))
  step <- 2^20
  times <- seq(-2107, 3913) * step
  times <- times[!is.na(offset(times))]
  offsets <- offset(times)
  changes <- which(diff(offsets) != 0)
  before <- times[changes]
  for (half in step / 2^(0:20)) {
    same <- which(offset(before + half) == offsets[changes])
    before[same] <- before[same] + half
  }
  shift <- sql_steps("rocrank_time", before + 1, offsets[c(1, changes + 1)], ansi_sql)
  paste0("([rocrank_time - (", shift, ") FOR rocrank_time IN [", clock, "]][1])")
}
