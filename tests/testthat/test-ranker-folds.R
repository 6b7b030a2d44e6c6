test_that("folds share out each class evenly", {
  set.seed(1)
  positive <- runif(103) < 0.2
  input <- with_cv_folds(learner_input(rnorm(103), positive), 5)
  counts <- table(input$fold, is_positive(input))
  expect_lte(max(apply(cbind(counts, rowSums(counts)), 2, function(n) diff(range(n)))), 1)
})

test_that("a row that stands for many is split among the folds, and none is lost", {
  set.seed(2)
  for (scale in c(1, 1e9)) {
    counts <- c(40, 7, 1, 52) * scale
    input <- with_folds(learner_input(1:4, c(0, 0, 1, 1), counts = counts), 5)
    expect_equal(as.vector(rowsum(input$counts, input$x[[1]])), counts)
    expect_identical(is_positive(input), input$x[[1]] > 2)
    expect_equal(as.vector(rowsum(input$counts, input$fold)), rep(20 * scale, 5), tolerance = 0.06)
  }
})

test_that("fixed folds are even, keep every count, and draw no random number", {
  set.seed(1)
  before <- .Random.seed
  for (counts in list(NULL, rep(c(1, 7, 1e6), 10))) {
    input <- learner_input(1:30, rep(0:1, 15), counts = counts)
    input <- with_folds(input, 5)
    rows <- input$counts %||% rep(1, 30)
    expect_equal(c(rowsum(rows, input$x[[1]])), counts %||% rep(1, 30))
    expect_equal(c(rowsum(rows, input$fold)), rep(sum(rows) / 5, 5), tolerance = 0.01)
  }
  expect_identical(.Random.seed, before)
})
