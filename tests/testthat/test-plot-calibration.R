test_that("a calibration plot has the steps, their band, and the line's figures", {
  calibration <- empirical_calibration(y ~ risk, pima_risks())
  steps <- as.data.frame(calibration)
  drawing <- function(name, ...) drawn(plot(calibration, ...), name)
  expect_equal(unique(drawing("C_plotXY", curve = "isotonic")[[3]][[1]]$y), steps$observed)
  expect_setequal(drawing("C_polygon", curve = "isotonic")[[1]][[2]], unlist(steps[6:7]))
  smooth <- as.data.frame(calibration, curve = "smooth")
  expect_equal(drawing("C_plotXY")[[3]][[1]]$y, smooth$observed)
  expect_setequal(drawing("C_polygon")[[1]][[2]], unlist(smooth[3:4]))
  expect_equal(drawn_text(plot(calibration, band = FALSE, labels = "New")),
               "New (intercept -0.06, slope 0.95)")
})

test_that("decision curves show treating all once for models, and for each of several groups", {
  rows <- pima_risks()
  models <- net_benefit(y ~ risk + sqrt(risk), rows)
  expect_equal(drawn_text(plot(models)), c("risk", "sqrt(risk)", "Treat all", "Treat none"))
  lines <- drawn(plot(models, lty = c("solid", "44")), "C_plotXY")[2:4]
  expect_equal(unlist(lapply(lines, function(line) line[[1]]$y)),
               c(models$net_benefit, models$treat_all[1:99]))
  expect_equal(drawn_text(plot(net_benefit(y ~ risk, rows, by = age > 30)))[3:4],
               c("Treat all: FALSE", "Treat all: TRUE"))
})

test_that("autoplot() draws them too", {
  skip_if_not_installed("ggplot2")
  paths <- function(x, ...) tail(ggplot2::ggplot_build(ggplot2::autoplot(x, ...))$data, 1)[[1]]
  benefit <- net_benefit(y ~ risk + sqrt(risk), pima_risks())
  expect_equal(paths(benefit)$y[1:198], benefit$net_benefit)
  expect_equal(nrow(unique(paths(benefit, col = "black")[c("colour", "linetype")])), 4)
  calibration <- empirical_calibration(y ~ risk, pima_risks())
  expect_equal(unique(paths(calibration)$y), as.data.frame(calibration, curve = "smooth")$observed)
})
