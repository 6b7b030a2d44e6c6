# drift_report() on random halves of lending_club, as they are and with one planted change.
# An argument sets the draws without a change; each change has a fifth as many.

source("bench/common.R")
options(rocrank.threads = 1L)

draws <- as.integer(c(commandArgs(TRUE), 100)[1])
loans <- read.csv(shared_path("data", "lending_club.csv.gz"), na.strings = "")

changes <- list(
  "none" = list(column = character(), plant = identity),
  "annual_inc 10% higher" = list(column = "annual_inc", plant = function(x) 1.1 * x),
  "1% of revol_util missing" = list(column = "revol_util", plant = function(x) {
    replace(x, runif(length(x)) < 0.01, NA)
  })
)

one_draw <- function(change) {
  half <- sample(nrow(loans), nrow(loans) / 2)
  current <- loans[-half, ]
  current[change$column] <- lapply(current[change$column], change$plant)
  found <- drift_report(loans[half, ], current)
  named <- found$columns$column[found$columns$drift]
  c(alarms = found$alarm, "names the column" = any(named %in% change$column),
    "names another" = !all(named %in% change$column))
}

set.seed(1)
report("Drift in halves of lending_club", do.call(rbind, lapply(names(changes), function(change) {
  runs <- replicate(if (change == "none") draws else draws %/% 5, one_draw(changes[[change]]))
  data.frame(change, draws = ncol(runs), t(rowSums(runs)), check.names = FALSE)
})))
