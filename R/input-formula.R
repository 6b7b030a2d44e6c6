# Formulas. terms() is not used: it needs memory quadratic in the columns, and mangles their names.

# The formula among a function's first two arguments, or NULL: `data |> f(formula)` puts it second.
formula_of <- function(first, second) {
  if (!missing(first) && inherits(first, "formula")) return(first)
  if (!missing(second) && inherits(second, "formula")) second
}

# The other of the two, or NULL.
data_of <- function(first, second) {
  if (!missing(second)) if (inherits(second, "formula")) first else second
}

is_call_to <- function(x, names) is.call(x) && is.name(x[[1]]) && as.character(x[[1]]) %in% names

term_name <- function(term) if (is.name(term)) as.character(term) else deparse1(term)

single_terms <- function(term, dot) {
  if (identical(term, quote(.))) return(lapply(dot, as_symbol))
  if (is_call_to(term, c("(", "+"))) return(expand_terms(term[[2]], dot))
  if (is.numeric(term) || (is_call_to(term, "-") && is.numeric(term[[2]]))) return(list())
  if (is_call_to(term, c(":", "*", "^", "/", "|", "%in%", "-", "~", "offset"))) {
    abort("The formula term `", deparse1(term), "` is not supported: terms are added with + and ",
          "removed with -. For arithmetic, wrap it in I().")
  }
  list(term)
}

# A long sum nests to the left, so it is unrolled in a loop.
expand_terms <- function(side, dot) {
  steps <- list()
  while (is_call_to(side, c("+", "-")) && length(side) == 3) {
    steps[[length(steps) + 1]] <- list(add = is_call_to(side, "+"), term = side[[3]])
    side <- side[[2]]
  }
  terms <- single_terms(side, dot)
  for (step in rev(steps)) {
    more <- single_terms(step$term, dot)
    terms <- if (step$add) c(terms, more) else without_terms(terms, more, attr(dot, "left_out"))
  }
  terms[!duplicated(vapply(terms, term_name, ""))]
}

# A dot has already left some columns out, and removing those again is no fault.
without_terms <- function(terms, unwanted, left_out) {
  names <- vapply(terms, term_name, "")
  unwanted <- vapply(unwanted, term_name, "")
  unknown <- setdiff(unwanted, c(names, left_out))
  if (length(unknown) > 0) {
    abort("The formula removes ", listed(backticked(unknown)), ", which it does not hold. Check ",
          "the spelling; for arithmetic, use I().")
  }
  terms[!names %in% unwanted]
}

# Bare column names are fetched together, since eval() would index all of `data` for each.
evaluate_terms <- function(terms, data, env) {
  names <- symbol_names(vapply(terms, term_name, ""))
  at <- if (is.list(data)) match(names, symbol_names(names(data))) else rep(NA, length(names))
  at[!vapply(terms, is.name, NA)] <- NA
  values <- vector("list", length(terms))
  if (is.list(data)) values[!is.na(at)] <- .subset(data, at[!is.na(at)])
  used <- if (is.list(data)) intersect(unlist(lapply(terms[is.na(at)], all.vars)), names(data))
  for (name in used) {
    if (is_labelled(data[[name]])) data[[name]] <- without_declared_missing(data[[name]])
  }
  for (k in which(is.na(at))) {
    # A stored model has to read its label where survival is not attached.
    if (is_call_to(terms[[k]], "Surv") && !exists("Surv", env, mode = "function")) {
      terms[[k]][[1]] <- quote(survival::Surv)
    }
    value <- with_context(eval(terms[[k]], data, env), "Cannot evaluate `", names[k], "`")
    if (is.function(value) || is.null(value)) abort("There is no column `", names[k], "`.")
    if (inherits(value, "AsIs")) class(value) <- setdiff(oldClass(value), "AsIs")
    values[[k]] <- value
  }
  setNames(values, names)
}

check_data <- function(data, name = "data") {
  if (is.matrix(data)) return(as_columns(data, name))
  if (!is.null(data) && !is.list(data) && !is.environment(data)) {
    abort("`", name, "` must be a data frame, not ", describe(data), ".")
  }
  data
}

check_unique_names <- function(names, used, name) {
  twice <- intersect(names[duplicated(names)], used)
  if (length(twice) > 0) {
    abort("`", name, "` has more than one column named ", listed(backticked(twice)),
          ". Give each column its own name.")
  }
}

# The label, and one value a term. `reserved` columns stay out of the dot.
formula_parts <- function(formula, data, reserved) {
  if (length(formula) != 3) abort("The formula needs the label on its left, as in label ~ score.")
  dotted <- "." %in% all.vars(formula[[3]])
  if (dotted && is.null(data)) abort("A formula with . needs `data`.")
  if (dotted && (anyNA(names(data)) || !all(nzchar(names(data))))) {
    abort("A column of `data` has no name. Name or drop it.")
  }
  reserved <- c(all.vars(formula[[2]]), reserved)
  dot <- structure(as.character(setdiff(names(data), reserved)), left_out = if (dotted) reserved)
  terms <- expand_terms(formula[[3]], dot)
  if (length(terms) == 0) abort("The formula has nothing on its right. Name a column there.")
  check_unique_names(names(data), c(reserved, unlist(lapply(terms, all.vars))), "data")
  env <- environment(formula) %||% globalenv()
  values <- evaluate_terms(c(list(formula[[2]]), terms), data, env)
  list(label = values[[1]], label_name = names(values)[1], x = values[-1], terms = terms, env = env)
}
