# Monthly rows of customers with five fixed columns, one that varies, and no identifier.
customer_rows <- function(customers, months, varying = rnorm) {
  rows <- data.frame(age = round(runif(customers, 20, 70)), income = round(rlnorm(customers, 10)),
                     region = sample(letters[1:6], customers, TRUE), tenure = rpois(customers, 8),
                     score = round(rnorm(customers), 1))
  rows$y <- runif(customers) < plogis(rows$score - 0.03 * (rows$age - 45) - 1.5)
  customer <- sample(rep(seq_len(customers), months))
  structure(cbind(balance = varying(length(customer)), rows[customer, ]), customer = customer)
}

all_learners <- sapply(learner_names(), check_learner)

test_that("no model depends on the order of its rows", {
  rows <- typed_rows(400)
  rows <- cbind(rows[c(1:400, 1:40), ], w = runif(440), centre = sample(60, 440, TRUE))
  for (learn in all_learners) {
    shuffled <- rows[sample(440), ]
    expect_identical(learn(y ~ . - w - centre, shuffled), learn(y ~ . - w - centre, rows))
    expect_identical(learn(y ~ ., shuffled, weights = w, cluster = centre),
                     learn(y ~ ., rows, weights = w, cluster = centre))
  }
})

test_that("the rows of a subject share a fold, however the subject is known", {
  set.seed(1)
  for (varying in list(rnorm, function(n) rpois(n, 3))) for (months in c(2, 12)) {
    rows <- customer_rows(500, months, varying)
    rows$customer_id <- attr(rows, "customer")
    inputs <- suppressMessages(list(learner_input(y ~ . - customer_id, rows),
                                    learner_input(y ~ ., rows),
                                    learner_input(y ~ ., rows, cluster = customer_id)))
    for (input in lapply(inputs, with_folds, 5)) {
      subject <- row_hashes(input$x[c("age", "income", "region", "tenure", "score")])
      expect_gt(mean(tapply(input$fold, subject, var) == 0), 0.98)
      expect_equal(input$design_effect, months, tolerance = 0.15)
    }
  }
})

test_that("copies stay together, but the cells of coarse columns do not", {
  set.seed(1)
  rows <- data.frame(a = rnorm(200), b = rnorm(200), y = 0:1)
  expect_identical(max(fold_units(learner_input(y ~ ., rows[c(1:200, 1:30), ]))), 200L)
  expect_identical(with_folds(learner_input(y ~ ., rows, counts = rep(3, 200)), 5)$rows, 200L)
  cells <- data.frame(a = sample(4, 2000, TRUE), b = sample(letters[1:5], 2000, TRUE))
  cells <- transform(cells, twin = toupper(b), y = a > 2 & b != "a")
  expect_identical(max(fold_units(learner_input(y ~ ., cells))), 2000L)
})

test_that("repeated subjects neither flatter a model nor make it worse", {
  set.seed(2)
  rows <- customer_rows(1500, 8)
  once <- rows[!duplicated(attr(rows, "customer")), ]
  new <- customer_rows(10000, 1)
  auc <- function(fit) empirical_auc(model_scores(fit, new, 1L), new$y)
  for (learn in all_learners) {
    fit <- learn(y ~ ., rows)
    single <- learn(y ~ ., once)
    expect_gt(auc(fit), auc(single) - 0.015)
    expect_lt(fit$auc, single$auc + 0.02)
    expect_output(print(fit), "one subject")
  }
})

test_that("a few clusters give as many folds, or none", {
  rows <- transform(typed_rows(300), site = 1:3, ward = 1:5)
  expect_identical(ranker_boost(y ~ size, rows, cluster = ward)$styles$members[1], 5)
  for (learn in all_learners) expect_gt(learn(y ~ size + kind, rows, cluster = site)$auc, 0.6)
  expect_refusal(ranker_boost(y ~ size, rows, cluster = site, folds = 4), "Lower it")
})

test_that("two columns that are often equal, and decide the label, do not make subjects", {
  set.seed(1)
  rows <- data.frame(ground = sample(500:1500, 3000, TRUE), noise = rnorm(3000))
  rows$total <- rows$ground + rbinom(3000, 1, 0.2) * sample(300:900, 3000, TRUE)
  input <- learner_input(total + 50 * noise > 1100 ~ ground + total + noise, rows)
  expect_null(input$subjects)
  expect_identical(input$design_effect, 1)
})
