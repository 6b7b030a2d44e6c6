test_that("a subject or a small block lies in one fold, and the samples are dealt evenly", {
  set.seed(1)
  pool <- pool_of_two(1:40, 1:40, rep(1:20, each = 4))
  learn <- learning_half(pool)
  expect_length(intersect(pool$subject[learn], pool$subject[!learn]), 0)
  expect_identical(subject_counts(pool$first[!learn], pool$subject[!learn]), c(5L, 5L))
  block <- rep(c(1:10, rep(11, 20)), 2)
  fold <- fold_design(pool_of_two(1:30, 1:30, block = block), 5L, 3)$fold
  expect_identical(fold[1:10, ], fold[31:40, ])
  expect_equal(c(apply(fold[11:30, ], 2, tabulate)), rep(4, 15))
})

test_that("a fold's contrasts and scores are those of its training rows, with their weights", {
  set.seed(2)
  pool <- pool_of_two(normal_rows(30, 3), normal_rows(30, 3), weights = runif(60, 1, 3))
  space <- table_spaces(code_pool(pool), 1L)$scores
  source <- new_source("linear", run_plan(0, 0, 3), list(spread_over("all")), space = space)
  design <- fold_design(pool, 3L, 2)
  x <- space_points(space)
  x <- sweep(x, 2, colSums(x * pool$weights) / 60)
  x <- sweep(x, 2, apply(x * pool$weights, 2, sd) * sqrt(15), "/")
  model <- design$fold + 3L * (col(design$fold) - 1L)
  z <- vapply(1:6, function(f) {
    colSums((x * pool$weights * (pool$first - 0.5))[rowSums(model == f) == 0, ]) * sqrt(1.5)
  }, numeric(3))
  found <- weigh_sources(source, "all", design, 1L)$rankers
  expect_equal(c(tail(found, 6)), colSums(z^2), tolerance = 5e-3)
  expect_equal(ranker_scores(source, "all", design, 1L, rep(1, 6), model),
               (x %*% z)[cbind(1:60, c(model))], tolerance = 5e-3)
})

test_that("balanced ranks are the mean of the two samples' mid-ranks in a cell", {
  set.seed(3)
  score <- c(Inf, -Inf, rpois(58, 2))
  first <- runif(60) < 0.4
  cell <- c(sample(3, 59, TRUE), 4)
  weights <- rexp(60)
  below <- function(i, rows) {
    weighted.mean((score[rows] < score[i]) + (score[rows] == score[i]) / 2, weights[rows])
  }
  slow <- vapply(1:60, function(i) {
    (below(i, first & cell == cell[i]) + below(i, !first & cell == cell[i])) / 2
  }, 0)
  expect_equal(balanced_ranks(score, first, cell, weights), slow)
})

test_that("rankers with overwhelming evidence share the score, and faint ones count as they are", {
  shares <- tempered_shares(exp(rbind(c(100, 90, 0), c(3, 2, 0))))
  expect_equal(log(shares), rbind(c(0, -0.5, -5), c(0, -1, -3)))
})
