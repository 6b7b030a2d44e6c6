three_groups <- function(rows, shift = 0) {
  group <- rep(c("a", "b", "c"), rows * 1:3)
  data.frame(group, u = rnorm(6 * rows) + shift * (group == "b"), v = rnorm(6 * rows))
}

test_that("the samples and the columns that differ are named", {
  set.seed(1)
  data <- three_groups(25, 1.5)
  test <- homogeneity_test(group ~ ., data, B = 199)
  expect_equal(test$p.value, 0.005)
  expect_identical(test$pairs$p.adjusted <= 0.05, c(TRUE, FALSE, TRUE))
  expect_identical(test$pairs$difference[c(1, 3)], c("lower", "higher"))
  expect_identical(unlist(differing_columns(test)[c("column", "sample", "difference")]),
                   c(column = "u", sample = "b", difference = "higher"))
  expect_equal(test$columns$effect[1], auc_by_ranks(data$u, data$group == "b") - 0.5,
               tolerance = 0.01)
  expect_identical(which.max(test$groups$auc), 2L)
  expect_identical(data$group[test$rows$row], test$rows$sample)
  expect_equal(c(confint(test)), c(test$conf.int))
  expect_identical(colnames(predict(test, data)), c("a", "b", "c"))
  expect_output(print(test), "a +b +u +lower")
  pdf(NULL)
  on.exit(dev.off())
  expect_identical(plot(test), test)
  expect_lte(homogeneity_test(group ~ ., data, method = "split", B = 99)$p.value, 0.05)
  expect_refusal(homogeneity_test(u ~ v, data), "at most 100 samples")
})

test_that("each sample's contrasts come from the same permutations", {
  set.seed(2)
  pool <- encoded_pool(pool_formula(group ~ u, three_groups(4), .extra = NULL))
  plan <- plan_of(new_source("profile", "table", 0, spread_over("direction", 0, 1)),
                  list(table = code_pool(pool)))
  design <- new_design(pool, 50)
  squares <- vapply(0:2, function(g) weigh_sources(plan, replace(design, "group", g), 1L)$rankers,
                    numeric(51))
  # The three sums add up to 0, so the largest is as large as the others together.
  share <- 1:3 / 6
  sums <- sqrt(t(squares) * share * (1 - share))
  expect_equal(2 * apply(sums, 2, max), colSums(sums), tolerance = 0.03)
  expect_gt(length(unique(sums[1, ])), 30)
})

test_that("the level holds for three samples, with blocks too", {
  set.seed(3)
  p <- function(data, ...) {
    quick_test(encoded_pool(pool_formula(group ~ u + v, data, .extra = given(...))))$p.value
  }
  centre <- c(rep(1:2, c(5, 1)), rep(1:2, 6), rep(1:2, c(3, 15)))
  expect_level(c(p(three_groups(6)), p(transform(three_groups(6), u = u + 3 * centre),
                                       block = centre)))
})
