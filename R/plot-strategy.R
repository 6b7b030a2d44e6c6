#' @param x A result of `strategy_table()`.
#' @param type A string: whether to draw the `"bad_rate"` or the `"profit"` against the share that
#'   is approved. `against` is a second curve, or one point if its threshold is fixed.
#' @rdname strategy_table
#' @order 2
#' @export
plot.rocrank_strategy <- function(x, type = c("bad_rate", "profit"), ...) {
  draw_chart(strategy_chart(x, type), ...)
  invisible(x)
}

strategy_chart <- function(x, type) {
  type <- check_choice(type, c("bad_rate", "profit"), "type")
  if (is.null(x[[type]]) || is.null(x[["approved"]])) {
    abort("`x` has no `", type, "`. Use a whole table, made with `gain` and `loss` for a profit.")
  }
  keys <- attr(x, "groups")
  x <- plain_table(x)
  group <- if (length(keys) > 0) key_label(x, keys) else rep("", nrow(x))
  prefixes <- c(Score = "", Against = if (!is.null(x[["against_approved"]])) "against_")
  curve <- function(name, score) {
    points <- unique(na.omit(x[group == name, paste0(prefixes[[score]], c("approved", type))]))
    points <- setNames(as.list(points[order(points[[1]]), ]), c("x", "y"))
    if (type == "bad_rate") points$y <- 100 * points$y
    marks <- if (length(points$x) == 1 || type == "profit") {
      c(take(points, which.max(points$y)), text = "")
    }
    c(points, list(type = "l", marks = marks,
                   label = toString(c(name[nzchar(name)], score[length(prefixes) > 1]))))
  }
  cells <- expand.grid(name = unique(group), score = names(prefixes), stringsAsFactors = FALSE)
  series <- setNames(Map(curve, cells$name, cells$score), paste(cells$name, cells$score))
  list(axes = list(xlab = "Share approved", xlim = c(0, 1),
                   ylab = if (type == "profit") "Profit a row" else "Bad rate of the approved, %",
                   ylim = range(0, unlist(lapply(series, `[[`, "y")))),
       series = series, place = c("topleft", "bottom", "bottomright"))
}
