#' Choose a cut-off: approvals, bad rates, profit and swap sets
#'
#' Shows what each cut-off of a score would have done on rows whose outcome is known. A row at the
#' `threshold` or on its risky side is declined, as it counts as positive elsewhere, and the rest
#' are approved. For a scorecard's points, set `direction = "lower"`: rows with more points than
#' the threshold are then approved.
#'
#' @inheritParams empirical_roc
#' @param score A vector of scores, a formula `label ~ score`, or a tally or curve.
#' @param gain,loss `NULL`, or what an approved negative earns and what an approved positive costs.
#'   Each is a number, or has one value per row and is looked up in `data` first.
#' @param against `NULL`, or another score of the same rows and the same direction, such as the
#'   points of the card in use. It is looked up in `data` first.
#' @param threshold `NULL` for every score that occurs, or for 500 of them if there are more; or a
#'   numeric vector of thresholds.
#' @param against_threshold `NULL`, or a number: the threshold in use for `against`. By default it
#'   moves, so that `against` approves as nearly as it can the same share of the rows.
#' @param by `NULL`, or a vector with the group of each row. All groups have the same thresholds.
#' @param conf.level `NULL`, or a number between 0 and 1: the level of an interval for `bad_rate`.
#' @return A data frame of class `rocrank_strategy` with one row per threshold, from approving
#'   everyone to approving no one. It prints a few rows, and has a [plot][plot.rocrank_estimates].
#'
#' * `threshold`: the safest score that is declined, or `NA` if none is.
#' * `approved`: the share of the rows that is approved, by weight.
#' * `bad_rate`: the share of positives among those, with any `conf.low` and `conf.high`.
#' * `profit`: with `gain` and `loss`, the mean profit of a row. A declined row earns nothing.
#' * `swap_in`, `swap_out`: with `against`, the shares of all rows that only `score` approves, and
#'   that only `against` does. `swap_in_bad_rate` and `swap_out_bad_rate` are their bad rates, and
#'   `against_approved`, `against_bad_rate` and `against_profit` describe the other score.
#' * `ratio`: with `by`, the group's `approved` over the highest of any group at that threshold.
#'
#' The table knows only the rows that it is given. If those are past approvals, it says nothing of
#' the applicants who were declined.
#' @examples
#' card <- ranker_scorecard(case ~ spontaneous + induced + parity, infert)
#' rows <- transform(infert, points = predict(card, infert, type = "points"))
#' cuts <- strategy_table(case ~ points, rows, gain = 1, loss = 2, against = -spontaneous,
#'                        direction = "lower")
#' cuts
#' plot(cuts)
#' strategy_table(case ~ points, rows, by = education, threshold = 500, direction = "lower")
#' @export
strategy_table <- function(score, label, gain = NULL, loss = NULL, against = NULL, ...,
                           threshold = NULL, against_threshold = NULL, by = NULL, cluster = NULL,
                           conf.level = NULL) {
  if (!is.null(conf.level)) conf.level <- check_conf_level(conf.level)
  extra <- c(list(gain = deferred(gain), loss = deferred(loss)), deferred_all(against, by, cluster))
  input <- strategy_input(score, label, ..., .extra = extra, .limits = !is.null(conf.level))
  tally <- tally_rows(input, placed = TRUE)
  hint_direction(list(tally), "score")
  declined <- c(0L, seq_along(tally$score))
  if (!is.null(threshold)) {
    declined <- declined_scores(tally, threshold, "threshold")
    threshold <- threshold[order(declined)]
    declined <- sort(declined)
  } else if (length(tally$score) > most_thresholds) {
    declined <- c(0L, group_ends(tally$positives + tally$negatives, most_thresholds))
  }
  threshold <- threshold %||% take(tally$score, replace(declined, 1, NA))
  count <- length(declined)
  # From here on, a row's score is the number of thresholds at which it is approved.
  input$x <- findInterval(tally$place - 1, declined)
  input$extra$against <- against_steps(input, count, against_threshold)
  groups <- if (!is.null(input$extra[["by"]])) group_codes(input$extra$by, "by", sorted = TRUE)
  parts <- if (is.null(groups)) list(input) else split_input(input, groups$code)
  table <- stack_tables(lapply(parts, strategy_columns, threshold), NULL)
  if (!is.null(groups)) {
    table$ratio <- share_of(table$approved, ave(table$approved, rep(seq_len(count), length(parts)),
                                                FUN = max))
  }
  if (!is.null(conf.level)) table <- append(table, list(conf.low = NA, conf.high = NA), 3)
  keys <- take(groups$keys, rep(seq_along(parts), each = count))
  table <- keyed_table(keys, table)
  table <- with_heading(table, about = list(positive = input$classes[[1]], dropped = input$dropped),
                        class = "rocrank_strategy")
  side <- if (tally$direction == "higher") "below" else "above"
  attr(table, "heading") <- c(attr(table, "heading"),
                              paste("Approved: scores", side, "the threshold"))
  attr(table, "groups") <- head(names(table), length(keys))
  if (is.null(conf.level)) return(table)
  x <- bind_estimates(lapply(parts, bad_rates, count))
  x[c("keys", "measure")] <- list(c(keys, table["threshold"]), "bad_rate")
  with_limits(table, x, conf.level)
}

most_thresholds <- 500

