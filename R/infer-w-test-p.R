# The p-values of rank tests: asymptotic, exact, or by permutation. Costs are rough nanoseconds.

quick_cost <- 5e8
most_dealt_rows <- 2^26

# `tests` is from rank_tests(), and `rows_of(k)` gives the rows of its column k. `contrast` weights
# the groups' sums, or is NULL to test for any difference. `rough` marks the asymptotic p-values
# that are in doubt: by Edgeworth's expansion, a skewness of 0.25 turns a tail of 0.01 into 0.015.
# For those, "auto" takes whatever time the permutations need.
rank_p_values <- function(tests, rows_of, contrast, settings) {
  statistic <- tests[1, ]
  varies <- tests[2, ] > 0
  rough <- tests[4, ] < 5 | tests[3, ] > 0.25
  p <- if (is.null(contrast)) pchisq(statistic, tests[2, ], lower.tail = FALSE) else
    switch(settings$alternative, two.sided = 2 * pnorm(-abs(statistic)),
           greater = pnorm(-statistic), less = pnorm(statistic))
  p[!varies] <- 1
  used <- rep.int(if (settings$method == "auto") "exact" else settings$method, length(p))
  patience <- replace(settings$patience * (1 + 19 * (tests[3, ] > 0.05)), rough, Inf)
  for (k in if (settings$method != "asymptotic" && settings$B > 0) which(varies)) {
    found <- resampled_p(rows_of(k), contrast, settings, tests[5, k], patience[k])
    used[k] <- names(found) %||% "asymptotic"
    p[k] <- found %||% p[k]
  }
  list(p = p, distribution = used, rough = rough & used == "asymptotic")
}

# The p-value, named by its method; or NULL if "auto" has no `patience` for either. Most large
# samples are out of reach, so the law is prepared only when it is needed.
resampled_p <- function(rows, contrast, settings, ties, patience) {
  delayedAssign("law", dealt_law(rows, contrast, settings))
  budget <- switch(settings$method, auto = settings$patience, exact = most_exact_cost, 0)
  picks <- sum(rows$sizes) - max(colSums(rows$sizes))
  exact <- if (picks * ties < budget / 250 || settings$method == "exact") {
    if (length(rows$sizes) == 2) two_sample_p(rows, settings, budget) else dealt_p(law, budget)
  }
  if (!is.null(exact)) return(c(exact = exact))
  if (settings$method == "exact") abort_inexact()
  tied <- length(rows$sizes) == 2 && 500 * ties < picks && sum(rows$sizes) < .Machine$integer.max
  possible <- (tied || sum(rows$sizes) <= most_dealt_rows) &&
    settings$B * rows$groups <= most_group_sums
  cost <- settings$B * if (tied) 200 * ties else 2 * picks + rows$groups^2
  quick <- possible && cost <= patience
  if (settings$method == "auto" && !quick && patience < Inf) return(NULL)
  if (!possible) abort_unpermuted(rough = patience == Inf)
  c(permutation = if (tied) tied_p(rows, settings) else permuted_p(law, settings$B, rows$threads))
}

abort_unpermuted <- function(rough) {
  abort("Permutations take at most ", format_count(most_dealt_rows), " rows, and `B` times the ",
        "groups must be at most ", format_count(most_group_sums), ". ",
        if (!rough) "Use `method = \"asymptotic\"`." else
          paste("A group is too small, or the scores too skewed, for an approximation. Leave out",
                "or merge the small groups, or test a sample of the rows."))
}

rank_scores <- function(rows, phi) .Call(C_rank_scores, c(rows, list(phi = phi)))

# The exact law of the smaller sample's sum of scores, whose negative is the other's. NULL if it
# would pass the `budget`.
two_sample_p <- function(rows, settings, budget) {
  scored <- rank_scores(rows, settings$phi)
  drawn <- min(rows$sizes)
  side <- which.min(rows$sizes)
  centre <- sum(scored$score * scored$rows) / sum(scored$rows)
  scores <- cummax(rev(scored$score)) - centre
  last <- c(diff(scores) > 0, TRUE)
  pool <- list(score = scores[last], rows = diff(c(0, cumsum(rev(scored$rows))[last])),
               centre = centre)
  observed <- scored$sum[side] - drawn * centre
  sign <- c(1, -1)[side] * switch(settings$alternative, two.sided = 0, greater = 1, less = -1)
  least <- (if (sign == 0) abs(observed) else sign * observed) -
    1e-13 * drawn * max(abs(scored$score))
  if (sign == 0 && least <= 0) return(1)
  plan <- exact_plan(pool, settings$phi, drawn)
  if (plan$cost > budget) return(NULL)
  exact_p(plan, drawn, c(if (sign > 0) -Inf else -least, if (sign < 0) Inf else least))
}

