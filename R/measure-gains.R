#' Gains and lift, by groups of the score
#'
#' Cuts the ranking into groups of about equal size, from the top. Tied rows stay together, in the
#' group that holds their middle, so heavy ties give fewer and less even groups.
#'
#' @inheritParams rank_tally
#' @param groups A whole number: the most groups to make.
#' @param conf.level `NULL`, or a number between 0 and 1: the level of an interval for each `rate`.
#'   It is that of [operating_point()], and takes the groups' thresholds as fixed.
#' @return A data frame of class `rocrank_gains`, with a row a group.
#' * `group`, `threshold`: its number from the top, and the last score in it.
#' * `n`, `positives`, `rate`: its rows, its positives, and their ratio. Sampling weights are
#'   rescaled to add up to the rows.
#' * `lift`: its rate over the rate in all rows.
#' * `cum_share`, `gain`, `cum_lift`: the shares of all rows and of all positives that lie in this
#'   group or above it, and the second over the first.
#' * `ks`: `gain` less the same share of the negatives.
#' * With `conf.level`, `conf.low` and `conf.high`. For several scores, `score`.
#' @seealso [plot.rocrank_gains()] for the gains and lift charts.
#' @examples
#' risk <- fitted(glm(case ~ spontaneous + induced + parity, binomial, infert))
#' gains_table(risk, infert$case, groups = 5)
#' @export
gains_table <- function(score, label, groups = 10, conf.level = NULL, ...) {
  groups <- check_whole(groups, "groups")
  if (!is.null(conf.level)) conf.level <- check_conf_level(conf.level)
  tallies <- tallies_of(score, label, ...)
  curves <- structure(lapply(tallies, function(tally) list(tally = tally)),
                      single = attr(tallies, "single"))
  table <- each_table(curves, function(curve) tally_gains(curve$tally, groups, conf.level))
  class(table) <- c("rocrank_gains", class(table))
  table
}

# The last block of each group.
group_ends <- function(tally, groups) {
  size <- tally$positives + tally$negatives
  middle <- (cumsum(size) - size / 2) / sum(size)
  group <- pmax(ceiling((middle - rate_tolerance) * groups), 1)
  c(which(diff(group) > 0), length(group))
}

tally_gains <- function(tally, groups, conf.level) {
  tally <- pool_blocks(tally, group_ends(tally, groups))
  size <- tally$positives + tally$negatives
  rate <- rate_among(class_weights(tally, "positive"), class_weights(tally, "negative"), conf.level)
  rates <- lapply(tally_rates(tally), `[`, -1)
  share <- cumsum(size) / sum(size)
  list2DF(c(
    list(group = seq_along(size), threshold = tally$score, n = size * rows_per_weight(tally),
         positives = tally$positives * rows_per_weight(tally), rate = rate$estimate,
         lift = rate$estimate / positive_share(tally), cum_share = share, gain = rates$tpr,
         cum_lift = rates$tpr / share, ks = rates$tpr - rates$fpr),
    rate[-1]
  ))
}
