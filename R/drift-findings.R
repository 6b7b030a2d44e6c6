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

# The least error of the log-odds that matters.
material_odds <- log(1.25)

# Labels that show no loss have `closed` a finding.
new_findings <- function(reason, text, column = NA, alarm = TRUE, closed = FALSE) {
  fields <- list(reason = as.character(reason), column = as.character(column),
                 segment = NA_character_, alarm = alarm & !closed, closed = closed,
                 text = paste0(text, ifelse(closed, ", but the labels show no loss", "")))
  list2DF(lapply(fields, rep_len, length(text)))
}

# Each kind of check may raise a false alarm in a share of `alpha`. Segments take half of it, and
# spend most on the AUC, which is noisy in few rows.
check_levels <- function(monitor, k) {
  segments <- length(monitor$reference$segments)
  shares <- if (k == 1) c(0.4, 0.3, 0.2, 0.1) / (1 + (segments > 0)) else
    c(0.2, 0.7, 0.05, 0.05) / (2 * segments)
  setNames(monitor$settings$alpha * shares, c("feed", "auc", "rate", "expected"))
}

# The reference's periods, and then the first `count` others.
first_periods <- function(monitor, count) {
  c(unname(monitor$reference$periods), lapply(head(monitor$reports, count), `[[`, "period"))
}

# The `k`th group of each period that has one.
group_history <- function(periods, k) {
  lapply(Filter(function(period) length(period$groups) >= k, periods), function(period) {
    c(period$groups[[k]], period[c("live", "accepted", "normals", "retrained")])
  })
}

# The findings of one group of rows, which is the last of `groups`.
judge_group <- function(groups, settings, levels) {
  now <- groups[[length(groups)]]
  histories <- lapply(setNames(nm = names(figure_kinds)), figure_history, groups = groups)
  origin <- now$figures["origin", "auc"]
  angle_of <- function(loss) origin - as_angle(as_auc(origin) - loss)
  least <- c(auc = angle_of(settings$min_impact), rate = material_odds)
  gap <- vapply(histories, level_gaps, 0, span = 1)
  # Labels close a fault if the rate is as usual, and the AUC is too, surely enough to rule out the
  # fault's cost. A change that no population makes needs more, and never closes at once.
  is_usual <- isTRUE(all(c(-gap[["auc"]], abs(gap[["rate"]])) <
                           pmax(least, 1:2 * sqrt(now$figures["v", names(least)]))))
  before <- if (length(groups) > 1) groups[[length(groups) - 1]]$columns
  faults <- Filter(function(record) !is.null(record$fault), now$columns)
  feeds <- do.call(rbind, Map(function(record, name) {
    wanders <- step_kinds[record$fault, "wanders"]
    closed <- record$costly && is_usual && (wanders || !is.null(before[[name]]$fault)) &&
      (2 - wanders) * level_shift(histories$auc, 1, figure_kinds$auc$spread)$sd - gap[["auc"]] <
        angle_of(max(record$impact, 3 * settings$min_impact))
    new_findings(if (is.null(record$impact)) "drift" else "replayed",
                 paste0("in ", shortened(name), ", ", record$text), name, record$costly, closed)
  }, unname(faults), names(faults)))
  # The scores of a broken feed foretell nothing.
  if (any(feeds$alarm)) histories$expected$y <- NA
  lost <- mapply(lost_level, histories, names(histories), least[c(1, 2, 1)], levels[-1])
  found <- new_findings(names(lost), format_losses(now$figures, lost), closed = c(
    FALSE, FALSE, isTRUE(gap[["auc"]] > min(-least[["auc"]], lost[["expected"]] / 2))
  ))
  rbind(feeds, volume_finding(groups), found[!is.na(lost), ])
}

format_losses <- function(figures, gaps) {
  now <- figures["value", ]
  usual <- now - gaps
  c(sprintf("the real AUC is %.3f, where %.3f is usual", as_auc(now[1]), as_auc(usual[1])),
    sprintf("the odds of a positive label are %g times those %s, where %g is usual",
            signif(exp(now[2]), 2), if (is.na(now[3])) "in the reference" else "predicted",
            signif(exp(usual[2]), 2)),
    sprintf("the population has moved, which is expected to cost %.3f of AUC",
            as_auc(usual[3]) - as_auc(now[3])))
}

# A fall to under half of the recent periods' rows, and well beyond any step before. While there
# are few it must be to a quarter; and from the reference, which may be cut otherwise, to a tenth.
volume_finding <- function(groups) {
  now <- groups[[length(groups)]]
  past <- Filter(function(group) group$accepted || !"volume" %in% group$alarms, head(groups, -1))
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
  changes <- function(report) paste(report$schema$column, report$schema$change)
  accepted <- Filter(function(one) one$period$accepted, head(monitor$reports, at - 1))
  schema <- report$schema[!changes(report) %in% unlist(lapply(accepted, changes)), ]
  twin <- names(Filter(function(period) any(period$content == report$period$content), past))
  rbind(
    new_findings("schema", sprintf("%s %s", shortened(schema$column),
                                   sub("^only", "is only", schema$detail)),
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

# The report of the period at the place `at` with its verdict, from the records up to there.
judge_period <- function(monitor, at) {
  report <- monitor$reports[[at]]
  periods <- first_periods(monitor, at)
  findings <- batch_findings(monitor, at, head(periods, -1))
  for (k in seq_along(report$period$groups)) {
    groups <- group_history(periods, k)
    found <- judge_group(groups, monitor$settings, check_levels(monitor, k))
    report$period$groups[[k]][c("alarms", "closed")] <-
      list(found$reason[found$alarm], found$column[found$closed])
    findings <- rbind(findings, if (k > 1) in_segment(found, findings, monitor, k - 1) else found)
  }
  # A logged score moves because of some other column.
  at_fault <- report$columns[match(findings$column, report$columns$column), ]
  report$period$findings <- findings[order(
    !findings$alarm, is.na(findings$column), -(at_fault[["impact"]] %||% at_fault$effect),
    findings$column %in% monitor$baseline$declared, -at_fault$effect
  ), ]
  report$reasons <- unique(findings$reason[findings$alarm])
  report$columns$drift <- report$columns$column %in% findings$column[findings$alarm]
  report$columns$changed <- report$columns$changed | report$columns$column %in% findings$column
  report$drift <- any(report$columns$drift)
  with_status(report, any(findings$alarm), nrow(findings) > 0 || any(report$columns$changed))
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
