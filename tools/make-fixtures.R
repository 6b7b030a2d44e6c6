# Stores small tallies, a model of each kind with its predictions, a drift report and a monitor, for
# the current formats. A release must go on reading every stored format, so an existing file is
# never replaced.

library(rocrank)
source("tests/testthat/helper-models.R")
source("tests/testthat/helper-calls-drift.R")

with_codes <- function(rows) replace(rows, "noise", list(replace(rows$noise, 1:30 * 7, -(1:2))))
rows <- with_codes(typed_rows(300))
formula <- y ~ size + log1p(count) + flag + kind + grade + noise
special <- list(noise = -(1:2))
models <- list(
  histogram = ranker_histogram(y ~ size + noise, rows, level = 1, special = special),
  tree = ranker_tree(formula, rows, max_leaves = 4, special = special),
  linear = ranker_linear(formula, rows, special = special),
  boost = ranker_boost(formula, rows, phi = phi_push(2), rounds = 10, leaves = 4,
                       special = special),
  scorecard = ranker_scorecard(formula, rows, monotone = "auto", special = special,
                               breaks = list(noise = 0.5))
)
models$grades <- ranker_strata(models$scorecard, rows, breaks = c(0.1, 0.5))
models$tree_strata <- ranker_strata(models$tree, rows, k = 3)
models$recalibrated <- ranker_calibrate(ranker_strata(y ~ size, rows, na.rm = TRUE),
                                        prevalence = 0.1)
models$timed <- ranker_linear(survival::Surv(ifelse(y, 0.5, 1 + 1:300 %% 3), y) ~ size + kind, rows,
                              horizon = 1)

new <- with_codes(typed_rows(210, seed = 2))[1:40, ]
new$kind[1] <- "unseen"
new$size[is.na(new$size)] <- 0
types <- c("score", "prob", "stratum", "terms", "reasons", "points")
predictions <- suppressWarnings(classes = "rocrank_unseen", lapply(models, function(fit) {
  sapply(types, predict, object = fit, newdata = new, simplify = FALSE)
}))

tallies <- list(
  plain = rank_tally(case ~ age, infert),
  weighted = rank_tally(case ~ age, infert, weights = parity, direction = "lower"),
  ordered = rank_tally(case ~ as.ordered(education), infert)
)

store <- function(object, kind, format) {
  path <- sprintf("tests/testthat/fixtures/%s-format-%d.rds", kind, format)
  if (file.exists(path)) message(path, " stays as it is.") else saveRDS(object, path,
                                                                        compress = "xz")
}
store(list(models = models, rows = new, predictions = predictions), "models", models$tree$format)
plain_card <- ranker_scorecard(y ~ size + noise, rows)
cards <- list(
  imported = as_scorecard(scorecard_table(plain_card)),
  named = ranker_strata(plain_card, rows, breaks = c(0.1, 0.5), labels = c("A", "B", "C"))
)
store(list(cards = cards, rows = new, points = predict(plain_card, new, "points"),
           grades = predict(cards$named, new, "stratum")), "cards", plain_card$format)
store(tallies, "tallies", tallies$plain$format)

set.seed(1)
fit <- ranker_linear(y ~ income + job, applicants(500))
reference <- applicants(300)
with_keys <- function(rows, from) cbind(rows, id = from + seq_len(nrow(rows)))
monitor <- drift_monitor(with_keys(applicant_periods(1:10, 100), 0), fit, "y", by = "t", key = "id",
                         segment = "job") |>
  update(with_keys(applicant_periods(11, 100), 1000)) |>
  update(transform(unlabelled(with_keys(applicant_periods(12, 100), 2000)), income = NA))
store(monitor, "monitor", monitor$format)
report <- drift_report(reference, transform(applicants(200), income = NA, fresh = 1), model = fit,
                       B = 199)
store(report, "report", report$format)
