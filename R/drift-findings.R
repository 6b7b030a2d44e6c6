# What a period's records show. A finding has a `reason`, the `column` and the `segment` that it
# lies in or else NA, its `text`, and whether it raises the `alarm`.

finding_kinds <- local({
  feed <- "Check this column's feed. If the change is meant, accept it."
  moved <- "Confirm the loss with labels. Then refit the model, or accept the new population."
  kinds <- rbind(
    c("failure", "broken feed", "Mend the feed: the model gives no scores."),
    c("schema", "broken feed", "Mend the feed, or accept the new schema."),
    c("replayed", "broken feed", feed),
    c("drift", "broken feed", feed),
    c("volume", "volume", "Find the missing rows and give the period again, or accept its size."),
    c("skipped", "volume", "Find the missing batch, and give it under its own name."),
    c("repeated", "volume", "Check that the feed is not stale, and give the period's own rows."),
    c("auc", "lost performance", "Unless a feed is at fault, refit the model on recent rows."),
    c("rate", "lost performance", "Check the labels. If they are sound, recalibrate the model."),
    c("expected", "moved population", moved),
    c("scores", "moved population", moved)
  )
  data.frame(reason = kinds[, 1], kind = kinds[, 2], advice = kinds[, 3])
})

label_reasons <- c("auc", "rate")

# The least error of the log-odds that matters.
material_odds <- log(1.25)

new_findings <- function(reason, text, column = NA, alarm = TRUE, closed = FALSE) {
  fields <- list(reason = as.character(reason), column = as.character(column),
                 segment = NA_character_, text = as.character(text), alarm = alarm, closed = closed)
  list2DF(lapply(fields, rep_len, length(text)))
}

# Each kind of check may raise a false alarm in a share of `alpha`. Segments take half of it, and
# spend most on the AUC, which is noisy in few rows.
check_levels <- function(monitor, k) {
  segments <- length(monitor$reference$segments)
  shares <- if (k == 1) c(0.4, 0.35, 0.1, 0.1) / (1 + (segments > 0)) else
    c(0.2, 0.7, 0.05, 0.05) / (2 * segments)
  setNames(monitor$settings$alpha * shares, c("feed", "auc", "rate", "population"))
}

# The periods before the place `at`, from the reference's on. Each gains whether it is `live`,
# whether it has been `accepted`, and how many acceptances it follows.
periods_before <- function(monitor, at) {
  live <- lapply(head(monitor$reports, at - 1), `[[`, "period")
  periods <- c(unname(monitor$reference$periods), live)
  accepted <- starts <- logical(length(periods))
  for (k in which(lengths(lapply(periods, `[[`, "accepts")) > 0)) {
    from <- match(periods[[k]]$accepts, names(periods))
    accepted[from:k] <- starts[from] <- TRUE
  }
  Map(c, periods, live = seq_along(periods) > length(periods) - length(live), accepted = accepted,
      normals = cumsum(starts))
}

# The `k`th group of each period that has one. A segment's figures are taken less the whole batch's,
# its `offset`, so that what strikes all rows alike cancels.
group_history <- function(periods, k) {
  lapply(Filter(function(period) length(period$groups) >= k, periods), function(period) {
    group <- period$groups[[k]]
    group$offset <- c(auc = 0, rate = 0)
    if (k > 1) {
      whole <- period$groups[[1]]$figures
      group$offset <- vapply(whole, `[[`, 0, "y")
      # The whole holds the segment, so the difference has the difference of their variances.
      group$figures <- Map(function(own, all) {
        replace(own - all, "v", max(own[["v"]] - all[["v"]], all[["v"]] / 10))
      }, group$figures, whole)
    }
    era <- if (period$live) paste(period$normals, period$retrained)
    c(group, period[c("live", "accepted", "normals")], era = era %||% "reference")
  })
}

# The findings of one group of rows, which is the last of `groups`.
judge_group <- function(groups, settings, levels) {
  now <- groups[[length(groups)]]
  faults <- Filter(function(record) !is.null(record$fault), now$columns)
  faults <- Map(function(record, name) {
    c(record, cost = if (name %in% now$costs$column) list(now$costs[now$costs$column == name, ]))
  }, faults, names(faults))
  is_costly <- vapply(faults, function(record) {
    cost <- record$cost
    if (is.null(cost)) return(column_effect(record$step) >= settings$min_effect)
    # A feed that is plainly broken gets no benefit of the doubt.
    doubt <- if (step_kinds[record$fault, "wanders"]) cost$se else 2 * cost$batch_se
    possible <- cost$impact + doubt
    cost$moves >= settings$min_shift || (possible > 0 && possible >= settings$min_impact)
  }, NA)
  history <- lapply(c(auc = "auc", rate = "rate"), figure_history, groups = groups)
  fits <- Map(fit_periods, lapply(history, head, -1), now$era, names(history))
  closed <- is_costly & as.logical(Map(is_cleared, faults, names(faults), list(groups), list(fits),
                                       settings$min_impact))
  rbind(
    new_findings(ifelse(vapply(faults, function(one) is.null(one$cost), NA), "drift", "replayed"),
                 unlist(Map(format_fault, faults, names(faults), closed)), names(faults),
                 is_costly & !closed, closed),
    volume_finding(groups),
    performance_findings(history, fits, now, any(is_costly & !closed), settings, levels)
  )
}

