#' A rank test that two samples have the same distribution
#'
#' Tests a W-statistic against its law when the labels are shuffled. With `phi_mww()` this is the
#' Mann-Whitney-Wilcoxon test, and with `phi_normal()`, `phi_savage()` and `phi_median()` it is van
#' der Waerden's, Savage's and the median test. Tied rows share the mean of their scores.
#'
#' * `"exact"` counts every permutation, with ties too. It reaches furthest for `phi_mww()`,
#'   `phi_local()` and `phi_median()`, with few distinct scores, or with one very small class. A
#'   request that is too large is refused at once: see [rocrank-limits].
#' * `"permutation"` draws `B` permutations. Its p-value is never below 1 / (`B` + 1).
#' * `"asymptotic"` is the normal approximation, with the exact mean and variance and no correction
#'   for continuity.
#' * `"auto"` takes the first of these that needs about half a second or less. It waits longer
#'   for permutations if the law is too skewed for the approximation. It decides from the sizes, so
#'   the choice is the same on every machine.
#'
#' A two-sided p-value counts the outcomes at least as far from the null mean as the one seen.
#'
#' The null hypothesis is that the two distributions are the same. To test only that the AUC is
#' one half, when their spreads may differ, or with sampling weights or clusters, use [auc_test()].
#' A score that was learned from these labels needs [homogeneity_test()].
#'
#' @inheritParams rank_tally
#' @param score A vector of scores; a matrix or data frame of them, for one test a column; a
#'   formula `label ~ score`; a tally or curve; or `list(x, y)` with two samples, of which the first
#'   is positive.
#' @param phi A `rocrank_phi`, the score-generating function: see [phi].
#' @param alternative A string: `"two.sided"`, or whether the positives' W is `"less"` or
#'   `"greater"` than chance.
#' @param method A string: `"auto"`, `"exact"`, `"permutation"` or `"asymptotic"`.
#' @param B A whole number: how many permutations.
#' @param ... `data`, `subset`, `counts`, `positive`, `direction`, `na.rm` and `threads`: see
#'   [rocrank-arguments].
#' @return An `htest` of class `rocrank_w_test`, or for several columns a named list of them. The
#'   `estimate` is [empirical_w()], `null.value` is its mean under the null, and the `statistic` is
#'   their difference in standard deviations. `distribution` names the method used, `auc` is the
#'   AUC, and `dropped` counts the rows that `na.rm` removed.
#' @examples
#' w_test(am ~ mpg, mtcars)
#'
#' treated <- c(3, 4, 4, 6, 7)
#' control <- c(1, 2, 2, 3, 3, 4, 5)
#' w_test(list(treated, control), phi = phi_push(3), alternative = "greater")
#' @export
w_test <- function(score, label, phi = phi_mww(), alternative = c("two.sided", "less", "greater"),
                   method = c("auto", "exact", "permutation", "asymptotic"), B = 9999, ...) {
  settings <- list(
    phi = check_phi(phi), alternative = check_alternative(alternative),
    method = check_choice(method, c("auto", "exact", "permutation", "asymptotic"), "method"),
    B = check_whole(B, "B", 1, most_replicates)
  )
  if (!missing(score) && !missing(label)) check_label_is_no_phi(score, label)
  two_samples <- !missing(score) && missing(label) && is.list(score) && !is.object(score) &&
    !is_tally_list(score)
  tallies <- if (two_samples) sample_tallies(score, ...) else tallies_of(score, label, ...)
  settings$threads <- threads_in(...)
  words <- format_data_name(score, substitute(score), substitute(label))
  each_result(tallies, function(tally, name) {
    result <- test_tally(tally, settings)
    result$data.name <- paste0(if (attr(tallies, "single")) words else name, "\nrows:  ",
                               describe_rows(tally))
    structure(result, class = c("rocrank_w_test", "htest"))
  }, "rocrank_w_tests")
}

