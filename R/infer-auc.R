#' Intervals and tests for the AUC, and for W
#'
#' Tests one score against a null value, several scores on the same rows against each other, or
#' scores between groups. Rows may be weighted, or come in clusters or blocks. A two-sided p-value
#' is under 1 - `conf.level` exactly when the interval leaves out the null.
#'
#' @section Intervals:
#' All start from DeLong's variance, or Obuchowski's with clusters. That is `stderr`.
#' * `"logit"`, the default, is Wilson's score interval, which is symmetric on the logit scale. Its
#'   effective sample size is that of a proportion with the same variance as the AUC (Schuurhuis,
#'   Konietschke and Brunner 2025). Heavy rows and large clusters enter through the variance and the
#'   degrees of freedom of Bell and McCaffrey, as in Korn and Graubard's interval for a survey. Near
#'   an AUC of 0 or 1, where the variance rests on a few rows, half of one more such row is assumed.
#'   Where most of a class is tied, up to three more rows outside the tie are allowed for. Perfect
#'   separation has the exact lower limit `((1 - conf.level) / 2)^(1 / min(n, m))`.
#' * `"wald"` is the estimate plus or minus z standard errors, cut at 0 and 1, with DeLong's tests,
#'   all as pROC prints them.
#' * `"bootstrap"` is Hesterberg's expanded percentile interval. Rows are drawn within their class,
#'   and clusters whole. Where all replicates are equal, the default stands in for it.
#'
#' The last two miss too often with under 30 degrees of freedom, or near an AUC of 0 or 1. They warn
#' there.
#'
#' @section Comparisons:
#' By default, two scores or two groups are compared as in [compare_estimates()]. For two scores in
#' a large sample, that is DeLong's test.
#'
#' Three or more scores get Hotelling's test, or with few rows for each the ANOVA-type statistic of
#' Brunner, Dette and Munk. Three or more groups get Rao and Scott's chi-squared test, on their
#' effective sample sizes. Groups that share clusters are compared as scores are. A group that lacks
#' a class is `NA`, with a warning, and the others are still compared.
#'
#' With several scores and `by`, the scores are compared in each group, and the groups on each
#' score. The p-value, that all are equal, is the smallest Holm-adjusted one among those `tests`.
#'
#' These tests take the scores as given. For nested models fitted to these rows, see [ranker_cv()].
#'
#' @section Blocks:
#' The AUC is the mean of the blocks' own: see [empirical_auc()]. If there are more blocks than rows
#' in a block, as with matched sets, the variance is taken between blocks. Otherwise, as with a few
#' centres, it is taken between rows or clusters. The interval then holds for these centres only.
#' For a population of centres, give `by = centre` and pool the results in a meta-analysis, as
#' `vignette("survival")` shows: where centres differed, the interval in blocks covered their
#' population's mean only 54% of the time.
#'
#' @section Covariates:
#' With `adjust`, each positive is compared with negatives like it (Janes and Pepe 2009). The score
#' is regressed on the covariates among the negatives, and all rows are ranked by their residuals.
#' The variance allows for that fit. A term may be a spline, as in `~ splines::ns(age, 3)`. The
#' covariates are taken to move the negatives' scores without changing their spread; if they change
#' it, take logarithms, or use `block`. For the covariates of a trial, see [w_test()].
#'
#' @section Readers:
#' With `reader`, the estimate is the mean over the readers, and generalises to other readers and
#' cases like these (Obuchowski and Rockette 1995; Hillis 2007). `cluster` is then the case. The
#' modalities are the groups of `by`, or several scores, and each reader must have read in each. The
#' result also has `readers`, a data frame of each one's estimates.
#'
#' @section Times to an event:
#' A `Surv` label needs a `horizon`, and several give the AUC over time: see [rocrank-times].
#'
#' @section W:
#' W moves with the share of positives, so its interval is for W at the sample's share, and groups
#' are compared at their pooled share. The logit is taken over the range that W has there. A
#' sample's W has a bias of order 1 / N, which the default and every test against chance allow for.
#' The other two intervals do not, and for a good score in a small sample they can miss altogether.
#' A `phi` with a jump has no linearisation, so its variance comes from `B` bootstrap replicates.
#'
#' @inheritParams rank_tally
#' @param score A vector of scores; a matrix or data frame of scores on the same rows; a formula
#'   `label ~ scores`; a tally or curve; or a list of the tallies or curves of separate groups.
#' @param by `NULL`; a vector with the group of each row, looked up in `data` first; or several, as
#'   in `list(sex, centre)`. With a list of tallies or curves, a name for each.
#' @param cluster `NULL`, or a vector that says which rows belong to one subject, looked up in
#'   `data` first. A cluster may hold both classes, and rows of several groups.
#' @param null `NULL`, or a number. For one score it is the value to test, by default chance: one
#'   half for the AUC, and the mean of `phi` for W. For two scores or groups it is the first minus
#'   the second, by default 0; a margin gives a test of non-inferiority.
#' @param phi A `rocrank_phi`: see [phi]. With `phi_mww()` the estimate is the AUC, and with any
#'   other it is [empirical_w()].
#' @param interval A string: `"logit"`, `"wald"` or `"bootstrap"`.
#' @param alternative A string: `"two.sided"`, `"less"` or `"greater"`. It applies to the estimate,
#'   or to the first of two minus the second. A one-sided test has a one-sided interval.
#' @param conf.level A number between 0 and 1.
#' @param B A whole number: the bootstrap's replicates.
#' @param block `NULL`, or a vector with each row's centre or matched set, looked up in `data`
#'   first. It cannot be combined with `phi`, `adjust` or the bootstrap. A partial area needs more
#'   rows in a block than there are blocks.
#' @param adjust `NULL`, or covariates on which the score depends, as in `~ age + sex`.
#' @param reader `NULL`, or a vector with the reader of each row, looked up in `data` first.
#' @param fpr,tpr,specificity `NULL`, or the region of a partial area, as in [partial_auc()]. The
#'   area is not standardised, and is tested against the diagonal's area in the region.
#' @return An `htest` of class `rocrank_auc_test`. `conf.int` and `stderr` are those of the one
#'   estimate, or of the difference between two. It also has:
#' * `estimates`: a data frame with each score's or group's `name`, `estimate`, `std.error`,
#'   two-sided `conf.low` and `conf.high`, `positives` and `negatives`.
#' * `pairs`: for a comparison, a data frame with one row per pair: `first`, `second`, their
#'   `difference`, its `std.error`, `conf.low` and `conf.high`, `statistic`, `df`, `p.value`, and
#'   Holm's `p.holm`. The intervals are not adjusted for the number of pairs.
#' * `tests`: for scores in groups, a data frame of what is `compared`, `within` which group or
#'   score, the `p.value` and `p.holm`. The `estimates` then have `score` and `group` too.
#' * `covariance`: the matrix of the estimates' covariances.
#' * `measure`: the name of what was estimated.
#' * `dropped`: the rows that `na.rm` removed.
#'
#' `method` names the methods that were used. See [rocrank-estimates] for `coef()`, `confint()` and
#' the other methods.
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
#'   Korn, E. L. and Graubard, B. I. (1998). Confidence intervals for proportions with small
#'   expected number of positive counts estimated from survey data. *Survey Methodology* 24,
#'   193-201.
#'
#'   Schuurhuis, S., Konietschke, F. and Brunner, E. (2025). A new approach to the nonparametric
#'   Behrens-Fisher problem with compatible confidence intervals. *Biometrical Journal* 67.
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
                     B = 2000, block = NULL, fpr = NULL, tpr = NULL, specificity = NULL,
                     adjust = NULL, reader = NULL) {
  settings <- test_settings(interval, alternative, conf.level, B)
  if (!missing(score) && !missing(label)) check_label_is_no_phi(score, label)
  measure <- if (missing(phi) || is_auc(check_phi(phi))) auc_measure else w_measure(phi)
  if (!is.null(fpr) || !is.null(tpr) || !is.null(specificity)) {
    measure <- partial_measure(check_region(fpr = fpr, tpr = tpr, specificity = specificity), phi)
  }
  extra <- deferred_all(by, cluster, block, adjust, reader)
  words <- format_data_name(formula_of(score, label), substitute(score), substitute(label))
  test_measure(read_tested(score, label, ..., .extra = extra), measure, settings, null, words,
               substitute(by))
}

