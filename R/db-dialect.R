# What differs between engines. In a template, %1$s is the operand. SQL is plain strings, and
# every function here is vectorised over them.

ansi_sql <- list(
  name = "ansi", quote = "\"", double = "DOUBLE PRECISION", text = "%1$s",
  infinity = "1.7976931348623157e+308", log = "LN(%1$s)",
  # Where NaN exists it exceeds every number, whatever its sign.
  no_nan = "CASE WHEN %1$s > 0 AND -(%1$s) > 0 THEN NULL ELSE %1$s END",
  is_na = "(%1$s IS NULL)",
  # The first operand is evaluated once, and the second knows it as rocrank_score.
  let = "(SELECT %2$s FROM (SELECT %1$s AS rocrank_score) AS rocrank_scores)"
)

sql_dialects <- lapply(list(
  ansi = list(),
  # An unknown name in double quotes would be taken for a string. LOG() is natural in RSQLite, which
  # has no LN(), and decimal in SQLite's own builds.
  sqlite = list(
    name = "sqlite", quote = "`", double = "REAL", text = "CAST(%1$s AS TEXT) COLLATE BINARY",
    infinity = "9e999", log = "(LOG(%1$s) / LOG(EXP(1)))", no_nan = "%1$s",
    date = "CASE typeof(%1$s) WHEN 'text' THEN julianday(%1$s) - 2440587.5 ELSE %1$s END",
    time = paste("CASE typeof(%1$s) WHEN 'text' THEN strftime('%%s', %1$s) +",
                 "(strftime('%%f', %1$s) - strftime('%%S', %1$s)) ELSE %1$s END")
  ),
  duckdb = list(
    name = "duckdb", double = "DOUBLE", text = "CAST(%1$s AS VARCHAR)",
    infinity = "CAST('Infinity' AS DOUBLE)", no_nan = "NULLIF(%1$s, CAST('NaN' AS DOUBLE))",
    is_na = paste("(%1$s IS NULL OR typeof(%1$s) IN ('DOUBLE', 'FLOAT') AND",
                  "CAST(%1$s AS VARCHAR) IN ('nan', '-nan'))"),
    date = "(%1$s - DATE '1970-01-01')", time = "epoch(%1$s)",
    let = "([%2$s FOR rocrank_score IN [%1$s]][1])"
  ),
  # OFFSET keeps the planner from copying the score into each of its uses.
  postgres = list(
    name = "postgres", text = "CAST(%1$s AS TEXT)",
    infinity = "CAST('Infinity' AS DOUBLE PRECISION)",
    no_nan = "NULLIF(%1$s, 'NaN')",
    is_na = paste("(%1$s IS NULL OR CAST(pg_typeof(%1$s) AS TEXT) IN ('double precision', 'real',",
                  "'numeric') AND CAST(%1$s AS TEXT) = 'NaN')"),
    date = "(%1$s - DATE '1970-01-01')", time = "EXTRACT(EPOCH FROM %1$s)",
    let = "(SELECT %2$s FROM (SELECT %1$s AS rocrank_score OFFSET 0) AS rocrank_scores)"
  ),
  spark = list(
    name = "spark", quote = "`", double = "DOUBLE", text = "CAST(%1$s AS STRING)",
    infinity = "CAST('Infinity' AS DOUBLE)", no_nan = "nanvl(%1$s, NULL)",
    is_na = paste("(%1$s IS NULL OR typeof(%1$s) IN ('double', 'float') AND",
                  "CAST(%1$s AS STRING) = 'NaN')"),
    date = "unix_date(%1$s)", time = "%1$s",
    let = "transform(array(%1$s), rocrank_score -> %2$s)[0]"
  )
), function(own) modifyList(ansi_sql, own))

connection_dialects <- c(
  SQLiteConnection = "sqlite", duckdb_connection = "duckdb", PqConnection = "postgres",
  PostgreSQLConnection = "postgres", PostgreSQL = "postgres", spark_connection = "spark",
  `Spark SQL` = "spark"
)

is_connection <- function(x) inherits(x, c("DBIConnection", "spark_connection"))

# From a dialect's name, or a connection.
sql_dialect <- function(dialect) {
  if (!is_connection(dialect)) {
    return(sql_dialects[[check_choice(dialect, names(sql_dialects), "dialect")]])
  }
  known <- inherits(dialect, names(connection_dialects), which = TRUE) > 0
  sql_dialects[[c(connection_dialects[known], "ansi")[[1]]]]
}

