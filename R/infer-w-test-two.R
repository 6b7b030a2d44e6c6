# The rank test of two samples, from their tally.

# The distinct scores in ascending order, less their mean `centre`, and the rows of each.
pool_of <- function(scores, rows) {
  centre <- sum(scores * rows) / sum(rows)
  scores <- cummax(rev(scores[rows > 0])) - centre
  last <- c(diff(scores) > 0, TRUE)
  list(score = scores[last], rows = diff(c(0, cumsum(rev(rows[rows > 0]))[last])), centre = centre)
}

# The law is worked out for the smaller class, whose centred sum is that of the other, negated.
null_law <- function(tally, phi) {
  scores <- block_scores(tally, phi)
  pool <- pool_of(scores, tally$positives + tally$negatives)
  sizes <- c(sum(tally$positives), sum(tally$negatives))
  rows <- sum(sizes)
  squares <- sum(pool$rows * pool$score^2)
  side <- if (sizes[1] <= sizes[2]) 1 else -1
  list(
    pool = pool, drawn = min(sizes), side = side, fewest = min(sizes),
    estimate = sum(tally$positives * scores) / sizes[1],
    observed = sum((if (side == 1) tally$positives else tally$negatives) * (scores - pool$centre)),
    sd = sqrt(prod(sizes) / (rows * (rows - 1)) * squares),
    skewness = abs(diff(sizes)) / sqrt(prod(sizes)) * sum(pool$rows * pool$score^3) / squares^1.5,
    rounding = 1e-13 * min(sizes) * max(abs(scores))
  )
}

# Sums at or beyond these two are at least as extreme as the one observed.
extreme_limits <- function(law, alternative) {
  if (alternative == "two.sided") return(c(-1, 1) * (abs(law$observed) - law$rounding))
  if ((alternative == "greater") == (law$side == 1)) {
    c(-Inf, law$observed - law$rounding)
  } else {
    c(law$observed + law$rounding, Inf)
  }
}

# Rough nanoseconds for one permutation, drawn row by row or tie by tie.
permutation_costs <- function(law) {
  rows <- sum(law$pool$rows)
  c(by_row = if (rows > 2^28) Inf else min(0.05 * rows + 20 * law$drawn, 0.6 * rows),
    by_tie = 500 * length(law$pool$rows))
}

two_sample_permutation_p <- function(law, settings) {
  costs <- permutation_costs(law)
  sums <- .Call(C_permuted_sums, list(
    pool = law$pool, drawn = law$drawn, by_tie = costs[["by_tie"]] < costs[["by_row"]],
    key = draw_key(), count = settings$B, threads = settings$threads,
    progress = progress_label("Permutations")
  ))
  extremity <- switch(settings$alternative, two.sided = abs, greater = function(x) law$side * x,
                      less = function(x) -law$side * x)
  monte_carlo_p(extremity(law$observed), extremity(sums), scale = law$rounding * 1e10)
}

test_tally <- function(tally, settings) {
  law <- null_law(tally, settings$phi)
  method <- settings$method
  plan <- if (method %in% c("auto", "exact")) exact_plan(law$pool, settings$phi, law$drawn)
  constant <- length(law$pool$rows) == 1
  if (method == "auto") {
    is_exact <- constant || plan$cost <= settings$patience
    method <- if (is_exact) "exact" else inexact_method(law, min(permutation_costs(law)), settings)
  }
  centred <- constant || abs(law$observed) <= law$rounding
  z <- if (centred) 0 else law$side * law$observed / law$sd
  p <- if (constant || (centred && settings$alternative == "two.sided")) 1 else switch(method,
    exact = exact_p(plan, law$drawn, extreme_limits(law, settings$alternative)),
    permutation = two_sample_permutation_p(law, settings),
    asymptotic = deviate_p(z, settings$alternative)
  )
  list(statistic = c(z = z), p.value = p, estimate = c(W = law$estimate),
       null.value = c(W = law$pool$centre), distribution = method, auc = tally_auc(tally),
       shift = shift_of(tally, settings), rough = !constant && is_rough(law))
}
