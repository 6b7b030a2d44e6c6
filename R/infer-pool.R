# What mice::pool() asks of a result. It calls tidy(effects = "fixed") for the terms to pool, and
# glance() for their degrees of freedom.

asks_for_terms <- function(..., effects = NULL) identical(effects, "fixed")

# A row for each difference, if the result has those, and else for each estimate.
term_table <- function(x) {
  pairs <- if (is.data.frame(x)) x else x[["pairs"]]
  if (is.null(pairs[["difference"]])) {
    return(new_table(list(term = names(coef(x)), estimate = unname(coef(x)),
                          std.error = sqrt(diag(vcov(x), names = FALSE)))))
  }
  keys <- c(pairs)[intersect(c("measure", "rate", "threshold", "horizon"), names(pairs))]
  term <- do.call(paste, c(unname(keys), list(paste(pairs$first, "-", pairs$second)), sep = ", "))
  new_table(list(term = term, estimate = pairs$difference, std.error = pairs$std.error))
}

#' @exportS3Method generics::glance
glance.rocrank_estimates <- function(x, ...) {
  if (inherits(x, "rocrank_w_test")) {
    x <- with_estimates(list(), trial_estimates(replace(x$source$input, "x", list(x$scores))))
  }
  kept <- attr(x, "estimates")
  x <- if (!is.null(kept)) kept[["compared"]] %||% estimates_of(x, "x")
  new_table(list(nobs = max(x$rows %||% NA), df.residual = min(x$design_df, 1e6, na.rm = TRUE)))
}

#' @exportS3Method generics::glance
glance.rocrank_measures <- glance.rocrank_estimates

#' @exportS3Method generics::glance
glance.rocrank_w_test <- glance.rocrank_estimates
