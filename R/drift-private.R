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

# A glm or lm without its rows, and with hashes for its levels. It must still give the `table` the
# same `score`. Other models stay as they are.
model_without_rows <- function(model, table, score) {
  if (!class(model)[1] %in% c("glm", "lm", "negbin")) return(model)
  stored <- structure(class = "rocrank_stored_glm", list(
    terms = `environment<-`(delete.response(terms(model)), globalenv()),
    coefficients = unname(coef(model)), link = model$family$link %||% "identity",
    contrasts = lapply(model$contrasts, unname),
    levels = lapply(model$xlevels, function(levels) row_hashes(list(levels)))
  ))
  if (isTRUE(try(all.equal(predict(stored, table), score), silent = TRUE))) return(stored)
  abort("A monitor stores a glm without its data or its environment, and this one then scores ",
        "otherwise. Give a function of new rows as `model`.")
}

#' @export
predict.rocrank_stored_glm <- function(object, newdata, ...) {
  frame <- model.frame(object$terms, newdata, na.action = na.pass)
  frame[names(object$levels)] <- Map(function(column, hashes) {
    factor(match(row_hashes(list(column)), hashes), seq_along(hashes))
  }, frame[names(object$levels)], object$levels)
  x <- model.matrix(object$terms, frame, if (length(object$contrasts) > 0) object$contrasts)
  known <- !is.na(object$coefficients)
  eta <- drop(x[, known, drop = FALSE] %*% object$coefficients[known])
  make.link(object$link)$linkinv(unname(eta) + (model.offset(frame) %||% 0))
}
