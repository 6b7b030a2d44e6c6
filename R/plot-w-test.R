#' @rdname summary.rocrank_w_test
#' @export
plot.rocrank_w_test <- function(x, ...) {
  limits <- confint(x)
  rows <- list(name = shortened(rownames(limits)), estimate = summary(x)$shift, low = limits[, 1],
               high = limits[, 2])
  level <- (if (inherits(x, "rocrank_w_tests")) x[[1]] else x)$conf.level
  xlab <- paste0("Hodges-Lehmann shift (", format(100 * level), "% interval)")
  draw_forest(list(rows = rows, guide = 0, xlab = xlab), ...)
  invisible(x)
}

#' @export
plot.rocrank_w_tests <- plot.rocrank_w_test
