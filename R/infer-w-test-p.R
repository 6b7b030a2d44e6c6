# The p-values of rank tests: asymptotic, exact, or by permutation. Costs are rough nanoseconds.

quick_cost <- 5e8
most_dealt_rows <- 2^26

# `tests` is from rank_tests(), and `rows_of(k)` gives the rows of its column k. `contrast` weights
# the groups' sums, or is NULL to test for any difference. `rough` marks the asymptotic p-values
# that are in doubt: by Edgeworth's expansion, a skewness of 0.25 turns a tail of 0.01 into 0.015.
rank_p_values <- function(tests, rows_of, contrast, settings) {
  statistic <- tests[1, ]
  varies <- tests[2, ] > 0
  rough <- tests[4, ] < 5 | tests[3, ] > 0.25
  p <- if (is.null(contrast)) pchisq(statistic, tests[2, ], lower.tail = FALSE) else
    switch(settings$alternative, two.sided = 2 * pnorm(-abs(statistic)),
           greater = pnorm(-statistic), less = pnorm(statistic))
  p[!varies] <- 1
  used <- rep.int(if (settings$method == "auto") "exact" else settings$method, length(p))
  patience <- replace(settings$patience * (1 + 19 * (tests[3, ] > 0.05)), rough, 20 * quick_cost)
  for (k in if (settings$method != "asymptotic" && settings$B > 0) which(varies)) {
    rows <- rows_of(k)
    law <- if (rows$groups == 2 && rows$blocks == 1) two_sample_law else dealt_law
    law <- law(rows, contrast, settings, ties = tests[5, k])
    exact <- switch(settings$method, auto = law$exact(settings$patience),
                    exact = law$exact(most_exact_cost) %||% abort_inexact())
    if (settings$method == "auto" && is.null(exact)) {
      used[k] <- if (settings$B * law$cost <= patience[k]) "permutation" else "asymptotic"
    }
    if (used[k] != "asymptotic") p[k] <- exact %||% law$permuted()
  }
  list(p = p, distribution = used, rough = rough & used == "asymptotic")
}

# A law has the `cost` of one permutation, the `permuted()` p-value, and the `exact(cost)` one,
# which is NULL if it would cost more. The ties are scored only if one of these needs them.
rank_scores <- function(rows, phi) .Call(C_rank_scores, c(rows, list(phi = phi)))

# The sum of the smaller sample's scores, drawn from the pool of all. The other's is its negative.
two_sample_law <- function(rows, contrast, settings, ties) {
  drawn <- min(rows$sizes)
  total <- sum(rows$sizes)
  side <- which.min(rows$sizes)
  delayedAssign("scored", rank_scores(rows, settings$phi))
  delayedAssign("pool", pool_of(scored$score, scored$rows))
  delayedAssign("observed", scored$sum[side] - drawn * pool$centre)
  delayedAssign("rounding", 1e-13 * drawn * max(abs(scored$score)))
  sign <- c(1, -1)[side] * switch(settings$alternative, two.sided = 0, greater = 1, less = -1)
  extremity <- function(sums) if (sign == 0) abs(sums) else sign * sums
  by_row <- if (total > 2^28) Inf else min(0.05 * total + 20 * drawn, 0.6 * total)
  list(
    cost = min(by_row, 500 * ties),
    exact = function(cost) {
      if (settings$method == "auto" && ties * drawn > 2e6) return(NULL)
      least <- extremity(observed) - rounding
      if (sign == 0 && least <= 0) return(1)
      plan <- exact_plan(pool, settings$phi, drawn)
      if (plan$cost > cost) return(NULL)
      exact_p(plan, drawn, c(if (sign > 0) -Inf else -least, if (sign < 0) Inf else least))
    },
    permuted = function() {
      sums <- .Call(C_permuted_sums, list(
        pool = pool, drawn = drawn, by_tie = 500 * ties < by_row, key = draw_key(),
        count = settings$B, threads = rows$threads, progress = progress_label("Permutations")
      ))
      monte_carlo_p(extremity(observed), extremity(sums), scale = rounding * 1e10)
    }
  )
}

