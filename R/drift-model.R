# The model under watch, and what the labelled reference says about it. A baseline is a list of
#   model            the model; or a string, the name of the column of logged scores
#   classes          the names of the label's classes
#   score, rate, positive, weights, cluster   of each reference row, as from watched_rows()
#   calibration      from a score to the reference's rate of positives
#   probabilities    whether the model's own scores are probabilities
#   auc              the reference's AUC, its 95% limits and its variance
#   declared, used   the columns that the scores are known to depend on, and those that they may
# A monitor with labels but no model has only `classes`, and their `prevalence` as its one rate.

is_our_model <- function(model) inherits(model, "rocrank_ranker")

is_logged <- function(baseline) is.character(baseline$model)

# A row to which one of our models or a log gives no score ranks in the middle. The report names
# unseen categories and wild values itself, so the model need not warn of them.
watched_scores <- function(baseline, columns, threads, name = "current") {
  model <- baseline$model
  score <- if (is_logged(baseline)) {
    if (!is.numeric(columns[[model]])) abort("The scores in `", model, "` must be numbers.")
    as.double(columns[[model]])
  } else if (is_our_model(model)) {
    suppressWarnings(model_scores(model, list2DF(columns), threads, name))
  } else {
    if (inherits(model, "rocrank_stored_glm")) {
      model <- function(rows) predict(baseline$model, rows, "response")
    }
    score_rows(model, list2DF(columns), threads, "`model`", type = "prob")
  }
  if (!anyNA(score)) return(score)
  replace(score, is.na(score), median(baseline$score %||% c(na.omit(score), 0)))
}

# Each row's `score`, its predicted `rate`, whether it is `positive` (NA until its label comes), its
# `weights` and its `cluster`. A model that fails is a finding and no error: there are no scores.
watched_rows <- function(baseline, table, settings) {
  rows <- c(list(positive = current_classes(table, settings$label, baseline$classes)),
            table_design(table, settings))
  rows$rate <- rep(baseline$prevalence, row_count(table))
  if (is.null(baseline$model) || all(names(table) == settings$label)) return(rows)
  predictors <- without(table, settings$label)
  rows$score <- tryCatch(watched_scores(baseline, predictors, settings$threads),
                         rocrank_error = function(problem) NULL)
  rows$rate <- if (!is.null(rows$score)) predicted_rates(baseline, rows$score)
  rows
}

# The model's own probabilities, or else the reference's rates at these scores.
predicted_rates <- function(baseline, score) {
  model <- baseline$model
  if (is_our_model(model) && has_probabilities(model)) return(from_scores(model, score, "prob"))
  if (baseline$probabilities) clamped(score, 0, 1) else reference_rates(baseline, score)
}

reference_rates <- function(baseline, score) {
  calibrated(baseline$calibration, if (baseline$probabilities) clamped(score, 0, 1) else score)
}

# NULL if there is neither a model nor a score.
new_baseline <- function(model, table, settings) {
  if (is.null(model %||% settings$score)) return(NULL)
  if (is.character(model)) abort("`model` is text. Name a column of logged scores in `score`.")
  if (is_our_model(model)) model <- check_model(model, "model")
  predictors <- without(table, settings$label)
  baseline <- c(list(model = model %||% settings$score), table_design(table, settings))
  score <- watched_scores(baseline, predictors, settings$threads, "reference")
  # A function that only hands back a column hides the model that made it.
  is_score <- function(column) is.numeric(column) && identical(as.double(column), score)
  logged <- if (is.function(model)) names(Filter(is_score, predictors))
  if (length(logged) > 0) baseline$model <- logged[1]
  baseline <- c(baseline, reference_classes(table, settings, model), list(
    score = score, probabilities = !is_our_model(model) && all(score >= 0 & score <= 1),
    declared = declared_columns(baseline$model, names(predictors))
  ))
  tally <- tally_scores(score, baseline$positive, if (!is.null(settings$weights)) baseline$weights)
  baseline$calibration <- calibrate(tally, if (baseline$probabilities) "rate" else "score")
  baseline$rate <- predicted_rates(baseline, score)
  baseline$auc <- measured_auc(baseline)
  baseline$used <- (if (!is_logged(baseline)) baseline$declared) %||% names(predictors)
  check_reference(baseline, predictors)
  baseline
}

reference_classes <- function(table, settings, model = NULL) {
  label <- settings$label
  values <- table[[label]]
  if (anyNA(values)) {
    abort("The label `", label, "` has ", counted(sum(is.na(values)), "missing value"), " in the ",
          "reference. Drop those rows.")
  }
  own <- if (is_our_model(model)) model$classes[["positive"]]
  positive <- settings$positive %||% if (any(label_text(unique(values)) %in% fold_case(own))) own
  rows <- setNames(list2DF(list(values, seq_along(values))), c(label, paste(label, "row")))
  input <- score_input(eval(call("~", as.name(label), quote(.))), rows, positive = positive)
  list(positive = is_positive(input), classes = input$classes)
}

label_text <- function(values) fold_case(category_text(plain_values(values, is_coded(values))))

# Whether each current row is positive: NA until its label comes.
current_classes <- function(table, label, classes) {
  if (!isTRUE(label %in% names(table))) return(rep(NA, row_count(table)))
  values <- table[[label]]
  text <- label_text(values)
  known <- fold_case(classes)
  class <- match(text, known)
  if (setequal(known, 0:1)) class[is.na(class)] <- match(text, c("true", "false"))[is.na(class)]
  odd <- which(is.na(class) & !is.na(text) & text != "")
  if (length(odd) > 0) {
    abort("The label `", label, "` has ", quoted(values[odd[1]]), " in row ", odd[1], ", but the ",
          "reference has ", listed(quoted(classes)), ". Recode it, or leave it missing.")
  }
  class == 1L
}

# Those of the `names` that a model uses; NULL if it does not say, and any column may matter.
declared_columns <- function(model, names) {
  if (is.character(model)) return(model)
  encoder <- if (is_our_model(model)) model$encoder
  if (!is.null(encoder)) return(intersect(encoder$variables %||% encoder$names, names))
  if (inherits(model, c("lm", "rocrank_stored_glm"))) intersect(all.vars(model$terms), names)
}

rarer_class_size <- function(positive) min(sum(positive), sum(!positive))

check_reference <- function(baseline, predictors) {
  auc <- baseline$auc
  if (isTRUE(auc[["high"]] < 0.5)) {
    abort("The model's AUC on the reference is ", format_auc(auc[["estimate"]]), ", so its scores ",
          "run the wrong way. Higher scores must mean ", quoted(baseline$classes[["positive"]]),
          ": negate them, or name the other class in `positive`.")
  }
  model <- baseline$model
  trained <- if (is_our_model(model)) {
    has_training_rows(model, suppressWarnings(encode(model$encoder, list2DF(predictors))))
  } else if (inherits(model, "lm")) {
    fitted <- signif(model$fitted.values, 10)
    scores <- signif(baseline$score, 10)
    # New rows have unseen scores as often as training rows have unique ones (Good and Turing).
    unseen <- mean(!fitted %in% fitted[duplicated(fitted)]) * length(scores)
    identical(sort(scores), sort(unname(fitted))) ||
      (unseen >= 30 && sum(!scores %in% fitted) < unseen / 2)
  }
  if (isTRUE(trained)) {
    abort("The reference holds the model's training rows, on which it looks better than it is, so ",
          "that sound rows would raise false alarms. Give labelled rows that it has not seen.")
  }
}
