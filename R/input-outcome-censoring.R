# The Kaplan-Meier curve G of the censoring times: see core/concordance/censoring.h.

# Has each subject's `weight`, 1 / G just before its time; their `order` by group and time,
# their `groups` in that order, and each one's `place` in it; where each group `ends`; and the
# groups that have `ended`, with G at 0. `input` has the subjects' weights, counts, clusters and
# blocks.
new_censoring <- function(time, censored, input, group = NULL) {
  curve <- .Call(C_censoring_curve, list(
    time = time, events = invert_bits(pack_bits(censored), length(time)), block = group,
    mass = case_weights(input), threads = input$threads
  ))
  last <- if (is.null(group)) length(time) else cumsum(tabulate(group))
  copies <- if (!is.null(group)) censored * (input$counts %||% 1)
  c(curve, list(groups = group[curve$order], ended = which(censored[curve$order[last]]),
                weights = input$weights, counts = input$counts, cluster = input$extra[["cluster"]],
                block = input$extra[["block"]], censored_as = input[["censored_as"]], ends = last,
                place = if (!is.null(group)) order(curve$order),
                censored_rows = sum(input$counts[censored] %||% censored),
                censored_by_group = if (!is.null(group)) c(rowsum(copies, group))))
}

# The last time of each group that has ended.
follow_up_ends <- function(censoring, time) time[censoring$order[censoring$ends[censoring$ended]]]

# What each subject adds to an estimate's error through G (Blanche, Dartigues and Jacqmin-Gadda
# 2013). `influence` is the estimate's derivative in the log of the censoring weight of each of the
# `subject`s. Like the result, it is for one copy of a row that has a count.
censoring_influence <- function(censoring, subject, influence) {
  if (!is.null(censoring$counts)) influence <- influence * censoring$counts[subject]
  request <- c(censoring, list(subject = subject, influence = influence))
  added <- .Call(C_censoring_influence, request)
  if (is.null(censoring$weights)) added else added * censoring$weights
}
