# The time and memory of homogeneity_test(), on one thread.
#   Rscript bench/speed-homogeneity.R [energy] [rows] [columns] [threads] [sparse]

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
  # By default the test stops early on like samples, so it is also timed with all 999 permutations.
  energy = function() {
    ratios <- mapply(function(rows, columns) {
      x <- normal_rows(rows, columns)
      y <- normal_rows(rows, columns)
      shifted <- y + 3 / sqrt(rows) / columns^0.25
      seconds <- race(energy = function() energy::eqdist.etest(rbind(x, y), c(rows, rows), R = 999),
                      alike = function() homogeneity_test(x, y),
                      differing = function() homogeneity_test(x, shifted),
                      all_999 = function() homogeneity_test(x, y, B = 999))
      c(rows = rows, columns = columns, energy_seconds = seconds[[1]], seconds[[1]] / seconds[-1])
    }, c(150, 500, 1000), c(10, 768, 20))
    report("Times as fast as the energy test", data.frame(t(ratios)))
  },
  rows = function() report("Rows a sample", growth(10^(4:6), 20)),
  sparse = function() {
    x <- Matrix::rsparsematrix(1e4, 5e4, 0.001)
    bytes <- peak_bytes(time <- system.time(homogeneity_test(x, 1:1e4 <= 5000)))
    report("A sparse matrix of 10,000 rows and 50,000 columns",
           data.frame(seconds = time[["elapsed"]], MB = bytes / 1e6, dense_MB = 8 * 5e8 / 1e6))
  },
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
for (part in if (length(wanted) > 0) wanted else names(parts)) parts[[part]]()
