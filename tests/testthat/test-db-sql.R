test_engines("every model gives in SQL what it gives in R", function(con, engine) {
  models <- mixed_models()
  rows <- typed_rows(300, seed = 2)
  rows$size[1:5] <- c(Inf, -Inf, NaN, 1e300, 5e-324)
  rows$kind[6:8] <- c("unseen", "A", "a ")
  rows$grade <- replace(as.character(rows$grade), 9, "unseen")
  rows$noise[10:11] <- c(NA, NaN)
  put_table(con, rows)
  for (fit in models) {
    expect_same_in_sql(con, fit, rows)
    if (engine != "spark") expect_same_in_sql(con, fit, rows, "ansi")
  }
})

test_engines("values one bit from a cut fall on the same side", function(con, engine) {
  set.seed(1)
  cuts <- sort(c(0.3, 0.1 + 0.2, 1 / 3, 1e-7, -2^53, 1e22, 1e23, rnorm(40) * 10^runif(40, -30, 30)))
  rows <- data.frame(x = c(cuts, cuts * (1 + 2^-52), cuts * (1 - 2^-53), 0, NA))
  rows$y <- seq_len(nrow(rows)) %% 2
  put_table(con, rows)
  shares <- runif(nrow(rows))
  expect_same_in_sql(con, ranker_histogram(y ~ x, rows, breaks = cuts, shrink = 1,
                                           weights = shares), rows)
  close <- data.frame(x = rep(c(0.3, 0.1 + 0.2), 100), y = rep(0:1, 100))
  for (learner in learners) expect_same_in_sql(con, learner(y ~ x, close), rows)
  expect_same_in_sql(con, ranker_strata(y ~ x, close), rows)
  expect_same_in_sql(con, ranker_strata(1 - y ~ x, close, direction = "lower"), rows)
})

test_engines("infinite values can be cut off", function(con, engine) {
  rows <- data.frame(x = rep(c(-Inf, -1e300, 0, 1e300, Inf), each = 40))
  rows$y <- rep(1:40, 5) <= rep(c(2, 10, 20, 30, 38), each = 40)
  put_table(con, rows)
  for (learner in learners) expect_same_in_sql(con, learner(y ~ x, rows), rows)
  expect_same_in_sql(con, ranker_strata(y ~ x, rows), rows)
})

test_engines("names and categories stay text", function(con, engine) {
  skip_if_not_installed("stringi")
  set.seed(1)
  words <- c("O'Neil", "a\\", "a\\'b", "\"q\"", "`t`", "50%s", "a?b", ":x", "$1", "${java.home}",
             "--",
             "a;b", "/*", "", " ", "NULL", "two\nlines", "\u00e9\u4e2d", "\\u0041", "A")
  rows <- data.frame(sample(words, 800, replace = TRUE), rnorm(800), rnorm(800))
  names(rows) <- c("it's \"a\" \\ `name`", "IL 6 %s?", "select")
  rows$y <- runif(800) < plogis(match(rows[[1]], words) %% 5 - 2 + rows[[2]] + rows[[3]])
  put_table(con, rows)
  for (learner in learners) {
    expect_same_in_sql(con, learner(y ~ ., rows), rows, types = "score")
  }
  put_table(con, plain <- data.frame(word = rows[[1]]))
  expect_same_in_sql(con, ranker_histogram(plain, rows$y, level = 1), plain)
})

test_engines("dates and times are read as R reads them", function(con, engine) {
  set.seed(1)
  rows <- data.frame(day = as.Date("1969-12-01") + sample(90, 300, TRUE),
                     at = .POSIXct(1.7e9 + sample(400, 300, TRUE) / 4, "UTC"))
  rows$y <- runif(300) < plogis(drop(scale(rows$day) + scale(rows$at)))
  rows$day[1] <- rows$at[2] <- NA
  put_table(con, rows)
  fit <- ranker_histogram(y ~ ., rows, level = 4, shrink = 1)
  expect_same_in_sql(con, fit, rows)
  if (engine == "sqlite") {
    put_table(con, data.frame(day = format(rows$day), at = format(rows$at, "%Y-%m-%d %H:%M:%OS3")))
    expect_same_in_sql(con, fit, rows)
  }
})

