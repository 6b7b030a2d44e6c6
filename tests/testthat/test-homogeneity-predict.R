test_that("new rows are ranked as well as the held-out ones", {
  set.seed(1)
  kinds <- list(shift = function(x) x + 0.4, spread = function(x) 1.5 * x,
                link = function(x) cbind(x[, -1], (x[, 1] + 2 * x[, 2]) / sqrt(5)))
  for (kind in kinds) {
    test <- homogeneity_test(kind(normal_rows(200, 4)), normal_rows(200, 4))
    score <- predict(test, rbind(kind(normal_rows(2000, 4)), normal_rows(2000, 4)))
    expect_lt(abs(auc_by_ranks(score, 1:4000 <= 2000) - test$estimate), 0.07)
  }
})

test_that("a row's score does not depend on the other new rows", {
  set.seed(2)
  data <- cbind(mixed_table(200), first = rep(c(TRUE, FALSE), 100))
  data$money <- data$money * (1 + data$first)
  test <- homogeneity_test(first ~ . - money + log(money), data)
  new <- mixed_table(30)
  new$count[1:2] <- c(NA, Inf)
  score <- predict(test, new)
  expect_false(anyNA(score))
  expect_equal(vapply(1:30, function(i) predict(test, new[i, ]), 0), score, tolerance = 1e-5)
  expect_refusal(predict(test), "`newdata` is missing")
  expect_refusal(predict(test, new[-1]), "lacks")
})

test_that("the region is the planted box, and its shares are those of its rule", {
  set.seed(3)
  draw <- function(n) {
    data.frame(a = runif(n), b = runif(n), kind = sample(c("u", "v", "w"), n, TRUE))
  }
  x <- rbind(draw(700), transform(draw(300), a = 0.8 + a / 5, kind = "v"))
  y <- draw(1000)
  test <- homogeneity_test(x, y)
  expect_match(test$region$rule, "a > 0\\.(7[7-9]|8)")
  expect_match(test$region$rule, "kind is v")
  rule <- str2lang(gsub("and", "&", sub("is v", "== 'v'", test$region$rule)))
  expect_equal(test$region$shares, c(x = mean(eval(rule, x)), y = mean(eval(rule, y))))
  expect_output(print(test), "The difference is clearest where")
})

test_that("no rare text is stored or shown", {
  set.seed(4)
  x <- data.frame(town = c(rep("Leeds", 60), rep(paste0("Secret", 1:20), 2)), a = rnorm(100))
  test <- homogeneity_test(x, data.frame(town = "Leeds", a = rnorm(100)))
  expect_match(test$region$rule, rare_label, fixed = TRUE)
  expect_length(grepRaw("Secret", serialize(test, NULL)), 0)
})

test_that("a region names a category once, and two names need no `positive`", {
  set.seed(1)
  rows <- data.frame(arm = rep(c("b", "a"), each = 2000), size = rnorm(4000))
  rows$kind <- letters[1 + rbinom(4000, 9, plogis(rows$size) * ifelse(rows$arm == "a", 0.6, 1))]
  test <- homogeneity_test(arm ~ ., rows)
  expect_identical(test$samples, c("a", "b"))
  expect_length(gregexpr("kind is", test$region$rule)[[1]], 1)
})
