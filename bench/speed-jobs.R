# The main jobs on one score, each against bigstatsr's bare AUC of the same rows.
#
#   tools/in-conda rivals Rscript bench/speed-jobs.R [POWER OF TEN ...]

source("bench/common.R")
options(rocrank.threads = 1L)
powers <- as.integer(commandArgs(TRUE))

time_jobs <- function(power) {
  set.seed(power)
  label <- rbinom(10^power, 1, 0.5)
  score <- rnorm(10^power) + label
  weights <- rlnorm(10^power)
  seconds <- race(
    `bigstatsr::AUC()` = function() bigstatsr::AUC(score, label),
    `empirical_auc()` = function() empirical_auc(score, label),
    `The same with sampling weights` = function() empirical_auc(score, label, weights = weights),
    `auc_test()` = function() auc_test(score, label),
    `rank_summary()` = function() rank_summary(score, label),
    `empirical_roc()` = function() empirical_roc(score, label),
    turns = if (power < 7) 7 else 3
  )
  data.frame(job = names(seconds), rows = paste0("10^", power),
             `ns a row` = 1e9 * seconds / 10^power, `times faster` = seconds[1] / seconds,
             check.names = FALSE)
}

report("On one thread", do.call(rbind, lapply(if (length(powers) > 0) powers else 6:7, time_jobs)))
