# The one encoder of predictors. A number, flag, date, time or ordered factor becomes a double
# vector, with NA for a missing value. Text or a factor becomes integer codes into the training
# levels, with NA for a missing value and 0 for an unseen one. An unseen level of an ordered factor
# has no place in the order, and so counts as missing.
#
# An encoder is a plain list: names, types and levels (an element a column); the time `zones`; any
# `special` values of a variable; and for a formula its terms, the variables that they need from new
# data, and `prototypes` of those inside a call. One without `labelled` (format 1) learned from
# declared missing codes as from any number. The encoder of a checked model also says which columns
# are `used`, and its `variables` are only theirs.

# As read_rows(), with `x` encoded and its `encoder`. `.select` may change the input before that.
predictor_input <- function(x, label, ..., .select = identity, .special = NULL) {
  if (!missing(x)) force(x)
  input <- with_plain_numbers(read_rows(x, label, ..., .name = "x",
                                        .check = function(x, label) as_columns(x, "x")))
  if (input$direction != "higher") {
    abort("`direction` does not apply to a learner, whose higher scores mean positive. To rank ",
          "the other class first, set `positive`.")
  }
  named <- !is.null(input$source) || !is.null(if (is.list(x)) names(x) else colnames(x))
  names <- names(input$x) <- symbol_names(names(input$x))
  if (named) input <- .select(input)
  special <- if (is.list(.special)) Filter(is.atomic, .special[names(.special) %in% names(input$x)])
  input$x <- with_special_kept(input$x, special)
  input$encoder <- new_encoder(input$x, input$source)
  input$encoder$named <- named
  input$encoder$special <- if (length(special) > 0) special
  input$x <- encode_columns(input$encoder, input$x)
  if (!is.null(input$follow_up)) {
    subjects <- with_special_kept(input$follow_up$x[match(names(input$x), names)], special)
    input$follow_up$x <- encode_columns(input$encoder, subjects)
  }
  input$source <- NULL
  input
}

# A code that SPSS declares missing is no longer so once the analyst calls it special.
with_special_kept <- function(columns, special) {
  for (name in names(Filter(is_labelled, columns[intersect(names(special), names(columns))]))) {
    codes <- unclass(columns[[name]])
    codes[is_declared_missing(codes, attributes(codes)) & !codes %in% special[[name]]] <- NA
    columns[[name]] <- with_none_declared(`oldClass<-`(codes, oldClass(columns[[name]])))
  }
  columns
}

column_type <- function(column) {
  if (is_bare_number(column)) return("number")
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
  encoder <- list(names = symbol_names(names(columns)), types = types, named = TRUE,
                  labelled = TRUE, levels = unname(Map(predictor_levels, columns, types)))
  encoder$zones <- unlist(lapply(columns[types == "time"], function(x) attr(x, "tzone")[1]))
  c(encoder, if (!is.null(source)) stored_terms(source))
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
  if (type == "number" && is_bare_number(column)) return(as.double(column))
  if (!type %in% c("category", "ordered")) {
    if (is_labelled(column)) column <- bare_codes(column)
    check_same_type(column, name, type)
    return(encode_number(column, name))
  }
  found <- if (is.factor(column) || is.character(column)) type else predictor_type(column, name)
  codes <- encode_levels(column, levels, match(rare_label, levels, nomatch = 0L))
  if (!found %in% c("category", "ordered")) check_coded_categories(codes, name, found, levels)
  if (type == "category") codes else as.double(replace(codes, codes == 0, NA))
}

encode_columns <- function(encoder, columns) {
  Map(encode_column, columns, encoder$names, encoder$types, encoder$levels)
}

check_has_columns <- function(data, wanted, name) {
  absent <- wanted[!wanted %in% names(data)]
  if (length(absent) > 0) {
    abort("`", name, "` lacks the ", if (length(absent) == 1) "column " else "columns ",
          listed(backticked(absent)), ", which the model uses.",
          if (any(endsWith(absent, ")"))) {
            " A model runs only R's own row-by-row functions: give any other term as a column."
          })
  }
  if (anyDuplicated(names(data))) check_unique_names(names(data), wanted, name)
}

