test_that("a model is drawn as the curve of its strata, and says from which rows", {
  fit <- ranker_histogram(case ~ spontaneous, infert, level = 2)
  curve <- empirical_roc(predict(fit, infert), infert$case)
  added <- drawn({
    plot(curve)
    lines(fit)
  }, "C_plotXY")
  expect_equal(added[[4]][[1]][c("x", "y")], list(x = curve$fpr, y = curve$tpr))
  skip_if_not_installed("ggplot2")
  plot <- ggplot2::autoplot(fit)
  expect_equal(plot$data$y, curve$tpr)
  expect_match(plot$scales$get_scales("colour")$labels, "training rows")
})

test_that("tidy() gives a model's strata and a cross-validation's folds", {
  skip_if_not_installed("generics")
  fit <- ranker_strata(case ~ spontaneous, infert)
  expect_s3_class(generics::tidy(fit), "data.frame", exact = TRUE)
  expect_equal(generics::tidy(fit, newdata = infert)$rate, strata_table(fit, infert)$rate)
  set.seed(1)
  folds <- ranker_cv(ranker_histogram, case ~ spontaneous, infert, folds = 2)
  expect_equal(generics::tidy(folds, conf.int = TRUE), folds$folds)
  expect_identical(generics::tidy(fit, infert, conf.int = TRUE, weights = parity),
                   generics::tidy(strata_table(fit, infert, weights = parity)))
})

test_that("bars keep all their names, take a colour, and say which groups are left out", {
  rows <- data.frame(x = 1:600, y = (1:600 %% 13) < (1:600 / 60), site = 1:600 %% 14)
  names <- paste("Risk grade", 1:12)
  grades <- ranker_strata(y ~ I(x / 601), rows, breaks = 1:11 / 12, labels = names)
  bottom <- Filter(function(call) identical(call[[3]], names), drawn(plot(grades), "C_axis"))
  expect_equal(bottom[[1]]$las, 2)
  expect_identical(drawn(plot(grades, col = "red"), "C_rect")[[1]]$col, "red")
  titles <- drawn(plot(strata_table(grades, rows, by = site)), "C_title")
  expect_match(unlist(lapply(titles, `[[`, 1)), "and 2 more groups", all = FALSE)
})
