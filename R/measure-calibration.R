# How well a tally's scores serve as probabilities: the measures, and their influence values.

# The last tie of each run that the convex hull pools.
hull_ends <- function(tally) .Call(C_hull_ends, list(tally = tally))

# The isotonic fit of the label at each distinct score. It is the hull's slope, as a probability.
isotonic_rates <- function(tally, ends = hull_ends(tally)) {
  positives <- run_sums(tally$positives, ends)
  rep.int(positives / (positives + run_sums(tally$negatives, ends)), diff(c(0, ends)))
}

calibration_fit <- function(tally) calibration_model(tally)$values

most_exact_ties <- 4096

# The measures' `values`, and the fits that their influence needs. For a long tally those are the
# fits of a `tally` that pools probabilities within 0.004 of a logit, which changes a variance by a
# millionth. They are also so good a start that the exact fits take one step.
calibration_model <- function(tally) {
  tally$score <- as.double(tally$score)
  logit <- qlogis(tally$score)
  knots <- unique(tally_quantiles(tally, logit, 0:3 / 3))
  if (length(logit) <= most_exact_ties) return(calibration_fits(tally, logit, knots))
  edges <- c(seq(-max(knots), -min(knots), by = 1 / 256), -min(knots), Inf)
  ends <- setdiff(c(logit[1] == Inf, findInterval(edges, -logit)), 0)
  coarse <- pool_ties(tally, ends)
  coarse$score <- run_sums(tally$score * (tally$positives + tally$negatives), ends) /
    (coarse$positives + coarse$negatives)
  model <- calibration_fits(coarse, qlogis(coarse$score), knots)
  replace(model, "values", calibration_fits(tally, logit, model$knots, model)["values"])
}

# As quantile() of the rows' finite `values`, of which the tally has one for each score.
tally_quantiles <- function(tally, values, at) {
  .Call(C_tally_quantiles, list(tally = tally, values = values, at = at))
}

# The columns of a natural cubic spline. Two knots give a straight line, and one gives no column.
spline_basis <- function(x, knots) .Call(C_spline_basis, list(x = x, knots = knots))

# The label is regressed on the logit: as an `offset`, on a `line`, and on a `smooth` curve. A
# probability of 0 or 1 has no logit. If it is right it adds nothing to the likelihood, and if it is
# wrong no intercept or slope can mend it. The curve has such rows' own rate.
calibration_fits <- function(tally, logit, knots, start = NULL) {
  prob <- tally$score
  weight <- tally$positives + tally$negatives
  certain <- Filter(function(k) is.infinite(logit[k]), unique(c(1, length(logit))))
  open <- function(x) if (length(certain) > 0) replace(x, certain, 0) else x
  centre <- c(knots, 0)[1]
  logit <- open(logit)
  fit <- function(name, x, offset = NULL) {
    logistic_fit(x, open(tally$positives), open(tally$negatives), offset,
                 start = if (isTRUE(start[[name]]$converged)) start[[name]]$coefficients)
  }
  model <- list(tally = tally, certain = certain, logit = logit, centre = centre, knots = knots,
                offset = fit("offset", NULL, logit), line = fit("line", logit - centre),
                smooth = fit("smooth", spline_basis(logit, knots)))
  # Where a spline would separate the classes, the curve is straight, or else flat.
  while (!model$smooth$converged && length(model$knots) > 1) {
    model$knots <- if (length(model$knots) > 2) range(knots) else knots[1]
    model$smooth <- fit("none", spline_basis(logit, model$knots))
  }
  model$curve <- model$smooth$fitted
  for (k in certain) model$curve[k] <- tally$positives[k] / weight[k]
  model$contradicted <- any(model$curve[certain] != prob[certain])
  total <- sum(weight)
  mean_of <- function(x, weights = weight) sum(weights * x) / total
  rate <- sum(tally$positives) / total
  errors <- abs(model$curve - prob)
  brier <- mean_of((1 - prob)^2, tally$positives) + mean_of(prob^2, tally$negatives)
  steps <- lapply(list(tally$positives, weight), run_sums, hull_ends(tally))
  discrimination <- mean_of((steps[[1]] / steps[[2]] - rate)^2, steps[[2]])
  known <- function(fit, k) if (fit$converged && !model$contradicted) fit$coefficients[k] else NA
  model$values <- c(
    brier = brier, intercept = known(model$offset, 1), slope = known(model$line, 2),
    observed_expected = rate / mean_of(prob),
    miscalibration = max(brier + discrimination - rate * (1 - rate), 0),
    discrimination = discrimination, uncertainty = rate * (1 - rate),
    scaled_brier = if (rate %in% 0:1) NA else 1 - brier / (rate * (1 - rate)),
    ici = mean_of(errors), e90 = tally_quantiles(tally, errors, 0.9)
  )
  model
}

