# The frame that every learner shares. A learner reads its rows with learner_input(), fits a rule,
# and returns new_ranker(). A model is a plain list of class c("rocrank_LEARNER", "rocrank_ranker"):
#
#   format, learner   the version of this layout, and the learner's name
#   encoder, response how to read the predictors and the label of new rows
#   classes, rows     the names of the classes; the training rows of each, and those dropped
#   rule, settings    the learner's own: what scores a row, and enough to fit it again
#   calibration       from score to probability: see ranker-calibration.R
#   strata            `cuts`, and a `tally` with a row a stratum: see ranker-cuts.R. For times to an
#                     event, their `risks` too: see ranker-risks.R
#   horizon, cause    for times to an event only: which events, by when, are the positives
#   auc, held_out     an AUC, and whether it is from held-out rows
#   sketch            by which it knows its training rows: see ranker-sketch.R
#   subjects          the columns by which it found several rows of one subject, if it did
#
# Each learner is listed in ranker-learners.R, and has a method, tagged @export, for these generics.

# Each format adds parts to the one before, and none that a model must have.
model_format <- 3L

# A double a row, never missing. `columns` are encoded, and the rule has been checked.
rule_scores <- function(fit, columns, threads) UseMethod("rule_scores")

# Each column's part in the scores: a matrix with a row a row and a column a column of the encoder,
# whose row sums plus its attribute `constant` are the scores. Parts average 0 in training.
rule_terms <- function(fit, columns, threads) UseMethod("rule_terms")

# TRUE if the rule and the settings are sound. FALSE or any error means a damaged model.
check_rule <- function(fit) UseMethod("check_rule")

# A number a column of the encoder, at least 0, on any scale.
rule_importance <- function(fit) UseMethod("rule_importance")

#' @export
rule_importance.rocrank_ranker <- function(fit) fit$rule$importance

# The rule that the model's settings give on other rows, which have the same encoder.
refit_rule <- function(fit, input) UseMethod("refit_rule")

#' @export
refit_rule.rocrank_ranker <- function(fit, input) {
  get(paste0("learn_", fit$learner), topenv())(input, fit$settings)$rule
}

# A string for each stratum that stratum_of(score, cuts) makes, from the top. Piecewise constant
# learners need a method; the others' strata are ranges of the score.
format_rules <- function(fit, cuts = fit$strata$cuts) UseMethod("format_rules")

# As predictor_input(), for `(formula, data)` or `(x, label)`, by place or by those names.
learner_input <- function(formula, data, ..., x, label, .read = training_input) {
  given <- !c(formula = missing(formula), data = missing(data), x = missing(x),
              label = missing(label))
  read <- function(first, second, ...) {
    input <- .read(first, second, ...)
    with_response(input, first, second)
  }
  switch(paste0("(", paste(names(given)[given], collapse = ", "), ")"),
    "(formula, data)" = , "(formula)" = read(formula, data, ...),
    "(x, label)" = , "(x)" = read(x, label, ...),
    "(formula, label)" = read(formula, label, ...),
    "(formula, x)" = read(x, formula, ...),
    "(data, x)" = read(x, data, ...),
    abort("Give `formula` and `data`, or else `x` and `label`.")
  )
}

# As predictor_input(), for a model that will be stored: without identifiers and rare categories,
# and ready for folds. The predictors named in `.keep` or `.special` are never set aside.
training_input <- function(x, label, ..., cluster = NULL, .keep = NULL, .special = NULL) {
  formula <- formula_of(x, label)
  named <- c(.keep, names(.special), if (!is.null(formula)) all.vars(formula[[length(formula)]]))
  input <- predictor_input(x, label, ..., .special = .special,
                           .select = function(input) set_identifiers_aside(input, named),
                           .extra = deferred_all(cluster))
  if (!is.null(input$follow_up)) input <- with_subjects(input)
  training_rows(with_rare_pooled(input))
}

# Adds how to find the label in new rows.
with_response <- function(input, first, second) {
  formula <- formula_of(first, second)
  if (!is.null(formula)) input$response <- stored_response(formula, data_of(first, second))
  input
}

