# A marker adjusted for covariates (Janes and Pepe 2009). It is regressed on them among the
# negatives, and every row is then ranked by its residual.

# The columns of `adjust` as numbers, with an indicator for each category but the first.
covariate_matrix <- function(columns) {
  columns <- lapply(if (is.list(columns)) columns else list(columns), function(column) {
    if (!is.factor(column) && !is.character(column)) return(as.double(column))
    code <- match(column, unique(column))
    if (max(code) > 200) abort("A column of `adjust` has over 200 categories. Make it `block`.")
    outer(code, seq_len(max(code))[-1], "==")
  })
  x <- do.call(cbind, unname(columns))
  if (!all(is.finite(x))) abort("`adjust` has infinite values. Drop those rows, or transform it.")
  x - rep(colMeans(x), each = nrow(x))
}

# The tally of the residuals. Its sample has the `adjustment`: each row's `influence` on the fit,
# in uncorrelated directions and in standard errors; and for each direction, the rows whose places
# it would take if the fit were two standard errors `higher` or `lower`. The fit draws the
# negatives' residuals in and spreads the positives', and `true` has their places without that.
adjusted_tally <- function(input, j, placed) {
  input <- complete_score(input, j)
  if (!score_type(input$x) %in% c("double", "integer", "logical") || !all(is.finite(input$x))) {
    abort("`adjust` needs scores that are finite numbers. For others, compare within a `block`.")
  }
  if (!is.null(input$extra[["block"]])) {
    abort("Give `adjust` or `block`, not both. Centres can go into `adjust` as a factor.")
  }
  x <- cbind(1, covariate_matrix(input$extra$adjust))
  input$extra$adjust <- NULL
  negative <- !is_positive(input)
  if (all(negative) || !any(negative)) return(tally_rows(input, 1, placed))
  weight <- negative * (input$weights %||% 1)
  counts <- input$counts %||% 1
  fit <- lm.wfit(x, as.double(input$x), weight * counts)
  kept <- fit$qr$pivot[seq_len(fit$rank)]
  if (fit$rank < qr(x)$rank || sum(negative * counts) < 2 * fit$rank) {
    abort("The negatives are too few to model the score on `adjust`, or lack a category that the ",
          "positives have. Use fewer covariates, or merge categories.")
  }
  x <- x[, kept, drop = FALSE]
  # Rounding must not break the ties of rows that are alike but for a covariate with no effect.
  unit <- 1e-12 * max(abs(input$x), 1e-300)
  input$x <- round((input$x - drop(x %*% fit$coefficients[kept])) / unit) * unit
  # In an orthonormal basis, the directions do not depend on how the covariates were coded.
  x <- x %*% backsolve(fit$qr$qr, diag(fit$rank), fit$rank)
  pull <- x * weight * input$x / sqrt(pmax(1 - weight * rowSums(x^2), 0.25))
  axes <- eigen(crossprod(pull * sqrt(counts)), symmetric = TRUE)
  varies <- axes$values > 1e-14 * axes$values[1]
  directions <- axes$vectors[, varies, drop = FALSE]
  errors <- rep(sqrt(axes$values[varies]), each = input$rows)
  ranked <- order(input$x)
  edges <- input$x[ranked][-1] - diff(input$x[ranked]) / 2
  places <- function(residuals) ranked[findInterval(residuals, edges) + 1]
  moved <- function(by) places(input$x - by * errors * x %*% directions)
  leverage <- min((fit$rank - 1) * sum(weight^2 * counts) / sum(weight * counts)^2, 0.5)
  spread <- sqrt(1 + ifelse(negative, -leverage, leverage))
  centres <- weighted.mean(input$x, (case_weights(input) %||% 1) * !negative) * !negative
  tally <- tally_rows(replace(input, "tracked", TRUE), 1, placed)
  tally$sample$adjustment <- list(influence = pull %*% directions / errors, higher = moved(2),
                                  lower = moved(-2),
                                  true = places(centres + (input$x - centres) / spread))
  tally
}

# What each row adds to some estimates' errors through the fit. To first order, an estimate moves as
# the mean influence of the moved rows does. `influence` has a row for each `cell`, and is 0 outside
# those that the estimates are `among`. The attribute `bias` is what the overfitting adds to each.
adjustment_influence <- function(design, influence, cell, among = NULL) {
  adjustment <- design$adjustment
  weights <- design$weights %||% rep(1, design$rows)
  counts <- design$counts %||% 1
  totals <- sum_by_code(weights * counts * (among[cell] %||% 1), design$class %||% 1L + 0L * cell)
  share <- weights * counts / totals[design$class %||% 1L]
  influence <- as.matrix(influence) * (among %||% 1)
  moved <- function(rows, k) {
    rows <- rows[(k - 1) * design$rows + seq_len(design$rows)]
    crossprod(share, influence[cell - design$place + design$place[rows], , drop = FALSE])
  }
  slopes <- vapply(seq_len(ncol(adjustment$influence)), function(k) {
    c(moved(adjustment$higher, k) - moved(adjustment$lower, k)) / 4
  }, numeric(ncol(influence)))
  structure(tcrossprod(adjustment$influence, matrix(slopes, ncol(influence))),
            bias = -c(moved(adjustment$true, 1)))
}
