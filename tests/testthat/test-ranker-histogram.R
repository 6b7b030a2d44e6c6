unit_rows <- function(rows, width, seed) {
  set.seed(seed)
  x <- matrix(sample(c(0, 0.25, 0.5, 1, runif(rows)), rows * width, replace = TRUE), rows)
  data.frame(x, y = c(TRUE, FALSE, runif(rows - 2) < x[-(1:2), 1]))
}

cube_of <- function(data, level) {
  interval <- function(x) pmin(floor(x * 2^level), 2^level - 1)
  do.call(paste, lapply(data[names(data) != "y"], interval))
}

test_that("the unit grid without shrinkage is the paper's rule", {
  for (width in 1:3) for (level in 1:4) {
    data <- unit_rows(c(3, 40, 300)[width], width, level)
    new <- unit_rows(100, width, 9)
    fit <- ranker_histogram(y ~ ., data, level = level, grid = "unit", shrink = 0)
    shares <- tapply(data$y, cube_of(data, level), function(y) sum(y) / length(y))
    expected <- as.vector(shares[cube_of(new, level)])
    expect_identical(predict(fit, new), replace(expected, is.na(expected), 0))
    expect_identical(fit$selection$cells, 2^(level * width))
  }
})

test_that("no order of the cells has a higher AUC", {
  set.seed(1)
  cell <- sample(letters[1:4], 60, replace = TRUE)
  y <- runif(60) < 0.4
  orders <- expand.grid(rep(list(1:4), 4))
  best <- max(apply(orders, 1, function(score) auc_by_ranks(score[match(cell, letters)], y)))
  expect_equal(ranker_histogram(cell, y, shrink = 0)$auc, best)
})

test_that("the penalised criterion is the paper's", {
  data <- unit_rows(1000, 2, 1)
  data$y <- rank(data$X1 + runif(1000)) > 500
  selection <- ranker_histogram(y ~ ., data, select = "penalty", grid = "unit")$selection
  expect_identical(names(selection)[1:3], c("level", "cells", "criterion"))
  penalty <- sqrt(lgamma(2 * 4^selection$level + 1) / 2000) / 0.25
  expect_equal(round(penalty[1:2], 2), c(0.29, 0.81))
  expected <- vapply(selection$level, function(level) {
    cube <- cube_of(data, level)
    within <- mean(outer(cube[data$y], cube[!data$y], "=="))
    auc_by_ranks(ave(data$y + 0, cube), data$y) - within / 2
  }, 0)
  expect_equal(selection$criterion, expected - penalty)
})

# Scores by the definition: down the chain of halvings of one axis.
shrunk_score <- function(x, y, new, level, shrink) {
  score <- mean(y)
  inside <- rep(TRUE, length(x))
  for (j in seq_len(level)) {
    cell <- floor(x * 2^j) == floor(new * 2^j)
    if (any(cell != inside)) score <- (sum(y[cell]) + shrink * score) / (sum(cell) + shrink)
    inside <- cell
  }
  score
}

test_that("shrinkage pulls toward the parent, and the criterion is leave-one-out", {
  set.seed(2)
  x <- runif(30)^2
  y <- runif(30) < x
  new <- runif(50)
  fit <- ranker_histogram(x, y, level = 4, grid = "unit", shrink = 3)
  expect_equal(predict(fit, new), vapply(new, shrunk_score, 0, x = x, y = y, level = 4, shrink = 3))
  left_out <- vapply(1:30, function(i) shrunk_score(x[-i], y[-i], x[i], 4, 3), 0)
  expect_equal(fit$selection$criterion, 1 - mean((y - left_out)^2) / mean((y - mean(y))^2))
})

test_that("each grid cuts where it says", {
  set.seed(3)
  x <- rexp(64)
  y <- runif(64) < 0.5
  cuts <- function(...) ranker_histogram(x, y, ...)$rule$cuts[[1]]
  expect_identical(tabulate(findInterval(x, cuts(level = 3)) + 1), rep(8L, 8))
  expect_equal(cuts(level = 2, grid = "range"), min(x) + diff(range(x)) * (1:3) / 4)
  expect_identical(cuts(breaks = c(Inf, 2, 1, 1, -Inf)), c(1, 2))
  expect_refusal(cuts(grid = "unit"), "outside")
  for (case in awkward_samples(4, sizes = c(2, 7, 65))) for (grid in c("quantile", "range")) {
    fit <- ranker_histogram(case$score, case$label, level = 7, grid = grid, shrink = 0)
    if (grid == "quantile") {
      expect_equal(predict(fit, case$score), ave(case$label + 0, match(case$score, case$score)))
    }
    expect_true_rules(fit, data.frame(x = case$score))
  }
})

test_that("the level follows the smoothness, and the data", {
  data <- unit_rows(4096, 2, 1)
  expect_identical(ranker_histogram(y ~ ., data, smoothness = 1)$level, 2L)
  expect_identical(ranker_histogram(y ~ ., data, smoothness = 0.5)$level, 3L)
  data[1:2] <- runif(2 * 4096)
  for (squares in c(2, 8)) {
    data$y <- runif(4096) < 0.2 + 0.6 * ((floor(data$X1 * squares) + floor(data$X2 * squares)) %% 2)
    fit <- ranker_histogram(y ~ ., data, grid = "unit")
    expect_true((fit$level - log2(squares)) %in% 0:1)
    expect_identical(fit$level, with(fit$selection, level[which.max(criterion)]))
  }
})