# The input of a test's rows, or else one that has the `curves` of separate groups.
read_tested <- function(score, label, ..., .extra, .horizons = TRUE) {
  if (missing(score) || !is_tallied(score)) {
    return(check_groups(score_input(score, label, ..., .extra = .extra, .horizons = .horizons)))
  }
  if (inherits(score, "rocrank_cv") && !is.null(.extra$by)) {
    check_no_rows(.extra$by$value(), "by", "Give that to ranker_cv() itself.",
                  "A result of ranker_cv() takes no `by`")
  }
  by <- with_context(if (!is.null(.extra$by)) .extra$by$value(),
                     "A tally or curve has no rows for `by`")
  if (inherits(score, "rocrank_cvs") && length(score) > 1) by <- names(score)
  curves <- read_curves(score, label, ..., .extra = .extra[names(.extra) != "by"])
  check_compared(length(curves))
  dropped <- sum(dropped_from(curves))
  if (length(curves) > 1 || !is.null(by)) {
    names <- separate_groups(curves, by, is.object(score))
    for (k in seq_along(curves)) curves[[k]]$keys <- list(score = "score", group = names[k])
  }
  tally <- curves[[1]]$tally
  for (count in intersect(c("rows", "censored"), names(Filter(length, tally$sample$validation)))) {
    each <- lapply(curves, function(curve) curve$tally$sample$validation[[count]] %||% 0)
    tally$sample$validation[[count]] <- Reduce(`+`, each)
  }
  c(list(curves = curves, weights = tally$weighted, censoring = tally$sample$censoring,
         dropped = dropped, threads = threads_in(...), sample = tally$sample),
    tally[c("classes", "direction")])
}

