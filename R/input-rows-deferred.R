# Arguments that may name columns of `data`.

# Call it in the function whose argument it is.
deferred <- function(argument) {
  list(expression = eval(substitute(substitute(argument)), parent.frame()),
       value = function() argument)
}

# The same for several arguments, by name. Those that are NULL as written are left out.
deferred_all <- function(...) {
  names <- substitute(list(...))
  expressions <- as.vector(eval(call("substitute", names), parent.frame()), "list")
  given <- lengths(expressions)[-1] > 0
  if (!any(given)) return(NULL)
  `names<-`(lapply(seq_along(given)[given], function(k) {
    list(expression = expressions[[k + 1]], value = function() ...elt(k))
  }), all.vars(names)[given])
}

# These may take several columns: list(a, b), c(a, b), c("a", "b"), ~ a + b, or a data frame.
grouping_arguments <- c("by", "cluster", "block", "censoring_by", "adjust")

# Without a column in it, the argument is evaluated where it was written, as any other is.
resolve_deferred <- function(argument, name, data, env) {
  grouping <- name %in% grouping_arguments
  if (name == "adjust" && is_call_to(argument$expression, c("+", "*", ":"))) {
    abort("Several covariates need a formula, as in `adjust = ~ age + sex`.")
  }
  with_context({
    value <- if (grouping && combines_columns(argument$expression, data)) {
      all.vars(argument$expression)
    } else if (any(all.vars(argument$expression) %in% names(data))) {
      eval(argument$expression, data, env)
    } else {
      argument$value()
    }
    if (inherits(value, "formula")) {
      side <- value[[length(value)]]
      several <- grouping && (name == "adjust" || is_call_to(side, "+"))
      value <- if (several) {
        evaluate_terms(expand_terms(side, NULL), data, environment(value))
      } else {
        eval(side, data, environment(value))
      }
    }
    if (is_string(value) && value %in% names(data)) return(data[[value]])
    if (!grouping || !names_columns(value, data)) return(value)
    Map(function(column) data[[column]], value)
  }, "Cannot evaluate `", name, "`")
}

combines_columns <- function(expression, data) {
  is_call_to(expression, "c") && length(expression) > 2 &&
    all(vapply(as.list(expression)[-1], function(x) is.name(x) && paste(x) %in% names(data), NA))
}

names_columns <- function(value, data) {
  is.character(value) && length(value) %in% seq_along(data) && all(value %in% names(data)) &&
    !anyDuplicated(value)
}

# The columns that a deferred argument takes from `data`.
deferred_columns <- function(argument, name, data) {
  used <- intersect(all.vars(argument$expression), names(data))
  if (length(used) > 0) return(used)
  value <- with_context(argument$value(), "Cannot evaluate `", name, "`")
  if (inherits(value, "formula")) return(all.vars(value))
  if (is_string(value) || names_columns(value, data)) value
}

# A table in which to look arguments up when no formula names one. `env` is where the user called
# from. With `caller_first`, the columns serve only a bare name and what fails without them.
# `join(value, name)` has the last word on each value.
table_scope <- function(data, env, caller_first = FALSE, join = function(value, name) value) {
  list(data = data, env = env, caller_first = caller_first, join = join)
}

# An argument's value, and the columns that it took.
look_up <- function(argument, name, scope) {
  if (scope$caller_first && !is.name(argument$expression)) {
    own <- tryCatch(argument$value(), error = identity)
    if (!inherits(own, "error")) argument <- list(expression = NULL, value = function() own)
  }
  value <- resolve_deferred(argument, name, scope$data, scope$env)
  list(value = if (!is.null(value)) scope$join(value, name),
       columns = intersect(deferred_columns(argument, name, scope$data), names(scope$data)))
}
