# The pairs behind a concordance. core/concordance/concordance.h says how rows lead and trail.

# What all the scores of an input share: `sets` of pairs, each as C takes it; whether the outcome is
# `rising` with the score; which rows are events, or have the top outcome, as `leads`; and for
# Uno's, the `censoring`.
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
# copy of each row: its `share` of the pairs, its `placement` or the part of those that is
# concordant, and the influence that is `added` by censoring.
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
  found <- list(estimate = estimate, comparable = sums$comparable)
  if (!by_row) return(found)
  total <- max(sums$comparable, 1e-300) * (input$counts %||% 1)
  found[c("share", "placement")] <- list(sums$pairs / total, sums$won / sums$pairs)
  if (is.null(pairs$censoring)) return(found)
  # The first set has the leading row's censoring weight twice, and the second each row's once.
  pull <- 2 * (first$led_won - estimate * first$led_pairs)
  if (!is.null(second)) pull <- pull + second$won - estimate * second$pairs
  c(found, list(added = censoring_influence(pairs$censoring, seq_len(input$rows), pull / total)))
}

# Uno's weights need rows that are followed for long enough.
check_follow_up <- function(input, pairs, share = concordance_sums(input, pairs, TRUE)$share) {
  ends <- follow_up_ends(pairs$censoring, input$outcome$time)
  if (any(ends < input[["horizon"]])) {
    abort("In one group, follow-up ends at ", format_time(min(ends)), ", before `horizon`, so its ",
          "concordance would cover less time than the others'. Use an earlier `horizon`.")
  }
  warn_heavy_weights(pairs$censoring$weight * pairs$leads, share, "Uno's concordance", "the pairs",
                     input$outcome$time)
}
