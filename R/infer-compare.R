#' Compare the estimates in a result
#'
#' Gives the difference between each two scores, and between each two groups, for every measure that
#' a result holds. `coef()` and `vcov()` give the estimates and their covariances, for other
#' contrasts.
#'
#' The method follows from the design, and each interval is the set of nulls that its test accepts.
#' * **On the same rows or clusters:** the wild bootstrap with the null imposed (Cameron, Gelbach
#'   and Miller 2008), applied to the influence values. A saddlepoint approximation replaces its
#'   random signs, so no seed is needed. With under 5 independent units it rejects nothing at the 5%
#'   level. A limit that leads away from 0 allows for the skewness of the influence values.
#' * **Two rates among the same independent, unweighted rows:** Tango's (1998) score test. It also
#'   serves where two scores agree on every row, so that no influence value can show the
#'   uncertainty.
#' * **Areas or rates of separate groups:** Miettinen and Nurminen's (1985) score test, with each
#'   group's effective sample size.
#' * **Other measures of separate groups:** Welch's t test.
#'
#' @param x A result with intervals for several scores or groups, such as one of [auc_test()] or
#'   [empirical_calibration()]; or a named list of results of [ranker_cv()] with the same folds, or
#'   of a measure of each. Other results do not keep the rows that would pair them.
#' @param null A number: the first minus the second, under the null hypothesis. A margin gives a
#'   test of non-inferiority.
#' @param ... Must be empty.
#' @inheritParams auc_test
#' @param conf.level `NULL` for the result's own level, or a number between 0 and 1.
#' @return A data frame with one row per pair: the `measure`, `first`, `second`, their `difference`,
#'   its `std.error`, `conf.low`, `conf.high` and `p.value`, and Holm's `p.holm` over the pairs of
#'   that measure. Any `threshold` or `horizon` follows. The attribute `method` names the methods.
#' @references Cameron, A. C., Gelbach, J. B. and Miller, D. L. (2008). Bootstrap-based improvements
#'   for inference with clustered errors. *Review of Economics and Statistics* 90, 414-427.
#'
#'   Tango, T. (1998). Equivalence test and confidence interval for the difference in proportions
#'   for the paired-sample design. *Statistics in Medicine* 17, 891-908.
#'
#'   Miettinen, O. and Nurminen, M. (1985). Comparative analysis of two rates. *Statistics in
#'   Medicine* 4, 213-226.
#' @examples
#' result <- auc_test(case ~ spontaneous + induced + age, infert)
#' compare_estimates(result)
#' compare_estimates(result, null = -0.05, alternative = "greater")
#' vcov(result)
#' @export
compare_estimates <- function(x, null = 0, ..., alternative = c("two.sided", "less", "greater"),
                              conf.level = NULL) {
  check_no_dots(...)
  if (missing(x)) abort("`x` is missing. Give a result that has several scores or groups.")
  x <- if (is.list(x) && !is.object(x) && length(x) > 0) paired_results(x) else estimates_of(x, "x")
  asked <- list(compared = x, null = check_number(null, "null"), finish = finish_comparison,
                alternative = check_alternative(alternative))
  finish_comparison(asked, check_conf_level(conf.level %||% x$conf.level %||% 0.95))
}

finish_comparison <- function(asked, conf.level) {
  x <- asked$compared
  others <- other_keys(x)
  cells <- alike(key_codes(others, length(x$estimate)))
  # A measure of the labels alone is the same for all scores.
  cells <- Filter(function(kept) any(x$kind[kept] != "spread", diff(x$sample[kept]) != 0), cells)
  if (length(cells) == 0) {
    abort("`x` has one score in one group, so there is nothing to compare. Give several scores, ",
          "or `by`.")
  }
  found <- lapply(cells, function(kept) {
    compare_pairs(some_estimates(x, kept), asked$null, asked$alternative, conf.level)
  })
  keys <- take(others, vapply(cells, `[`, 0L, 1))
  names(keys)[names(keys) == "rate"] <- "measure"
  table <- stack_tables(lapply(found, `[[`, "pairs"), c(
    list(measure = rep_len(keys[["measure"]] %||% x$measure %||% "estimate", length(cells))),
    keys[names(keys) != "measure"]
  ))
  methods <- format_pair_methods(unlist(lapply(found, `[[`, "methods")))
  table <- with_heading(table[setdiff(union("measure", names(table)), c("statistic", "df"))], NULL)
  heading <- sprintf("Differences with %s percent intervals, by %s", 100 * conf.level, methods)
  with_estimates(structure(table, method = methods, heading = heading), asked, conf.level)
}

# The estimates of several results, with each result's name as its `score`.
paired_results <- function(results) {
  parts <- paired_validations(lapply(results, estimates_of, "x"))
  shape <- function(x) {
    list(x$measure, x$keys[names(x$keys) != "score"], x$rows, lapply(x$units, `[[`, "id"))
  }
  if (length(unique(lapply(parts, shape))) > 1) {
    abort("The results in `x` must have the same measures on the same rows. Make them from the ",
          "same data, with the same options.")
  }
  x <- bind_estimates(parts)
  names <- make.unique(column_names(names(results), length(results)))
  names <- rep(names, each = length(parts[[1]]$kind))
  several <- length(unique(parts[[1]]$keys[["score"]])) > 1
  x$keys$score <- if (several) paste0(names, ": ", x$keys$score) else names
  x
}

