#' A rank test that samples have the same distribution
#'
#' By default this is the rank-sum test of Wilcoxon, Mann and Whitney, with the AUC, the win odds
#' and the shift between the samples. With `phi_normal()`, `phi_savage()` and `phi_median()` it is
#' van der Waerden's, Savage's and the median test. Tied rows share the mean of their scores.
#'
#' The null hypothesis is that the distributions are the same. To test only that the AUC is one
#' half, when their spreads may differ, or with sampling weights or clusters, use [auc_test()]. A
#' score that was learned from these labels needs [homogeneity_test()].
#'
#' @section Methods:
#' * `"exact"` counts every permutation, with ties too. For two samples it reaches furthest with
#'   `phi_mww()`, `phi_local()` and `phi_median()`, few distinct scores, or one very small class; in
#'   blocks, where they are small and equal. A request that is too large is refused: see
#'   [rocrank-limits].
#' * `"permutation"` draws `B` of them. Its p-value is never below 1 / (`B` + 1).
#' * `"asymptotic"` is the normal or chi-squared approximation, with the exact mean and variance and
#'   no correction for continuity. It warns where a group is too small or the law too skewed.
#' * `"auto"` takes the first of these that needs about half a second or less. It waits longer
#'   for permutations if the law is skewed, and as long as they take where the approximation would
#'   warn. It counts steps and not seconds, so the choice is the same on every machine.
#'
#' A two-sided p-value counts the outcomes at least as far from the null mean as the one seen.
#'
#' @section Blocks:
#' Rows are ranked, and labels shuffled, inside each centre, matched set or pair. With `phi_mww()`
#' this is van Elteren's test; on pairs, the sign test; and with one row of each group in each
#' block, Friedman's. A block that holds only one group adds nothing, and the result counts those.
#'
#' @section A trial:
#' The AUC is the chance that a positive row, such as a treated patient, has a higher score than a
#' negative one, with a tie counted as one half. The win odds are AUC / (1 - AUC). Their intervals
#' are those of [auc_test()], and allow the groups' spreads to differ. In blocks, each block weighs
#' as it does in the test, and the intervals hold for these centres only.
#'
#' `adjust` takes away what a chance imbalance of baseline covariates adds to the AUC (Koch and
#' others 1998). That narrows the interval, and is valid only if the groups were randomised. The
#' p-value is then that of the adjusted AUC against one half, and there is no shift.
#'
#' @section Three groups or more:
#' The test is that all are alike: with `phi_mww()`, Kruskal and Wallis's. An ordered factor asks
#' instead for a trend of the scores over the groups 1, 2, 3 and so on, where `"greater"` means
#' that they rise. With up to 50 groups each pair is then ranked and tested alone, two-sided, and
#' Holm's method adjusts for their number. Pairs get the exact test or permutations only where the
#' approximation would be rough, or where that costs next to nothing.
#'
#' @section The shift:
#' Hodges and Lehmann's shift is the median difference between a positive's score and a negative's,
#' in the scores' own units; in blocks, over the pairs inside them. Its interval inverts Wilcoxon's
#' test whatever `phi` is, assumes that the samples differ by a shift alone, and errs on the wide
#' side with ties. Scores that are only ordered have none.
#'
#' @param score A vector of scores; a matrix or data frame of them, for one test per column; a
#'   formula `label ~ score`; a tally or curve; or a list of two or more samples. Of two samples the
#'   first is positive.
#' @param label,group A vector with the class or the group of each row; give either. After a
#'   formula, `label` is the data frame.
#' @param phi A `rocrank_phi`, the score-generating function: see [phi].
#' @param alternative A string: `"two.sided"`, or whether the positives rank lower (`"less"`) or
#'   higher (`"greater"`) than chance.
#' @param method A string: `"auto"`, `"exact"`, `"permutation"` or `"asymptotic"`.
#' @param B A whole number: how many permutations.
#' @param ... `data`, `subset`, `counts`, `positive`, `direction`, `na.rm` and `threads`: see
#'   [rocrank-arguments].
#' @param block `NULL`, or a vector with the block of each row, looked up in `data` first.
#' @param conf.level A number between 0 and 1; or `NULL` for no intervals and no shift.
#' @param adjust `NULL`, or the baseline covariates of a trial with two arms, as in `~ age + sex`.
#' @return An `htest` of class `rocrank_w_test`, or for several columns a named list of them.
#'   `distribution` names the method used, and `dropped` counts the rows that `na.rm` removed. The
#'   result keeps the scores and groups, so that [confint()] can give any level.
#'
#'   For two groups, `auc` is the AUC, with `auc_se` and `auc_limits`. `win_odds` and `shift` each
#'   have an `estimate`, `conf.low` and `conf.high`. The test's own `estimate` is W, as in
#'   [empirical_w()]; `null.value` is its mean by chance, and `statistic` their difference in
#'   standard deviations.
#'
#'   For more, `estimates` is a data frame of each `group`, its `rows` and its `w`. `pairs` has the
#'   `first` and `second` group, their `auc`, `shift`, `conf.low` and `conf.high`, and the test's
#'   `statistic`, `p.value`, `p.holm` and `distribution`.
#' @seealso [Its methods][summary.rocrank_w_test].
#' @examples
#' w_test(am ~ mpg, mtcars)
#'
#' treated <- c(3, 4, 4, 6, 7)
#' control <- c(1, 2, 2, 3, 3, 4, 5)
#' w_test(list(treated, control), phi = phi_push(3), alternative = "greater")
#'
#' # Within doses, and adjusted for a covariate
#' w_test(supp ~ len, ToothGrowth, positive = "OJ", block = dose)
#' w_test(supp ~ len, ToothGrowth, positive = "OJ", adjust = ~dose)$win_odds
#'
#' # Matched sets; three groups; a trend over doses, within each supplement
#' w_test(case ~ spontaneous, infert, block = stratum)
#' w_test(group ~ weight, PlantGrowth)
#' w_test(ordered(dose) ~ len, ToothGrowth, block = supp)
#' @export
w_test <- function(score, label, phi = phi_mww(), alternative = c("two.sided", "less", "greater"),
                   method = c("auto", "exact", "permutation", "asymptotic"), B = 9999, ...,
                   block = NULL, conf.level = 0.95, group, adjust = NULL) {
  settings <- list(
    phi = check_phi(phi), alternative = check_alternative(alternative),
    method = check_choice(method, c("auto", "exact", "permutation", "asymptotic"), "method"),
    B = check_whole(B, "B", 1, most_replicates), patience = quick_cost,
    conf.level = if (!is.null(conf.level)) check_conf_level(conf.level)
  )
  if (!missing(score) && !missing(label)) check_label_is_no_phi(score, label)
  if (!missing(group) && !missing(label)) abort("Give `label` or `group`, not both.")
  extra <- deferred_all(block, adjust)
  inputs <- if (missing(group)) {
    read_samples(score, label, ..., .extra = extra)
  } else {
    read_samples(score, group, ..., .extra = extra)
  }
  if (!attr(inputs, "single")) {
    tests <- lapply(inputs, function(input) test_columns(input, settings, score_names(input)))
    return(result_list(unlist(unname(tests), recursive = FALSE), "rocrank_w_tests"))
  }
  name <- format_data_name(formula_of(score, label), substitute(score),
                           if (missing(group)) substitute(label) else substitute(group))
  test_columns(inputs[[1]], settings, name)[[1]]
}