column_effect <- function(step) min(0.5, (step[["shape"]] + step[["missing"]]) / 2)

format_fault <- function(record, name, closed) {
  cost <- record$cost
  paste0("in ", shortened(name), ", ", record$text, if (closed) {
    ", but the labels show no loss"
  } else if (!is.null(cost)) {
    sprintf(", which costs about %s of AUC%s", format_auc(max(cost$impact, 0)),
            if (cost$moves >= 0.05) sprintf(" and moves %s of the rows past a cut-off",
                                            format_share(cost$moves)) else "")
  })
}

# Whether the labels show that a column's fault does no harm: the rate is as usual, and the AUC is
# too, surely enough to rule out the fault's cost. A change that no population makes needs more.
is_cleared <- function(record, name, groups, fits, min_impact) {
  now <- groups[[length(groups)]]
  auc <- now$figures$auc
  rate <- now$figures$rate
  wanders <- step_kinds[record$fault, "wanders"]
  is_new <- length(groups) == 1 || is.null(groups[[length(groups) - 1]]$columns[[name]]$fault)
  loss <- fits$auc$level - auc[["y"]]
  isTRUE((wanders || !is_new) &&
           loss < max(logit_loss(now, min_impact), sqrt(auc[["v"]])) &&
           loss + (2 - wanders) * period_sd(fits$auc, auc[["v"]]) <
             logit_loss(now, max(record$cost$impact, 3 * min_impact)) &&
           abs(rate[["y"]] - fits$rate$level) < max(material_odds, 2 * sqrt(rate[["v"]])))
}

# A group's AUC at the figure `y`; and a loss of AUC as a fall of `y`.
figure_auc <- function(group, y) plogis(group$origin$auc[["y"]] + y)

logit_loss <- function(group, loss) group$origin$auc[["y"]] - auc_logit(figure_auc(group, 0) - loss)

# The scores of a `broken` feed foretell nothing.
performance_findings <- function(history, fits, now, broken, settings, levels) {
  y <- vapply(now$figures, `[[`, 0, "y")
  least <- c(auc = logit_loss(now, settings$min_impact), rate = material_odds)
  usual <- vapply(names(y), function(figure) {
    if (is.na(y[[figure]])) return(NA_real_)
    lost_performance(history[[figure]], figure, least[[figure]], levels[[figure]])
  }, 0)
  moved <- if (broken || is.na(now$figures$auc[["x"]])) NA else
    lasting_loss(history$auc, fits$auc, least[["auc"]], levels[["population"]])
  cleared <- isTRUE(fits$auc$level - y[["auc"]] < max(least[["auc"]], moved / 2))
  aucs <- figure_auc(now, c(y[["auc"]], usual[["auc"]]) + now$offset[["auc"]])
  times <- signif(exp(c(y[["rate"]], usual[["rate"]]) + now$offset[["rate"]]), 2)
  rbind(
    new_findings("auc", if (!is.na(usual[["auc"]])) {
      sprintf("the real AUC is %.3f, where %.3f is usual", aucs[1], aucs[2])
    }),
    new_findings("rate", if (!is.na(usual[["rate"]])) {
      sprintf("the odds of a positive label are %g times those %s, where %g is usual", times[1],
              if (is.na(figure_auc(now, 0))) "in the reference" else "predicted", times[2])
    }),
    new_findings("expected", if (!is.na(moved)) {
      paste0("the population has moved for three periods or more, which is expected to cost ",
             format_auc(-diff(figure_auc(now, fits$auc$level - c(0, moved)))), " of AUC",
             if (cleared) ", but the labels show no such loss")
    }, alarm = !cleared, closed = cleared)
  )
}

