# The one encoder of predictors. A number, flag, date, time or ordered factor becomes a double
# vector, with NA for a missing value. Text or a factor becomes integer codes into the training
# levels, with NA for a missing value and 0 for an unseen one. An unseen level of an ordered factor
# has no place in the order, and so counts as missing.
#
# An encoder is a plain list: names, types and levels (an element a column); and for a formula its
# terms, and the variables that they need from new data.

# As read_rows(), with `x` encoded, and its `encoder`.
predictor_input <- function(x, label, ..., .extra = NULL) {
  input <- read_rows(x, label, ..., .name = "x", .extra = .extra,
                     .check = function(x, label) as_columns(x, "x"))
  if (input$direction != "higher") {
    abort("`direction` does not apply to a learner, whose higher scores mean positive. To rank ",
          "the other class first, set `positive`.")
  }
  input$encoder <- new_encoder(input$x)
  if (!is.null(input$source)) input$encoder[c("terms", "variables")] <- stored_terms(input$source)
  given_names <- if (is.list(x)) names(x) else colnames(x)
  input$encoder$named <- !is.null(input$source) || !is.null(given_names)
  input$x <- encode_columns(input$encoder, input$x)
  input$source <- NULL
  input
}

predictor_type <- function(column, name) {
  if (is.ordered(column)) return("ordered")
  if (is.factor(column) || is.character(column)) return("category")
  type <- score_type(column)
  if (is.na(type)) {
    abort("The column `", name, "` is ", describe(column), ". Use numbers, flags, text, factors, ",
          "dates or times, or leave it out.")
  }
  if (type %in% c("double", "integer", "integer64")) "number" else type
}

# Text is sorted by its bytes, so that a model does not depend on the locale.
predictor_levels <- function(column, type) {
  if (type == "ordered") return(enc2utf8(levels(column)[!is.na(levels(column))]))
  if (type != "category") return(NULL)
  if (is.character(column)) return(sort(unique(enc2utf8(as.vector(column))), method = "radix"))
  present <- levels(column)[tabulate(column, nlevels(column)) > 0]
  enc2utf8(present[!is.na(present)])
}

new_encoder <- function(columns) {
  check_unique_names(names(columns), names(columns), "x")
  types <- unlist(Map(predictor_type, columns, names(columns)), use.names = FALSE)
  list(names = names(columns), types = types,
       levels = unname(Map(predictor_levels, columns, types)), named = TRUE)
}

# Terms that need nothing but new data: poly() and the like keep what they learned, and a constant
# from the formula's environment is written in.
stored_terms <- function(source) {
  terms <- source$terms
  rows <- NROW(source$values[[1]])
  for (k in which(!vapply(terms, is.name, NA))) {
    outside <- setdiff(all.vars(terms[[k]]), names(source$data))
    values <- mget(outside, source$env, ifnotfound = list(NULL), inherits = TRUE)
    constants <- Filter(function(x) is.atomic(x) && !is.null(x) && NROW(x) != rows, values)
    term <- makepredictcall(source$values[[k]], terms[[k]])
    terms[[k]] <- do.call(substitute, list(term, constants))
    check_row_by_row(terms[[k]], names(source$values)[k], source$values[[k]], source)
  }
  list(setNames(terms, names(source$values)), unique(unlist(lapply(terms, all.vars))))
}

# A term such as rank(x) would give a new row a value that depends on the rows beside it. It shows
# itself on a few of the training rows that have its highest values.
check_row_by_row <- function(term, name, value, source) {
  rows <- head(order(head(as_columns(value, name)[[1]], 1000), decreasing = TRUE),
               min(NROW(value) %/% 2, 50))
  variables <- lapply(setNames(nm = all.vars(term)), function(variable) {
    if (variable %in% names(source$data)) source$data[[variable]] else get0(variable, source$env)
  })
  if (!all(vapply(variables, function(x) is.atomic(x) && NROW(x) == NROW(value), NA))) return()
  plain <- function(x) if (is.factor(x)) as.character(x) else as.vector(unclass(x))
  again <- tryCatch(suppressWarnings(eval(term, take(variables, rows), source$env)),
                    error = identity)
  if (!inherits(again, "error") && !isTRUE(all.equal(plain(again), plain(take(value, rows))))) {
    abort("The term `", name, "` depends on the other rows, so it would mean something else in ",
          "new data. Write its constants in, or compute it as a column first.")
  }
}

encode_levels <- function(column, levels, unseen) {
  code <- function(text) replace(match(enc2utf8(text), levels, nomatch = unseen), is.na(text), NA)
  if (is.factor(column)) return(code(levels(column))[column])
  text <- category_text(column)
  if (is_plain_double(column)) {
    # factor() writes some whole numbers with an exponent.
    other <- which(!text %in% levels)
    text[other] <- as.character(column[other])
  }
  code(text)
}

encode_number <- function(column, name) {
  if (inherits(column, "difftime")) return(as.double(column, units = "secs"))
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

# Numbers may stand for categories that look like numbers, but not for others.
check_coded_categories <- function(codes, name, found, levels) {
  all_unseen <- !all(is.na(codes)) && all(codes == 0, na.rm = TRUE)
  if (all_unseen && all(is.na(suppressWarnings(as.double(levels))))) {
    abort("The column `", name, "` has ", type_nouns[[found]], ", but had the categories ",
          listed(quoted(levels)), " in training. Convert it.")
  }
}

encode_column <- function(column, name, type, levels) {
  found <- predictor_type(column, name)
  if (type %in% c("category", "ordered")) {
    codes <- encode_levels(column, levels, 0L)
    if (!found %in% c("category", "ordered")) check_coded_categories(codes, name, found, levels)
    return(if (type == "category") codes else as.double(replace(codes, codes == 0, NA)))
  }
  if (found != type && !all(c(found, type) %in% c("number", "logical"))) {
    if (all(is.na(column))) return(rep(NA_real_, length(column)))
    abort("The column `", name, "` has ", type_nouns[[found]], ", but had ", type_nouns[[type]],
          " in training. Convert it.")
  }
  encode_number(column, name)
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
  if (!is.null(encoder$terms)) {
    check_has_columns(newdata, encoder$variables, name)
    values <- evaluate_terms(encoder$terms, newdata, globalenv())
    newdata <- as_columns(setNames(values, names(encoder$terms)), name)
  }
  check_has_columns(newdata, encoder$names, name)
  columns <- newdata[match(encoder$names, names(newdata))]
  if (any(lengths(columns) != length(columns[[1]]))) {
    abort("The columns of `", name, "` must be equally long.")
  }
  encode_columns(encoder, columns)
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
    vapply(encoder$terms, is.language, NA), has_term_for_each_column(encoder)
  )
}

# A term with a matrix for its value gives its name to several columns, each with a suffix.
has_term_for_each_column <- function(encoder) {
  terms <- as.character(names(encoder$terms))
  is.null(encoder$terms) ||
    all(vapply(setdiff(encoder$names, terms), function(name) any(startsWith(name, terms)), NA))
}
