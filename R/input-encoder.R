# The one encoder of predictors. A number, flag, date, time or ordered factor becomes a double
# vector, with NA for a missing value. Text or a factor becomes integer codes into the training
# levels, with NA for a missing value and 0 for an unseen one. An unseen level of an ordered factor
# has no place in the order, and so counts as missing.
#
# An encoder is a plain list: names, types and levels (an element a column); and for a formula its
# terms, the variables that they need from new data, and `prototypes` of those inside a call. One
# without `labelled` (format 1) learned from declared missing codes as from any number.

# As read_rows(), with `x` encoded, its `encoder`, and the attributes of any `value_labels`.
predictor_input <- function(x, label, ..., .extra = NULL) {
  input <- read_rows(x, label, ..., .name = "x", .extra = .extra,
                     .check = function(x, label) as_columns(x, "x"))
  if (input$direction != "higher") {
    abort("`direction` does not apply to a learner, whose higher scores mean positive. To rank ",
          "the other class first, set `positive`.")
  }
  input$encoder <- new_encoder(input$x, input$source)
  given_names <- if (is.list(x)) names(x) else colnames(x)
  input$encoder$named <- !is.null(input$source) || !is.null(given_names)
  input$value_labels <- lapply(Filter(is_labelled, input$x), attributes)
  input$x <- encode_columns(input$encoder, input$x)
  input$source <- NULL
  input
}

column_type <- function(column) {
  if (is.ordered(column)) return("ordered")
  if (is.factor(column) || is.character(column) || is_coded(column)) return("category")
  type <- score_type(column)
  if (type %in% c("double", "integer", "integer64")) "number" else type
}

predictor_type <- function(column, name) {
  type <- column_type(column)
  if (is.na(type)) {
    abort("The column `", name, "` is ", describe(column), ". Use numbers, flags, text, factors, ",
          "dates or times, or leave it out.")
  }
  type
}

new_encoder <- function(columns, source = NULL) {
  check_unique_names(names(columns), names(columns), "x")
  types <- unlist(Map(predictor_type, columns, names(columns)), use.names = FALSE)
  encoder <- list(names = as_utf8(names(columns)), types = types, named = TRUE, labelled = TRUE,
                  levels = unname(Map(predictor_levels, columns, types)))
  if (is.null(source)) return(encoder)
  encoder[c("terms", "variables")] <- stored_terms(source)
  encoder$prototypes <- term_prototypes(encoder$terms, source)
  encoder
}

encode_number <- function(column, name) {
  if (inherits(column, "difftime")) return(as.double(column, units = "secs"))
  if (is_labelled(column)) return(as.double(bare_codes(column)))
  if (!inherits(column, "integer64")) return(as.double(column))
  need_package("bit64", paste0("The integer64 column `", name, "`"))
  values <- suppressWarnings(as.double(column))
  if (any(abs(values) >= 2^53, na.rm = TRUE)) {
    abort("The column `", name, "` has whole numbers from 2^53 up, which a predictor cannot hold ",
          "exactly. Leave it out if it is an identifier, or convert it.")
  }
  values
}

type_nouns <- c(number = "numbers", logical = "flags", date = "dates", time = "times",
                duration = "time differences", ordered = "ordered categories",
                category = "categories")

# A column with no values has no type.
check_same_type <- function(column, name, type) {
  found <- predictor_type(column, name)
  if (found != type && !all(c(found, type) %in% c("number", "logical")) && !all(is.na(column))) {
    abort("The column `", name, "` has ", type_nouns[[found]], ", but had ", type_nouns[[type]],
          " in training. Convert it.")
  }
}

encode_column <- function(column, name, type, levels) {
  if (!type %in% c("category", "ordered")) {
    if (is_labelled(column)) column <- bare_codes(column)
    check_same_type(column, name, type)
    return(encode_number(column, name))
  }
  found <- predictor_type(column, name)
  codes <- encode_levels(column, levels, 0L)
  if (!found %in% c("category", "ordered")) check_coded_categories(codes, name, found, levels)
  if (type == "category") codes else as.double(replace(codes, codes == 0, NA))
}

encode_columns <- function(encoder, columns) {
  Map(encode_column, columns, encoder$names, encoder$types, encoder$levels)
}

check_has_columns <- function(data, wanted, name) {
  absent <- setdiff(wanted, names(data))
  if (length(absent) > 0) {
    abort("`", name, "` lacks the ", if (length(absent) == 1) "column " else "columns ",
          listed(backticked(absent)), ", which the model uses.")
  }
  check_unique_names(names(data), wanted, name)
}

with_none_declared <- function(x) {
  if (is_labelled(x)) structure(x, na_values = NULL, na_range = NULL) else x
}

# New rows as a named list of encoded columns. Columns are matched by name, or by place if the
# training columns had no names.
encode <- function(encoder, newdata, name = "newdata") {
  if (is.null(encoder$terms) || !is.list(newdata)) {
    bare <- is.atomic(newdata) && is.null(dim(newdata))
    newdata <- as_columns(newdata, name)
    wanted <- encoder$variables %||% encoder$names
    by_place <- bare || (!encoder$named && !all(wanted %in% names(newdata)))
    if (by_place && length(newdata) == length(wanted)) names(newdata) <- wanted
  }
  names(newdata) <- spelt_as(names(newdata), encoder$variables %||% encoder$names)
  if (is.null(encoder$labelled)) newdata <- lapply(newdata, with_none_declared)
  terms <- NULL
  if (!is.null(encoder$terms)) {
    check_has_columns(newdata, encoder$variables, name)
    terms <- term_values(encoder, newdata)
    newdata <- as_columns(terms$values, name)
  }
  check_has_columns(newdata, encoder$names, name)
  columns <- newdata[match(encoder$names, names(newdata))]
  if (any(lengths(columns) != length(columns[[1]]))) {
    abort("The columns of `", name, "` must be equally long.")
  }
  encoded <- encode_columns(encoder, columns)
  at <- which(encoder$types %in% c("category", "ordered"))
  at <- setdiff(at, which(encoder[["code_of"]] > 0))
  warn_unseen(unlist(c(Map(format_unseen, columns[at], encoded[at], encoder$names[at]),
                       terms$unseen)))
  encoded
}

validate_encoder <- function(encoder) {
  is.list(encoder) && all(
    is.character(encoder$names), length(encoder$names) > 0, !anyNA(encoder$names),
    is.character(encoder$types), is.list(encoder$levels),
    is_flag(encoder$named),
    lengths(list(encoder$types, encoder$levels)) == length(encoder$names),
    is.null(encoder$terms) || (is.list(encoder$terms) && is.character(encoder$variables))
  ) && all(
    encoder$types %in% names(type_nouns),
    vapply(encoder$levels, is.character, NA) == encoder$types %in% c("ordered", "category"),
    names(encoder$prototypes) %in% encoder$variables,
    vapply(encoder$prototypes, function(x) length(x) == 0 && !is.na(column_type(x)), NA),
    vapply(encoder$terms, is.language, NA), has_term_for_each_column(encoder)
  )
}

# A term with a matrix for its value gives its name to several columns, each with a suffix.
has_term_for_each_column <- function(encoder) {
  terms <- as.character(names(encoder$terms))
  is.null(encoder$terms) ||
    all(vapply(setdiff(encoder$names, terms), function(name) any(startsWith(name, terms)), NA))
}
