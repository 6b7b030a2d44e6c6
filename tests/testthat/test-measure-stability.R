test_that("the stability index follows its formula, and an empty bin counts as half a row", {
  expect_equal(stability_index(c(50, 50), c(25, 75)), log(3) / 4)
  expect_equal(stability_index(c(1, 2, 0), c(10, 20, 0)), 0)
  expect_equal(stability_index(c(10, 0), c(10, 10)), 0.5 * log(2) + 0.45 * log(10))
})

test_that("chance passes the noise level one time in 20, in full bins and in sparse ones", {
  set.seed(1)
  for (shares in list(rep(1, 3), rep(1, 10), 0.75^(1:21))) {
    passed <- replicate(500, {
      old <- drop(rmultinom(1, 2000, shares))
      new <- drop(rmultinom(1, 75, shares))
      stability_index(old, new) > stability_noise(old, new)
    })
    expect_gt(mean(passed), 0.02)
    expect_lt(mean(passed), 0.08)
  }
})

test_that("the bins of many categories are not picked for chance differences", {
  set.seed(1)
  draw <- function(rows) sample(paste0("c", 1:50), rows, TRUE, 1 / (3:52))
  column_bins <- function(old, new) {
    binning <- column_binning(list(old, new))
    counts <- lapply(list(reference = old, current = new), bin_counts, binning)
    take(c(counts, binning["label"]), used_bins(do.call(rbind, counts), binning))
  }
  passed <- replicate(300, {
    bins <- column_bins(draw(2000), draw(75))
    stability_index(bins$reference, bins$current) > bins_noise(bins)
  })
  expect_lt(mean(passed), 0.09)
  expect_true("new" %in% column_bins(draw(2000), c(draw(70), rep("new", 5)))$label)
})
