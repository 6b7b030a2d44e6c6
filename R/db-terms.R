# Formula terms in SQL. A term is translated and never evaluated. Where R gives NaN or an infinite
# value, most engines raise an error, so those cases are spelt out.

no_sql <- function(...) abort(..., class = "rocrank_no_sql")

# Completes the message of no_sql().
naming_term <- function(name, code) {
  withCallingHandlers(code, rocrank_no_sql = function(e) {
    abort("The term `", name, "` cannot be written in SQL, because of ", conditionMessage(e),
          ". Compute it as a column of the table, and fit the model on that. ?as_sql lists what ",
          "is translated.")
  })
}

# A call's function and the number of its arguments, as in "log 1". Named arguments have no form.
call_form <- function(term) {
  plain <- is.call(term) && is.name(term[[1]]) && !any(nzchar(names(term)))
  if (plain) paste(as.character(term[[1]]), length(term) - 1) else "none"
}

# The value of a constant such as -1, "a" or c(1, 2), or NULL.
constant_value <- function(term) if (is_constant_term(term)) eval(term, term_scope())

# INF is infinity. FLOOR() gives a 64-bit integer in Spark and RSQLite, and larger doubles are whole
# already.
number_templates <- c(
  "( 1" = "%1$s", "I 1" = "%1$s", "+ 1" = "%1$s", "- 1" = "(- %1$s)", "abs 1" = "ABS(%1$s)",
  "+ 2" = "(%1$s + %2$s)", "- 2" = "(%1$s - %2$s)", "* 2" = "(%1$s * %2$s)",
  "/ 2" = paste("CASE WHEN %2$s <> 0 THEN %1$s / %2$s WHEN %2$s = 0 AND %1$s > 0 THEN INF",
                "WHEN %2$s = 0 AND %1$s < 0 THEN -INF END"),
  "sqrt 1" = "CASE WHEN %1$s >= 0 THEN SQRT(%1$s) END",
  "exp 1" = "CASE WHEN %1$s > 709.78 THEN INF WHEN %1$s < -708 THEN 0 ELSE EXP(%1$s) END",
  "log 1" = "CASE WHEN %1$s > 0 THEN LN(%1$s) WHEN %1$s = 0 THEN -INF END",
  "log10 1" = "CASE WHEN %1$s > 0 THEN LOG10(%1$s) WHEN %1$s = 0 THEN -INF END",
  "floor 1" = "CASE WHEN ABS(%1$s) < 1e18 THEN FLOOR(%1$s) * 1e0 ELSE %1$s END",
  "pmin 2" = "CASE WHEN %1$s <= %2$s THEN %1$s WHEN %1$s > %2$s THEN %2$s END",
  "pmax 2" = "CASE WHEN %1$s >= %2$s THEN %1$s WHEN %1$s < %2$s THEN %2$s END"
)

# May be NaN, as Inf - Inf is.
number_sql <- function(term, dialect) {
  if (is.name(term)) return(variable_number(term, dialect))
  constant <- constant_value(term)
  if (inherits(constant, c("numeric", "integer", "logical", "Date", "POSIXct"))) {
    return(sql_double(sql_number(constant, dialect), dialect))
  }
  form <- call_form(term)
  if (form %in% names(number_templates)) {
    template <- sub("LN(%1$s)", dialect$log, number_templates[[form]], fixed = TRUE)
    # A test would take NaN for a large number.
    operand <- if (startsWith(template, "CASE")) clean_number else number_sql
    return(do.call(sql_fill, c(gsub("INF", dialect$infinity, template),
                               lapply(as.list(term)[-1], operand, dialect))))
  }
  switch(form,
    "log1p 1" = number_sql(bquote(log(1 + .(term[[2]]))), dialect),
    "ceiling 1" = number_sql(bquote(-floor(-.(term[[2]]))), dialect),
    "^ 2" = power_sql(term[[2]], term[[3]], dialect),
    "ifelse 3" = ifelse_sql(term, number_sql, dialect),
    "replace 3" = sql_case(flag_sql(term[[3]], dialect), number_sql(term[[4]], dialect),
                           compared_number(term[[2]], dialect)),
    "as.numeric 1" = , "as.double 1" = , "as.integer 1" = converted_sql(term, dialect),
    sql_double(paste0("CAST(", flag_sql(term, dialect, no_sql(backticked(deparse1(term)))),
                      " AS INTEGER)"), dialect)
  )
}

clean_number <- function(term, dialect) sql_no_nan(number_sql(term, dialect), dialect)

# Times are only compared: the unit of their difference in R depends on the other rows.
compared_number <- function(term, dialect) {
  if (!is.name(term)) return(clean_number(term, dialect))
  sql_no_nan(variable_number(term, dialect, c("date", "time")), dialect)
}

