rows <- typed_rows(2000)
card <- ranker_scorecard(y ~ ., rows, threads = 1)

bins_of <- function(fit, column) {
  table <- scorecard_table(fit)
  table[table$column == column, ]
}

test_that("points are whole, add up bin by bin, and stand for the odds", {
  new <- typed_rows(200, seed = 2)
  by_hand <- Reduce(`+`, lapply(card$rule$cards, function(one) {
    x <- encode(card$encoder, new)[[one$column]]
    vapply(x, function(value) {
      if (is.na(value)) return(tail(one$points, 1))
      one$points[if (is.null(one$groups)) 1 + sum(one$cuts <= value) else one$groups[value]]
    }, 0)
  }))
  points <- predict(card, new, "points")
  expect_identical(points, by_hand)
  expect_identical(points, round(points))
  expect_equal(points, 600 + 20 * log2((1 / predict(card, new, "prob") - 1) / 50))
  other <- ranker_scorecard(y ~ ., rows, scaling = c(double = 40, odds = 1, points = 0))
  expect_lt(max(abs(predict(other, new, "points") - 2 * (points - 600) - 40 * log2(50))), 8)
  expect_equal(mean(predict(card, rows, "prob")), mean(rows$y), tolerance = 0.01)
})

test_that("it finds true steps and groups, and drops noise", {
  set.seed(1)
  x <- data.frame(step = runif(20000, 0, 100), group = sample(letters[1:6], 20000, TRUE),
                  noise = matrix(rnorm(80000), ncol = 4))
  y <- runif(20000) < plogis(-2 + 1.5 * (x$step >= 40) + (x$group %in% c("b", "e")))
  fit <- ranker_scorecard(x, y, threads = 1)
  table <- scorecard_table(fit)
  expect_identical(table$bin, c("step < 40", "step >= 40", "group in {b, e}",
                                "group in {a, c, d, f}"))
  expect_equal(diff(table$points)[-2], c(-1.5, 1) * 20 / log(2), tolerance = 0.08)
  expect_output(print(fit), "Dropped: noise.[1-4], noise")
})

test_that("the bins of one column are the best that any cuts give", {
  set.seed(2)
  for (most in 2:4) {
    rates <- runif(7, 0.45, 0.55)
    cells <- data.frame(x = rep(1:7, 2), y = rep(1:0, each = 7),
                        n = round(1e9 * c(rates, 1 - rates)))
    spread <- function(cuts) sum((rates - ave(rates, findInterval(1:7, cuts)))^2)
    fit <- ranker_scorecard(y ~ x, cells, max_bins = most, counts = n, scaling = c(double = 1e4))
    expect_equal(spread(fit$rule$cards[[1]]$cuts), min(combn(2:7, most - 1, spread)))
    rising <- ranker_scorecard(y ~ x, cells, 7, c(x = 1), breaks = list(x = 2:7), counts = n,
                               scaling = c(double = 1e4))
    expect_equal(predict(rising, cells[1:7, ], "prob"), isoreg(rates)$yf, tolerance = 2e-3)
  }
})

test_that("cuts are round along a smooth curve, but a true step keeps its digits", {
  set.seed(1)
  x <- data.frame(amount = round(rlnorm(3000, 7, 0.5)), year = sample(1990:2020, 3000, TRUE),
                  debt = pmax(round(runif(3000, -500, 500)), 0))
  x$debt[x$debt > 0] <- x$debt[x$debt > 0] + 17
  y <- runif(3000) < plogis(2 * log(x$amount / 1000) + (x$year >= 2013) + (x$debt > 0) - 2)
  cuts <- lapply(ranker_scorecard(x, y)$rule$cards, `[[`, "cuts")
  expect_gt(length(cuts[[1]]), 4)
  expect_identical(unique(cuts[[1]] %% 50), 0)
  expect_true(2013 %in% cuts[[2]])
  expect_identical(cuts[[3]][1], 1)
})

test_that("a few missing values get the mean points", {
  few <- transform(rows, noise = replace(noise + y, which(y)[1:4], NA))
  fit <- suppressMessages(ranker_scorecard(y ~ noise, few))
  term <- predict(fit, few[which(few$y)[1], ], "terms")
  expect_lt(abs(term), log(2) / 20)
})

test_that("a neutral bin is never a reason, and one far row gets no bin", {
  for (one in card$rule$cards) {
    gaps <- one$points[one$rows == 0] - mean_points(one)
    expect_true(all(gaps >= 0 & gaps < 1))
  }
  set.seed(1)
  x <- c(rep(1:4, 500), 50)
  fit <- ranker_scorecard(x, c(rlogis(2000) < x[-2001] - 4, TRUE))
  expect_equal(scorecard_table(fit)$n, c(500, 500, 500, 501))
})

