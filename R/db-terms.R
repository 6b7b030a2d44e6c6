# Formula terms in SQL. A term is translated and never evaluated. Where R gives NaN or an infinite
# value, most engines raise an error, so those cases are spelt out.

no_sql <- function(...) abort(..., class = "rocrank_no_sql")

# The translator of a call, applied to its unevaluated arguments. NULL if there is none.
translate_call <- function(term, translators, dialect) {
  if (!is_call_to(term, names(translators))) return(NULL)
  translator <- translators[[as.character(term[[1]])]]
  arguments <- as.list(term)[-1]
  wanted <- formals(translator)[-1]
  needed <- sum(vapply(wanted, is.name, NA))
  if (any(nzchar(names(arguments))) || !length(arguments) %in% needed:length(wanted)) {
    no_sql("the arguments in `", deparse1(term), "`")
  }
  do.call(translator, c(list(dialect), arguments), quote = TRUE)
}

# May be NaN, as Inf - Inf is.
number_sql <- function(term, dialect) {
  if (is.name(term)) return(variable_number(term, dialect))
  constant <- constant_value(term)
  if (inherits(constant, c("numeric", "integer", "logical", "Date", "POSIXct"))) {
    return(sql_double(sql_number(constant, dialect), dialect))
  }
  number <- translate_call(term, number_translators, dialect)
  if (!is.null(number)) return(number)
  flag <- translate_call(term, flag_translators, dialect) %||% no_sql(backticked(deparse1(term)))
  sql_double(paste0("CAST(", flag, " AS INTEGER)"), dialect)
}

clean_number <- function(term, dialect) sql_no_nan(number_sql(term, dialect), dialect)

flag_sql <- function(term, dialect) {
  if (dialect$name == "ansi" && is.name(term) && is.na(known_type(term, dialect))) {
    return(paste0("CAST(", variable_sql(term, dialect), " AS BOOLEAN)"))
  }
  translate_call(term, flag_translators, dialect) %||%
    paste0("(", clean_number(term, dialect), " <> 0)")
}

# The value of a constant such as -1, "a" or c(1, 2), or NULL.
constant_value <- function(term) if (is_constant_term(term)) eval(term, term_scope())

# A translator from a template in which %1$s and %2$s are numbers, and INF is infinity.
numeric_template <- function(template, operand = clean_number) {
  fill <- function(dialect, ...) {
    template <- gsub("INF", dialect$infinity, sub("LN(%1$s)", dialect$log, template, fixed = TRUE))
    do.call(sql_fill, c(list(template), lapply(list(...), operand, dialect)))
  }
  if (grepl("%2", template)) {
    function(dialect, a, b) fill(dialect, a, b)
  } else {
    function(dialect, a) fill(dialect, a)
  }
}

signed <- function(sign) {
  function(dialect, a, b = NULL) {
    paste0("(", if (!is.null(b)) paste0(number_sql(a, dialect), " "), sign, " ",
           number_sql(b %||% a, dialect), ")")
  }
}

power_sql <- function(dialect, base, power) {
  k <- constant_value(power)
  if (!is_number_within(k, 0, Inf, open = TRUE)) no_sql("the power `", deparse1(power), "`")
  x <- clean_number(base, dialect)
  if (k == 2) return(paste0("(", x, " * ", x, ")"))
  raised <- paste0("POWER(", x, ", ", sql_double(sql_number(k, dialect), dialect), ")")
  if (k == trunc(k)) raised else sql_case(paste(x, ">= 0"), raised)
}

log_sql <- numeric_template("CASE WHEN %1$s > 0 THEN LN(%1$s) WHEN %1$s = 0 THEN -INF END")

# FLOOR() gives a 64-bit integer in Spark and RSQLite. Larger doubles are whole already.
floor_sql <- numeric_template("CASE WHEN ABS(%1$s) < 1e18 THEN FLOOR(%1$s) * 1e0 ELSE %1$s END")

# A factor gives the places of its levels in training, which only a prototype records.
as_number_sql <- function(dialect, a) {
  levels <- if (is.name(a)) levels(dialect$prototypes[[symbol_names(a)]])
  if (!is.null(levels)) return(sql_place(category_column(a, levels, dialect), dialect))
  if (is.name(a) && is.na(known_type(a, dialect))) no_sql("the unknown type of `", a, "`")
  compared_number(a, dialect)
}

number_translators <- list(
  `(` = function(dialect, a) number_sql(a, dialect),
  I = function(dialect, a) number_sql(a, dialect),
  `+` = signed("+"),
  `-` = signed("-"),
  `*` = numeric_template("(%1$s * %2$s)", number_sql),
  `/` = numeric_template(paste(
    "CASE WHEN %2$s <> 0 THEN %1$s / %2$s WHEN %2$s = 0 AND %1$s > 0 THEN INF",
    "WHEN %2$s = 0 AND %1$s < 0 THEN -INF END"
  )),
  `^` = power_sql,
  abs = numeric_template("ABS(%1$s)", number_sql),
  sqrt = numeric_template("CASE WHEN %1$s >= 0 THEN SQRT(%1$s) END"),
  exp = numeric_template(
    "CASE WHEN %1$s > 709.78 THEN INF WHEN %1$s < -708 THEN 0 ELSE EXP(%1$s) END"
  ),
  log = log_sql,
  log1p = function(dialect, a) log_sql(dialect, call("+", 1, a)),
  log10 = numeric_template("CASE WHEN %1$s > 0 THEN LOG10(%1$s) WHEN %1$s = 0 THEN -INF END"),
  floor = floor_sql,
  ceiling = function(dialect, a) paste0("(- ", floor_sql(dialect, call("-", a)), ")"),
  pmin = numeric_template("CASE WHEN %1$s <= %2$s THEN %1$s WHEN %1$s > %2$s THEN %2$s END"),
  pmax = numeric_template("CASE WHEN %1$s >= %2$s THEN %1$s WHEN %1$s < %2$s THEN %2$s END"),
  ifelse = function(dialect, test, yes, no) {
    ifelse_sql(call("ifelse", test, yes, no), number_sql, dialect)
  },
  replace = function(dialect, x, test, value) {
    sql_case(flag_sql(test, dialect), number_sql(value, dialect), compared_number(x, dialect))
  },
  as.numeric = as_number_sql,
  as.double = as_number_sql,
  as.integer = function(dialect, a) {
    if (!known_type(a, dialect) %in% c("logical", "category", "ordered")) no_sql("`as.integer()`")
    as_number_sql(dialect, a)
  }
)

is_plain_call <- function(term, name, arguments) {
  is_call_to(term, name) && length(term) == arguments + 1 && !any(nzchar(names(term)))
}

# A chain of ifelse() is one CASE.
ifelse_sql <- function(term, branch_sql, dialect) {
  tests <- values <- character()
  while (is_plain_call(term, "ifelse", 3)) {
    test <- flag_sql(term[[2]], dialect)
    tests <- c(tests, test, paste(test, "IS NULL"))
    values <- c(values, branch_sql(term[[3]], dialect), "NULL")
    term <- term[[4]]
  }
  sql_case(tests, values, branch_sql(term, dialect))
}