power_sql <- function(base, power, dialect) {
  k <- constant_value(power)
  if (!is_number_within(k, 0, Inf, open = TRUE)) no_sql("the power `", deparse1(power), "`")
  x <- clean_number(base, dialect)
  if (k == 2) return(paste0("(", x, " * ", x, ")"))
  raised <- paste0("POWER(", x, ", ", sql_double(sql_number(k, dialect), dialect), ")")
  if (k == trunc(k)) raised else sql_case(paste(x, ">= 0"), raised)
}

# A factor gives the places of its levels in training, which only a prototype records.
converted_sql <- function(term, dialect) {
  x <- term[[2]]
  levels <- if (is.name(x)) levels(dialect$prototypes[[symbol_names(x)]])
  if (!is.null(levels)) return(sql_place(category_column(x, levels, dialect), dialect))
  type <- known_type(x, dialect)
  if (is.name(x) && is.na(type)) no_sql("the unknown type of `", x, "`")
  if (is_call_to(term, "as.integer") && !type %in% "logical") no_sql("`as.integer()`")
  compared_number(x, dialect)
}

# A chain of ifelse() is one CASE.
ifelse_sql <- function(term, branch_sql, dialect) {
  tests <- values <- character()
  while (call_form(term) == "ifelse 3") {
    test <- flag_sql(term[[2]], dialect)
    tests <- c(tests, test, paste(test, "IS NULL"))
    values <- c(values, branch_sql(term[[3]], dialect), "NULL")
    term <- term[[4]]
  }
  sql_case(tests, values, branch_sql(term, dialect))
}

# A term as a condition. One that gives no flag is `otherwise`.
flag_sql <- function(term, dialect, otherwise = paste(clean_number(term, dialect), "<> 0")) {
  if (dialect$name == "ansi" && is.name(term) && is.na(known_type(term, dialect))) {
    return(paste0("CAST(", variable_sql(term, dialect), " AS BOOLEAN)"))
  }
  form <- call_form(term)
  # A chain of one operator is not nested.
  chain <- function(x) if (call_form(x) == form) c(chain(x[[2]]), x[[3]]) else list(x)
  paste0("(", switch(form,
    "( 1" = , "I 1" = flag_sql(term[[2]], dialect),
    "! 1" = paste("NOT", flag_sql(term[[2]], dialect)),
    "& 2" = paste(vapply(chain(term), flag_sql, "", dialect), collapse = " AND "),
    "| 2" = paste(vapply(chain(term), flag_sql, "", dialect), collapse = " OR "),
    "< 2" = , "<= 2" = , "> 2" = , ">= 2" = , "== 2" = , "!= 2" = comparison_sql(term, dialect),
    "is.na 1" = is_na_sql(term[[2]], dialect),
    "%in% 2" = paste0("(", member_sql(term[[2]], term[[3]], dialect), ") IS TRUE"),
    otherwise
  ), ")")
}

is_category <- function(term, dialect) {
  is_text_term(term) || is_factor_call(term) ||
    known_type(term, dialect) %in% c("category", "ordered")
}

# Text has no order that R and the engines share.
comparison_sql <- function(term, dialect) {
  operator <- switch(as.character(term[[1]]), "==" = "=", "!=" = "<>", as.character(term[[1]]))
  a <- term[[2]]
  b <- term[[3]]
  equality <- operator %in% c("=", "<>")
  compare <- function(side) paste(side(a, dialect), operator, side(b, dialect))
  if (is_category(a, dialect) || is_category(b, dialect)) {
    if (!equality) no_sql("its ordering of text")
    if (!is.atomic(a) && !is.atomic(b)) return(compare(text_sql))
    member <- if (is.atomic(b)) member_sql(a, b, dialect) else member_sql(b, a, dialect)
    return(paste0(if (operator == "<>") "NOT ", member))
  }
  untyped <- all(is.name(a), is.name(b), is.na(known_type(a, dialect)), !is.null(dialect$is))
  if (!equality || !untyped) return(compare(compared_number))
  numeric <- vapply(names(dialect$is), is_of_kind, "", term = a, dialect = dialect)
  sql_case(paste(numeric, collapse = " OR "), compare(compared_number), compare(text_sql))
}

member_sql <- function(term, set, dialect) {
  values <- constant_value(set)
  if (is.null(values) || is.list(values) || anyNA(values)) no_sql("the set `", deparse1(set), "`")
  if (!is.character(values) && !is_category(term, dialect)) {
    return(sql_in(compared_number(term, dialect), sql_number(values, dialect)))
  }
  column <- category_column(term, as.character(values), dialect, exact = TRUE)
  sql_in(column$value, column$levels)
}

# Only a number can be NaN.
is_na_sql <- function(term, dialect) {
  paste(if (is_category(term, dialect)) {
    category_column(term, "a", dialect, exact = TRUE)$value
  } else if (!is.name(term)) {
    clean_number(term, dialect)
  } else if (is.null(dialect$is)) {
    variable_sql(term, dialect)
  } else {
    x <- variable_sql(term, dialect)
    sql_case(c(is_of_kind(term, "number", dialect), paste(x, "IS NOT NULL")),
             c(sql_no_nan(sql_reading(x, "number", dialect), dialect), "1"))
  }, "IS NULL")
}
