tally_format <- 1L

#' Count each class at each distinct score
#'
#' A tally is all that a curve, an AUC or a W-statistic needs, and may stand for `score` and `label`
#' in their functions. Tallies of separate batches merge with `c()`, and can be stored with
#' [saveRDS()]. A batch may have one class only, if `positive` or the label's value says which.
#'
#' @param score A vector of scores; a matrix or data frame of them, for one result per column; a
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
  tallies <- tallies_of(score, label, ..., .both_classes = FALSE)
  each_result(tallies, function(tally, name) without_rows(tally), "rocrank_tallies")
}

# As `two_classes`, but a batch may have one class, if it is clear which. The other has no name yet.
batch_classes <- function() {
  read <- function(input, positive) {
    tryCatch(two_classes$read(input, positive), rocrank_one_class = function(problem) {
      value <- input$label[1]
      top <- is_lone_positive(value, positive) %||%
        abort("Every row of `", input$label_name, "` is ", quoted(value), ". Say which is the ",
              "positive class with `positive =`.", class = "rocrank_one_class")
      classes <- c(positive = "positive", negative = "negative")
      c(input, list(bits = pack_bits(rep(top, input$rows)),
                    classes = replace(classes, 2 - top, as.character(value))))
    })
  }
  replace(two_classes, "read", list(read))
}

without_rows <- function(tally) {
  tally[c("place", "sample")] <- NULL
  tally
}

#' @rdname rank_tally
#' @param positives,negatives Numeric vectors of whole numbers: each class's rows at each score.
#'   Scores may repeat and come in any order. Without them, `score` is the 2 x 2 table of a binary
#'   test, as from `table(test, truth)`: the test's results are its rows. Names such as yes and no,
#'   `TRUE` and `FALSE`, 1 and 0, or + and - say which row and column are positive. In a matrix with
#'   no names, the first are.
#' @param direction A string, `"higher"` or `"lower"`: which scores mean "more likely positive".
#' @param classes Two strings: the names of the positive and of the negative class.
#' @export
as_rank_tally <- function(score, positives, negatives, direction = "higher",
                          classes = c("positive", "negative"), ...) {
  check_no_dots(...)
  if (!missing(score) && is.matrix(score) && missing(positives)) return(table_tally(score))
  if (any(missing(score), missing(positives), missing(negatives))) {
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

table_tally <- function(table) {
  if (!identical(dim(table), c(2L, 2L))) {
    abort("A table of a binary test must be 2 x 2, with the test's results as its rows and the ",
          "true classes as its columns.")
  }
  places <- lapply(1:2, function(side) {
    names <- dimnames(table)[[side]]
    top <- fold_case(names) %in% c("1", "+", "pos", "present", names(obvious_pairs))
    if (!is.null(names) && sum(top) != 1) {
      abort("The table has the ", c("rows ", "columns ")[side], listed(quoted(names)), ". ",
            "Name them \"positive\" and \"negative\", to say which is which.")
    }
    if (is.null(names)) 1:2 else order(!top)
  })
  table <- unclass(table)[places[[1]], places[[2]]]
  as_rank_tally(c(TRUE, FALSE), table[, 1], table[, 2],
                classes = colnames(table) %||% c("positive", "negative"))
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
  `class<-`(list(format = tally_format, score = typed_like(sums$score, like),
                 positives = sums$positives, negatives = sums$negatives, weighted = sums$weighted,
                 type = score_type(like), direction = direction, classes = classes,
                 dropped = as.double(dropped)), "rocrank_tally")
}

# The tally of column j of an input. With `placed`, its element `place` has each row's place in it.
# Rows that are not independent, or are `tracked` to pair two scores, stay with it as its `sample`.
tally_rows <- function(input, j = 1, placed = FALSE) {
  if (!is.null(input$extra[["adjust"]])) return(adjusted_tally(input, j, placed))
  score <- score_column(input, j)
  direction <- score_direction(input, j)
  sums <- .Call(C_tally, list(
    score = score, bits = input$bits, weights = input$weights, counts = input$counts,
    lower = direction == "lower", placed = placed || has_design(input), threads = input$threads
  ))
  if (is.null(sums)) return(tally_rows(complete_column(input, j), 1, placed))
  tally <- new_tally(sums, score, direction, input$classes, input$dropped)
  if (placed) tally$place <- sums$place
  if (has_design(input)) {
    kept <- c("rows", "bits", "weights", "counts", "extra", "censoring", "tracked", "validation")
    tally$sample <- c(input[names(input) %in% kept], list(place = sums$place))
  }
  tally
}

has_design <- function(input) {
  extra <- input$extra
  isTRUE(input[["tracked"]]) || !is.null(extra[["cluster"]] %||% extra[["subject"]] %||%
                                           extra[["adjust"]])
}

# For scores that the package made itself: `positive` is logical, and nothing is missing.
tally_scores <- function(score, positive, weights = NULL, counts = NULL, threads = 1L,
                         placed = FALSE, direction = "higher") {
  input <- list(x = score, bits = pack_bits(positive), rows = length(score), weights = weights,
                counts = counts, direction = direction, threads = threads, na.rm = FALSE,
                classes = c(positive = "TRUE", negative = "FALSE"), dropped = 0)
  tally_rows(input, placed = placed)
}

# Sums each of `columns` over the distinct scores, from the top down.
sum_by_score <- function(score, columns, direction) {
  places <- tally_scores(score, logical(length(score)), placed = TRUE, direction = direction)
  sums <- lapply(columns, sum_by_code, places$place)
  c(list(score = as.vector(unclass(places$score))), sums)
}