other_keys <- function(x) x$keys[names(x$keys) != "score" & names(x$keys) != "group"]

key_codes <- function(keys, count) {
  if (length(keys) == 0) rep(1L, count) else group_codes(keys, "keys")$code
}

check_compared <- function(count) {
  if (count > 1000) {
    abort("There are ", format_count(count), " scores or groups, and at most 1,000 can be ",
          "compared. For a table, use rank_summary().")
  }
}

# The sets of estimates to compare: the scores in each group, and then the groups on each score.
families_of <- function(x) {
  keys <- x$keys
  if (is.null(keys[["group"]])) return(list(scores = seq_along(x$estimate)))
  scores <- alike(as.character(keys$group))
  groups <- alike(keys[["score"]] %||% rep("", length(x$estimate)))
  setNames(c(scores, groups), rep(c("scores", "groups"), c(length(scores), length(groups))))
}

estimate_names <- function(x) {
  score <- x$keys[["score"]]
  group <- x$keys[["group"]]
  if (is.null(group)) return(score)
  if (all(score == score[1])) as.character(group) else paste(score, "in", group)
}

# The table of `pairs`, the `methods` that it took, and the estimates' `covariance`.
compare_pairs <- function(x, null, alternative, conf.level, families = families_of(x)) {
  check_compared(length(x$estimate))
  covariance <- covariance_of(x)
  places <- unlist(families, use.names = FALSE)
  later <- rep(cumsum(lengths(families, FALSE)), lengths(families)) - seq_along(places)
  first <- rep(places, later)
  second <- places[sequence.default(later, seq_along(places) + 1L)]
  pairs <- pair_spreads(x, first, second, covariance[cbind(first, second)])
  tails <- tails_of(conf.level, alternative)
  if (abs(null) >= pairs$width[1]) check_number(null, "null", -pairs$width[1], pairs$width[1], TRUE)
  kept <- any(pairs$related) && is.null(x$replicates) && all(lengths(x$units) > 0)
  numbered <- if (kept) numbered_units(x$units)
  methods <- pair_methods(x, pairs, numbered)
  found <- list(statistic = rep(NA_real_, length(first)))
  found$df <- found$conf.high <- found$conf.low <- found$statistic
  for (method in unique(methods[!is.na(pairs$variance)])) {
    kept <- which(methods == method & !is.na(pairs$variance))
    own <- if (length(kept) < length(first)) take(pairs, kept) else pairs
    test <- switch(method, wald = , student = ,
                   bootstrap = student_pairs(x, own, null, tails, method),
                   score_pairs(x, own, null, tails, method, numbered))
    for (name in names(found)) found[[name]][kept] <- test[[name]]
  }
  p <- deviate_p(found$statistic, alternative, found$df, pairs$variance == 0)
  names <- estimate_names(x)
  list(pairs = new_table(c(
    list(first = names[first], second = names[second], difference = pairs$difference,
         std.error = sqrt(pairs$variance)),
    found[c("conf.low", "conf.high", "statistic", "df")],
    list(p.value = p, p.holm = if (length(p) > 1) p.adjust(p, "holm") else p)
  )), methods = unique(methods), covariance = covariance)
}

# Each difference with its usual `variance`, and with that `corrected` as much as the two estimates'
# own are.
pair_spreads <- function(x, first, second, covariance) {
  apart <- x$variance[first] + x$variance[second]
  if (any(is.na(covariance) & !is.na(apart))) {
    abort("These estimates come from the same rows, but the result has not kept the rows that ",
          "would pair them. Give all the scores to one test, as in auc_test(label ~ a + b, data).")
  }
  variance <- (apart - 2 * covariance) * (apart - 2 * covariance > 1e-12 * apart)
  corrected <- variance * (x$corrected[first] + x$corrected[second]) / apart
  corrected[apart == 0] <- 0
  correlation <- covariance / sqrt(x$variance[first] * x$variance[second])
  correlation[covariance == 0] <- 0
  list(first = first, second = second, variance = variance, corrected = corrected,
       difference = without_rounding(x$estimate[first] - x$estimate[second], x$estimate[first]),
       correlation = correlation, width = (x$high - x$low)[first],
       related = x$sample[first] == x$sample[second])
}

