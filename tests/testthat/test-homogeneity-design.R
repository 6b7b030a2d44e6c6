test_that("permutations are uniform within blocks, and the first is the observed one", {
  set.seed(1)
  pool <- pool_of_two(1:5, 1:5, c(1, 2, 2, 3, 4, 3, 4, 5, 6, 6))
  design <- new_design(pool, 2400)
  labels <- all_permutations(design)[design$unit, ]
  expect_identical(labels[, 1], pool$first)
  expect_identical(labels[2, ], labels[3, ])
  expect_identical(labels[4, ], !labels[6, ])
  counts <- table(colSums(labels * 2^(1:10)))
  expect_length(counts, choose(4, 2) * 2 * 2)
  expect_gt(chisq.test(counts)$p.value, 0.001)
})

test_that("blocks keep their counts across the words of a permutation", {
  design <- list(sizes = c(61L, 70L, 2L, 130L), positives = c(30L, 66L, 1L, 7L), permutations = 20,
                 key = 1:2)
  counts <- rowsum(all_permutations(design) + 0L, rep(1:4, design$sizes))
  expect_equal(unname(counts), matrix(design$positives, 4, 20))
})

test_that("bundles are equal, hold one sample each, and leave out few rows", {
  set.seed(2)
  pool <- pool_of_two(rnorm(1253), rnorm(1877))
  design <- new_design(pool, 0)
  used <- design$unit > 0
  expect_identical(unique(tabulate(design$unit)), 10L)
  expect_identical(first_group(design, 0)[design$unit[used]], pool$first[used])
  expect_identical(sum(!used), 10L)
})

test_that("the level holds with bundles, of sorted rows too", {
  set.seed(3)
  expect_level(families_p(sort(rexp(1100)), sort(rexp(1500)), families = "column"))
})

test_that("clusters restore the level that repeated rows break", {
  set.seed(4)
  id <- rep(1:24, each = 5)
  draw <- function(...) {
    value <- rnorm(24)[id] + rnorm(120) / 3
    families_p(value[1:60], value[61:120], ...)
  }
  expect_level(draw(cluster = id))
  expect_gt(mean(replicate(30, draw()) <= 0.1), 0.5)
})

test_that("subjects in both samples pair the test", {
  set.seed(5)
  before <- normal_rows(30, 2)
  after <- before + 0.15 + normal_rows(30, 2) / 10
  expect_equal(homogeneity_test(after, before, cluster = list(1:30, 1:30), B = 99)$p.value, 0.01)
  expect_gt(families_p(after, before, 99), 0.2)
  noisy <- function() before[, 1] + rnorm(30) / 10
  expect_level(families_p(noisy(), noisy(), cluster = c(1:30, 1:30)))
})

test_that("matched sets hold the level, as clusters or as blocks", {
  set.seed(6)
  set <- c(1:25, rep(1:25, 3))
  expect_level({
    value <- 2 * rnorm(25)[set] + rnorm(100)
    c(families_p(value[1:25], value[-(1:25)], cluster = set),
      families_p(value[1:25], value[-(1:25)], block = set))
  })
  labels <- with(list(design = new_design(pool_of_two(1:25, 1:75, set), 50)),
                 all_permutations(design)[design$unit, ])
  expect_equal(unname(rowsum(labels + 0, set)), matrix(1, 25, 51))
})

test_that("blocks remove a confounder, and show what it hides", {
  set.seed(7)
  centre <- c(rep(1:2, c(60, 20)), rep(1:2, c(20, 60)))
  p <- function(value, ...) families_p(value[1:80], value[81:160], 99, ...)
  expect_equal(p(2 * centre + rnorm(160)), 0.01)
  expect_level(p(2 * centre + rnorm(160), block = centre))
  value <- 2 * centre + rnorm(160) + (1:160 <= 80)
  test <- homogeneity_test(value[1:80], value[81:160], block = centre, B = 99)
  expect_equal(test$p.value, 0.01)
  expect_identical(test$columns$difference, "higher")
  aucs <- replicate(20, {
    value <- 2 * centre + rnorm(160) + (1:160 <= 80)
    homogeneity_test(value[1:80], value[81:160], block = centre, B = 99)$estimate
  })
  expect_lt(abs(mean(aucs) - pnorm(1 / sqrt(2))), 0.05)
  expect_refusal(homogeneity_test(1:4, 1:4, block = rep(1:2, each = 4)), "No `block` has rows")
  expect_refusal(homogeneity_test(1:4, 1:4, block = rep(1:2, 4), cluster = rep(1:4, each = 2)),
                 "several blocks")
})

test_that("bundles of many blocks keep each block's labels, and the level", {
  set.seed(8)
  block <- sample(400, 6000, TRUE, (1:400)^2)
  first <- runif(6000) < (block %% 3 + 1) / 5
  block <- c(block[first], block[!first])
  first <- sort(first, TRUE)
  design <- new_design(pool_of_two(block[first], block[!first], block = block), 20)
  used <- design$unit > 0
  expect_gt(mean(used), 0.95)
  expect_lt(sum(design$sizes), 2500)
  labels <- all_permutations(design)[design$unit[used], ]
  expect_identical(labels[, 1], first[used])
  counts <- unname(rowsum(labels + 0, block[used]))
  expect_identical(counts, counts[, rep(1, 21)])
  expect_level({
    value <- block %% 3 + rexp(6000)
    families_p(value[first], value[!first], block = block, families = "column")
  })
})

test_that("rankers on several columns take equally many rows of each bundle", {
  design <- list(unit = rep(c(0:9), 5e4), turn = rep(1:5e4, each = 10))
  rows <- joint_rows(design)
  expect_equal(tabulate(design$unit[rows] + 1), c(0, rep(most_joint_rows %/% 9, 9)))
  set.seed(9)
  pool <- pool_of_two(normal_rows(1100, 3) * 1.2, normal_rows(1100, 3))
  design <- new_design(pool, 19)
  rows <- which(design$unit > 0 & design$turn == 1)
  plan <- family_plan(pool, code_pool(pool), family_names, rows)
  families <- family_table(weigh_sources(plan, design, 1L)$reciprocals, plan$weights)
  expect_equal(families$p.value[families$family %in% c("column", "spread")], c(0.05, 0.05))
})

test_that("row scores sum to W", {
  for (case in awkward_samples(6, c(3, 30))) {
    phi <- phi_push(3)
    null_mean <- sum(case$label) * mean(phi$f(seq_along(case$score) / (length(case$score) + 1)))
    expect_equal(sum(centred_row_scores(as.double(case$score), phi)[case$label]) + null_mean,
                 empirical_w(case$score, case$label, phi, scale = "sum"))
  }
})
