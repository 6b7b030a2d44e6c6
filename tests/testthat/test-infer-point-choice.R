test_that("each replicate chooses the cut that a search of its rows would", {
  label <- c(1, 1, 0, 1, 0, 0, 1, 0) == 1
  weights <- c(1, 2, 1, 1, 3, 1, 2, 1)
  draws <- as.matrix(expand.grid(rep(list(1:4), 4)))
  rates <- function(class) {
    copies <- t(apply(draws, 1, function(rows) tabulate(which(class)[rows], 8)))
    t(apply(copies, 1, function(copies) cumsum(c(0, copies * weights)) / sum(copies * weights)))
  }
  tpr <- rates(label)[rep(1:256, 256), ]
  fpr <- rates(!label)[rep(1:256, each = 256), ]
  best <- cbind(seq_len(nrow(tpr)), max.col(round(tpr - 2 * fpr, 9), "first"))
  moves <- draw_replicates(list(tally_scores(8:1, label, weights)), list(slope = 2, cut = 4), 4e4,
                           1:2)
  expect_lt(max(abs(rowMeans(moves[2:3, ]) -
                      c(mean(tpr[best] - tpr[, 5]), mean(fpr[best] - fpr[, 5])))), 0.005)
  expect_lt(max(abs(tabulate(moves[1, ] + 5, 9) / 4e4 - tabulate(best[, 2], 9) / nrow(tpr))), 0.01)
})

test_that("the corrected rates of Youden's point are those of new rows", {
  set.seed(1)
  errors <- replicate(150, {
    point <- operating_point(empirical_roc(rnorm(120) + 0:1, rep(0:1, 60)), conf.level = 0.95)
    truth <- pnorm(1 - point$threshold) - pnorm(-point$threshold)
    with(point, c(tpr - fpr, tpr.corrected - fpr.corrected) - truth)
  })
  expect_gt(mean(errors[1, ]), 0.06)
  expect_lt(abs(mean(errors[2, ])), 0.03)
})

test_that("the choice draws no random numbers, and repeated rows count once in a cluster", {
  set.seed(2)
  score <- rnorm(3000) + 0:1
  label <- rep(0:1, 1500)
  optimism <- function(rows, ...) {
    point <- operating_point(empirical_roc(score[rows], label[rows], ...), conf.level = 0.95)
    with(point, tpr - fpr - tpr.corrected + fpr.corrected)
  }
  seed <- .Random.seed
  alone <- optimism(1:3000)
  expect_identical(.Random.seed, seed)
  expect_identical(optimism(3000:1), alone)
  expect_equal(optimism(rep(1:3000, 8), cluster = rep(1:3000, 8)) / alone, 1, tolerance = 0.2)
  expect_lt(optimism(rep(1:3000, 8)) / alone, 0.5)
})

test_that("a threshold's limits hold it, in its own type and either direction", {
  limits <- function(score, ..., rule = list()) {
    curve <- empirical_roc(score, mtcars$am, ...)
    point <- do.call(operating_point, c(list(curve, conf.level = 0.8), rule))
    c(point$threshold.low, point$threshold, point$threshold.high)
  }
  for (rule in list(list(), list(cost = 2), list(fpr = 0.3), list(tpr = 0.6))) {
    rising <- limits(mtcars$mpg, rule = rule)
    expect_true(!is.unsorted(rising) && rising[1] < rising[3])
    expect_equal(limits(-mtcars$mpg, direction = "lower", rule = rule), -rev(rising))
    expect_equal(limits(.Date(mtcars$mpg), rule = rule), .Date(rising))
  }
  few <- operating_point(empirical_roc(1:8, 1:8 > 4), conf.level = 0.9)
  expect_true(is.na(few$threshold.low) && is.na(few$threshold.high))
})

test_that("the halves of clusters depend on neither the rows' order nor the clusters' names", {
  set.seed(1)
  rows <- data.frame(y = rep(0:1, 40), id = sample(12, 80, replace = TRUE))
  rows$score <- round(rnorm(80) + rows$y)
  point <- function(rows) {
    operating_point(empirical_roc(y ~ score, rows, cluster = id), conf.level = 0.95)
  }
  expect_equal(point(transform(rows[80:1, ], id = letters[13 - id])), point(rows))
})
