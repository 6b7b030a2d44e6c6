#' The precision-recall curve
#'
#' At every distinct score, the share of the rows called positive that are positive (precision),
#' against the share of the positives that are found (recall). Average precision is the sum of each
#' rise in recall times the precision there. Tied rows enter together, and nothing is interpolated.
#' Unlike the ROC curve, this one moves with the share of positives.
#'
#' @inheritParams empirical_roc
#' @return A list of class `rocrank_pr` with `recall`, `precision`, `average_precision`, the score's
#'   `name` and the [rank_tally()] in `tally`; or for several columns or groups a named list of
#'   them, of class `rocrank_prs`. `as.data.frame()` gives one row per threshold: `threshold`,
#'   `recall`, `precision`, and the counts `tp` and `fp`.
#' @seealso [plot.rocrank_pr()]
#' @examples
#' curve <- empirical_pr(case ~ spontaneous, infert)
#' curve
#' as.data.frame(curve)
#' plot(curve)
#' @export
empirical_pr <- function(score, label, ..., by = NULL, cluster = NULL) {
  extra <- deferred_all(by, cluster)
  each_result(read_curves(score, label, ..., .extra = extra), function(curve, name) {
    tally <- curve$tally
    fields <- list(recall = tally_rates(tally)$tpr[-1], precision = tally_precision(tally),
                   average_precision = tally_average_precision(tally), name = name,
                   dropped = tally$dropped, tally = tally)
    with_keys(structure(fields, class = c("rocrank_pr", curve_classes)), curve)
  }, "rocrank_prs")
}

# The share of positives among the rows at or above each distinct score.
tally_precision <- function(tally) {
  found <- cumsum(tally$positives)
  found / (found + cumsum(tally$negatives))
}

tally_average_precision <- function(tally) .Call(C_average_precision, list(tally = tally))

#' @export
as.data.frame.rocrank_pr <- function(x, ...) {
  each_table(curves_of(x, "x"), function(curve) {
    tally <- curve$tally
    list2DF(list(threshold = tally$score, recall = tally_rates(tally)$tpr[-1],
                 precision = tally_precision(tally), tp = cumsum(tally$positives),
                 fp = cumsum(tally$negatives)))
  })
}

#' @export
print.rocrank_pr <- function(x, ...) {
  for (curve in curves_of(x, "x")) {
    tally <- curve$tally
    cat("Precision-recall curve of ", curve$name, ", with ",
        counted(length(tally$score), "threshold"),
        "\n", describe_rows(tally), "\n",
        sprintf("Average precision %.4f (%.4f by chance)\n", tally_average_precision(tally),
                positive_share(tally)), sep = "")
  }
  invisible(x)
}

positive_share <- function(tally) sum(tally$positives) / sum(tally$positives, tally$negatives)
