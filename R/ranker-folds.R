# Folds for cross-validation.

# A random fold from 1 to `folds` for each row. Each class is dealt out evenly.
stratified_folds <- function(positive, folds, fixed = FALSE) {
  shuffled <- if (fixed) order(scrambled(length(positive))) else sample.int(length(positive))
  fold <- integer(length(positive))
  fold[shuffled[order(positive[shuffled])]] <- rep_len(seq_len(folds), length(positive))
  fold
}

# Fixed numbers in [0, 1) that follow no pattern in the rows: a quadratic Weyl sequence.
scrambled <- function(rows) {
  fraction <- function(x) x - floor(x)
  fraction(fraction(seq_len(rows) * sqrt(2)) * seq_len(rows))
}

# The input with each row's `fold`. A row that stands for many is split among the folds as those
# rows would be, so the result may have more rows. With `fixed_folds`, no random number is drawn.
with_folds <- function(input, folds) {
  positive <- is_positive(input)
  fixed <- isTRUE(input$fixed_folds)
  if (is.null(input$counts)) {
    return(replace(input, "fold", list(stratified_folds(positive, folds, fixed))))
  }
  shares <- matrix(0, input$rows, folds)
  for (rows in split(seq_len(input$rows), positive)) {
    shares[rows, ] <- (if (fixed) deal_in_turn else deal_counts)(input$counts[rows], folds)
  }
  used <- which(shares > 0)
  input <- keep_rows(input, row(shares)[used])
  input$counts <- shares[used]
  input$fold <- col(shares)[used]
  input
}

# Clusters are dealt out whole, in the order of their positives and then of their rows.
with_cv_folds <- function(input, folds) {
  if (is.null(input$extra[["cluster"]])) return(with_folds(input, folds))
  cluster <- group_codes(input$extra$cluster, "cluster")$code
  rows <- input$counts %||% rep(1, input$rows)
  sizes <- rowsum(cbind(rows * is_positive(input), rows), cluster)
  if (nrow(sizes) < folds) {
    abort("`folds` is ", folds, ", but there are only ", counted(nrow(sizes), "cluster"),
          ". Lower it.")
  }
  place <- order(order(sizes[, 1], sizes[, 2], sample.int(nrow(sizes))))
  replace(input, "fold", list((place[cluster] - 1L) %% folds + 1L))
}

# A matrix of counts with a column a fold. A large class is even enough by chance.
deal_counts <- function(counts, folds) {
  if (sum(counts) <= 1e5) {
    row <- rep(seq_along(counts), counts)
    fold <- stratified_folds(logical(length(row)), folds)
    return(tabulate(row + length(counts) * (fold - 1), length(counts) * folds))
  }
  shares <- matrix(0, length(counts), folds)
  for (k in seq_len(folds)) {
    shares[, k] <- rbinom(length(counts), counts, 1 / (folds - k + 1))
    counts <- counts - shares[, k]
  }
  shares
}

deal_in_turn <- function(counts, folds) {
  dealt <- outer(c(0, cumsum(counts)), folds - seq_len(folds), "+") %/% folds
  diff(dealt)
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
