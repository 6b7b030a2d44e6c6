#' Whether drift matters to a model
#'
#' Given a `model` and a labelled reference, [drift_report()] and [drift_monitor()] estimate what a
#' change costs before the labels come. The reference must be rows that the model was not trained
#' on. The training rows of one of our models or of a `glm` are refused, and so are scores that run
#' the wrong way. Columns that such a model uses are never set aside as identifiers. A function that
#' hands back one of the columns is taken as `score`, since what lies behind that column is unknown.
#'
#' @section Two estimates:
#' * The **expected** AUC holds if the population moved and the model is still right. Each current
#'   row counts as a positive with the chance that the reference shows at its score. Reference rows
#'   are weighted to resemble the current ones (Białek and others 2024, arXiv:2401.08348).
#' * The **replayed** AUC holds if the feed broke. The same change is made to the labelled reference
#'   rows, and the model is measured there. As few rows as possible move between categories,
#'   missing values and new spikes, and other numbers are matched by quantile. Swapped codes, a
#'   changed sign and a shuffle are replayed where the other columns reveal them.
#'
#' Each interval holds only under its estimate's assumption. Neither estimate can see a change in
#' how the label depends on the columns, or a fault that strikes one class more than the other. Only
#' the real AUC can, which is given when the current table has the `label`.
#'
#' @section The alarm of a report:
#' `reasons` says what raised it. The first three need a significant change in the rows, or a change
#' in the scores that is significant at `alpha / 100`. The next two need labels, and in a report
#' they share a further `alpha / 5`.
#'
#' | Reason | Raised when |
#' |---|---|
#' | `"replayed"` | `possible_loss` reaches `min_impact` |
#' | `"expected"` | The expected AUC is lower by `min_impact`, and significantly so |
#' | `"scores"` | The share above some cut-off moves by `min_shift`, and significantly so |
#' | `"auc"` | The real AUC is lower by `min_impact`, and significantly so |
#' | `"rate"` | The predicted rate is newly, significantly off by 25% of the rarer class's rate |
#' | `"drift"` | With `score`, the tables differ, at a cost that is unknown |
#' | `"schema"` | A column that the model may use is gone, or has another type |
#' | `"failure"` | The model fails on the current rows; `impact$failure` says so |
#'
#' Any other change has the status `"changed"`. A report with a model draws from its own fixed
#' stream of random numbers, so the same tables always give the same verdict.
#'
#' @section Results:
#' `impact` is a list of `reference_auc`, `expected_auc`, `replayed_auc` and `auc`, with their 95%
#' limits in `conf.int`; the mean probabilities `reference_rate` and `predicted_rate`;
#' `possible_loss`, the most AUC lost by replaying the changed columns together or one alone, plus
#' its standard error; and
#' `score_shift`, the distance that `min_shift` bounds. For the rows `labelled` so far it has
#' `observed_rate`, their mean probability `labelled_rate`, and `calibration`.
#' Scores that are no probabilities are first calibrated on the
#' reference.
#'
#' `columns` is in order of `impact`, the AUC lost by replaying that column alone. `shift` is the
#' column's part of the change in mean probability; with `impact$other_shift` they add up to it.
#' @examples
#' set.seed(1)
#' rows <- split(quakes, rep_len(1:3, 1000))
#' deep <- ranker_tree(depth > 300 ~ lat + long, rows[[1]])
#' reference <- transform(rows[[2]], deep = depth > 300)
#' drift_report(reference, transform(rows[[3]], long = long - 360), model = deep, label = "deep")
#' @name drift-impact
NULL

auc_names <- c("reference_auc", "expected_auc", "replayed_auc", "auc")

# The report with what the scores alone say, and any labels. `rows` are from watched_rows().
with_scores <- function(report, baseline, rows, settings) {
  report[c("min_impact", "min_shift")] <- settings[c("min_impact", "min_shift")]
  unwatched <- report$set_aside$column %in% intersect(settings$ignore, baseline$declared)
  report$set_aside$reason[unwatched] <- "ignored, though the model uses it"
  report$schema <- list2DF(take(report$schema, order(!report$schema$column %in% baseline$used)))
  impact <- list(conf.int = matrix(NA_real_, 4, 2, FALSE, list(auc_names, c("2.5 %", "97.5 %"))),
                 reference_rate = weighted.mean(baseline$rate, baseline$weights), labelled = 0)
  impact[c(auc_names, "predicted_rate", "score_shift", "other_shift", "possible_loss",
           "observed_rate")] <- NA_real_
  if (is.null(rows$score)) {
    impact$failure <- "The model stops with an error on these rows, or gives no scores."
  } else {
    impact$predicted_rate <- weighted.mean(rows$rate, rows$weights)
    impact$score_shift <- largest_gap(baseline$score, rows$score, baseline$weights, rows$weights)
    impact$other_shift <- impact$predicted_rate - impact$reference_rate
  }
  report$impact <- with_labels(with_auc(impact, "reference_auc", baseline$auc), rows)
  report
}

# `auc` starts with an estimate and its limits.
with_auc <- function(impact, name, auc) {
  impact[[name]] <- auc[[1]]
  impact$conf.int[name, ] <- auc[2:3]
  impact
}

labelled_rows <- function(rows) take(rows, which(!is.na(rows$positive)))

