drawn_units <- function(key, index, sizes, positives) {
  first_group(list(sizes = as.integer(sizes), positives = as.integer(positives), key = key), index)
}

test_that("every permutation is equally likely", {
  set.seed(1)
  key <- draw_key()
  for (positives in 1:5) {
    drawn <- vapply(1:3000, function(b) sum(2^which(drawn_units(key, b, 6, positives))), 0)
    expect_length(unique(drawn), choose(6, positives))
    expect_gt(chisq.test(table(drawn))$p.value, 0.001)
  }
})

test_that("a permutation has the right number of positives, spread evenly", {
  set.seed(2)
  key <- draw_key()
  for (positives in c(0, 1, 300, 999, 1000)) {
    drawn <- vapply(1:300, function(b) drawn_units(key, b, 1000, positives), logical(1000))
    expect_true(all(colSums(drawn) == positives))
    expect_gt(binom.test(sum(drawn[801:1000, ]), 300 * 200, positives / 1000)$p.value, 0.001)
  }
})

test_that("a Monte Carlo p-value allows for rounding and is never 0", {
  expect_identical(monte_carlo_p(0.1 + 0.2, c(0.3, 0, 0)), 2 / 4)
  expect_identical(monte_carlo_p(1, numeric(999)), 1 / 1000)
})
