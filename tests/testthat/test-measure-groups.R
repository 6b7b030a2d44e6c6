test_that("each group gets the curve that it would get alone", {
  curves <- empirical_roc(case ~ spontaneous + age, infert, cluster = stratum,
                          by = list(education = education, old = age > 30))
  alone <- empirical_roc(case ~ spontaneous, infert, subset = education == "6-11yrs" & age > 30,
                         cluster = stratum)
  expect_equal(curves[["spontaneous, 6-11yrs, TRUE"]]$auc, alone$auc)
  for (f in list(as.data.frame, summary, function(x) partial_auc(x, 0.3, conf.level = 0.9))) {
    table <- suppressWarnings(f(curves))
    own <- table[table$score == "spontaneous" & table$education == "6-11yrs" & table$old, ]
    columns <- setdiff(names(f(alone)), "q.value")
    expect_equal(c(own[columns]), c(f(alone)[columns]))
    expect_equal(levels(table$education), levels(infert$education))
  }
})

test_that("one score's groups are named by their values, in tables and plots", {
  curves <- empirical_roc(am ~ mpg, mtcars, by = vs)
  expect_named(curves, c("0", "1"))
  points <- operating_point(curves)
  expect_equal(points$group, 0:1)
  expect_equal(operating_point(roc_hull(curves[2]))$group, 1)
  expect_equal(as.data.frame(empirical_pr(curves))$group[1], 0)
  expect_equal(operating_point(setNames(curves, c("a", "b")))$score, c("a", "b"))
  expect_equal(drawn_text(plot(curves, mark = points, legend = FALSE)), paste(points$threshold))
  expect_equal(drawn_text(plot(roc_band(curves))), c("0", "1"))
  expect_output(print(curves), "group +auc")
})

test_that("a group that lacks a class is left out, and dropped rows are counted once", {
  cars <- transform(mtcars, mpg = replace(mpg, 1, NA))
  expect_warning(curves <- empirical_roc(am ~ mpg, cars, by = carb, na.rm = TRUE), "\"3\".*left")
  expect_named(curves, c("1", "2", "4"))
  expect_equal(attr(as.data.frame(curves), "dropped"), 1)
  expect_output(print(curves), "missing values: 1 row")
  expect_refusal(empirical_roc(am ~ mpg, mtcars, by = am), "No group")
  expect_refusal(empirical_roc(curves, cluster = 1:3), "no rows for `cluster`")
})

test_that("a curve at a horizon has the reference area", {
  skip_if_not_installed("survival")
  at <- function(...) {
    empirical_roc(survival::Surv(time, status == 2) ~ bili, survival::pbc[1:312, ], ...)
  }
  expect_equal(partial_auc(at(horizon = c(365, 1826)), 0:1)[["1826"]], 0.875764077973)
  expect_refusal(at(horizon = c(365, 1826), by = sex), "one `horizon`")
})
