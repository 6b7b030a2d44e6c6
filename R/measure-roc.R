#' The ROC curve
#'
#' The true positive rate against the false positive rate, at every distinct score. A point counts
#' `score >= threshold` as positive, or `score <= threshold` with `direction = "lower"`.
#'
#' @inheritParams rank_tally
#' @param ties A string: `"half"` joins the points by a broken line, and `"strict"` by a staircase,
#'   whose area counts a tied pair as 0.
#' @return A list of class `rocrank_roc` with `fpr`, `tpr`, `auc`, `ties`, the score's `name` and
#'   the [rank_tally()] in `tally`; or for several columns a named list of them, of class
#'   `rocrank_rocs`. `as.data.frame()` gives a row a point: `threshold`, `fpr`, `tpr`, and the
#'   counts `tp` and `fp`. The corner (0, 0) has the threshold `NA`.
#' @examples
#' curve <- empirical_roc(case ~ spontaneous, infert)
#' curve
#' as.data.frame(curve)
#' @export
empirical_roc <- function(score, label, ties = c("half", "strict"), ...) {
  ties <- check_auc_ties(ties)
  each_result(tallies_of(score, label, ...), function(tally, name) new_roc(tally, name, ties),
              "rocrank_rocs")
}

# `fpr` and `tpr` from the corner (0, 0) on: one more than the tally has scores.
tally_rates <- function(tally) .Call(C_tally_rates, list(tally = tally))

new_roc <- function(tally, name = "score", ties = "half") {
  structure(
    c(tally_rates(tally), list(auc = tally_auc(tally, ties), ties = ties, name = name,
                               dropped = tally$dropped, tally = tally)),
    class = "rocrank_roc"
  )
}

# The thresholds of those rates, in the score's own type.
tally_thresholds <- function(tally) {
  # A missing integer64 has the bits of the double -0.
  none <- if (tally$type == "integer64") -1 / Inf else NA
  typed_like(c(none, unclass(tally$score)), tally$score)
}

#' @export
as.data.frame.rocrank_roc <- function(x, ...) {
  tally <- tally_of(x, "x")
  list2DF(c(list(threshold = tally_thresholds(tally)), tally_rates(tally),
            list(tp = c(0, cumsum(tally$positives)), fp = c(0, cumsum(tally$negatives)))))
}

#' @export
as.data.frame.rocrank_rocs <- function(x, ...) {
  each_table(curves_of(x, "x"), as.data.frame)
}

#' @export
print.rocrank_roc <- function(x, ...) {
  tally <- tally_of(x, "x")
  cat("ROC curve of ", x$name, ", with ", counted(length(tally$score), "threshold"), "\n",
      describe_rows(tally), "\n",
      "AUC ", sprintf("%.4f", tally_auc(tally, check_auc_ties(x$ties))),
      if (identical(x$ties, "strict")) " (ties count 0)", "\n", sep = "")
  invisible(x)
}

#' @export
print.rocrank_rocs <- function(x, ...) {
  tallies <- tallies_of(x)
  cat(counted(length(x), "ROC curve"), "; the positive class is ",
      tallies[[1]]$classes[["positive"]], "\n", sep = "")
  each <- function(f) vapply(tallies, f, 0)
  table <- data.frame(
    score = names(tallies), auc = round(vapply(x, function(curve) curve$auc, 0), 4),
    positives = each(function(tally) sum(positive_rows(tally))),
    negatives = each(function(tally) sum(negative_rows(tally))),
    dropped = each(function(tally) tally$dropped)
  )
  if (all(table$dropped == 0)) table$dropped <- NULL
  print(table, row.names = FALSE)
  invisible(x)
}
