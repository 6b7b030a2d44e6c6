tally_format <- 1L

#' Count each class at each distinct score
#'
#' A tally is all that a curve, an AUC or a W-statistic needs, and may stand for `score` and `label`
#' in their functions. Tallies of separate batches merge with `c()`, and can be stored with
#' [saveRDS()]. `rank_tally()` needs both classes; count a batch that may lack one with
#' `as_rank_tally(score, label, 1 - label)`, for a 0/1 label.
#'
#' @param score A vector of scores; a matrix or data frame of them, for one result a column; a
#'   formula `label ~ score`; or a tally or curve.
#' @param label A vector with two values, the class of each row. After a formula, the data frame.
#' @param ... `data`, `subset`, `weights`, `counts`, `positive`, `direction`, `na.rm` and `threads`:
#'   see [rocrank-arguments].
#' @return A list of class `rocrank_tally`, or for several columns a named list of them.
#' * `score`: the distinct scores, from the top of the ranking down.
#' * `positives`, `negatives`: each class's weight at that score.
#' * `weighted`: `NULL`, or with sampling weights `positive_squares`, `negative_squares`,
#'   `positive_rows` and `negative_rows`.
#' * `type`, `direction`, `classes`: the score's type, its direction, and the classes' names.
#' * `dropped`: the rows that `na.rm` removed.
#' * `format`: the version of this layout.
#' @examples
#' early <- rank_tally(case ~ spontaneous, infert, subset = stratum <= 40)
#' late <- rank_tally(case ~ spontaneous, infert, subset = stratum > 40)
#' c(early, late)
#' empirical_auc(c(early, late))
#'
#' # Ratings of 109 images, from Hanley and McNeil (1982)
#' as_rank_tally(1:5, positives = c(3, 2, 2, 11, 33), negatives = c(33, 6, 6, 11, 2))
#' @export
rank_tally <- function(score, label, ...) {
  each_result(tallies_of(score, label, ...), function(tally, name) without_rows(tally),
              "rocrank_tallies")
}

without_rows <- function(tally) {
  tally[c("block", "sample")] <- NULL
  tally
}

#' @rdname rank_tally
#' @param positives,negatives Numeric vectors of whole numbers: each class's rows at each score.
#'   Scores may repeat and come in any order.
#' @param direction A string, `"higher"` or `"lower"`: which scores mean "more likely positive".
#' @param classes Two strings: the names of the positive and of the negative class.
#' @export
as_rank_tally <- function(score, positives, negatives, direction = "higher",
                          classes = c("positive", "negative"), ...) {
  check_no_dots(...)
  if (missing(score) || missing(positives) || missing(negatives)) {
    abort("Give `score`, `positives` and `negatives`.")
  }
  if (!is.character(classes) || length(classes) != 2 || anyNA(classes) || anyDuplicated(classes)) {
    abort("`classes` must be two different strings, the positive class first.")
  }
  parts <- list(score = check_score(score, "score"),
                positives = check_weights(positives, "positives", whole = TRUE),
                negatives = check_weights(negatives, "negatives", whole = TRUE))
  if (any(lengths(parts) != length(score))) {
    abort("`score`, `positives` and `negatives` have the lengths ", listed(lengths(parts)),
          ". They must be equally long.")
  }
  gaps <- names(missing_scores(parts, "score"))
  if (length(gaps) > 0) abort("`", gaps[1], "` has missing values. Drop those rows.")
  parts <- take(parts, parts$positives + parts$negatives > 0)
  sums <- sum_by_score(parts$score, parts[-1], check_direction(direction))
  new_tally(sums, parts$score, check_direction(direction),
            c(positive = classes[[1]], negative = classes[[2]]))
}

# Gives bare values the type of the scores that they came from.
typed_like <- function(values, score) {
  switch(score_type(score),
    logical = as.logical(values),
    ordered = structure(values, levels = levels(score), class = c("ordered", "factor")),
    date = .Date(as.double(values)),
    time = .POSIXct(as.double(values), attr(score, "tzone")),
    duration = .difftime(as.double(values), units(score)),
    integer64 = structure(values, class = "integer64"),
    values
  )
}

new_tally <- function(sums, like, direction, classes, dropped = 0) {
  structure(
    list(format = tally_format, score = typed_like(sums$score, like), positives = sums$positives,
         negatives = sums$negatives, weighted = sums$weighted, type = score_type(like),
         direction = direction, classes = classes, dropped = as.double(dropped)),
    class = "rocrank_tally"
  )
}

# The tally of column j of an input. With `blocks`, its element `block` has each row's place in it.
# Rows that are not independent stay with it, as its `sample`, for the sake of its variances.
tally_rows <- function(input, j = 1, blocks = FALSE) {
  score <- score_column(input, j)
  sums <- .Call(C_tally, list(
    score = score, bits = input$bits, weights = input$weights, counts = input$counts,
    lower = input$direction == "lower", blocks = blocks || has_design(input),
    threads = input$threads
  ))
  if (is.null(sums)) return(tally_rows(complete_column(input, j), 1, blocks))
  tally <- new_tally(sums, score, input$direction, input$classes, input$dropped)
  if (blocks) tally$block <- sums$block
  if (has_design(input)) {
    kept <- intersect(c("rows", "bits", "weights", "counts", "extra", "censoring"), names(input))
    tally$sample <- c(input[kept], list(place = sums$block))
  }
  tally
}

