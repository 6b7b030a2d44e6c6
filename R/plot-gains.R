#' Gains and lift charts
#'
#' The gains chart shows the share of all positives that is found in each top share of the rows. The
#' lift chart shows how many times more that is than chance would find.
#'
#' @param x A `rocrank_gains`, from [gains_table()].
#' @param type A string, `"gains"` or `"lift"`.
#' @inheritParams plot.rocrank_roc
#' @inheritSection plot.rocrank_roc Style
#' @return `x`, invisibly.
#' @examples
#' gains <- gains_table(am ~ mpg + drat, mtcars, groups = 8)
#' plot(gains)
#' plot(gains, type = "lift")
#' @export
plot.rocrank_gains <- function(x, type = c("gains", "lift"), ...) {
  draw_chart(gains_chart(x, type), ...)
  invisible(x)
}

gains_chart <- function(x, type) {
  lift <- check_choice(type, c("gains", "lift"), "type") == "lift"
  # A segment with no positives has no curve.
  if (is.data.frame(x) && is.double(x[["gain"]])) x <- x[!is.na(x$gain), , drop = FALSE]
  check_columns(x, "x", c("cum_share", "gain", "cum_lift"), "gains_table()")
  origin <- if (!lift) 0
  series <- table_series(x, "cum_share", keys = c("score", "segment"), function(table) {
    points <- list(x = table$cum_share, y = if (lift) table$cum_lift else table$gain)
    list(x = c(origin, points$x), y = c(origin, points$y), type = "l",
         marks = if (length(points$x) <= 20) c(points, list(text = character(length(points$x)))))
  })
  chart <- unit_chart(series)
  chart$axes <- list(xlab = "Share of rows, from the top", ylab = "Share of positives found")
  if (!lift) return(chart)
  modifyList(chart, list(axes = list(ylab = "Cumulative lift", ylim = c(0, max(x$cum_lift, 1))),
                         guide = list(y = c(1, 1)),
                         place = c("topright", "bottomleft")))
}
