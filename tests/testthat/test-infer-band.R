test_that("with negatives beyond counting, the limits are nearly the binomial mid-p ones", {
  for (events in c(5, 12, 20, 24, 25)) {
    curve <- empirical_roc(as_rank_tally(3:1, c(events, 0, 25 - events), c(0, 1e14, 0)))
    band <- roc_band(curve, simultaneous = FALSE, fpr = 0.5)
    below <- function(rate) pbinom(events, 25, rate) - dbinom(events, 25, rate) / 2
    expect_lt(abs(1 - below(band$conf.low) - 0.025), 0.006)
    if (events <= 20) expect_lt(abs(below(band$conf.high) - 0.025), 0.006)
  }
})

test_that("a band rises, holds the curve, and stays in the square", {
  for (case in awkward_samples(seed = 8, sizes = c(2, 30, 300))) {
    ties <- sample(c("half", "strict"), 1)
    curve <- empirical_roc(case$score, case$label, ties,
                           weights = 10^runif(length(case$score), -9, 0))
    wide <- roc_band(curve, fpr = 0:50 / 50)
    narrow <- roc_band(curve, 0.8, simultaneous = FALSE, fpr = 0:50 / 50)
    steps <- diff(rbind(0, wide$conf.low, narrow$conf.low, wide$tpr, narrow$conf.high,
                        wide$conf.high, 1))
    expect_gte(min(steps, diff(wide$conf.low), diff(wide$conf.high)), -1e-9)
  }
})

test_that("on many rows the pointwise band has the delta method's width", {
  scores <- qnorm(ppoints(2e4))
  curve <- empirical_roc(c(scores + 1, scores, scores), rep(1:0, c(2e4, 4e4)))
  fpr <- c(0.05, 0.3, 0.7)
  band <- roc_band(curve, simultaneous = FALSE, fpr = fpr)
  tpr <- pnorm(1 + qnorm(fpr))
  slope <- dnorm(1 + qnorm(fpr)) / dnorm(qnorm(fpr))
  error <- sqrt(tpr * (1 - tpr) / 2e4 + slope^2 * fpr * (1 - fpr) / 4e4)
  expect_equal((band$conf.high - band$conf.low) / (2 * error), rep(qnorm(0.975), 3),
               tolerance = 0.01)
})

test_that("limits at a sensitivity are those of the curve with the classes swapped", {
  swapped <- roc_band(empirical_roc(am ~ mpg, mtcars, positive = 0, direction = "lower"), fpr = 0.2)
  band <- roc_band(empirical_roc(am ~ mpg, mtcars), tpr = 0.8)
  expect_equal(unlist(band), c(tpr = 0.8, fpr = 1 - swapped$tpr, conf.low = 1 - swapped$conf.high,
                               conf.high = 1 - swapped$conf.low))
})

test_that("bands cover the true curve", {
  set.seed(9)
  fpr <- 1:99 / 100
  truth <- pnorm(1 + qnorm(fpr))
  covered <- replicate(200, {
    rows <- binormal_sample(40, auc = pnorm(1 / sqrt(2)))
    curve <- empirical_roc(rows$score, rows$label)
    holds <- function(band) band$conf.low <= truth & truth <= band$conf.high
    pointwise <- holds(roc_band(curve, 0.8, FALSE, fpr))
    c(mean(pointwise[10:70]), all(pointwise), all(holds(roc_band(curve, 0.8, TRUE, fpr))))
  })
  expect_lt(abs(mean(covered[1, ]) - 0.81), 0.05)
  expect_lt(mean(covered[2, ]), 0.5)
  expect_gt(mean(covered[3, ]), 0.8)
})

test_that("the critical value of a staircase is that of the largest standardised gap", {
  set.seed(1)
  rows <- 1:399
  largest <- replicate(2000, {
    steps <- rnorm(400)
    max(abs(cumsum(steps - mean(steps))[rows]) / sqrt(rows * (400 - rows) / 400))
  })
  curve <- empirical_roc(1:400, rep(0:1, 200))
  critical <- simultaneous_quantile(curve$tally, curve, 0:400, TRUE, 0.95)
  expect_lt(abs(mean(largest > critical) - 0.045), 0.015)
})

test_that("bands do not depend on the form of the input", {
  expect_same_in_all_forms(function(curve) roc_band(curve, fpr = 1:9 / 10))
})

test_that("extreme levels and counts give finite bands, and bad arguments are refused", {
  huge <- as_rank_tally(1:3, c(1, 2e15, 1e15), c(2e15, 1e15, 1))
  for (level in c(1e-9, 0.5, 1 - 1e-15)) {
    band <- roc_band(huge, level)
    expect_true(all(band$conf.low <= band$tpr & band$tpr <= band$conf.high))
    expect_lt(median(band$conf.high - band$conf.low), 1e-5)
  }
  expect_refusal(roc_band(huge, 1), "conf.level")
  expect_refusal(roc_band(huge, simultaneous = NA), "simultaneous")
  expect_refusal(roc_band(huge, fpr = 2), "fpr")
  expect_refusal(roc_band(huge, fpr = 0.1, tpr = 0.1), "only one")
})

test_that("around a staircase, the band and the area's interval hold the true staircase", {
  set.seed(10)
  shares <- list(c(1, 2, 3, 4), c(4, 3, 2, 1))
  true_curve <- empirical_roc(as_rank_tally(1:4, shares[[1]], shares[[2]]), ties = "strict")
  fpr <- 0:100 / 100
  truth <- height_at(true_curve$fpr, true_curve$tpr, fpr, staircase = TRUE)
  covered <- replicate(200, {
    counts <- lapply(shares, function(share) c(rmultinom(1, 200, share)))
    curve <- empirical_roc(as_rank_tally(1:4, counts[[1]], counts[[2]]), ties = "strict")
    band <- roc_band(curve, fpr = fpr)
    area <- partial_auc(curve, 0.5, conf.level = 0.95) - partial_auc(true_curve, 0.5)
    c(all(band$conf.low <= truth & truth <= band$conf.high), area$conf.low * area$conf.high <= 0)
  })
  expect_gt(min(rowMeans(covered)), 0.92)
})

test_that("the scale of one class's weights changes no band and no partial area", {
  set.seed(2)
  d <- draw_sample(study_design(30, weights = runif))
  for (cluster in list(NULL, rep(1:20, 3))) {
    limits <- function(scales) {
      curve <- empirical_roc(d$score, d$label, weights = d$weights * scales[2 - d$label],
                             cluster = cluster)
      list(roc_band(curve, fpr = 0.3), roc_band(curve, tpr = 0.7),
           partial_auc(curve, 0.3, conf.level = 0.9))
    }
    for (scales in list(c(1e-100, 1), c(1, 1e-100))) {
      expect_equal(limits(scales), limits(c(1, 1)))
    }
  }
  faint <- empirical_roc(d$score, d$label, weights = ifelse(d$label, 1e-200, 1))
  expect_refusal(partial_auc(faint, 0.3, conf.level = 0.9), "Rescale")
  expect_refusal(operating_point(faint, conf.level = 0.9), "Rescale")
})
