# The terms of a formula. A stored term is data, and never code: it may call only the functions
# below, in ways that give a row the same value whatever rows are beside it.

# Each of these takes columns and single values.
elementwise_functions <- c(
  "(", "I", "+", "-", "*", "/", "^", "%%", "%/%", "==", "!=", "<", "<=", ">", ">=", "!", "&", "|",
  "xor", "is.na", "is.nan", "is.finite", "is.infinite", "ifelse", "replace", "pmin", "pmax", "abs",
  "sign", "sqrt", "exp", "expm1", "log", "log1p", "log2", "log10", "floor", "ceiling", "trunc",
  "round", "signif", "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh",
  "asinh", "plogis", "qlogis", "pnorm", "qnorm", "as.numeric", "as.double", "as.integer",
  "as.logical", "as.character", "as.Date", "as.POSIXct", "difftime", "format", "nchar", "substr",
  "substring", "toupper", "tolower", "trimws", "startsWith", "endsWith", "grepl", "sub", "gsub",
  "paste", "paste0", "cbind", "Surv"
)

# Each of these takes one column, and then constants. It must be given the constants named here, or
# it would work them out from the rows at hand.
fixed_functions <- list(
  `%in%` = NULL, findInterval = NULL, relevel = NULL, cut = "breaks", scale = c("center", "scale"),
  poly = "coefs", ns = c("knots", "Boundary.knots"), bs = c("knots", "Boundary.knots"),
  factor = "levels", ordered = "levels", as.factor = "levels"
)

# These only build constants.
constant_functions <- c("c", ":", "seq", "list")

# Whether a stored object has only vectors and lists, and `calls` only as its terms. Merely reading
# from an environment can run code. A function that a term defines is never looked into.
is_plain_data <- function(x, calls = FALSE) {
  if (!(is.null(x) || is.atomic(x) || is.list(x) || calls && is.language(x)) || isS4(x)) {
    return(FALSE)
  }
  parts <- if (is.recursive(x) && !is_call_to(x, "function")) as.list(unclass(x))
  terms <- calls | (names(parts) %||% character(length(parts))) %in% c("terms", "response")
  all(vapply(attributes(x), is_plain_data, NA),
      vapply(seq_along(parts), function(k) is_plain_data(parts[[k]], terms[k]), NA))
}

# The only names that a term can see, besides its columns.
term_scope <- local({
  scope <- NULL
  function() {
    if (!is.null(scope)) return(scope)
    names <- c(elementwise_functions, names(fixed_functions), constant_functions)
    own <- list(ns = splines::ns, bs = splines::bs, Surv = function(...) survival::Surv(...))
    # A model has no reference level, and a batch may lack that one.
    own$relevel <- function(x, ref) x
    own$`::` <- function(package, name) scope[[as.character(substitute(name))]]
    others <- mget(setdiff(names, names(own)), asNamespace("stats"), inherits = TRUE)
    scope <<- list2env(c(own, others), parent = emptyenv())
    scope
  }
})

function_name <- function(call) {
  head <- call[[1]]
  packages <- c("base", "stats", "splines", "survival")
  if (is_call_to(head, "::") && as.character(head[[2]])[1] %in% packages) head <- head[[3]]
  if (is.name(head)) as.character(head) else ""
}

is_constant_term <- function(term) {
  if (is.list(term)) return(all(vapply(term, is_constant_term, NA)))
  if (!is.call(term)) return(is.atomic(term) || is.null(term))
  function_name(term) %in% c(constant_functions, elementwise_functions) &&
    is_constant_term(as.list(term)[-1])
}

# Whether a term keeps the rule atop this file. Categories are matched by value, so a term that is
# the `whole` of a predictor may leave their order to the rows.
is_row_term <- function(term, whole = TRUE) {
  if (is.name(term)) return(TRUE)
  if (is_constant_term(term)) return(length(eval(term, term_scope())) == 1)
  name <- if (is.call(term)) function_name(term)
  if (!isTRUE(name %in% c(elementwise_functions, names(fixed_functions)))) return(FALSE)
  given <- as.list(term)[-1]
  whole <- name %in% c("==", "!=", "%in%", "is.na", "as.character", "paste", "paste0") ||
    whole && name %in% c("(", "I", "replace", "relevel", "Surv", "factor", "ordered", "as.factor")
  if (name %in% names(fixed_functions)) {
    return(is_row_term(given[[1]], whole) && is_constant_term(given[-1]) &&
             has_its_constants(term, name, whole))
  }
  all(vapply(given, is_row_term, NA, whole)) && switch(name,
    ifelse = !is_constant_term(given[[1]]),
    replace = !is_constant_term(given[[2]]) && is_constant_term(given[[3]]),
    grepl = , sub = , gsub = sum(!vapply(given, is_constant_term, NA)) == 1,
    difftime = !(given[["units"]] %||% "auto") %in% "auto",
    format = length(given) > 1 && grepl("^([^%]*%[YymdjHMSuwUVW])+[^%]*$", given[[2]]),
    is.null(given[["collapse"]])
  )
}

