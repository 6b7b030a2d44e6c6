# The power and the size of homogeneity_test(), at level 0.05.
#   Rscript bench/study-homogeneity.R PART [DRAWS]
# PART is battery, published, tables, mixes, wide, size, designs, markers, effects or shuffles.

source("bench/common.R")
source("bench/scenarios-tables.R")
source(shared_path("power", "battery.R"))
source(shared_path("power", "published.R"))
options(rocrank.threads = 1)

p_value <- function(samples, B = NULL) {
  suppressMessages(homogeneity_test(samples[[1]], samples[[2]], B = B))$p.value
}

# Each draw has its own seed, so a shorter run is the start of a longer one.
rejects <- function(scenarios, draw, n, B) {
  unname(mapply(function(scenario, n, index) {
    set.seed(100 * draw + index)
    p_value(scenario(n), B) <= 0.05
  }, scenarios, n, seq_along(scenarios)))
}

rejections <- function(scenarios, draws, n = 150, B = 999) {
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

named_columns <- function(samples) {
  columns <- homogeneity_test(samples[[1]], samples[[2]])$columns
  columns$column[columns$p.adjusted <= 0.05 | nzchar(columns$partners)]
}

# The covariates move both the chance of being a case and two of the three outcomes.
adjusted <- function(rows, covariates, shape = identity) {
  function(effect) {
    data <- data.frame(gauss(rows, covariates), batch = sample(letters[1:3], rows, TRUE))
    adjust <- reformulate(names(data))
    risk <- shape(rowSums(data[seq_len(covariates)]) / sqrt(covariates)) + (data$batch == "a")
    data$case <- runif(rows) < plogis(risk - 0.3)
    shift <- effect * data$case * sqrt(300 / rows)
    data$outcomes <- cbind(risk + shift, data[[1]], 0) + gauss(rows, 3)
    homogeneity_test(case ~ outcomes, data, adjust = adjust, B = 199)$p.value
  }
}

two_samples <- function(draw) function(effect) p_value(list(draw(effect), draw(0)), 199)

series <- function(rows, model, columns = 1) {
  two_samples(function(effect) ts(replicate(columns, arima.sim(model, rows))) + 1.5 * effect)
}

# Each is function(effect), and gives a p-value. The null holds where the effect is 0.
designs <- list(
  "Bray-Curtis distances, 30 + 30" = function(effect) {
    counts <- matrix(rnbinom(2400, 1, mu = outer(1 + effect * (1:60 <= 30), 40 / 1:40)), 60)
    homogeneity_test(vegan::vegdist(counts), 1:60 <= 30, B = 199)$p.value
  },
  "Sparse, 100 + 100 of 500 columns" = two_samples(function(effect) {
    Matrix::rsparsematrix(100, 500, 0.02 * (1 + effect / 4))
  }),
  "Every row twice" = two_samples(function(effect) (gauss(100, 3) + effect / 2)[c(1:100, 1:100), ]),
  "Some rows three times" = two_samples(function(effect) {
    (gauss(100, 3) + effect / 2)[c(1:100, 1:20, 1:20), ]
  }),
  "90% of the rows shared" = function(effect) {
    shared <- gauss(900, 3)
    two_samples(function(effect) rbind(shared, gauss(100, 3) + effect / 2))(effect)
  },
  "Series of 300, autocorrelation 0.7" = series(300, list(ar = 0.7)),
  "Series of 150, 3 columns" = series(150, list(ar = 0.7), 3),
  "Series of 1,000, autocorrelation 0.9" = series(1000, list(ar = 0.9)),
  "Series of 300, autocorrelation 0.3" = series(300, list(ar = 0.3)),
  "Adjusted for 1 number and a batch" = adjusted(300, 1),
  "The same, U-shaped" = adjusted(300, 1, function(x) x^2 - 1),
  "The same, 2,000 rows" = adjusted(2000, 1),
  "Adjusted for 2 numbers and a batch" = adjusted(300, 2),
  "Adjusted for 5 numbers and a batch" = adjusted(600, 5)
)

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
  wide = function(draws = 200) {
    power <- t(vapply(wide_battery(), function(scenario) {
      set.seed(1)
      rowMeans(replicate(draws, {
        parts <- scenario()
        energy <- energy::eqdist.etest(dist(do.call(rbind, parts)), vapply(parts, nrow, 0L), TRUE,
                                       R = 299)
        c(rocrank = p_value(parts), energy = energy$p.value) <= 0.05
      }))
    }, numeric(2)))
    report(paste("Wide real tables,", draws, "draws"),
           data.frame(scenario = c(rownames(power), "mean"), rbind(power, colMeans(power))))
  },
  designs = function(draws = 1000) {
    set.seed(1)
    rate <- function(design, effect, draws) {
      mean(replicate(draws, tryCatch(design(effect), rocrank_error = function(e) NA)) <= 0.05,
           na.rm = TRUE)
    }
    report(paste("Size in", draws, "draws, and power in a tenth as many"),
           data.frame(design = names(designs), size = vapply(designs, rate, 0, 0, draws),
                      power = vapply(designs, rate, 0, 0.7, draws / 10)))
  },
  markers = function(draws = 10) {
    set.seed(1)
    found <- replicate(draws, {
      x <- shifted(gauss(50, 5000), rep(1, 45))
      columns <- homogeneity_test(x, gauss(50, 5000))$columns
      planted <- columns$column %in% paste0("V", 1:45)
      c(true = sum(columns$q.value[planted] <= 0.05),
        false = sum(columns$q.value[!planted] <= 0.05),
        null_under_0.0005 = mean(columns$p.value[!planted] <= 5e-4))
    })
    report("Discoveries among 5,000 markers, of which 45 differ", data.frame(t(rowMeans(found))))
  },
  effects = function() {
    bank <- real_table("bank")
    months <- split(bank[!names(bank) %in% c("day", "month", "y")],
                    cumsum(c(TRUE, bank$month[-1] != head(bank$month, -1))))
    aucs <- vapply(c(1, 13, 15, 19, 22), function(k) {
      pair <- unname(months[k + 0:1])
      label <- rep(c(TRUE, FALSE), vapply(pair, nrow, 0L))
      c(month = k, rows = length(label),
        test = homogeneity_test(pair[[1]], pair[[2]])$estimate[[1]],
        boost = ranker_cv("boost", do.call(rbind, pair), label)$auc[[1]])
    }, numeric(4))
    report("The held-out AUC between months of bank, beside that of boosting", data.frame(t(aucs)))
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