# The distinct scores in ascending order, less their mean `centre`, and the rows of each.
pool_of <- function(scores, rows) {
  centre <- sum(scores * rows) / sum(rows)
  scores <- cummax(rev(scores)) - centre
  last <- c(diff(scores) > 0, TRUE)
  list(score = scores[last], rows = diff(c(0, cumsum(rev(rows))[last])), centre = centre)
}

# The groups' sums when each block's rows are dealt out to them. C leaves out one group, best the
# largest, and is not given the blocks that no permutation changes.
dealt_law <- function(rows, contrast, settings, ties) {
  dealt <- order(colSums(rows$sizes))
  kept <- head(dealt, -1)
  mixed <- rowSums(rows$sizes > 0) > 1
  count <- sum(rows$sizes[mixed, ])
  contrast <- if (!is.null(contrast)) contrast[kept] - contrast[tail(dealt, 1)]
  delayedAssign("scored", rank_scores(rows, settings$phi))
  delayedAssign("request", dealing_of(scored, rows$sizes, mixed, kept))
  delayedAssign("extremity", extremity_of(scored$covariance, kept, contrast, settings$alternative))
  combined <- function(x) if (is.null(contrast)) x else contrast %*% matrix(x, length(kept))
  delayedAssign("observed", extremity(combined((scored$sum - scored$chance)[kept])))
  list(
    cost = if (count > most_dealt_rows) Inf else 2 * count + length(kept)^2,
    exact = function(cost) {
      # A step takes 40 nanoseconds. Unless the ties are few, the steps grow as the rows' square.
      if (count > most_dealt_rows || 40 * count * ties > 100 * cost) return(NULL)
      law <- .Call(C_exact_group_sums,
                   c(request, contrast = list(contrast), most_steps = cost / 40))
      if (is.null(law)) return(NULL)
      extreme <- extremity(law$sums) >= observed - 1e-7 * max(1, abs(observed))
      clamped(sum(law$chance[extreme]), .Machine$double.xmin, 1)
    },
    permuted = function() {
      if (count > most_dealt_rows || settings$B * length(kept) > most_group_sums) {
        abort("Permutations in blocks, or of three groups or more, take at most ",
              format_count(most_dealt_rows), " rows, and `B` times the groups must be at most ",
              format_count(most_group_sums), ". Use `method = \"asymptotic\"`.")
      }
      request$design$key <- draw_key()
      sums <- .Call(C_permuted_group_sums, c(request, list(
        count = settings$B, threads = rows$threads, progress = progress_label("Permutations")
      )))
      monte_carlo_p(observed, extremity(combined(sums)), scale = 1e3 * max(1, abs(observed)))
    }
  )
}

dealing_of <- function(scored, sizes, mixed, kept) {
  block <- rep(seq_along(mixed), diff(c(0, scored$ends)))
  centred <- scored$score - (rowsum(scored$score * scored$rows, block) / rowSums(sizes))[block]
  varies <- mixed & c(rowsum(abs(centred), block)) > 1e-13 * max(abs(scored$score))
  list(score = rep(centred, scored$rows * varies[block]),
       design = list(sizes = as.integer(rowSums(sizes)[varies]), key = 1:2,
                     positives = as.integer(t(sizes[varies, kept, drop = FALSE]))))
}

# A function that puts outcomes on the scale of the statistic, so that great ones are extreme.
# Blocks that never link two sets of groups leave the covariance singular.
extremity_of <- function(covariance, kept, contrast, alternative) {
  covariance <- matrix(covariance, length(kept) + 1)[kept, kept, drop = FALSE]
  if (!is.null(contrast)) {
    turn <- switch(alternative, two.sided = abs, greater = identity, less = `-`)
    return(function(sums) turn(c(sums) / sqrt(drop(contrast %*% covariance %*% contrast))))
  }
  scale <- ifelse(diag(covariance) > 0, 1 / sqrt(diag(covariance)), 0)
  axes <- eigen(covariance * outer(scale, scale), symmetric = TRUE)
  used <- axes$values > 1e-9
  whitening <- t(axes$vectors[, used, drop = FALSE] * scale) / sqrt(axes$values[used])
  function(sums) colSums((whitening %*% matrix(sums, length(kept)))^2)
}
