test_that("curves are drawn through their points, as staircases if strict", {
  for (ties in c("half", "strict")) {
    curve <- empirical_roc(am ~ gear, mtcars, ties)
    line <- drawn(plot(curve), "C_plotXY")[[3]][[1]]
    expect_true(all(paste(curve$fpr, curve$tpr) %in% paste(line$x, line$y)))
    expect_equal(sum(diff(line$x) * (line$y[-1] + head(line$y, -1)) / 2), curve$auc)
  }
})

test_that("the plot is square, and leaves par() as it was", {
  pdf(NULL, width = 9, height = 5)
  on.exit(dev.off())
  curve <- empirical_roc(am ~ mpg, mtcars)
  before <- par("pty", "mar", "las", "mgp")
  expect_invisible(plot(curve, main = "Cars"))
  lines(curve, band = TRUE)
  expect_equal(par("pty", "mar", "las", "mgp"), before)
  expect_equal(diff(grconvertX(0:1, to = "inches")), diff(grconvertY(0:1, to = "inches")))
})

test_that("the legend names each curve with its AUC", {
  cars <- setNames(mtcars[c("am", "mpg", "drat")], c("am", "IL 6", "drat"))
  curves <- empirical_roc(am ~ ., cars)
  expect_equal(drawn_text(plot(curves)), c("IL 6 (AUC 0.830)", "drat (AUC 0.903)"))
  expect_equal(drawn_text(plot(c(a = curves[[1]], curves[[2]]))),
               c("a (AUC 0.830)", "drat (AUC 0.903)"))
  expect_match(drawn_text(plot(curves[[1]], interval = TRUE)), "95% CI 0.6.* to 0.9")
  expect_equal(drawn_text(plot(curves, labels = c("x", ""))), c("x (AUC 0.830)", "AUC 0.903"))
  expect_equal(drawn_text(plot(curves, labels = I(c("x", "y")))), c("x", "y"))
  expect_equal(drawn_text(plot(curves[[1]], labels = expression(a^2)))[[1]],
               quote(a^2 ~ ("AUC 0.830")))
  expect_equal(drawn_text(plot(curves[[1]]$tally)), "AUC 0.830")
  expect_null(drawn_text(plot(curves, legend = FALSE)))
})

test_that("the shaded polygon has the partial area", {
  for (ties in c("half", "strict")) {
    curve <- empirical_roc(am ~ round(mpg / 4), mtcars, ties)
    shaded <- function(...) do.call(polygon_area, drawn(plot(curve, ...), "C_polygon")[[1]][1:2])
    for (range in list(c(0, 0.3), c(0.25, 0.9), c(0.6, 1), 0:1)) {
      expect_equal(c(shaded(shade_fpr = range), shaded(shade_tpr = range)),
                   c(partial_auc(curve, fpr = range), partial_auc(curve, tpr = range)))
    }
  }
})

test_that("bands and marks are those of roc_band() and operating_point()", {
  curves <- empirical_roc(am ~ mpg + drat, mtcars)
  area <- function(code) do.call(polygon_area, drawn(code, "C_polygon")[[1]][1:2])
  band <- roc_band(curves$mpg, 0.9, FALSE)
  width <- mean(band$conf.high - band$conf.low)
  expect_equal(area(plot(curves$mpg, band = "pointwise", conf.level = 0.9)), width,
               tolerance = 0.01)
  expect_equal(area(plot(band)), width, tolerance = 0.01)
  expect_equal(area(plot(roc_band(curves$mpg, 0.9, FALSE, tpr = 0:500 / 500))), width,
               tolerance = 0.01)
  marks <- function(mark) drawn_text(plot(curves, mark = mark, legend = FALSE))
  expect_equal(marks(TRUE), paste(operating_point(curves)$threshold))
  points <- operating_point(curves, tpr = 0.5)
  expect_equal(marks(points), paste(points$threshold))
  expect_equal(marks(4), c("4", "4"))
})

test_that("precision-recall, gains and lift charts show their tables", {
  line <- function(code) drawn(code, "C_plotXY")[[3]][[1]]
  curve <- empirical_pr(am ~ gear, mtcars)
  steps <- line(plot(curve))
  expect_equal(sum(diff(steps$x) * steps$y[-1]), curve$average_precision)
  gains <- gains_table(am ~ mpg, mtcars, groups = 4)
  expect_equal(line(plot(gains))$y, c(0, gains$gain))
  expect_equal(line(plot(gains, "lift"))$y, gains$cum_lift)
  expect_equal(drawn_text(plot(gains_table(am ~ mpg + drat, mtcars), legend = "top"))[1:2],
               c("mpg", "drat"))
})

test_that("bad arguments to plots are refused", {
  pdf(NULL)
  on.exit(dev.off())
  curve <- empirical_roc(am ~ mpg, mtcars)
  bad <- list(band = "wide", legend = 3, mark = "a", shade_fpr = 2, labels = c("a", "b"),
              col = list(),
              colour = "red", interval = NA, mark = data.frame(fpr = 1), conf.level = 2)
  for (k in seq_along(bad)) expect_refusal(do.call(plot, c(list(curve), bad[k])), names(bad)[k])
  expect_refusal(plot(curve, col = "no such colour"), "Cannot draw")
  expect_refusal(plot(curve, 1), "unnamed")
  expect_refusal(lines(curve, colour = "red"), "colour")
  expect_refusal(plot(gains_table(curve)[1:3]), "gains_table")
})

test_that("a band and a partial area differ in their fill", {
  curve <- empirical_roc(am ~ mpg, mtcars)
  fills <- lapply(drawn(plot(curve, band = TRUE, shade_tpr = 0.8), "C_polygon"), `[[`, 3)
  expect_length(unique(fills), 2)
})

test_that("the legend goes where no curve runs", {
  height <- function(curve) drawn(plot(curve), "C_text")[[1]][[1]]$y
  # The precision stays at 1 until the recall is 0.95.
  expect_lt(height(empirical_pr(40:1, c(rep(1, 19), rep(0, 20), 1))), 0.2)
  # The precision rises from 0, in the lower left corner.
  expect_gt(height(empirical_pr(40:1, rep(0:1, each = 20))), 0.8)
  expect_gt(height(empirical_roc(40:1, rep(0:1, each = 20))), 0.8)
})