sql_fill <- function(template, ...) {
  # sprintf() is kept from the operands, which may be megabytes long.
  operands <- list(...)
  marks <- gregexpr("%[12]\\$s", template)
  used <- operands[as.integer(substr(regmatches(template, marks)[[1]], 2, 2))]
  fixed <- as.list(gsub("%%", "%", regmatches(template, marks, invert = TRUE)[[1]], fixed = TRUE))
  do.call(paste0, c(rbind(fixed, c(used, "")), recycle0 = TRUE))
}

sql_name <- function(name, dialect) {
  if (dialect$name == "spark" && any(grepl("${", name, fixed = TRUE))) {
    abort("Spark would replace the ${...} in the name ", listed(backticked(name)), ". Rename it.")
  }
  quote <- dialect$quote
  paste0(quote, gsub(quote, strrep(quote, 2), enc2utf8(name), fixed = TRUE), quote)
}

# Spark reads backslashes as escapes and replaces ${...}, and sparklyr takes \' for a string's end.
# PostgreSQL's reading of a backslash depends on a setting, unless the string starts with E.
sql_string <- function(text, dialect) {
  swap <- function(text, from, to) gsub(from, to, text, fixed = TRUE)
  text <- enc2utf8(text)
  escaped <- dialect$name %in% c("spark", "postgres") & grepl("\\", text, fixed = TRUE)
  text[escaped] <- swap(text[escaped], "\\", "\\\\")
  if (dialect$name == "spark") {
    return(paste0("'", swap(swap(text, "'", "\\u0027"), "${", "$\\u007B"), "'"))
  }
  paste0(ifelse(escaped, "E'", "'"), swap(text, "'", "''"), "'")
}

# Eighteen digits and an exponent: with fewer, or without one, some engines lose the last bit.
sql_number <- function(x, dialect) {
  text <- sub("\\.0+e", "e", sprintf("%.17e", abs(as.double(x))))
  text[is.infinite(x)] <- dialect$infinity
  negative <- which(x < 0)
  text[negative] <- paste0("(-", text[negative], ")")
  replace(text, is.na(x), "NULL")
}

sql_double <- function(x, dialect) paste0("CAST(", x, " AS ", dialect$double, ")", recycle0 = TRUE)

sql_no_nan <- function(x, dialect) sql_fill(dialect$no_nan, x)

# NULL where `x` is. No literal is below every number in every engine.
sql_at_least <- function(x, cut, dialect) {
  ifelse(cut == -Inf, paste(x, "=", x), paste(x, ">=", sql_number(cut, dialect)))
}

sql_in <- function(x, values) {
  if (length(values) == 0) "1 = 0" else paste0(x, " IN (", paste(values, collapse = ", "), ")")
}

sql_or_null <- function(condition, x, missing) {
  ifelse(missing, paste0("(", condition, " OR ", x, " IS NULL)"), condition)
}

sql_case <- function(conditions, values, otherwise = "NULL") {
  if (length(conditions) == 0) return(otherwise)
  paste("CASE", paste("WHEN", conditions, "THEN", values, collapse = " "), "ELSE", otherwise, "END")
}

# Engines recurse over a sum, and SQLite stops at a depth of 1,000, so long ones go in groups.
sql_sum <- function(terms, group = 16) {
  while (length(terms) > 1) {
    groups <- split(terms, (seq_along(terms) - 1) %/% group)
    terms <- paste0("(", vapply(groups, paste, "", collapse = " + "), ")")
  }
  terms
}

# `body(name)` may use its operand many times. A long one is written, and computed, only once.
sql_let <- function(value, body, dialect) {
  if (nchar(value, "bytes") <= 200) {
    body(value)
  } else {
    sql_fill(dialect$let, value, body("rocrank_score"))
  }
}

# A binary tree as CASE. Node k goes to `yes[k]` if `condition[k]` is true, else to `no[k]`; both
# are later nodes, or -j for `leaves[j]`. Only the smaller branch is nested, so the depth is the
# logarithm of the size: SQLite's parser overflows at about 20.
sql_tree <- function(condition, yes, no, leaves) {
  if (length(condition) == 0) return(leaves[1])
  size <- double(length(condition))
  size_of <- function(node) if (node < 0) 0 else size[node]
  for (k in rev(seq_along(size))) size[k] <- 1 + size_of(yes[k]) + size_of(no[k])
  branch <- function(node) {
    if (node < 0) return(leaves[-node])
    tests <- values <- character()
    while (node > 0) {
      flip <- size_of(yes[node]) > size_of(no[node])
      arm <- length(tests) + 1
      tests[arm] <- if (flip) paste0("(", condition[node], ") IS NOT TRUE") else condition[node]
      values[arm] <- branch(if (flip) no[node] else yes[node])
      node <- if (flip) yes[node] else no[node]
    }
    sql_case(tests, values, leaves[-node])
  }
  branch(1)
}
