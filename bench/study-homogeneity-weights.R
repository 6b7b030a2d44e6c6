# Chooses the weights of homogeneity_test()'s rankers, on the scenarios of scenarios-tuning.R.
#   Rscript bench/study-homogeneity-weights.R [SCENARIOS] [FOLDER FOR THE STATISTICS]

source("bench/common.R")
source("bench/scenarios-tuning.R")
inside <- asNamespace("rocrank")
rankers <- inside$built_in_rankers
arguments <- commandArgs(TRUE)
folder <- c(arguments[-1], ".build/tuning")[1]

ranker_statistics <- function(samples) {
  pool <- inside$pool_samples(samples[[1]], samples[[2]], threads = 1)
  table <- inside$code_pool(pool)
  plan <- inside$family_plan(table, inside$family_names, 1L)
  found <- inside$weigh_plan(pool, plan, inside$new_design(pool, 159))[[1]]
  structure(found$rankers, d = sum(table$distinct > 1))
}

# A staircase moves the size of the change to where equal weights find it about half of the time.
scenario_statistics <- function(seed) {
  file <- file.path(folder, paste0(seed, ".rds"))
  if (file.exists(file)) return(readRDS(file))
  scenario <- tuning_scenario(seed)
  size <- 0.45
  stats <- lapply(1:14, function(step) {
    statistics <- ranker_statistics(scenario$draw(size))
    evidence <- inside$weighted_reciprocals(statistics, rep(1, ncol(statistics)))
    found <- inside$observed_rank_p(rowSums(evidence)) <= 0.05
    size <<- min(2, size * exp((0.55 - found) * if (step <= 5) 0.8 else 0.25))
    statistics
  })
  result <- c(scenario[c("table", "change", "width")], list(stats = stats[-(1:4)]))
  saveRDS(result, file, compress = FALSE)
  result
}

# The weights start from two beliefs: small shifts and changes of spread in many columns are the
# commonest differences, and local rankers fade as the columns grow.
local <- rankers$family %in% c("grid", "neighbours")
dense <- c("direction" = 4, "whitened direction" = 2, "radius" = 2)[rankers$ranker]
growing <- rankers$ranker %in% c("direction", "several shifts", "radius")
start <- rbind(log(ifelse(is.na(dense), ifelse(local, 0.5, 1), dense)), 0.4 * growing - local)

# The observed permutation and its closest rivals: no others bear on a test at level 0.05.
kept <- 32
reciprocals <- function(statistics) {
  all <- matrix(0, nrow(statistics), nrow(rankers))
  all[, match(colnames(statistics), rankers$ranker)] <- exp(-inside$log_tail_areas(statistics))
  total <- all %*% exp(start[1, ] + start[2, ] * log(inside$relative_width(attr(statistics, "d"))))
  all[c(1, 1 + head(order(-total[-1]), kept - 1)), ]
}

dir.create(folder, FALSE, TRUE)
scenarios <- lapply(seq_len(as.integer(c(arguments, 74)[1])), scenario_statistics)
draws <- unlist(lapply(scenarios, `[[`, "stats"), recursive = FALSE)
evidence <- do.call(rbind, lapply(draws, reciprocals))
width <- log(inside$relative_width(vapply(draws, attr, 0, "d")))
draw <- rep(seq_along(draws), each = kept)
observed <- !duplicated(draw)

# For each draw, the log of the observed sum over the critical one, and each ranker's part in it.
margins <- function(fit) {
  parts <- evidence * exp(cbind(1, width) %*% fit)[draw, ]
  total <- rowSums(parts)
  ranked <- matrix(order(draw, observed, -total), kept)
  shares <- function(rows) parts[rows, ] / total[rows]
  critical <- (shares(ranked[7, ]) + shares(ranked[8, ]) + shares(ranked[9, ])) / 3
  list(margin = log(total[observed] / total[ranked[8, ]]), slope = shares(observed) - critical)
}

# Shifts and changes of mix are the commonest in practice, and so count for more.
common <- vapply(scenarios, `[[`, "", "change") %in% c("one_shift", "some_shifts", "all_shifts",
                                                       "mix")
importance <- rep(prop.table(1 + 4 * common) * length(common), each = 10)
power <- function(margin) weighted.mean(margin > 0, importance)

# Climbs a smoothed power on the draws `used`, with a pull toward the start. So few scenarios
# can settle only one factor a family.
climb <- function(used, pull) {
  fit <- start
  speed <- 0
  for (step in 1:20) {
    now <- margins(fit)
    gradient <- colMeans((importance * dlogis(now$margin, scale = 0.3) * now$slope)[used, ])
    gradient <- ave(gradient, rankers$family, FUN = sum) - pull * (fit - start)[1, ]
    speed <- 0.6 * speed + 20 * gradient
    fit[1, ] <- fit[1, ] + speed
  }
  fit
}

# Each half of the scenarios measures the weights that the other half gives.
half <- rep(seq_along(scenarios) %% 2 == 0, each = 10)
pulls <- c(0.016, 0.004, 0.001)
crossed <- vapply(pulls, function(pull) {
  power(ifelse(half, margins(climb(!half, pull))$margin, margins(climb(half, pull))$margin))
}, 0)
report("Power on unseen tuning scenarios",
       data.frame(pull = c(Inf, pulls), power = c(power(margins(start)$margin), crossed)))

# The strongest pull that is within a standard error of the best.
fit <- climb(TRUE, pulls[crossed >= max(crossed) - sqrt(0.25 / length(draws))][1])
report("Weights", data.frame(rankers[1:2], weight = signif(exp(fit[1, ]), 2), growth = fit[2, ]))
