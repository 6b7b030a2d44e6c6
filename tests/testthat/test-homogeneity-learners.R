mean_difference <- function(x, label) {
  direction <- colMeans(x[label, ]) - colMeans(x[!label, ])
  function(new) new %*% direction
}

test_that("the histogram rule is learned again under each permutation", {
  set.seed(1)
  pool <- pool_of_two(normal_rows(30, 2), normal_rows(34, 2))
  design <- new_design(pool, 10, bundle = FALSE)
  cell <- grid_cells(code_pool(pool), 1:2, 2)
  quarters <- do.call(paste, lapply(pool$x, function(column) ceiling(rank(column) / 16)))
  expect_identical(cell, match(quarters, unique(quarters)))
  phi <- phi_local(0.6)
  labels <- all_permutations(design)[design$unit, ]
  shares <- apply(labels, 2, function(label) ave(as.double(label), cell))
  by_hand <- vapply(1:11, function(b) empirical_w(shares[, b], labels[, b], phi, scale = "sum"), 0)
  request <- list(design = design, cumulative = cumulative_scores(phi, 64))
  sums <- .Call(C_design_rank_sums, c(request, list(cell = cell, cells = max(cell))))
  expect_equal(sums + 30 * mean(phi$f(1:64 / 65)), by_hand)
  expect_equal(.Call(C_design_rank_sums, c(request, list(scores = shares))), sums)
})

test_that("the histogram test holds its level", {
  set.seed(2)
  expect_level({
    pool <- pool_of_two(round(normal_rows(15, 2)), round(normal_rows(25, 2)))
    histogram_test(pool, code_pool(pool), list(B = 19))$p.value
  })
})

test_that("every learner finds a plain difference in a mixed table", {
  set.seed(3)
  x <- transform(mixed_table(120), money = money * 6)
  y <- mixed_table(120)
  for (ranker in list("histogram", "tree", "linear", "boost", ranker_histogram)) {
    test <- homogeneity_test(x, y, ranker, B = 99)
    expect_equal(test$p.value, 0.01)
    expect_gt(test$estimate, 0.7)
  }
})

test_that("a learner that overfits keeps the level, split or fitted again", {
  set.seed(4)
  ranker <- check_test_ranker(mean_difference)
  expect_level({
    pool <- pool_of_two(normal_rows(10, 12), normal_rows(14, 12))
    learn <- learning_half(pool)
    fit <- half_fit(pool, NULL, ranker, learn)
    settings <- list(B = 9, ranker = ranker)
    c(split_test(pool, fit, learn, settings)$p.value,
      refitting_test(pool, fit, learn, settings)$p.value)
  })
})

test_that("a function is fitted once on a split, and again for each permutation", {
  set.seed(5)
  for (method in c("split", "permutation")) {
    fits <- 0
    counting <- function(x, label) {
      fits <<- fits + 1
      mean_difference(x, label)
    }
    test <- homogeneity_test(normal_rows(30, 2) + 2, normal_rows(30, 2), counting, method = method,
                             B = 19)
    expect_equal(test$p.value, 0.05)
    expect_equal(fits, if (method == "split") 1 else 20)
  }
})

test_that("a faulty function is named", {
  run <- function(ranker) homogeneity_test(1:6, 3:9, ranker)
  expect_refusal(run(function(x, label) stop("no luck")), "`ranker` failed: no luck")
  expect_refusal(run(function(x, label) 1), "must be a function of new rows")
  expect_refusal(run(function(x, label) function(new) 1), "each of 13 rows")
  expect_refusal(run(function(x, label) function(new) new * NA), "missing")
  expect_refusal(homogeneity_test(1, 1:9, method = "split"), "at least 2 rows")
})