# The groups' sums when each block's rows are dealt out to them: the `request` for C, which leaves
# out the largest group and the blocks that no permutation changes, and the `extremity` of the
# `observed` sums and of others. NULL if the rows are too many.
dealt_law <- function(rows, contrast, settings) {
  sizes <- rows$sizes
  if (sum(sizes) > most_dealt_rows) return(NULL)
  scored <- rank_scores(rows, settings$phi)
  kept <- head(order(colSums(sizes)), -1)
  block <- rep(seq_len(rows$blocks), diff(c(0, scored$ends)))
  centred <- scored$score - (sum_by_code(scored$score * scored$rows, block) / rowSums(sizes))[block]
  varies <- rowSums(sizes > 0) > 1 &
    sum_by_code(abs(centred), block) > 1e-13 * max(abs(scored$score))
  request <- list(
    score = rep(centred, scored$rows * varies[block]),
    contrast = if (!is.null(contrast)) contrast[kept] - contrast[-kept],
    design = list(sizes = as.integer(rowSums(sizes)[varies]), key = 1:2,
                  positives = as.integer(t(sizes[varies, kept, drop = FALSE])))
  )
  covariance <- matrix(scored$covariance, rows$groups)[kept, kept, drop = FALSE]
  extremity <- extremity_of(covariance, request$contrast, settings$alternative)
  combined <- function(x) if (is.null(contrast)) x else request$contrast %*% matrix(x, length(kept))
  list(request = request, extremity = extremity, combined = combined,
       observed = extremity(combined((scored$sum - scored$chance)[kept])))
}

# A step of the exact law takes 40 nanoseconds.
dealt_p <- function(law, budget) {
  found <- if (!is.null(law)) .Call(C_exact_group_sums, c(law$request, most_steps = budget / 40))
  if (is.null(found)) return(NULL)
  extreme <- law$extremity(found$sums) >= law$observed - 1e-7 * max(1, abs(law$observed))
  clamped(sum(found$chance[extreme]), .Machine$double.xmin, 1)
}

permuted_p <- function(law, count, threads) {
  law$request$design$key <- draw_key()
  sums <- .Call(C_permuted_group_sums, c(law$request, list(
    count = count, threads = threads, progress = progress_label("Permutations")
  )))
  monte_carlo_p(law$observed, law$extremity(law$combined(sums)), 1e3 * max(1, abs(law$observed)))
}

# Two samples with many rows at each score: the first one's share of each tie is hypergeometric.
tied_p <- function(rows, settings) {
  scored <- rank_scores(rows, settings$phi)
  centre <- sum(scored$score * scored$rows) / sum(scored$rows)
  later <- sum(scored$rows) - cumsum(scored$rows)
  left <- rows$sizes[1]
  sums <- 0
  for (k in seq_along(later)) {
    taken <- if (later[k] > 0) rhyper(settings$B, scored$rows[k], later[k], left) else left
    left <- left - taken
    sums <- sums + taken * (scored$score[k] - centre)
  }
  extremity <- extremity_of(scored$covariance[1], 1, settings$alternative)
  observed <- extremity(scored$sum[1] - scored$chance[1])
  monte_carlo_p(observed, extremity(sums), 1e6 * max(1, abs(observed)))
}

# A function that puts outcomes on the scale of the statistic, so that great ones are extreme.
# Blocks that never link two sets of groups leave the covariance singular.
extremity_of <- function(covariance, contrast, alternative) {
  if (!is.null(contrast)) {
    turn <- switch(alternative, two.sided = abs, greater = identity, less = `-`)
    return(function(sums) turn(c(sums) / sqrt(drop(contrast %*% covariance %*% contrast))))
  }
  scale <- ifelse(diag(covariance) > 0, 1 / sqrt(diag(covariance)), 0)
  axes <- eigen(covariance * outer(scale, scale), symmetric = TRUE)
  used <- axes$values > 1e-9
  whitening <- t(axes$vectors[, used, drop = FALSE] * scale) / sqrt(axes$values[used])
  function(sums) colSums((whitening %*% matrix(sums, nrow(covariance)))^2)
}