has_design <- function(input) !is.null(input$extra[["cluster"]]) || !is.null(input[["censoring"]])

# For scores that the package made itself: `positive` is logical, and nothing is missing.
tally_scores <- function(score, positive, weights = NULL, counts = NULL, threads = 1L,
                         blocks = FALSE, direction = "higher") {
  input <- list(x = score, bits = pack_bits(positive), rows = length(score), weights = weights,
                counts = counts, direction = direction, threads = threads, na.rm = FALSE,
                classes = c(positive = "TRUE", negative = "FALSE"), dropped = 0)
  tally_rows(input, blocks = blocks)
}

# Sums each of `columns` over the distinct scores, from the top down.
sum_by_score <- function(score, columns, direction) {
  places <- tally_scores(score, logical(length(score)), blocks = TRUE, direction = direction)
  sums <- lapply(columns, block_sums, places$block)
  c(list(score = as.vector(unclass(places$score))), sums)
}

stands_for_rows <- function(x) inherits(x, c("rocrank_tally", "rocrank_roc", "rocrank_pr"))

is_tally_list <- function(x) {
  is.list(x) && !is.data.frame(x) && length(x) > 0 && all(vapply(unclass(x), stands_for_rows, NA))
}

is_tallied <- function(x) is.object(x) && stands_for_rows(x) || is.list(x) && is_tally_list(x)

# The checked tally of a tally or a curve. A batch may lack a class until it is merged.
tally_of <- function(x, name = "roc", both_classes = TRUE) {
  if (missing(x) || !stands_for_rows(x) || !is.list(x)) {
    abort("`", name, "` must be a curve from empirical_roc() or a tally from rank_tally()",
          if (!missing(x)) paste0(", not ", describe(x)), ".")
  }
  tally <- if (inherits(x, "rocrank_tally")) x else x[["tally"]]
  check_format(tally, tally_format, "tally")
  if (!validate_tally(tally)) abort("The tally is damaged. Make it again from the data.")
  totals <- tally_totals(tally)
  if (!is.null(x[["sample"]])) tally$sample <- x[["sample"]]
  if (both_classes) check_both_classes(tally, name, totals) else tally
}

validate_tally <- function(tally) {
  all(
    is.null(tally$weighted) || identical(names(tally$weighted), weighted_parts),
    length(tally$positives) == length(tally$score),
    identical(score_type(tally$score), tally$type),
    is.character(tally$type), is.character(tally$classes), !anyNA(tally$classes),
    identical(names(tally$classes), c("positive", "negative")),
    identical(tally$direction, "higher") || identical(tally$direction, "lower"),
    is_number_within(tally$dropped, 0, Inf)
  )
}

weighted_parts <- c("positive_squares", "negative_squares", "positive_rows", "negative_rows")

tally_totals <- function(tally) .Call(C_tally_totals, list(tally = tally))

check_both_classes <- function(tally, name, totals = tally_totals(tally)) {
  absent <- class_nouns[totals == 0]
  if (length(absent) > 0) {
    abort("`", name, "` has no ", absent[1], " with a score. Both classes are needed.",
          class = "rocrank_one_class")
  }
  tally
}

# A named list of tallies from anything that may stand for scores. Its attribute `single` says
# whether the user expects one result or one a column.
tallies_of <- function(score, label, ...) {
  if (missing(score) || !is_tallied(score)) {
    return(input_tallies(score_input(score, label, ..., .paired = FALSE)))
  }
  check_tally_alone(label, ...)
  single <- stands_for_rows(score)
  given <- if (single) list(score = score) else unclass(score)
  names <- column_names(names(given), length(given))
  structure(Map(tally_of, given, names), names = names, single = single)
}

check_tally_alone <- function(label, ..., threads = NULL) {
  check_threads(threads)
  if (!missing(label) || ...length() > 0) {
    given <- if (missing(label)) ...names()[1] else "label"
    abort("A tally or curve has its labels, weights and direction in it, and takes no ",
          if (isTRUE(nzchar(given, keepNA = TRUE))) backticked(given) else "further argument",
          ". Give any other argument by its name.")
  }
}

input_tallies <- function(input) {
  names <- score_names(input)
  tallies <- Map(check_both_classes, lapply(seq_along(names), tally_rows, input = input), names)
  structure(tallies, names = names, single = input$single)
}

# `make(tally, name)` for one tally, or a list of that class with one element a column.
each_result <- function(tallies, make, class) {
  results <- Map(make, tallies, names(tallies))
  if (attr(tallies, "single")) results[[1]] else structure(results, class = class)
}

# `measure(tally)` for one tally, or a named vector with one number a column.
each_number <- function(tallies, measure) {
  each <- function(f) vapply(tallies, f, 0, USE.NAMES = !attr(tallies, "single"))
  note_dropped(each(measure), each(function(tally) tally$dropped))
}

block_sums <- function(x, block) c(rowsum(x, block))
