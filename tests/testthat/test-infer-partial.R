# Clips each segment of the curve to the region, and adds the trapezoids.
area_by_segments <- function(x, y, range, staircase) {
  sum(vapply(which(diff(x) > 0), function(k) {
    ends <- pmin(pmax(x[k + 0:1], range[1]), range[2])
    rise <- if (staircase) 0 else (y[k + 1] - y[k]) / (x[k + 1] - x[k])
    diff(ends) * (y[k] + rise * (mean(ends) - x[k]))
  }, 0))
}

test_that("partial areas have the published values", {
  curve <- asah_roc("s100b")
  expect_equal(partial_auc(curve, fpr = c(0, 0.1)), 0.0327574525745, tolerance = 1e-10)
  expect_equal(partial_auc(curve, fpr = 1 - 0.9, standardize = TRUE), 0.646091855655,
               tolerance = 1e-10)
})

test_that("a partial area is that of the clipped segments, under both tie rules", {
  for (case in awkward_samples(seed = 1, sizes = c(2, 7, 65))) {
    for (ties in c("half", "strict")) {
      curve <- empirical_roc(case$score, case$label, ties, weights = runif(length(case$score)))
      range <- sort(runif(2))
      strict <- ties == "strict"
      expect_equal(
        c(partial_auc(curve, fpr = range), partial_auc(curve, tpr = range),
          partial_auc(curve, 0:1)),
        c(area_by_segments(curve$fpr, curve$tpr, range, strict),
          area_by_segments(rev(1 - curve$tpr), rev(1 - curve$fpr), rev(1 - range), strict),
          curve$auc)
      )
    }
  }
})

test_that("partial areas agree with pROC", {
  skip_if_not_installed("pROC")
  set.seed(2)
  for (digits in c(0, 1, 5)) {
    rows <- binormal_sample(40, 60, auc = 0.85, digits = digits)
    ours <- empirical_roc(rows$score, rows$label)
    theirs <- pROC::roc(rows$label, rows$score, direction = "<", quiet = TRUE)
    for (correct in c(FALSE, TRUE)) {
      area <- function(range, focus) {
        c(pROC::auc(theirs, partial.auc = range, partial.auc.focus = focus,
                    partial.auc.correct = correct))
      }
      expect_equal(partial_auc(ours, fpr = c(0.07, 0.3), standardize = correct),
                   area(c(0.93, 0.7), "sp"))
      expect_equal(partial_auc(ours, tpr = 0.83, standardize = correct), area(c(1, 0.83), "se"))
    }
  }
})

test_that("areas and intervals do not depend on the form of the input", {
  expect_same_in_all_forms(function(curve) partial_auc(curve, tpr = 0.7, conf.level = 0.9))
})

test_that("several curves give one area each, and report dropped rows", {
  cars <- transform(mtcars, drat = replace(drat, 1, NA))
  curves <- empirical_roc(am ~ mpg + drat, cars, na.rm = TRUE)
  areas <- partial_auc(curves, 0.2)
  expect_equal(areas[["mpg"]], partial_auc(curves$mpg$tally, 0.2))
  expect_equal(attr(areas, "dropped"), c(mpg = 0, drat = 1))
  expect_named(partial_auc(curves, 0.2, conf.level = 0.9),
               c("estimate", "conf.low", "conf.high", "score"))
})

test_that("intervals hold the estimate, stay in range, and are never a point", {
  for (case in awkward_samples(seed = 3, sizes = c(30, 64))) {
    if (min(table(case$label)) < 2) next
    area <- partial_auc(empirical_roc(case$score, case$label), c(0.1, 0.3), conf.level = 0.95)
    expect_false(is.unsorted(c(0, area$conf.low, area$estimate, area$conf.high, 0.2)))
    expect_gt(area$conf.high, area$conf.low)
  }
  perfect <- partial_auc(empirical_roc(1:20, 1:20 > 10), 0.2, standardize = TRUE, conf.level = 0.95)
  expect_equal(c(perfect$estimate, perfect$conf.high), c(1, 1))
  expect_lt(perfect$conf.low, 0.9)
  expect_warning(lone <- partial_auc(empirical_roc(c(3, 1, 2, 4), c(1, 0, 0, 0)), 0.5,
                                     conf.level = 0.9),
                 class = "rocrank_warning")
  expect_true(is.na(lone$conf.low))
})

test_that("over the whole curve and many rows, the interval is DeLong's", {
  tally <- as_rank_tally(1:5, 1e5 * c(3, 2, 2, 11, 33), 1e5 * c(33, 6, 6, 11, 2))
  area <- partial_auc(tally, 0:1, conf.level = 0.95)
  expect_equal((area$conf.high - area$conf.low) / diff(unname(tally_auc_interval(tally)[2:3])), 1,
               tolerance = 1e-3)
})

test_that("the interval covers the true area", {
  set.seed(4)
  truth <- integrate(function(x) pnorm(1 + qnorm(x)), 0.1, 0.4)$value
  covered <- replicate(400, {
    rows <- binormal_sample(50, auc = pnorm(1 / sqrt(2)))
    area <- partial_auc(empirical_roc(rows$score, rows$label), c(0.1, 0.4), conf.level = 0.9)
    area$conf.low <= truth && truth <= area$conf.high
  })
  expect_lt(abs(mean(covered) - 0.915), 0.045)
})

test_that("a bad region is refused", {
  curve <- empirical_roc(am ~ mpg, mtcars)
  expect_refusal(partial_auc(curve), "`fpr` or `tpr`")
  expect_refusal(partial_auc(curve, 0.1, 0.9), "only one")
  for (bad in list(c(0.2, 0.1), 0, c(0, 10), NA, "a", numeric(), 1:3 / 4, list(0, 1))) {
    expect_refusal(partial_auc(curve, bad), "`fpr`")
  }
  expect_refusal(partial_auc(curve, 0.1, conf.level = 95), "conf.level")
  expect_refusal(partial_auc(curve, 0.1, standardise = TRUE), "standardise")
  expect_refusal(partial_auc(mtcars$mpg, 0.1), "`roc`")
  expect_refusal(partial_auc(), "`roc`")
})
