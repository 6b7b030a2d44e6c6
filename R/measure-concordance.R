#' Concordance with a censored, ordered or numeric outcome
#'
#' The share of comparable pairs of rows that the score orders rightly, with a tie in the score at
#' one half. A higher score goes with an earlier event, or with a higher ordered or numeric outcome.
#' With two outcomes it is the AUC. Somers' D is twice the concordance, less 1.
#'
#' @section Comparable pairs:
#' Rows with equal outcomes, or with events at the same time, are not comparable. With censoring, a
#' pair is comparable if one row has an event that the other is known to outlive. A row censored at
#' an event's time outlives it. Times that differ only by rounding are tied: see [rocrank-times].
#'
#' * `"harrell"` counts these pairs alike. What it estimates depends on how long the rows were
#'   followed, so it can differ between two studies of one score.
#' * `"uno"` weights a pair by the inverse chance that both rows were still followed just before its
#'   event, from the Kaplan-Meier curve of censoring. That removes the dependence. Give it a
#'   `horizon`, since the last events can get great weights: there is a warning if one of them
#'   stands for 4 rows or more and is in 5% of the pairs.
#'
#' With competing causes, `positive` names the cause. A row with an event of another cause never has
#' this one, and so outlives every such event (Wolbers and others 2014).
#'
#' @param score A vector of scores; a matrix or data frame of them, for one result per column; or a
#'   formula `outcome ~ score`.
#' @param outcome A right-censored `Surv` object; a vector of numbers, dates or times; an ordered
#'   factor; or a label with two values. After a formula, the data frame.
#' @param horizon `NULL`, or a number: later events count as censored there. It must lie between
#'   the first event and the last follow-up; for Uno's concordance, in every group.
#' @param censoring A string, `"harrell"` or `"uno"`.
#' @param block `NULL`, or a vector or several columns with each row's centre or matched set, looked
#'   up in `data` first. Only the pairs inside a block count.
#' @param ... `data`, `subset`, `weights`, `counts`, `positive`, `direction`, `na.rm` and `threads`:
#'   see [rocrank-arguments]. With `"uno"`, `censoring_by` estimates the censoring in groups, each
#'   of which must consist of whole blocks. `survival::concordance()` estimates it in each stratum:
#'   for that, give the same column as `block` and as `censoring_by`.
#' @return A number, or a named vector with one per column.
#' @references Harrell, F. E., Califf, R. M., Pryor, D. B., Lee, K. L. and Rosati, R. A. (1982).
#'   Evaluating the yield of medical tests. *JAMA* 247, 2543-2546.
#'
#'   Uno, H., Cai, T., Pencina, M. J., D'Agostino, R. B. and Wei, L. J. (2011). On the C-statistics
#'   for evaluating overall adequacy of risk prediction procedures with censored survival data.
#'   *Statistics in Medicine* 30, 1105-1117.
#'
#'   Wolbers, M., Blanche, P., Koller, M. T., Witteman, J. C. M. and Gerds, T. A. (2014).
#'   Concordance for prognostic models with competing risks. *Biostatistics* 15, 526-539.
#' @seealso [concordance_test()] for intervals and comparisons, and [rocrank-times] for the AUC at
#'   one time.
#' @examples
#' empirical_concordance(mpg ~ drat + wt, mtcars, direction = c(wt = "lower"))
#' @examplesIf requireNamespace("survival", quietly = TRUE)
#' library(survival)
#' empirical_concordance(Surv(time, status == 2) ~ bili, pbc)
#' empirical_concordance(Surv(time, status == 2) ~ bili, pbc, horizon = 1826, censoring = "uno")
#' @export
empirical_concordance <- function(score, outcome, horizon = NULL, censoring = c("harrell", "uno"),
                                  block = NULL, ...) {
  input <- concordance_input(score, outcome, ..., horizon = horizon, .censoring = censoring,
                             .extra = deferred_all(block), .paired = FALSE)
  shared <- NULL
  each <- vapply(seq_len(score_count(input)), function(j) {
    column <- one_score(input, j)
    if (!is.null(missing_scores(column$x, "score")[["score"]])) column <- complete_column(input, j)
    complete <- column$rows == input$rows
    if (complete && is.null(shared)) shared <<- comparable_pairs(input)
    pairs <- if (complete) shared else comparable_pairs(column)
    sums <- concordance_sums(column, pairs)
    check_comparable(sums$estimate, input)
    if (j == 1 && input$uno) check_follow_up(column, pairs)
    c(sums$estimate, column$dropped)
  }, numeric(2))
  names <- if (!input$single) score_names(input)
  note_dropped(setNames(each[1, ], names), setNames(each[2, ], names))
}

