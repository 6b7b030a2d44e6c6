test_that("scores are those of the stored terms", {
  new <- varied_rows(700, seed = 2)
  new$b[1:5] <- c(NA, Inf, -Inf, 1e300, 50)
  for (degree in 1:3) {
    fit <- seeded_fit(ranker_linear, y ~ ., varied_rows(300), degree = degree)
    columns <- without_unseen_warning(encode(fit$encoder, new))
    expect_equal(all_scores(fit, new), linear_by_definition(fit$rule, columns), tolerance = 1e-13)
  }
})

# The mean of phi(F(score + noise)) over the positives, where F is the law of the blurred scores.
blurred_w <- function(score, y, f) {
  below <- pnorm(outer(seq(min(score) - 5, max(score) + 5, by = 0.1), score, "-"))
  area <- approxfun(0:5000 / 5000, cumsum(c(0, f((1:5000 - 0.5) / 5000))) / 5000)
  pooled <- rowMeans(below)
  sum(diff(rowMeans(below[, y == 1])) * diff(area(pooled)) / diff(pooled))
}

test_that("the fit maximises the blurred W less the ridge penalty", {
  set.seed(1)
  data <- two_signal_rows(150)
  for (phi in list(phi_mww(), phi_push(4), phi_local(0.7))) {
    input <- with_training(learner_input(y ~ ., data), no_folds)
    rule <- blank_linear_rule(input, 1L)
    ridges <- ridge_path(input, 0.01)
    found <- maximise_w(input, rule, stored_phi(phi), ridges, precision = 1e-6)$coefficients
    f <- approxfun(0:phi_steps / phi_steps, phi_on_auc_scale(stored_phi(phi), input))
    objective <- function(b) {
      score <- linear_by_definition(filled_rule(rule, b), input$x)
      blurred_w(score, is_positive(input), f) - 0.01 * sum(b^2) / 2
    }
    best <- optim(found, objective, control = list(fnscale = -1, reltol = 1e-6))
    # The cells are too coarse to place a jump exactly.
    expect_lt(best$value - objective(found), if (phi$name == "local") 5e-4 else 1e-5)
  }
})

test_that("coef() is in the predictors' units, and near the true log-odds", {
  set.seed(1)
  data <- data.frame(a = rnorm(8000, 50, 10), b = rexp(8000), g = sample(c("u", "v"), 8000, TRUE))
  data$y <- rbinom(8000, 1, plogis(0.1 * data$a - data$b + (data$g == "v") - 5))
  data$b[1:200] <- NA
  fit <- ranker_linear(y ~ ., data)
  b <- coef(fit)
  expect_named(b, c("(Intercept)", "a", "b", "b is missing", "g = u", "g = v"))
  expect_equal(unname(c(b["a"] * 10, b["b"], b["g = v"] - b["g = u"])), c(1, -1, 1),
               tolerance = 0.1)
  data$a[1] <- 1e4
  design <- with(data, cbind(1, a, ifelse(is.na(b), 0, b), is.na(b), g == "u", g == "v"))
  expect_equal(drop(design %*% b), all_scores(fit, data))
  expect_setequal(summary(fit)$coefficient, b[-1])
  expect_output(print(fit), "Linear ranking for phi_mww.*g = v")
})

test_that("products find a ring, and their coefficients are measured from the centre", {
  set.seed(1)
  data <- data.frame(a = rnorm(800, 5), b = rnorm(800), flag = runif(800) < 0.5)
  data$y <- (data$a - 5)^2 + data$b^2 < 1
  expect_lt(ranker_linear(y ~ ., data)$auc, 0.6)
  fit <- ranker_linear(y ~ ., data, degree = 2)
  expect_gt(fit$auc, 0.99)
  b <- coef(fit)
  expect_named(b, c("(Intercept)", "a", "b", "flag", "a^2", "a:b", "a:flag", "b^2", "b:flag"))
  x <- as.data.frame(Map(`-`, data[1:3], attr(b, "centre")))
  design <- with(x, cbind(1, a, b, flag, a^2, a * b, a * flag, b^2, b * flag))
  expect_equal(drop(design %*% b), predict(fit, data))
})

