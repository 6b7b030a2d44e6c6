# A model's predictors in SQL, encoded as input-encoder.R encodes them. The SQL is written without
# the table, so each reading holds for every type of column that predict() would take.

# A column is a list: `value`, which is NULL where R's is missing; and for categories `levels`, the
# literals that stand for each, joined by commas. Any other value is the number that the encoder
# gives, and `raw` is that number before NaN is made NULL.
sql_column <- function(encoder, j, dialect) {
  type <- encoder$types[j]
  naming_term(encoder$names[j], {
    term <- encoder_term(encoder, j) %||% no_sql("its being one of a term's several columns")
    if (!is.name(term)) {
      dialect$prototypes <- encoder[["prototypes"]]
      dialect$known <- variable_types(encoder)
    }
    if (!type %in% c("category", "ordered")) {
      raw <- term_number(term, type, dialect)
      return(list(value = sql_no_nan(raw, dialect), raw = raw))
    }
    column <- category_column(term, encoder$levels[[j]], dialect)
    if (type == "category") column else list(value = sql_place(column, dialect))
  })
}

# The columns numbered `used`, in a list with a place for each. An unused term need not translate.
sql_columns <- function(encoder, used, dialect) {
  used <- unique(used)
  columns <- lapply(used, function(j) {
    column <- sql_column(encoder, j, dialect)
    stages <- dialect$stages
    if (is.null(stages)) return(column)
    stages$columns <- union(stages$columns, j)
    list(value = sql_staged(column$value, dialect, first = TRUE), levels = column$levels)
  })
  replace(vector("list", length(encoder$names)), used, columns)
}

encoder_term <- function(encoder, j) {
  if (is.null(encoder$terms)) as_symbol(encoder$names[j]) else encoder$terms[[encoder$names[j]]]
}

# The types that are known: of the variables inside a call, and of those that are predictors as
# they stand, or but for their special codes.
variable_types <- function(encoder) {
  if (is.null(encoder$terms)) return(setNames(encoder$types, encoder$names))
  terms <- lapply(encoder$terms[encoder$names], \(x) if (is_call_to(x, "replace")) x[[2]] else x)
  bare <- vapply(terms, is.name, NA)
  c(vapply(encoder[["prototypes"]], predictor_type, ""),
    setNames(encoder$types[bare], vapply(terms[bare], symbol_names, "")))
}

# `values` are the numbers for a missing value, for an unseen category, and then for each level.
sql_lookup <- function(column, values, dialect) {
  own <- which(!values[-(1:2)] %in% values[2])
  distinct <- unique(values[own + 2])
  groups <- split(column$levels[own], match(values[own + 2], distinct))
  sql_case(c(paste(column$value, "IS NULL"), vapply(groups, sql_in, "", x = column$value)),
           sql_plain_number(c(values[1], distinct), dialect), sql_plain_number(values[2], dialect))
}

# The place of a category among the levels, as a double.
sql_place <- function(column, dialect, unseen = NA) {
  sql_double(sql_lookup(column, c(NA, unseen, seq_along(column$levels)), dialect), dialect)
}

term_number <- function(term, type, dialect) {
  computed <- type %in% c("date", "time") && is.call(term) && !is_call_to(term, "replace")
  if (computed || type == "duration") no_sql("its ", type_nouns[[type]])
  if (is.call(term)) return(number_sql(term, dialect))
  sql_reading(variable_sql(term, dialect), type, dialect)
}

variable_sql <- function(term, dialect) sql_name(symbol_names(term), dialect)

is_of_kind <- function(term, kind, dialect) {
  sql_fill(dialect$is[[kind]], variable_sql(term, dialect))
}

# The type that a variable had in training, or NA. A labelled one is its codes inside a term.
known_type <- function(term, dialect) {
  if (!is.name(term)) return(NA)
  like <- dialect$prototypes[[symbol_names(term)]]
  if (is_labelled(like)) return(predictor_type(bare_codes(like)))
  as.character(dialect$known)[match(symbol_names(term), names(dialect$known))]
}

# A column of that type as a double.
sql_reading <- function(x, type, dialect) {
  if (type == "logical" && dialect$name == "ansi") x <- paste0("CAST(", x, " AS INTEGER)")
  if (!type %in% c("date", "time")) return(sql_fill(dialect$number, x))
  template <- dialect[[type]] %||% no_sql("its ", type_nouns[[type]], ", which need a `dialect`")
  sql_double(sql_fill(template, x), dialect)
}

# A variable of unknown type is a number or a flag, unless the engine finds it among the `kinds`.
variable_number <- function(term, dialect, kinds = "date") {
  x <- variable_sql(term, dialect)
  type <- known_type(term, dialect)
  if (type %in% c("number", "logical", kinds)) return(sql_reading(x, type, dialect))
  if (!is.na(type)) no_sql("its arithmetic on ", type_nouns[[type]])
  kinds <- intersect(kinds, names(dialect$is))
  # DuckDB checks the types in every branch. This cast would shift a time with a zone, which is not
  # of the kind and so is an error.
  cast <- kinds == "time" & dialect$name == "duckdb"
  operands <- ifelse(cast, paste0("CAST(", x, " AS TIMESTAMP)"), x)
  sql_case(vapply(kinds, is_of_kind, "", term = term, dialect = dialect),
           as.character(Map(sql_reading, operands, kinds, list(dialect))),
           sql_reading(x, "number", dialect))
}