test_that("a blank field does not pay by chance", {
  gains <- vapply(1:20, function(seed) {
    set.seed(seed)
    x <- data.frame(a = rnorm(1500), b = c(rep(NA, 25), rnorm(1475)))
    y <- rlogis(1500) < x$a + 0.4 * replace(x$b, 1:25, 0) - 2
    -predict(ranker_scorecard(x, y), x[1, ], "terms")[2] * 20 / log(2)
  }, 0)
  expect_gte(sum(gains >= 0 & gains < 1), 19)
})

test_that("a column that repeats another is dropped, and named", {
  twins <- transform(rows, copy = size, minus = -exp(size), near = size + rnorm(2000, sd = 0.02),
                     code = match(kind, c("c", "a", "d", "b")))
  fit <- ranker_scorecard(y ~ ., twins)
  screened <- summary(fit, all = TRUE)
  expect_identical(screened$why[match(c("copy", "minus", "near", "code"), screened$column)],
                   paste("repeats", c("size", "size", "size", "kind")))
  expect_identical(predict(fit, rows, "points"), predict(card, rows, "points"))
  expect_output(print(fit), "copy\\s+[(]repeats\\s+size")
  kept <- summary(ranker_scorecard(y ~ size + copy, twins, keep = "copy"), all = TRUE)
  expect_identical(kept$why, c("kept on request", "repeats copy"))
  # Sharing their zeros does not make two columns one.
  set.seed(1)
  sparse <- (runif(5000) < 0.1) * data.frame(a = runif(5000), b = runif(5000))
  expect_length(ranker_scorecard(sparse, rlogis(5000) < 5 * (sparse$a - sparse$b))$rule$cards, 2)
})

test_that("every candidate is screened, and one that gives the label away is pointed out", {
  set.seed(1)
  wide <- transform(rows, same = 1, town = sample(paste0("t", 1:250), 2000, TRUE),
                    recovered = ifelse(y & noise < 0.5, runif(2000), 0))
  expect_message(fit <- ranker_scorecard(y ~ ., wide), "given away by `recovered`[.]")
  screened <- summary(fit, all = TRUE)
  expect_identical(names(screened), c("column", "iv", "auc", "kept", "why"))
  rownames(screened) <- screened$column
  expect_setequal(screened$column[screened$kept], summary(fit)$column)
  expect_equal(screened[summary(fit)$column, "iv"], summary(fit)$iv)
  expect_equal(screened["size", "auc"], tolerance = 0.015,
               empirical_auc(replace(rows$size, is.na(rows$size), 0), rows$y))
  expect_lt(screened["town", "auc"], 0.55)
  expect_identical(screened["same", "why"], "does not vary")
  expect_gt(nrow(bins_of(ranker_scorecard(y ~ ., rows, keep = "noise"), "noise")), 0)
})

test_that("update() keeps what is not given", {
  settings <- list(monotone = c(size = 1), special = list(count = 0, kind = "a"), max_bins = 4,
                   breaks = list(noise = 0.5), reasons = c(size = "Too large"), phi = phi_push(2))
  fitted <- function(formula, data, settings) {
    do.call(ranker_scorecard, c(formula, list(data), settings))
  }
  table <- function(fit) scorecard_table(fit)[]
  fit <- fitted(y ~ ., rows, settings)
  new <- typed_rows(1500, seed = 2)
  expect_equal(table(update(fit, new)), table(fitted(y ~ ., new, settings)))
  expect_equal(table(update(fit, . ~ . - size, new, max_bins = 3)),
               table(fitted(y ~ . - size, new, c(settings[c(2, 4, 6)], max_bins = 3))))
  expect_identical(table(update(as_scorecard(scorecard_table(card)), new))$bin, table(card)$bin)
  expect_refusal(update(card, max_bins = 3), "`data` is missing")
  weighted <- ranker_scorecard(y ~ size, rows, weights = noise)
  expect_refusal(update(weighted, rows), "Give them again")
  expect_equal(table(update(weighted, rows, weights = noise)), table(weighted))
})

test_that("limits on bins hold", {
  expect_identical(nrow(bins_of(ranker_scorecard(y ~ ., rows, max_bins = 3), "size")), 4L)
  table <- scorecard_table(ranker_scorecard(y ~ ., rows, min_share = 0.2))
  expect_gte(min(table$share[!endsWith(table$bin, "missing")]), 0.2)
})

test_that("trends are imposed on request, and by auto only where the data allow", {
  set.seed(3)
  x <- data.frame(up = rnorm(4000), down = rnorm(4000), bowl = rnorm(4000))
  y <- runif(4000) < plogis(x$up - x$down + x$bowl^2 - 2)
  auto <- ranker_scorecard(x, y, monotone = "auto")
  trends <- with(summary(auto), setNames(trend, column))
  expect_identical(trends[names(x)], c(up = "rises", down = "falls", bowl = ""))
  expect_true(all(diff(bins_of(auto, "up")$points) < 0))
  excepted <- summary(ranker_scorecard(x, y, monotone = c("auto", up = 0, bowl = 1)))
  expect_identical(excepted$trend[match(names(x), excepted$column)], c("", "falls", "rises"))
  forced <- ranker_scorecard(x, y, monotone = c(bowl = -1, up = -1))
  expect_gt(min(diff(bins_of(forced, "bowl")$points)), 0)
  expect_identical(nrow(bins_of(forced, "up")), 0L)
})

