test_that("the periods spend less than alpha, however many they are", {
  expect_equal(sum(period_level(0.05, 1:24)), 0.025)
  expect_lt(sum(period_level(0.05, 1:1e6)), 0.05)
})

test_that("the test of counts is Fisher's", {
  tail <- fisher.test(rbind(c(30, 70), c(12, 88)), alternative = "greater")$p.value
  expect_equal(counts_test(c(30, 70, 0, 0), c(12, 88, 0, 0), list(values = c("a", "b")))$p,
               4 * tail)
})

test_that("pooled counts hold their level, though the bins were chosen on the reference", {
  set.seed(1)
  draws <- list(rnorm, function(n) sample(paste(1:300), n, TRUE), function(n) rpois(n, 0.3),
                function(n) paste(rgeom(n, 0.3)))
  expect_level(vapply(draws, function(draw) {
    old <- draw(100)
    binning <- watched_binning(old)
    history <- replicate(8, bin_counts(draw(200), binning), simplify = FALSE)
    pooled_p(bin_counts(old, binning), history, binning, FALSE)
  }, 0))
})

test_that("evidence builds up, but not from a fault that has been mended", {
  binning <- list(cuts = 0)
  old <- c(5000, 5000, 0)
  faint <- rep(list(c(112, 88, 0)), 16)
  expect_gt(pooled_p(old, faint[1], binning, FALSE), 0.1)
  expect_lt(pooled_p(old, faint, binning, FALSE), 1e-6)
  expect_gt(pooled_p(old, faint, binning, TRUE), 0.1)
  expect_identical(pooled_p(old, list(c(100, 100, 0), c(0, 0, 200)), binning, FALSE), 1)
  # A fault in a few rows is too rare to tell two batches apart, but would weigh for many periods.
  sound <- c(150, 150, 0)
  for (since in 1:20) {
    history <- c(rep(list(sound), since), list(c(146, 145, 9)), rep(list(sound), 5))
    expect_identical(pooled_p(old, history, binning, FALSE), 1)
  }
  expect_gt(pooled_p(old, list(c(0, 0, 5000)), binning, FALSE), 0)
  expect_identical(changed_span(old, c(faint[1:5], rep(list(c(100, 100, 0)), 7))), 5L)
})

test_that("the joint test reaches a level below that of any number of permutations", {
  set.seed(2)
  draw <- function(sign) (function(x) list(a = x, b = sign * x + rnorm(60, 0, 0.3)))(rnorm(60))
  rows <- list(reference = draw(1), current = draw(-1))
  test <- list(B = 199, ranker = "dependence")
  expect_lte(joint_p(0.005, rows, 1e-3, list(), test), 1e-3)
  expect_lte(joint_p(0.005, rows, 1e-6, list(), test), 1e-6)
  expect_identical(joint_p(0.2, rows, 1e-6, list(), test), 0.2)
})
