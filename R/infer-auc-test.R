#' Intervals and tests for the AUC, and for W
#'
#' Tests one score against a null value, several scores on the same rows against each other, or
#' one score between groups. Rows may be weighted, or come in clusters.
#'
#' @section Intervals:
#' All start from DeLong's variance, or for another `phi` from the linearisation of W.
#' * `"logit"` works on the logit scale, with three guards that fade as the sample grows. It uses
#'   Student's t. It adds a pseudo-observation to each class's squares, because a small sample
#'   from a good score often lacks the few rows that are ranked far wrong. And it is never wider
#'   than Hoeffding's bound, which gives perfect separation a proper interval. It errs on the wide
#'   side when few pairs are out of order, and so do its comparisons.
#' * `"wald"` is the estimate plus or minus z standard errors, cut at 0 and 1, as pROC prints it.
#'   It covers too little when a class is small or the AUC is high.
#' * `"bootstrap"` is the percentile interval. Rows are drawn within their class, and clusters
#'   whole. It too covers too little in small samples. Its test uses the bootstrap's standard error.
#'   Where all replicates are equal, `"logit"` stands in for it.
#'
#' @section Comparisons:
#' Scores on the same rows get DeLong's paired test, which is chi-squared for three or more. With a
#' few dozen rows in a class it rejects slightly too often. Clusters and uneven weights cost degrees
#' of freedom, which makes it a t or an F test.
#'
#' With `"logit"`, the interval for a difference of scores is built from their own intervals and
#' their correlation. It covers better than Wald's, which is the one that agrees with the p-value,
#' so in a close case the two can disagree. Against a margin in a small sample, trust the interval.
#'
#' With `"logit"`, groups are compared by finding the common value that surprises their own tests
#' least. With `"wald"`, two groups get the unpaired test that pROC prints. Groups that share
#' clusters are compared as paired scores are. A group that lacks a class is `NA`, with a warning,
#' and the others are still compared.
#'
#' @section W:
#' W moves with the share of positives, so its interval is for W at the sample's share, and groups
#' are compared at their pooled share. The logit is taken over the range that W has there. A
#' sample's W has a bias of order 1 / N, which `"logit"` and every test against chance allow for.
#' The other two intervals do not, and for a good score in a small sample they can miss altogether.
#'
#' A `phi` with a jump has no linearisation, so its variance comes from `B` bootstrap replicates.
#' The interval for `phi_local()` covers too little when the top of the list has only about ten
#' rows, and is nearly always pure.
#'
#' @inheritParams rank_tally
#' @param score A vector of scores; a matrix or data frame of scores on the same rows; a formula
#'   `label ~ scores`; a tally or curve; or a list of the tallies or curves of separate groups.
#' @param by `NULL`, or a vector with the group of each row, looked up in `data` first. With a list
#'   of tallies or curves, a name for each.
#' @param cluster `NULL`, or a vector that says which rows belong to one subject, looked up in
#'   `data` first. A cluster may hold both classes, and rows of several groups.
#' @param null `NULL`, or a number. For one score it is the value to test, by default chance: one
#'   half for the AUC, and the mean of `phi` for W. For two scores or groups it is the first less
#'   the second, by default 0; a margin gives a test of non-inferiority.
#' @param phi A `rocrank_phi`: see [phi]. With `phi_mww()` the estimate is the AUC, and with any
#'   other it is [empirical_w()].
#' @param interval A string: `"logit"`, `"wald"` or `"bootstrap"`.
#' @param alternative A string: `"two.sided"`, `"less"` or `"greater"`. It speaks of the estimate,
#'   or of the first of two less the second. A one-sided test has a one-sided interval.
#' @param conf.level A number between 0 and 1.
#' @param B A whole number: the bootstrap's replicates.
#' @return An `htest` of class `rocrank_auc_test`. `conf.int` and `stderr` are those of the one
#'   estimate, or of the difference between two. It also has:
#' * `estimates`: a data frame with each score's or group's `name`, `estimate`, `std.error`,
#'   two-sided `conf.low` and `conf.high`, `positives` and `negatives`.
#' * `pairs`: for a comparison, a data frame with a row a pair: `first`, `second`, their
#'   `difference`, its `std.error`, `conf.low` and `conf.high`, `statistic`, `df`, `p.value`, and
#'   Holm's `p.holm`. The intervals are not adjusted for the number of pairs.
#' * `covariance`: the matrix of the estimates' covariances.
#' * `measure`: the name of what was estimated.
#' * `dropped`: the rows that `na.rm` removed.
#' @references DeLong, E. R., DeLong, D. M. and Clarke-Pearson, D. L. (1988). Comparing the areas
#'   under two or more correlated receiver operating characteristic curves: a nonparametric
#'   approach. *Biometrics* 44, 837-845.
#' @seealso [w_test()] for an exact test of no difference, [rank_summary()] for a table of many
#'   scores or groups, and [auc_power()] to plan a study.
#' @examples
#' auc_test(case ~ spontaneous, infert, null = 0.6, alternative = "greater")
#'
#' # Scores on the same rows, and one score between groups
#' auc_test(case ~ spontaneous + induced + age, infert)
#' auc_test(case ~ spontaneous, infert, by = education)
#'
#' # Matched sets are clusters
#' auc_test(case ~ spontaneous, infert, cluster = stratum)
#'
#' # W, for the top of the list
#' auc_test(case ~ spontaneous, infert, phi = phi_push(3))
#' @export
auc_test <- function(score, label, by = NULL, cluster = NULL, null = NULL, phi = phi_mww(),
                     interval = c("logit", "wald", "bootstrap"),
                     alternative = c("two.sided", "less", "greater"), conf.level = 0.95, ...,
                     B = 2000) {
  settings <- test_settings(interval, alternative, conf.level, B)
  check_phi(phi)
  if (!missing(score) && !missing(label)) check_label_is_no_phi(score, label)
  set <- if (!missing(score) && is_tallied(score)) {
    if (!is.null(with_context(cluster, "A tally or curve has no rows for `cluster`"))) {
      abort("A tally or curve has no rows for `cluster`. Give the scores and labels.")
    }
    by <- with_context(by, "A tally or curve has no rows for `by`")
    estimates_of_tallies(score, tallies_of(score, label, ...), by, phi, threads_in(...))
  } else {
    extra <- list(by = deferred(by), cluster = deferred(cluster))
    estimates_of_rows(score_input(score, label, ..., .extra = extra), phi)
  }
  words <- format_data_name(formula_of(score, label), substitute(score), substitute(label))
  set <- with_bootstrap(set, settings)
  result <- test_estimates(set, settings, null)
  result <- append(result, list(method = format_method(set, settings)),
                   match("estimates", names(result)) - 1)
  result$dropped <- set$tally$dropped
  result$data.name <- paste0(words, if (set$kind == "groups" && !is_tallied(score)) {
    paste(" within", format_expression(substitute(by)))
  }, "\n", format_test_rows(set))
  structure(result, class = c("rocrank_auc_test", "htest"))
}

threads_in <- function(..., threads = NULL) check_threads(threads)