with_labels <- function(impact, rows) {
  rows <- labelled_rows(rows)
  if (length(rows$score) == 0) return(impact)
  calibration <- calibration_fit(tally_scores(rows$rate, rows$positive, rows$weights))
  modifyList(with_auc(impact, "auc", measured_auc(rows)), list(
    labelled = as.double(length(rows$positive)),
    observed_rate = weighted.mean(rows$positive, rows$weights),
    labelled_rate = weighted.mean(rows$rate, rows$weights),
    calibration = calibration[c("brier", "intercept", "slope", "observed_expected")]
  ))
}

# The report with a replay's costs, and its columns in their order. `replay` is NULL if the costs
# are unknown.
with_replay <- function(report, replay) {
  columns <- report$columns
  at <- match(columns$column, replay$columns$column)
  for (name in c("impact", "shift")) {
    columns[[name]] <- as.double(replay$columns[[name]])[at]
    columns[[name]][!columns$changed & !is.null(replay)] <- 0
  }
  report$columns <- `rownames<-`(columns[order(!columns$changed, -abs(columns$impact)), ], NULL)
  if (is.null(replay)) return(report)
  report$impact <- with_auc(report$impact, "replayed_auc", replay$auc)
  report$impact$possible_loss <- replay$possible
  report$impact$other_shift <- report$impact$other_shift - sum(replay$columns$shift)
  report
}

most_replayed_rows <- 20000

# Fewer rows as more columns are replayed; but for a rare class, up to ten times as many.
replayed_rows <- function(columns, positive) {
  usual <- clamped(10 * most_replayed_rows %/% columns, most_replayed_rows / 10, most_replayed_rows)
  clamped(ceiling(200 * length(positive) / rarer_class_size(positive)), usual, 10 * usual)
}

# For each table, at most `most` of the rows `within` that need no weights to stand for them all.
representative_rows <- function(designs, most, within = NULL) {
  Map(function(design, rows) {
    if (is.null(rows)) rows <- seq_along(design$weights)
    rows <- rows[sample.int(length(rows))]
    size <- min(most, ceiling(independent_rows(design$weights[rows])))
    sort(rows[even_places(design$weights[rows], size)])
  }, designs, within %||% list(NULL))
}

# The cost of replaying each `changed` column, and all of them together. Each of the `columns` has
# its `impact`, with the standard error for the reference and for a batch of the current size; its
# `shift` of the mean probability; and how far it `moves` the scores. `within` may have the rows of
# each table to use.
replay_changes <- function(baseline, comparison, changed, shuffled, settings, within = NULL) {
  if (length(changed) == 0) {
    return(list(auc = baseline$auc, possible = 0, columns = data.frame(column = character())))
  }
  designs <- lapply(comparison$tables, table_design, settings)
  rows <- representative_rows(designs, replayed_rows(length(changed), baseline$positive), within)
  units <- Map(function(design, rows) design$cluster[rows] %||% rows, designs, rows)
  copies <- clamped((most_replayed_rows / max(2, length(changed) / 2)) %/% length(rows[[1]]), 1, 10)
  paired <- Map(take, comparison$paired, rows)
  sizes <- vapply(units, function(unit) independent_rows(rep(1, length(unit)), unit), 0)
  replays <- column_donors(paired, sizes, changed, shuffled, copies)
  own <- rep(rows[[1]], copies)
  table <- take(without(comparison$tables$reference, settings$label), own)
  table <- scorable(table, baseline$model)
  current <- take(comparison$tables$current[changed], rows[[2]])
  before <- list(score = watched_scores(baseline, table, settings$threads),
                 positive = baseline$positive[own], cluster = rep(units[[1]], copies))
  scores_after <- function(names) {
    donors <- replays[intersect(names, baseline$used)]
    moved <- which(Reduce(function(moved, one) moved | !is.na(one), donors, FALSE))
    if (length(moved) == 0) return(before$score)
    table[names(donors)] <- Map(with_donors, table[names(donors)], current[names(donors)], donors)
    replace(before$score, moved, watched_scores(baseline, take(table, moved), settings$threads))
  }
  cost_of <- function(after) {
    test <- tested_auc(before, cbind(before = before$score, after))
    c(impact = -diff(unname(coef(test))), moves = largest_gap(before$score, after),
      se = sqrt(max(0, sum(vcov(test) * c(1, -1, -1, 1)), na.rm = TRUE)),
      shift = mean(predicted_rates(baseline, after) - predicted_rates(baseline, before$score)))
  }
  alone <- lapply(changed, scores_after)
  costs <- data.frame(column = changed, do.call(rbind, lapply(alone, cost_of)))
  after <- if (length(changed) == 1) alone[[1]] else scores_after(changed)
  joint <- cost_of(after)
  # What the columns leave of the joint shift goes to each in proportion to its own.
  parts <- abs(costs$shift) / max(sum(abs(costs$shift)), 1e-300)
  costs$shift <- costs$shift + (joint[["shift"]] - sum(costs$shift)) * parts
  # A cost is as uncertain, in proportion, as the move of the scores that it comes from.
  variance <- joint[["impact"]]^2 * min(sum(1 / sizes) / 4 / joint[["moves"]]^2, 1 / telling_z^2)
  like <- measured_auc(replace(before, "score", list(after)))
  list(auc = auc_near(baseline$auc[["estimate"]] - joint[["impact"]], like, variance),
       possible = max(joint[["impact"]] + joint[["se"]], costs$impact + costs$se),
       columns = cbind(costs, batch_se = costs$se * sqrt(max(1, sizes[1] / sizes[2]))))
}
