test_that("a curve's summary is its row of rank_summary()", {
  curves <- empirical_roc(am ~ mpg + gear, mtcars)
  expect_equal(summary(curves, 0.9), rank_summary(am ~ mpg + gear, mtcars, conf.level = 0.9))
  expect_equal(summary(empirical_pr(curves$mpg)), rank_summary(am ~ mpg, mtcars))
  for (curve in list(empirical_roc(curves$gear, ties = "strict"), optimal_roc(1:9 / 10))) {
    expect_equal(unlist(summary(curve)[1:3]), c(auc = curve$auc, conf.low = NA, conf.high = NA))
  }
})

test_that("confint() gives a table's limits, at any level", {
  curve <- empirical_roc(am ~ mpg, mtcars)
  band <- roc_band(curve, fpr = 1:3 / 10)
  expect_equal(confint(band, 2)[1, ], unlist(band[2, 3:4]))
  gains <- gains_table(curve, groups = 3, conf.level = 0.9)
  expect_equal(unname(confint(gains)), cbind(gains$conf.low, gains$conf.high))
  expect_refusal(confint(gains_table(curve)), "conf.level")
  expect_equal(confint(band, level = 0.9), confint(roc_band(curve, 0.9, fpr = 1:3 / 10)))
})

test_that("the hull is concave, lies on or above the curve, and keeps only its corners", {
  for (case in awkward_samples(seed = 10, sizes = c(2, 7, 65, 300))) {
    curve <- empirical_roc(case$score, case$label)
    hull <- as.data.frame(roc_hull(curve))
    expect_equal(nrow(merge(hull, as.data.frame(curve), by = c("tp", "fp"))), nrow(hull))
    tp <- diff(hull$tp)
    fp <- diff(hull$fp)
    expect_true(all(head(tp, -1) * fp[-1] > tp[-1] * head(fp, -1)))
    expect_gte(min(height_at(hull$fpr, hull$tpr, curve$fpr) - curve$tpr), -1e-12)
  }
})

test_that("the hull's rates are the isotonic regression, and its thresholds attain its corners", {
  set.seed(1)
  score <- 1:200
  label <- runif(200) < score / 200
  hull <- roc_hull(empirical_roc(score, label, "strict"))
  expect_equal(hull$auc, empirical_auc(round(isoreg(label)$yf, 10), label))
  points <- operating_point(empirical_roc(score, label), threshold = hull$tally$score)
  expect_equal(points$tpr, hull$tpr[-1])
})

test_that("the hull does not depend on the form of the input", {
  expect_same_in_all_forms(function(curve) as.data.frame(roc_hull(curve))[c("fpr", "tpr")])
  expect_named(roc_hull(empirical_roc(am ~ mpg + drat, mtcars)), c("mpg", "drat"))
  expect_refusal(roc_hull(1:3), "`roc`")
})

test_that("a hull's intervals and tests are refused", {
  hull <- roc_hull(empirical_roc(case ~ age, infert))
  for (f in list(confint, auc_test, roc_band, w_test, function(x) roc_band(x, tpr = 0.5),
                 function(x) partial_auc(x, 0.5, conf.level = 0.9))) {
    expect_refusal(f(hull), "hull was fitted")
  }
  expect_identical(summary(hull)$conf.low, NA_real_)
  expect_silent(partial_auc(hull, 0.5))
})

test_that("only a score that clearly runs the wrong way gets the hint", {
  expect_message(hint_direction(tallies_of(am ~ mpg + wt + qsec, mtcars)),
                 "for `wt` \\(0.07\\)\\. .*`direction = \"lower\"`")
  expect_message(hint_direction(tallies_of(am ~ mpg, mtcars, direction = "lower")), "\"higher\"")
  expect_silent(hint_direction(tallies_of(am ~ mpg + qsec, mtcars)))
  expect_silent(hint_direction(tallies_of(1:3, c(1, 0, 0))))
})

test_that("each score has its own direction", {
  turned <- transform(mtcars, wt = -wt)
  for (f in list(empirical_auc, empirical_w, rank_summary, function(...) auc_test(...)$pairs,
                 function(...) rank_summary(..., by = vs))) {
    expect_equal(f(am ~ mpg + wt, mtcars, direction = c(wt = "lower")), f(am ~ mpg + wt, turned))
  }
})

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
