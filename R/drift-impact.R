#' Whether drift matters to a model
#'
#' Given a `model` and a labelled reference, [drift_report()] and [drift_monitor()] estimate what a
#' change costs before the labels come. The reference should be rows that the model was not trained
#' on. There is a warning where that can be seen, which for a function is seldom. Columns
#' that one of our models or a `glm` uses are never set aside as identifiers.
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
#' @section The alarm:
#' `reasons` says what raised it. The first three need a significant change in the rows, or one in
#' the scores at a hundredth of the level. The next two need labels, and in a report have a
#' further fifth of `alpha`.
#'
#' | Reason | Raised when |
#' |---|---|
#' | `"replayed"` | `possible_loss` reaches `min_impact` |
#' | `"expected"` | The expected AUC is lower by `min_impact`, and significantly so |
#' | `"scores"` | The share above some cut-off moves by `min_shift`, and significantly so |
#' | `"auc"` | The real AUC is lower by `min_impact`, and significantly so |
#' | `"rate"` | The observed rate is newly off by a quarter of the rarer class's, significantly |
#' | `"schema"` | A column that the model may use is gone, or has another type |
#' | `"failure"` | The model fails on the current rows; `impact$failure` has its message |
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
#' `cause` is a hint: `"population"` if related columns moved along, `"feed"` if they did not or the
#' values are new, and else `"unclear"`.
#' @examples
#' set.seed(1)
#' rows <- split(quakes, rep_len(1:3, 1000))
#' deep <- ranker_tree(depth > 300 ~ lat + long, rows[[1]])
#' reference <- transform(rows[[2]], deep = depth > 300)
#' drift_report(reference, transform(rows[[3]], long = long - 360), model = deep, label = "deep")
#' @name drift-impact
NULL

most_replayed_rows <- 20000
least_replayed_rows <- 2000
replayed_values <- 2e5

# Fewer rows as more columns are replayed; but for a rare class, up to ten times as many.
replayed_rows <- function(columns, positive) {
  usual <- clamped(replayed_values %/% columns, least_replayed_rows, most_replayed_rows)
  clamped(ceiling(200 * length(positive) / rarer_class_size(positive)), usual, 10 * usual)
}

auc_names <- c("reference_auc", "expected_auc", "replayed_auc", "auc")

# The model's scores; or why it gives none, which is a finding and no error.
current_scores <- function(baseline, table, threads) {
  tryCatch(watched_scores(baseline$model, table[names(table) != baseline$label], threads),
           rocrank_error = conditionMessage)
}

# The `impact` of a report, and the `columns`' part in it. `changed` has the strongest first.
model_impact <- function(baseline, comparison, score, changed, shuffled, settings) {
  tables <- lapply(comparison$tables, function(table) table[names(table) != baseline$label])
  designs <- lapply(comparison$tables, table_design, settings)
  mean_rate <- function(score, design) mean_of(predicted_rates(baseline, score), design$weights)
  aucs <- rbind(baseline$auc, no_auc, no_auc, no_auc)
  impact <- list(reference_rate = mean_rate(baseline$score, designs$reference),
                 predicted_rate = NA_real_, score_shift = NA_real_, other_shift = NA_real_,
                 possible_loss = NA_real_)
  if (is.character(score)) return(list(impact = with_aucs(c(impact, failure = score), aucs)))
  rows <- Map(representative_rows, row_counts(tables), designs,
              replayed_rows(length(changed), baseline$positive))
  sample <- Map(take, comparison$paired, rows)
  units <- Map(function(design, rows) design$cluster[rows] %||% rows, designs, rows)
  replay <- replay_changes(baseline, Map(take, tables, rows), sample, rows[[1]], units, changed,
                           shuffled, settings$threads)
  weighed <- head(changed, most_ratio_columns)
  ratio <- density_ratios(comparison$paired$reference[weighed], lapply(sample, `[`, weighed))
  expected <- expected_auc(baseline, score, ratio, designs)
  positive <- current_classes(comparison$tables$current, baseline$label, baseline$classes)
  real <- real_performance(baseline, score, positive, designs)
  aucs[-1, ] <- rbind(expected, replay$auc, real$auc)
  impact$possible_loss <- replay$possible
  impact$predicted_rate <- mean_rate(score, designs$current)
  impact$score_shift <- largest_gap(baseline$score, score, designs$reference$weights,
                                    designs$current$weights)
  impact$other_shift <- impact$predicted_rate - impact$reference_rate - sum(replay$columns$shift)
  list(impact = with_aucs(c(impact, real$fields), aucs), columns = replay$columns,
       z = c(real$z, shift = impact$score_shift / sqrt(sum(1 / independent_rows(designs, tables))),
             expected = (aucs[[1, 1]] - aucs[[2, 1]]) / sqrt(attr(expected, "change"))))
}

mean_of <- function(x, weights) if (is.null(weights)) mean(x) else weighted.mean(x, weights)

with_aucs <- function(impact, aucs) {
  limits <- matrix(aucs[, c("low", "high")], ncol = 2,
                   dimnames = list(auc_names, c("2.5 %", "97.5 %")))
  unlabelled <- list(labelled = 0, observed_rate = NA_real_)
  c(as.list(setNames(aucs[, "estimate"], auc_names)), list(conf.int = limits), impact,
    unlabelled[setdiff(names(unlabelled), names(impact))])
}

# Kish's effective sample size of each table, if a cluster's rows were all alike.
independent_rows <- function(designs, tables) {
  mapply(function(design, rows) {
    weights <- unit_weights(design, rows)
    effective_size(sum(weights), sum(weights^2))
  }, designs, row_counts(tables), USE.NAMES = FALSE)
}

unit_weights <- function(design, rows) {
  weights <- design$weights %||% rep(1, rows)
  if (is.null(design$cluster)) weights else c(rowsum(weights, design$cluster))
}

# At most `most` rows that need no weights to stand for their table.
representative_rows <- function(rows, design, most) {
  if (is.null(design$weights) && rows <= most) return(seq_len(rows))
  weights <- design$weights %||% rep(1, rows)
  order <- sample.int(rows)
  size <- min(most, ceiling(effective_size(sum(weights), sum(weights^2))))
  sort(order[even_places(weights[order], size)])
}
