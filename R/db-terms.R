# A model's predictors in SQL. A formula term is translated and never evaluated. Where R gives NaN
# or an infinite value, most engines raise an error, so those cases are spelt out.

# A column is a list: `value`, which is NULL where R's is missing; and for categories `levels`, the
# literals that it is compared with. Any other value is the number that the encoder gives.
sql_column <- function(encoder, j, dialect) {
  type <- encoder$types[j]
  withCallingHandlers({
    name <- encoder$names[j]
    term <- if (is.null(encoder$terms)) as.name(name) else encoder$terms[[name]]
    if (is.null(term)) no_sql("its being one of a term's several columns")
    if (!type %in% c("category", "ordered")) return(list(value = term_value(term, type, dialect)))
    column <- category_column(term, encoder$levels[[j]], dialect)
    if (type == "category") return(column)
    list(value = sql_lookup(column, seq_along(column$levels), dialect))
  }, rocrank_no_sql = function(e) {
    abort("The term `", encoder$names[j], "` cannot be written in SQL, because of ",
          conditionMessage(e), ". Compute it as a column of the table, and fit the model on that. ",
          "?as_sql lists what is translated.")
  })
}

no_sql <- function(...) abort(..., class = "rocrank_no_sql")

# A number for each level of a column, then for a missing and for an unseen one.
sql_lookup <- function(column, values, dialect, missing = NA, unseen = NA) {
  own <- is.na(unseen) | values != unseen
  distinct <- unique(values[own])
  groups <- split(column$levels[own], match(values[own], distinct))
  sql_case(c(paste(column$value, "IS NULL"), vapply(groups, sql_in, "", x = column$value)),
           sql_number(c(missing, distinct), dialect), sql_number(unseen, dialect))
}

term_value <- function(term, type, dialect) {
  if (type == "number") return(clean_number(term, dialect))
  if (type == "logical") return(sql_double(flag_as_integer(term, dialect), dialect))
  if (!is.name(term) || is.null(dialect[[type]])) {
    no_sql("its ", type_nouns[[type]],
           if (is.name(term) && type != "duration") ", which need a `dialect`")
  }
  sql_double(sql_fill(dialect[[type]], variable_sql(term, dialect)), dialect)
}

variable_sql <- function(term, dialect) sql_name(as.character(term), dialect)

flag_as_integer <- function(term, dialect) {
  paste0("CAST(", if (is.name(term)) variable_sql(term, dialect) else flag_sql(term, dialect),
         " AS INTEGER)")
}

# Engines spell numbers and flags in their own ways, so factor() of those compares values.
category_column <- function(term, levels, dialect) {
  if (is_call_to(term, c("factor", "as.factor", "ordered")) && length(term) == 2) {
    term <- term[[2]]
    numbers <- suppressWarnings(as.double(levels))
    if (all(levels %in% c("FALSE", "TRUE"))) {
      return(list(value = flag_as_integer(term, dialect),
                  levels = ifelse(levels == "TRUE", "1", "0")))
    }
    if (!anyNA(numbers) && identical(as.character(numbers), levels)) {
      return(list(value = clean_number(term, dialect), levels = sql_number(numbers, dialect)))
    }
  }
  list(value = text_sql(term, dialect), levels = sql_string(levels, dialect))
}

text_sql <- function(term, dialect) {
  if (is.character(term) && is_plain_scalar(term)) return(sql_string(term, dialect))
  if (!is.name(term)) no_sql(backticked(deparse1(term)))
  sql_fill(dialect$text, variable_sql(term, dialect))
}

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
  if (is.name(term)) return(sql_double(variable_sql(term, dialect), dialect))
  if ((is.numeric(term) || is.logical(term)) && length(term) == 1 && !is.object(term)) {
    return(sql_double(sql_number(term, dialect), dialect))
  }
  number <- translate_call(term, number_translators, dialect)
  if (!is.null(number)) return(number)
  flag <- translate_call(term, flag_translators, dialect) %||% no_sql(backticked(deparse1(term)))
  sql_double(paste0("CAST(", flag, " AS INTEGER)"), dialect)
}

clean_number <- function(term, dialect) sql_no_nan(number_sql(term, dialect), dialect)

flag_sql <- function(term, dialect) {
  if (is.name(term)) return(paste0("CAST(", variable_sql(term, dialect), " AS BOOLEAN)"))
  translate_call(term, flag_translators, dialect) %||%
    paste0("(", clean_number(term, dialect), " <> 0)")
}

# The value of a constant such as 2, -1, "a" or c(1, 2), or NULL.
constant_value <- function(term) {
  if (is.atomic(term)) return(if (!is.object(term) && !anyNA(term)) term)
  if (!is_call_to(term, c("c", "-", "("))) return(NULL)
  values <- lapply(as.list(term)[-1], constant_value)
  if (any(vapply(values, is.null, NA))) return(NULL)
  if (!is_call_to(term, "-")) return(unlist(values))
  if (length(values) == 1 && is.numeric(values[[1]])) -values[[1]]
}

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
    test <- flag_sql(test, dialect)
    sql_case(c(test, paste("NOT", test)), c(number_sql(yes, dialect), number_sql(no, dialect)))
  }
)

# Text has no order that R and the engines share.
comparison <- function(operator) {
  function(dialect, a, b) {
    text <- is.character(a) || is.character(b)
    if (text && !operator %in% c("=", "<>")) no_sql("its ordering of text")
    side <- if (text) text_sql else clean_number
    paste0("(", side(a, dialect), " ", operator, " ", side(b, dialect), ")")
  }
}

connective <- function(word) {
  function(dialect, a, b) paste("(", flag_sql(a, dialect), word, flag_sql(b, dialect), ")")
}

flag_translators <- c(
  lapply(c(`<` = "<", `<=` = "<=", `>` = ">", `>=` = ">=", `==` = "=", `!=` = "<>"), comparison),
  `(` = function(dialect, a) flag_sql(a, dialect),
  I = function(dialect, a) flag_sql(a, dialect),
  `!` = function(dialect, a) paste0("(NOT ", flag_sql(a, dialect), ")"),
  `&` = connective("AND"),
  `|` = connective("OR"),
  is.na = function(dialect, a) {
    if (is.name(a)) {
      sql_fill(dialect$is_na, variable_sql(a, dialect))
    } else {
      paste0("(", clean_number(a, dialect), " IS NULL)")
    }
  },
  `%in%` = function(dialect, a, set) {
    values <- constant_value(set) %||% no_sql("the set `", deparse1(set), "`")
    member <- if (is.character(values)) {
      sql_in(text_sql(a, dialect), sql_string(values, dialect))
    } else {
      sql_in(clean_number(a, dialect), sql_number(values, dialect))
    }
    paste0("((", member, ") IS TRUE)")
  }
)
