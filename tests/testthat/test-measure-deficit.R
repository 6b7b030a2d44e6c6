# Each row's amount of each part, from all pairs.
deficit_by_pairs <- function(score, eta, weights) {
  share <- weights / sum(weights)
  spread <- sum(share * eta) * sum(share * (1 - eta))
  gap <- outer(eta, eta, "-")
  side <- outer(score, score, ">") - outer(score, score, "<")
  total <- function(pairs) share * drop(pairs %*% share) / spread
  cbind(misordered = total(abs(gap) * (gap * side < 0)) / 2,
        within = total(abs(gap) * (side == 0)) / 4,
        ties = total(outer(eta, 1 - eta) * (side == 0)) / 2)
}

test_that("the optimal curve counts every pair, a row with itself too", {
  expect_equal(optimal_roc(c(0.2, 0.8))$auc, 0.8)
  expect_equal(optimal_roc(c(0.2, 0.8))$tpr, c(0, 0.8, 1))
  expect_equal(optimal_roc(rep(0.3, 5))$auc, 0.5)
  expect_equal(optimal_roc(0:1)$auc, 1)
  set.seed(15)
  eta <- round(runif(50), 1)
  expect_equal(optimal_roc(eta)$auc,
               0.5 + mean(abs(outer(eta, eta, "-"))) / (4 * mean(eta) * (1 - mean(eta))))
})

test_that("the parts are those of the pairs, cell by cell, and add up", {
  for (case in awkward_samples(seed = 16, sizes = c(2, 7, 65))) {
    eta <- round(runif(length(case$score), 0.05, 0.95), 1)
    weights <- runif(length(eta))
    deficit <- auc_deficit(case$score, eta, weights = weights)
    expected <- rowsum(deficit_by_pairs(case$score, eta, weights), -rank(case$score))
    expect_equal(as.matrix(deficit$cells[colnames(expected)]), expected, ignore_attr = TRUE)
    expect_equal(c(sum(deficit$parts), sum(deficit$parts[1:2])),
                 deficit$optimal_auc - c(deficit$strict_auc, deficit$auc))
    expect_equal(deficit$cells$share * deficit$deficit, rowSums(expected[, 1:2, drop = FALSE]),
                 ignore_attr = TRUE)
  }
})

test_that("formulas, counts, direction and missing values work as elsewhere", {
  rows <- data.frame(p = c(0.1, 0.5, 0.4, 0.9), x = c(1, 2, 3, 3), k = c(2, 1, 0, 3))
  plain <- with(rows, auc_deficit(rep(x, k), rep(p, k)))
  expect_equal(auc_deficit(p ~ x, rows, counts = k), plain)
  expect_equal(auc_deficit(p ~ I(-x), data = rows, weights = 10 * k, direction = "lower")$parts,
               plain$parts)
  expect_equal(auc_deficit(.Date(rows$x), rows$p, counts = rows$k)$cells$score, .Date(3:1))
  expect_equal(optimal_roc(rows$p, counts = rows$k)$auc, plain$optimal_auc)
  expect_equal(auc_deficit(c(NA, 1, 2, 3), c(0.1, NA, 0.2, 0.3), na.rm = TRUE)$dropped, 2)
  expect_output(print(plain), "misordered")
})

test_that("bad probabilities are refused", {
  for (bad in list(c(0.1, 2), c("a", "b"), NULL, numeric(), c(0, 0), list(0, 1), c(0.1, NA))) {
    expect_refusal(optimal_roc(bad), "`eta`")
    expect_refusal(auc_deficit(1:2, bad), "`eta`")
  }
  expect_refusal(auc_deficit(1:3, c(0.1, 0.2)), "equally long")
  expect_refusal(auc_deficit(cbind(1:2, 2:1), c(0.1, 0.2)), "several columns")
  expect_refusal(auc_deficit(1:2), "`eta` is missing")
  expect_refusal(optimal_roc(c(0.1, 0.2), wieghts = 1:2), "wieghts")
})

test_that("a deficit has a summary, a table and a plot", {
  deficit <- auc_deficit(c(1, 1, 2, 3), c(0.2, 0.6, 0.9, 0.5))
  row <- summary(deficit)
  expect_equal(row$misordered + row$within, row$optimal_auc - row$auc)
  expect_identical(row$cells, 3L)
  expect_identical(as.data.frame(deficit), deficit$cells)
  pdf(NULL)
  on.exit(dev.off())
  expect_identical(plot(deficit, main = "Loss"), deficit)
})

test_that("the cells of a deficit take row names", {
  cells <- as.data.frame(auc_deficit(1:2, c(0.2, 0.7)), row.names = c("top", "bottom"))
  expect_identical(row.names(cells), c("top", "bottom"))
})
