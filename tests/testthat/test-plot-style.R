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
  expect_equal(curve_styles(3, col = 1)$lty, line_types[1:3])
  expect_equal(curve_styles(3, col = c(1, 2, 1))$lty, line_types[c(1, 1, 2)])
  expect_equal(curve_styles(8)$lty, rep(line_types[1:2], c(7, 1)))
  expect_equal(curve_styles(2, col = 1, lty = 3)$lty, c("dotted", "dotted"))
})

test_that("a journal's column is mostly plot, and leaves the next plot as it would be", {
  pdf(NULL, width = 85 / 25.4, height = 85 / 25.4)
  on.exit(dev.off())
  dev.control("enable")
  plot(1)
  before <- par("mar", "plt", "pty")
  plot(empirical_roc(am ~ mpg + drat, mtcars))
  sides <- c(diff(grconvertX(0:1, "npc", "inches")), diff(grconvertY(0:1, "npc", "inches")))
  expect_equal(sides, rep(85 / 25.4 - 0.72, 2))
  legend <- Find(function(call) identical(call[[2]][[1]]$name, "C_text"), recordPlot()[[1]])
  expect_gte(12 * min(legend[[2]][[8]]), 7)
  plot(1)
  expect_equal(par("mar", "plt", "pty"), before)
})

# The text that `code` draws in a journal's column, with the box of each string in inches.
column_text <- function(code) {
  pdf(NULL, width = 85 / 25.4, height = 85 / 25.4)
  on.exit(dev.off())
  dev.control("enable")
  force(code)
  calls <- lapply(recordPlot()[[1]], `[[`, 2)
  texts <- Filter(function(call) identical(call[[1]]$name, "C_text"), calls)
  do.call(rbind, lapply(texts, function(call) {
    data.frame(text = call[[3]], y = call[[2]]$y, middle = grconvertY(call[[2]]$y, to = "inches"),
               points = 12 * call[[8]])
  }))
}

test_that("a long legend goes above a small plot, and can be read", {
  rows <- column_text(plot(empirical_roc(am ~ mpg + drat + gear, mtcars), interval = TRUE))
  expect_gt(min(rows$y), 1.04)
  expect_gte(min(rows$points), 7)
})

test_that("no legend stretches an axis of probabilities", {
  d <- transform(tied_times(200, 1), a = plogis(x), b = plogis(z))
  times <- new_surv(d$time, d$event)
  strata <- ranker_strata(d$x, times, horizon = 0.5, k = 3, cut = "quantile")
  for (result in list(empirical_calibration(d[c("a", "b")], times, horizon = 0.5), strata,
                      auc_test(d[c("a", "b")], times, horizon = 1:3 / 3))) {
    rows <- column_text(plot(result, col = 1))
    top <- in_scratch_folder({
      plot(result)
      par("usr")[4]
    })
    expect_lte(top, 1.05)
    expect_gte(min(rows$points), 7)
  }
  expect_match(drawn_text(plot(strata, labels = c("High", "Middle", "Low"))), "^High \\(\\d.*%\\)",
               all = FALSE)
})

test_that("the names of a forest's rows fit in a journal's column", {
  pdf(NULL, width = 85 / 25.4, height = 85 / 25.4)
  on.exit(dev.off())
  dev.control("enable")
  name <- "a marker with a rather long name"
  plot(auc_test(setNames(mtcars[c("mpg", "drat")], c(name, "b")), mtcars$am))
  axes <- Filter(function(call) identical(call[[2]][[1]]$name, "C_axis"), recordPlot()[[1]])
  size <- axes[[length(axes)]][[2]]$cex.axis
  expect_lt(size * strwidth(name, "inches"), grconvertX(0, "npc", "inches") - 0.1)
  expect_gte(12 * size, 7)
})