# Adds `outcome`, a list with the `value` of each row.
ordered_outcome <- list(
  name = "outcome", noun = "outcome", timed = "follow-up",
  check = function(label, name) {
    if (is.data.frame(label) && length(label) == 1) label <- label[[1]]
    if (inherits(label, "POSIXlt")) label <- as.POSIXct(label)
    if (inherits(label, "integer64")) need_package("bit64", "An integer64 outcome")
    if (is_labelled(label) && !is_two_valued(bare_codes(label))) label <- plain_values(label)
    ordered <- !is_labelled(label) && !is.na(score_type(label)) && NCOL(label) == 1
    if (ordered) check_score(label, name) else check_label_type(label, name)
  },
  read = function(input, positive) {
    value <- plain_values(input$label)
    if (is.na(score_type(value)) && length(unique(fold_case(unique(value)))) > 2) {
      abort("`", input$label_name, "` has ", counted(length(unique(value)), "value"), " with no ",
            "order. Make it an ordered factor, or for classes use multiclass_auc().")
    }
    if (is.na(score_type(value)) || !is.null(positive)) {
      value <- is_positive(two_classes$read(input, positive))
    }
    c(input, list(outcome = list(value = value)))
  }
)

# As score_input(), with `uno`.
concordance_input <- function(score, outcome, ..., .censoring) {
  uno <- check_choice(.censoring, c("harrell", "uno"), "censoring") == "uno"
  input <- if (!missing(score) && inherits(score, "rocrank_cv")) {
    if (inherits(score, "rocrank_list")) abort("Give one group of the result at a time.")
    validated_outcomes(score, outcome, ...)
  } else {
    score_input(score, outcome, ..., .outcome = ordered_outcome)
  }
  if (!uno && !is.null(input$extra[["censoring_by"]])) {
    abort("Harrell's concordance does not estimate the censoring. Remove `censoring_by`, or use ",
          "`censoring = \"uno\"`.")
  }
  timed <- !is.null(input[["cause"]])
  horizon <- input[["horizon"]]
  if (timed) check_some_event(input, horizon %||% Inf)
  if (!is.null(horizon) && horizon > max(input$outcome$time)) abort_past_follow_up(input, horizon)
  c(input, list(uno = uno && timed))
}

check_comparable <- function(estimate, input) {
  if (is.na(estimate)) {
    abort("No two rows", if (!is.null(input$extra[["block"]])) " of a `block`", " can be ordered ",
          "by `", input$label_name, "`. A concordance needs outcomes that are known to differ.",
          class = "rocrank_one_class")
  }
}

# What all the scores of an input share: `sets` of pairs, each as C takes it; whether the outcome is
# `rising` with the score; which rows are events, or have the top outcome, as `leads`; and for
# Uno's, the `censoring`. core/concordance/concordance.h says how rows lead and trail.
comparable_pairs <- function(input) {
  outcome <- input$outcome
  mass <- case_weights(input)
  block <- if (!is.null(input$extra[["block"]])) group_codes(input$extra$block, "block")$code
  set <- list(time = outcome$value %||% outcome$time, leading = mass, trailing = mass,
              block = block)
  if (is.null(outcome$status)) {
    set$events <- pack_bits(rep(TRUE, input$rows))
    value <- unclass(set$time)
    return(list(sets = list(set), rising = TRUE, leads = value == max(value)))
  }
  events <- outcome$status == 1L
  if (!is.null(input[["horizon"]])) events <- events & outcome$time <= input$horizon
  set$events <- pack_bits(events)
  competing <- if (max(0L, outcome$status) == 2L) outcome$status == 2L
  if (input$uno) return(c(uno_pairs(set, input, competing), list(leads = events)))
  if (!is.null(competing)) set$time[competing] <- Inf
  list(sets = list(set), rising = FALSE, leads = events)
}