test_that("among many columns it picks the few that matter", {
  set.seed(4)
  x <- matrix(runif(3000 * 40, -1, 1), ncol = 40)
  signals <- list(x[, 7] + x[, 30], 1 - 2 * (x[, 7]^2 + x[, 30]^2), sign(x[, 7] * x[, 30]))
  for (signal in signals) {
    fit <- ranker_histogram(x, runif(3000) < plogis(2 * signal))
    expect_identical(fit$rule$columns, c(7L, 30L))
    expect_setequal(ranker_importance(fit)$column[1:2], c("V7", "V30"))
  }
})

test_that("50 columns at level 4 need no more memory than the rows", {
  data <- unit_rows(2000, 50, 1)
  for (shrink in c(0, 8)) {
    fit <- ranker_histogram(y ~ ., data, level = 4, shrink = shrink)
    expect_lt(as.double(object.size(fit)), as.double(object.size(data)))
  }
  new <- unit_rows(500, 50, 2)
  expect_gt(empirical_auc(predict(fit, new), new$y), 0.7)
})

test_that("a mostly constant predictor still gives two cells", {
  x <- rep(0:1, c(90, 10))
  y <- rep(c(1, 0, 1, 0), c(9, 81, 9, 1))
  for (fit in list(ranker_histogram(x, y), ranker_histogram(x, y, level = 2), ranker_tree(x, y))) {
    expect_identical(strata_table(fit)$n, c(10, 90))
    expect_equal(empirical_auc(predict(fit, x), y), 61 / 82)
  }
})

test_that("new values, new categories and missing values follow the documented rules", {
  data <- data.frame(x = 1:8, g = rep(c("a", "b"), 4), y = c(0, 0, 1, 0, 1, 0, 1, 1))
  fit <- ranker_histogram(y ~ x, data, level = 1, shrink = 4)
  expect_identical(predict(fit, c(-Inf, -50, 50, Inf, NA)), c(3, 3, 5, 5, 4) / 8)
  local_min_count(1)
  new <- data.frame(g = c("a", "new", NA))
  expect_identical(predict_odd(ranker_histogram(y ~ g, data, shrink = 4), new), c(5, 4, 4) / 8)
  expect_identical(predict_odd(ranker_histogram(y ~ g, data, shrink = 0), new), c(0.75, 0, 0))
})

test_that("counts are rows, the scale of weights is nothing, and order and threads do not matter", {
  data <- mixed_rows(400, 1)
  n <- sample(0:3, 400, replace = TRUE)
  for (level in list(NULL, 2)) {
    scores <- function(rows, ...) predict(ranker_histogram(y ~ ., rows, level = level, ...), data)
    expect_equal(scores(data, counts = n), scores(data[rep(1:400, n), ]))
    expect_equal(scores(data, weights = n / 10), scores(data, weights = n * 1e30))
    expect_identical(scores(data[400:1, rev(names(data))]), scores(data))
  }
  large <- mixed_rows(30000, 2)
  expect_identical(ranker_histogram(y ~ ., large, threads = 2),
                   on_portable_path(ranker_histogram(y ~ ., large, threads = 1)))
})

test_that("the rules in words are true of every training row", {
  data <- mixed_rows(300, 4)
  for (shrink in list(NULL, 0)) {
    expect_true_rules(ranker_histogram(y ~ ., data, shrink = shrink), data)
    for (formula in c(y ~ gappy + group, y ~ far + grade + flag, y ~ day + group + flag)) {
      fit <- ranker_histogram(formula, data, level = 2, shrink = shrink)
      expect_true_rules(fit, data)
      expect_true_rules(ranker_strata(fit, data, k = 3), data)
    }
  }
})

test_that("degenerate data fit, print and draw", {
  constant <- ranker_histogram(data.frame(a = rep(1, 6), b = NA), rep(0:1, 3))
  expect_identical(predict(constant, data.frame(a = 5, b = TRUE)), 0.5)
  expect_output(print(constant), "all rows")
  expect_refusal(plot(constant), "one cell")
  data <- mixed_rows(200, 5)
  names(data)[1] <- "IL 6"
  expect_output(print(ranker_histogram(y ~ `IL 6`, data, level = 5)), "IL 6 <")
  for (formula in c(y ~ ., y ~ far, y ~ gappy + group, y ~ day + flag, y ~ grade)) {
    fit <- ranker_histogram(formula, data, level = 2)
    expect_draws(fit, main = "Cells")
    expect_identical(summary(fit), strata_table(fit))
  }
})

test_that("bad arguments and damaged models are refused", {
  data <- mixed_rows(100, 6)
  fit_with <- function(...) ranker_histogram(y ~ ., data, ...)
  bad <- list(level = 0, level = 17, level = 1.5, level = NA, select = "aic", smoothness = 0,
              smoothness = 2, grid = 1, shrink = -1, shrink = Inf, pick = NA, breaks = "a",
              breaks = list(), breaks = list(group = 1), breaks = list(x = NA),
              breaks = list(day = 1), breaks = list(x = 1, x = 2), breaks = mean, levle = 2)
  for (k in seq_along(bad)) expect_refusal(do.call(fit_with, bad[k]), names(bad)[k])
  expect_refusal(fit_with(level = 1, smoothness = 1), "not both")
  fit <- fit_with(level = 2)
  expect_damage_refused(fit, data)
  fit$settings$pick <- NULL
  expect_refusal(ranker_strata(fit, data), "damaged")
})

test_that("on a small table the picked grid ranks about as well as the best column", {
  skip_if_not_installed("MASS")
  fit <- ranker_histogram(type ~ ., MASS::Pima.tr)
  expect_gt(empirical_auc(predict(fit, MASS::Pima.te), MASS::Pima.te$type),
            empirical_auc(type ~ glu, MASS::Pima.te) - 0.02)
})
