# What a monitor may store of a table and of a model: see input-private.R.

# The text values that may be stored.
common_text <- function(column) {
  text <- as.character(column[!is.na(column)])
  values <- unique(text)
  values[tabulate(match(text, values), length(values)) >= min_count()]
}

# The column with one value in place of all rare text, unless that is `known` from elsewhere.
without_rare <- function(column, known = NULL) {
  if (is_labelled(column)) column <- plain_values(column, is_coded(column))
  if (!is_text(column)) return(unname(column))
  kept <- union(common_text(column), known)
  text <- as.character(column)
  text[!is.na(text) & !text %in% kept] <- rare_label
  if (!is.factor(column)) return(text)
  factor(text, union(intersect(levels(column), kept), intersect(rare_label, text)),
         ordered = is.ordered(column))
}

# Only our models know what to make of pooled text. Others get the column's commonest value.
scorable <- function(table, model) {
  if (is_our_model(model)) return(table)
  lapply(table, function(column) {
    rare <- if (is_text(column)) column %in% rare_label
    if (!any(rare)) return(column)
    rest <- column[!rare]
    replace(column, rare, rest[which.max(tabulate(match(rest, rest)))][1])
  })
}

# The baseline's model as it is stored. It must still give the `table` the same scores.
model_without_rows <- function(baseline, table) {
  if (is_our_model(baseline$model)) return(baseline$model)
  stored <- stripped(baseline$model)
  again <- try(watched_scores(list(model = stored), table, 1L), silent = TRUE)
  if (isTRUE(all.equal(again, baseline$score))) return(stored)
  abort("A monitor stores `model` without data frames, a caller's `...` or a formula's ",
        "environment, and this one then fails or changes its scores. Let it name only the values ",
        "that it needs, or put its scores in a column and name that in `score`.")
}

# A function keeps the local variables that it names, each treated likewise, but no data frame.
# Functions that call each other are `within` one another.
stripped <- function(x, within = list()) {
  if (class(x)[1] %in% c("glm", "lm", "negbin")) return(stored_glm(x))
  if (inherits(x, "formula")) return(`environment<-`(x, globalenv()))
  if (typeof(x) == "list" && !is.data.frame(x) && !is_our_model(x)) {
    parts <- unclass(x)
    rows <- vapply(parts, is.data.frame, NA)
    if (is.object(x)) rows[!names(parts) %in% c("data", "model")] <- FALSE
    parts <- replace(lapply(parts, stripped, within), rows, list(NULL))
    return(`attributes<-`(parts, attributes(x)))
  }
  if (typeof(x) != "closure" || environmentName(environment(x)) != "") return(x)
  earlier <- Find(function(pair) identical(pair[[1]], x), within)
  if (!is.null(earlier)) return(earlier[[2]])
  envs <- scopes(environment(x))
  kept <- new.env(parent = envs[[length(envs)]])
  stored <- `environment<-`(removeSource(x), kept)
  named <- setdiff(code_names(c(formals(x), body(x))), c(names(formals(x)), "..."))
  for (name in intersect(named, unlist(lapply(head(envs, -1), names)))) {
    value <- get(name, environment(x))
    if (!is.data.frame(value)) kept[[name]] <- stripped(value, c(within, list(list(x, stored))))
  }
  stored
}

# A name after `$` is no variable.
code_names <- function(code) {
  if (is.name(code)) return(as.character(code))
  if (is.call(code) && identical(code[[1]], quote(`$`))) code <- code[2]
  if (is.recursive(code)) unlist(lapply(as.list(code), code_names))
}

# `env` and its parents, up to the first that has a name, which R stores in place of its content.
scopes <- function(env) c(env, if (environmentName(env) == "") scopes(parent.env(env)))

stored_glm <- function(model) {
  salt <- sum(model$residuals^2)
  structure(class = "rocrank_stored_glm", list(
    terms = stripped(delete.response(terms(model))), coefficients = unname(coef(model)),
    link = model$family$link %||% "identity", contrasts = lapply(model$contrasts, unname),
    levels = lapply(model$xlevels, salted_hashes, salt), salt = salt
  ))
}

salted_hashes <- function(values, salt) row_hashes(list(values, rep(salt, length(values))))

#' @export
predict.rocrank_stored_glm <- function(object, newdata, type = "link", ...) {
  frame <- model.frame(object$terms, newdata, na.action = na.pass)
  frame[names(object$levels)] <- Map(function(column, hashes) {
    factor(match(salted_hashes(column, object$salt), hashes), seq_along(hashes))
  }, frame[names(object$levels)], object$levels)
  x <- model.matrix(object$terms, frame, if (length(object$contrasts) > 0) object$contrasts)
  known <- !is.na(object$coefficients)
  eta <- drop(x[, known, drop = FALSE] %*% object$coefficients[known])
  link <- if (startsWith("response", type)) object$link else "identity"
  make.link(link)$linkinv(unname(eta) + (model.offset(frame) %||% 0))
}
