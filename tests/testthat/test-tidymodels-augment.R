test_that("augment() adds what predict() gives", {
  skip_if_not_installed("generics")
  rows <- typed_rows(200)
  card <- ranker_scorecard(y ~ ., rows)
  for (fit in c(mixed_models(), list(card))) {
    types <- c("score", "prob", "stratum", if (identical(fit, card)) "points")
    wanted <- setNames(lapply(types, predict, object = fit, newdata = rows), paste0(".", types))
    expect_identical(generics::augment(fit, rows), cbind(rows, wanted))
  }
  added <- generics::augment(card, newdata = rows, type = c("reasons", "terms"), most = 1)
  expect_named(added, c(names(rows), ".reason_1", paste0(".term_", names(rows)[1:6])))
  expect_identical(added$.reason_1, predict(card, rows, "reasons")$reason_1)
  expect_identical(added$.term_size, predict(card, rows, "terms")[, "size"])
  expect_identical(generics::augment(card, added[0, ], type = c("reasons", "terms"), most = 1),
                   added[0, ])
  expect_refusal(generics::augment(card), "data frame")
  expect_refusal(generics::augment(card, rows, mots = 2), "mots")
})
