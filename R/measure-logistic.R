# The one logistic regression, of each row's weight of `positives` and of `negatives` on an
# intercept and the columns of `x`, which may be NULL. `ridge` has the precision of a normal prior
# on each coefficient, the intercept first. The result has the `coefficients`, each row's `fitted`
# probability, and whether it `converged`; if so, `covariance` is the inverse of the information.
logistic_fit <- function(x, positives, negatives, offset = NULL, ridge = 0, start = NULL) {
  width <- 1 + length(x) / length(positives)
  fit <- .Call(C_logistic, list(
    x = if (is.double(x)) x else as.double(x), positives = as.double(positives),
    negatives = as.double(negatives), offset = offset,
    ridge = rep_len(as.double(ridge), width), start = start %||% double(width)
  ))
  if (fit$converged) fit$covariance <- chol2inv(t(matrix(fit$factor, width)))
  fit
}
