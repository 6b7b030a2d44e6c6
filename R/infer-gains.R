#' Gains and lift, by groups of the score
#'
#' Cuts the ranking into groups of about equal size, from the top. Tied rows stay together, in the
#' group that holds their middle, so heavy ties give fewer and less even groups.
#'
#' @inheritParams rank_tally
#' @param groups A whole number: the most groups to make.
#' @param by `NULL`, or a vector with the segment of each row, looked up in `data` first. Each
#'   segment is cut on its own. Where one lacks a class, what needs that class is `NA`, with a
#'   warning.
#' @param conf.level `NULL`, or a number between 0 and 1: the level of an interval for each `rate`.
#'   It is that of [operating_point()], and takes the groups' thresholds as fixed.
#' @return A data frame of class `rocrank_gains`, with a row a group. It prints under its positive
#'   class and any rows that `na.rm` dropped.
#' * `group`, `threshold`: its number from the top, and the last score in it.
#' * `n`, `positives`, `rate`: its rows, its positives, and their ratio. Sampling weights are
#'   rescaled to add up to the rows.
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
gains_table <- function(score, label, groups = 10, ..., by = NULL, conf.level = NULL) {
  groups <- check_whole(groups, "groups")
  if (!is.null(conf.level)) conf.level <- check_conf_level(conf.level)
  gains <- function(tally) tally_gains(tally, groups, conf.level)
  table <- if (!missing(score) && is_tallied(score)) {
    check_no_by(by)
    score_gains(tallies_of(score, label, ...), gains)
  } else {
    input <- score_input(score, label, ..., .extra = list(by = deferred(by)), .paired = FALSE)
    whole <- is.null(input$extra[["by"]])
    if (whole) score_gains(input_tallies(input), gains) else segment_gains(input, gains)
  }
  class(table) <- c("rocrank_gains", class(table))
  table
}

score_gains <- function(tallies, gains) {
  curves <- lapply(tallies, function(tally) list(tally = tally))
  table <- each_table(structure(curves, single = attr(tallies, "single")),
                      function(curve) gains(curve$tally))
  with_heading(table, tallies)
}

segment_gains <- function(input, gains) {
  segments <- group_tallies(input)
  lacking <- vapply(segments$tallies, function(tally) {
    min(sum(tally$positives), sum(tally$negatives)) == 0
  }, NA)
  if (any(lacking)) {
    warn("A class is absent from ", listed(segments$places[lacking]), ". What needs it is NA.")
  }
  table <- stack_tables(setNames(lapply(segments$tallies, gains), seq_along(lacking)), "segment")
  keys <- take(segments$keys, as.integer(table$segment))
  table$segment <- keys$group
  table$score <- keys$score
  with_heading(note_dropped(table, segments$dropped), segments$tallies[1])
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
  rate <- rate_among(class_weights(tally, "positive"), class_weights(tally, "negative"), conf.level)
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
