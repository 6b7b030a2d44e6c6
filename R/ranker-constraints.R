# What the analyst says of single predictors: `monotone` and `special`.

# The places among the encoder's columns of the names of `values`, which is the argument `name`.
named_places <- function(values, encoder, name) {
  places <- match(names(values), encoder$names)
  refuse_named(values, is.na(places), name, ", but the predictors are ",
               listed(backticked(encoder$names), 10), ".")
  refuse_named(values, duplicated(places), name, " more than once. Name each predictor once.")
  places
}

refuse_named <- function(values, wrong, name, ...) {
  if (any(wrong)) abort("`", name, "` names ", listed(backticked(names(values)[wrong])), ...)
}

# For each column of the encoder, NULL or what `read(values, column, type, levels)` makes of its
# element of a named list.
by_predictor <- function(given, encoder, name, example, read) {
  found <- vector("list", length(encoder$names))
  if (is.null(given) || (is.list(given) && length(given) == 0)) return(found)
  if (!is.list(given) || is.null(names(given))) {
    abort("`", name, "` must be a named list, such as ", example, ", not ", describe(given), ".")
  }
  at <- named_places(given, encoder, name)
  replace(found, at, Map(read, given, names(given), encoder$types[at], encoder$levels[at]))
}

# Special codes are ascending encoded numbers, or for a category the integer codes of levels. A
# level that the training rows lack is left out.
check_special <- function(special, input) {
  by_predictor(special, input$encoder, "special", "list(income = c(-1, -2))", special_codes)
}

special_codes <- function(values, name, type, levels) {
  found <- if (is.atomic(values) && length(values) > 0) predictor_type(values, name)
  if (is.null(found) || anyNA(values) || (is.null(levels) && found != type)) {
    abort("The `special` codes of `", name, "` must be ", type_nouns[[type]], " with none ",
          "missing, not ", describe(values), ". Missing values are always kept apart.")
  }
  if (is.null(levels)) return(sort(unique(encode_number(values, name))))
  codes <- sort(setdiff(encode_levels(values, levels, 0L), 0L))
  if (length(codes) == 0) {
    abort("None of the `special` codes of `", name, "` is among its categories, ",
          listed(quoted(levels)), ".")
  }
  if (type == "ordered") as.double(codes) else codes
}