# Estimates are paired if most of their weight lies on the same units.
pair_methods <- function(x, pairs, numbered) {
  if (isTRUE(x$interval %in% c("wald", "bootstrap"))) return(rep(x$interval, length(pairs$first)))
  bounded <- pairs$width < Inf
  methods <- rep("student", length(bounded))
  methods[bounded & !pairs$related] <- "separate"
  if (is.null(numbered)) return(methods)
  # A rate that has all its degrees of freedom is among independent rows of equal weight.
  rate <- (x$kind == "rate" & x$df > x$rows - 1 - 1e-6)[pairs$first] %in% TRUE
  overlap <- as.double(pairs$related)
  if (!numbered$same || any(rate)) {
    products <- unit_products(numbered, "share")
    overlap <- overlap * products[cbind(pairs$first, pairs$second)] /
      sqrt(diag(products)[pairs$first] * diag(products)[pairs$second])
  }
  methods[bounded] <- "separate"
  methods[which(overlap > 0.5 | pairs$related & numbered$same)] <- "wild"
  same_rows <- rate & overlap > 1 - 1e-9
  methods[which(same_rows | overlap > 0.5 & bounded & pairs$variance == 0)] <- "tango"
  methods
}

format_pair_methods <- function(methods) {
  paste(unique(c(
    wild = "the wild bootstrap of the influence values, with the null imposed",
    tango = "Tango's score test", student = "Student's t test",
    separate = "Miettinen and Nurminen's score test on effective sample sizes",
    wald = "Wald's test", bootstrap = "the expanded percentile bootstrap"
  )[methods]), collapse = " and ")
}

# The degrees of freedom of the sum of two independent variances.
welch_df <- function(variance, df, pairs) {
  both <- function(values) values[pairs$first] + values[pairs$second]
  pmin.int(both(variance)^2 / both(variance^2 / df), Inf, na.rm = TRUE)
}

# A score test's variance comes mostly from the null, so the normal law serves from 8 degrees of
# freedom. With fewer, Student's t makes up for those that are lacking.
score_df <- function(df) 1 / pmax.int(1 / df - 1 / 8, 0)

# The tests of core/infer/differences.h. Two of them work on proportions of the range.
score_pairs <- function(x, pairs, null, tails, method, numbered) {
  first <- pairs$first
  second <- pairs$second
  unit <- if (method == "wild") rep(1, length(first)) else pairs$width
  difference <- pairs$difference / unit
  variance <- pairs$corrected / unit^2
  units <- pmin.int(x$size[first], x$size[second])
  df <- score_df(2 * pmax.int(units - 1, 1))
  request <- c(numbered, list(pairs = c(first, second), x = (x$kind[first] == "rate") / units))
  p <- if (method != "wild") as_proportions(x, sharing = 2)
  if (method == "tango") {
    variance <- variance * (1 - 1 / x$rows[first])
    size <- pmin.int(p$size[first], p$size[second], (1 - difference^2) / variance, na.rm = TRUE)
    size[variance == 0] <- units[variance == 0]
    request <- list(x = c(pmax.int(size * variance + difference^2, abs(difference)), size))
    variance <- variance + 1 / size^2
  } else if (method == "separate") {
    df <- score_df(welch_df(1 / p$size, pmax.int(x$size - 1, 1), pairs))
    at <- (x$estimate - x$low) / (x$high - x$low)
    bessel <- bessel(p$size[first] + p$size[second])
    request <- list(x = c(at[first], at[second], p$size[first] / bessel, p$size[second] / bessel,
                          pairs$correlation))
    variance <- variance + 1 / pmin.int(p$size[first], p$size[second])^2
  }
  found <- .Call(C_score_tests, c(request, list(
    method = method, difference = difference, scale = sqrt(variance), null = null / unit,
    bound = pairs$width / unit, critical = c(-qt(tails[1], df), qt(tails[2], df))
  )))
  list(statistic = found$statistic, df = df, conf.low = unit * found$conf.low,
       conf.high = unit * found$conf.high)
}

student_pairs <- function(x, pairs, null, tails, method) {
  wald <- method == "wald"
  # Estimates on the same rows lose degrees of freedom only to clusters and uneven weights, so that
  # DeLong's test is the case without either.
  own <- if (wald) ifelse(x$equal_rows, x$rows - 1, x$design_df) else x$df
  df <- welch_df(if (wald) x$variance else x$corrected, own, pairs)
  shared <- if (wald) replace(own, x$equal_rows, Inf) else x$design_df
  df[pairs$related] <- pmin.int(shared[pairs$first], shared[pairs$second])[pairs$related]
  variance <- if (wald) pairs$variance else pairs$corrected
  gap <- without_rounding(pairs$difference - null, abs(null))
  limits <- wald_limits(pairs$difference, sqrt(variance), tails, -pairs$width, pairs$width, df)
  statistic <- ifelse(gap == 0, 0, gap / sqrt(variance))
  for (k in which(method == "bootstrap" & variance > 0)) {
    drawn <- without_rounding(x$replicates[[pairs$first[k]]] - x$replicates[[pairs$second[k]]],
                              pairs$width[k])
    statistic[k] <- percentile_t(drawn, pairs$difference[k], variance[k], null)
    limits[k, ] <- clamped(percentile_limits(drawn, pairs$difference[k], variance[k], df[k], tails),
                           -pairs$width[k], pairs$width[k])
  }
  list(statistic = statistic, df = df, conf.low = limits[, 1], conf.high = limits[, 2])
}
