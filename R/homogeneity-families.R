# The built-in rankers, and how their p-values are combined inside each permutation.

built_in_rankers <- list(
  column = c("column shift", "column spread", "column moments", "column waves", "column values"),
  shift = c("direction", "main directions", "ranked direction", "common shift", "several shifts",
            "whitened direction", "residual shift"),
  spread = c("radius", "extreme radius", "all spreads"),
  dependence = c("all products", "whitened products", "one product"),
  grid = c("grid of two", "waves of two", "product of three"),
  neighbours = c("tiny balls", "small balls", "rings", "large balls", "one ball")
)

family_names <- names(built_in_rankers)
ranker_families <- setNames(rep(family_names, lengths(built_in_rankers)), unlist(built_in_rankers))

# Rankers weigh alike, with two exceptions. The commonest difference in practice is a changed mix of
# subgroups, which moves the mean along the main directions, so the two rankers for it have a third
# of the weight. And local patterns fade as the `dimension` grows.
ranker_weights <- function(rankers, dimension) {
  local <- ranker_families[rankers] %in% c("grid", "neighbours")
  ifelse(local, min(1, 3 / dimension), 1 + 4 * rankers %in% c("direction", "main directions"))
}

# The reciprocal of each statistic's upper tail area, from a law fitted to the first `permutations`
# rows. Unlike a rank, it has no limit at B + 1. The fit takes the greatest value for the second
# greatest, or overwhelming evidence would widen its own null. All permutations are treated alike,
# so a poor fit costs power but never the level. `squares` marks sums of squared contrasts.
reciprocal_p <- function(statistics, squares, permutations = nrow(statistics)) {
  for (k in seq_along(squares)) {
    x <- statistics[, k]
    null <- x[seq_len(permutations)]
    top <- which.max(null)
    range <- null[top] - min(null)
    null[top] <- max(null[-top])
    law <- if (squares[k]) gamma_tail else exponential_tail
    varies <- range > 1e-4 * (1 + abs(x[top]))
    statistics[, k] <- if (varies) exp(clamped(law(x, null, range / 500), 0, 600)) else 1
  }
  statistics
}

# -log p, by Wilson and Hilferty's cube root and Lin's (1989) normal tail. Correlated features make
# a sum more skewed than the chi-squared law of its mean and variance, but never more than a square.
gamma_tail <- function(x, null, least_scale) {
  mean <- sum(null) / length(null)
  scale <- max(sqrt(sum((null - mean)^2) / length(null)), least_scale)
  skew <- min(2.6 * scale / mean, sqrt(8))
  z <- (pmax.int(1 + (x - mean) * (skew / 2 / scale), 0)^(1 / 3) - 1) * (6 / skew) + skew / 6
  0.693 + z * (0.717 + 0.208 * (z + abs(z)))
}

# The same, by an exponential law that is fitted to the top quarter.
exponential_tail <- function(x, null, least_scale) {
  above <- ceiling(length(null) / 4)
  edge <- sort.int(null, partial = length(null) - above)[length(null) - above]
  log(4) + (x - edge) / max(sum(null[null > edge] - edge) / above, least_scale)
}

# The evidence in each permutation. The weighted harmonic mean of the p-values (Wilson 2019) finds a
# difference that one ranker sees, and Fisher's product finds one that many see faintly. Each has
# half of the weight.
combined_evidence <- function(reciprocals, weights) {
  weights <- weights / max(sum(weights), 1e-300)
  c(reciprocals %*% weights + reciprocal_p(log(reciprocals) %*% weights, FALSE)) / 2
}

family_table <- function(reciprocals, weights) {
  families <- ranker_families[colnames(reciprocals)[weights > 0]]
  members <- split(which(weights > 0), factor(families, unique(families)))
  alone <- function(k) combined_evidence(reciprocals[, k, drop = FALSE], weights[k])
  observed <- reciprocals[1, ] * weights
  each <- function(f, type) vapply(members, f, type, USE.NAMES = FALSE)
  list2DF(list(
    family = names(members),
    p.value = each(function(k) observed_rank_p(alone(k)), 0),
    share = each(function(k) sum(observed[k]) / sum(observed), 0),
    ranker = each(function(k) names(which.max(observed[k])), "")
  ))
}

# The test on the first B + 1 permutations. Of three samples or more, half of the weight is on one
# sample's standing out, and half on the statistics summed over the samples.
family_test <- function(plan, weighed, B) {
  permuted <- function(rows) rows[seq_len(B + 1), , drop = FALSE]
  each <- lapply(weighed, function(found) permuted(found$reciprocals))
  reciprocals <- each[[1]]
  sides <- NULL
  if (length(each) > 1) {
    summed <- permuted(Reduce(`+`, lapply(weighed, `[[`, "rankers")))
    reciprocals <- (Reduce(`+`, each) / length(each) + reciprocal_p(summed, plan$squares)) / 2
    sides <- step_down_p(vapply(each, combined_evidence, numeric(B + 1), plan$weights))
  }
  evidence <- combined_evidence(reciprocals, plan$weights)
  list(statistic = c("log evidence" = log(max(evidence[1], 1))),
       p.value = observed_rank_p(evidence), parameter = c(permutations = B),
       reciprocals = reciprocals, sides = sides)
}
