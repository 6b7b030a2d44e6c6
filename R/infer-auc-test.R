#' Intervals and tests for the AUC, and for W
#'
#' Tests one score against a null value, several scores on the same rows against each other, or
#' scores between groups. Rows may be weighted, or come in clusters or blocks. A two-sided p-value
#' is under 1 - `conf.level` exactly when the interval leaves out the null.
#'
#' @section Intervals:
#' All start from DeLong's variance, or Obuchowski's with clusters. That is `stderr`.
#' * `"logit"` works on the logit scale, with guards that fade as the sample grows. It corrects the
#'   variance for the leverage of heavy rows and large clusters, and uses Student's t with the
#'   degrees of freedom that they leave (Bell and McCaffrey). It adds a pseudo-observation to each
#'   class, because a small sample from a good score often lacks the few rows that are ranked far
#'   wrong. And it is never wider than Hoeffding's bound, which gives perfect separation a proper
#'   interval. It errs on the wide side when a class is tiny or few pairs are out of order.
#' * `"wald"` is the estimate plus or minus z standard errors, cut at 0 and 1, with DeLong's tests,
#'   all as pROC prints them.
#' * `"bootstrap"` is Hesterberg's expanded percentile interval. Rows are drawn within their class,
#'   and clusters whole. Where all replicates are equal, `"logit"` stands in for it.
#'
#' The last two miss too often with under 30 degrees of freedom, or near an AUC of 0 or 1. They warn
#' there.
#'
#' @section Comparisons:
#' These are the defaults. Two scores on the same rows get DeLong's paired statistic with Student's
#' t, on the corrected variance. From about 40 unweighted rows a class, that is DeLong's own test.
#' A limit that leads away from 0 is widened for skew, by the MOVER of Zou and Donner. Three or more
#' scores get Hotelling's test, or with few rows for each the ANOVA-type statistic of Brunner, Dette
#' and Munk.
#'
#' Two groups are compared by the MOVER, from their own intervals. Three or more are compared by
#' finding the common value that surprises their own tests least. Groups that share clusters are
#' compared as paired scores are. A group that lacks a class is `NA`, with a warning, and the others
#' are still compared.
#'
#' With several scores and `by`, the scores are compared in each group, and the groups on each
#' score. The p-value, that all are equal, is the least of Holm's over those `tests`.
#'
#' @section Blocks:
#' The AUC is that of the pairs inside blocks: see [empirical_auc()]. If there are more blocks than
#' rows in a block, as with matched sets, the variance is taken between blocks. Otherwise, as with
#' a few centres, it is taken between rows or clusters.
#'
#' @section Times to an event:
#' With a `Surv` label and a `horizon`, the variance allows for the estimated censoring. The
#' bootstrap takes the censoring weights as known. Several horizons give the AUC over time, with a
#' band that holds at all of them.
#'
#' @section W:
#' W moves with the share of positives, so its interval is for W at the sample's share, and groups
#' are compared at their pooled share. The logit is taken over the range that W has there. A
#' sample's W has a bias of order 1 / N, which `"logit"` and every test against chance allow for.
#' The other two intervals do not, and for a good score in a small sample they can miss altogether.
#'
#' A `phi` with a jump has no linearisation, so its variance comes from `B` bootstrap replicates.
#' It warns if a class has only one or two rows above the jump, where the interval is too narrow.
#'
#' @inheritParams rank_tally
#' @param score A vector of scores; a matrix or data frame of scores on the same rows; a formula
#'   `label ~ scores`; a tally or curve; or a list of the tallies or curves of separate groups.
#' @param by `NULL`; a vector with the group of each row, looked up in `data` first; or several, as
#'   in `list(sex, centre)`. With a list of tallies or curves, a name for each.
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
#' @param block `NULL`, or a vector with each row's centre or matched set, looked up in `data`
#'   first. It takes no other `phi`, no region and no bootstrap.
#' @param fpr,tpr,specificity `NULL`, or the region of a partial area, as in [partial_auc()]. The
#'   area is not standardised, and chance is the diagonal's.
#' @return An `htest` of class `rocrank_auc_test`. `conf.int` and `stderr` are those of the one
#'   estimate, or of the difference between two. It also has:
#' * `estimates`: a data frame with each score's or group's `name`, `estimate`, `std.error`,
#'   two-sided `conf.low` and `conf.high`, `positives` and `negatives`.
#' * `pairs`: for a comparison, a data frame with a row a pair: `first`, `second`, their
#'   `difference`, its `std.error`, `conf.low` and `conf.high`, `statistic`, `df`, `p.value`, and
#'   Holm's `p.holm`. The intervals are not adjusted for the number of pairs.
#' * `tests`: for scores in groups, a data frame of what is `compared`, `within` which group or
#'   score, the `p.value` and `p.holm`. The `estimates` then have `score` and `group` too.
#' * `covariance`: the matrix of the estimates' covariances.
#' * `measure`: the name of what was estimated.
#' * `dropped`: the rows that `na.rm` removed.
#' @references DeLong, E. R., DeLong, D. M. and Clarke-Pearson, D. L. (1988). Comparing the areas
#'   under two or more correlated receiver operating characteristic curves: a nonparametric
#'   approach. *Biometrics* 44, 837-845.
#'
#'   Obuchowski, N. A. (1997). Nonparametric analysis of clustered ROC curve data. *Biometrics* 53,
#'   567-578.
#'
#'   Bell, R. M. and McCaffrey, D. F. (2002). Bias reduction in standard errors for linear
#'   regression with multi-stage samples. *Survey Methodology* 28, 169-181.
#'
#'   Brunner, E., Dette, H. and Munk, A. (1997). Box-type approximations in nonparametric factorial
#'   designs. *Journal of the American Statistical Association* 92, 1494-1502.
#' @seealso [w_test()] for an exact test of no difference, [rank_summary()] for a table of many
#'   scores or groups, and [auc_power()] to plan a study.
#' @examples
#' auc_test(case ~ spontaneous, infert, null = 0.6, alternative = "greater")
#'
#' # Scores on the same rows, and one score between groups
#' auc_test(case ~ spontaneous + induced + age, infert)
#' auc_test(case ~ spontaneous, infert, by = education)
#'
#' # Inside matched sets
#' auc_test(case ~ spontaneous, infert, block = stratum)
#'
#' # Partial areas, at specificities from 80% up
#' auc_test(case ~ spontaneous + induced, infert, specificity = 0.8)
#'
#' # W, for the top of the list
#' auc_test(case ~ spontaneous, infert, phi = phi_push(3))
#' @export
auc_test <- function(score, label, by = NULL, cluster = NULL, null = NULL, phi = phi_mww(),
                     interval = c("logit", "wald", "bootstrap"),
                     alternative = c("two.sided", "less", "greater"), conf.level = 0.95, ...,
                     B = 2000, block = NULL, fpr = NULL, tpr = NULL, specificity = NULL) {
  settings <- test_settings(interval, alternative, conf.level, B)
  check_phi(phi)
  if (!missing(score) && !missing(label)) check_label_is_no_phi(score, label)
  region <- given_region(fpr, tpr, specificity)
  extra <- list(by = deferred(by), cluster = deferred(cluster), block = deferred(block))
  input <- if (missing(score) || !is_tallied(score)) {
    score_input(score, label, ..., .extra = extra, .horizons = TRUE)
  }
  measure <- choose_measure(phi, region, !is.null(input$extra[["block"]]), settings)
  words <- format_data_name(formula_of(score, label), substitute(score), substitute(label))
  if (is.null(input)) {
    set <- read_estimates(score, label, ..., .measure = measure, .extra = extra)
    return(finish_test(set, settings, null, words))
  }
  if (length(input[["horizon"]]) > 1) {
    estimates <- function(input) with_bootstrap(estimates_of_rows(input, measure), settings)
    return(auc_over_time(input, estimates, settings, null, words))
  }
  finish_test(estimates_of_rows(input, measure), settings, null, words, substitute(by))
}

# `words` name the data, and `by` is the expression that split its rows.
finish_test <- function(set, settings, null, words, by = NULL) {
  set <- with_bootstrap(set, settings)
  result <- test_estimates(set, settings, null)
  result <- append(result, list(method = format_method(set, settings)),
                   match("estimates", names(result)) - 1)
  result$dropped <- set$tally$dropped
  within <- if (!is.null(by) && set$kind %in% c("groups", "crossed")) {
    paste(" within", format_expression(by))
  }
  result$data.name <- paste0(words, within, "\n", format_test_rows(set))
  structure(result, class = c("rocrank_auc_test", "htest"))
}