# `held_out` has out-of-fold scores of the input's rows on the scale of the rule's own, with NA for
# a row that was never held out. `scores` are the rule's on those rows, if they are at hand. Named
# arguments in `...` become elements of the model.
new_ranker <- function(learner, input, rule, settings, held_out = NULL, ..., scores = NULL,
                       calibration = NULL) {
  fit <- opened_model(bare_model(learner, input, rule, settings, ...))
  fit$sketch <- new_sketch(fit$encoder, input)
  fit$subjects <- input$subjects
  unseen <- if (!is.null(held_out)) tally_known(held_out, input)
  stepped <- is_piecewise_constant(fit)
  few <- stepped || has_few_scores(fit, input)
  seen <- if (is.null(unseen) || few) {
    tally_known(scores %||% rule_scores(fit, input$x, input$threads), input)
  }
  fit$auc <- tally_auc(unseen %||% seen)
  fit$held_out <- !is.null(unseen)
  if (stepped) {
    fit$calibration <- if (fit$held_out) calibrate(unseen, "rate") else own_rates(seen)
    fit$strata <- list(cuts = head(seen$score, -1), tally = numbered(seen), held_out = FALSE)
  } else {
    fit$calibration <- calibration %||% calibrate(unseen %||% seen, "score")
    fit$strata <- default_strata(seen %||% unseen, is.null(seen), if (!few) fit$calibration)
  }
  if (isTRUE(input$design_effect > 1)) {
    effect <- list(ratio = input$design_effect)
    fit$strata$effect <- list(rates = effect, auc = effect)
  }
  if (!is.null(input$follow_up)) {
    scores <- subject_scores(fit, input, if (fit$strata$held_out) held_out)
    fit$strata$risks <- strata_risks(input$follow_up, scores, fit$strata$cuts)
  }
  fit
}

# Whether the model parts the rows into a few large groups. Those flatter it little; and its fold
# models, which score each group a little differently, would cut through them.
has_few_scores <- function(fit, input) {
  rows <- spread_rows(input$rows, 500)
  scores <- rule_scores(fit, take(input$x, rows), input$threads)
  length(unique(scores)) <= min(50, total_rows(input) / 20)
}

bare_model <- function(learner, input, rule, settings, ..., rows = class_rows(input)) {
  structure(
    c(list(format = model_format, learner = learner, encoder = input$encoder,
           response = input$response, classes = input$classes, rows = rows, rule = rule,
           settings = settings, ...),
      if (!is.null(input[["horizon"]])) input[c("horizon", "cause")]),
    class = c(paste0("rocrank_", learner), "rocrank_ranker")
  )
}

class_rows <- function(input) {
  positive <- is_positive(input)
  rows <- function(flags) as.double(sum(input$counts[flags] %||% flags))
  c(positive = rows(positive), negative = rows(!positive), dropped = input$dropped)
}

# The tally of the input's rows that have a score, or NULL if those lack a class.
tally_known <- function(score, input) {
  input[c("x", "na.rm", "extra")] <- list(as.double(score), TRUE, NULL)
  if (anyNA(score)) input <- keep_rows(input, !is.na(score))
  if (input$rows == 0) return(NULL)
  tally <- tally_rows(input)
  if (sum(tally$positives) > 0 && sum(tally$negatives) > 0) tally
}

last_checked <- new.env()

# Every function that takes a stored model starts here, and goes on with the result. The checks take
# longer than scoring a row does, so the last model that passed is remembered.
check_model <- function(fit, name = "fit") {
  if (missing(fit) || !inherits(fit, "rocrank_ranker")) {
    abort("`", name, "` must be a model from a learner such as ranker_tree()",
          if (!missing(fit)) paste0(", not ", describe(fit)), ".")
  }
  if (identical(fit, last_checked$given)) return(last_checked$opened)
  if (!is_plain_data(fit)) {
    abort("The model is damaged: it holds code, which no learner stores. Fit it again from the ",
          "data.")
  }
  check_format(fit, model_format, "model")
  for (part in names(model_checks)) {
    if (!isTRUE(tryCatch(model_checks[[part]](fit), error = identity, warning = identity))) {
      abort("The model is damaged in its ", part, ". Fit it again from the data.")
    }
  }
  list2env(list(opened = opened_model(fit), given = fit), last_checked)$opened
}