test_engines("each listed term is translated, at the edges of its domain too",
             function(con, engine) {
  rows <- expand.grid(a = c(-Inf, -2.5, -1, 0, 0.5, 3, 800, Inf, NA, NaN), n = c(-2L, 0L, 2L, NA),
                      KEEP.OUT.ATTRS = FALSE)
  rows$flag <- rep_len(c(TRUE, FALSE, NA), 40)
  rows$kind <- rep_len(c("x", "it's", "z", "NaN", NA, "x", "z"), 40)
  put_table(con, rows)
  terms <- expression(
    I(a + n), I(a - a), I(-a), I(+n), I(a * n), I(a / n), I(1 / n), I(n / 4L), I((a - -1) * 2),
    I(a^2), I(a^3),
    I(n^0.5), abs(a), sqrt(a), exp(a), exp(-a), log(a), log(a - a), log1p(a), log10(a), floor(a),
    ceiling(a),
    pmin(a, n), pmax(a, 0), ifelse(a > 0, a, n), ifelse(flag, 1, -1), a >= n, a != 0,
    kind == "it's",
    kind %in% c("x", "z"), n %in% c(-2, 2), is.na(a), is.na(kind), is.na(log(a)), !flag,
    flag & a < 1,
    flag | (n == 0), I((a > 0) + (n > 0)), I(flag)
  )
  names(terms) <- vapply(terms, deparse1, "")
  wanted <- suppressWarnings(evaluate_terms(terms, rows, baseenv()))
  found <- select_values(con, mapply(function(term, value) {
    sql_no_nan(term_number(term, predictor_type(value), sql_dialect(con)), sql_dialect(con))
  }, terms, wanted))
  for (term in names(terms)) expect_equal(found[[term]], as.double(wanted[[term]]),
                                          tolerance = 1e-14, label = term)

  rows$y <- seq_len(40) %% 5 < 2
  fit <- suppressWarnings(ranker_histogram(y ~ factor(n) + factor(flag) + ordered(kind) + log(a),
                                           rows, level = 1))
  expect_same_in_sql(con, fit, rows)
})

test_engines("a thousand trees and deep rules stay within the engine's limits",
             function(con, engine) {
  rows <- typed_rows(1500)
  new <- typed_rows(50, seed = 3)
  put_table(con, new)
  expect_same_in_sql(con, ranker_histogram(y ~ ., rows, level = 8, shrink = 4), new,
                     types = "score")
  expect_same_in_sql(con, ranker_tree(y ~ ., rows, threads = 1), new, types = "score")
  many <- ranker_boost(y ~ ., rows[1:300, ], rounds = 1000, leaves = 4, threads = 1)
  expect_gte(length(many$rule$sizes), 1000)
  expect_same_in_sql(con, many, new, types = "prob", trees = 1000)
})

test_engines("a long chain of splits, or a long sum, nests little", function(con, engine) {
  put_table(con, data.frame(x = 0:500))
  sql <- sql_tree(paste("x >=", 1:500), c(2:500, -501), -(1:500), paste(0:500))
  expect_equal(select_values(con, sql)[[1]], 0:500)
  expect_equal(select_values(con, sql_sum(rep("x", 1500)))[[1]], 1500 * 0:500)
})

test_that("what cannot be translated is named", {
  rows <- transform(typed_rows(200), day = .Date(seq_len(200)), wait = .difftime(noise, "days"))
  sql_of <- function(formula, ...) as_sql(ranker_histogram(formula, rows, level = 1), ...)
  expect_refusal(sql_of(y ~ sin(size)), "`sin\\(size\\)` cannot be written in SQL")
  expect_refusal(sql_of(y ~ I(1 + tanh(size))), "because of `tanh\\(size\\)`")
  expect_refusal(sql_of(y ~ log(noise, 2)), "because of `log\\(noise, 2\\)`")
  expect_refusal(sql_of(y ~ pmin(size, 1, na.rm = TRUE)), "because of `pmin")
  expect_refusal(sql_of(y ~ poly(noise, 2)), "poly")
  expect_refusal(sql_of(y ~ I(2^count)), "power")
  expect_refusal(sql_of(y ~ I(kind > "b")), "ordering of text")
  expect_refusal(sql_of(y ~ cut(noise, 0:2 / 2)), "cut")
  expect_refusal(sql_of(y ~ day), "need a `dialect`")
  expect_refusal(sql_of(y ~ wait, dialect = "duckdb"), "time differences")
  expect_refusal(sql_of(y ~ size, dialect = "oracle"), "`dialect`")
  expect_refusal(sql_of(y ~ size, type = "class"), "`type`")
  expect_refusal(as_sql(lm(size ~ 1, rows)), "`fit` must be a model")
  expect_refusal(sql_name("a${b}", sql_dialect("spark")), "Rename")
})

test_engines("a column that the table lacks is an error", function(con, engine) {
  put_table(con, data.frame(other = 1))
  expect_error(select_values(con, as_sql(mixed_models()$bare, dialect = con)), "noise")
})