has_its_constants <- function(term, name, whole) {
  if (is.null(fixed_functions[[name]])) return(TRUE)
  usage <- switch(name, cut = cut.default, ordered = factor, term_scope()[[name]])
  given <- lapply(as.list(match.call(usage, term))[-(1:2)], eval, term_scope())
  if (whole && is.null(given[["labels"]]) || isTRUE(given[["raw"]])) return(TRUE)
  given <- given[fixed_functions[[name]]]
  !any(vapply(given, function(x) is.null(x) || isTRUE(x), NA)) &&
    (name != "cut" || length(given$breaks) > 1)
}

# R picks the unit of a difference of times from the rows, so that must be the whole of a term.
is_allowed_term <- function(term, prototypes = NULL) {
  if (is.name(term)) return(TRUE)
  times <- names(Filter(function(x) inherits(x, "POSIXt"), prototypes))
  uses_difference <- function(term) {
    is.call(term) && any(vapply(as.list(term)[-1], function(part) {
      is_call_to(part, "-") && any(as.character(part) %in% times) || uses_difference(part)
    }, NA))
  }
  isTRUE(tryCatch(is_row_term(term) &&
                    !uses_difference(if (is_call_to(term, "I")) term[[2]] else term),
                  error = function(e) FALSE))
}

# The text of a number must not depend on the session's options, nor on whether it is an integer.
with_plain_numbers <- function(code) {
  old <- options(scipen = 10, OutDec = ".")
  on.exit(options(old))
  code
}

term_value_of <- function(term, columns) {
  if (!is_allowed_term(term)) abort_term(term_name(term), "it calls a function that is not listed")
  columns <- setNames(columns[symbol_names(all.vars(term))], all.vars(term))
  value <- with_context(with_plain_numbers(eval(term, columns, term_scope())),
                        "Cannot evaluate `", term_name(term), "`")
  if (inherits(value, "AsIs")) class(value) <- setdiff(oldClass(value), "AsIs")
  value
}

abort_term <- function(name, ...) {
  abort("A model cannot store the term `", name, "`: ", ..., ". Compute it as a column of the ",
        "data, and use that column in the formula.")
}

# A term that needs nothing but the columns of new data: a constant from the formula's environment,
# such as `k` or `limits$high`, is written in. A vector with a value a row is data, and is not.
with_constants <- function(term, source, rows) {
  looked_up <- if (is_call_to(term, "$")) term[[2]] else term
  if ((is.name(term) || is_call_to(term, c("$", "[", "[["))) &&
        !any(all.vars(looked_up) %in% names(source$data))) {
    value <- tryCatch(eval(term, source$env), error = function(e) NULL)
    return(if (is.atomic(value) && !is.null(value) && NROW(value) != rows) unname(value) else term)
  }
  if (!is.call(term) || is_call_to(term, c("$", "@", "::", "function"))) return(term)
  as.call(c(term[[1]], lapply(as.list(term)[-1], with_constants, source, rows)))
}

# The `terms` of a formula with their constants written in, the `variables` that they need, and the
# `prototypes` of those inside a call. What as.numeric(x) or format(x, "%H") gives depends on how x
# is held, so a prototype is a vector of length 0 with its type, levels, units or time zone.
stored_terms <- function(source) {
  terms <- setNames(source$terms, symbol_names(names(source$values)))
  calls <- which(!vapply(terms, is.name, NA))
  for (k in calls) {
    term <- with_constants(terms[[k]], source, NROW(source$values[[k]]))
    terms[[k]] <- makepredictcall(source$values[[k]], term)
  }
  columns <- sapply(term_variables(terms[calls]), simplify = FALSE, function(name) {
    at <- match(name, as_utf8(as.character(names(source$data))))
    column <- if (is.na(at)) get0(name, source$env) else source$data[[names(source$data)[at]]]
    without_declared_missing(column)
  })
  for (k in calls[!vapply(terms[calls], is_allowed_term, NA, columns)]) {
    abort_term(names(terms)[k], "its value depends on the other rows, or it calls a function ",
               "that ?`rocrank-models` does not list")
  }
  list(terms = terms, variables = term_variables(terms),
       prototypes = term_prototypes(terms[calls], source$values[calls], columns))
}

