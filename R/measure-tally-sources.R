# What may stand for scores and labels, and the checked tallies of it.

stands_for_rows <- function(x) {
  inherits(x, c("rocrank_tally", "rocrank_roc", "rocrank_pr", "rocrank_cv")) &&
    !inherits(x, "rocrank_list")
}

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
  if (!validate_tally(unclass(tally))) abort("The tally is damaged. Make it again from the data.")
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
tallies_of <- function(score, label, ..., .both_classes = TRUE) {
  if (missing(score) || !is_tallied(score)) {
    input <- score_input(score, label, ..., .paired = FALSE, .horizons = TRUE,
                         .outcome = if (.both_classes) two_classes else batch_classes())
    if (.both_classes) return(input_tallies(input))
    return(each_score(input, function(input, j, name) tally_rows(input, j)))
  }
  check_tally_alone(label, ...)
  single <- stands_for_rows(score)
  given <- if (single) list(score = score) else unclass(score)
  names <- column_names(names(given), length(given))
  structure(Map(tally_of, given, names, .both_classes), names = names, single = single)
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
  each_score(input, function(input, j, name) check_both_classes(tally_rows(input, j), name))
}

# A named list of `make(input, j, name)` for each score at each horizon, as tallies_of() gives it.
each_score <- function(input, make) {
  inputs <- each_horizon(input)
  names <- score_names(input)
  results <- do.call(c, lapply(unname(inputs), function(one) {
    Map(make, list(one), seq_along(names), names)
  }))
  if (length(inputs) > 1) {
    names <- if (input$single) names(inputs) else outer(names, names(inputs), paste, sep = " at ")
  }
  structure(results, names = c(names), single = input$single && length(inputs) == 1)
}

# `make(tally, name)` for one tally, or a list with one element a column. That has the methods of
# its elements, and its own `class` is only a name.
each_result <- function(tallies, make, class) {
  results <- Map(make, tallies, names(tallies))
  if (attr(tallies, "single")) results[[1]] else result_list(results, class)
}

result_list <- function(results, class) {
  structure(results, class = c(class, "rocrank_list", oldClass(results[[1]])))
}

# `measure(tally)` for one tally, or a named vector with one number a column.
each_number <- function(tallies, measure) {
  each <- function(f) vapply(tallies, f, 0, USE.NAMES = !attr(tallies, "single"))
  note_dropped(each(measure), each(function(tally) tally$dropped))
}

# The rows of each class at each score, whatever their weights.
positive_rows <- function(tally) tally$weighted$positive_rows %||% tally$positives
negative_rows <- function(tally) tally$weighted$negative_rows %||% tally$negatives

# Kish's number of equal rows that carry as much information as these weighted ones. Without
# sampling weights, `squares` is the count too.
effective_size <- function(weight, squares) ifelse(weight > 0, weight / squares * weight, 0)

# The `rows`, `weight` and `effective` sample size of the positives and of the negatives.
class_sums <- function(tally) {
  if (is.null(tally$weighted)) {
    rows <- tally_totals(tally)
    return(list(rows = rows, weight = rows, effective = rows))
  }
  rows <- c(sum(positive_rows(tally)), sum(negative_rows(tally)))
  weight <- c(sum(tally$positives), sum(tally$negatives))
  squares <- c(sum(tally$weighted$positive_squares), sum(tally$weighted$negative_squares))
  list(rows = rows, weight = weight, effective = pmin.int(rows, effective_size(weight, squares)))
}

# A hull was fitted to its own labels, and the curve of optimal_roc() has fractions of rows.
is_sampled <- function(tally) {
  is_whole <- function(rows) all(rows == trunc(rows))
  !isTRUE(tally[["hull"]]) && is_whole(positive_rows(tally)) && is_whole(negative_rows(tally))
}

check_sampled <- function(tally) {
  if (isTRUE(tally[["hull"]])) {
    abort("A hull was fitted to its own labels, so an interval or a test of it would flatter the ",
          "score. Give the curve itself.")
  }
  if (!is_sampled(tally)) {
    abort("The curve has fractions of rows, as that of optimal_roc() has, so it is no sample. An ",
          "interval or a test needs observed labels.")
  }
  tally
}
