planted_test <- function() {
  set.seed(1)
  homogeneity_test(transform(mixed_table(80), money = 5 * money, region = "a"), mixed_table(80),
                   B = 99)
}

test_that("the printout has the verdict, the effect and the columns", {
  text <- paste(capture.output(planted_test()), collapse = "\n")
  expect_match(text, "p-value = 0.01, from 99 permutations")
  expect_match(text, "held-out AUC = 0.\\d+, 95% interval")
  expect_match(text, "money +higher")
  expect_no_match(text, "constant")
  expect_output(print(homogeneity_test(1, 1)), "No single column")
})

test_that("plot() draws every kind of column, and restores par()", {
  pdf(NULL)
  on.exit(dev.off())
  test <- planted_test()
  before <- par("mfrow", "mar", "cex", "mgp", "pty")
  expect_identical(plot(test, main = "Title"), test)
  expect_identical(par("mfrow", "mar", "cex", "mgp", "pty"), before)
  skip_if(getRversion() < "4.2.0", "older R warns of any axis whose ends are a few bits apart")
  for (column in c(mixed_table(40), lapply(score_shapes, function(shape) shape(40)),
                   list(rep(NA, 40)))) {
    picture <- column_picture(column, 1:40 <= 15)
    expect_equal(rowSums(picture$shares) + picture$missing, c(1, 1))
    expect_silent(draw_chart(picture_chart(picture, c("x", "y"))))
  }
  expect_refusal(plot(test, columns = -1), "`columns`")
  expect_refusal(plot(homogeneity_test(1, 1)), "no held-out curve")
})

test_that("tidy() gives the test or one of its tables", {
  skip_if_not_installed("generics")
  test <- planted_test()
  expect_equal(unlist(generics::tidy(test)[1:3]), c(test$estimate, test$conf.int),
               ignore_attr = TRUE)
  expect_identical(generics::tidy(test, "families"), test$families)
})

test_that("summary(), as.data.frame() and confint() give the result's parts", {
  test <- planted_test()
  expect_identical(summary(test)$p.value, test$p.value)
  expect_identical(as.data.frame(test), test$columns)
  expect_identical(confint(test), matrix(test$conf.int, 1,
                                         dimnames = list("held-out AUC", c("2.5 %", "97.5 %"))))
  expect_lt(diff(c(confint(test, level = 0.8))), diff(test$conf.int))
})

test_that("tidy() gives the limits at the level that is asked for", {
  skip_if_not_installed("generics")
  test <- function(...) homogeneity_test(Species ~ Sepal.Width, iris, alpha = 0.05, ...)
  for (part in c("test", "groups")) {
    expect_equal(generics::tidy(test(), part, conf.level = 0.5),
                 generics::tidy(test(conf.level = 0.5), part))
  }
  expect_refusal(generics::tidy(test(), conf.level = 2), "conf.level")
})
