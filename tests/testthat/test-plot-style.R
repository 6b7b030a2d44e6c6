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

test_that("curves of one colour differ in their line type", {
  expect_equal(curve_styles(3, col = 1)$lty, 1:3)
  expect_equal(curve_styles(3, col = c(1, 2, 1))$lty, c(1, 1, 2))
  expect_equal(curve_styles(8)$lty, rep(1:2, c(7, 1)))
  expect_equal(curve_styles(2, col = 1, lty = 3)$lty, c(3, 3))
})

test_that("a journal's column is mostly plot, and leaves the next plot as it would be", {
  pdf(NULL, width = 85 / 25.4, height = 85 / 25.4)
  on.exit(dev.off())
  dev.control("enable")
  plot(1)
  before <- par("mar", "plt", "pty")
  plot(empirical_roc(am ~ mpg + drat, mtcars), interval = TRUE)
  sides <- c(diff(grconvertX(0:1, "npc", "inches")), diff(grconvertY(0:1, "npc", "inches")))
  expect_equal(sides, rep(85 / 25.4 - 0.7, 2))
  legend <- Find(function(call) identical(call[[2]][[1]]$name, "C_text"), recordPlot()[[1]])
  expect_gte(12 * min(legend[[2]][[8]]), 7)
  plot(1)
  expect_equal(par("mar", "plt", "pty"), before)
})