# A fall to under half of the recent periods' rows, and well beyond any step before. While there
# are few it must be to a quarter; and from the reference, which may be cut otherwise, to a tenth.
volume_finding <- function(groups) {
  now <- groups[[length(groups)]]
  past <- Filter(function(group) group$accepted || !"volume" %in% group$findings$reason,
                 head(groups, -1))
  if (length(past) == 0) return(NULL)
  part <- function(name, like) vapply(past, `[[`, like, name)
  stage <- paste(part("live", NA), part("normals", 0))
  steps <- abs(diff(log1p(part("rows", 0))))[stage[-1] == head(stage, -1)]
  usual <- median(tail(part("rows", 0)[stage == tail(stage, 1)], 3))
  least <- if (!past[[length(past)]]$live) 10 else if (length(steps) < learning_periods) 4 else 2
  limit <- max(log(least), pmin(2 * steps, steps + log(2)))
  fell <- log1p(usual) - log1p(now$rows) > limit && sqrt(usual) - sqrt(now$rows) > sure_z
  new_findings("volume", if (fell) {
    paste("the rows fell from", format_count(round(usual)), "to", format_count(now$rows))
  })
}

# What concerns the batch as a whole.
batch_findings <- function(monitor, at, past) {
  report <- monitor$reports[[at]]
  names <- head(names(monitor$reports), at)
  accepted <- monitor$reports[intersect(names(Filter(function(one) one$accepted, past)), names)]
  known <- unlist(lapply(accepted, function(one) paste(one$schema$column, one$schema$change)))
  schema <- report$schema[!paste(report$schema$column, report$schema$change) %in% known, ]
  twin <- names(Filter(function(period) any(period$content == report$period$content), past))
  rbind(
    new_findings("schema", paste(shortened(schema$column), sub("^only", "is only", schema$detail)),
                 schema$column, schema$column %in% (monitor$baseline$used %||% schema$column)),
    new_findings("failure", if (!is.null(report$impact$failure)) "the model cannot score the rows"),
    new_findings("repeated", if (length(twin) > 0) {
      paste("the batch is the same as", if (twin[1] == "") "one in the reference" else twin[1])
    }),
    new_findings("skipped", if (skips_period(names, names(monitor$reference$periods))) {
      paste("there is no batch between", names[at - 1], "and", names[at])
    })
  )
}

# The monitor with the verdict of the period at the place `at`, from the records up to there.
judge_period <- function(monitor, at) {
  report <- monitor$reports[[at]]
  period <- report$period
  past <- periods_before(monitor, at)
  for (k in seq_along(period$groups)) period$groups[[k]]$findings <- NULL
  own <- c(period, live = TRUE, accepted = FALSE,
           normals = if (length(past) > 0) past[[length(past)]]$normals else 0)
  findings <- batch_findings(monitor, at, past)
  for (k in seq_along(period$groups)) {
    groups <- group_history(c(past, list(own)), k)
    found <- judge_group(groups, monitor$settings, check_levels(monitor, k))
    period$groups[[k]]$findings <- found
    # The expected AUC is a forecast, and later labels leave it as it was.
    now <- groups[[length(groups)]]
    if (k == 1 && !is.na(now$figures$auc[["x"]]) && is.na(report$impact$expected_auc)) {
      expected <- figure_auc(now, expected_figure(figure_history(groups, "auc")))
      report$impact <- with_auc(report$impact, "expected_auc", expected)
    }
    findings <- rbind(findings, if (k > 1) in_segment(found, findings, monitor, k - 1) else found)
  }
  # A logged score moves because of some other column.
  at_fault <- report$columns[match(findings$column, report$columns$column), ]
  period$findings <- findings[order(
    !findings$alarm, is.na(findings$column), -(at_fault[["impact"]] %||% at_fault$effect),
    findings$column %in% monitor$baseline$declared, -at_fault$effect
  ), ]
  report[c("period", "reasons")] <- list(period, unique(findings$reason[findings$alarm]))
  report$columns$drift <- report$columns$column %in% findings$column[findings$alarm]
  report$columns$changed <- report$columns$changed | report$columns$column %in% findings$column
  report$drift <- any(report$columns$drift)
  monitor$reports[[at]] <- with_status(report, any(findings$alarm),
                                       nrow(findings) > 0 || any(report$columns$changed))
  monitor
}

# A segment's findings, but for those that the whole batch has.
in_segment <- function(found, whole, monitor, k) {
  whole <- whole[whole$alarm & is.na(whole$segment), ]
  found <- found[!paste(found$reason, found$column) %in% paste(whole$reason, whole$column), ]
  name <- paste(monitor$settings$segment, "=", shortened(monitor$reference$segments[k]))
  found$segment <- rep(name, nrow(found))
  found$text <- sprintf("where %s, %s", name, found$text)
  found
}
