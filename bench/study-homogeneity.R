# The power and the size of homogeneity_test(), at level 0.05.
#   Rscript bench/study-homogeneity.R PART [DRAWS]
# PART is battery, published, tables, mixes, size, methods, seeds or shuffles.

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

across_seeds <- function(samples, seeds) {
  tests <- lapply(seq_len(seeds), function(seed) {
    set.seed(seed)
    homogeneity_test(samples[[1]], samples[[2]], B = 19)
  })
  aucs <- vapply(tests, `[[`, 0, "estimate")
  effects <- lapply(tests, function(test) test$columns$effect[order(test$columns$column)])
  label <- rep(c(TRUE, FALSE), tests[[1]]$sizes)
  boosted <- ranker_cv("boost", do.call(rbind, unname(samples)), label)
  data.frame(rows = length(label), mean = mean(aucs), range = diff(range(aucs)),
             boost = boosted$auc, same_effects = length(unique(effects)) == 1)
}

named_columns <- function(samples) {
  pool <- inside$pool_samples(samples[[1]], samples[[2]])
  settings <- list(ranker = inside$check_test_ranker("auto"), method = "permutation", B = 199,
                   conf.level = 0.95)
  columns <- inside$compare_pool(pool, settings)$columns
  columns$column[columns$p.adjusted <= 0.05 | nzchar(columns$partners)]
}

parts <- list(
  battery = function(draws = 400) {
    report_power("The battery", battery, read.csv(shared_path("power", "peers.csv")), draws)
  },
  tables = function(draws = 200) {
    report_power("Real tables", table_battery, read.csv("bench/rivals-tables.csv"), draws)
  },
  mixes = function(draws = 400) {
    report_power("Changed mixes", table_battery[1:4], read.csv("bench/rivals-tables.csv"), draws)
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
  seeds = function(draws = 20) {
    bank <- real_table("bank")
    months <- split(bank[!names(bank) %in% c("day", "month", "y")],
                    cumsum(c(TRUE, bank$month[-1] != head(bank$month, -1))))
    asah <- real_table("asah")
    firsts <- c(1, 13, 15, 19, 22)
    cases <- c(list(asah = rev(split(asah[3:7], asah$y))),
               setNames(lapply(firsts, function(k) months[k + 0:1]),
                        paste("bank, months", firsts, "and", firsts + 1)))
    report(paste("The held-out AUC over", draws, "seeds"),
           cbind(samples = names(cases), do.call(rbind, lapply(cases, across_seeds, draws))))
  },
  shuffles = function(draws = 20) {
    columns <- c(wine = "density", credit_data = "Price", lending_club = "total_bal_il",
                 adult = "relationship")
    shares <- mapply(function(name, column) {
      set.seed(1)
      rowMeans(replicate(draws, {
        named <- named_columns(changed_column(name, column, reordered)(500))
        c(named = column %in% named, alone = identical(named, column))
      }))
    }, names(columns), columns)
    report(paste("A shuffled column, 500 rows a sample,", draws, "draws"),
           data.frame(table = names(columns), column = columns, t(shares)))
  }
)

arguments <- commandArgs(TRUE)
do.call(parts[[arguments[1]]], as.list(as.integer(arguments[-1])))
