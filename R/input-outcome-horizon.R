# Times to an event as two classes: cumulative cases and dynamic controls (Heagerty and Zheng 2005),
# weighted by the inverse probability of censoring.

# The input of the rows whose class at the horizon is known, with `bits` and `classes`, and with
# their censoring weights in `weights`. It also has:
# * follow_up: the input of all the rows, with their times in `outcome`.
# * censoring, and each row's number in that as extra$subject: only if some row is censored, or
#   if the subjects are to be `tracked` from one horizon to the next.
at_horizon <- function(input, horizon = input$horizon, tracked = FALSE) {
  input$horizon <- horizon
  group <- censoring_groups(input)
  seen <- seen_by(input, group$code)
  if (!any(seen$past)) abort_past_follow_up(input, horizon)
  input$follow_up <- input[setdiff(names(input), "source")]
  known <- which(!seen$censored)
  positive <- (input$outcome$status * !seen$past)[known] == 1L
  input$outcome <- input$extra$censoring_by <- NULL
  by_then <- paste(input$cause, "by", format_time(horizon))
  input$classes <- c(positive = by_then, negative = paste("no", by_then))
  if (tracked || length(known) < input$rows) {
    input$censoring <- new_censoring(seen$time, seen$censored, input, group$code)
    if (length(input$censoring$ended) > 0) {
      kept <- positive | is_followed(input, group)[known]
      known <- known[kept]
      positive <- positive[kept]
    }
    weight <- input$censoring$weight[known]
    input <- keep_rows(input, known)
    input$extra$subject <- known
    input$weights <- if (is.null(input$weights)) weight else weight * input$weights
    warn_heavy_weights(weight, class_shares(input$weights, 2L - positive, input$counts),
                       "the estimate", "its class", pmin(seen$time[known], horizon))
  }
  input$bits <- pack_bits(positive)
  input
}

# A named list with an input for each horizon. Any other input is its own list of one.
each_horizon <- function(input) {
  if (length(input[["horizon"]]) < 2) return(list(input))
  setNames(lapply(input$horizon, at_horizon, input = input), category_text(input$horizon))
}

# A group of `by` gets the result that it would get alone, and so its own curve of censoring.
censoring_groups <- function(input) {
  given <- Filter(Negate(is.null), input$extra[c("by", "censoring_by")])
  columns <- do.call(c, lapply(unname(given), function(x) if (is.list(x)) x else list(x)))
  if (length(columns) > 0) group_codes(columns, names(given)[length(given)], sorted = TRUE)
}

# Follow-up as it stands at the horizon: each row's `time`, infinite if it is `past`, and whether it
# is `censored` by then. Rows censored exactly there are known to be negatives. Where they outnumber
# those followed for longer, as at a study's planned end, they are past and stand for themselves.
seen_by <- function(input, group) {
  time <- input$outcome$time
  past <- time > input$horizon
  censored <- past + input$outcome$status == 0L
  last <- which(censored)
  last <- last[time[last] == input$horizon]
  if (length(last) > 0) {
    group <- group %||% rep(1L, input$rows)
    excess <- sum_by_code(replace(-past, last, 1) * (input$counts %||% 1), group)
    last <- last[excess[group[last]] > 0]
    past[last] <- TRUE
    censored[last] <- FALSE
  }
  time[past] <- Inf
  list(time = time, past = past, censored = censored)
}

# Whether each row's group has someone to stand for its censored rows.
is_followed <- function(input, group) {
  ended <- input$censoring$ended
  words <- paste0("No one in the group ", listed(quoted(as.character(group$values[ended]))),
                  " was followed up to `horizon`, so it has no negatives.")
  if (!is.null(input$follow_up$extra[["censoring_by"]])) {
    abort(words, " Use an earlier `horizon`, or merge groups of `censoring_by`.")
  }
  warn(words)
  !group$code %in% ended
}

# The rows' `share` of the `whole` costs a pass, and so is found only if some `weight` is great.
warn_heavy_weights <- function(weight, share, estimate, whole, time) {
  heavy <- if (max(weight) >= 4) which(weight >= 4 & share >= 0.05)
  if (length(heavy) > 0) {
    warn("A few censoring weights carry ", estimate, ": a row stands for up to ",
         round(max(weight[heavy])), " rows, and has up to ", round(100 * max(share[heavy])),
         "% of ", whole, ". A `horizon` before ", format_time(min(time[heavy])), " is safer.")
  }
}

# For a printout's line about the rows, or NULL.
format_censored <- function(censoring) {
  if (is.null(censoring)) return(NULL)
  paste0(format_count(censoring$censored_rows), " censored",
         if (!is.null(censoring$censored_as)) paste0(" (", quoted(censoring$censored_as), ")"),
         " earlier")
}
