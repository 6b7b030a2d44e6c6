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
  stats <- lapply(1:9, function(step) {
    statistics <- ranker_statistics(scenario$draw(size))
    evidence <- inside$weighted_reciprocals(statistics, rep(1, ncol(statistics)))
    found <- inside$observed_rank_p(rowSums(evidence)) <= 0.05
    size <<- min(2, size * exp((0.55 - found) * if (step <= 3) 1 else 0.4))
    statistics
  })
  result <- c(scenario[c("table", "change", "width")], list(stats = stats[-1]))
  saveRDS(result, file, compress = FALSE)
  result
}

# The weights start from two beliefs: small shifts and changes of spread in many columns are the
# commonest differences, and local rankers fade as the columns grow.
local <- rankers$family %in% c("grid", "neighbours") & rankers$ranker != "product of three"
dense <- c("direction" = 4, "whitened direction" = 2, "radius" = 2)[rankers$ranker]
growing <- rankers$ranker %in% c("direction", "several shifts", "radius", "shift and spread")
start <- rbind(log(ifelse(is.na(dense), ifelse(local, 0.25, 1), dense)), 0.4 * growing - local)

# The observed permutation and its closest rivals: no others bear on a test at level 0.05.
kept <- 24
reciprocals <- function(statistics) {
  place <- match(colnames(statistics), rankers$ranker)
  all <- matrix(0, nrow(statistics), nrow(rankers))
  all[, na.omit(place)] <- exp(-inside$log_tail_areas(statistics))[, !is.na(place)]
  total <- all %*% exp(start[1, ] + start[2, ] * log(inside$relative_width(attr(statistics, "d"))))
  all[c(1, 1 + head(order(-total[-1]), kept - 1)), ]
}

dir.create(folder, FALSE, TRUE)
scenarios <- lapply(seq_len(as.integer(c(arguments, 900)[1])), scenario_statistics)
draws <- unlist(lapply(scenarios, `[[`, "stats"), recursive = FALSE)
scenario <- rep(seq_along(scenarios), each = length(draws) / length(scenarios))
evidence <- do.call(rbind, lapply(draws, reciprocals))
width <- cbind(1, log(inside$relative_width(vapply(draws, attr, 0, "d"))))
draw <- rep(seq_along(draws), each = kept)
observed <- !duplicated(draw)

# For each draw, the log of the observed sum over the critical one, and each ranker's part in it.
margins <- function(fit) {
  parts <- evidence * exp(width %*% fit)[draw, ]
  total <- rowSums(parts)
  ranked <- matrix(order(draw, observed, -total), kept)
  shares <- function(rows) parts[rows, ] / total[rows]
  critical <- (shares(ranked[7, ]) + shares(ranked[8, ]) + shares(ranked[9, ])) / 3
  list(margin = log(total[observed] / total[ranked[8, ]]), slope = shares(observed) - critical)
}

# A changed mix of subgroups is the commonest difference in practice, and so counts most. Next come
# those that no test of one column's level or spread would find in its place.
change <- vapply(scenarios, `[[`, "", "change")[scenario]
importance <- 1 + 3 * change %in% c("mix", "hidden_mix") +
  change %in% c("shifts_and_stretches", "modes", "waves", "hills", "board", "landscape",
                "three_way")
importance <- importance / mean(importance)
power <- function(margin) mean(importance * (margin > 0))

# Climbs a smoothed power on the draws `used`, with a pull toward the start.
climb <- function(used, pull) {
  fit <- start
  speed <- 0
  for (step in 1:25) {
    now <- margins(fit)
    gain <- used * importance * dlogis(now$margin, scale = 0.3) / sum(used)
    gradient <- crossprod(width * gain, now$slope) - pull * c(1, 4) * (fit - start)
    speed <- 0.7 * speed + c(50, 20) * gradient
    fit <- fit + speed
  }
  fit
}

# Each half of the scenarios measures the weights that the other half gives.
half <- scenario %% 2 == 0
pulls <- c(0.002, 0.0005)
crossed <- vapply(pulls, function(pull) {
  power(ifelse(half, margins(climb(!half, pull))$margin, margins(climb(half, pull))$margin))
}, 0)
report("Power on unseen tuning scenarios",
       data.frame(pull = c(Inf, pulls), power = c(power(margins(start)$margin), crossed)))

# The strongest pull that is within a standard error of the best.
fit <- climb(scenario > 0, pulls[crossed >= max(crossed) - sqrt(0.25 / length(draws))][1])
report("Weights",
       data.frame(rankers[1:2], weight = signif(exp(fit[1, ]), 2), growth = round(fit[2, ], 1)))
