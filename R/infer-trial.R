# The AUC of a trial's two arms, in blocks and adjusted for baseline covariates.

# One estimate for each of the input's scores.
trial_estimates <- function(input) {
  if (length(input$extra) == 0) return(plain_estimates(input))
  measure <- if (is.null(input$extra[["adjust"]])) auc_estimate else koch_estimate
  estimate_each(c(input, list(single = FALSE)), measure, paired = FALSE)
}

# Randomisation makes the arms' true difference in each covariate's mean 0. So the AUC loses its
# regression on the differences seen, which is chance imbalance (Koch and others 1998).
koch_estimate <- function(rows) {
  covariates <- covariate_matrix(rows$extra$adjust)
  rows$extra$adjust <- NULL
  block <- rows$extra$block <- rows$extra[["block"]] %||% rep(1L, rows$rows)
  pairs <- block_pairs(rows, tally_rows(rows, placed = TRUE)$place)
  design <- replace(design_of(rows, classes = 2L), "weights", list(pairs$weights))
  held <- pair_rows_held(block, design$cluster)
  mass <- case_weights(design)
  # As a placement does, a row's `gap` compares it with the other arm of its block. The
  # factor gives a block the weight n m / N, as in a stratified difference of means.
  sign <- 3 - 2 * design$class
  factor <- 1 + 1 / sum_by_code(rows$counts %||% rep(1, rows$rows), block)[block]
  cell <- 2 * block - design$class + 1
  gaps <- apply(covariates, 2, function(x) {
    means <- sum_by_code(mass * x, cell, 2 * max(block)) / sum_by_code(mass, cell, 2 * max(block))
    replace(factor * sign * (x - means[cell - sign]), mass == 0, 0)
  })
  values <- cbind(replace(pairs$placement, mass == 0, 0), gaps)
  estimates <- c(crossprod(mass * (sign > 0), values)) / sum(mass[sign > 0])
  influence <- sweep(values, 2, estimates) / held
  x <- new_estimates(estimates, influence, design, "real")
  covariance <- covariance_of(x)
  free <- x$design_df[1]
  if (anyNA(covariance) || free < 2 * ncol(gaps) + 2) {
    abort("There are too few rows in the arms for the covariates of `adjust`. Use fewer.")
  }
  slopes <- qr.coef(qr(covariance[-1, -1]), covariance[-1, 1])
  contrast <- c(1, -replace(slopes, is.na(slopes), 0))
  x <- new_estimates(clamped(sum(contrast * estimates), 0, 1), drop(influence %*% contrast), design)
  # As in an analysis of covariance, each slope makes the residuals smaller and the error greater.
  x$corrected <- x$corrected * (free / (free - sum(!is.na(slopes))))^2
  x
}
