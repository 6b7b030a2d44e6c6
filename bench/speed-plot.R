# Drawing and describing a curve of ten million points. Plots go to a PNG of 1,200 pixels a side.

source("bench/common.R")
options(rocrank.threads = 1)

scores <- function(size) {
  label <- runif(size) < 0.3
  list(score = rnorm(size) + label, label = label)
}

to_png <- function(draw, file = tempfile(fileext = ".png")) {
  png(file, 1200, 1200, res = 200)
  on.exit(dev.off())
  draw()
  file
}

set.seed(1)
rows <- scores(1e7)
curve <- empirical_roc(rows$score, rows$label)
precision <- empirical_pr(curve)
plots <- list(
  "`plot(roc)`" = function() plot(curve),
  "With a shaded area and Youden's point" = function() plot(curve, shade_fpr = 0.1, mark = TRUE),
  "With a simultaneous band" = function() plot(curve, band = TRUE),
  "`plot(pr)`" = function() plot(precision),
  "Every point, by base graphics" = function() plot(curve$fpr, curve$tpr, type = "l")
)
seconds <- race(lapply(plots, function(draw) function() to_png(draw)), turns = 2)
report("Plots of 10,000,000 points", data.frame(Plot = names(plots), Seconds = signif(seconds, 2)))

seconds <- race(
  "`partial_auc()`" = function() partial_auc(curve, 0.1),
  "`partial_auc()` with its interval" = function() partial_auc(curve, 0.1, conf.level = 0.95),
  "`operating_point()` with intervals" = function() operating_point(curve, conf.level = 0.95),
  "`roc_band()`" = function() roc_band(curve),
  "`roc_hull()`" = function() roc_hull(curve),
  "`gains_table()`" = function() gains_table(curve),
  turns = 2
)
report("Measures of that curve", data.frame(Call = names(seconds), Seconds = signif(seconds, 2)))
