# How many rows a tally holds, and how much they weigh.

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