# Two samples, a tally and a formula need no label, so `phi` seems to come second.
check_label_is_no_phi <- function(score, label) {
  if (!is.list(score) && !inherits(score, "formula")) return()
  if (inherits(with_context(label, "Cannot read `label`"), "rocrank_phi")) {
    abort("The second argument is `label`. Name the score-generating function, as in ",
          "`phi = phi_push(3)`.")
  }
}

# A list of inputs with no missing score.
read_samples <- function(score, label, ..., .extra) {
  if (!missing(score) && is_tallied(score)) {
    for (name in names(.extra)) check_no_rows(.extra[[name]]$value(), name)
    tallies <- tallies_of(score, label, ...)
    return(replace(tallies, TRUE, Map(rows_of_tally, tallies, names(tallies), threads_in(...))))
  }
  read <- function(score, label, ...) {
    score_input(score, label, ..., .extra = .extra, .paired = FALSE, .outcome = tested_groups())
  }
  input <- if (!missing(score) && missing(label) && is.list(score) && !is.object(score)) {
    if ("positive" %in% ...names()) abort("The first sample is positive. Remove `positive`.")
    label <- labels_of_samples(score)
    read(joined_samples(score, levels(label)), label,
         positive = if (length(score) == 2) levels(label)[1], ...)
  } else {
    read(score, label, ...)
  }
  if (!is.null(input$weights)) abort_weighted()
  inputs <- if (are_alike(input)) list(input) else Map(function(j, name) {
    column <- complete_score(input, j)
    replace(column, "x", list(setNames(list(column$x), name)))
  }, seq_len(score_count(input)), score_names(input))
  `attr<-`(inputs, "single", input$single)
}

