# The built-in rankers' families and weights. Their p-values are combined by a weighted harmonic
# mean (Wilson 2019), whose own p-value is its rank among the permutations.

# A ranker's weight is `weight` on 8 columns, and moves as the columns to the power `growth`.
# bench/study-homogeneity-weights.R chooses them.
built_in_rankers <- read.table(header = TRUE, sep = ",", strip.white = TRUE, text = "
  family,     ranker,             weight, growth
  column,     column shift,       1.3,    -0.2
  column,     column spread,      0.68,   0
  column,     column moments,     3.4,    -0.3
  column,     column waves,       1.2,    0
  column,     column modes,       0.78,   -0.1
  column,     column ripples,     1.1,    -0.1
  column,     column values,      1.5,    -0.1
  shift,      direction,          4,      0.4
  shift,      common shift,       0.86,   0
  shift,      main directions,    0.88,   0
  shift,      shift and spread,   0.95,   0.4
  shift,      several shifts,     1.1,    0.4
  shift,      all shapes,         1.3,    -0.1
  shift,      values,             0.97,   0
  shift,      leading component,  0.81,   0
  shift,      whitened direction, 5.5,    0.2
  shift,      residual shift,     1.2,    0
  spread,     radius,             1.6,    0.4
  spread,     extreme radius,     0.97,   0
  spread,     all spreads,        0.84,   0
  dependence, whitened radius,    0.98,   0
  dependence, residual spread,    0.97,   0
  dependence, all products,       0.7,    -0.1
  dependence, whitened products,  0.98,   0
  dependence, one product,        0.64,   0
  grid,       grid of two,        0.26,   -1
  grid,       waves of two,       0.31,   -1.1
  grid,       product of three,   0.82,   0
  neighbours, tiny balls,         0.25,   -0.9
  neighbours, small balls,        0.24,   -1
  neighbours, medium balls,       0.29,   -1
  neighbours, large balls,        0.31,   -1.1
  neighbours, one ball,           0.2,    -0.9
  neighbours, tiny rings,         0.17,   -0.9
  neighbours, small rings,        0.18,   -0.8
  neighbours, medium rings,       0.23,   -1
  neighbours, one ring,           0.14,   -0.8
")

family_names <- unique(built_in_rankers$family)

relative_width <- function(columns) pmin(pmax(columns, 1), 256) / 8

ranker_weights <- function(rankers, columns) {
  rankers$weight * relative_width(columns)^rankers$growth
}

# The log of each statistic's upper tail area, from a law fitted across the permutations. Unlike a
# rank, it has no floor at 1 / (B + 1). The fit takes the greatest value for the second greatest, or
# overwhelming evidence would widen its own null. All permutations are treated alike, so a poor fit
# costs power but never the level. The attribute `squares` marks sums of squared contrasts,
# and `null` the rows to fit.
log_tail_areas <- function(statistics, null = TRUE) {
  squares <- attr(statistics, "squares") %||% logical(ncol(statistics))
  vapply(seq_along(squares), function(k) {
    x <- statistics[null, k]
    top <- which.max(x)
    range <- x[top] - min(x)
    if (range <= 1e-4 * (1 + abs(x[top]))) return(numeric(nrow(statistics)))
    law <- if (squares[k]) gamma_tail else exponential_tail
    pmax.int(law(statistics[, k], replace(x, top, max(x[-top])), range / 500), -600)
  }, numeric(nrow(statistics)))
}

# Through Wilson and Hilferty's cube root. Correlated features make a sum more skewed than the
# chi-squared law of its mean and variance, but never more than a single square.
gamma_tail <- function(x, fitted, least_scale) {
  mean <- sum(fitted) / length(fitted)
  scale <- max(sqrt(sum((fitted - mean)^2) / length(fitted)), least_scale)
  skew <- min(1.3 * 2 * scale / mean, sqrt(8))
  root <- pmax.int(1 + (x - mean) / scale * skew / 2, 0)^(1 / 3)
  pnorm((root - 1) * 6 / skew + skew / 6, lower.tail = FALSE, log.p = TRUE)
}

# Fitted to the top quarter.
exponential_tail <- function(x, fitted, least_scale) {
  above <- ceiling(length(fitted) / 4)
  edge <- sort.int(fitted, partial = length(fitted) - above)[length(fitted) - above]
  scale <- max(sum(pmax.int(fitted - edge, 0)) / above, least_scale)
  pmin.int(log(1 / 4) - (x - edge) / scale, 0)
}

# Weight / p for each permutation and ranker. The test's statistic is its sum over the rankers.
weighted_reciprocals <- function(statistics, weights, null = TRUE) {
  if (length(weights) == 0) return(statistics)
  exp(-log_tail_areas(statistics, null)) * rep(weights / sum(weights), each = nrow(statistics))
}

family_table <- function(reciprocals, rankers) {
  members <- split(seq_along(rankers$family), factor(rankers$family, unique(rankers$family)))
  each <- function(f, type) vapply(members, f, type, USE.NAMES = FALSE)
  list2DF(list(
    family = names(members),
    p.value = each(function(k) observed_rank_p(rowSums(reciprocals[, k, drop = FALSE])), 0),
    share = each(function(k) sum(reciprocals[1, k]) / sum(reciprocals[1, ]), 0),
    ranker = each(function(k) rankers$ranker[k][which.max(reciprocals[1, k])], "")
  ))
}

# Each ranker's W of its leave-one-out scores, in place of their plain sum.
leave_one_out_w <- function(pool, plan, phi, B) {
  design <- new_design(pool, B, bundle = FALSE)
  request <- list(design = design, cumulative = cumulative_scores(phi, length(design$unit)),
                  threads = pool$threads)
  vapply(plan$rankers$ranker, function(ranker) {
    scores <- ranker_scores(plan$sources, ranker, design, pool$threads)
    .Call(C_design_rank_sums, c(request, list(scores = scores)))
  }, numeric(B + 1))
}

harmonic_mean_test <- function(reciprocals, rankers) {
  total <- rowSums(reciprocals)
  list(statistic = c("log evidence" = log(max(total[1], 1))), p.value = observed_rank_p(total),
       families = family_table(reciprocals, rankers))
}

# The rankers weigh the columns and their links on their way, which the result passes on.
family_test <- function(pool, plan, design, columns = 0) {
  weighed <- weigh_plan(pool, plan, design, columns)
  statistics <- lapply(weighed, `[[`, "rankers")
  each <- lapply(statistics, weighted_reciprocals, plan$weights)
  if (length(each) == 1) {
    return(c(harmonic_mean_test(each[[1]], plan$rankers), list(weighed = weighed)))
  }
  totals <- vapply(each, rowSums, numeric(design$permutations))
  c(harmonic_mean_test(pooled_reciprocals(statistics, each, plan$weights), plan$rankers),
    list(weighed = weighed, sides = step_down_p(totals, rep(1, length(each)))))
}
