#' Gains and lift, by groups of the score
#'
#' Cuts the ranking into groups of about equal size, from the top. Tied rows stay together, in the
#' group that holds their middle, so heavy ties give fewer and less even groups.
#'
#' @inheritParams empirical_roc
#' @param groups A whole number: the most groups to make.
#' @param by `NULL`, or the segment of each row: a vector, or several as in `by = list(sex, site)`.
#'   It is looked up in `data` first. Each segment is cut on its own. Where one lacks a class, what
#'   needs that class is `NA`, with a warning.
#' @param conf.level `NULL`, or a number between 0 and 1: the level of an interval for each `rate`.
#'   It is that of [operating_point()], and takes the groups' thresholds as fixed. For `coef()` and
#'   the like, the estimates are these rates.
#' @return A data frame of class `rocrank_gains`, with one row per group. It prints under its
#'   positive class and any rows that `na.rm` dropped.
#' * `group`, `threshold`: its number from the top, and the last score in it.
#' * `n`, `positives`, `rate`: its rows, its positives, and their ratio. Sampling weights are
#'   rescaled to add up to the rows. At a `horizon` they are estimates, with the censored rows in.
#' * `lift`: its rate over the rate in all rows.
#' * `cum_share`, `gain`, `cum_lift`: the shares of all rows and of all positives that lie in this
#'   group or above it, and the second over the first.
#' * `ks`: `gain` less the same share of the negatives.
#' * With `conf.level`, `conf.low` and `conf.high`. With `by`, `segment`. For several scores,
#'   `score`.
#' @seealso [plot.rocrank_gains()] for the gains and lift charts.
#' @examples
#' risk <- fitted(glm(case ~ spontaneous + induced + parity, binomial, infert))
#' gains_table(risk, infert$case, groups = 5)
#' gains_table(risk, infert$case, groups = 2, by = infert$education)
#' @export
gains_table <- function(score, label, groups = 10, ..., by = NULL, conf.level = NULL,
                        cluster = NULL) {
  groups <- check_whole(groups, "groups")
  if (!is.null(conf.level)) conf.level <- check_conf_level(conf.level)
  extra <- deferred_all(by, cluster)
  curves <- read_curves(score, label, ..., .extra = extra, .lacking = "What needs it is NA.")
  hint_direction(Filter(Negate(lacks_class), tallies_in(curves)))
  pooled <- lapply(tallies_in(curves), function(tally) {
    pool_ties(tally, group_ends(tally$positives + tally$negatives, groups))
  })
  table <- stack_tables(lapply(pooled, tally_gains), NULL)
  if (!is.null(conf.level)) table[c("conf.low", "conf.high")] <- NA
  keys <- take(if (!attr(curves, "single")) curve_keys(curves),
               rep(seq_along(pooled), vapply(pooled, function(x) length(x$score), 0L)))
  # The table has a `group` of its own, so that of `by` is called `segment`.
  if (!is.null(keys)) names(keys)[seq_along(keys) %in% match("group", names(keys))] <- "segment"
  table <- with_heading(keyed_table(keys[order(names(keys) == "score")], table, FALSE),
                        about = heading_of(curves), class = "rocrank_gains")
  if (is.null(conf.level)) return(table)
  for (k in seq_along(curves)) curves[[k]]$tally <- pooled[[k]]
  x <- estimate_curves(curves, function(x) tie_rates(x, list(part = seq_along(x$score))))
  x$centre[is.na(table$rate)] <- NA
  with_limits(table, c(x, measure = "rate"), conf.level)
}

tally_gains <- function(tally) {
  size <- tally$positives + tally$negatives
  rates <- lapply(tally_rates(tally), `[`, -1)
  share <- cumsum(size) / sum(size)
  rate <- tally$positives / size
  scale <- rows_per_weight(tally)
  columns <- list(n = size * scale, positives = tally$positives * scale,
                  rate = rate, lift = rate / positive_share(tally),
                  cum_share = share, gain = rates$tpr, cum_lift = rates$tpr / share,
                  ks = rates$tpr - rates$fpr)
  # A segment whose follow-up ends before the horizon shows only its cases, and so has no rates.
  ended <- sum(tally$negatives) == 0 && isTRUE(tally$sample$censoring$censored_rows > 0)
  list2DF(c(list(group = seq_along(size), threshold = tally$score),
            lapply(columns, function(x) replace(x, is.nan(x) | ended, NA))))
}
