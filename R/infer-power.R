#' Sample size and power for a study of the AUC
#'
#' Gives the one of `n`, `auc` and `power` that is left `NULL`, for the test of one score against a
#' fixed value or against a second score.
#'
#' The model is binormal: some increasing function of the score is normal in each class, and the
#' positives' standard deviation is `sd_ratio` times the negatives'. The AUC's variance is the exact
#' one of that model. The test is the default one of [auc_test()], and the estimate is taken to be
#' normal, for one score on the logit scale. Ties are not modelled, so for a rating give the AUC
#' that its few levels reach. With under about 25 rows in a class, or an AUC above 0.95, take the
#' answer as a rough guide.
#'
#' @param n `NULL`, or a number: the positives.
#' @param auc `NULL`, or a number between 0 and 1: the true AUC of the score.
#' @param power `NULL`, or a number between `sig.level` and 1.
#' @param null A number between 0 and 1: the AUC under the null hypothesis, or with `correlation`
#'   the true AUC of the second score.
#' @param ratio A number: the negatives for each positive.
#' @param sig.level A number between 0 and 1.
#' @param alternative A string: `"two.sided"`, or `"one.sided"` toward the side that `auc` is on.
#' @param sd_ratio A number: the positives' standard deviation over the negatives'.
#' @param correlation `NULL` for one score. To compare two, a number above -1 and below 1: their
#'   correlation within each class, on the normal scale. 0 also serves for two separate groups, each
#'   of the size given.
#' @return A list of class `power.htest`, with the arguments and `negatives`. A sample size is the
#'   least whole `n` that reaches the power. A solved `auc` is the one above `null`.
#'   `as.data.frame()`, `summary()` and `tidy()` give them as one row.
#' @examples
#' # Positives needed to show that an AUC of 0.85 is above 0.75, with two negatives for each
#' auc_power(auc = 0.85, null = 0.75, power = 0.8, ratio = 2)
#'
#' # The power to tell two correlated markers apart
#' auc_power(n = 60, auc = 0.85, null = 0.75, correlation = 0.5)
#' @export
auc_power <- function(n = NULL, auc = NULL, power = NULL, null = 0.5, ratio = 1, sig.level = 0.05,
                      alternative = c("two.sided", "one.sided"), sd_ratio = 1, correlation = NULL) {
  if (is.null(n) + is.null(auc) + is.null(power) != 1) {
    abort("Give two of `n`, `auc` and `power`, and leave the third NULL.")
  }
  paired <- !is.null(correlation)
  design <- list(
    null = check_number(null, "null", 0, 1, open = TRUE),
    ratio = check_number(ratio, "ratio", 1e-6, 1e6),
    sd_ratio = check_number(sd_ratio, "sd_ratio", 0.01, 100),
    correlation = if (paired) check_number(correlation, "correlation", -1, 1, open = TRUE),
    sig.level = check_conf_level(sig.level, "sig.level"),
    alternative = check_choice(alternative, c("two.sided", "one.sided"), "alternative")
  )
  if (!is.null(n)) n <- check_number(n, "n", least_positives(design), most_positives)
  if (!is.null(auc)) auc <- check_number(auc, "auc", 0, 1, open = TRUE)
  if (!is.null(power)) power <- check_number(power, "power", design$sig.level, 1, open = TRUE)
  n <- n %||% needed_positives(auc, power, design)
  auc <- auc %||% detectable_auc(n, power, design)
  result <- c(
    list(n = n, negatives = ceiling(n * design$ratio - 1e-9), auc = auc),
    design[c("null", "sd_ratio", if (paired) "correlation", "sig.level")],
    list(power = model_power(n, auc, design), alternative = design$alternative,
         note = paste0("n counts the positives", if (paired) "; null is the second score's AUC"),
         method = paste("Binormal power calculation for", if (paired) "two AUCs" else "one AUC"))
  )
  structure(result, class = c("rocrank_power", "power.htest"))
}

#' @export
as.data.frame.rocrank_power <- function(x, row.names = NULL, optional = FALSE, ...) {
  as.data.frame(unclass(x)[setdiff(names(x), c("note", "method"))], row.names = row.names)
}

#' @export
summary.rocrank_power <- function(object, ...) {
  check_no_dots(...)
  as.data.frame(object)
}

