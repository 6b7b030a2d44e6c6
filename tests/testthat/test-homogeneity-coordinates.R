test_that("the coordinates of Euclidean distances keep them, with landmarks too", {
  set.seed(1)
  for (rows in c(3, 40, most_landmarks + 50)) {
    distances <- dist(normal_rows(rows, 4))
    order <- sample(rows)
    pool <- with_coordinates(list(data = list(order)), distances)
    expect_equal(c(dist(do.call(cbind, pool$data))) * max(distances),
                 c(as.dist(as.matrix(distances)[order, order])))
  }
})

test_that("the test on distances holds its level, and finds a shift and a spread", {
  set.seed(2)
  group <- rep(1:0, each = 30)
  p <- function(x, ...) homogeneity_test(dist(x, "manhattan"), group, ...)$p.value
  expect_level(p(matrix(rpois(600, 2), 60), B = 19))
  expect_equal(p(normal_rows(60, 10) + group), 0.001)
  expect_equal(p(normal_rows(60, 10) * (1 + group), ranker = "spread"), 0.001)
  expect_equal(p(matrix(0, 60, 2)), 1)
})

test_that("distances take a formula, a design and new rows", {
  set.seed(3)
  data <- data.frame(site = rep(1:2, 40), treated = rep(c(TRUE, FALSE), each = 40))
  x <- normal_rows(80, 5) + data$treated
  distances <- dist(x)
  test <- homogeneity_test(distances ~ treated, data, block = site)
  expect_identical(test$conf.int,
                   homogeneity_test(distances, data$treated, block = data$site)$conf.int)
  expect_output(print(test), "on distances")
  expect_equal(homogeneity_test(distances ~ treated, data, subset = site == 1)$sizes, c(20, 20))
  new <- as.matrix(dist(rbind(x, 1, 0)))[81:82, 1:80]
  expect_lt(diff(predict(test, new)), 0)
  expect_refusal(predict(test, x), "distances to the rows")
  expect_refusal(homogeneity_test(distances, distances), "one `dist`")
  expect_refusal(homogeneity_test(distances ~ treated + site, data), "`adjust`")
  expect_refusal(homogeneity_test(distances, data$treated, "tree"), "needs a table")
  expect_refusal(homogeneity_test(replace(distances, 1, NA), data$treated), "finite")
})

test_that("a sparse matrix has the columns' own AUCs, and its planted column is named", {
  skip_if_not_installed("Matrix")
  set.seed(4)
  x <- round(Matrix::rsparsematrix(300, 70, 0.1, dimnames = list(NULL, paste0("w", 1:70))))
  x[1:50, "w9"] <- 2
  first <- 1:300 <= 140
  test <- homogeneity_test(x[first, ], x[!first, 70:1])
  expect_identical(unlist(test$columns[1, c("column", "difference")]),
                   c(column = "w9", difference = "higher"))
  own <- abs(apply(as.matrix(x), 2, auc_by_ranks, first) - 0.5)
  expect_equal(test$columns$effect, unname(own[test$columns$column]))
  expect_identical(homogeneity_test(x, first)$columns, test$columns)
  expect_gt(auc_by_ranks(predict(test, x), first), 0.6)
  expect_equal(predict(test, as.matrix(x[1:5, 70:1])), predict(test, x)[1:5])
  expect_refusal(homogeneity_test(x, x[, -1]), "same columns")
  expect_refusal(homogeneity_test(replace(x, 1, NA), first), "missing")
  expect_level(homogeneity_test(Matrix::rsparsematrix(60, 40, 0.1), 1:60 <= 20, B = 19)$p.value)
})

test_that("the rows of distances are matched by name", {
  set.seed(1)
  x <- `rownames<-`(normal_rows(40, 3) + 2 * (1:40 <= 20), paste0("s", 1:40))
  sites <- data.frame(kind = rep(c("a", "b"), each = 20), row.names = rownames(x))
  mixed <- sites[sample(40), , drop = FALSE]
  distances <- dist(x)
  expect_equal(homogeneity_test(distances ~ kind, mixed)$p.value, 0.001)
  expect_equal(homogeneity_test(distances ~ kind, data = mixed)$p.value, 0.001)
  expect_equal(homogeneity_test(distances, setNames(mixed$kind, rownames(mixed)))$p.value, 0.001)
  rownames(mixed)[1] <- "another"
  expect_refusal(homogeneity_test(distances ~ kind, mixed), "another order")
  numbered <- dist(`rownames<-`(x, 40:1))
  expect_refusal(homogeneity_test(numbered ~ kind, `rownames<-`(sites, NULL)), "another order")
})
