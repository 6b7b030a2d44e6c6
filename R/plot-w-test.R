#' @rdname summary.rocrank_w_test
#' @export
plot.rocrank_w_test <- function(x, ...) {
  limits <- confint(x)
  rows <- list(name = shortened(rownames(limits)), estimate = summary(x)$shift, low = limits[, 1],
               high = limits[, 2])
  draw_forest(list(rows = rows, guide = 0, xlab = "Hodges-Lehmann shift"), ...)
  invisible(x)
}

#' @export
plot.rocrank_w_tests <- plot.rocrank_w_test
