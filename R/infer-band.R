#' A confidence band for a ROC curve
#'
#' A simultaneous band holds the whole true curve with the stated confidence, so any point may be
#' read from it, even one that was picked after looking. A pointwise band holds at each rate on its
#' own: use it for the sensitivity at a specificity that was fixed in advance, or the reverse.
#'
#' Each threshold has a likelihood-ratio region for its two rates, and the band is the union of
#' these regions. It assumes no shape for the curve, stays inside the unit square, and draws no
#' random numbers. A simultaneous band takes its critical value from the largest of the correlated
#' statistics at all thresholds. Sampling weights enter through each rate's effective size, and
#' clusters and censoring through the design effect along the curve.
#'
#' With tied scores the true curve is the broken line through the true corners, or their staircase
#' for a curve with strict ties. A band covers more often than its level says in small samples, and
#' where a class has only a few rows beyond the threshold.
#'
#' @inheritParams roc_hull
#' @param conf.level A number between 0 and 1.
#' @param simultaneous Logical: whether the band holds the whole curve at once.
#' @param fpr Numbers from 0 to 1: the false positive rates at which to give limits for the true
#'   positive rate. By default they run from 0 to 1 in steps of 0.001.
#' @param tpr Numbers from 0 to 1, in place of `fpr`: the true positive rates at which to give
#'   limits for the false positive rate.
#' @param specificity Numbers from 0 to 1, in place of `fpr`, which is 1 - `specificity`.
#' @return A data frame of class `rocrank_band` with `fpr`, the curve's `tpr` there, and its limits
#'   `conf.low` and `conf.high`; for several curves also `score`. Given `tpr`, the first two columns
#'   change places, and the limits are those of `fpr`.
#' @seealso [plot.rocrank_roc()], whose `band` draws it.
#' @examples
#' curve <- empirical_roc(am ~ mpg, mtcars)
#' plot(roc_band(curve))
#'
#' # The sensitivity at a specificity of 80%
#' roc_band(curve, simultaneous = FALSE, specificity = 0.8)
#' @export
roc_band <- function(roc, conf.level = 0.95, simultaneous = TRUE, fpr = NULL, tpr = NULL, ...,
                     specificity = NULL) {
  check_no_dots(...)
  curves <- curves_of(roc)
  conf.level <- check_conf_level(conf.level)
  simultaneous <- check_flag(simultaneous, "simultaneous")
  only_given(fpr = fpr, tpr = tpr, specificity = specificity)
  axis <- if (is.null(tpr)) "fpr" else "tpr"
  at <- check_rates(given_fpr(fpr, specificity) %||% tpr %||% (0:1000 / 1000), axis)
  finish_band(list(curves = curves, axis = axis, at = at, simultaneous = simultaneous,
                   finish = finish_band), conf.level)
}

finish_band <- function(x, conf.level) {
  table <- each_table(x$curves, function(curve) {
    if (x$axis == "fpr") return(new_table(band_at(curve, x$at, conf.level, x$simultaneous)))
    curve$tally <- mirror_tally(check_sampled(curve$tally))
    band <- band_at(curve, 1 - x$at, conf.level, x$simultaneous)
    new_table(list(tpr = x$at, fpr = 1 - band$tpr, conf.low = 1 - band$conf.high,
                   conf.high = 1 - band$conf.low))
  })
  with_estimates(with_heading(table, NULL, class = "rocrank_band"), x, conf.level)
}

# A band has a thousand rows by default, and an even spread of them gives its shape.
#' @export
print.rocrank_band <- function(x, ...) {
  shown <- if (nrow(x) > 50) round(seq(1, nrow(x), length.out = 21)) else seq_len(nrow(x))
  print(as.data.frame(x)[shown, , drop = FALSE], ...)
  print_more(nrow(x) - length(shown), "row", where = "as.data.frame()")
  invisible(x)
}

# src/core/infer/band.c explains the envelope.
band_at <- function(curve, at, conf.level, simultaneous) {
  staircase <- is_staircase(curve)
  check_squares(check_sampled(curve$tally))
  rates <- tally_rates(curve$tally)
  corners <- band_corners(rates)
  critical <- if (simultaneous) {
    simultaneous_quantile(curve$tally, rates, corners, staircase, conf.level)
  } else {
    normal_quantile(conf.level)
  }
  tpr <- height_at(rates$fpr, rates$tpr, at, staircase)
  c(list(fpr = at, tpr = tpr), .Call(C_band_limits, c(
    band_knots(curve$tally, rates, corners, staircase, band_effect(curve$tally, rates, critical)),
    list(staircase = staircase, critical = critical, fpr = at, tpr = tpr)
  )))
}

