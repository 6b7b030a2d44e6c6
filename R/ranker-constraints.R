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

# For each column of the encoder, NULL or its special codes: ascending encoded numbers, or for a
# category the integer codes of levels. A level that the training rows lack is left out.
check_special <- function(special, input) {
  encoder <- input$encoder
  codes <- vector("list", length(encoder$names))
  if (is.null(special) || (is.list(special) && length(special) == 0)) return(codes)
  if (!is.list(special) || is.null(names(special))) {
    abort("`special` must be a named list of codes, such as list(income = c(-1, -2)), not ",
          describe(special), ".")
  }
  at <- named_places(special, encoder, "special")
  replace(codes, at, Map(special_codes, special, names(special), encoder$types[at],
                         encoder$levels[at]))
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
