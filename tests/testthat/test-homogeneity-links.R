test_that("a shuffled column is named, with the columns that it no longer follows", {
  set.seed(1)
  draw <- function() {
    size <- rnorm(400)
    data.frame(noise = rnorm(400), a = size + rnorm(400), b = exp(size + rnorm(400)),
               kind = ifelse(size + rnorm(400) > 0, "big", "small"), price = size + rnorm(400) / 2)
  }
  x <- transform(draw(), price = sample(price))
  y <- draw()
  for (ranker in c("auto", "boost")) {
    test <- homogeneity_test(x, y, ranker, B = 199)
    expect_identical(test$columns$column[!is.na(test$columns$p.dependence)], "price")
    expect_identical(test$columns$column[1], "price")
    expect_setequal(strsplit(test$columns$partners[1], ", ")[[1]], c("a", "b", "kind"))
  }
  link <- test$links[test$links$partner == "a", ]
  expect_lt(max(abs(c(link$first - cor(x$a, x$price), link$second - cor(y$a, y$price)))), 0.03)
  expect_output(print(test), "price +kind")
  both <- homogeneity_test(x[c(1, 2, 5)], y[c(1, 2, 5)], B = 199)
  expect_setequal(both$columns$column[nzchar(both$columns$partners)], c("a", "price"))
  expect_identical(nrow(both$links), 1L)
})

test_that("the strongest link holds its level, beside a shifted column", {
  set.seed(2)
  expect_level({
    pool <- pool_of_two(cbind(rnorm(40) + 1, normal_rows(40, 4)), normal_rows(40, 5))
    test <- quick_test(pool)
    min(1, link_table(pool, test$plan, test$weighed, logical(5), 0.2)$p.adjusted)
  })
})
