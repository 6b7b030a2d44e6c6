# Every distinct way of shuffling `group` inside the blocks, a column each.
shuffles <- function(group, block) {
  orders <- function(x) {
    if (length(x) == 1) return(matrix(x))
    do.call(cbind, lapply(unique(x), function(first) rbind(first, orders(x[-match(first, x)]))))
  }
  each <- lapply(split(group, block), orders)
  picks <- expand.grid(lapply(each, function(x) seq_len(ncol(x))))
  apply(picks, 1, function(pick) unsplit(Map(function(x, k) unname(x[, k]), each, pick), block))
}

# The groups' centred sums of scores under each shuffle, the observed one first.
listed_sums <- function(score, group, block, phi) {
  scores <- ave(score, block, FUN = function(x) {
    scores <- ave(phi$f(rank(x, ties.method = "first") / (length(x) + 1)), match(x, x))
    scores - mean(scores)
  })
  apply(cbind(group, shuffles(group, block)), 2, function(group) c(rowsum(scores, group)))
}

test_that("reference values are met", {
  blocked <- w_test(case ~ spontaneous, infert, block = stratum)
  expect_equal(c(blocked$statistic[[1]], blocked$auc), c(5.37770295937, 0.684475806452))
  skip_if_not_installed("survival")
  pbc <- survival::pbc[1:312, ]
  expect_equal(w_test(factor(stage) ~ bili, pbc, B = 9)$statistic[[1]], 48.2539558512)
  expect_equal(w_test(ordered(stage) ~ bili, pbc, B = 9)$statistic[[1]], 6.90850870165)
  blocked <- w_test(y ~ s100b, shared_data("asah.csv.gz"), block = gender)
  expect_equal(c(blocked$statistic[[1]], blocked$auc), c(4.17640592909, 0.741741507224))
})

test_that("exact p-values count every shuffle inside the blocks", {
  set.seed(1)
  block <- rep(1:3, c(4, 3, 2))
  for (phi in list(phi_mww(), phi_savage())) for (shape in c("normal", "tied", "infinite")) {
    score <- as.double(score_shapes[[shape]](9))
    for (count in 2:3) {
      group <- c(rep_len(seq_len(count), 7), 1, sample(count, 1))
      sums <- listed_sums(score, group, block, phi)
      trend <- drop(seq_len(count) %*% sums)
      tails <- c(mean(abs(trend[-1]) >= abs(trend[1]) - 1e-9), mean(trend[-1] <= trend[1] + 1e-9),
                 mean(trend[-1] >= trend[1] - 1e-9))
      label <- if (count == 2) group == 2 else ordered(group)
      expect_equal(p_values(score, label, phi = phi, block = block, method = "exact"), tails)
    }
    form <- colSums(sums[-3, ] * solve(tcrossprod(sums[-3, -1]), sums[-3, ]))
    expect_equal(w_test(score, letters[group], phi, block = block, method = "exact")$p.value,
                 mean(form[-1] >= form[1] * (1 - 1e-9)))
  }
})

test_that("the classical tests are special cases", {
  ours <- function(...) w_test(..., method = "asymptotic")$p.value
  expect_equal(log(ours(spray ~ count, InsectSprays)),
               log(kruskal.test(count ~ spray, InsectSprays)$p.value))
  set.seed(2)
  scores <- matrix(round(rnorm(120), 1), 30)
  expect_equal(ours(c(scores), letters[col(scores)], block = c(row(scores))),
               friedman.test(scores)$p.value)
  expect_equal(w_test(c(scores[, 1:2]), rep(1:0, each = 30), block = rep(1:30, 2))$p.value,
               binom.test(sum(scores[, 1] > scores[, 2]), sum(scores[, 1] != scores[, 2]))$p.value)
})

test_that("permutations agree with the exact test, on any threads", {
  set.seed(3)
  data <- data.frame(score = round(rnorm(36), 1), group = c("a", "b", "c"),
                     block = rep(1:6, each = 6))
  p <- function(...) {
    set.seed(1)
    w_test(group ~ score, data, block = block, ...)$p.value
  }
  expect_lt(abs(p(method = "permutation") - p(method = "exact")), 0.02)
  expect_identical(p(method = "permutation", threads = 2), p(method = "permutation", threads = 1))
})