with_none_declared <- function(x) {
  if (is_labelled(x)) structure(x, na_values = NULL, na_range = NULL) else x
}

used_columns <- function(encoder) encoder[["used"]] %||% seq_along(encoder$names)

# The terms that give some columns. One with a matrix for its value names several, with a suffix.
terms_of <- function(encoder, columns) {
  names <- encoder$names[columns]
  if (is.null(encoder$terms)) return(setNames(rep(list(quote(column)), length(names)), names))
  wanted <- names(encoder$terms) %in% names
  for (name in names[!names %in% names(encoder$terms)]) {
    wanted <- wanted | startsWith(name, paste0(names(encoder$terms), "."))
  }
  encoder$terms[wanted]
}

# New rows as a named list of encoded columns. Columns are matched by name, or by place if the
# training columns had no names. Those that the model does not use are missing, and need not be
# there.
encode <- function(encoder, newdata, name = "newdata", used = used_columns(encoder)) {
  terms <- terms_of(encoder, used)
  variables <- term_variables(terms)
  if (!is.list(newdata) || is.null(encoder$terms)) {
    bare <- is.atomic(newdata) && is.null(dim(newdata))
    newdata <- as_columns(newdata, name)
    all <- term_variables(terms_of(encoder, TRUE))
    by_place <- bare || (!encoder$named && !all(all %in% names(newdata)))
    if (by_place && length(newdata) == length(all)) names(newdata) <- all
  }
  newdata <- setNames(.subset(newdata, TRUE), spelt_as(names(newdata), variables))
  check_has_columns(newdata, variables, name)
  if (is.null(encoder$labelled)) newdata <- lapply(newdata, with_none_declared)
  if (!is.null(encoder$special)) newdata <- with_special_kept(newdata, encoder$special)
  columns <- term_columns(terms, encoder$prototypes, newdata, name)
  check_has_columns(columns, encoder$names[used], name)
  columns <- columns[encoder$names[used]]
  rows <- length(columns[[1]])
  if (any(lengths(columns) != rows)) abort("The columns of `", name, "` must be equally long.")
  x <- list(rep(NA_real_, rows), rep(NA_integer_, rows))[(encoder$types == "category") + 1]
  x[used] <- encode_columns(lapply(encoder[c("names", "types", "levels")], `[`, used), columns)
  unseen <- integer(length(x))
  for (k in which(lengths(encoder$levels[used]) > 0 & !used %in% which(encoder$code_of > 0))) {
    unknown <- x[[used[k]]] %in% c(NA, 0, match(rare_label, encoder$levels[[used[k]]]))
    if (any(unknown)) unseen[used[k]] <- sum(!is.na(plain_values(columns[[k]])[unknown]))
  }
  if (any(unseen > 0)) warn_unseen(encoder, unseen, rows)
  setNames(x, encoder$names)
}

# For each column of the encoder, the place of its predictor: see ranker-special.R.
predictor_places <- function(encoder) {
  codes <- which(encoder$code_of > 0)
  replace(seq_along(encoder$names), codes, encoder$code_of[codes])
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
    vapply(encoder$prototypes, function(x) length(x) == 0 && !is.na(column_type(x)), NA),
    vapply(encoder$terms, is.language, NA), vapply(encoder$special, is.atomic, NA),
    is.null(encoder$zones) || is.character(encoder$zones),
    is.null(encoder$shares) || all(vapply(encoder$shares[c("missing", "rare")], function(share) {
      is_rate(share) && length(share) == length(encoder$names)
    }, NA)),
    vapply(which(!encoder$names %in% names(encoder$terms)),
           function(j) length(terms_of(encoder, j)) > 0, NA)
  )
}
