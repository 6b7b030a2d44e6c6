#' The net benefit of acting on predicted probabilities
#'
#' To treat those whose probability is at least a `threshold` is to value a false positive at
#' `threshold / (1 - threshold)` of a true one. The net benefit is the true positives less the false
#' ones at that value, as a share of all rows (Vickers and Elkin 2006). A model is of use where it
#' beats both treating all and treating none, whose net benefit is 0.
#'
#' Intervals are pointwise. To compare models, give them all and call [compare_estimates()].
#'
#' With a `Surv` label, rows have the censoring weights of [rocrank-times]. The package dcurves
#' instead takes a Kaplan-Meier curve among the rows above each threshold. The two agree closely if
#' censoring does not depend on the risk. If it does, give a coarse risk group as `censoring_by`.
#'
#' @inheritParams empirical_calibration
#' @param threshold Numbers from 0 to under 1. By default 0.01 to 0.99, in steps of 0.01.
#' @param conf.level `NULL`, or a number between 0 and 1: the level of an interval.
#' @param prevalence `NULL`, or a number between 0 and 1: the share of positives in the population,
#'   where the rows' own differs, as in a case-control study. The probabilities must be for that
#'   population.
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
                        conf.level = NULL, prevalence = NULL, block = NULL) {
  threshold <- check_rates(threshold %||% (1:99 / 100), "threshold")
  if (any(threshold == 1)) abort("`threshold` must be under 1, where the odds are infinite.")
  if (!is.null(conf.level)) conf.level <- check_conf_level(conf.level)
  if (!is.null(prevalence)) prevalence <- check_number(prevalence, "prevalence", 0, 1, open = TRUE)
  extra <- deferred_all(by, cluster, block)
  given <- list(input = read_probabilities(prob, label, ..., .extra = extra), threshold = threshold,
                prevalence = prevalence, make = benefit_estimates)
  x <- benefit_estimates(given, keep = FALSE, vary = !is.null(conf.level))
  hint_probabilities(x)
  with_estimates(finish_benefit(x, conf.level), given, conf.level %||% 0.95)
}

finish_benefit <- function(x, conf.level) {
  limits <- if (!is.null(conf.level)) estimate_limits(x, conf.level)
  if (!is.null(limits)) {
    # No benefit exceeds the share of true positives, however few the false ones.
    most <- wilson_limits(x$columns$true, x$size, tails_of(conf.level))[, 2]
    limits[, 2] <- pmin.int(limits[, 2], x$columns$scale * most)
  }
  keys <- x$keys[!names(x$keys) %in% c("threshold", if (x$single) "score")]
  table <- keyed_table(c(keys, x$by), c(
    list(threshold = x$keys$threshold, net_benefit = x$estimate, treat_all = x$columns$treat_all),
    if (!is.null(limits)) list(conf.low = limits[, 1], conf.high = limits[, 2])
  ), first = FALSE)
  tallies <- x$tally[lengths(x$tally) > 0][1]
  with_heading(note_dropped(table, tallies[[1]]$dropped), tallies, class = "rocrank_net_benefit")
}

# A row's influence is kept for each threshold only when estimates are compared. Unless they are to
# `vary`, the rows' design is of no account.
benefit_estimates <- function(given, keep = TRUE, vary = TRUE) {
  threshold <- given$threshold
  odds <- threshold / (1 - threshold)
  x <- estimate_probabilities(given$input, function(tally) {
    # A threshold from seq() may lie a bit above the probability that it is meant to equal.
    cuts <- findInterval(-threshold * (1 - rate_tolerance), -as.double(tally$score))
    ends <- sort(unique(c(cuts[cuts > 0], length(tally$score))))
    tally <- pool_ties(if (vary) tally else without_rows(tally), ends)
    treated <- outer(cuts, ends, ">=")
    rate <- given$prevalence %||% positive_share(tally)
    share_of <- function(weights) c(treated %*% weights) / max(sum(weights), 1e-300)
    tpr <- share_of(tally$positives)
    fpr <- share_of(tally$negatives)
    benefit <- rate * tpr - odds * (1 - rate) * fpr
    pooled <- is.null(given$prevalence)
    x <- tally_estimates(tally, benefit, pooled = pooled, influence = t(if (pooled) {
      cbind(treated, -odds * treated) - benefit
    } else {
      cbind(rate * (treated - tpr), odds * (1 - rate) * (fpr - treated))
    }), range = c(-Inf, 0, 1), keys = list(threshold = threshold), keep = keep)
    # Where few rows are treated their variance says little, so one more of each class is assumed.
    weight <- c(rate, 1 - rate) / class_sums(tally)$effective
    weight[!is.finite(weight)] <- 1 / x$size[1]
    x$corrected <- x$corrected + weight[1]^2 + (odds * weight[2])^2
    x$low <- -odds
    # The true positives are `scale` times a `true` share of the effective rows.
    x$columns <- list(treat_all = rate - odds * (1 - rate), true = tpr * if (pooled) rate else 1,
                      scale = rep(given$prevalence %||% 1, length(odds)))
    x
  })
  replace(x, c("measure", "finish"), list("net_benefit", finish_benefit))
}
