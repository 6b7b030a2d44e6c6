test_that("autoplot() draws the curves that plot() does", {
  skip_if_not_installed("ggplot2")
  layers <- function(...) ggplot2::ggplot_build(ggplot2::autoplot(...))$data
  area_under <- function(path) sum(diff(path$x) * (path$y[-1] + head(path$y, -1)) / 2)
  curves <- empirical_roc(am ~ mpg + gear, mtcars, "strict")
  paths <- layers(curves)[[2]]
  expect_setequal(round(vapply(split(paths, paths$colour), area_under, 0), 9),
                  round(c(curves$mpg$auc, curves$gear$auc), 9))
  expect_length(layers(curves, band = TRUE, shade_fpr = 0.2, mark = TRUE), 8)
  precision <- empirical_pr(am ~ gear, mtcars)
  expect_equal(area_under(layers(precision)[[2]]), precision$average_precision)
  expect_equal(layers(gains_table(curves$mpg), "lift")[[2]]$y, gains_table(curves$mpg)$cum_lift)
  expect_length(layers(roc_band(curves)), 4)
  expect_refusal(ggplot2::autoplot(curves, bnad = TRUE), "bnad")
})

test_that("tidy() gives the tables", {
  skip_if_not_installed("generics")
  curves <- empirical_roc(am ~ mpg + gear, mtcars)
  for (x in list(curves, curves$mpg, curves$mpg$tally, empirical_pr(curves))) {
    expect_equal(generics::tidy(x, conf.int = TRUE), as.data.frame(x))
  }
  for (x in list(roc_band(curves), gains_table(curves))) {
    expect_identical(generics::tidy(x), list2DF(c(x)))
  }
  deficit <- auc_deficit(c(1, 1, 2), c(0.1, 0.2, 0.3))
  expect_equal(generics::tidy(deficit), deficit$cells)
})
