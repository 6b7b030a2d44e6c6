# Stores small tallies, a model of each kind with its predictions, a drift report and a monitor, for
# the current formats. A release must go on reading every stored format, so an existing file is
# never replaced.

library(rocrank)
source("tests/testthat/helper-models.R")
source("tests/testthat/helper-calls-drift.R")

rows <- typed_rows(300)
formula <- y ~ size + log1p(count) + flag + kind + grade
models <- list(
  histogram = ranker_histogram(formula, rows),
  tree = ranker_tree(formula, rows, max_leaves = 4),
  linear = ranker_linear(formula, rows, degree = 2),
  boost = ranker_boost(formula, rows, phi = phi_push(2), rounds = 20, leaves = 4)
)
models$tree_strata <- ranker_strata(models$tree, rows, k = 3)
models$boost_strata <- ranker_strata(models$boost, rows, k = 3)
models$score_strata <- ranker_strata(y ~ noise, rows, direction = "lower")

new <- typed_rows(40, seed = 2)
new$kind[1] <- "unseen"
types <- c("score", "prob", "stratum")
predictions <- lapply(models, function(fit) {
  sapply(types, predict, object = fit, newdata = new, simplify = FALSE)
})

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
store(tallies, "tallies", tallies$plain$format)

set.seed(1)
fit <- ranker_linear(y ~ income + job, applicants(500))
reference <- applicants(300)
monitor <- quick_monitor(reference, fit) |>
  update(applicants(200), "2024-01") |>
  update(transform(unlabelled(applicants(200)), income = NA), "2024-02")
store(monitor, "monitor", monitor$format)
report <- drift_report(reference, transform(applicants(200), income = NA, fresh = 1), model = fit,
                       B = 199)
store(report, "report", report$format)