#' @exportS3Method generics::tidy
tidy.rocrank_power <- function(x, ...) as.data.frame(x)

most_positives <- 1e12

least_positives <- function(design) ceiling(max(2, 2 / design$ratio))

# The covariance of Z1 < a and Z2 < b for standard normals with correlation `rho`: the integral of
# their density over the correlation, here with rho = sin(angle), by Simpson's rule.
orthant_covariance <- function(a, b, rho) {
  angle <- asin(rho) * 0:64 / 64
  density <- exp(-tcrossprod((a - b)^2, 0.5 / cos(angle)^2) -
                   tcrossprod(a * b, 1 / (1 + sin(angle))))
  drop(density %*% c(1, rep_len(c(4, 2), 63), 1)) * asin(rho) / (384 * pi)
}

# The covariance of two empirical AUCs, in three parts: pairs of pairs share a positive, a negative,
# or `both`. DeLong's estimate counts the last part twice.
binormal_covariance <- function(first, second, correlation, n, design, both = 1) {
  m <- n * design$ratio
  own <- design$sd_ratio^2 / (1 + design$sd_ratio^2)
  part <- function(share) orthant_covariance(qnorm(first), qnorm(second), correlation * share)
  ((m - 1) * part(own) + (n - 1) * part(1 - own) + both * part(1)) / (n * m)
}

binormal_variance <- function(auc, ...) binormal_covariance(auc, auc, 1, ...)

# Satterthwaite's degrees of freedom for two classes that vary alike.
planned_df <- function(size) sum(1 / size)^2 / sum(1 / size^2 / pmax.int(size - 1, 1))

# The logit of the estimate from which auc_test() rejects, on one `side` of the null. Its standard
# error depends on that estimate, so the test is tried at distances from 6 down to a small part of
# the standard error at the null. It is infinite if no estimate is far enough.
critical_logit <- function(side, tail, n, design) {
  size <- n * c(1, design$ratio)
  distance <- 6 * (0.02 / sqrt(min(size)))^(31:0 / 31)
  auc <- plogis(qlogis(design$null) + side * distance)
  x <- given_estimates(auc, diag(binormal_variance(auc, n, design, both = 2)), planned_df(size),
                       "area", size = min(size))
  x$rows[] <- sum(size)
  excess <- c(0, side * as_proportions(x, null = design$null)$deviate) + qnorm(min(tail, 0.499))
  far <- match(TRUE, excess > 0)
  if (is.na(far)) return(side * Inf)
  near <- max(1, far - 3):far
  qlogis(design$null) + side * spline(excess[near], c(0, distance)[near], xout = 0)$y
}

model_power <- function(n, auc, design) {
  sides <- if (design$alternative == "two.sided") c(-1, 1) else if (auc < design$null) -1 else 1
  tail <- design$sig.level / length(sides)
  variance <- binormal_variance(auc, n, design)
  if (is.null(design$correlation)) {
    critical <- vapply(sides, critical_logit, 0, tail, n, design)
    return(sum(pnorm(sides * (qlogis(auc) - critical) * auc * (1 - auc) / sqrt(variance))))
  }
  variance <- variance + binormal_variance(design$null, n, design) -
    2 * binormal_covariance(auc, design$null, design$correlation, n, design)
  critical <- -qt(tail, planned_df(n * c(1, design$ratio)))
  sum(pnorm(sides * (auc - design$null) / sqrt(variance) - critical))
}

needed_positives <- function(auc, power, design) {
  low <- least_positives(design) - 1
  high <- most_positives
  if (model_power(high, auc, design) < power) {
    abort("`auc` is too near `null` for any study to reach that `power`. Set them further apart.")
  }
  while (high - low > 1) {
    middle <- ceiling(sqrt(low * high) - 0.5)
    middle <- min(max(middle, low + 1), high - 1)
    if (model_power(middle, auc, design) >= power) high <- middle else low <- middle
  }
  high
}

detectable_auc <- function(n, power, design) {
  grid <- design$null + (1 - design$null) * 0:99 / 100
  shortfall <- function(auc) model_power(n, auc, design) - power
  enough <- Position(function(auc) shortfall(auc) >= 0, grid)
  if (is.na(enough)) abort("No AUC reaches that `power` with so few rows. Raise `n`.")
  uniroot(shortfall, grid[enough - 1:0], tol = 1e-12)$root
}