test_that("pairs are tested alone and adjusted, and counts stand for rows", {
  result <- w_test(group ~ weight, PlantGrowth)
  alone <- w_test(with(PlantGrowth, split(weight, group))[2:3])
  expect_equal(unlist(result$pairs[3, c("auc", "shift", "p.value")], use.names = FALSE),
               c(alone$auc, alone$shift[[1]], alone$p.value))
  expect_equal(result$pairs$p.holm, p.adjust(result$pairs$p.value, "holm"))
  expect_output(print(result), "Kruskal-Wallis.*trt1 +trt2")
  numbers <- function(...) {
    w_test(factor(cyl) ~ qsec, ..., block = am, method = "asymptotic")[c("statistic", "estimate")]
  }
  suppressWarnings(expect_equal(numbers(mtcars, counts = carb),
                                numbers(mtcars[rep(1:32, mtcars$carb), ])))
})

test_that("designs that compare nothing are refused", {
  expect_refusal(w_test(am ~ mpg, mtcars, block = am), "one group only")
  expect_refusal(w_test(group ~ weight, PlantGrowth, alternative = "less"), "ordered")
  expect_refusal(w_test(rank_tally(am ~ mpg, mtcars), block = 1:3), "no rows")
  expect_refusal(w_test(mpg ~ am, mtcars), "swap")
})

test_that("permutations deal a block in every way equally often, however they are drawn", {
  dealt <- function(score, sizes, counts, count, threads = 1L) {
    design <- list(sizes = as.integer(sizes), key = 1:2, positives = as.integer(counts))
    .Call(C_permuted_group_sums,
          list(score = score, design = design, count = count, threads = threads))
  }
  expect_uniform <- function(outcomes, ways) {
    expect_length(unique(outcomes), ways)
    expect_gt(chisq.test(table(outcomes))$p.value, 1e-3)
  }
  # Sums of distinct powers of 2 name their rows. Outcomes are listed, shuffled, and in 3 groups.
  expect_uniform(dealt(2^(1:9), c(5, 4), c(2, 3), 5000), 10 * 4)
  expect_uniform(dealt(2^(1:14), 14, 5, 4e4), choose(14, 5))
  expect_uniform(colSums(c(1, 2^8) * matrix(dealt(2^(1:7), 7, c(4, 1), 5000), 2)), 35 * 3)
  marked <- dealt(rep(1:0, c(1e4, 1e4)) + 0, 2e4, 3, 5000)
  expect_gt(chisq.test(table(marked), p = dhyper(0:3, 1e4, 1e4, 3))$p.value, 1e-3)
  shared <- function(threads) dealt(sqrt(1:3000), c(2990, 10), c(900, 5), 2500, threads)
  expect_identical(shared(2L), shared(1L))

  # Large groups are drawn as bits. The sum of 0s and 1s is hypergeometric, over all the blocks too.
  for (size in c(1001, 20011)) {
    sums <- dealt(rep(c(1, 0, 1), c(3, size - 6, 3)), size, round(0.45 * size), 5000)
    law <- dhyper(0:6, 6, size - 6, round(0.45 * size))
    expect_gt(chisq.test(tabulate(sums + 1, 7), p = law)$p.value, 1e-3)
  }
  sums <- dealt(rep(rep(c(0, 1), c(999, 1)), 2), c(1000, 1000), c(500, 500), 5000)
  expect_gt(chisq.test(tabulate(sums + 1, 3), p = c(1, 2, 1) / 4)$p.value, 1e-3)
  expect_identical(unique(dealt(rep(1, 3001), c(2000, 1001), c(900, 500), 50)), 1400)
  masked <- function(threads) dealt(sqrt(1:3001), c(2000, 1001), c(900, 500), 2500, threads)
  fast <- masked(2L)
  expect_identical(masked(1L), fast)
  old <- options(rocrank.portable = TRUE)
  on.exit(options(old))
  expect_identical(masked(1L), fast)
})
