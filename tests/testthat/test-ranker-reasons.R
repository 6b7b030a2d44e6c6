rows <- typed_rows(600)
new <- typed_rows(50, seed = 2)
card <- ranker_scorecard(y ~ ., rows, threads = 1)
models <- c(mixed_models(), list(card = card, grades = ranker_strata(card, rows, breaks = 0.3)))

test_that("terms add up to the score of every model", {
  for (fit in models) {
    terms <- predict(fit, new, "terms")
    expect_identical(colnames(terms), fit$encoder$names)
    expect_equal(rowSums(terms) + attr(terms, "constant"), predict(fit, new))
    expect_identical(nrow(predict(fit, new[0, ], "terms")), 0L)
    expect_identical(dim(predict(fit, new[0, ], "reasons")), c(0L, 4L))
  }
  expect_lt(max(abs(colMeans(predict(card, rows, "terms")))), 1e-12)
})

test_that("reasons are the largest terms above 0, in order", {
  for (fit in models) {
    terms <- predict(if (length(fit$encoder$names) > 1) cut_model(fit) else fit, new, "terms")
    adverse <- function(row) head(colnames(terms)[order(-row)], sum(row > 0))[1:7]
    wanted <- t(apply(terms, 1, adverse))
    reasons <- as.matrix(predict(fit, new, "reasons", most = 7))
    reasons[] <- sub(paste0(".*(", paste(colnames(terms), collapse = "|"), ").*"), "\\1", reasons)
    expect_identical(unname(reasons), wanted)
  }
})

test_that("reasons give the bin, or else the value", {
  row <- data.frame(size = c(3.123456789, -3), count = 0, flag = FALSE, kind = c("a", "b"),
                    grade = "low", noise = 0.5)
  expect_match(predict(card, row, "reasons")$reason_1[1], "^size >= [0-9.]+$")
  expect_identical(predict(mixed_models()$linear, row, "reasons")$reason_1,
                   c("size is 3.123457", "kind is b"))
  coded <- transform(rows, size = ifelse(y & noise < 0.3, -99, size))
  fit <- ranker_linear(y ~ ., coded, special = list(size = -99))
  expect_identical(predict(fit, transform(row[1, ], size = -99), "reasons")$reason_1, "size is -99")
  expect_identical(colnames(predict(fit, row, "terms")), names(row))
})

test_that("points follow the probability, and those of a card's grades are the card's", {
  for (fit in mixed_models()) {
    odds <- 1 / predict(fit, new, "prob") - 1
    expect_identical(predict(fit, new, "points"), round(600 + 20 * log2(odds / 50)))
  }
  expect_identical(predict(models$grades, new, "points"), predict(card, new, "points"))
})

test_that("the shell adds a scorecard's points, and any model's reasons", {
  rows <- typed_rows(300)
  rows$size <- round(rows$size, 2)
  card <- ranker_scorecard(y ~ ., rows)
  for (fit in list(card, ranker_strata(card, rows, breaks = 0.3), ranker_linear(y ~ size, rows))) {
    saveRDS(fit, model <- tempfile())
    run <- cli_json("score", model, csv_file(rows), "--reasons", "2", "--out", out <- tempfile())
    expect_identical(run$added, c(usual_types(fit), "reason_1", "reason_2"))
    scored <- read.csv(out, na.strings = "", colClasses = c(reason_2 = "character"))
    expect_identical(scored[c("reason_1", "reason_2")], predict(fit, rows, "reasons", most = 2))
    expect_equal(scored$points, if (is_scorecard(fit)) predict(card, rows, "points"))
  }
  expect_cli_failure(run_cli("score", model, out, "--reasons", "0", "--out", "-"), "--reasons", 2L)
})
