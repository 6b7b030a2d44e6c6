# The model under watch, and what the labelled reference says about it. A baseline is a list of
#   model, label, classes   the model; the label's column; the names of its classes
#   score, positive         of each reference row
#   calibration             from score to the reference's rate of positives
#   probabilities           whether the model's own scores are probabilities
#   auc                     the reference's AUC, its 95% limits and its variance
#   used                    the columns that the scores depend on

is_our_model <- function(model) inherits(model, "rocrank_ranker")

# The label's column: as given, or the one that our model was fitted to.
label_name <- function(label, model) {
  if (!is.null(label)) return(composed(check_string(label, "label")))
  if (is.null(model)) return(NULL)
  if (is_our_model(model) && is.name(check_model(model, "model")$response)) {
    return(as.character(model$response))
  }
  abort("`model` needs `label`, the name of the reference's column with the two classes.")
}

# The report names unseen categories and wild values itself, so the model need not warn of them.
watched_scores <- function(model, columns, threads, name = "current") {
  rows <- list2DF(columns)
  if (is_our_model(model)) return(suppressWarnings(model_scores(model, rows, threads, name)))
  score_rows(model, rows, threads, "`model`", type = "prob")
}

new_baseline <- function(model, table, settings) {
  label <- settings$label
  if (is_our_model(model)) check_model(model, "model")
  predictors <- table[names(table) != label]
  score <- watched_scores(model, predictors, settings$threads, "reference")
  outcome <- reference_classes(table[[label]], label, settings$positive, model)
  design <- table_design(table, settings)
  probabilities <- all(score >= 0 & score <= 1)
  tally <- tally_scores(score, outcome$positive, design$weights)
  baseline <- c(outcome, list(
    model = model, label = label, score = score, probabilities = probabilities,
    calibration = calibrate(tally, if (probabilities) "rate" else "score"),
    auc = measured_auc(score, outcome$positive, design),
    used = declared_columns(model, names(predictors)) %||% names(predictors)
  ))
  warn_of_reference(baseline)
  baseline
}

reference_classes <- function(values, label, positive, model = NULL) {
  if (anyNA(values)) {
    abort("The label `", label, "` has ", counted(sum(is.na(values)), "missing value"), " in the ",
          "reference. Drop those rows.")
  }
  own <- if (is_our_model(model)) model$classes[["positive"]]
  if (is.null(positive) && isTRUE(fold_case(own) %in% label_text(unique(values)))) positive <- own
  rows <- setNames(list2DF(list(values, seq_along(values))), c(label, paste(label, "row")))
  input <- score_input(eval(call("~", as.name(label), quote(.))), rows, positive = positive)
  list(positive = is_positive(input), classes = input$classes)
}

label_text <- function(values) fold_case(category_text(plain_values(values, is_coded(values))))

# Whether each current row is positive: NA until its label comes.
current_classes <- function(table, label, classes) {
  if (!label %in% names(table)) return(rep(NA, row_count(table)))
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
  encoder <- if (is_our_model(model)) check_model(model, "model")$encoder
  if (!is.null(encoder)) return(intersect(encoder$variables %||% encoder$names, names))
  if (inherits(model, "lm")) intersect(all.vars(model$terms), names)
}

# A column that the model uses is compared, however much it looks like an identifier.
keeping_used <- function(settings, model, names) {
  replace(settings, "keep", list(union(settings$keep, declared_columns(model, names))))
}

least_class_rows <- 20

rarer_class_size <- function(positive) min(sum(positive), sum(!positive))

warn_of_reference <- function(baseline) {
  auc <- baseline$auc
  if (isTRUE(auc[["high"]] < 0.5)) {
    warn(sprintf("The model's AUC on the reference is %.3f. ", auc[["estimate"]]), "Higher scores ",
         "must mean ", quoted(baseline$classes[["positive"]]), ": negate them, or set `positive`.")
  }
  rarer <- rarer_class_size(baseline$positive)
  if (rarer < least_class_rows) {
    warn("The reference has ", counted(rarer, "row"), " of its rarer class among the ",
         format_count(length(baseline$score)), " in use, too few to price a change. Give a larger ",
         "one; in a monitor, raise `max_rows` too.")
  }
  if (is_training_data(baseline)) {
    warn("The reference seems to be the model's training data, on which its AUC and its ",
         "probabilities look better than they are. Use labelled rows that it has not seen.")
  }
}

is_training_data <- function(baseline) {
  model <- baseline$model
  auc <- baseline$auc
  if (inherits(model, "lm")) {
    fitted <- signif(model$fitted.values, 10)
    scores <- signif(baseline$score, 10)
    return(identical(sort(scores), sort(unname(fitted))) ||
             (is_mostly_distinct(fitted) && mean(scores %in% fitted) > 0.5))
  }
  if (!is_our_model(model)) return(auc[["estimate"]] > 0.999 && length(baseline$score) >= 100)
  rows <- c(sum(baseline$positive), sum(!baseline$positive))
  excess <- auc[["estimate"]] - model$auc
  if (all(rows == model$rows[1:2])) return(if (model$held_out) excess > 0 else abs(excess) < 1e-9)
  isTRUE(excess > telling_z * sqrt(auc[["variance"]] * (1 + sum(rows) / sum(model$rows[1:2]))))
}

# The model's own probabilities, or else the reference's rates at these scores.
predicted_rates <- function(baseline, score) {
  if (is_our_model(baseline$model)) return(from_scores(baseline$model, score, "prob"))
  if (baseline$probabilities) clamped(score, 0, 1) else calibrated(baseline$calibration, score)
}