term_variables <- function(terms) {
  bare <- vapply(terms, is.name, NA)
  if (all(bare)) return(as.character(names(terms)))
  variables <- as.list(names(terms))
  variables[!bare] <- lapply(terms[!bare], all.vars)
  unique(symbol_names(unlist(variables)))
}

# A factor whose terms would do as well with text leaves text, so that it may have new categories.
term_prototypes <- function(terms, values, columns) {
  fail <- function(columns) {
    !vapply(seq_along(terms), function(k) gives_value(terms[[k]], columns, values[[k]]), NA)
  }
  if (any(fail(columns))) {
    abort_term(names(terms)[fail(columns)][1], "it calls a function that masks one of R's own")
  }
  plain <- Filter(function(x) is.null(dim(x)) && !is.na(column_type(x)), columns)
  Map(function(x, name) {
    if (!is.factor(x)) return(`attr<-`(unname(take(x, 0)), "labels", NULL))
    needs_levels <- fail(replace(columns, name, list(as.character(x))))
    if (!is.ordered(x) && !any(needs_levels)) return(character())
    if (any(tabulate(x) %in% seq_len(min_count() - 1))) {
      abort_term(names(terms)[vapply(terms, function(term) name %in% all.vars(term), NA)][1],
                 "it needs the levels of `", name, "`, and fewer than ", min_count(), " rows hold ",
                 "some of them")
    }
    # A level that no row holds keeps its place, but not its name, unless a term spells that out.
    spelt <- unlist(lapply(terms, term_text))
    unheld <- tabulate(x, nlevels(x)) == 0 & !levels(x) %in% spelt & min_count() > 1
    unname(`levels<-`(x[0], replace(levels(x), unheld, paste(rare_label, which(unheld)))))
  }, plain, names(plain))
}

term_text <- function(x) if (is.call(x)) lapply(x, term_text) else if (is.character(x)) x

gives_value <- function(term, columns, value) {
  plain <- function(x) {
    if (is.factor(x)) as.character(x) else as.vector(unclass(x))
  }
  again <- tryCatch(suppressWarnings(term_value_of(term, columns)), error = function(e) NULL)
  isTRUE(all.equal(plain(again), plain(value)))
}

# A variable of new rows, held as it was in training.
like_prototype <- function(column, like, name) {
  if (inherits(column, "POSIXlt")) column <- as.POSIXct(column)
  if (is.factor(like)) {
    codes <- encode_column(column, name, "ordered", levels(like))
    warn_unseen(list(names = name), sum(is.na(codes) & !is.na(column)), length(codes))
    return(`attributes<-`(as.integer(codes), attributes(like)))
  }
  if (is_labelled(like)) {
    if (is_labelled(column)) return(column)
    codes <- as.vector(like_prototype(column, bare_codes(like), name), typeof(like))
    return(without_declared_missing(`attributes<-`(codes, attributes(like))))
  }
  if (is.character(like)) return(category_text(plain_values(column, labels = is_coded(column))))
  column <- plain_values(column)
  if (is.numeric(like) && identical(column_type(column), "category")) {
    numbers <- suppressWarnings(as.double(as.character(column)))
    if (identical(is.na(numbers), is.na(column))) return(numbers)
  }
  check_same_type(column, name, column_type(like))
  if (inherits(column, "difftime")) units(column) <- units(like)
  if (inherits(column, "POSIXct")) attr(column, "tzone") <- attr(like, "tzone")
  column
}

# The columns that some of an encoder's terms make of the variables in `data`.
term_columns <- function(terms, prototypes, data, name) {
  bare <- vapply(terms, is.name, NA)
  values <- replace(terms, bare, data[names(terms)[bare]])
  if (!all(bare)) {
    inside <- lapply(data[term_variables(terms[!bare])], without_declared_missing)
    known <- intersect(names(inside), names(prototypes))
    inside[known] <- Map(like_prototype, inside[known], prototypes[known], known)
    values[!bare] <- lapply(terms[!bare], term_value_of, inside)
  }
  as_columns(values, name)
}
