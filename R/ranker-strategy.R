#' Choose a cut-off: approvals, bad rates, profit and swap sets
#'
#' Shows what each cut-off of a score would have done on rows whose outcome is known. A row at the
#' `threshold` or on its risky side is declined, as it counts as positive elsewhere, and the rest
#' are approved. For a scorecard's points, set `direction = "lower"`: rows with more points than
#' the threshold are then approved.
#'
#' @inheritParams empirical_roc
#' @param gain,loss `NULL`, or what an approved negative earns and what an approved positive costs.
#'   Each is a number, or has a value a row and is looked up in `data` first.
#' @param against `NULL`, or another score of the same rows and the same direction, such as the
#'   points of the card in use. It is looked up in `data` first.
#' @param threshold `NULL` for every score that occurs, or for 500 of them if there are more; or a
#'   numeric vector of thresholds.
#' @param against_threshold `NULL`, or a number: the threshold in use for `against`. By default it
#'   moves, so that `against` approves as nearly as it can the same share of the rows.
#' @param by `NULL`, or the group of each row. All groups have the same thresholds.
#' @param conf.level `NULL`, or a number between 0 and 1: the level of an interval for `bad_rate`.
#' @return A data frame of class `rocrank_strategy` with a row a threshold, from approving everyone
#'   to approving no one. It prints a few of its rows, and has a `plot()` method.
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
  extra <- list(gain = deferred(gain), loss = deferred(loss), against = deferred(against),
                by = deferred(by), cluster = deferred(cluster))
  rows <- strategy_rows(score, label, ..., .extra = extra)
  tally <- rows$tally
  hint_direction(list(tally), "score")
  declined <- if (is.null(threshold)) {
    weight <- tally$positives + tally$negatives
    c(0L, if (length(weight) > most_thresholds) quantile_ends(weight, most_thresholds) else
      seq_along(weight))
  } else {
    threshold <- sort(unique(check_cutoffs(threshold, "threshold", tally)),
                      tally$direction == "higher")
    declined_scores(tally, threshold)
  }
  threshold <- threshold %||% take(tally$score, replace(declined, 1, NA))
  # Each row is approved at the first so many thresholds.
  rows$steps <- findInterval(tally$block - 1, declined)
  if (!is.null(rows$against)) {
    rows$other_steps <- against_steps(rows, length(declined), against_threshold)
  } else if (!is.null(against_threshold)) {
    abort("`against_threshold` applies to `against`, which is not given.")
  }
  groups <- if (!is.null(rows$by)) group_codes(rows$by, "by", sorted = TRUE)
  places <- split(seq_along(rows$steps), groups$code %||% 1)
  tables <- lapply(places, function(at) {
    own <- take(rows[c("steps", "other_steps", "bad", "weight", "profit")], at)
    c(list(threshold = threshold), strategy_columns(own, length(declined)))
  })
  if (!is.null(groups)) {
    highest <- do.call(pmax, lapply(tables, `[[`, "approved"))
    tables <- lapply(tables, function(x) c(x, list(ratio = share_of(x$approved, highest))))
  }
  group <- rep(seq_along(tables), each = length(declined))
  x <- if (!is.null(conf.level)) {
    parts <- if (is.null(groups)) list(rows$input) else split_input(rows$input, groups$code)
    bind_estimates(unname(Map(bad_rates, parts, places, list(rows), length(declined))))
  }
  x$keys <- c(if (!is.null(groups)) list(group = take(groups$values, group)),
              list(threshold = rep(threshold, length(tables))))
  x$about <- list(table = stack_tables(lapply(tables, new_table), NULL),
                  tally = without_rows(tally),
                  keys = take(groups$keys, group))
  finish_strategy(c(x, list(measure = "bad_rate", finish = finish_strategy)), conf.level)
}

finish_strategy <- function(x, conf.level) {
  about <- x$about
  columns <- c(about$table)
  if (!is.null(conf.level)) columns <- append(columns, rate_columns(x, conf.level)[-1], 3)
  table <- with_heading(keyed_table(about$keys, columns), class = "rocrank_strategy",
                        about = c(heading_of(NULL, list(about$tally))[1],
                                  dropped = about$tally$dropped))
  side <- if (about$tally$direction == "higher") "below" else "above"
  attr(table, "heading") <- c(attr(table, "heading"),
                              paste("Approved: scores", side, "the threshold"))
  attr(table, "groups") <- head(names(table), length(about$keys))
  if (is.null(conf.level)) table else with_estimates(table, x, conf.level)
}

# The bad rate among the approved at each threshold, for the rows `at`, whose `input` this is.
bad_rates <- function(input, at, rows, count) {
  tally <- if (is.null(input)) rows$tally else {
    tally_rows(replace(input, c("x", "direction"), list(rows$steps[at], "lower")))
  }
  steps <- if (is.null(input)) rows$steps else rep(tally$score, 2)
  bad <- rep(c(TRUE, FALSE), each = length(tally$score))
  bind_estimates(lapply(seq_len(count), function(k) rate_estimate(tally, bad, steps >= k)))
}

