test_that("tail areas are near the truth for the laws that they fit", {
  set.seed(1)
  statistics <- cbind(rchisq(4000, 1), rchisq(4000, 200), rexp(4000))
  truth <- cbind(pchisq(statistics[, 1], 1, lower.tail = FALSE),
                 pchisq(statistics[, 2], 200, lower.tail = FALSE), exp(-statistics[, 3]))
  found <- -log(reciprocal_p(statistics, c(TRUE, TRUE, FALSE)))
  tail <- truth < 0.1 & truth > 0.001
  expect_lt(max(abs(found - log(truth))[tail]), 0.6)
})

test_that("overwhelming evidence wins, however little its ranker weighs", {
  set.seed(2)
  statistics <- matrix(rexp(20 * 100), 100)
  statistics[1, 1] <- 40
  evidence <- combined_evidence(reciprocal_p(statistics, logical(20)), c(1e-3, rep(1, 19)))
  expect_equal(observed_rank_p(evidence), 0.01)
})

test_that("tail areas treat all permutations alike, and ignore rounding", {
  set.seed(3)
  statistics <- cbind(rchisq(50, 3), rpois(50, 1), 7 + rnorm(50) * 1e-7)
  squares <- c(TRUE, FALSE, TRUE)
  order <- sample(50)
  expect_equal(reciprocal_p(statistics[order, ], squares),
               reciprocal_p(statistics, squares)[order, ])
  expect_identical(reciprocal_p(statistics, squares)[, 3], rep(1, 50))
})
