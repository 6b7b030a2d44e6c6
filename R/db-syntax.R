# Pieces of SQL. They are plain strings, and every function here is vectorised over them.

# sprintf() has a limit on its operands, which may be megabytes long.
sql_fill <- function(template, ...) {
  pieces <- as.list(strsplit(gsub("%([12])[$]s", "\r\\1\r", template), "\r", fixed = TRUE)[[1]])
  marks <- seq_along(pieces) %% 2 == 0
  do.call(paste0, c(replace(pieces, marks, list(...)[as.integer(pieces[marks])]), recycle0 = TRUE))
}

sql_name <- function(name, dialect) {
  if (dialect$name == "spark" && any(grepl("${", name, fixed = TRUE))) {
    abort("Spark would replace the ${...} in the name ", listed(backticked(name)), ". Rename it.")
  }
  quote <- dialect$quote
  paste0(quote, gsub(quote, strrep(quote, 2), as_utf8(name), fixed = TRUE), quote, recycle0 = TRUE)
}

# Spark reads backslashes as escapes and replaces ${...}, and sparklyr takes \' for a string's end.
# PostgreSQL's reading of a backslash depends on a setting, unless the string starts with E.
sql_string <- function(text, dialect) {
  swap <- function(text, from, to) gsub(from, to, text, fixed = TRUE)
  text <- as_utf8(text)
  if (length(text) == 0) return(text)
  escaped <- dialect$name %in% c("spark", "postgres") & grepl("\\", text, fixed = TRUE)
  text[escaped] <- swap(text[escaped], "\\", "\\\\")
  if (dialect$name == "spark") {
    return(paste0("'", swap(swap(text, "'", "\\u0027"), "${", "$\\u007B"), "'"))
  }
  paste0(ifelse(escaped, "E'", "'"), swap(text, "'", "''"), "'")
}

# Eighteen digits and an exponent: with fewer, or without one, some engines lose the last bit.
sql_number <- function(x, dialect) {
  text <- sub("\\.?0+e", "e", sprintf("%.17e", abs(as.double(x))))
  text[is.infinite(x)] <- dialect$infinity
  negative <- which(x < 0)
  text[negative] <- paste0("(-", text[negative], ")")
  replace(text, is.na(x), "NULL")
}

# For comparisons and sums. Elsewhere a whole number could make a division whole too.
sql_plain_number <- function(x, dialect) {
  ifelse(is.finite(x) & x == trunc(x) & abs(x) < 2^31, sprintf("%.0f", x + 0),
         sql_number(x, dialect))
}

sql_double <- function(x, dialect) paste0("CAST(", x, " AS ", dialect$double, ")", recycle0 = TRUE)

sql_no_nan <- function(x, dialect) sql_fill(dialect$no_nan, x)

# NULL where `x` is. No literal is below every number in every engine.
sql_at_least <- function(x, cut, dialect) {
  ifelse(cut == -Inf, paste(x, "=", x), paste(x, ">=", sql_plain_number(cut, dialect)))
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

# `values` has one for each range of `x` that the ascending `cuts` make, and the first is also for
# NULL. The range is found by bisection, down to a few.
sql_steps <- function(x, cuts, values, dialect) {
  if (length(cuts) <= 12) {
    return(sql_case(sql_at_least(x, rev(cuts), dialect), rev(values[-1]), paste(values[1])))
  }
  low <- seq_len(length(values) %/% 2)
  sql_case(sql_at_least(x, cuts[length(low)], dialect),
           sql_steps(x, cuts[-low], values[-low], dialect),
           sql_steps(x, cuts[head(low, -1)], values[low], dialect))
}

# Engines recurse over a sum, and SQLite stops at a depth of 1,000, so long ones go in groups.
sql_sum <- function(terms, group = 16, template = "(%1$s)", between = " + ") {
  while (length(terms) > 1) {
    groups <- split(terms, (seq_along(terms) - 1) %/% group)
    terms <- sql_fill(template, vapply(groups, paste, "", collapse = between))
  }
  terms
}

# `body(name)` may use its operand many times. A long one is written, and computed, only once.
sql_let <- function(value, body, dialect) {
  if (nchar(value, "bytes") <= 200) return(body(value))
  if (!is.null(dialect$stages)) return(body(sql_staged(value, dialect)))
  sql_fill(dialect$let, value, body("rocrank_score"))
}

# With `stages`, a dialect gives values names, and computes each once in a subquery. The first
# stage reads the table, and each later one only the names before it.
with_stages <- function(dialect) {
  replace(dialect, "stages", list(list2env(list(values = character(), stage = integer()))))
}

sql_staged <- function(values, dialect, first = FALSE) {
  stages <- dialect$stages
  if (is.null(stages)) return(values)
  new <- setdiff(values, stages$values)
  stages$stage <- c(stages$stage, rep(if (first) 1L else max(stages$stage, 1L) + 1L, length(new)))
  stages$values <- c(stages$values, new)
  sprintf("r%d_", match(values, stages$values))
}

# The query of the named `columns`. Without `from`, its stages read an outer query's row. A stage
# passes on only what a later one reads. NULL if even that is more than the engine allows.
sql_stages <- function(columns, dialect, from = NULL) {
  force(columns)
  stages <- dialect$stages
  named <- setNames(stages$values, sql_staged(stages$values, dialect))
  query <- sql_select(columns)
  ending <- NULL
  for (stage in sort(unique(stages$stage), decreasing = TRUE)) {
    found <- gregexpr("r\\d+_", columns, perl = TRUE, useBytes = TRUE)
    read <- names(named) %in% unlist(regmatches(columns, found))
    columns <- c(named[read & stages$stage == stage],
                 setNames(nm = names(named)[read & stages$stage < stage]))
    if (length(columns) > dialect$most_columns) return(NULL)
    query <- c(query, "FROM (", sql_select(if (length(columns) > 0) columns else c(r0_ = "1")))
    ending <- c(ending, dialect$fence, ") AS r")
  }
  paste(c(query, if (!is.null(from)) c("FROM", from), ending), collapse = " ")
}

sql_select <- function(columns) {
  paste("SELECT", paste(columns, "AS", names(columns), collapse = ", "))
}

sql_all <- function(conditions) paste(c("1 = 1", conditions), collapse = " AND ")

# A binary tree as CASE. Node k goes to `yes[k]` if `condition[k]` is true, else to `no[k]`; both
# are later nodes, or -j for `leaves[j]`. Only the smaller branch is nested, so the depth is the
# logarithm of the size: SQLite's parser overflows at about 20.
sql_tree <- function(condition, yes, no, leaves,
                     opposite = paste0("(", condition, ") IS NOT TRUE")) {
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
      tests[arm] <- if (flip) opposite[node] else condition[node]
      values[arm] <- branch(if (flip) no[node] else yes[node])
      node <- if (flip) yes[node] else no[node]
    }
    sql_case(tests, values, leaves[-node])
  }
  branch(1)
}
