two_markers <- function(n = 60, m = 90) {
  set.seed(3)
  draw_sample(study_design(n, m, gain = 0.1))
}

test_that("the estimate at a fixed rate is the curve's height there", {
  for (case in samples_with_spread(seed = 2)) {
    curve <- empirical_roc(case$score, case$label)
    estimate <- function(...) unname(point_test(case$score, case$label, ...)$estimate)
    expect_equal(estimate(fpr = 0.23), roc_band(curve, fpr = 0.23)$tpr)
    expect_equal(estimate(specificity = 0.77), estimate(fpr = 0.23))
    expect_equal(estimate(tpr = 0.77), 1 - roc_band(curve, tpr = 0.77)$fpr)
  }
})

test_that("on many rows the variance is Greenhouse and Mantel's", {
  scores <- qnorm(ppoints(2e4))
  test <- point_test(c(scores + 1, scores, scores), rep(1:0, c(2e4, 4e4)), fpr = 0.1)
  tpr <- pnorm(1 + qnorm(0.1))
  slope <- dnorm(1 + qnorm(0.1)) / dnorm(qnorm(0.1))
  expect_equal(test$stderr / sqrt(tpr * (1 - tpr) / 2e4 + slope^2 * 0.09 / 4e4), 1,
               tolerance = 0.01)
  expect_equal(test$null.value, c(sensitivity = 0.1))
})

test_that("inside a long tie the variance is the delta method's on the counts", {
  counts <- list(c(500, 300, 200), c(100, 400, 1500))
  height <- function(p, q) p[1] + p[2] * (0.15 - q[1]) / q[2]
  shares <- lapply(counts, proportions)
  part <- function(class) {
    slopes <- vapply(1:3, function(k) {
      moved <- shares
      moved[[class]][k] <- moved[[class]][k] + 1e-7
      (do.call(height, moved) - do.call(height, shares)) / 1e-7
    }, 0)
    var(rep(slopes, counts[[class]])) / sum(counts[[class]])
  }
  test <- point_test(as_rank_tally(3:1, counts[[1]], counts[[2]]), fpr = 0.15)
  expect_equal(test$stderr^2 / (part(1) + part(2)), 1, tolerance = 1e-5)
})

test_that("a specificity at a sensitivity is a sensitivity with the classes swapped", {
  d <- two_markers()
  cluster <- rep_len(1:40, 150)
  expect_equal(point_test(d$scores, d$label, tpr = 0.8, cluster = cluster)$pairs,
               point_test(-d$scores, !d$label, specificity = 0.8, cluster = cluster)$pairs)
})

test_that("at thresholds, the rates are compared on the rows where the rules disagree", {
  d <- two_markers(200, 300)
  test <- point_test(d$scores, d$label, threshold = c(x2 = 0.2, x1 = 0.7))
  gap <- (d$scores[, 1] >= 0.7) - (d$scores[, 2] >= 0.2)
  gaps <- list(gap[d$label], -gap[!d$label])
  z <- vapply(gaps, function(gap) sum(gap) / sqrt(sum(gap^2)), 0)
  expect_equal(test$pairs$difference, vapply(gaps, mean, 0))
  expect_equal(test$pairs$statistic, z)
  expect_identical(test$pairs$rate, c("sensitivity", "specificity"))
  expect_equal(test$p.value, min(p.adjust(2 * pnorm(-abs(z)), "holm")))
  one <- point_test(d$scores, d$label, threshold = c(0.7, 0.2), rate = "specificity")
  expect_equal(one$conf.int[1:2], unname(confint(test)[2, ]))
  expect_output(print(test), "sensitivity and specificity at the")
  expect_identical(nrow(summary(test)$estimates), 4L)
  expect_length(drawn(plot(test, "pairs"), "C_segments"), 1)
})

