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
  pool <- pool_of_two(rnorm(5003), rnorm(7777))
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

test_that("a subject lies in one half", {
  pool <- pool_of_two(1:40, 1:40, rep(1:20, each = 4))
  learn <- learning_half(pool)
  expect_length(intersect(pool$subject[learn], pool$subject[!learn]), 0)
  expect_identical(held_out_subjects(pool, !learn), c(5L, 5L))
})

test_that("row scores sum to W", {
  for (case in awkward_samples(6, c(3, 30))) {
    phi <- phi_push(3)
    null_mean <- sum(case$label) * mean(phi$f(seq_along(case$score) / (length(case$score) + 1)))
    expect_equal(sum(centred_row_scores(as.double(case$score), phi)[case$label]) + null_mean,
                 empirical_w(case$score, case$label, phi, scale = "sum"))
  }
})