test_that("rare special codes and missing values have their own bins", {
  set.seed(4)
  x <- c(rep(c(-1, -2, NA), each = 60), rlnorm(20000))
  y <- c(1:60 <= 57, 1:60 <= 1, 1:60 <= 40, runif(20000) < plogis(log(x[-(1:180)]) / 2 - 1))
  fit <- ranker_scorecard(y ~ x, data.frame(x, y), special = list(x = c(-1, -2, -3)))
  expect_identical(tail(scorecard_table(fit)$bin, 4), paste("x is", c(-3, -2, -1, "missing")))
  prob <- predict(fit, data.frame(x = c(-1, -2, NA)), "prob")
  expect_lt(max(abs(prob - c(57, 1, 40) / 60)), 0.04)
  expect_lt(abs(predict(fit, data.frame(x = -3), "terms")), log(2) / 20)
  apart <- bins_of(ranker_scorecard(y ~ ., rows, special = list(kind = "a")), "kind")
  expect_true("kind is a" %in% apart$bin)
})

test_that("fixed breaks stay, even in a column that adds nothing", {
  fit <- ranker_scorecard(y ~ ., rows, breaks = list(noise = c(0.7, 0.2), grade = "high",
                                                     kind = list(c("b", "c"), "a")))
  expect_identical(bins_of(fit, "noise")$bin,
                   c("noise < 0.2", "0.2 <= noise < 0.7", "noise >= 0.7"))
  expect_identical(bins_of(fit, "kind")$bin[1:3], c("kind in {b, c}", "kind is a", "kind is d"))
  expect_identical(bins_of(fit, "grade")$bin[1:2], c("grade <= mid", "grade is high"))
})

test_that("the seed, the threads and the unit of the weights change nothing", {
  set.seed(5)
  before <- .Random.seed
  expect_identical(ranker_scorecard(y ~ ., rows, threads = 2), card)
  expect_identical(.Random.seed, before)
  k <- rep_len(1:3, 2000)
  table <- function(...) scorecard_table(ranker_scorecard(y ~ ., ...))
  expect_equal(table(rows, weights = k * 1e-9), table(rows, weights = k))
  expect_equal(table(rows, counts = k), table(rows[rep(1:2000, k), ]))
})

test_that("a few heavy weights do not make noise a column", {
  set.seed(1)
  x <- data.frame(matrix(rnorm(4000), 1000))
  fit <- ranker_scorecard(x, rep(0:1, 500), weights = rep(c(300, 1), c(6, 994)))
  expect_length(fit$rule$cards, 0)
})

test_that("a top-heavy phi spends the bins on the top", {
  set.seed(6)
  x <- data.frame(x = rnorm(10000))
  y <- runif(10000) < plogis(x$x)
  cut <- function(phi) ranker_scorecard(x, y, 2, phi = phi)$rule$cards[[1]]$cuts
  expect_gt(cut(phi_push(8)), cut(phi_mww()) + 0.3)
})

test_that("odd columns and tiny tables give a card", {
  odd <- data.frame(same = 1, gone = NA, id = paste0("r", 1:200), blank = NA_character_,
                    wild = rep(c(-Inf, 0, 1e300, Inf), each = 50), day = .Date(1:200),
                    y = rep(0:1, c(150, 50)))
  for (column in c("wild", "day")) {
    formula <- reformulate(c("same", "gone", "id", "blank", column), "y")
    expect_message(fit <- ranker_scorecard(formula, odd), "given away")
    expect_identical(summary(fit)$column, column)
    expect_gt(empirical_auc(predict(fit, odd), odd$y), 0.99)
  }
  none <- ranker_scorecard(y ~ same + id, odd)
  expect_equal(predict(none, odd[1, ], "prob"), 0.25, tolerance = 0.02)
  expect_output(print(none), "No column")
  expect_identical(nrow(scorecard_table(none, odd)), 0L)
  expect_length(predict(ranker_scorecard(1:2, 0:1), 1:3), 3)
})

test_that("bad settings are refused", {
  fit <- function(...) ranker_scorecard(y ~ ., rows, ...)
  expect_refusal(fit(max_bins = 1), "`max_bins`")
  expect_refusal(fit(monotone = "up"), "\"auto\" or a named vector")
  expect_refusal(fit(monotone = c(kind = 1)), "no order")
  expect_refusal(fit(scaling = c(pdo = 20)), "`scaling` must be like")
  expect_refusal(fit(scaling = c(odds = 0)), "odds")
  expect_refusal(fit(breaks = list(sise = 1)), "`sise`")
  expect_refusal(fit(breaks = list(size = "a")), "`breaks` of `size`")
  expect_refusal(fit(breaks = list(kind = "a")), "list of groups")
  expect_refusal(fit(breaks = list(kind = list("a", c("a", "z")))), "\"a\", \"z\"")
})
