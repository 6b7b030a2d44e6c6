# Adjustment for covariates. Rows that are alike in them form small blocks, and the samples are
# compared and permuted only inside those.

most_matched_values <- 10

# Categories, and numbers with few values, must be equal inside a block. Other numbers must be near.
with_covariates <- function(pool) {
  covariates <- pool$adjust
  unit <- pool$subject %||% seq_along(pool$group)
  if (!is.null(pool$subject) && !is_nested(unit, group_codes(covariates, "adjust")$code)) {
    abort("A covariate in `adjust` varies inside a cluster, or in time. Clusters and runs of a ",
          "time series are permuted whole, so give each one a single value, such as its mean.")
  }
  leads <- !duplicated(unit)
  covariates <- take(covariates, leads)
  exact <- vapply(covariates, function(x) {
    predictor_type(x, "adjust") == "category" || length(unique(x)) <= most_matched_values
  }, NA)
  cell <- group_codes(c(list(pool$block[leads] %||% integer(sum(leads))), covariates[exact]),
                      "adjust")$code
  if (!all(exact)) {
    ranks <- do.call(cbind, lapply(covariates[!exact], function(x) rank(encode_number(x, ""))))
    scores <- qnorm(ranks / (nrow(ranks) + 1))
    size <- max(2 * length(pool$samples), nrow(scores)^(1 / 3) * 0.75)
    # Blocks cannot be narrow in many covariates at once. It is enough that they are narrow in the
    # propensity score (Rosenbaum 1984), so that is halved most often.
    if (ncol(scores) > 1) {
      stretch <- 2 * sqrt(nrow(scores) / size)
      scores <- cbind(scores, stretch * propensity_scores(scores, pool$group[leads], cell))
    }
    cell <- halved_cells(scores, cell, size)
  }
  replace(pool, "block", list(cell[match(unit, unit[leads])]))
}

# Each sample's regression on a quadratic in the covariates, inside the cells, in standard units.
propensity_scores <- function(scores, group, cell) {
  centred <- function(m) m - (rowsum(m, cell) / tabulate(cell))[cell, , drop = FALSE]
  pairs <- if (10 * ncol(scores)^2 <= nrow(scores)) combn(ncol(scores), 2) else matrix(0, 2, 0)
  basis <- cbind(scores, scores^2, scores[, pairs[1, ]] * scores[, pairs[2, ]])
  members <- outer(group, seq_len(max(group) - 1), `==`) + 0
  fitted <- qr.fitted(qr(centred(basis)), centred(members))
  fitted / max(sqrt(mean(fitted^2)), 1e-9)
}

# A k-d tree: each cell is halved along its widest axis, while both halves keep `size` rows.
halved_cells <- function(points, cell, size) {
  repeat {
    rows <- tabulate(cell)
    if (max(rows) < 2 * size) return(cell)
    spread <- rowsum(points^2, cell) - rowsum(points, cell)^2 / rows
    value <- points[cbind(seq_along(cell), max.col(spread, "first")[cell])]
    place <- replace(cell, order(cell, value, runif(length(cell))), sequence(rows))
    cell <- code_pairs(cell, 1 + (rows[cell] >= 2 * size & place > rows[cell] / 2))
  }
}
