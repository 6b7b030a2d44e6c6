test_that("both accounts put the strongest column first, for every learner", {
  new <- typed_rows(1000, seed = 2)
  for (fit in mixed_models()[names(learners)]) {
    own <- ranker_importance(fit)
    shuffled <- ranker_importance(fit, new, repeats = 2)
    expect_equal(sum(own$importance), 1)
    expect_identical(c(own$column[1], shuffled$column[1]), c("size", "size"))
    expect_lt(abs(shuffled$importance[shuffled$column == "noise"]), 0.02)
  }
})

test_that("shuffling the only column loses all that is above chance", {
  rows <- typed_rows(4000)
  fit <- ranker_histogram(y ~ size, rows)
  expect_equal(ranker_importance(fit, rows)$importance, fit$auc - 0.5, tolerance = 0.05)
  expect_refusal(ranker_importance(fit, rows["size"]), "no label")
  expect_refusal(ranker_importance(fit, rows, repeats = 0), "`repeats`")
})

test_that("a summary shows the strata and the columns", {
  for (fit in mixed_models()[c("strata.tree", "strata.linear")]) {
    expect_output(print(summary(fit)), "counted on.*importance:.*size")
  }
})

test_that("the loss is that of scoring every shuffled table again", {
  rows <- typed_rows(700)
  rows$noise[1:70] <- -1
  special <- list(noise = -1)
  additive <- c(ranker_boost, ranker_linear, ranker_scorecard)
  fits <- c(mixed_models(), lapply(additive, function(learn) {
    learn(y ~ ., rows, special = special)
  }), list(ranker_linear(y ~ ., rows, degree = 2)))
  for (fit in fits) {
    set.seed(1)
    found <- ranker_importance(fit, rows, repeats = 1)
    set.seed(1)
    order <- sample.int(700)
    auc <- function(rows) empirical_auc(model_scores(fit, rows, 1L), rows$y)
    wanted <- vapply(found$column, function(name) {
      auc(rows) - auc(replace(rows, name, rows[order, name]))
    }, 0, USE.NAMES = FALSE)
    expect_equal(found$importance, wanted, tolerance = 1e-4)
  }
})