# The design effect across the curve, as a function of the share of rows passed: the square of the
# ratio of two intervals' widths, with and without the clusters and the censoring (Korn and Graubard
# 1998). It changes slowly, so a few cuts are enough.
band_effect <- function(tally, rates, critical) {
  if (is.null(tally[["sample"]])) return(function(passed) 1)
  passed <- (rates$fpr + rates$tpr) / 2
  cuts <- unique(pmax(findInterval(plogis(-2:2 * 1.2), passed) - 1, 1))
  around <- c(0, cuts, length(passed) - 1) + 1
  effects <- vapply(seq_along(cuts), function(k) {
    chord <- vapply(rates[c("fpr", "tpr")], function(rate) diff(rate[around[k + c(0, 2)]]), 0)
    above <- seq_along(tally$positives) <= cuts[k]
    influence <- c(chord[[1]] * (above - rates$tpr[cuts[k] + 1]),
                   chord[[2]] * (rates$fpr[cuts[k] + 1] - above))
    x <- bind_estimates(lapply(list(tally, without_rows(tally)), tally_estimates, 0, influence,
                               kind = "real"))
    widths <- x$corrected * qt(pnorm(-critical), x$df)^2
    # Where nothing varies, a cluster is taken to be as good as one row.
    if (isTRUE(all(widths > 0))) max(widths[1] / widths[2], 0.5) else x$size[2] / x$size[1]
  }, 0)
  approxfun(c(-1, passed[cuts + 1], 2), effects[c(1, seq_along(cuts), length(cuts))], ties = mean)
}

# The points to shift, as src/core/infer/band.h takes them. A broken line's corners are cut half a
# row to each side, as a mid-p value halves the observed outcome.
band_knots <- function(tally, rates, corners, staircase, effect) {
  places <- corners
  if (!staircase) {
    half_row <- function(ties) 0.5 / pmax(tie_rows(tally, ties), 1)
    ends <- corners[-1]
    starts <- head(corners, -1)
    places <- sort(unique(c(range(corners), ends - half_row(ends), starts + half_row(starts + 1))))
  }
  tie <- floor(places)
  stretch <- findInterval(places, corners, all.inside = TRUE)
  along <- function(x) x[tie + 1] + (places - tie) * (x[ceiling(places) + 1] - x[tie + 1])
  effects <- effect((along(rates$fpr) + along(rates$tpr)) / 2)
  knot <- function(class, rate) {
    weight <- tally[[paste0(class, "s")]]
    squares <- tally$weighted[[paste0(class, "_squares")]] %||% weight
    size <- rate_size(split_sums(weight, round(places)), split_sums(squares, round(places)))
    list(rate = along(rate), size = size / effects, step = diff(rate[corners + 1])[stretch])
  }
  list(negative = knot("negative", rates$fpr), positive = knot("positive", rates$tpr))
}

tie_rows <- function(tally, ties) positive_rows(tally)[ties] + negative_rows(tally)[ties]

# The corners to use, as numbers of ties from the top. A long curve keeps so many, closest at its
# ends, that those between would move the band by a small part of its width.
band_corners <- function(rates) {
  ties <- length(rates$fpr) - 1
  count <- 200 + ceiling(4 * sqrt(ties))
  if (ties <= 2 * count) return(0:ties)
  marks <- sinpi(0:count / count / 2)^2
  passed <- findInterval(marks, (rates$fpr + rates$tpr) / 2)
  sort(unique(c(0, passed - 1, pmin(passed, ties))))
}

# On the log-odds of the share of rows passed, the statistics at the thresholds are close to an
# Ornstein-Uhlenbeck process. Its maximum passes c with a chance of about
# 2 pnorm(-c) + c dnorm(c) sum(step * overshoot(c sqrt(step))). A tie is looked at in its middle
# too, since the band must hold at both ends of its slope. The corner of a step can stray in
# any direction, so a staircase is looked at after every row. A broken line's envelope bridges
# excursions of a few rows, which is as if they were not looked at.
simultaneous_quantile <- function(tally, rates, corners, staircase, conf.level) {
  passed <- (rates$fpr[corners + 1] + rates$tpr[corners + 1]) / 2
  rows <- run_sums(positive_rows(tally) + negative_rows(tally), corners[-1])
  count <- if (staircase) rows else diff(corners)
  halved <- count > 1 | tie_rows(tally, corners[-1]) > 1
  looks <- sort(c(passed, (passed[-1] - diff(passed) / 2)[halved]))
  spans <- diff(qlogis(looks))
  steps <- spans / rep(pmax(count / 2, 1), 1 + halved)
  # The power is that of a Brownian motion against a parabola, as in src/core/infer/band.c. The
  # factor is from simulation, with 30 to 2,000 rows a class and AUCs from 0.5 to 0.95.
  if (!staircase) steps <- pmax(steps, 7 * (spans / rep(rows / (1 + halved), 1 + halved))^(2 / 3))
  seen <- is.finite(spans) & spans > 0
  excess <- function(z) {
    crossings <- z * dnorm(z) * sum(spans[seen] * overshoot(z * sqrt(steps[seen])))
    -expm1(log1p(-2 * pnorm(-z)) - crossings) - (1 - conf.level)
  }
  least <- max(normal_quantile(conf.level), 1e-6)
  if (excess(least) <= 0) least else uniroot(excess, c(least, 12), tol = 1e-9)$root
}

# The share of a continuous process's crossings that looks at discrete times still see.
overshoot <- function(x) {
  half <- x / 2
  (pnorm(half) - 0.5) / (half * (half * pnorm(half) + dnorm(half)))
}

# The effective size behind a class's rate, from its `weight` and `squares` above and below a cut.
# It gives the binomial variance the value of the linearised one, so unlike Kish's it holds when the
# two parts weigh differently. Two typical rows steady a part that has few.
rate_size <- function(weight, squares) {
  total <- weight$above + weight$below
  typical <- (squares$above + squares$below) / total
  heft <- function(part) (squares[[part]] + 2 * typical^2) / (weight[[part]] + 2 * typical)
  rate <- weight$above / total
  ifelse(total > 0, total / (heft("above") * (1 - rate) + heft("below") * rate), 0)
}
