# Scorecards on five business tables, and how far grades move with the seed.
# Usage: Rscript bench/study-scorecard.R [auc|grades]

source("bench/common.R")
source(shared_path("learners", "tasks.R"))
options(rocrank.threads = 1)
parts <- if (length(commandArgs(TRUE)) > 0) commandArgs(TRUE) else c("auc", "grades")
task <- function(name) read_task(name, shared_path("data"))

held_out <- function(rows, monotone) {
  fold <- task_folds(rows$y)
  rowMeans(vapply(1:5, function(k) {
    fit <- ranker_scorecard(y ~ ., rows[fold != k, ], monotone = monotone)
    scores <- suppressWarnings(predict(fit, rows[fold == k, ]), classes = "rocrank_unseen")
    c(empirical_auc(scores, rows$y[fold == k]), nrow(summary(fit)), nrow(scorecard_table(fit)))
  }, double(3)))
}

if ("auc" %in% parts) {
  names <- c("adult", "bank", "credit_data", "german", "lending_club")
  figures <- t(vapply(lapply(names, task), function(rows) {
    c(held_out(rows, NULL), held_out(rows, "auto")[1])
  }, c(AUC = 0, columns = 0, bins = 0, monotone = 0)))
  report("Held-out AUC", data.frame(task = c(names, "mean"), rbind(figures, colMeans(figures))))
}

# The share of rows whose grade differs, over all pairs of seeds.
moved <- function(rows, fit) {
  grades <- vapply(1:8, function(seed) {
    set.seed(seed)
    as.integer(predict(fit(), rows, "stratum"))
  }, integer(nrow(rows)))
  shares <- combn(8, 2, function(pair) mean(grades[, pair[1]] != grades[, pair[2]]))
  c(mean = mean(shares), most = max(shares))
}

if ("grades" %in% parts) {
  rows <- task("credit_data")
  linear <- function() ranker_linear(y ~ ., rows)
  fits <- list(linear = linear, `strata of linear` = function() ranker_strata(linear(), rows),
               boost = function() ranker_boost(y ~ ., rows),
               scorecard = function() ranker_scorecard(y ~ ., rows))
  report("Share of applicants who change grade with the seed",
         data.frame(model = names(fits), t(vapply(fits, moved, double(2), rows = rows))))
}
