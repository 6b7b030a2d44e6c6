#' The net benefit of acting on predicted probabilities
#'
#' To treat those whose probability is at least a `threshold` is to value a false positive at
#' `threshold / (1 - threshold)` of a true one. The net benefit is the true positives less the false
#' ones at that value, as a share of all rows (Vickers and Elkin 2006). A model is of use where it
#' beats both treating all and treating none, whose net benefit is 0.
#'
#' The interval combines those of the two shares, true and false positives, by the MOVER method. It
#' is pointwise.
#'
#' @inheritParams empirical_calibration
#' @param threshold Numbers from 0 to under 1. By default 0.01 to 0.99, in steps of 0.01.
#' @param conf.level `NULL`, or a number between 0 and 1: the level of an interval.
#' @return A data frame of class `rocrank_net_benefit` with `threshold`, `net_benefit` and
#'   `treat_all`; with `conf.level`, `conf.low` and `conf.high`; and for several columns or groups
#'   `score` or `group`.
#' @seealso [plot.rocrank_net_benefit()] for decision curves.
#' @examples
#' risks <- data.frame(
#'   simple = fitted(glm(case ~ spontaneous, binomial, infert)),
#'   full = fitted(glm(case ~ spontaneous + induced + parity, binomial, infert))
#' )
#' net_benefit(risks, infert$case, threshold = c(0.2, 0.4), conf.level = 0.95)
#' plot(net_benefit(risks, infert$case))
#' @export
net_benefit <- function(prob, label, threshold = NULL, ..., by = NULL, cluster = NULL,
                        conf.level = NULL) {
  threshold <- check_rates(threshold %||% (1:99 / 100), "threshold")
  if (any(threshold == 1)) abort("`threshold` must be under 1, where the odds are infinite.")
  if (!is.null(conf.level)) conf.level <- check_conf_level(conf.level)
  extra <- list(by = deferred(by), cluster = deferred(cluster))
  curves <- read_probabilities(prob, label, ..., .extra = extra)
  table <- each_table(curves, function(curve) tally_benefit(curve$tally, threshold, conf.level))
  table <- with_heading(table, tallies_in(curves))
  class(table) <- c("rocrank_net_benefit", class(table))
  table
}

tally_benefit <- function(tally, threshold, conf.level) {
  # A threshold from seq() may lie a bit above the probability that it is meant to equal.
  cuts <- findInterval(-threshold * (1 - rate_tolerance), -as.double(tally$score))
  odds <- threshold / (1 - threshold)
  effect <- if (!is.null(conf.level)) benefit_effects(check_sampled(tally), cuts, odds, conf.level)
  positives <- class_split(tally, "positive", cuts)
  negatives <- class_split(tally, "negative", cuts)
  treated <- function(own, other) {
    rest <- Map(function(a, b, c) a + b + c, own$below, other$above, other$below)
    rate_among(own$above, rest, conf.level, effect)
  }
  true <- treated(positives, negatives)
  false <- treated(negatives, positives)
  rate <- positive_share(tally)
  table <- list(threshold = threshold, net_benefit = true$estimate - odds * false$estimate,
                treat_all = rate - odds * (1 - rate))
  list2DF(c(table, if (!is.null(conf.level)) benefit_limits(true, false, odds)))
}

# The two shares are cells of one multinomial, so one falls as the other rises.
benefit_limits <- function(true, false, odds) {
  correlation <- sqrt(pmin(exp(qlogis(true$estimate) + qlogis(false$estimate)), 1, na.rm = TRUE))
  reach <- function(side, opposite) {
    a <- abs(true[[side]] - true$estimate)
    b <- odds * abs(false[[opposite]] - false$estimate)
    sqrt(a^2 + b^2 + 2 * correlation * a * b)
  }
  benefit <- true$estimate - odds * false$estimate
  list(conf.low = benefit - reach("conf.low", "conf.high"),
       conf.high = benefit + reach("conf.high", "conf.low"))
}

benefit_effects <- function(tally, cuts, odds, conf.level) {
  design <- tally_design(tally)
  if (is.null(design)) return(1)
  mapply(function(cut, odds) {
    values <- (design$place <= cut) * c(1, -odds)[design$class]
    mean_effect(values, design, seq_len(design$rows), conf.level)
  }, cuts, odds)
}