# The input of one score. With `gain` and `loss`, each row has its `profit` if it is approved.
strategy_input <- function(score, label, ..., data = NULL, .extra, .limits) {
  formula <- formula_of(score, label)
  table <- if (!is.null(formula)) check_data(data_of(score, label) %||% data)
  money <- Map(resolve_deferred, .extra[1:2], c("gain", "loss"), list(table),
               list(if (!is.null(formula)) environment(formula)))
  .extra[names(money)[lengths(money) < 2]] <- NULL
  input <- if (!missing(score) && is_tallied(score)) {
    tally_as_rows(tallies_in(read_curves(score, label, ..., .extra = .extra)), .limits)
  } else {
    score_input(score, label, ..., data = data, .extra = .extra)
  }
  if (score_count(input) > 1) abort("`score` must be one score. Give another as `against`.")
  if (is.null(money$gain) && is.null(money$loss)) return(input)
  money <- modifyList(money, input$extra[names(input$extra) %in% names(money)])
  if (!all(vapply(money, function(x) is.numeric(x) && all(is.finite(x)), NA))) {
    abort("Give both `gain` and `loss`, as finite numbers.")
  }
  if (all(money$loss <= 0) && any(money$loss < 0)) {
    abort("`loss` is a cost, and is subtracted. Give it without its minus sign.")
  }
  input$extra$profit <- ifelse(is_positive(input), -money$loss, money$gain)
  input
}

# An input with a row for each score and class.
tally_as_rows <- function(tallies, limits) {
  tally <- tallies[[1]]
  if (length(tallies) > 1) abort("`score` must be one tally or curve, not several.")
  if (limits && !is.null(tally$weighted %||% tally[["sample"]])) {
    abort("With weights or clusters, `conf.level` needs the rows. Give the scores and labels.")
  }
  sums <- c(tally$positives, tally$negatives)
  input <- score_input(take(tally$score, rep(seq_along(tally$score), 2)),
                       seq_along(sums) <= length(tally$score), direction = tally$direction,
                       counts = if (is.null(tally$weighted)) sums,
                       weights = if (!is.null(tally$weighted)) sums)
  replace(input, c("classes", "dropped"), tally[c("classes", "dropped")])
}

# How many of a tally's scores lie at each threshold or on its risky side.
declined_scores <- function(tally, threshold, name) {
  if (!is_bare_number(threshold) || length(threshold) == 0 || anyNA(threshold) ||
        !is_bare_number(tally$score)) {
    abort("`", name, "` must be numbers, for a score of plain numbers.")
  }
  sign <- if (tally$direction == "higher") -1 else 1
  findInterval(sign * threshold, sign * tally$score)
}

# At how many of the `count` thresholds the other score approves each row. Without a threshold of
# its own, it approves tied rows together if their middle lies within the share to approve.
against_steps <- function(input, count, threshold) {
  if (is.null(input$extra[["against"]])) {
    if (!is.null(threshold)) abort("`against_threshold` applies to `against`, which is not given.")
    return(NULL)
  }
  other <- tally_rows(replace(input, "x", list(check_score(input$extra$against, "against"))), 1,
                      TRUE)
  hint_direction(list(other), "against", "It must run the same way as `score`: negate it.")
  if (!is.null(threshold)) {
    name <- "against_threshold"
    return(count * (other$place > declined_scores(other, check_number(threshold, name), name)))
  }
  weight <- other$positives + other$negatives
  declined <- sum(weight) - approved_sums(input$x, case_weights(input), count)
  findInterval(cumsum(weight) - weight / 2, declined - 1e-12 * sum(weight))[other$place]
}

# The sum of `x` over the rows that are approved at each threshold.
approved_sums <- function(steps, x, count) {
  rev(cumsum(rev(weighted_counts(steps + 1L, count + 1L, x)[-1])))
}

strategy_columns <- function(input, threshold) {
  weight <- case_weights(input) %||% rep(1, input$rows)
  bad <- is_positive(input)
  # The mean of `x` over all rows, counting those that `steps` approves and `but` does not.
  means <- function(x, steps, but = NULL) {
    sums <- function(steps) approved_sums(steps, weight * x, length(threshold)) / sum(weight)
    if (is.null(but)) sums(steps) else without_rounding(sums(steps) - sums(pmin(steps, but)), 1)
  }
  policy <- function(...) {
    c(list(approved = means(1, ...), bad_rate = share_of(means(bad, ...), means(1, ...))),
      if (!is.null(input$extra[["profit"]])) list(profit = means(input$extra$profit, ...)))
  }
  other <- input$extra[["against"]]
  swaps <- if (!is.null(other)) {
    sets <- c(policy(input$x, other)[1:2], policy(other, input$x)[1:2])[c(1, 3, 2, 4)]
    old <- policy(other)
    c(setNames(sets, c("swap_in", "swap_out", "swap_in_bad_rate", "swap_out_bad_rate")),
      setNames(old, paste0("against_", names(old))))
  }
  new_table(c(list(threshold = threshold), policy(input$x), swaps))
}

bad_rates <- function(input, count) {
  tally <- tally_rows(input)
  bad <- rep(c(TRUE, FALSE), each = length(tally$score))
  bind_estimates(lapply(seq_len(count), function(k) {
    rate_estimate(tally, bad, rep(tally$score >= k, 2))
  }))
}

# A long table shows the thresholds that approve about each tenth, and the most profitable one.
#' @export
print.rocrank_strategy <- function(x, ..., digits = 3) {
  step <- match(x[["threshold"]], unique(x[["threshold"]]))
  mean <- function(column) c(rowsum(x[[column]], step)) / tabulate(step)
  shown <- seq_len(nrow(x))
  if (max(step, 0) > 20 && !is.null(x[["approved"]])) {
    tenths <- vapply(10:1 / 10, function(share) which.min(abs(mean("approved") - share)), 0L)
    shown <- which(step %in% c(tenths, if (!is.null(x[["profit"]])) which.max(mean("profit"))))
  }
  writeLines(encodeString(as.character(attr(x, "heading"))))
  print(plain_table(x)[shown, , drop = FALSE], ..., digits = digits)
  print_more(nrow(x) - length(shown), "row", where = "as.data.frame()")
  invisible(x)
}
