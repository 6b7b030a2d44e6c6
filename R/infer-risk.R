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

# The estimates of each group's risk at the horizon. Their `columns` are its rows `n`, its `events`
# and the rows `censored` by then. The risk is NA where follow-up ends before the horizon.
risk_estimates <- function(follow_up, group) {
  x <- bind_estimates(lapply(follow_up_groups(follow_up, group), function(rows) {
    x <- given_estimates(NA_real_, NA_real_, kind = "rate")
    x$columns <- list(n = 0, events = 0, censored = 0)
    if (rows$rows == 0) return(x)
    censoring_group <- censoring_groups(rows)$code
    seen <- seen_by(rows, censoring_group)
    rows$censoring <- new_censoring(seen$time, seen$censored, rows, censoring_group)
    rows$extra$subject <- seq_len(rows$rows)
    rows$weights <- (rows$weights %||% 1) * rows$censoring$weight * !seen$censored
    case <- rows$outcome$status == 1L & !seen$past
    risk <- weighted.mean(case, case_weights(rows))
    if (length(rows$censoring$ended) == 0) {
      x <- new_estimates(risk, case - risk, design_of(rows, NULL), "rate")
    }
    copies <- rows$counts %||% rep(1, rows$rows)
    x$columns <- list(n = sum(copies), events = sum(copies[case]),
                      censored = sum(copies[seen$censored]))
    x
  }))
  if (is.null(follow_up$extra[["cluster"]])) x$sample <- seq_along(x$sample)
  x
}