test_that("the terms are all the products within each column's powers", {
  for (powers in list(c(4, 0, 1, 2), 1, c(1, 1), c(0, 0), 4)) {
    all <- as.matrix(expand.grid(lapply(powers, seq, from = 0)))
    wanted <- all[rowSums(all) %in% 1:4, , drop = FALSE]
    terms <- product_terms(powers, 4L)
    found <- vapply(split(terms, col(terms)), function(t) toString(tabulate(t, length(powers))), "")
    expect_identical(sort(unname(found)), sort(as.character(apply(wanted, 1, toString))))
  }
})

test_that("neither an outlier nor a column's unit matters", {
  data <- varied_rows(600)[c("a", "b", "y")]
  plain <- predict(seeded_fit(ranker_linear, y ~ ., data), data)
  for (unit in c(1e-200, 1e200)) {
    scaled <- transform(data, a = a * unit)
    expect_equal(predict(seeded_fit(ranker_linear, y ~ ., scaled), scaled), plain, tolerance = 1e-3)
  }
  spoilt <- data
  spoilt[1, c("a", "y")] <- c(1e12, 0)
  fit <- seeded_fit(ranker_linear, y ~ ., spoilt)
  expect_gt(cor(predict(fit, data), plain), 0.99)
  expect_equal(sd(predict(fit, data)), sd(plain), tolerance = 0.2)
})

test_that("the ridge follows the data, or is the one given", {
  set.seed(1)
  x <- matrix(rnorm(5000 * 40), ncol = 40)
  x <- x + x[, 1]
  y <- rbinom(5000, 1, plogis(x[, 2] - x[, 3] / 2 + rowMeans(x)))
  expect_gt(ranker_linear(x[1:100, ], y[1:100])$ridge, ranker_linear(x, y)$ridge)
  fit <- ranker_linear(x[1:100, ], y[1:100], ridge = 0.02)
  expect_identical(fit$ridge, 0.02)
  expect_false(fit$held_out)
})

test_that("a top-heavy phi wins at the top and loses overall", {
  set.seed(1)
  train <- two_signal_rows(3000)
  test <- two_signal_rows(20000)
  rocs <- lapply(list(phi_mww(), phi_local(0.92)), function(phi) {
    empirical_roc(predict(ranker_linear(y ~ ., train, phi = phi), test), test$y)
  })
  expect_gt(partial_auc(rocs[[2]], fpr = c(0, 0.02)),
            1.05 * partial_auc(rocs[[1]], fpr = c(0, 0.02)))
  expect_lt(empirical_auc(rocs[[2]]), empirical_auc(rocs[[1]]))
})

test_that("bad settings are refused by name", {
  expect_refusal(ranker_linear(am ~ wt, mtcars, degree = 0), "`degree`")
  expect_refusal(ranker_linear(am ~ wt, mtcars, ridge = 0), "`ridge`")
  expect_refusal(ranker_linear(am ~ ., mtcars, degree = 10), "5,000 products")
})

test_that("wild values are counted in one warning, and heavy tails are not", {
  set.seed(1)
  data <- data.frame(amount = rlnorm(500, 0, 1.5), age = rnorm(500, 40, 10))
  fit <- ranker_linear(data, runif(500) < plogis(data$amount / 3 + (data$age - 45) / 10))
  wild <- function(fit, rows) wild_rows(fit, encode(fit$encoder, rows))
  expect_silent(wild(fit, data))
  new <- data.frame(amount = c(Inf, 99999999, 1, NA), age = c(40, 40, -Inf, 150))
  for (model in list(fit, within.list(fit, rule[c("least", "most")] <- NULL))) {
    expect_warning(wild(model, new[1:3, ]), "`amount` has 2 values, `age` has 1 value infinite",
                   class = "rocrank_warning")
  }
})

test_that("a row with a wild value gets NA of every type, and the other rows are as they were", {
  rows <- typed_rows(3, seed = 2)
  wild <- replace(rows, "size", list(c(99999999, rows$size[-1])))
  for (fit in mixed_models()[c("linear", "strata.linear")]) {
    for (type in c("score", "prob", "stratum", "points")) {
      expect_warning(found <- predict(fit, wild, type), "`size` has 1 value .* get NA")
      expect_identical(found, replace(predict(fit, rows, type), 1, NA))
    }
  }
})
