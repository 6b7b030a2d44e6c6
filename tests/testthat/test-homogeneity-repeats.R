warns_of_copies <- function(x, y, ...) {
  pool <- pool_of_two(x, y, ...)
  inherits(tryCatch(warn_if_copies(pool, code_pool(pool)), warning = identity), "rocrank_repeats")
}

flag_table <- function(rows, columns, rate = 0.4) matrix(rbinom(rows * columns, 1, rate), rows)

test_that("equal rows share a code", {
  set.seed(1)
  columns <- list(sample(c(1, NA, 2), 200, TRUE), rpois(200, 9), sample(2, 200, TRUE))
  text <- do.call(paste, columns)
  expect_identical(equal_rows(columns, c(3, 20, 2)), match(text, unique(text)))
  expect_null(equal_rows(list(1:9, rep(1, 9)), c(9, 1)))
})

test_that("copied rows draw a warning that names `cluster`", {
  set.seed(2)
  copied <- function(x, times) {
    as.data.frame(x)[rep(seq_len(NROW(x)), rep_len(times, NROW(x))), , drop = FALSE]
  }
  for (table in list(mixed_table, rnorm, function(rows) flag_table(rows, 4))) {
    expect_true(warns_of_copies(copied(table(100), 2), copied(table(100), 2)))
    expect_true(warns_of_copies(copied(table(100), 3), copied(table(100), 1)))
  }
  x <- copied(mixed_table(200), c(1, 1, 1, 2, 5))
  expect_true(warns_of_copies(x, mixed_table(5000)))
  expect_false(warns_of_copies(x, x, cluster = 1:800))
  expect_warning(homogeneity_test(x, mixed_table(200), "column", B = 9), "`cluster`")
})

test_that("rows that are equal by chance draw none, whether or not the samples differ", {
  set.seed(3)
  classes <- function(rows, share) flag_table(rows, 14, ifelse(runif(rows) < share, 0.1, 0.9))
  plan <- expand.grid(dose = 1:5, day = 1:4, copy = 1:4)[1:2]
  for (draw in 1:10) {
    real <- mixed_table(300)[c(1:300, 1:300), ][sample(600), ]
    expect_identical(c(
      warns_of_copies(flag_table(300, 8), flag_table(300, 8)),
      warns_of_copies(cbind(1, flag_table(300, 8)), cbind(2, flag_table(300, 8))),
      warns_of_copies(classes(500, 0.1), classes(500, 0.9)),
      warns_of_copies(rpois(300, 400), rpois(300, 900)),
      warns_of_copies(matrix(rpois(600, 30), 300), matrix(rpois(600, 60), 300)),
      warns_of_copies(real[1:300, ], real[301:600, ]), warns_of_copies(plan, plan)
    ), logical(7))
  }
})

test_that("a few copies in each sample count together", {
  set.seed(9)
  rows <- c(1:50, 1:8)
  pool <- pool_of_two(normal_rows(50, 3)[rows, ], normal_rows(50, 3)[rows, ])
  expect_warning(warn_if_copies(pool, code_pool(pool)), class = "rocrank_repeats")
})
