test_that("the optimism is that of all the halves of the rows", {
  label <- c(1, 1, 0, 1, 0, 1, 1, 0, 0, 0) == 1
  weights <- c(1, 2, 1, 1, 3, 1, 2, 1, 1, 2)
  tally <- tally_scores(10:1, label, weights)
  rates <- tally_rates(tally)
  signs <- as.matrix(expand.grid(rep(list(c(-1, 1)), 10)))
  each <- apply(signs, 1, function(sign) {
    excess <- function(class, rate) {
      passed <- c(0, cumsum(sign * weights * class))
      (passed - rate * passed[11]) / sum(weights[class])
    }
    tpr <- excess(label, rates$tpr)
    fpr <- excess(!label, rates$fpr)
    cut <- which.max(round(rates$tpr + tpr - rates$fpr - fpr, 9))
    c(tpr[cut], fpr[cut], cut - 1)
  })
  found <- .Call(C_choice_optimism, c(class_parts(tally), list(
    tally = tally, reward = 0.5, penalty = 0.5, chosen = 7, replicates = 4e4
  )))
  expect_lt(max(abs(c(found$tpr, found$fpr) - rowMeans(each)[1:2])), 0.004)
  expect_lt(max(abs(tabulate(found$cuts + 1, 11) / 4e4 - tabulate(each[3, ] + 1, 11) / 1024)), 0.01)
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
