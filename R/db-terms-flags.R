# The formula terms whose values are flags, as SQL conditions.

# Text has no order that R and the engines share.
comparison <- function(operator) {
  function(dialect, a, b) {
    equality <- operator %in% c("=", "<>")
    compare <- function(side) paste("(", side(a, dialect), operator, side(b, dialect), ")")
    if (is_category(a, dialect) || is_category(b, dialect)) {
      if (!equality) no_sql("its ordering of text")
      if (!is.atomic(a) && !is.atomic(b)) return(compare(text_sql))
      member <- if (is.atomic(b)) member_sql(a, b, dialect) else member_sql(b, a, dialect)
      return(paste0("(", if (operator == "<>") "NOT ", member, ")"))
    }
    untyped <- all(is.name(a), is.name(b), is.na(known_type(a, dialect)), !is.null(dialect$is))
    if (!equality || !untyped) return(compare(compared_number))
    numeric <- vapply(names(dialect$is), is_of_kind, "", term = a, dialect = dialect)
    sql_case(paste(numeric, collapse = " OR "), compare(compared_number), compare(text_sql))
  }
}

is_category <- function(term, dialect) {
  is_text_term(term) || is_factor_call(term) ||
    known_type(term, dialect) %in% c("category", "ordered")
}

# Times are only compared: the unit of their difference in R depends on the other rows.
compared_number <- function(term, dialect) {
  if (!is.name(term)) return(clean_number(term, dialect))
  sql_no_nan(variable_number(term, dialect, c("date", "time")), dialect)
}

member_sql <- function(term, values, dialect) {
  column <- category_column(term, as.character(values), dialect, exact = TRUE)
  sql_in(column$value, column$levels)
}

# A chain of one operator is not nested.
connective <- function(operator, word) {
  operands <- function(term) {
    if (is_plain_call(term, operator, 2)) c(operands(term[[2]]), term[[3]]) else list(term)
  }
  function(dialect, a, b) {
    paste0("(", paste(vapply(c(operands(a), b), flag_sql, "", dialect), collapse = word), ")")
  }
}

flag_translators <- c(
  lapply(c(`<` = "<", `<=` = "<=", `>` = ">", `>=` = ">=", `==` = "=", `!=` = "<>"), comparison),
  `(` = function(dialect, a) flag_sql(a, dialect),
  I = function(dialect, a) flag_sql(a, dialect),
  `!` = function(dialect, a) paste0("(NOT ", flag_sql(a, dialect), ")"),
  `&` = connective("&", " AND "),
  `|` = connective("|", " OR "),
  is.na = function(dialect, a) {
    if (is_category(a, dialect)) {
      paste0("(", category_column(a, "a", dialect, exact = TRUE)$value, " IS NULL)")
    } else if (is.name(a)) {
      sql_fill(dialect$is_na, variable_sql(a, dialect))
    } else {
      paste0("(", clean_number(a, dialect), " IS NULL)")
    }
  },
  `%in%` = function(dialect, a, set) {
    values <- constant_value(set)
    if (!is.vector(values) || anyNA(values)) no_sql("the set `", deparse1(set), "`")
    member <- if (is.character(values) || is_category(a, dialect)) {
      member_sql(a, values, dialect)
    } else {
      sql_in(compared_number(a, dialect), sql_number(values, dialect))
    }
    paste0("((", member, ") IS TRUE)")
  }
)
