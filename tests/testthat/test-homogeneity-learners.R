mean_difference <- function(x, label) {
  direction <- colMeans(x[label, ]) - colMeans(x[!label, ])
  function(new) new %*% direction
}

test_that("every learner finds a plain difference in a mixed table", {
  set.seed(3)
  x <- transform(mixed_table(120), money = money * 6)
  y <- mixed_table(120)
  for (ranker in list("histogram", "tree", "linear", "boost", ranker_histogram)) {
    test <- homogeneity_test(x, y, ranker, B = 99)
    expect_equal(test$p.value, 0.01)
    expect_gt(test$estimate, 0.7)
    expect_gt(auc_by_ranks(predict(test, rbind(x, y)), 1:240 <= 120), 0.8)
  }
})

test_that("a learner that overfits keeps the level, split or fitted again", {
  set.seed(4)
  expect_level({
    pool <- pool_of_two(normal_rows(10, 12), normal_rows(14, 12))
    c(quick_test(pool, 9, mean_difference)$p.value,
      quick_test(pool, 9, mean_difference, "permutation")$p.value)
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
