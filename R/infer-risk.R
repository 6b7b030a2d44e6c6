# The risk of the event by each time: one less the Kaplan-Meier curve, or with competing causes the
# Aalen-Johansen estimate. Both are the share of cases under censoring weights (Satten and Datta
# 2001), which gives their influence values too. `follow_up` is that of at_horizon(), and `group`
# is a factor with a value for each of its rows. A group that spans several of `censoring_by` has
# the mean of their curves, for as long as all are followed.

# A row for time 0, for each event and for the last follow-up in each group: group, time, risk.
risk_curves <- function(follow_up, group) {
  curves <- lapply(follow_up_groups(follow_up, group), function(rows) {
    if (rows$rows == 0) return(list(time = numeric(), risk = numeric()))
    outcome <- rows$outcome
    censoring <- new_censoring(outcome$time, outcome$status == 0L, rows,
                               censoring_groups(rows)$code)
    mass <- case_weights(rows) %||% rep(1, rows$rows)
    end <- min(follow_up_ends(censoring, outcome$time), max(outcome$time))
    cases <- censoring$order[(outcome$status == 1L & outcome$time <= end)[censoring$order]]
    if (!is.null(censoring$groups)) cases <- cases[order(outcome$time[cases])]
    time <- c(0, outcome$time[cases], end)
    risk <- cumsum(c(0, (mass * censoring$weight)[cases], 0)) / sum(mass)
    shown <- c(TRUE, diff(time[-1]) > 0, TRUE)
    list(time = time[shown], risk = pmin(risk[shown], 1))
  })
  column <- function(name) unlist(lapply(curves, `[[`, name), use.names = FALSE)
  sizes <- vapply(curves, function(curve) length(curve$time), 0)
  list2DF(list(group = factor(rep(levels(group), sizes), levels(group)), time = column("time"),
               risk = column("risk")))
}

follow_up_groups <- function(follow_up, group) {
  follow_up$x <- NULL
  lapply(split(seq_len(follow_up$rows), group), keep_rows, input = follow_up)
}

# A row a group: its rows `n`, its `events` and the rows `censored` by the horizon, and the `risk`
# there with its `std.error`. `effective` is the number of uncensored rows that would be as precise,
# for a binomial interval. The risk is NA where follow-up ends before the horizon.
risks_at_horizon <- function(follow_up, group) {
  blank <- c(n = 0, events = 0, censored = 0, risk = NA, std.error = NA, effective = 0)
  table <- vapply(follow_up_groups(follow_up, group), function(rows) {
    if (rows$rows == 0) blank else risk_at_horizon(rows)
  }, blank)
  data.frame(t(table), row.names = NULL)
}

risk_at_horizon <- function(rows) {
  group <- censoring_groups(rows)$code
  seen <- seen_by(rows$outcome, rows$horizon, group)
  case <- rows$outcome$status == 1L & seen$time < Inf
  censoring <- new_censoring(seen$time, seen$censored, rows, group)
  copies <- rows$counts %||% rep(1, rows$rows)
  sizes <- c(sum(copies), sum(copies[case]), censoring$censored_rows)
  if (length(censoring$ended) > 0) return(c(sizes, NA, NA, 0))
  share <- (rows$weights %||% rep(1, rows$rows)) / sum(case_weights(rows) %||% rows$rows)
  known <- share * censoring$weight * !seen$censored
  risk <- sum((known * copies)[case]) / sum(known * copies)
  influence <- known * (case - risk)
  influence <- influence + censoring_influence(censoring, seq_len(rows$rows), influence)
  cluster <- rows$extra[["cluster"]]
  unit <- if (!is.null(cluster)) group_codes(cluster, "cluster")$code
  squares <- function(x) if (is.null(unit)) sum(copies * x^2) else sum(rowsum(copies * x, unit)^2)
  variance <- squares(influence)
  effective <- if (risk > 0 && risk < 1) risk * (1 - risk) / variance else 1 / squares(known)
  c(sizes, risk, sqrt(variance), min(effective, sizes[1]))
}
