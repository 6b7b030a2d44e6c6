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
#'   It is that of [operating_point()], and takes the groups' thresholds as fixed.
#' @return A data frame of class `rocrank_gains`, with a row a group. It prints under its positive
#'   class and any rows that `na.rm` dropped.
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
  gains <- function(tally) tally_gains(tally, groups, conf.level)
  extra <- list(by = deferred(by), cluster = deferred(cluster))
  table <- if (!missing(score) && is_tallied(score)) {
    score_gains(read_curves(score, label, ..., .extra = extra), gains)
  } else {
    input <- curve_input(score, label, ..., .extra = extra)
    whole <- is.null(input$extra[["by"]])
    if (whole) score_gains(as_curves(input_tallies(input)), gains) else segment_gains(input, gains)
  }
  class(table) <- c("rocrank_gains", class(table))
  table
}

score_gains <- function(curves, gains) {
  hint_direction(tallies_in(curves))
  stack_gains(lapply(tallies_in(curves), gains), curves,
              if (!attr(curves, "single")) curve_keys(curves), dropped_from(curves))
}

segment_gains <- function(input, gains) {
  segments <- group_tallies(input)
  lacking <- vapply(segments$tallies, lacks_class, NA)
  if (any(lacking)) {
    warn("A class is absent from ", listed(segments$places[lacking]), ". What needs it is NA.")
  }
  hint_direction(segments$tallies[!lacking], key_label(labelled_keys(segments$keys))[!lacking])
  stack_gains(lapply(segments$tallies, followed_gains, gains),
              list(list(tally = segments$tallies[[1]])), labelled_keys(segments$keys),
              segments$dropped)
}

# A segment whose follow-up ends before the horizon shows only its cases, and so has no rates.
followed_gains <- function(tally, gains) {
  table <- gains(tally)
  ended <- sum(tally$negatives) == 0 && isTRUE(tally$sample$censoring$censored_rows > 0)
  if (ended) table[setdiff(names(table), c("group", "threshold"))] <- NA_real_
  table
}

# The table has a `group` of its own, so that of `by` is called `segment`.
stack_gains <- function(tables, curves, keys, dropped) {
  table <- tables[[1]]
  if (!is.null(keys)) {
    names(keys)[seq_along(keys) %in% match("group", names(keys))] <- "segment"
    table <- stack_tables(tables, keys[order(names(keys) == "score")])
  }
  with_heading(note_dropped(table, dropped), tallies_in(curves))
}

# The last block of each group.
group_ends <- function(tally, groups) {
  size <- tally$positives + tally$negatives
  middle <- (cumsum(size) - size / 2) / sum(size)
  group <- pmax(ceiling((middle - rate_tolerance) * groups), 1)
  which(diff(c(group, Inf)) > 0)
}

tally_gains <- function(tally, groups, conf.level) {
  if (!is.null(conf.level)) check_sampled(tally)
  tally <- pool_blocks(tally, group_ends(tally, groups))
  size <- tally$positives + tally$negatives
  rate <- block_rates(tally, conf.level)
  rates <- lapply(tally_rates(tally), `[`, -1)
  share <- cumsum(size) / sum(size)
  columns <- c(
    list(group = seq_along(size), threshold = tally$score, n = size * rows_per_weight(tally),
         positives = tally$positives * rows_per_weight(tally), rate = rate$estimate,
         lift = rate$estimate / positive_share(tally), cum_share = share, gain = rates$tpr,
         cum_lift = rates$tpr / share, ks = rates$tpr - rates$fpr),
    rate[-1]
  )
  relative <- c("lift", "gain", "cum_lift", "ks")
  columns[relative] <- lapply(columns[relative], function(x) replace(x, is.nan(x), NA))
  list2DF(columns)
}
