#' The ROC curve
#'
#' The true positive rate against the false positive rate, at every distinct score. A point counts
#' `score >= threshold` as positive, or `score <= threshold` with `direction = "lower"`.
#'
#' @inheritParams rank_tally
#' @param ties A string: `"half"` joins the points by a broken line, and `"strict"` by a staircase,
#'   whose area counts a tied pair as 0.
#' @param by `NULL`, or the group of each row: a vector, or several as in `by = list(sex, site)`.
#'   It is looked up in `data` first. Each group gets its own result, and one that lacks a class is
#'   left out, with a warning. Tables name the groups in `group`.
#' @param adjust `NULL`, or covariates on which the score depends, as in `~ age + sex`: see
#'   [auc_test()]. Thresholds are then scores less what a negative with the same covariates
#'   has on average, and [operating_point()], [partial_auc()] and [roc_band()] allow for the fit.
#' @param cluster `NULL`, or a vector with the subject of each row, where subjects have several
#'   rows. It is looked up in `data` first. It changes no estimate, and every interval allows for
#'   it. The result then keeps a few numbers per row, as with censored times.
#' @return A list of class `rocrank_roc` with `fpr`, `tpr`, `auc`, `ties`, the score's `name` and
#'   the [rank_tally()] in `tally`; or for several columns or groups a named list of them, of class
#'   `rocrank_rocs`. `as.data.frame()` gives one row per point: `threshold`, `fpr`, `tpr`, the
#'   counts `tp` and `fp`, and `specificity`. The corner (0, 0) has the threshold `NA`.
#' @examples
#' curve <- empirical_roc(case ~ spontaneous, infert)
#' curve
#' as.data.frame(curve)
#' empirical_roc(case ~ spontaneous, infert, by = education, cluster = stratum)
#' @export
empirical_roc <- function(score, label, ties = c("half", "strict"), ..., by = NULL,
                          cluster = NULL, adjust = NULL) {
  ties <- check_auc_ties(ties)
  extra <- deferred_all(by, cluster, adjust)
  each_result(read_curves(score, label, ..., .extra = extra), function(curve, name) {
    with_keys(new_roc(curve$tally, name, ties), curve)
  }, "rocrank_rocs")
}

# `fpr` and `tpr` from the corner (0, 0) on: one more than the tally has scores.
tally_rates <- function(tally) .Call(C_tally_rates, list(tally = tally, tie = 0.5))[c("fpr", "tpr")]

curve_classes <- c("rocrank_curve", "rocrank_estimates")

new_roc <- function(tally, name = "score", ties = "half") {
  found <- .Call(C_tally_rates, list(tally = tally, tie = tie_credit[[ties]]))
  `class<-`(c(found, list(ties = ties, name = name, dropped = tally$dropped, tally = tally)),
            c("rocrank_roc", curve_classes))
}

# The thresholds of those rates, in the score's own type.
tally_thresholds <- function(tally) {
  # A missing integer64 has the bits of the double -0.
  none <- if (tally$type == "integer64") -1 / Inf else NA
  typed_like(c(none, unclass(tally$score)), tally$score)
}

#' @export
as.data.frame.rocrank_roc <- function(x, ...) {
  each_table(curves_of(x, "x"), function(curve) {
    tally <- curve$tally
    rates <- tally_rates(tally)
    new_table(c(list(threshold = tally_thresholds(tally)), rates,
                list(tp = c(0, cumsum(tally$positives)), fp = c(0, cumsum(tally$negatives)),
                     specificity = 1 - rates$fpr)))
  })
}

#' @export
print.rocrank_roc <- function(x, ...) {
  if (inherits(x, "rocrank_list")) return(print_curves(x))
  tally <- tally_of(x, "x")
  cat("ROC curve of ", x$name, ", with ", counted(length(tally$score), "threshold"), "\n",
      describe_rows(tally), "\n",
      "AUC ", sprintf("%.4f", tally_auc(tally, check_auc_ties(x$ties))),
      if (identical(x$ties, "strict")) " (ties count 0)", "\n", sep = "")
  invisible(x)
}

print_curves <- function(x) {
  curves <- curves_of(x, "x")
  positive <- unique(vapply(curves, function(curve) curve$tally$classes[["positive"]], ""))
  cat(counted(length(x), "ROC curve"), "; the positive class",
      if (length(positive) == 1) " is " else "es are ", listed(positive), "\n", sep = "")
  keys <- curve_keys(curves)
  rows <- unname(vapply(curves, function(curve) class_sums(curve$tally)$rows, c(0, 0)))
  areas <- vapply(curves, function(curve) tally_auc(curve$tally, curve$ties), 0)
  print(list2DF(c(keys[intersect(c("score", "group"), names(keys))], list(
    auc = round(unname(areas), 4), positives = rows[1, ], negatives = rows[2, ]
  ))), row.names = FALSE)
  dropped <- with_heading(data.frame(), about = list(dropped = dropped_from(curves)))
  writeLines(as.character(attr(dropped, "heading")))
  invisible(x)
}
