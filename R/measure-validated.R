# The held-out rows of a ranker_cv() result, as the input of any measure. Repeats are stacked, and a
# row's copies form a cluster. The input's `validation` has:
# * repeats; and for printouts each class's own `rows`, those `censored`, and all as `given`.
# * instability, the factor by which variances are raised for the fits, and its `probe`.
# * optimism, after a bootstrap: all the `rows`, and the `samples`, with `copies` and scores `x`.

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
  if (is.null(rows[["cause"]])) return(replace(rows, "horizon", NULL))
  rows$outcome <- split_times(cbind(rows$outcome$time, rows$outcome$status), horizon)
  rows$horizon <- horizon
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
  corrected <- clamped(corrected, x$low, x$high)
  # The correction is too small, and the rows left out are too harsh. The interval allows for both.
  x$centre <- (corrected + x$estimate) / 2
  x$corrected <- x$corrected + (corrected - x$centre)^2
  x$estimate <- corrected
  x
}

# The estimates `of_tally(tally)`, less any optimism.
validated_estimates <- function(tally, of_tally) {
  x <- of_tally(tally)
  x$probe <- tally$sample$validation$probe
  less_optimism(x, tally$sample$validation, function(rows) {
    of_tally(without_rows(tally_rows(as_classes(rows))))$estimate
  })
}

# A `probe` has the `placements` that each model gives some common rows, a column a model. This is 1
# plus the share of their variance that comes from the fitting, whose own variance is `factor` times
# that between the models. The covariance between folds is at most that share of the variance within
# them, by Cauchy and Schwarz. Rows that by chance flatter a model also make its fits look steady,
# so the share is doubled, up to the 1 that a model of pure noise has.
instability <- function(probe) {
  if (length(probe$placements) == 0) return(2)
  between <- sum((probe$placements - rowMeans(probe$placements))^2)
  share <- if (between > 0) between / sum(probe$placements^2) else 0
  # Repeats average some of the variance away, but none of the covariance.
  1 + min(1, 2 * probe$factor * share) / (1 - share * (1 - 1 / probe$repeats))
}

# The difference of two models can depend far more on their rows than either does. So estimates that
# are to be compared all get the greatest instability of any two models' difference.
paired_validations <- function(parts) {
  probes <- lapply(parts, `[[`, "probe")
  if (length(parts) < 2 || any(lengths(probes) == 0)) return(parts)
  if (length(unique(lapply(probes, `[[`, "labels"))) > 1) {
    abort("The results in `x` have different labels, so their rows cannot be paired. Make them ",
          "from the same rows, in the same order.")
  }
  common <- max(combn(probes, 2, function(two) {
    alike <- identical(dim(two[[1]]$placements), dim(two[[2]]$placements))
    difference <- if (alike) two[[1]]$placements - two[[2]]$placements
    instability(replace(two[[1]], "placements", list(difference)))
  }))
  lapply(parts, function(x) {
    ratio <- common / instability(x$probe)
    x[c("variance", "corrected")] <- lapply(x[c("variance", "corrected")], `*`, ratio)
    for (k in seq_along(x$units)) for (part in c("influence", "usual")) {
      x$units[[k]][[part]] <- x$units[[k]][[part]] * sqrt(ratio)
    }
    x
  })
}
