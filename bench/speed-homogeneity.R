# The time and memory of homogeneity_test(), on one thread with 999 permutations.
#   Rscript bench/speed-homogeneity.R [energy] [rows] [columns] [threads] [million]
# `million` is one row of `rows` in a fresh process, to set against an earlier version's.

source("bench/common.R")
options(rocrank.threads = 1)
set.seed(1)
normal_rows <- function(rows, columns) matrix(rnorm(rows * columns), rows, columns)

growth <- function(rows, columns) {
  costs <- mapply(function(rows, columns) {
    x <- normal_rows(rows, columns)
    y <- normal_rows(rows, columns)
    bytes <- peak_bytes(time <- system.time(homogeneity_test(x, y), gcFirst = FALSE))
    c(time[["elapsed"]], bytes / 1e6, time[["user.self"]] + time[["sys.self"]])
  }, rows, columns)
  step <- function(x) c(NA, x[-1] / head(x, -1))
  data.frame(rows, columns, seconds = costs[1, ], cpu_seconds = costs[3, ],
             time_step = step(costs[1, ]), MB = costs[2, ], memory_step = step(costs[2, ]))
}

parts <- list(
  energy = function() {
    x <- normal_rows(1000, 20)
    y <- normal_rows(1000, 20)
    seconds <- race(rocrank = function() homogeneity_test(x, y), turns = 2,
                    energy = function() energy::eqdist.etest(rbind(x, y), c(1000, 1000), R = 999))
    report("1,000 + 1,000 rows of 20 columns",
           data.frame(t(seconds), ratio = seconds[[2]] / seconds[[1]]))
  },
  rows = function() report("Rows a sample", growth(10^(4:6), 20)),
  million = function() report("A million rows a sample", growth(1e6, 20)),
  columns = function() report("Columns", growth(100, c(200, 2000, 20000))),
  threads = function() {
    x <- normal_rows(2e4, 20)
    y <- normal_rows(2e4, 20)
    seconds <- race(one = function() homogeneity_test(x, y), turns = 2,
                    two = function() homogeneity_test(x, y, threads = 2))
    report("Threads, on 20,000 + 20,000 rows",
           data.frame(t(seconds), ratio = seconds[[1]] / seconds[[2]]))
  }
)

wanted <- commandArgs(TRUE)
for (part in if (length(wanted) > 0) wanted else setdiff(names(parts), "million")) parts[[part]]()
