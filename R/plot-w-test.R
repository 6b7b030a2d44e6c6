#' @rdname summary.rocrank_w_test
#' @export
plot.rocrank_w_test <- function(x, ...) {
  test <- if (inherits(x, "rocrank_list")) x[[1]] else x
  by_auc <- is.null(test[["estimates"]]) && is.null(test$shift)
  rows <- w_test_rows(x, NULL, if (by_auc) "auc")
  rows$name <- shortened(rows$name)
  xlab <- paste0(if (by_auc) "AUC" else "Hodges-Lehmann shift", " (", format(100 * test$conf.level),
                 "% interval)")
  draw_forest(list(rows = c(rows)[c("name", "estimate", "low", "high")],
                   guide = by_auc / 2, xlab = xlab), ...)
  invisible(x)
}
