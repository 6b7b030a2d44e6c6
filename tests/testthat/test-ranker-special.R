coded_rows <- function(rows, codes, each = 60, round = FALSE) {
  set.seed(1)
  data <- data.frame(x = rlnorm(rows, 8), z = rnorm(rows))
  if (round) data$x <- round(data$x, -1)
  rate <- plogis(data$z / 2 - (log(data$x + 1) - 8) / 2 - 1)
  data$x[seq_len(2 * each)] <- rep(codes, each = each)
  rate[seq_len(2 * each)] <- rep(c(0.95, 0.02), each = each)
  transform(data, y = runif(rows) < rate, x = replace(x, 200:300, NA))
}

for (name in c("boost", "linear", "tree", "histogram")) {
  test_that(paste(name, "gives each special code a probability of its own"), {
    data <- coded_rows(5000, c(-1, -2))
    fit <- seeded_fit(check_learner(name), y ~ ., data, special = list(x = c(-1, -2)))
    prob <- predict(fit, data.frame(x = c(-1, -2, NA), z = 0), "prob")
    expect_gt(prob[1], 0.65)
    expect_lt(prob[2], 0.15)
    expect_false(is.unsorted(prob[c(2, 3, 1)], strictly = TRUE))
    expect_setequal(ranker_importance(fit, data)$column, c("x", "z"))
    expect_setequal(ranker_importance(fit)$column, c("x", "z"))
    expect_output(print(fit), "x code")
  })
}

test_that("new rows are encoded as the training rows were, for every type with codes", {
  data <- varied_rows(200)
  data$time <- as.POSIXct(data$day)
  data$wait <- as.difftime(data$b, units = "days")
  special <- list(a = Inf, b = c(0, -1), day = data$day[1], grade = "mid", flag = TRUE,
                  time = data$time[2], wait = data$wait[1], group = "p")
  for (input in list(predictor_input(y ~ ., data), predictor_input(data[names(special)], data$y))) {
    input <- with_special(input, special)
    expect_true(validate_encoder(input$encoder))
    expect_identical(encode(input$encoder, data), input$x)
    expect_identical(sum(input$encoder$code_of > 0), 7L)
  }
  expect_refusal(ranker_tree(y ~ b, data, special = list(b = 1:31)), "at most 30")
  expect_refusal(ranker_tree(y ~ poly(b, 2), data, special = list(`poly(b, 2).1` = 0)), "several")
})

test_that("a monotone trend does not bind a code", {
  data <- coded_rows(3000, c(1e7, -1))
  fit <- seeded_fit(ranker_boost, y ~ ., data, monotone = c(x = -1), special = list(x = c(1e7, -1)))
  scores <- predict(fit, data.frame(x = c(1e7, 500, 3000, 2e4, -1), z = 0))
  expect_identical(order(-scores)[1], 1L)
  expect_false(is.unsorted(-scores[2:4]))
  expect_lt(scores[5], scores[3])
})

test_that("boosting tells undeclared spikes apart, at an end or inside", {
  for (case in list(list(c(-1, -2), TRUE), list(c(2998, 2999), FALSE))) {
    data <- coded_rows(20000, case[[1]], round = case[[2]])
    fit <- seeded_fit(ranker_boost, y ~ ., data, rounds = 60, leaves = 8)
    expect_gt(-diff(predict(fit, data.frame(x = case[[1]], z = 0), "prob")), 0.5)
  }
})

test_that("a tree sets rare codes apart, beside a common one, unless its rules are limited", {
  data <- coded_rows(30000, c(-1, -2))
  data$x[1000:9000] <- -9
  special <- list(x = c(-1, -2, -9))
  fit <- seeded_fit(ranker_tree, y ~ ., data, special = special)
  prob <- predict(fit, data[1:120, ], "prob")
  expect_lt(max(abs(tapply(prob - data$y[1:120], data$x[1:120], mean))), 0.08)
  expect_length(intersect(predict(fit, data[1:120, ]), predict(fit, data[-(1:120), ])), 0)
  expect_lte(nrow(strata_table(ranker_tree(y ~ ., data, 3, special = special))), 3)
})
