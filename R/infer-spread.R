# A "fit" is an AUC or a W with what its uncertainty needs. Pairs of numbers are for the positives
# and the negatives.
# * estimate, variance, and `parts`: each class's own share of the variance.
# * rows; `units`: the rows or clusters in each class; `size`: their effective number, after
#   weights.
# * range: see w_range(). `reach`: how far one row's influence can vary, as a share of that range.
# * tally; and where the rows are given, `terms`, whose cross-products are covariances.

class_sums <- function(tally) {
  rows <- c(sum(positive_rows(tally)), sum(negative_rows(tally)))
  if (is.null(tally$weighted)) return(list(rows = rows, weight = rows, size = rows))
  weight <- c(sum(tally$positives), sum(tally$negatives))
  squares <- c(sum(tally$weighted$positive_squares), sum(tally$weighted$negative_squares))
  list(rows = rows, weight = weight, size = pmin.int(rows, effective_size(weight, squares)))
}

check_sampled <- function(tally) {
  is_whole <- function(rows) all(rows == trunc(rows))
  if (!is_whole(positive_rows(tally)) || !is_whole(negative_rows(tally))) {
    abort("The curve has fractions of rows, as that of optimal_roc() has, so it is no sample. An ",
          "interval or a test needs observed labels.")
  }
  tally
}

bessel <- function(units) units / pmax.int(units - 1, 1)

# `input` has the rows of a tally that was made with `blocks`.
fit_tally <- function(tally, phi = phi_mww(), share = positive_share(tally), input = NULL) {
  sums <- class_sums(tally)
  fit <- list(estimate = NA_real_, variance = NA_real_, parts = c(NA_real_, NA_real_),
              rows = sums$rows, units = sums$rows, size = sums$size, range = c(0, 0.5, 1),
              reach = 1, tally = tally)
  if (min(sums$rows) == 0) return(fit)
  influence <- if (!is_auc(phi)) w_influence(at_share(tally, share), phi)
  if (!is_auc(phi)) {
    fit$range <- w_range(phi, share, sums$rows)
    spans <- c(diff(range(influence$positive)), diff(range(influence$negative)))
    fit$reach <- pmax.int(spans / width_of(fit$range), 1)
  }
  spread <- .Call(C_spread, list(
    tally = tally, influence = influence, block = if (!is.null(input)) tally$block,
    bits = input$bits, factor = sqrt(bessel(sums$rows)) / sums$weight
  ))
  fit$estimate <- spread$estimate
  fit$parts <- spread$squares * bessel(sums$rows)
  fit$variance <- sum(fit$parts)
  if (!is.null(input)) fit <- with_terms(fit, spread$terms, input)
  settle_variance(fit)
}

# Rounding leaves a trace where the variance is 0. One unit in a class says nothing of its spread.
settle_variance <- function(fit) {
  if (fit$variance < (1e-14 * max(abs(fit$range)))^2 / min(fit$size)) fit$variance <- 0
  if (min(fit$units) < 2) fit$variance <- NA_real_
  fit
}

with_terms <- function(fit, terms, input) {
  if (!is.null(input$extra[["cluster"]])) return(with_cluster_terms(fit, terms, input))
  if (!is.null(input$weights)) terms <- terms * input$weights
  fit$terms <- if (is.null(input$counts)) terms else terms * sqrt(input$counts)
  fit
}

# Obuchowski's variance: each cluster's terms are summed before they are squared. `clusters` says
# which clusters the terms belong to, and `cluster_size` is their effective number. Each class is
# `worth` a number of independent rows that lies between its clusters and its rows.
with_cluster_terms <- function(fit, terms, input) {
  positive <- is_positive(input)
  mass <- cbind(positive, !positive, deparse.level = 0) * (case_weights(input) %||% 1)
  sums <- unname(rowsum(cbind(mass, mass * terms), input$extra$cluster, reorder = FALSE))
  weight <- sums[, 1:2, drop = FALSE]
  fit$units <- colSums(weight > 0)
  by_rows <- fit[c("size", "parts")]
  fit$size <- pmin.int(fit$units, effective_size(colSums(weight), colSums(weight^2)))
  shares <- weight %*% (fit$size / colSums(weight))
  fit$cluster_size <- effective_size(sum(shares), sum(shares^2))
  sums <- sums[, 3:4, drop = FALSE] %*% diag(sqrt(bessel(fit$units) / bessel(fit$rows)))
  fit$parts <- colSums(sums^2)
  efficiency <- ifelse(fit$parts > 1e-28, pmin.int(by_rows$parts / fit$parts, 1), 0)
  fit$worth <- pmax.int(fit$size, efficiency * by_rows$size)
  fit$terms <- rowSums(sums)
  fit$variance <- sum(fit$terms^2)
  fit$clusters <- unique(input$extra$cluster)
  fit
}

fit_values <- function(fits, name) vapply(fits, function(fit) fit[[name]], 0)

# The covariances of estimates on the same rows, or each on some of so many `clusters`.
terms_covariance <- function(fits, clusters = NULL) {
  terms <- lapply(fits, function(fit) {
    if (is.null(clusters)) fit$terms else replace(numeric(clusters), fit$clusters, fit$terms %||% 0)
  })
  crossprod(do.call(cbind, terms))
}

warn_unmeasured <- function(fits, names) {
  absent <- is.na(fit_values(fits, "estimate"))
  single <- is.na(fit_values(fits, "variance")) & !absent
  if (any(absent)) {
    warn("There is one class only in ", listed(names[absent]), ", so the estimate there is NA.")
  }
  if (any(single)) {
    unit <- if (is.null(fits[single][[1]]$clusters)) "row" else "cluster"
    warn("A class has one ", unit, " only in ", listed(names[single]), ", so the interval is NA. ",
         "Each class needs at least two.")
  }
}
