test_that("each planted change is named, with its word", {
  set.seed(1)
  draw <- function(n) {
    cbind(as.data.frame(normal_rows(n, 7)), kind = sample(letters[1:4], n, TRUE),
          mix = sample(letters[1:3], n, TRUE), note = sample(letters, n, TRUE), constant = 1)
  }
  x <- within(draw(500), {
    V1 <- V1 + 0.5
    V2 <- V2 - 0.5
    V3 <- V3 * 1.5
    V4 <- V4 / 1.5
    V5 <- sample(c(-1, 1), 500, TRUE) * 0.97 + V5 / 4
    V6[1:30] <- NA
    kind[1:30] <- "new"
    mix[1:150] <- "a"
    note[1:30] <- NA
  })
  y <- draw(500)
  columns <- homogeneity_test(x, y, B = 199)$columns
  expect_setequal(columns$column, names(x))
  words <- setNames(columns$difference, columns$column)
  planted <- c(V1 = "higher", V2 = "lower", V3 = "wider", V4 = "narrower", V5 = "other shape",
               V6 = "more missing", kind = "extra categories", mix = "other mix",
               note = "more missing")
  expect_identical(words[names(planted)], planted)
  expect_setequal(columns$column[columns$p.adjusted <= 0.05], names(planted))
  expect_identical(words[["constant"]], "none")
  effect <- setNames(columns$effect, columns$column)
  expect_equal(effect[["V1"]], auc_by_ranks(c(x$V1, y$V1), 1:1000 <= 500) - 0.5)
  expect_true(all(effect[c("V3", "V5", "mix")] > 0.05, effect[["V6"]] >= 0.03,
                  effect[["constant"]] == 0))
})

test_that("1% new missing values, and a column now wholly missing, are found", {
  set.seed(2)
  x <- data.frame(a = replace(rnorm(4000), 1:40, NA), b = NA, c = rnorm(4000))
  columns <- homogeneity_test(x, data.frame(a = rnorm(4000), b = "u", c = rnorm(4000)),
                              B = 199)$columns
  expect_identical(columns$column, c("b", "a", "c"))
  expect_equal(columns$p.adjusted[1:2], c(0.005, 0.005))
  expect_equal(columns$effect[1], 0.5)
})

test_that("a renamed category is found among hundreds", {
  set.seed(3)
  draw <- function() paste(sample(400, 3000, TRUE, 1 / (1:400)))
  x <- draw()
  column <- homogeneity_test(replace(x, x == "20", "new"), draw(), B = 199)$columns
  expect_lte(column$p.adjusted, 0.01)
  expect_identical(column$difference, "extra categories")
})

test_that("step-down p-values follow their definition", {
  set.seed(4)
  factors <- matrix(rexp(300), 50) + c(2, rep(0, 49))
  falling <- order(-factors[1, ])
  steps <- vapply(1:6, function(k) {
    mean(apply(factors[, falling[k:6], drop = FALSE], 1, max) >= factors[1, falling[k]])
  }, 0)
  found <- step_down_p(factors, rep(1, 6))
  expect_equal(found$p.adjusted[falling], cummax(steps))
  expect_equal(found$p.value, rowMeans(t(factors) >= factors[1, ]))
})

test_that("the columns' p-values hold their level far below 1 / B, and find markers among many", {
  set.seed(8)
  x <- normal_rows(40, 2000)
  x[, 1:20] <- x[, 1:20] + 1.3
  columns <- homogeneity_test(x, normal_rows(40, 2000), "column", B = 199)$columns
  planted <- columns$column %in% paste0("V", 1:20)
  expect_gte(sum(columns$q.value[planted] <= 0.05), 17)
  expect_lte(sum(columns$p.value[!planted] <= 0.001), 6)
})

test_that("beside a real change, other columns are rarely named", {
  set.seed(5)
  expect_level({
    pool <- pool_of_two(cbind(rnorm(40) + 2, normal_rows(40, 6)), normal_rows(40, 7))
    columns <- quick_test(pool, ranker = "column")$columns
    min(columns$p.adjusted[columns$column != "V1"])
  })
})

test_that("a column's effect is its own AUC, whatever the seed", {
  set.seed(6)
  x <- transform(mixed_table(700), money = money * 2, region = "a", gaps = 2 * gaps,
                 name = paste(sample(400, 700, TRUE)))
  y <- transform(mixed_table(900), name = paste(sample(400, 900, TRUE)))
  effects <- function() {
    columns <- homogeneity_test(x, y, "column", B = 9)$columns
    setNames(columns$effect, columns$column)[names(x)]
  }
  effect <- effects()
  expect_identical(effects(), effect)
  own <- function(score) abs(auc_by_ranks(as.double(score), 1:1600 <= 700) - 0.5)
  pooled <- rbind(x, y)
  plain <- c("money", "count", "day")
  expect_equal(effect[plain], vapply(pooled[plain], own, 0))
  expect_equal(effect[["region"]], own(pooled$region == "a"))
  expect_gt(effect[["gaps"]], 0.13)
  expect_lt(effect[["name"]], 0.04)
})

test_that("categories are ranked leaving each pair out", {
  set.seed(7)
  local_min_count(1)
  x <- sample(letters[1:5], 23, TRUE, 1:5)
  y <- sample(letters[1:5], 31, TRUE, 5:1)
  wins <- outer(seq_along(x), seq_along(y), Vectorize(function(i, j) {
    odds <- function(level) (sum(x[-i] == level) + 23 / 54) / (sum(y[-j] == level) + 31 / 54)
    (sign(odds(x[i]) - odds(y[j])) + 1) / 2
  }))
  expect_equal(homogeneity_test(x, y, B = 9)$columns$effect, mean(wins) - 0.5)
})
