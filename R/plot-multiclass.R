#' @export
plot.rocrank_multiclass_auc <- function(x, ...) {
  table <- as.data.frame(x)
  forest <- x
  forest$pairs <- NULL
  forest$estimates <- list2DF(list(
    name = table[["class"]] %||% paste(table$first, "and", table$second), estimate = table$auc,
    conf.low = table$conf.low, conf.high = table$conf.high
  ))
  plot(structure(forest, class = c("rocrank_auc_test", "htest")), ...)
  invisible(x)
}
