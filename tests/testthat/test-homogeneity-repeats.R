repeats_of <- function(x, y, ...) {
  unlist(without_repeats(pool_samples(x, y, .extra = given(...)))[c("copies", "shared")])
}

has_copies <- function(...) repeats_of(...)[["copies"]] > 0

flag_table <- function(rows, columns, rate = 0.4) matrix(rbinom(rows * columns, 1, rate), rows)

test_that("copied rows count once", {
  set.seed(2)
  copied <- function(x, times) {
    as.data.frame(x)[rep(seq_len(NROW(x)), rep_len(times, NROW(x))), , drop = FALSE]
  }
  for (table in list(mixed_table, rnorm, function(rows) flag_table(rows, 4))) {
    expect_true(has_copies(copied(table(100), 2), copied(table(100), 2)))
    expect_true(has_copies(copied(table(100), 3), copied(table(100), 1)))
  }
  x <- copied(mixed_table(200), c(1, 1, 1, 2, 5))
  expect_true(has_copies(x, mixed_table(5000)))
  expect_false(has_copies(x, x, cluster = 1:800))
  y <- mixed_table(200)
  test <- homogeneity_test(x, copied(y, 2))
  expect_equal(c(test$copies, test$sizes), c(400, 200, 200))
  expect_output(print(test), "Copies of another row")
})

test_that("rows that are equal by chance are left alone, whether or not the samples differ", {
  set.seed(3)
  classes <- function(rows, share) flag_table(rows, 14, ifelse(runif(rows) < share, 0.1, 0.9))
  plan <- expand.grid(dose = 1:5, day = 1:4, copy = 1:4)[1:2]
  for (draw in 1:10) {
    real <- mixed_table(300)[c(1:300, 1:300), ][sample(600), ]
    expect_identical(c(
      has_copies(flag_table(300, 8), flag_table(300, 8)),
      has_copies(cbind(1, flag_table(300, 8)), cbind(2, flag_table(300, 8))),
      has_copies(classes(500, 0.1), classes(500, 0.9)),
      has_copies(rpois(300, 400), rpois(300, 900)),
      has_copies(matrix(rpois(600, 30), 300), matrix(rpois(600, 60), 300)),
      has_copies(real[1:300, ], real[301:600, ]), has_copies(plan, plan)
    ), logical(7))
  }
})

test_that("a few copies in each sample count together, but a spike stays", {
  set.seed(9)
  rows <- c(1:50, 1:8)
  expect_equal(repeats_of(normal_rows(50, 3)[rows, ], normal_rows(50, 3)[rows, ])[["copies"]], 16)
  stuck <- normal_rows(200, 3)[c(1:200, 2:30, rep(1, 60)), ]
  expect_equal(homogeneity_test(stuck, normal_rows(200, 3))$p.value, 0.001)
})

test_that("shared rows are set aside and counted", {
  set.seed(4)
  old <- mixed_table(1000)
  new <- rbind(old[101:1000, ], transform(mixed_table(100), money = 3 * money))
  test <- homogeneity_test(new, old)
  expect_equal(c(test$p.value, test$shared, test$sizes), c(0.001, 900, 100, 100))
  expect_true(all(test$rows$row[test$rows$sample == "x"] > 900))
  expect_equal(homogeneity_test(rbind(old, new[901:1000, ]), old)$sizes, c(100, 1000))
  expect_equal(repeats_of(rbind(mixed_table(300), old[1:3, ]), old)[["shared"]], 3)
  for (ranker in c("auto", "tree")) {
    same <- homogeneity_test(old, old[sample(1000), ], ranker)
    expect_equal(c(same$p.value, same$shared, unname(same$estimate)), c(1, 1000, NA))
  }
  expect_output(print(same), "Found in both samples")
  expect_equal(repeats_of(old, old, cluster = c(1:1000, 1:1000))[["shared"]], 0)
})

test_that("the level holds when coarse tables overlap", {
  set.seed(5)
  expect_level({
    rows <- matrix(rpois(1200, 2), 300)
    homogeneity_test(rows[1:220, ], rows[81:300, ], "column", B = 19)$p.value
  })
})

test_that("time series are permuted in runs", {
  set.seed(6)
  series <- function(rows, ar = 0.7) arima.sim(list(ar = ar), rows)
  expect_level(homogeneity_test(series(200), series(200), "column", B = 19)$p.value)
  test <- homogeneity_test(cbind(a = series(400) + 1.5, b = 1), cbind(a = series(400), b = 1))
  expect_match(test$method, "runs of [2-6]\\d rows")
  expect_lte(test$p.value, 0.01)
  expect_gt(homogeneity_test(window(nottem, end = 1930), window(nottem, 1930.01))$p.value, 0.05)
  expect_no_match(homogeneity_test(ts(rnorm(200)), ts(rnorm(200)))$method, "runs")
  expect_refusal(homogeneity_test(ts(cumsum(1 + rnorm(60))), ts(cumsum(1 + rnorm(60)))), "diff()")
})

test_that("equal rows stay if one discrete column fixes another, or in any other container", {
  set.seed(1)
  goods <- data.frame(product = paste0("p", 1:115), price = round(rlnorm(115, 3), 2))
  test <- homogeneity_test(goods[sample(100, 400, TRUE), ],
                           goods[c(sample(100, 290, TRUE), sample(101:115, 110, TRUE)), ])
  expect_equal(test$sizes, c(400, 400))
  expect_lte(test$p.value, 0.01)
  items <- matrix(rbinom(1200, 4, rep(c(0.2, 0.7), each = 200)), 400)
  group <- rep(c("a", "b"), each = 200)
  expect_equal(homogeneity_test(dist(items), group)$sizes, c(200, 200))
  skip_if_not_installed("Matrix")
  expect_equal(homogeneity_test(Matrix::Matrix(items, sparse = TRUE), group)$sizes, c(200, 200))
})

test_that("some copies are found in one continuous column, and in many coarse ones", {
  set.seed(2)
  rows <- c(1:100, 1:30, 1:30)
  expect_equal(repeats_of(rnorm(100)[rows], rnorm(100))[["copies"]], 60)
  expect_equal(repeats_of(flag_table(100, 40)[rows, ], flag_table(100, 40))[["copies"]], 60)
  twins <- normal_rows(1000, 3)[sample(c(1:1000, 1:200)), ]
  expect_true(has_copies(twins[c(1:600, 1:100, 1:100), ], twins[601:1200, ]))
  counts <- matrix(rpois(6000, 0.5), 200)[c(rows, 101:200), ]
  expect_equal(homogeneity_test(dist(counts), rep(1:2, c(160, 100)))$copies, 60)
})

test_that("a stuck or a rounded sample keeps its rows", {
  set.seed(3)
  for (columns in 1:2) {
    x <- normal_rows(200, columns)
    for (y in list(0 * x, round(normal_rows(200, columns)))) {
      test <- homogeneity_test(x, y)
      expect_equal(c(test$sizes, test$p.value), c(200, 200, 0.001))
    }
  }
})
