# The power and the size of homogeneity_test(), at level 0.05.
#   Rscript bench/study-homogeneity.R PART [DRAWS]
# PART is battery, published, tables, size, methods or interval.

source("bench/common.R")
source("bench/scenarios-tables.R")
source(shared_path("power", "battery.R"))
source(shared_path("power", "published.R"))
inside <- asNamespace("rocrank")
options(rocrank.threads = 1)

p_value <- function(samples, B = 299) inside$homogeneity_p(samples[[1]], samples[[2]], B)

# Each draw has its own seed, so a shorter run is the start of a longer one.
rejects <- function(scenarios, draw, n, B) {
  unname(mapply(function(scenario, n, index) {
    set.seed(100 * draw + index)
    p_value(scenario(n), B) <= 0.05
  }, scenarios, n, seq_along(scenarios)))
}

rejections <- function(scenarios, draws, n = 150, B = 299) {
  rowMeans(vapply(seq_len(draws), rejects, logical(length(scenarios)), scenarios = scenarios, n = n,
                  B = B))
}

report_power <- function(title, scenarios, rivals, draws) {
  rivals <- rivals[match(names(scenarios), rivals$scenario), ]
  rivals$scenario <- rivals$draws <- NULL
  power <- rejections(scenarios, draws)
  report(paste0(title, ", ", draws, " draws"), data.frame(
    scenario = c(names(scenarios), "mean"), rocrank = c(power, mean(power)),
    best_rival = c(apply(rivals, 1, max), max(colMeans(rivals))),
    which = names(rivals)[c(max.col(rivals, "first"), which.max(colMeans(rivals)))]
  ))
}

binary_columns <- function(d) function(n) replicate(2, matrix(rbinom(n * d, 1, 0.3), n), FALSE)

parts <- list(
  battery = function(draws = 400) {
    report_power("The battery", battery, read.csv(shared_path("power", "peers.csv")), draws)
  },
  tables = function(draws = 200) {
    report_power("Real tables", table_battery, read.csv("bench/rivals-tables.csv"), draws)
  },
  published = function(draws = 400) {
    power <- rejections(lapply(published, `[[`, "draw"), draws, vapply(published, `[[`, 0, "n"))
    best <- vapply(published, `[[`, 0, "best")
    report(paste("Published benchmarks,", draws, "draws"), data.frame(
      benchmark = c(names(published), "mean"), rocrank = c(power, mean(power)),
      best = c(best, mean(best))
    ))
  },
  # The level is exact for any B, so few permutations will do.
  size = function(draws = 2000) {
    scenarios <- c(nulls, three_flags = binary_columns(3), ten_flags = binary_columns(10),
                   table_nulls)
    size <- rejections(scenarios, draws, n = 40, B = 39)
    report(paste("Size,", draws, "draws"), data.frame(null = names(scenarios), size = size))
  },
  # The bundles grow from 1 row to 2 past 512 rows a sample, and to 3 past 1,024.
  methods = function(draws = 200) {
    rows <- c(256, 512, 514, 1024, 1026, 2048)
    scenarios <- list(shift = function(n) list(shifted(gauss(n, 3), 0.14), gauss(n, 3)),
                      board = function(n) list(checkerboard(n, 2, 0.3), checkerboard(n, 2, 0)))
    power <- vapply(rows, function(n) rejections(scenarios, draws, n, 99), numeric(2))
    report(paste("Power as the rows grow,", draws, "draws"),
           data.frame(rows = rows, shift = power[1, ], board = power[2, ]))
  },
  # No ranker passes the best AUC, so a lower limit above it is a sure miss.
  interval = function(draws = 400) {
    shifts <- c(0, 0.5)
    misses <- vapply(shifts, function(shift) {
      set.seed(1)
      mean(replicate(draws, {
        test <- homogeneity_test(shifted(gauss(60, 4), shift), gauss(60, 4), B = 1)
        test$conf.int[1] > pnorm(shift / sqrt(2))
      }))
    }, 0)
    report("Lower 95% limits above the best AUC", data.frame(shift = shifts, share = misses))
  }
)

arguments <- commandArgs(TRUE)
do.call(parts[[arguments[1]]], as.list(as.integer(arguments[-1])))
