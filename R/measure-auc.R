#' The area under the ROC curve
#'
#' The share of positive-negative pairs in which the positive has the higher score. Pairs are
#' counted exactly, and no score is rounded.
#'
#' @inheritParams rank_tally
#' @param ties A string: `"half"` counts a tied pair as one half, the area under the broken line;
#'   `"strict"` counts it as 0, the area under the staircase. A curve keeps its own by default.
#' @param adjust `NULL`, or covariates on which the score depends, as in `~ age + sex`: see
#'   [auc_test()].
#' @param block `NULL`, or a vector with each row's centre or matched set, looked up in `data`
#'   first. The AUC is then the mean of the blocks' own, with the weights of van Elteren's test:
#'   n m / (n + m + 1) for n positives and m negatives. So it is free of differences between blocks,
#'   and a block that has one class adds nothing.
#' @return A number, or a named vector with one per column.
#' @seealso [empirical_roc()] for the curve.
#' @examples
#' empirical_auc(mtcars$mpg, mtcars$am)
#' empirical_auc(am ~ mpg + hp + gear, mtcars, ties = "strict")
#' empirical_auc(case ~ spontaneous, infert, block = stratum)
#' @export
empirical_auc <- function(score, label, ties = c("half", "strict"), ..., block = NULL,
                          adjust = NULL) {
  ties <- if (!missing(ties)) check_auc_ties(ties)
  plain <- !missing(score) && !missing(label) && missing(block) && missing(adjust) &&
    (...length() == 0 || identical(...names(), "threads"))
  auc <- if (plain) {
    .Call(C_plain_auc, list(score = score, label = label,
                            tie = tie_credit[[if (is.null(ties)) 1L else ties]],
                            threads = check_threads(...)))
  }
  if (plain && !is.na(auc)) return(auc)
  extra <- deferred_all(block, adjust)
  if (!missing(score) && is_tallied(score)) {
    for (name in names(extra)) check_no_rows(extra[[name]]$value(), name)
    return(tallied_auc(score, label, ..., .ties = ties))
  }
  input <- score_input(score, label, ..., .paired = FALSE, .horizons = TRUE, .extra = extra)
  input_auc(input, ties %||% "half")
}

input_auc <- function(input, ties) {
  of_tally <- function(tally) tally_auc(tally, ties)
  if (!is.null(input$extra[["block"]])) return(auc_in_blocks(input, ties))
  auc <- if (!is.null(input$bits) && is.null(input$extra[["adjust"]])) auc_of_rows(input, ties)
  if (is.null(auc) || anyNA(auc)) return(each_number(input_tallies(input), of_tally))
  if (!input$single) names(auc) <- score_names(input)
  if (input$dropped == 0) auc else note_dropped(auc, replace(auc, TRUE, input$dropped))
}

# A curve keeps its own convention for ties, unless another is asked for.
tallied_auc <- function(score, label, ..., .ties) {
  tallies <- tallies_of(score, label, ...)
  ties <- .ties %||% unique(vapply(curves_of(score, "score"), `[[`, "", "ties"))
  if (length(ties) > 1) abort("The curves count ties in different ways. Choose one with `ties`.")
  each_number(tallies, function(tally) {
    (if (ties == "half") tally$sample$validation$auc$estimate) %||% tally_auc(tally, ties)
  })
}

# Rows need no tally. NA for a column with a missing score.
auc_of_rows <- function(input, ties) {
  plain <- is.null(input$weights) && is.null(input$counts)
  if (!plain || length(input$direction) > 1) {
    return(vapply(seq_len(score_count(input)), function(j) {
      if (plain) auc_of_rows(one_score(input, j), ties) else swept_auc(one_score(input, j), ties)
    }, 0))
  }
  .Call(C_auc, list(scores = input$x, rows = input$rows, bits = input$bits,
                    tie = tie_credit[[ties]], lower = input$direction == "lower",
                    threads = input$threads))
}

# With weights, the tally is taken a stretch at a time: see src/core/tally/sweep.h.
swept_auc <- function(input, ties) {
  .Call(C_swept_auc, list(score = input$x, bits = input$bits, weights = input$weights,
                          counts = input$counts, lower = input$direction == "lower",
                          threads = input$threads, tie = tie_credit[[ties]]))
}

check_auc_ties <- function(ties) check_choice(ties, c("half", "strict"), "ties")

tie_credit <- c(half = 0.5, strict = 0)

tally_auc <- function(tally, ties = "half") {
  .Call(C_tally_auc, list(tally = tally, tie = tie_credit[[ties]]))
}
