# Each column's part in the score of a boosted, linear or tree model: see rule_terms().
#
# A boosted or linear model's `baseline` sums up the rows that the parts are measured from: the
# `means` of a linear rule's parts, and the `covers`, or weights, of the leaves. Models of format 1
# have none, and take it from their typical values.

training_baseline <- function(linear, trees, input) {
  rows <- spread_rows(input$rows, clamped(2e5 %/% length(input$x), 200, 5000))
  baseline_of(linear, trees, take(input$x, rows), case_weights(input)[rows])
}

# No leaf's cover is 0, since a new row may reach it.
baseline_of <- function(linear, trees, columns, weights = NULL) {
  weights <- weights %||% rep(1, length(columns[[1]]))
  weights <- weights / sum(weights)
  covers <- if (!is.null(trees)) boost_sums(trees, columns, "covers", 1L, weights = weights)
  list(means = drop(weights %*% linear_parts(linear, columns)),
       covers = as.integer(1e6 * covers) + 1L)
}

stored_baseline <- function(fit, linear, trees = NULL) {
  baseline <- fit[["baseline"]] %||% baseline_of(linear, trees, typical_rows(fit))
  sound <- is.list(baseline) && is.double(baseline$means) &&
    identical(is.finite(baseline$means), !logical(length(fit$encoder$names)))
  if (!sound) abort("The model is damaged in its baseline. Fit it again from the data.")
  baseline
}

# Shapley values against a row at the centre, which share a product evenly among its columns.
linear_parts <- function(rule, columns) {
  parts <- matrix(0, length(columns[[1]]), length(columns))
  factor_values <- function(j) if (j < 0) is.na(columns[[-j]]) else standardised(rule, columns, j)
  for (term in which(rule$slopes != 0)) {
    factors <- rule$factors[rule$factors[, term] != 0, term]
    owners <- unique(abs(factors))
    value <- rule$slopes[term] / length(owners) * Reduce(`*`, lapply(factors, factor_values))
    parts[, owners] <- parts[, owners] + value
  }
  for (j in which(lengths(rule$effects) > 0)) {
    parts[, j] <- rule$effects[[j]][replace(columns[[j]] + 2L, is.na(columns[[j]]), 1L)]
  }
  parts
}

centred_parts <- function(rule, columns, means) {
  parts <- linear_parts(rule, columns)
  structure(parts - rep(means, each = nrow(parts)), constant = rule$intercept + sum(means))
}

#' @export
rule_terms.rocrank_linear <- function(fit, columns, threads) {
  centred_parts(fit$rule, columns, stored_baseline(fit, fit$rule)$means)
}

#' @export
rule_terms.rocrank_boost <- function(fit, columns, threads) {
  rule <- fit$rule
  baseline <- stored_baseline(fit, rule$start, rule)
  terms <- centred_parts(rule$start, columns, baseline$means) +
    boost_sums(rule, columns, "terms", threads, covers = baseline$covers)
  tree <- rep(seq_along(rule$sizes), rule$sizes + 1)
  sums <- rowsum(cbind(rule$values, 1) * baseline$covers, tree)
  structure(terms, constant = attr(terms, "constant") + sum(sums[, 1] / sums[, 2]))
}

#' @export
rule_terms.rocrank_tree <- function(fit, columns, threads) {
  rule <- fit$rule
  rule$share <- pmax(rule$share, 1e-100)
  terms <- tree_scores(rule, columns, threads, terms = TRUE)
  structure(matrix(terms, ncol = length(columns)), constant = rule$score[1])
}
