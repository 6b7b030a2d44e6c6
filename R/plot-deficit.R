most_deficit_bars <- 15

#' @export
plot.rocrank_deficit <- function(x, ...) {
  cells <- check_deficit(x)$cells
  with_context({
    cells <- cells[rev(sort(head(order(-cells$share), most_deficit_bars))), ]
    losses <- t(as.matrix(cells[c("misordered", "within")]))
    bars <- list(
      height = losses, names.arg = format(cells$score, digits = 3), horiz = TRUE, las = 1,
      xlim = c(0, 1.5 * max(colSums(losses), 1e-12)), col = c("grey30", "grey85"),
      xlab = "AUC lost", ylab = "Score", legend.text = c("Misordered", "Within the cell"),
      args.legend = list(x = "bottomright", bty = "n")
    )
    do.call(barplot, modifyList(bars, list(...)))
  }, "Cannot plot `x`")
  invisible(x)
}
