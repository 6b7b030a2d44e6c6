#' W and the partial AUC as yardstick metrics
#'
#' `rank_w()` is [empirical_w()], and `roc_partial_auc()` is [partial_auc()], with yardstick's
#' arguments. They go into a `metric_set()`, to tune a model for the top of its list. Set `phi` or
#' the region there with `yardstick::metric_tweak()`. The `_vec()` forms take vectors, and do not
#' need yardstick.
#'
#' @param data A data frame, which may be grouped.
#' @param truth A factor with two levels, or its column in `data`.
#' @param ... The column of `data` with the event's probability or score. For the `_vec()` forms it
#'   must be empty.
#' @param estimate A numeric vector: the event's probability or score.
#' @inheritParams empirical_w
#' @param fpr,tpr,standardize As in [partial_auc()]. By default the region is `fpr = c(0, 0.1)`.
#' @param estimator `NULL` or `"binary"`.
#' @param na_rm Logical: whether to drop the rows with a missing value. If they stay, the result is
#'   `NA`.
#' @param event_level A string: whether the `"first"` or the `"second"` level is the event.
#' @param case_weights `NULL`, numbers, or their column in `data`. hardhat's frequency weights are
#'   `counts`, and any others sampling `weights`: see [rocrank-arguments].
#' @return A tibble with one row per group: `.metric`, `.estimator` and `.estimate`. The `_vec()`
#'   forms give a number. Without both classes it is `NA`, with a warning.
#' @seealso [rocrank-parsnip] for the engines.
#' @examples
#' cars <- transform(mtcars, gears = factor(am, 1:0, c("manual", "automatic")))
#' roc_partial_auc_vec(cars$gears, cars$mpg, fpr = 0.2)
#' if (requireNamespace("yardstick", quietly = TRUE)) {
#'   top_w <- yardstick::metric_tweak("top_w", rank_w, phi = phi_push(4))
#'   yardstick::metric_set(top_w, roc_partial_auc)(cars, gears, mpg)
#' }
#' @export
rank_w <- function(data, truth, ..., phi = phi_mww(), estimator = NULL, na_rm = TRUE,
                   event_level = "first", case_weights = NULL) {
  need_package("yardstick", "rank_w()")
  yardstick::prob_metric_summarizer(
    "rank_w", rank_w_vec, data, {{ truth }}, ..., estimator = estimator, na_rm = na_rm,
    event_level = event_level, case_weights = {{ case_weights }}, fn_options = list(phi = phi)
  )
}

#' @rdname rank_w
#' @export
rank_w_vec <- function(truth, estimate, phi = phi_mww(), estimator = NULL, na_rm = TRUE,
                       event_level = "first", case_weights = NULL, ...) {
  check_no_dots(...)
  check_phi(phi)
  tally <- metric_tally(truth, estimate, estimator, na_rm, event_level, case_weights)
  if (is.null(tally)) NA_real_ else tally_w(tally, phi)
}

#' @rdname rank_w
#' @export
roc_partial_auc <- function(data, truth, ..., fpr = if (is.null(tpr)) 0.1, tpr = NULL,
                            standardize = FALSE, estimator = NULL, na_rm = TRUE,
                            event_level = "first", case_weights = NULL) {
  need_package("yardstick", "roc_partial_auc()")
  yardstick::prob_metric_summarizer(
    "roc_partial_auc", roc_partial_auc_vec, data, {{ truth }}, ..., estimator = estimator,
    na_rm = na_rm, event_level = event_level, case_weights = {{ case_weights }},
    fn_options = list(fpr = fpr, tpr = tpr, standardize = standardize)
  )
}

#' @rdname rank_w
#' @export
roc_partial_auc_vec <- function(truth, estimate, fpr = if (is.null(tpr)) 0.1, tpr = NULL,
                                standardize = FALSE, estimator = NULL, na_rm = TRUE,
                                event_level = "first", case_weights = NULL, ...) {
  check_no_dots(...)
  tally <- metric_tally(truth, estimate, estimator, na_rm, event_level, case_weights)
  if (is.null(tally)) NA_real_ else as.double(partial_auc(tally, fpr, tpr, standardize))
}

# What yardstick::new_prob_metric() adds, since yardstick may be absent when this is installed.
prob_metric <- list(direction = "maximize", class = c("prob_metric", "metric", "function"))
attributes(rank_w) <- prob_metric
attributes(roc_partial_auc) <- prob_metric

# NULL where yardstick's metrics are NA.
metric_tally <- function(truth, estimate, estimator, na_rm, event_level, case_weights) {
  if (missing(truth) || missing(estimate)) abort("Give `truth` and `estimate`.")
  if (!is.factor(truth) || nlevels(truth) != 2) {
    abort("`truth` must be a factor with two levels, not ", describe(truth), ".")
  }
  if (!is.numeric(estimate) || NCOL(estimate) != 1) {
    abort("`estimate` must be one column of numbers, the event's, not ", describe(estimate), ".")
  }
  check_choice(estimator %||% "binary", "binary", "estimator")
  second <- check_choice(event_level, c("first", "second"), "event_level") == "second"
  weights <- case_weight_argument(case_weights, inherits(case_weights, "hardhat_frequency_weights"))
  if (!check_flag(na_rm, "na_rm") && anyNA(list(truth, estimate, weights), TRUE)) return(NULL)
  rows <- c(list(c(estimate), as.integer(truth) == 1 + second, na.rm = TRUE), weights)
  tryCatch(tally_of(do.call(rank_tally, rows, quote = TRUE)), rocrank_one_class = function(e) {
    warn("`truth` lacks one of its levels, so the metric is NA.")
    NULL
  })
}
