# Labelled rows for a model that exists: its encoder reads the predictors and its classes the label.

# An input as predictor_input() gives, which may lack a class. If `data` has no label, it has no
# `bits`. `name` is the argument that `data` was, and `env` is where the user called from.
model_input <- function(fit, data, name, env, ..., label = NULL, horizon = NULL) {
  refuse_arguments(c("positive", "direction"), ...)
  x <- with_unused_columns_read(encode(fit$encoder, data, name), fit$encoder, data)
  table <- if (is.matrix(data)) as_columns(data, name) else if (is.list(data)) data
  label <- resolve_deferred(deferred(label), "label", table, env) %||% stored_label(fit, table)
  timed <- inherits(label, "Surv")
  if (timed && identical(unname(loose_class(fit$classes)), c("0", "1"))) {
    abort("The model's positive class is ", quoted(fit$classes[["positive"]]), ", but the ",
          "positives of times to an event are the events. Fit it for those, or give a label of ",
          "two classes.")
  }
  # A bare score is the one predictor that may not be missing.
  input <- read_rows(x, label, ..., horizon = horizon %||% if (timed) fit[["horizon"]],
                     positive = if (timed) fit[["cause"]], .name = name,
                     .outcome = model_classes(fit), .within = table_scope(table, env),
                     .missing = if (inherits(cut_model(fit), "rocrank_score")) missing_scores)
  own_classes <- timed || (!is.null(input$bits) && all(fit$classes == names(fit$classes)))
  kept <- c("encoder", "response", if (!own_classes) "classes")
  replace(if (timed) with_subjects(input) else input, kept, fit[kept])
}

# The outcome of rows whose classes a model has named already.
model_classes <- function(fit) {
  read <- function(input, positive) {
    # A scorecard that was typed in may not name its classes.
    if (all(fit$classes == names(fit$classes))) return(two_classes$read(input, positive))
    replace(input, "bits", list(pack_bits(is_class_positive(input$label, fit$classes))))
  }
  c(two_classes[c("name", "noun", "check", "timed")], read = read, may_lack_events = TRUE)
}

# A refit chooses among all the candidates again, so it gets those that `data` has.
with_unused_columns_read <- function(x, encoder, data) {
  unused <- setdiff(seq_along(x), used_columns(encoder))
  if (length(unused) == 0) return(x)
  tryCatch(replace(x, unused, without_unseen_warning(encode(encoder, data, used = unused))[unused]),
           rocrank_error = function(e) x)
}

# The left of a formula, as a term. If it may not be one, new rows need a column of its name.
stored_response <- function(formula, data) {
  data <- check_data(data)
  columns <- intersect(all.vars(formula[[2]]), names(data))
  env <- environment(formula) %||% globalenv()
  rows <- NROW(if (length(columns) > 0) data[[columns[1]]] else eval(formula[[2]], env))
  closed_term(with_constants(formula[[2]], list(data = data, env = env), rows))
}

# A term that may not be run is the column of its name. Special codes wrap their predictor's term.
closed_term <- function(term, name = term_name(term), encoder = NULL) {
  as_columns_named <- function(part) {
    if (!is.call(part)) return(part)
    name <- term_name(part)
    if (name %in% encoder$names) as_symbol(name) else as.call(lapply(part, as_columns_named))
  }
  if (!is_allowed_term(term, encoder$prototypes)) term <- as_columns_named(term)
  if (is_allowed_term(term, encoder$prototypes)) term else as_symbol(name)
}

stored_label <- function(fit, table) {
  variables <- symbol_names(all.vars(fit$response))
  if (length(variables) == 0 || is.null(names(table))) return(NULL)
  at <- match(variables, spelt_as(names(table), variables))
  if (anyNA(at)) return(NULL)
  columns <- lapply(.subset(table, at), without_declared_missing)
  term_value_of(fit$response, setNames(columns, variables))
}

is_class_positive <- function(label, classes) {
  class <- encode_levels(label, unname(classes), 0L)
  unknown <- which(class == 0)
  class[unknown] <- match(loose_class(plain_values(label)[unknown]), loose_class(classes))
  if (anyNA(class)) {
    abort("The label has ", listed(quoted(unique(label[is.na(class)]))),
          ", but the model's classes are ", listed(quoted(classes)), ". Recode it.")
  }
  class == 1
}

# Letter case does not matter, and TRUE and FALSE stand for 1 and 0.
loose_class <- function(values) sub("^false$", "0", sub("^true$", "1", fold_case(values)))

# For what cannot be done without both classes.
check_labelled <- function(input, name) {
  if (is.null(input$bits)) {
    abort("`", name, "` has no label", if (!is.null(input$response)) {
      paste0(" (`", term_name(input$response), "`)")
    }, ". Give the class of each row as `label`.")
  }
  absent <- class_nouns[class_rows(input)[1:2] == 0]
  if (length(absent) > 0) {
    abort("`", name, "` has no ", absent, ". Both classes are needed.", class = "rocrank_one_class")
  }
  input
}

row_arguments <- c("label", "subset", "weights", "counts", "na.rm", "horizon", "censoring_by")

check_no_row_arguments <- function(..., threads = NULL, .name = "newdata") {
  check_threads(threads)
  given <- intersect(...names(), row_arguments)
  if (length(given) > 0) abort("`", given[1], "` applies to `", .name, "`, which is not given.")
  check_no_dots(...)
}
