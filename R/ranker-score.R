# A bare score as a model, for strata to cut: its one column times its rule's `sign`.

scored_bare <- function(score, data, ..., label, cluster = NULL, .grades = NULL) {
  if (is.list(score) && !is.data.frame(score) && !inherits(score, "POSIXlt")) {
    abort("`fit` must be a model from a learner, a score or a tally, not ", describe(score), ".")
  }
  check <- function(x, label) {
    if (is.null(.grades)) return(as_columns(check_scores(x, label), "score"))
    lapply(as_columns(x, "grade"), as_grades, .grades)
  }
  extra <- deferred_all(cluster)
  read <- function(label) {
    read_rows(score, label, ..., .name = "score", .missing = missing_scores, .check = check,
              .extra = extra)
  }
  input <- if (missing(label)) read(data) else read(label)
  if (length(input$x) != 1) {
    abort("Strata cut one score, not ", length(input$x), ". Combine them with a learner first.")
  }
  if (!is.null(.grades) && input$direction != "higher") {
    abort("`direction` does not apply to named grades. Give `labels` from the safest grade up.")
  }
  input$encoder <- new_encoder(input$x, input$source)
  input <- with_response(input, score, data)
  model <- score_model(input, input$direction)
  input$direction <- "higher"
  input$x <- encode_columns(input$encoder, input$x)
  if (!is.null(input$follow_up)) {
    input$follow_up$x <- encode_columns(input$encoder, input$follow_up$x)
    input <- with_subjects(input)
  }
  scored_rows(model, input, "given")
}

scored_by_tally <- function(tally, label, ...) {
  check_tally_alone(label, ...)
  tally <- tally_of(tally, "fit")
  column <- list(score = tally$score)
  model <- score_model(list(encoder = new_encoder(column), classes = tally$classes),
                       tally$direction)
  tally$score <- rule_scores(model, encode_columns(model$encoder, column), 1L)
  list(model = model, tally = tally, scores = "given")
}

score_model <- function(input, direction) {
  bare_model("score", input, list(sign = if (direction == "higher") 1 else -1), list(), rows = NULL)
}

#' @export
rule_scores.rocrank_score <- function(fit, columns, threads) fit$rule$sign * columns[[1]]

#' @export
rule_importance.rocrank_score <- function(fit) 1

#' @export
format_rules.rocrank_ranker <- function(fit, cuts = fit$strata$cuts) {
  format_intervals("score", exact_digits(cuts), higher = TRUE)
}

#' @export
format_rules.rocrank_score <- function(fit, cuts = fit$strata$cuts) {
  text <- format_encoded(fit$encoder, 1, fit$rule$sign * cuts)
  format_intervals(fit$encoder$names, text, fit$rule$sign > 0)
}

#' @export
format_rules.rocrank_scorecard <- function(fit, cuts = fit$strata$cuts) {
  format_intervals("points", exact_digits(most_points(fit$rule, cuts)), higher = FALSE)
}

# The most points that each stratum of a scorecard but the last has.
most_points <- function(rule, cuts) {
  points <- round(rule$offset - rule$factor * cuts)
  points - ((rule$offset - points) / rule$factor < cuts)
}

# `cuts` are text, from the top stratum on. Each belongs to the stratum above it.
format_intervals <- function(name, cuts, higher) {
  if (length(cuts) == 0) return("all rows")
  own <- cuts[-1]
  above <- head(cuts, -1)
  c(paste(name, if (higher) ">=" else "<=", cuts[1]),
    if (higher) sprintf("%s <= %s < %s", own, name, above),
    if (!higher) sprintf("%s < %s <= %s", above, name, own),
    paste(name, if (higher) "<" else ">", cuts[length(cuts)]))
}
