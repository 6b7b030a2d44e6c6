# The time of one period: 1,000 rows of adult, with a boosted model and a reference of 20,000. With
# a library that has another version of rocrank as the argument, that version is timed too.
# Usage: Rscript bench/speed-monitor.R [LIBRARY]

source("bench/common.R")

period_seconds <- function(library, adult) {
  loadNamespace("rocrank", c(library, .libPaths()))
  options(rocrank.threads = 1L)
  set.seed(1)
  adult <- adult[sample(nrow(adult)), ]
  fit <- rocrank::ranker_boost(y ~ ., adult[1:5000, ])
  monitor <- rocrank::drift_monitor(adult[10001:30000, ], fit)
  sound <- adult[30001:31000, ]
  broken <- replace(sound, "age", list(NA))
  vapply(list(sound = sound, broken = broken), function(batch) {
    min(replicate(3, sum(system.time(update(monitor, batch, 1))[1:2])))
  }, 0)
}

adult <- read.csv(shared_path("data", "adult.csv.gz"), na.strings = "")
libraries <- c(this = dirname(find.package("rocrank")), other = commandArgs(TRUE))
seconds <- t(vapply(libraries, function(library) {
  unloadNamespace("rocrank")
  period_seconds(library, adult)
}, c(sound = 0, broken = 0)))
report("CPU seconds for one period", data.frame(version = names(libraries), seconds))
