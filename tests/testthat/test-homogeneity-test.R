test_that("the known cases have their p-values", {
  set.seed(1)
  for (ranker in c("auto", "histogram")) {
    p <- function(x, y) homogeneity_test(x, y, ranker)$p.value
    expect_equal(p(c(5, 0, 0), c(0, 0, 0)), 1)
    expect_equal(p(rep(2, 6), rep(2, 9)), 1)
    expect_equal(p(1, 2), 1)
    expect_equal(p(rnorm(30) + 100, rnorm(30)), 1 / 1000)
  }
})

test_that("the result depends on neither the seed nor the order of the rows", {
  set.seed(1)
  x <- transform(mixed_table(60), money = 1.6 * money)
  y <- mixed_table(70)
  parts <- c("p.value", "estimate", "conf.int", "columns", "region")
  seed <- .Random.seed
  test <- homogeneity_test(x, y)
  expect_identical(.Random.seed, seed)
  again <- homogeneity_test(x[sample(60), ], y[sample(70), ])
  expect_identical(again[parts], test[parts])
  expect_gt(length(unique(replicate(5, homogeneity_test(y[1:30, ], y[31:70, ], B = 999)$p.value))),
            1)
})

test_that("permutations stop early when the verdict is plain, and go on when it is close", {
  drawn <- function(p, ...) {
    permute_until_safe(function(B) list(p.value = max(p, 1 / (B + 1)), B = B), ...)$B
  }
  expect_equal(vapply(c(0.5, 0.09, 0.055, 0.02, 0), drawn, 0, alpha = 0.05),
               c(199, 999, 9999, 999, 999))
  expect_equal(c(drawn(0.5, 1e-4), drawn(0, 1e-4), drawn(0.05, 0.05, B = 19)), c(199, 99999, 19))
  expect_lte(homogeneity_test(sqrt(1:30) + 9, sqrt(1:30), alpha = 0.001)$p.value, 0.001)
})

test_that("the level holds on ties, tiny samples and unequal ones", {
  set.seed(2)
  expect_level(families_p(rbinom(5, 1, 0.2), rbinom(5, 1, 0.2)))
  flags <- function(rows) matrix(rbinom(3 * rows, 1, 0.5), rows)
  expect_level(families_p(flags(20), flags(20)))
  expect_level(families_p(mixed_table(6), mixed_table(50)))
})

test_that("each family finds its own kind of difference", {
  set.seed(3)
  base <- function() normal_rows(200, 4)
  board <- normal_rows(450, 4)
  board <- head(board[(floor(3 * pnorm(board[, 1])) + floor(3 * pnorm(board[, 2]))) %% 2 == 0, ],
                200)
  linked <- base()
  linked[, 2] <- (linked[, 1] + linked[, 2]) / sqrt(2)
  changed <- list(column = cbind(rexp(200) - 1, base()[, -1]), shift = base() + 0.4,
                  spread = 1.3 * base(),
                  dependence = linked, grid = board,
                  neighbours = rbind(base()[1:160, ], normal_rows(40, 4) / 9))
  for (family in family_names) {
    expect_equal(families_p(changed[[family]], base(), 99, families = family), 0.01, label = family)
    expect_equal(families_p(changed[[family]], base(), 99), 0.01, label = family)
  }
})

test_that("a seed fixes the result, whatever the threads and the processor", {
  set.seed(4)
  x <- mixed_table(700)
  y <- mixed_table(900)
  run <- function(threads, ...) {
    set.seed(5)
    homogeneity_test(x, y, B = 99, threads = threads, ...)
  }
  expect_identical(run(2), run(1))
  expect_identical(on_portable_path(run(2)), run(1))
  expect_identical(run(2, ranker = "histogram"), run(1, ranker = "histogram"))
})

test_that("awkward tables work", {
  set.seed(6)
  x <- normal_rows(10, 200)
  expect_lte(homogeneity_test(x + 2, normal_rows(10, 200), B = 99)$p.value, 0.02)
  expect_equal(homogeneity_test(normal_rows(10, 2) + 2, normal_rows(1e4, 2), B = 99)$p.value, 0.01)
  expect_gte(homogeneity_test(x[, c(1, 1, 2)], x[, c(1, 1, 2)], B = 99)$p.value, 0.9)
  for (shape in score_shapes) {
    test <- homogeneity_test(cbind(shape(20), shape(20)), cbind(shape(9), NA), B = 99)
    expect_equal(test$p.value, 0.01)
    expect_false(anyNA(test$rows))
  }
  alone <- homogeneity_test(9, rnorm(99), B = 99)
  expect_null(alone$roc)
  expect_identical(unname(alone$estimate), NA_real_)
})

test_that("the result says which method ran", {
  set.seed(7)
  x <- normal_rows(40, 2) + 1.5
  y <- normal_rows(40, 2)
  for (method in c("permutation", "split")) {
    test <- homogeneity_test(x, y, phi = phi_push(3), method = method, B = 19)
    expect_match(tolower(test$method), paste0("^", method, ".*phi_push\\(3\\)"))
    expect_equal(test$p.value, 0.05)
  }
  expect_match(homogeneity_test(rnorm(600), rnorm(600), phi = phi_mww(), B = 9)$method, "^Split")
  expect_identical(homogeneity_test(x, y, c("shift", "grid"), B = 9)$families$family,
                   c("shift", "grid"))
})

test_that("a planted change in real loans is named, and random halves are quiet", {
  loans <- shared_data("lending_club.csv.gz")
  set.seed(8)
  halves <- split(loans, sample(nrow(loans)) %% 2)
  expect_gt(homogeneity_test(halves[[1]], halves[[2]], B = 199)$p.value, 0.05)
  halves[[1]]$revol_util <- halves[[1]]$revol_util * 1.05
  test <- homogeneity_test(halves[[1]], halves[[2]], B = 199)
  expect_equal(test$p.value, 1 / 200)
  expect_identical(differing_columns(test)$column, "revol_util")
})

test_that("bad settings are refused", {
  expect_refusal(homogeneity_test(), "`x` is missing")
  expect_refusal(homogeneity_test(1:5), "`y` is missing")
  expect_refusal(homogeneity_test(1:5, 1:5, ranker = "forest"), "`ranker` must be one of")
  expect_refusal(homogeneity_test(1:5, 1:5, ranker = "grid"), "too few columns")
  expect_refusal(homogeneity_test(1:5, 1:5, phi = sqrt), "`phi`")
  expect_refusal(homogeneity_test(1:5, 1:5, method = "exact"), "`method`")
  expect_refusal(homogeneity_test(1:5, 1:5, B = 0), "`B`")
  expect_refusal(homogeneity_test(1:5, 1:5, conf.level = 1), "`conf.level`")
  expect_refusal(homogeneity_test(1:5, 1:5, wieghts = 1), "wieghts")
  expect_refusal(homogeneity_test(1:5, 1:5, alpha = "a"), "`alpha`")
  expect_refusal(homogeneity_test(matrix(0, 1, 3000), matrix(0, 1, 3000), B = 1e5), "Lower `B`")
})

test_that("a label in the place of the second sample is refused", {
  expect_refusal(homogeneity_test(mtcars$mpg, mtcars$am), "Use a formula")
})