threads_in <- function(..., threads = NULL) check_threads(threads)

# Tallies have no rows to pair, so several can only be independent groups, which `by` names.
separate_groups <- function(curves, by, one_result) {
  if (!is.null(by)) {
    if (length(curves) == 1 || !is.atomic(by) || length(by) != length(curves) || anyNA(by)) {
      abort("With tallies or curves, `by` gives one name to each of a list of them. To split rows ",
            "into groups, give the scores and labels.")
    }
    return(make.unique(as.character(by)))
  }
  if (one_result || length(unique(lapply(curves, function(x) class_sums(x$tally)$rows))) == 1) {
    abort("These curves or tallies may come from the same rows, and a paired test needs the ",
          "rows: use auc_test(label ~ a + b, data). If they are separate groups, name them in ",
          "`by`.")
  }
  names(curves)
}

# A measure of a curve has a `name`, a `label` for a sentence, and `of_tally(tally)`, which gives
# its estimates. One that needs its input has `of_rows(rows)` too. The bootstrap needs its `phi` or
# `region`. One that moves with the share of positives has `for_groups(input)`, which gives it at
# the groups' common share. One that compares no rows is `pooled` over any blocks.
partial_measure <- function(region, phi) {
  if (!is_auc(phi)) {
    abort("`fpr` and `tpr` give a part of the AUC, so they take no `phi`. Remove one of them.")
  }
  list(name = "partial AUC", region = region,
       of_tally = function(tally) partial_estimate(tally, region),
       label = paste("the partial AUC at", if (region$mirrored) "TPR" else "FPR",
                     format(region$range[1]), "to", format(region$range[2])))
}

auc_measure <- list(name = "AUC", label = "the AUC", variance = "DeLong's variance",
                    cluster_variance = "Obuchowski's variance",
                    of_tally = function(tally) tally_auc_estimate(tally))

# `words` name the data, and `by` is the expression that split its rows.
test_measure <- function(input, measure, settings, null, words, by) {
  drawn <- settings$interval == "bootstrap" || length(measure$phi$jumps) > 0
  read <- !is.null(input$extra[["reader"]])
  x <- if (read) reader_estimates(input, measure, settings) else
    measure_estimates(input, measure, drawn)
  if (drawn) x <- with_bootstrap(x, measure, settings$B, input$threads)
  over_time <- length(input[["horizon"]]) > 1
  if (!over_time) {
    rate <- x$keys[["rate"]]
    counted <- x$keys$score == x$keys$score[1] & if (is.null(rate)) TRUE else rate == rate[1]
    rows <- c(sum(x$columns$positives[counted]), sum(x$columns$negatives[counted]))
    lower <- if (length(input$direction) > 1) score_names(input)[input$direction == "lower"]
    rows <- format_rows(x$readers$rows %||% rows, input,
                        !is.null(input$weights), input[["censoring"]], lower)
    words <- format_test_data(words, by, input, x, rows)
  }
  about <- list(
    measure = measure$name, data.name = words, dropped = input$dropped, cause = input[["cause"]],
    label = measure$label, blocked = !is.null(input$extra[["block"]]) && is.null(measure$pooled),
    variance = if (isTRUE(x$clusters > 0)) measure$cluster_variance else measure$variance
  )
  test_estimates(x, settings, null, about,
                 if (read) finish_readers else if (over_time) finish_over_time else finish_test)
}