test_that("each score takes a threshold of its own type and direction", {
  rows <- data.frame(y = mtcars$am, gear = ordered(mtcars$gear), wt = mtcars$wt)
  test <- point_test(y ~ gear + wt, rows, threshold = list("5", 3), rate = "sensitivity",
                     direction = c("higher", "lower"))
  expect_equal(test$estimate, with(rows[rows$y == 1, ], c(gear = mean(gear == 5),
                                                          wt = mean(wt <= 3))))
})

test_that("the p-value passes the level where the interval leaves the null", {
  d <- two_markers()
  for (arguments in list(list(d$score, fpr = 0.2), list(d$scores, tpr = 0.7),
                         list(d$score, fpr = 0.2, by = d$by),
                         list(d$score, threshold = 0, rate = "specificity", null = 0.5))) {
    test <- function(...) {
      do.call(point_test, modifyList(c(arguments, label = list(d$label)), list(...)))
    }
    for (limit in test()$conf.int) expect_equal(test(null = limit)$p.value, 0.05, tolerance = 1e-4)
  }
})

test_that("curves, counts and scaled weights give what their rows do", {
  expect_same_in_all_forms(function(curve) test_numbers(point_test(curve, fpr = 0.25)))
  d <- two_markers()
  curves <- empirical_roc(d$score, d$label, by = d$by)
  expect_equal(point_test(unclass(curves), threshold = 0.5, by = 1:2)$pairs,
               point_test(d$score, d$label, threshold = 0.5, by = d$by)$pairs)
  weighted <- function(scale) {
    point_test(d$scores, d$label, fpr = 0.2, weights = ifelse(d$label, 1, scale) * 1:150)$pairs
  }
  expect_equal(weighted(1e-100), weighted(1))
})

test_that("scores that rank alike do not differ, and a group without a class is NA", {
  d <- two_markers()
  expect_identical(point_test(cbind(d$score, exp(d$score)), d$label, fpr = 0.1)$p.value, 1)
  by <- replace(as.integer(d$by), 1:5, 3)
  expect_warning(test <- point_test(d$score, d$label, threshold = 0, by = by), "one class only")
  expect_identical(is.na(test$estimates$estimate), 1:6 == 6)
})

test_that("a request that is unclear is refused", {
  d <- two_markers()
  expect_refusal(point_test(d$scores, d$label), "Say where")
  expect_refusal(point_test(d$scores, d$label, fpr = 0.1, tpr = 0.9), "only one")
  expect_refusal(point_test(d$scores, d$label, fpr = 0), "fpr")
  expect_refusal(point_test(d$scores, d$label, fpr = 0.1, rate = "specificity"), "goes with")
  expect_refusal(point_test(d$scores, d$label, threshold = 1:3), "one for each score")
  expect_refusal(point_test(d$scores, d$label, threshold = c(a = 1, b = 2)), "names")
  expect_refusal(point_test(d$scores, d$label, threshold = "a"), "numbers")
  expect_refusal(point_test(d$score, d$label, threshold = 1), "operating_point")
})

test_that("binary tests are compared in all four rates, and non-inferiority must hold for each", {
  d <- two_markers()
  tests <- d$scores > 0.5
  all <- point_test(tests, d$label, rate = "all", null = -0.1, alternative = "greater")
  point <- operating_point(empirical_roc(tests, d$label), conf.level = 0.95)
  expect_equal(all$estimates$conf.low,
               unlist(point[paste0(c("tpr", "specificity", "ppv", "npv"), ".low")],
                      use.names = FALSE))
  expect_equal(all$p.value, max(all$pairs$p.value))
  expect_equal(all$pairs$p.value < 0.05, all$pairs$conf.low > -0.1)
  same <- point_test(cbind(1:60 <= 27, 1:60 <= 27), 1:60 <= 30, rate = "sensitivity", null = -0.1,
                     alternative = "greater")
  expect_equal(same$p.value, pnorm(-sqrt(30 * 0.1 / 0.9)))
})
