# The Kaplan-Meier curve G of the censoring times, and the influence of having estimated it.
#
# Rows go in the order of time, with events before the censorings of the same time. A censored row
# multiplies G by the weight after it, over the weight from it on. These factors telescope over tied
# rows, so ties need no more care.

# `f` of a vector whose `groups` are runs of rows, within each.
within_groups <- function(x, groups, f) {
  if (is.null(groups)) f(x) else unlist(lapply(split(x, groups), f), use.names = FALSE)
}

sums_from <- function(x) rev(cumsum(rev(x)))

shifted_up <- function(x) c(x[-1], 0)

# Has each subject's `weight`, 1 / G just before its time; and the groups that have `ended`, with
# G at 0. `input` has the subjects' weights, counts and clusters.
new_censoring <- function(time, censored, input, group = NULL) {
  order <- if (is.null(group)) order(time, censored) else order(group, time, censored)
  groups <- if (!is.null(group)) structure(group[order], class = "factor",
                                           levels = paste(seq_len(max(group))))
  lost <- which(censored[order])
  mass <- case_weights(input)[order] %||% rep(1, length(order))
  from <- within_groups(mass, groups, sums_from)
  after <- within_groups(from, groups, shifted_up)[lost]
  factor <- replace(rep(1, length(order)), lost, from[lost] / after)
  weight <- numeric(length(order))
  weight[order] <- within_groups(factor, groups, function(x) cumprod(c(1, x[-length(x)])))
  list(weight = weight, order = order, groups = groups, lost = lost, at_risk = from[lost],
       hazard = replace(mass[lost] / after, after == 0, 0),
       ended = as.integer(groups[lost[after == 0]]), weights = input$weights,
       counts = input$counts, cluster = input$extra[["cluster"]],
       censored_rows = sum(input$counts[censored] %||% censored))
}

# What each subject adds to an estimate's error through G (Blanche, Dartigues and Jacqmin-Gadda
# 2013). `influence` is the estimate's derivative in the log of the censoring weight of each of the
# `subject`s. Like the result, it is for one copy of a row that has a count.
censoring_influence <- function(censoring, subject, influence) {
  lost <- censoring$lost
  added <- numeric(length(censoring$order))
  own <- replace(added, subject, influence * (censoring$counts[subject] %||% 1))
  later <- within_groups(own[censoring$order], censoring$groups, sums_from)[lost] /
    censoring$at_risk
  sorted <- -within_groups(replace(added, lost, later * censoring$hazard), censoring$groups,
                           function(x) cumsum(c(0, x[-length(x)])))
  sorted[lost] <- sorted[lost] + later
  added[censoring$order] <- sorted
  added * (censoring$weights %||% 1)
}
