test_that("a subject or a small block lies in one fold, and the samples are dealt evenly", {
  set.seed(1)
  pool <- pool_of_two(1:40, 1:40, rep(1:20, each = 4))
  learn <- learning_half(pool)
  expect_length(intersect(pool$subject[learn], pool$subject[!learn]), 0)
  expect_identical(subject_counts(pool$first[!learn], pool$subject[!learn]), c(5L, 5L))
  block <- rep(c(1:10, rep(11, 20)), 2)
  fold <- deal_folds(pool_of_two(1:30, 1:30, block = block), 5L, 3)
  expect_identical(fold[1:10, ], fold[31:40, ])
  expect_equal(c(apply(fold[11:30, ], 2, tabulate)), rep(4, 15))
})

test_that("a fold's contrasts and scores are those of its training rows, with their weights", {
  set.seed(2)
  pool <- pool_of_two(normal_rows(30, 3), normal_rows(30, 3), weights = runif(60, 1, 3))
  views <- pool_views(code_pool(pool), NULL, 1L)
  views$scores$radii <- NULL
  plan <- plan_of(new_source("linear", "scores", run_plan(0, 0, 3), spread_over("direction")),
                  views)
  design <- with_unit_folds(new_design(pool, 20))
  x <- space_points(views$scores)
  x <- sweep(x, 2, colSums(x * pool$weights) / 60)
  x <- sweep(x, 2, apply(x * pool$weights, 2, sd) * sqrt(15), "/")
  fold <- row_folds(design, TRUE)
  fold <- fold + 5L * (col(fold) - 1L)
  z <- vapply(1:15, function(f) {
    colSums((x * pool$weights * (pool$first - 0.5))[rowSums(fold == f) == 0, ]) * sqrt(1.25)
  }, numeric(3))
  found <- weigh_sources(plan, design, 1L)
  expect_equal(c(tail(found$rankers, 15)), colSums(z^2), tolerance = 5e-3)
  model <- replace(family_model(plan, found), "shares", list(rep(1, 16)))
  expect_equal(c(family_scores(model, views, 1L, fold + 1L)), (x %*% z)[cbind(1:60, c(fold))],
               tolerance = 5e-3)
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
