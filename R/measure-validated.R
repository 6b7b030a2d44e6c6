# The held-out rows of a ranker_cv() result, as the input of any measure. Repeats are stacked, and a
# row's copies form a cluster. The input's `validation` has the number of `repeats`, each
# class's own `rows`, the factor by which variances are raised for the `instability` of the fits,
# and after a bootstrap its `optimism`: all the `rows`, and each of the `samples`, with their
# `copies` and their scores `x`.

# `type` is "score" or "prob". Times to an event become classes, unless they are to stay `timed`.
validated_input <- function(cv, type = "score", timed = FALSE) {
  input <- if (is.list(cv)) cv[["held_out"]]
  if (!is.list(input) || !is.list(input[["x"]])) {
    abort("The result of ranker_cv() is damaged. Call it again.")
  }
  if (anyNA(input$x[[type]])) {
    abort("The learner's models gave no probabilities. Let it return a function of new rows that ",
          "gives their risks.")
  }
  chosen <- function(rows) replace(rows, "x", rows$x[type])
  input <- chosen(input)
  optimism <- input$validation$optimism
  if (!is.null(optimism)) {
    input$validation$optimism <- list(rows = chosen(optimism$rows),
                                      samples = lapply(optimism$samples, chosen))
  }
  if (timed) input else as_classes(input)
}

# The input of a concordance, whose pairs lie inside a fold.
validated_outcomes <- function(cv, outcome, ..., horizon, .extra, .paired) {
  check_tally_alone(outcome, ...)
  for (name in names(.extra)) check_no_rows(.extra[[name]]$value(), name)
  input <- validated_input(cv, timed = TRUE)
  input$extra$block <- input$extra$fold
  as_outcomes(input, if (!is.null(horizon)) check_number(horizon, "horizon", 0))
}

as_outcomes <- function(rows, horizon) {
  rows$outcome <- rows[["outcome"]] %||% list(value = is_positive(rows))
  rows$horizon <- if (!is.null(rows[["cause"]])) horizon
  rows
}

# The rows were checked when they were first read, so their warnings are not given again.
as_classes <- function(rows) {
  if (is.null(rows[["outcome"]])) rows else suppressWarnings(at_horizon(rows), "rocrank_warning")
}

# Estimates less their optimism, if the rows have any. `values_of(rows)` measures them again.
less_optimism <- function(x, validation, values_of) {
  optimism <- validation$optimism
  if (is.null(optimism)) return(x)
  gaps <- vapply(optimism$samples, function(sample) {
    rows <- replace(optimism$rows, "x", list(sample$x))
    values_of(keep_rows(rows, rep.int(seq_len(rows$rows), sample$copies))) - values_of(rows)
  }, x$estimate)
  corrected <- values_of(optimism$rows) - rowMeans(matrix(gaps, length(x$estimate)), na.rm = TRUE)
  x$estimate <- x$centre <- clamped(corrected, x$low, x$high)
  x
}

# The estimates `of_tally(tally)`, less any optimism.
validated_estimates <- function(tally, of_tally) {
  less_optimism(of_tally(tally), tally$sample$validation, function(rows) {
    of_tally(without_rows(tally_rows(as_classes(rows))))$estimate
  })
}
