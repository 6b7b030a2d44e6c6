# Folds for cross-validation. They keep each unit of ranker-units.R whole.

# The input with each row's `fold`, drawn at random. Units are dealt out in the order of their
# positives and then of their rows, so that the folds are alike. A row with a count and no unit is
# split among the folds as its rows would be, so the result may have more rows.
with_cv_folds <- function(input, folds) {
  input <- with_units(input)
  unit <- fold_units(input)
  positive <- is_positive(input)
  units <- max(unit)
  ranked <- order(tabulate(unit[positive], units), tabulate(unit, units), sample.int(units),
                  method = "radix")
  fold <- replace(integer(units), ranked, rep_len(seq_len(folds), units))[unit]
  if (is.null(input$counts)) return(replace(input, "fold", list(fold)))
  shares <- input$counts * outer(fold, seq_len(folds), "==")
  loose <- which(is.na(input$extra[["unit"]]))
  for (rows in split(loose, positive[loose])) {
    shares[rows, ] <- deal_counts(input$counts[rows], folds)
  }
  used <- which(shares > 0)
  input <- keep_rows(input, row(shares)[used])
  input$counts <- shares[used]
  input$fold <- col(shares)[used]
  input
}

# A learner's own folds are the same whatever the seed.
with_folds <- function(input, folds) with_fixed_seed(with_cv_folds(input, folds))

# A matrix of counts with a column a fold. A large class is even enough by chance.
deal_counts <- function(counts, folds) {
  if (sum(counts) <= 1e5) {
    row <- rep(seq_along(counts), counts)
    fold <- rep_len(seq_len(folds), length(row))[sample.int(length(row))]
    return(tabulate(row + length(counts) * (fold - 1), length(counts) * folds))
  }
  shares <- matrix(0, length(counts), folds)
  for (k in seq_len(folds)) {
    shares[, k] <- rbinom(length(counts), counts, 1 / (folds - k + 1))
    counts <- counts - shares[, k]
  }
  shares
}

# A score for each row of an input with folds, from `score(training input, held-out columns)`.
out_of_fold <- function(input, score) {
  scores <- double(input$rows)
  fold <- input$fold
  input$fold <- NULL
  for (held in split(seq_along(fold), fold, drop = TRUE)) {
    scores[held] <- score(keep_rows(input, -held), take(input$x, held))
  }
  scores
}