# Whether the columns can be tested together: on all rows, in one direction, with or without shifts.
are_alike <- function(input) {
  types <- if (is.list(input$x)) vapply(input$x, score_type, "") else score_type(input$x)
  !anyNA(input$x, recursive = TRUE) && length(input$direction) == 1 &&
    !any(types == "integer64") && all(has_units(types) == has_units(types[1]))
}

# Scores that are only ordered have no shift.
has_units <- function(type) type != "logical" & type != "ordered" & type != "integer64"

rows_of_tally <- function(tally, name, threads) {
  if (!is.null(tally$weighted)) abort_weighted()
  if (!is.null(tally$sample$validation)) {
    abort("Out-of-fold scores were learned from these labels, so shuffling the labels alone is no ",
          "test. Use auc_test(), or homogeneity_test().")
  }
  if (!is.null(tally$sample)) {
    abort("The curve has clusters, whose rows cannot be shuffled one by one. Use auc_test().")
  }
  if (any(is_missing_score(tally$score))) abort("The tally is damaged. Make it again.")
  counts <- c(check_sampled(tally)$positives, tally$negatives)
  rows <- take(list(x = setNames(list(take(tally$score, rep(seq_along(tally$score), 2))), name),
                    outcome = rep(1:2, each = length(tally$score)), counts = counts), counts > 0)
  c(rows, tally[c("classes", "direction", "dropped")],
    list(groups = unname(tally$classes), ordered = FALSE, threads = threads,
         rows = length(rows$outcome), bits = pack_bits(rows$outcome == 1L)))
}

# Numbers may be groups, but seldom where they could as well be the score.
tested_groups <- function() {
  outcome <- several_groups()
  read <- outcome$read
  outcome$read <- function(input, positive) {
    input <- read(input, positive)
    count <- length(input$groups)
    if (count > 2 && is.numeric(input$label)) {
      swapped <- is_two_valued(score_column(input, 1))
      if (swapped || (count > input$rows / 2 && is.null(input$counts))) {
        abort("`", input$label_name, "` has ", counted(count, "value"), ".", if (swapped) swap_hint,
              " If they are groups, make it a factor.")
      }
    }
    if (count > most_groups) abort("There are over 1,000 groups. For a table, use rank_summary().")
    input
  }
  outcome
}

labels_of_samples <- function(samples) {
  if (length(samples) < 2 || any(vapply(samples, function(x) NCOL(x) > 1, NA))) {
    abort("Without `label`, `score` must be a list of two vectors or more, as in ",
          "w_test(list(x, y)). For samples with several columns, use homogeneity_test().")
  }
  if (any(lengths(samples) == 0)) abort("A sample in `score` is empty. Give each a value.")
  names <- names(samples)
  if (length(setdiff(names, c("", NA))) < length(samples)) {
    names <- paste("sample", seq_along(samples))
    if (length(samples) == 2) names <- c("first sample", "second sample")
  }
  factor(rep(seq_along(samples), lengths(samples)), seq_along(samples), names)
}

joined_samples <- function(samples, names) {
  samples <- lapply(samples, function(x) {
    check_score(if (inherits(x, "POSIXlt")) as.POSIXct(x) else plain_values(x), "score")
  })
  joined_columns(setNames(samples, names), "score")
}

abort_weighted <- function() {
  abort("A permutation test cannot take sampling `weights` or a censored label. Use `counts` for ",
        "repeated rows, or else auc_test().")
}