# Estimates that will be `drawn` again keep their tallies.
measure_estimates <- function(input, measure, drawn = FALSE) {
  if (!is.null(measure$for_groups)) measure <- measure$for_groups(input)
  whole <- identical(measure$name, "AUC")
  blocked <- !is.null(input$extra[["block"]]) && is.null(measure$pooled)
  if (blocked && any(drawn, !is.null(measure$phi), !whole & !is.null(input$extra[["adjust"]]))) {
    abort("`block` takes no bootstrap, no `phi` and no `adjust`. Remove one of them; or to test ",
          "another `phi` in blocks, use w_test().")
  }
  of_tally <- function(tally) {
    if (drawn && !is.null(tally$sample$adjustment %||% tally$sample$validation)) {
      abort("The bootstrap would not fit the model again, so it takes no `adjust` and no result ",
            "of ranker_cv(). Use the default `interval`, and no `phi` with a jump.")
    }
    own <- if (whole) tally$sample$validation$auc
    x <- own %||% validated_estimates(tally, measure$of_tally)
    if (drawn && is.null(x$tally)) x$tally <- list(tally)
    x
  }
  if (is.null(input$curves)) {
    if (whole && !drawn) return(estimate_each(input, auc_estimate, all_scores = TRUE))
    of_rows <- measure$of_rows %||% function(rows) of_tally(tally_rows(rows))
    in_blocks <- function(rows) across_blocks(rows, of_rows)
    return(estimate_each(input, if (blocked) in_blocks else of_rows))
  }
  x <- estimate_curves(input$curves, of_tally)
  if (length(input$curves) > 1) x$sample <- match(x$keys$group, x$keys$group)
  if (length(input$curves) == 1) x$clusters <- length(unique(input$sample$extra$cluster))
  x
}

# The AUC of each score of an input.
auc_estimate <- function(rows) {
  if (!is.null(rows$extra[["block"]])) return(each_column(rows, blocked_estimate))
  if (!is.null(rows$weights) || !is.null(rows$extra[["adjust"]] %||% rows[["validation"]])) {
    return(each_column(rows, function(own) tally_auc_estimate(tally_rows(own))))
  }
  if (!has_design(rows)) return(plain_estimates(rows))
  found <- placements(rows)
  compared <- !is.null(rows$extra[["by"]]) || isTRUE(rows[["tracked"]])
  with_hidden(new_estimates(found$estimate, found$influence, design_of(rows, classes = 2L),
                            keep = compared), found$hidden)
}

# Each score's AUC in `estimate`, and `by_row` its `influence`: see core/infer/placements.h. `rows`
# is an input, or has only a `tally`.
placements <- function(rows, by_row = TRUE, more = FALSE) {
  .Call(C_summarise, list(
    tally = rows[["tally"]], scores = rows$x, rows = rows$rows, bits = rows$bits,
    weights = rows$weights, counts = rows$counts, threads = rows$threads, by_row = by_row,
    more = more, lower = rep_len((rows$direction %||% "higher") == "lower", score_count(rows))
  ))
}

# What the sample may have hidden counts in intervals and tests, and not in the standard error.
with_hidden <- function(x, variance) {
  x$corrected <- x$corrected + variance * (x$variance > 0)
  for (j in seq_along(variance)) if (!is.null(x$units[[j]])) x$units[[j]]$hidden <- variance[j]
  x
}

tally_auc_estimate <- function(tally) {
  if (is.null(tally$weighted %||% tally[["sample"]])) return(plain_estimates(list(tally = tally)))
  found <- placements(list(tally = tally))
  with_hidden(tally_estimates(tally, found$estimate, influence = found$influence), found$hidden)
}

# Rows that are independent and weigh the same need no value a row, and all their scores are taken
# at once. A missing score is left out. With `summary`, the columns have the other usual measures.
plain_estimates <- function(rows, summary = FALSE) {
  sums <- placements(rows, FALSE, summary)
  x <- as_estimates(sums$estimate, sums)
  x$columns <- sums[c(if (summary) c("ks", "average_precision"), "positives", "negatives")]
  x
}

# A row weighs as much as its pairs do, so one with no rival in its block has no say.
blocked_estimate <- function(rows) {
  design <- design_of(rows, classes = 2L)
  tally <- tally_rows(rows, placed = TRUE)
  pairs <- block_pairs(rows, tally$place)
  if (is.na(pairs$auc) && is.null(rows$extra[["by"]])) abort_no_pairs()
  design$weights <- pairs$weights
  design$held <- pair_rows_held(rows$extra$block, design$cluster)
  with_hidden(new_estimates(pairs$auc, (pairs$placement - pairs$auc) / design$held, design),
              placements(list(tally = tally), FALSE)$hidden)
}

# The AUC and its default interval, as c(estimate, low, high). The limits are NA if a class has
# one row, and all three if it has none. The caller decides whether that needs a warning.
tally_auc_interval <- function(tally, conf.level = 0.95) {
  x <- tally_auc_estimate(tally)
  setNames(c(x$estimate, estimate_limits(x, conf.level)), c("estimate", "low", "high"))
}
