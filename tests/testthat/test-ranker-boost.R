test_that("scores are those of the stored trees, for values on and beside the cuts too", {
  fit <- seeded_fit(ranker_boost, y ~ ., varied_rows(400), folds = 3, rate = 0.3)
  new <- varied_rows(700, seed = 2)
  cuts <- fit$rule$cuts[[match(1, fit$rule$columns)]]
  near <- c(cuts, cuts * (1 + 2^-52), cuts * (1 - 2^-52), Inf, -Inf)
  new$a[seq_along(near)] <- near
  new$b[1:50] <- NA
  columns <- without_unseen_warning(encode(fit$encoder, new))
  expect_equal(predict_odd(fit, new), boost_by_definition(fit$rule, columns), tolerance = 1e-13)
})

# Newton steps with a ridge of 1, over every cut and both ways for missing values.
best_split <- function(x, rows, residual, curvature) {
  merit <- function(rows) sum(residual[rows])^2 / (sum(curvature[rows]) + 1)
  moves <- unlist(lapply(x, function(column) {
    above <- lapply(unique(column[!is.na(column)]), function(cut) column >= cut)
    c(lapply(above, `%in%`, TRUE), lapply(above, `%in%`, c(TRUE, NA)))
  }), recursive = FALSE)
  gains <- vapply(moves, function(up) merit(rows & up) + merit(rows & !up) - merit(rows), 0)
  list(gain = max(gains), moved = rows & moves[[which.max(gains)]])
}

tree_by_definition <- function(x, y, weights, score, leaves) {
  residual <- weights * (y - plogis(score))
  curvature <- weights * dlogis(score)
  leaf <- rep(1, length(y))
  for (k in 2:leaves) {
    splits <- lapply(seq_len(k - 1), function(l) best_split(x, leaf == l, residual, curvature))
    leaf[splits[[which.max(vapply(splits, `[[`, 0, "gain"))]]$moved] <- k
  }
  ave(residual, leaf, FUN = sum) / (ave(curvature, leaf, FUN = sum) + 1)
}

test_that("without randomness, the trees are the greedy Newton trees", {
  for (seed in 1:4) {
    data <- varied_rows(333, seed)
    x <- data.frame(a = round(3 * data$a), b = data$b, noise = round(5 * data$noise))
    weights <- if (seed > 2) runif(333)
    mass <- weights %||% rep(1, 333)
    mass <- mass * information(table(data$y)) / information(rowsum(mass, data$y))
    score <- rep(qlogis(weighted.mean(data$y, mass)), 333)
    for (round in 1:2) score <- score + 0.5 * tree_by_definition(x, data$y, mass, score, 4)
    fit <- ranker_boost(x, data$y, weights = weights, rounds = 2, leaves = 4, rate = 0.5,
                        randomize = FALSE)
    expect_lt(max(abs(predict(fit, x) - score)), 0.02)
    expect_false(fit$held_out)
    expect_equal(fit$auc, empirical_auc(predict(fit, x), data$y, weights = weights))
  }
})

test_that("threads that share a tree change nothing", {
  set.seed(1)
  x <- matrix(rnorm(50000 * 18), ncol = 18)
  y <- x[, 1] * x[, 18] + x[, 17] > rnorm(50000)
  fit <- function(n) seeded_fit(ranker_boost, x, y, rounds = 3, leaves = 256, threads = n)
  one <- fit(1)
  expect_identical(fit(2), one)
  expect_identical(on_portable_path(fit(3)), one)
  expect_identical(max(one$rule$sizes), 255L)
  expect_equal(one$auc, empirical_auc(predict(one, x), y))
})

test_that("it finds an interaction, and stops early only where there is little to learn", {
  set.seed(1)
  x <- data.frame(a = runif(3000, -1, 1), b = runif(3000, -1, 1),
                  g = sample(letters[1:4], 3000, TRUE))
  y <- xor(x$a * x$b > 0, x$g %in% c("a", "c"))
  fit <- ranker_boost(x[1:1500, ], y[1:1500])
  expect_gt(empirical_auc(predict(fit, x[-(1:1500), ]), y[-(1:1500)]), 0.98)
  noise <- ranker_boost(x[1:1500, ], sample(y, 1500))
  expect_lt(length(noise$rule$sizes), length(fit$rule$sizes))
  expect_equal(fit$styles$w, unname(mapply(`[`, fit$history, fit$styles$rounds + 1)))
})