# Two samples, a tally and a formula need no label, so `phi` seems to come second.
check_label_is_no_phi <- function(score, label) {
  if (!is.list(score) && !inherits(score, "formula")) return()
  if (inherits(with_context(label, "Cannot read `label`"), "rocrank_phi")) {
    abort("The second argument is `label`. Name the score-generating function, as in ",
          "`phi = phi_push(3)`.")
  }
}

sample_tallies <- function(samples, ...) {
  if (length(samples) != 2 || any(vapply(samples, function(x) NCOL(x) > 1, NA))) {
    abort("Without `label`, `score` must be a list of two vectors, as in w_test(list(x, y)). For ",
          "samples with several columns, use homogeneity_test().")
  }
  if ("positive" %in% ...names()) abort("Of two samples the first is positive. Remove `positive`.")
  names <- names(samples)
  if (length(setdiff(names, c("", NA))) < 2) names <- c("first sample", "second sample")
  if (any(lengths(samples) == 0)) abort("A sample in `score` is empty. Give each a value.")
  label <- factor(rep(1:2, lengths(samples)), 1:2, names)
  tallies_of(joined_samples(samples), label, positive = names[1], ...)
}

joined_samples <- function(samples) {
  samples <- lapply(samples, function(x) {
    check_score(if (inherits(x, "POSIXlt")) as.POSIXct(x) else x, "score")
  })
  kinds <- lapply(samples, function(x) {
    list(sub("^(integer|logical)$", "double", score_type(x)), levels(x), attr(x, "units"))
  })
  if (!identical(kinds[[1]], kinds[[2]])) {
    abort("The two samples in `score` differ in their type, levels or units. Make them alike.")
  }
  values <- unlist(lapply(samples, unclass), use.names = FALSE)
  if (is.object(samples[[1]])) typed_like(values, samples[[1]]) else values
}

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
    pool = pool, drawn = min(sizes), side = side,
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

quick_cost <- 5e8

choose_method <- function(law, plan, B) {
  if (plan$cost <= quick_cost) return("exact")
  patience <- if (isTRUE(abs(law$skewness) > 0.05)) 20 else 1
  if (B * min(permutation_costs(law)) <= patience * quick_cost) "permutation" else "asymptotic"
}

permutation_p <- function(law, settings) {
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
  if (!is.null(tally$weighted)) {
    abort("A permutation test cannot take sampling `weights`. Use `counts` for repeated rows, or ",
          "auc_test() for weights.")
  }
  law <- null_law(check_sampled(tally), settings$phi)
  method <- settings$method
  plan <- if (method %in% c("auto", "exact")) exact_plan(law$pool, settings$phi, law$drawn)
  constant <- length(law$pool$rows) == 1
  if (method == "auto") method <- if (constant) "exact" else choose_method(law, plan, settings$B)
  centred <- constant || abs(law$observed) <= law$rounding
  z <- if (centred) 0 else law$side * law$observed / law$sd
  p <- if (constant || (centred && settings$alternative == "two.sided")) 1 else switch(method,
    exact = exact_p(plan, law$drawn, extreme_limits(law, settings$alternative)),
    permutation = permutation_p(law, settings),
    asymptotic = deviate_p(z, settings$alternative)
  )
  list(statistic = c(z = z), p.value = p, estimate = c(W = law$estimate),
       null.value = c(W = law$pool$centre), alternative = settings$alternative,
       method = format_w_method(method, settings), distribution = method, auc = tally_auc(tally),
       dropped = tally$dropped)
}

format_w_method <- function(method, settings) {
  known <- c(mww = "Mann-Whitney-Wilcoxon", normal = "van der Waerden", savage = "Savage",
             median = "median")[settings$phi$name]
  how <- paste0(method, if (method == "permutation") paste(", B =", format_count(settings$B)))
  paste0("Two-sample ", if (is.na(known)) "rank" else known, " test with ", settings$phi$label,
         " (", how, ")")
}

#' @export
print.rocrank_w_tests <- function(x, ...) {
  print(unclass(x), ...)
  invisible(x)
}
