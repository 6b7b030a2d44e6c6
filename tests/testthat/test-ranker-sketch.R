share_of <- function(fit, rows) c(training_share(fit, encode(fit$encoder, rows)))
is_training <- function(fit, rows) has_training_rows(fit, encode(fit$encoder, rows))

test_that("a model knows its training rows, in any order, in part, and through a text file", {
  rows <- typed_rows(600)
  new <- typed_rows(600, seed = 2)
  for (fit in mixed_models()) {
    expect_identical(is_training(fit, rows[600:2, ]), !is.null(cut_model(fit)$sketch))
    expect_false(is_training(fit, new))
  }
  fit <- mixed_models()$boost
  expect_true(is_training(fit, transform(rows[1:20, ], size = signif(size, 12))))
  expect_equal(share_of(fit, rbind(rows[1:300, ], new[1:300, ])), 0.5, tolerance = 0.15)
  expect_identical(share_of(replace(fit, "sketch", NULL), rows), NA_real_)
})

test_that("the sketch of many rows is small, and a fifth of all other rows seem to be in it", {
  rows <- typed_rows(40000)
  fit <- ranker_tree(y ~ ., rows)
  expect_lt(length(fit$sketch$bits), 4300)
  expect_gt(mean(as.logical(rawToBits(fit$sketch$bits))), 0.2)
  expect_true(is_training(fit, rows[1:500, ]))
})

test_that("new rows that repeat training rows by chance are not taken for them", {
  set.seed(1)
  for (values in c(3, 10, 30, 60)) for (turn in 1:5) {
    rows <- data.frame(a = sample(values, 1000, TRUE), b = rpois(1000, values), y = 0:1)
    expect_false(is_training(ranker_linear(y ~ ., rows[1:500, ], ridge = 1), rows[501:1000, ]))
  }
})

test_that("new rows from the same timetable are not taken for training rows", {
  set.seed(1)
  timetable <- data.frame(miles = sample(3000, 600), minute = sample(1400, 600))
  rows <- cbind(timetable[sample(600, 9000, TRUE), ], late = NA)
  rows$late <- runif(9000) < plogis((rows$minute + rows$miles) / 1500 - 2)
  fit <- check_model(ranker_linear(late ~ ., rows[1:6000, ]))
  expect_false(has_training_rows(fit, encode(fit$encoder, rows[-(1:6000), ])))
})