# The model as it is used. It asks new rows only for the columns that its rule reads, and a term
# that may not be run becomes the column of its name.
opened_model <- function(fit) {
  encoder <- fit$encoder
  for (k in which(!vapply(encoder$terms, is.name, NA))) {
    encoder$terms[[k]] <- closed_term(encoder$terms[[k]], names(encoder$terms)[k], encoder)
  }
  places <- predictor_places(encoder)
  used <- which(places %in% places[rule_columns(cut_model(fit))])
  # One column is needed to count the rows.
  encoder$used <- if (length(used) > 0) used else which(places == 1)
  encoder$variables <- term_variables(terms_of(encoder, encoder$used))
  fit$encoder <- encoder
  if (inherits(fit, "rocrank_strata")) fit$rule$model$encoder <- encoder
  if (!is.null(fit$response)) fit$response <- closed_term(fit$response)
  fit
}

# The places of the columns that a rule reads.
rule_columns <- function(fit) {
  linear <- function(rule) {
    c(abs(rule$factors[, rule$slopes != 0]), which(vapply(rule$effects, has_effect, NA)))
  }
  rule <- fit$rule
  switch(fit$learner, boost = c(rule$columns, linear(rule$start)), tree = rule$column,
         histogram = rule$columns, scorecard = card_columns(rule), seq_along(fit$encoder$names))
}

is_flags <- function(x, count = length(x)) is.logical(x) && !anyNA(x) && length(x) == count

model_checks <- list(
  header = function(fit) {
    all(inherits(fit, paste0("rocrank_", check_string(fit$learner, "learner"))),
        is.character(fit$classes), !anyNA(fit$classes),
        identical(names(fit$classes), c("positive", "negative")),
        is.double(fit$rows), identical(names(fit$rows), c("positive", "negative", "dropped")),
        fit$rows >= 0, is_flag(fit$held_out),
        identical(fit$auc, NA_real_) || is_number_within(fit$auc, 0, 1 + 1e-9),
        is.null(fit$subjects) || is.character(fit$subjects),
        is.null(fit$response) || is.language(fit$response),
        is.null(fit[["horizon"]]) || is_number_within(fit$horizon, 0, Inf) && is_string(fit$cause))
  },
  encoder = function(fit) validate_encoder(fit$encoder),
  sketch = function(fit) validate_sketch(fit[["sketch"]]),
  calibration = function(fit) validate_calibration(fit$calibration),
  strata = function(fit) validate_strata(fit$strata),
  rule = function(fit) is.list(fit$settings) && check_rule(fit)
)

# The first lines of a checked model's print(). `title` is such as "Ranking tree with 5 strata".
print_model_header <- function(fit, title) {
  if (is.na(fit$auc)) return(cat(title, "\n", sep = ""))
  rows <- list(positives = fit$rows[[1]], negatives = fit$rows[[2]], dropped = fit$rows[[3]],
               classes = fit$classes, direction = "higher",
               weighted = if (!is.null(fit$strata$tally$weighted)) list())
  cat(title, "\n", describe_rows(rows), "; ",
      counted(length(fit$encoder$names), "predictor"), "\n",
      sprintf("AUC %.3f on %s rows\n", fit$auc, format_rows_used(fit$held_out)),
      if (!is.null(fit$subjects)) {
        paste0("Rows with the same ", listed(fit$subjects), " were taken for one subject's\n")
      },
      sprintf("Probabilities recalibrated, to a rate of %.3g%s\n", fit$calibration$prevalence,
              if (is.null(fit[["horizon"]])) "" else paste(" by", format_time(fit$horizon))),
      sep = "")
}

format_rows_used <- function(held_out) if (held_out) "held-out" else "training"