# The influence on a fit's coefficients of a positive at each score, and then of a negative. Each
# residual is enlarged by its row's leverage (HC3).
fit_influence <- function(model, fit, x) {
  x <- cbind(rep(1, length(model$logit)), x)
  if (!fit$converged) return(0 * rbind(x, x))
  tally <- model$tally
  weight <- tally$positives + tally$negatives
  pull <- x %*% fit$covariance
  pull[model$certain, ] <- 0
  leverage <- rowSums(pull * x) * fit$fitted * (1 - fit$fitted) * weight /
    (positive_rows(tally) + negative_rows(tally))
  rbind(pull, pull) * c(1 - fit$fitted, -fit$fitted) * sum(weight) / (1 - pmin.int(leverage, 0.75))
}

# The measures' `influence`, with rows as above; and the `noise` of the smooth curve, which is its
# standard error at each score.
calibration_influence <- function(model) {
  tally <- model$tally
  value <- as.list(model$values)
  prob <- tally$score
  y <- rep(1:0, each = length(prob))
  share <- c(tally$positives, tally$negatives) / sum(tally$positives, tally$negatives)
  tie_share <- share[y == 1] + share[y == 0]
  rate <- sum(share * y)
  basis <- cbind(rep(1, length(prob)), spline_basis(model$logit, model$knots))
  smooth <- fit_influence(model, model$smooth, basis[, -1])
  gradient <- basis * model$curve * (1 - model$curve) * !seq_along(prob) %in% model$certain
  errors <- abs(model$curve - prob)
  side <- 1 - 2 * (model$curve < prob)
  # How the curve moves a weighted mean of the errors.
  through_curve <- function(weights) {
    weights <- side * weights / sum(weights)
    own <- replace(0 * prob, model$certain, (weights / tie_share)[model$certain])
    smooth %*% crossprod(gradient, weights) + own * (y - model$curve)
  }
  around <- tally_quantiles(tally, errors, c(0.85, 0.95))
  near <- errors >= min(around[1], max(errors[errors <= value$e90])) & errors <= around[2]
  loss <- (y - prob)^2
  least <- (y - isotonic_rates(tally))^2
  spread <- (y - rate)^2
  influence <- cbind(
    loss, fit_influence(model, model$offset, NULL),
    fit_influence(model, model$line, model$logit - model$centre)[, 2],
    (y - value$observed_expected * prob) / sum(tie_share * prob),
    loss - least, spread - least, spread,
    ((1 - value$scaled_brier) * spread - loss) / value$uncertainty,
    errors + through_curve(tie_share),
    (errors > value$e90) * diff(around) / 0.1 + through_curve(tie_share * near)
  )
  influence <- influence - rep(crossprod(share, influence), each = length(y))
  influence[, !is.finite(model$values)] <- 0
  squares <- c(tally$weighted$positive_squares %||% tally$positives,
               tally$weighted$negative_squares %||% tally$negatives) /
    sum(tally$positives, tally$negatives)^2
  # A curve that overshoots hides its own noise, so that of a calibrated model is the least.
  null <- basis * prob * (1 - prob)
  inverse <- solve(crossprod(null * tie_share, basis) + diag(1e-12, ncol(basis)), tol = 0)
  variance <- pmax.int(rowSums(gradient %*% crossprod(smooth * sqrt(squares)) * gradient),
                       rowSums(null %*% inverse * null) * sum(squares), 0)
  list(influence = influence, squares = squares, noise = sqrt(variance), near = near,
       share = tie_share)
}
