#' Plot a result, add it to a plot, or draw it with ggplot2
#'
#' `plot()` draws a result as its curves, or else as a forest of its estimates. `lines()` adds the
#' curves to an open plot, and leaves its legend as it is. Where ggplot2 is installed, `autoplot()`
#' gives them as a plot that can be themed and added to. Details lists each result's arguments.
#'
#' * [empirical_roc()]: those of [plot.rocrank_roc()]. A [roc_band()] has none. For `lines()` and
#'   `autoplot()`, a model stands for the ROC curve of its strata.
#' * [empirical_pr()]: the steps whose area is the average precision. The dashed line is the share
#'   of positives, which a score with no information would reach. It is the first curve's.
#' * [gains_table()]: the share of all positives that is found in each top share of the rows. With
#'   `type = "lift"`, how many times more that is than chance would find.
#' * [strategy_table()]: the bad rate, or with `type = "profit"` the profit, against the share that
#'   is approved. `against` is a second curve, or one point if its threshold is fixed.
#' * [empirical_calibration()]: the observed rate against the predicted probability, as the `curve`
#'   that is `"smooth"` or `"isotonic"`. The flag `band` shades the pointwise band. By default a
#'   single curve has it, and bars along the bottom that show where its probabilities lie.
#' * [net_benefit()]: the decision curve, beside those of treating all and none. It has a band if
#'   the table has limits. Like a calibration, it is cut to the range that matters.
#' * [auc_test()] with several horizons: the AUC over time. Its `band` is `"simultaneous"`, so that
#'   it holds at all the horizons together; `"pointwise"`; or `"none"`.
#' * Any other result with intervals: each estimate with its interval and its figures, or with
#'   `component = "pairs"` each difference between two. `most` is the most rows to draw, by default
#'   30, and `col` a colour or one for each row. Of a [rank_summary()] with more scores than that,
#'   those with the least p-values are drawn.
#'
#' @param x,object A result of one of the functions in Details.
#' @param ... The result's own arguments, and those under Style in [plot.rocrank_roc()]. `plot()`
#'   also takes arguments of [plot.default()], such as `main` and `xlim`.
#' @return `autoplot()` gives a `ggplot`, and the others `x`, invisibly.
#' @examples
#' risk <- fitted(glm(case ~ spontaneous + induced + parity + age, binomial, infert))
#' plot(empirical_calibration(risk, infert$case))
#' plot(net_benefit(risk, infert$case, conf.level = 0.95), col = 1)
#' plot(gains_table(risk, infert$case), type = "lift")
#' plot(auc_test(case ~ spontaneous + induced + age, infert), "pairs")
#'
#' curves <- empirical_roc(am ~ mpg + drat, mtcars)
#' plot(curves$mpg)
#' lines(ranker_strata(am ~ mpg, mtcars, k = 3))
#' if (requireNamespace("ggplot2", quietly = TRUE)) ggplot2::autoplot(curves, mark = TRUE)
#' @aliases plot.rocrank_auc_test plot.rocrank_auc_over_time plot.rocrank_calibration
#'   plot.rocrank_gains plot.rocrank_net_benefit plot.rocrank_pr rocrank-tidy
#' @export
plot.rocrank_estimates <- function(x, ...) {
  make <- chart_maker(x, forest_chart)
  if (identical(make, forest_chart) && !has_forest(x)) return(NextMethod())
  charted(draw_chart, make, x, ...)
  invisible(x)
}

#' @rdname plot.rocrank_estimates
#' @export
lines.rocrank_estimates <- function(x, ...) {
  added <- function(x, band = FALSE, curve = "smooth") calibration_chart(x, band, curve, FALSE)
  charted(add_chart, if (inherits(x, "rocrank_calibration")) added else chart_maker(x), x, ...)
  invisible(x)
}

#' @export
lines.rocrank_ranker <- lines.rocrank_estimates

#' @rdname plot.rocrank_estimates
#' @exportS3Method ggplot2::autoplot
autoplot.rocrank_estimates <- function(object, ...) {
  charted(gg_chart, chart_maker(object), object, ...)
}

#' @exportS3Method ggplot2::autoplot
autoplot.rocrank_ranker <- autoplot.rocrank_estimates

chart_maker <- function(x, otherwise = abort("This result is no curve. plot() draws it.")) {
  makers <- list(rocrank_roc = roc_chart, rocrank_ranker = roc_chart, rocrank_band = band_chart,
                 rocrank_pr = pr_chart, rocrank_gains = gains_chart,
                 rocrank_strategy = strategy_chart, rocrank_calibration = calibration_chart,
                 rocrank_net_benefit = benefit_chart, rocrank_auc_over_time = horizons_chart)
  makers[[match(TRUE, names(makers) %in% class(x))]] %||% otherwise
}

# `.make` takes the arguments that it knows and a first one without a name, and `.draw` the rest.
charted <- function(.draw, .make, .x, ...) {
  given <- list(...)
  names <- ...names() %||% character(length(given))
  own <- names %in% names(formals(.make)) |
    seq_along(given) %in% match("", names) & length(formals(.make)) > 1
  do.call(.draw, c(list(do.call(.make, c(list(.x), given[own]), quote = TRUE)), given[!own]),
          quote = TRUE)
}