# A pair is seen if both rows are followed to its event. If the trailing row had an earlier event of
# another cause, it need only be followed to that: such pairs are a second set, with time reversed.
uno_pairs <- function(set, input, competing) {
  groups <- input$extra[["censoring_by"]]
  group <- if (!is.null(groups)) group_codes(groups, "censoring_by")$code
  own <- if (is.null(set$block) || is.null(group)) 1L else group[match(set$block, set$block)]
  if (any(group != own)) {
    abort("Uno's concordance weights a pair by one curve of censoring, so each `block` must lie ",
          "in one group of `censoring_by`. Give the same column as both.")
  }
  censoring <- new_censoring(set$time, input$outcome$status == 0L, input, group)
  weight <- if (is.null(set$leading)) censoring$weight else censoring$weight * set$leading
  sets <- list(replace(set, "leading", list(weight * censoring$weight)))
  if (!is.null(competing)) {
    reversed <- -2 * rank(set$time, ties.method = "min") - competing
    sets[[2]] <- replace(set, c("time", "leading", "trailing"),
                         list(reversed, weight, weight * competing))
  }
  list(sets = sets, rising = FALSE, censoring = censoring)
}

# For the input of one score: the `estimate`, NA if no pair is `comparable`. With `by_row`, for one
# copy of each row: the `pairs` that it is in, those that it has `won`, and the influence that is
# `added` by censoring.
concordance_sums <- function(input, pairs, by_row = FALSE) {
  if (input$rows == 0) return(list(estimate = NA_real_, comparable = 0))
  request <- list(score = input$x, lower = (input$direction == "lower") != pairs$rising,
                  detail = by_row * (1 + !is.null(pairs$censoring)), threads = input$threads)
  sums <- first <- .Call(C_concordance, c(pairs$sets[[1]], request))
  second <- if (length(pairs$sets) > 1) .Call(C_concordance, c(pairs$sets[[2]], request))
  if (!is.null(second)) sums <- Map(`+`, first, second)
  estimate <- if (sums$comparable > 0) sums$concordant / sums$comparable else NA_real_
  # Weights summed in two orders leave a trace where every pair is concordant.
  if (!is.null(pairs$sets[[1]]$leading) && isTRUE(estimate > 1 - 1e-13)) estimate <- 1
  copies <- input$counts %||% 1
  found <- c(list(estimate = estimate), sums[c("comparable", "pairs", "won")])
  if (!is.null(input$counts)) found[3:4] <- lapply(found[3:4], `/`, copies)
  if (!by_row || is.null(pairs$censoring)) return(found)
  # The first set has the leading row's censoring weight twice, and the second each row's once.
  pull <- 2 * (first$led_won - estimate * first$led_pairs)
  if (!is.null(second)) pull <- pull + second$won - estimate * second$pairs
  pull <- pull / (sums$comparable * copies)
  c(found, list(added = censoring_influence(pairs$censoring, seq_len(input$rows), pull)))
}

# Uno's weights need rows that are followed for long enough.
check_follow_up <- function(input, pairs, sums = concordance_sums(input, pairs, TRUE)) {
  ends <- follow_up_ends(pairs$censoring, input$outcome$time)
  if (any(ends < input[["horizon"]])) {
    abort("In one group, follow-up ends at ", format_time(min(ends)), ", before `horizon`, so its ",
          "concordance would cover less time than the others'. Use an earlier `horizon`.")
  }
  warn_heavy_weights(pairs$censoring$weight * pairs$leads, sums$pairs / sums$comparable,
                     "Uno's concordance", "the pairs", input$outcome$time)
}
