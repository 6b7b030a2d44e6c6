test_that("thinning keeps the ends and each strip's extremes", {
  set.seed(17)
  x <- cumsum(rbinom(5e4, 1, 0.5))
  x <- x / max(x)
  y <- rnorm(5e4)
  kept <- thin_curve(x, y)
  strip <- findInterval(x, strip_edges(), left.open = TRUE)
  expect_lte(length(kept), 4 * length(strip_edges()))
  expect_equal(range(kept), c(1, 5e4))
  expect_equal(tapply(y[kept], strip[kept], range), tapply(y, strip, range))
})

test_that("a zoomed plot keeps the detail that it shows", {
  curve <- empirical_roc(1:4e4, rep(0:1, 2e4))
  line <- function(...) drawn(plot(curve, ...), "C_plotXY")[[3]][[1]]
  expect_lt(length(line()$x), 1e4)
  expect_equal(sum(line(xlim = c(0, 0.01))$x <= 0.01), sum(curve$fpr <= 0.01))
})