test_that("monotone constraints hold everywhere, even against the data", {
  data <- varied_rows(800)
  data$wave <- runif(800, 0, 10)
  data$y <- ifelse(runif(800) < 0.4, sin(data$wave) > 0, data$y)
  fit <- seeded_fit(ranker_boost, y ~ ., data,
                    monotone = c(wave = 1, a = 1, b = 1, grade = -1, day = 0))
  steps <- function(fit, name, values) {
    rows <- data[rep(1:100, each = length(values)), ]
    rows[[name]] <- rep(values, 100)
    diff(matrix(predict(fit, rows), length(values)))
  }
  grid <- c(-Inf, seq(-3, 10, by = 0.1), Inf)
  for (name in c("wave", "a", "b")) expect_gte(min(steps(fit, name, grid)), 0)
  expect_lte(max(steps(fit, "grade", levels(data$grade))), 0)
  expect_gt(max(steps(fit, "a", grid)), 0)
  expect_lt(min(steps(ranker_boost(y ~ ., data), "wave", grid)), 0)
})

test_that("a top-heavy phi gives a small model a better top", {
  set.seed(1)
  rows <- function(n) {
    x <- matrix(runif(n * 6), n)
    high <- x[, 1] > 0.7
    logit <- ifelse(high, 3 * (x[, 2] + x[, 3] - 1) + 1, 5 * (x[, 4] + x[, 5] + x[, 6] - 1.5) - 3.5)
    data.frame(x, y = rbinom(n, 1, plogis(logit)))
  }
  train <- rows(1e4)
  test <- rows(2e4)
  top_w <- function(phi) {
    fit <- ranker_boost(y ~ ., train, phi = phi, rounds = 40, leaves = 2, rate = 0.5,
                        randomize = FALSE)
    empirical_w(predict(fit, test), test$y, phi = phi_local(0.9))
  }
  expect_gt(top_w(phi_local(0.9)), top_w(phi_mww()) + 0.005)
})

test_that("bad settings are refused by name", {
  boost <- function(...) ranker_boost(case ~ age + as.character(education), infert, ...)
  expect_refusal(boost(monotone = 1), "named vector")
  expect_refusal(boost(monotone = c(age = 2)), "named vector")
  expect_refusal(boost(monotone = c(age = NA_real_)), "named vector")
  expect_refusal(boost(monotone = c(aeg = 1)), "`aeg`, but the predictors are `age`")
  expect_refusal(boost(monotone = c(age = 1, age = -1)), "more than once")
  expect_refusal(boost(monotone = c("as.character(education)" = 1)), "no order")
  expect_refusal(boost(rounds = 0), "`rounds`")
  expect_refusal(boost(leaves = 257), "`leaves`")
  expect_refusal(boost(rate = 0), "`rate`")
  expect_refusal(boost(folds = 2), "`folds`")
  expect_refusal(boost(folds = 100), "rarer class")
  expect_refusal(boost(folds = 3, rounds = 3), "one of the two")
  expect_refusal(boost(randomize = NA), "`randomize`")
})

test_that("print() and summary() show the trees and the columns", {
  data <- varied_rows(300)
  names(data)[1] <- "IL 6"
  formula <- y ~ .
  fit <- seeded_fit(ranker_boost, formula, data, monotone = c(`IL 6` = 1), rounds = 30, leaves = 5)
  expect_output(print(fit), "30 trees with up to 5 leaves.*IL 6 .* rises")
  expect_equal(sum(summary(fit)$splits), sum(fit$rule$sizes))
  expect_equal(sum(summary(fit)$importance), 1)
  expect_refusal(print(replace(fit, "styles", 1)), "damaged")
})

test_that("the strata of very many rows hold the rows that predict() puts in them", {
  set.seed(1)
  x <- data.frame(a = runif(6e5), b = runif(6e5))
  y <- x$a + x$b > 2 * runif(6e5)
  fit <- ranker_boost(x, y, rounds = 5, leaves = 16)
  expect_equal(strata_table(fit)$n, rev(tabulate(predict(fit, x, type = "stratum"))))
  expect_equal(fit$auc, empirical_auc(predict(fit, x), y), tolerance = 1e-6)
})

test_that("boosting stops soon where the classes are apart, or nearly so", {
  set.seed(1)
  flags <- data.frame(y = rep(0:1, c(131, 72)), noise = rnorm(203))
  flags$x <- flags$y
  fits <- list(ranker_boost(Species == "setosa" ~ ., iris), ranker_boost(y ~ ., flags),
               ranker_boost(y ~ ., flags, phi = phi_push(4)))
  for (fit in fits) {
    expect_equal(fit$auc, 1)
    expect_lte(max(fit$styles$rounds), 30)
  }
  tied <- data.frame(x = rep(0:2, each = 60), y = c(rep(0, 60), rep(0:1, 30), rep(1, 60)))
  expect_lt(max(ranker_boost(y ~ x, tied)$styles$rounds), 1000)
})