most_thresholds <- 500

# The `tally` of the score, with each row's place as its `block`; and for each row whether it is
# `bad`, its `weight`, its `profit` if approved, and its group. A tally has a row a score and class.
strategy_rows <- function(score, label, ..., .extra) {
  formula <- formula_of(score, label)
  table <- if (!is.null(formula)) check_data(list_data(score, label, ...))
  money <- Map(resolve_deferred, .extra[1:2], c("gain", "loss"), list(table),
               list(if (!is.null(formula)) environment(formula)))
  if (xor(is.null(money$gain), is.null(money$loss))) abort("Give both `gain` and `loss`.")
  .extra[names(money)[lengths(money) < 2]] <- NULL
  if (!missing(score) && is_tallied(score)) {
    tallies <- tallies_in(read_curves(score, label, ..., .extra = .extra))
    tally <- tallies[[1]]
    tally$block <- rep(seq_along(tally$positives), 2)
    rows <- list(tally = tally, bad = rep(c(TRUE, FALSE), each = length(tally$positives)),
                 weight = c(tally$positives, tally$negatives))
    count <- length(tallies)
  } else {
    input <- score_input(score, label, ..., .extra = .extra)
    money <- modifyList(money, input$extra[names(input$extra) %in% names(money)])
    rows <- list(tally = tally_rows(input, blocks = TRUE), bad = is_positive(input),
                 weight = case_weights(input) %||% rep(1, input$rows), by = input$extra[["by"]],
                 input = input)
    if (!is.null(input$extra[["against"]])) {
      other <- replace(input, "x", list(check_score(input$extra$against, "against")))
      rows$against <- tally_rows(other, blocks = TRUE)
    }
    count <- score_count(input)
  }
  if (count > 1) abort("`score` must be one score, not ", count, ". Give another as `against`.")
  if (is.null(money$gain)) return(rows)
  for (name in names(money)) {
    if (!is.numeric(money[[name]]) || !all(is.finite(money[[name]]))) {
      abort("`", name, "` must be finite numbers, not ", describe(money[[name]]), ".")
    }
  }
  if (all(money$loss <= 0) && any(money$loss < 0)) {
    abort("`loss` is a cost, and is subtracted. Give it without its minus sign.")
  }
  c(rows, list(profit = ifelse(rows$bad, -money$loss, money$gain)))
}

list_data <- function(score, label, ..., data = NULL) data_of(score, label) %||% data

check_cutoffs <- function(values, name, tally) {
  if (!is_bare_number(values) || length(values) == 0 || anyNA(values)) {
    abort("`", name, "` must be numbers, not ", describe(values), ".")
  }
  if (!is_bare_number(tally$score)) abort("`", name, "` needs a score of plain numbers.")
  as.double(values)
}

# How many of a tally's scores lie at each threshold or on its risky side.
declined_scores <- function(tally, threshold) {
  sign <- if (tally$direction == "higher") -1 else 1
  findInterval(sign * threshold, sign * tally$score)
}

# At how many of the `count` thresholds the other score approves each row. Without a threshold of
# its own, it approves tied rows together if their middle lies within the share to approve.
against_steps <- function(rows, count, threshold) {
  other <- rows$against
  hint_direction(list(other), "against", "It must run the same way as `score`: negate it.")
  if (!is.null(threshold)) {
    check_cutoffs(check_number(threshold, "against_threshold"), "against_threshold", other)
    return(count * (other$block > declined_scores(other, threshold)))
  }
  weight <- other$positives + other$negatives
  declined <- sum(weight) - approved_sums(rows$steps, rows$weight, count)
  findInterval(cumsum(weight) - weight / 2, declined - 1e-12 * sum(weight))[other$block]
}

# The sum of `x` over the rows that are approved at each threshold.
approved_sums <- function(steps, x, count) {
  rev(cumsum(rev(weighted_counts(steps + 1L, count + 1L, x)[-1])))
}

strategy_columns <- function(rows, count) {
  total <- sum(rows$weight)
  sums <- function(steps, x = 1) approved_sums(steps, rows$weight * x, count)
  policy <- function(steps) {
    c(list(approved = sums(steps) / total, bad_rate = share_of(sums(steps, rows$bad), sums(steps))),
      if (!is.null(rows$profit)) list(profit = sums(steps, rows$profit) / total))
  }
  if (is.null(rows$other_steps)) return(policy(rows$steps))
  both <- pmin(rows$steps, rows$other_steps)
  swapped <- function(steps) {
    only <- function(x) {
      sum <- sums(steps, x) - sums(both, x)
      sum * (sum > 1e-12 * total)
    }
    list(share = only(1) / total, rate = share_of(only(rows$bad), only(1)))
  }
  gained <- swapped(rows$steps)
  lost <- swapped(rows$other_steps)
  other <- policy(rows$other_steps)
  c(policy(rows$steps),
    list(swap_in = gained$share, swap_out = lost$share, swap_in_bad_rate = gained$rate,
         swap_out_bad_rate = lost$rate), setNames(other, paste0("against_", names(other))))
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
