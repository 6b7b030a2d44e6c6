training <- data.frame(y = c(0, 1, 0, 1), size = c(1, NA, 3, 8), town = c("b", "a", NA, "b"),
                       grade = ordered(c("lo", "hi", "hi", "lo"), c("lo", "hi")), day = .Date(1:4))

test_that("predictors become numbers or codes, and rows with missing ones stay", {
  expect_identical(
    predictor_input(y ~ ., training)$x,
    list(size = training$size, town = c(2L, 1L, NA, 2L), grade = c(1, 2, 2, 1), day = c(1, 2, 3, 4))
  )
})

test_that("new rows are matched by name and by level", {
  encoder <- predictor_input(training[-1], training$y)$encoder
  new <- data.frame(day = .Date(9), grade = c("hi", "mid"), town = factor(c("z", "b")), size = NA)
  warnings <- capture_warnings(encoded <- encode(encoder, new))
  expect_length(warnings, 1)
  expect_match(warnings, "`town` has 1 row .* not seen; `grade` has 1 row")
  expect_identical(encoded,
                   list(size = c(NA_real_, NA), town = c(0L, 2L), grade = c(2, NA), day = c(9, 9)))
  expect_refusal(encode(encoder, new[-1]), "lacks the column `day`")
  expect_refusal(encode(encoder, transform(new, size = "1")),
                 "`size` has categories, but had numbers")
})

test_that("a stored term needs neither its environment nor its training rows", {
  training$size[2] <- 2
  input <- local({
    limit <- 2.5
    predictor_input(y ~ I(size > limit) + poly(size, 2) + scale(size), training)
  })
  expect_identical(input$encoder$variables, "size")
  expect_equal(encode(input$encoder, training[3, ]), lapply(input$x, `[`, 3))
  size <- 1
  expect_refusal(encode(input$encoder, training["day"]), "lacks the column `size`")
})

test_that("a term that would mean something else on new rows is refused", {
  expect_refusal(predictor_input(y ~ I(day > mean(day)), training), "depends on the other rows")
  expect_refusal(predictor_input(y ~ rank(day), training), "depends on the other rows")
})

test_that("text in any encoding, or in none that is valid, matches its own level", {
  town <- c("\u00e9", iconv("\u00e9", "UTF-8", "latin1"), rawToChar(as.raw(c(97, 233))), "b")
  for (column in list(town, factor(town, unique(town)))) {
    codes <- predictor_input(data.frame(column), c(0, 1, 0, 1))$x$column
    expect_identical(match(codes, codes), c(1L, 1L, 3L, 4L))
    expect_true(all(codes > 0))
  }
})

test_that("numbers stand for categories that look like them, and for no others", {
  encoder <- predictor_input(data.frame(code = factor(c(1e5, 7))), 0:1)$encoder
  expect_identical(without_unseen_warning(encode(encoder, list(code = c(1e5, 8))))$code, c(2L, 0L))
  encoder <- predictor_input(training["town"], training$y)$encoder
  expect_refusal(encode(encoder, list(town = 1:2)), "has numbers, but had the categories")
})

test_that("a category is one value as text, a number or a flag", {
  codes <- function(levels, values) {
    encode(predictor_input(data.frame(g = levels), 0:1)$encoder, list(g = values))$g
  }
  expect_identical(codes(c("false", "true"), c(TRUE, FALSE, NA)), c(2L, 1L, NA))
  expect_identical(codes(factor(c(FALSE, TRUE)), c("true", "False")), 2:1)
  expect_identical(codes(factor(c(FALSE, TRUE)), c(1, 0)), 2:1)
  expect_identical(codes(factor(0:1), c(TRUE, FALSE)), 2:1)
  expect_identical(codes(factor(c(0.3, 4)), c(0.1 + 0.2, 4)), 1:2)
  expect_identical(codes(c("1.1", "1.10"), c("1.10", "1.1")), 2:1)
  expect_identical(codes(c("2024-01-05", "2024-01-31"), as.Date("2024-01-31")), 2L)
})

test_that("accents are one spelling, in categories and in the names of columns", {
  skip_if_not_installed("utf8")
  spellings <- c("caf\u00e9", "cafe\u0301")
  for (column in list(c(spellings, "tea"), factor(c(spellings, "tea"), c(spellings, "tea")))) {
    input <- predictor_input(setNames(list(column), spellings[1]), c(0, 1, 1))
    expect_identical(input$encoder$levels, list(c(spellings[1], "tea")))
    expect_identical(input$x[[1]], c(1L, 1L, 2L))
    for (name in c(spellings[2], iconv(spellings[1], "UTF-8", "latin1"))) {
      expect_identical(encode(input$encoder, setNames(list(spellings[2]), name))[[1]], 1L)
    }
  }
})

test_that("a labelled predictor has its value labels in rules, and is known by label or code", {
  skip_if_not_installed("haven")
  area <- haven::labelled_spss(rep(c(1, 2, 3, 9), 50), c(North = 1, South = 2, West = 3, No = 9), 9)
  fit <- ranker_tree(y ~ area, list(area = area, y = rep(c(0, 1, 0, 0), 50)))
  expect_match(strata_table(fit)$rule[1], "South")
  expected <- predict(fit, list(area = area[1:4]))
  expect_gt(expected[2], expected[1])
  recoded <- haven::labelled(c(3, 1, 2, NA), c(South = 1, West = 2, North = 3))
  for (same in list(c(1, 2, 3, NA), c("1", "2", "3", NA), haven::as_factor(area[c(1:3, NA)]),
                    recoded)) {
    expect_identical(expect_silent(predict(fit, list(area = same))), expected)
  }
})

test_that("an amount with a declared missing code is an amount, and in format 1 keeps the code", {
  skip_if_not_installed("haven")
  amount <- haven::labelled_spss(c(10, 20, 99), c(Refused = 99), na_values = 99)
  input <- predictor_input(list(amount = amount), c(0, 1, 0))
  expect_identical(input$x$amount, c(10, 20, NA))
  expect_identical(encode(input$encoder, list(amount = amount[3]))$amount, NA_real_)
  input$encoder$labelled <- NULL
  expect_identical(encode(input$encoder, list(amount = amount))$amount, c(10, 20, 99))
})

test_that("a term means the same however new rows hold its variable", {
  local_min_count(1)
  rows <- data.frame(y = c(0, 1, 0), g = factor(c("b", "c", "a")), digits = c("10", "9", "30"),
                     wait = as.difftime(1:3, units = "days"), z = 1:3,
                     at = as.POSIXct("2024-01-31 09:00", "Asia/Tokyo") + 3600 * 0:2)
  input <- predictor_input(y ~ as.numeric(g) + as.numeric(digits) + as.numeric(wait) + I(z > 10) +
                             format(at, "%H"), rows)
  new <- data.frame(g = factor("c"), digits = factor("9"), wait = as.difftime(48, units = "hours"),
                    z = "2", at = as.POSIXct("2024-01-31 01:00", "UTC"))
  expect_identical(encode(input$encoder, new), lapply(input$x, `[`, 2))
  expect_identical(encode(input$encoder, transform(new, g = "c"))[[1]], 3)
  expect_warning(unseen <- encode(input$encoder, transform(new, g = "z")), "`g` has 1 row")
  expect_identical(unseen[[1]], NA_real_)
  expect_refusal(encode(input$encoder, transform(new, at = .Date(1))), "`at` has dates")
  compared <- predictor_input(y ~ I(g == "a"), rows)$encoder
  expect_identical(expect_silent(encode(compared, list(g = "z")))[[1]], 0)
  rare <- data.frame(y = 0:1, g = rep(c("a", "b"), c(19, 1)))
  expect_refusal(predictor_input(y ~ as.numeric(factor(g)), rare), "depends on the other rows")
})

test_that("a name in no valid encoding is printed and found again", {
  rows <- setNames(data.frame(rep(1:2, 50), 0:1), c(rawToChar(as.raw(c(97, 233))), "y"))
  for (fit in list(ranker_tree(y ~ ., rows), ranker_tree(rows[1], rows$y))) {
    expect_output(print(fit), "2 leaves")
    expect_equal(empirical_auc(predict(fit, rows), rows$y), 1)
  }
  coded <- data.frame(g = c(names(rows)[1], "b"), y = rows$y)
  expect_output(print(fit <- ranker_tree(y ~ g, coded)), "2 leaves")
  expect_equal(empirical_auc(expect_silent(predict(fit, coded)), coded$y), 1)
})

test_that("64-bit codes are told apart, though as doubles NA is 0 and negative numbers are NaN", {
  skip_if_not_installed("bit64")
  for (codes in list(c("0", "-1", "-2", NA), c("0", "9007199254740992", "9007199254740993", NA))) {
    expect_identical(encode_levels(bit64::as.integer64(codes), codes[1:3], 0L), c(1:3, NA))
  }
})

town_rows <- function() {
  set.seed(1)
  town <- c(rep(c("South", "north", "North", "Z\u00fcrich"), 60), rep(paste("Hamlet", 1:10), 3))
  data.frame(town, size = rnorm(270), y = runif(270) < ifelse(town == "South", 0.8, 0.3))
}

test_that("rare categories are pooled, and any unknown one joins them", {
  rows <- town_rows()
  encoder <- learner_input(y ~ ., rows)$encoder
  expect_identical(encoder$levels[[1]], c("North", "South", "Z\u00fcrich", "north", rare_label))
  expect_identical(expect_silent(encode(encoder, rows))$town[c(1, 270)], c(2L, 5L))
  expect_warning(encode(encoder, transform(rows, town = "East")), "`town` has 270 rows")
  counted <- learner_input(y ~ town, rows, counts = rep(2, 270))$encoder
  expect_length(counted$levels[[1]], 14)
  clustered <- learner_input(y ~ town, rows, cluster = ifelse(town == "South", 1:4, 5:274))$encoder
  expect_false("South" %in% clustered$levels[[1]])
})

test_that("rare ordered levels keep their place if they are neighbours", {
  levels <- function(counts) {
    stage <- ordered(rep(1:4, counts), 1:4)
    learner_input(list(stage = stage), seq_along(stage) %% 2)$encoder$levels[[1]]
  }
  expect_identical(levels(c(9, 9, 2, 1)), c("1", "2", rare_label))
  expect_identical(levels(c(9, 2, 9, 9)), c("1", rare_label, "3", "4"))
  expect_identical(levels(c(2, 9, 9, 1)), c("2", "3"))
  expect_identical(levels(c(9, 9, 0, 9)), c("1", "2", "4"))
})

test_that("letter case and outer spaces do not matter where the match is unique", {
  encoder <- predictor_input(y ~ town, town_rows()[1:240, ])$encoder
  towns <- c("SOUTH", "South ", " south", "Z\u00dcRICH", "north", "North", "NORTH", "So uth")
  expect_identical(without_unseen_warning(encode(encoder, list(town = towns)))$town,
                   c(2L, 2L, 2L, 3L, 4L, 1L, 0L, 0L))
})

test_engines("rare, loosely matched and wild values score in SQL as in R", function(con, engine) {
  skip_if_not_installed("stringi")
  new <- data.frame(town = c("SOUTH", "South ", "Z\u00dcRICH", "z\u00fcrich", "north", "North",
                             "NORTH", "North ", "Hamlet 1", "East", rare_label, "", NA),
                    size = c(1:10, 99999999, -Inf, NA))
  put_table(con, new)
  for (rows in list(town_rows(), town_rows()[1:240, ])) {
    rows$y[rows$town == "north"] <- FALSE
    for (fit in lapply(learner_names(), function(name) check_learner(name)(y ~ ., rows))) {
      expect_same_in_sql(con, fit, new)
      expect_same_in_sql(con, fit, new, dialect = "ansi")
    }
    expect_same_in_sql(con, ranker_linear(y ~ I(town == "South") + size, rows, degree = 2), new)
  }
})

test_that("a model needs only the columns that it uses", {
  rows <- transform(typed_rows(600), flat = 1)
  for (name in setdiff(learner_names(), "linear")) {
    fit <- check_learner(name)(y ~ ., rows)
    needed <- check_model(fit)$encoder$variables
    expect_false("flat" %in% needed)
    expect_identical(predict(fit, rows[needed]), predict(fit, transform(rows, flat = "junk")))
    expect_refusal(predict(fit, rows[names(rows) != "size"]), "lacks the column `size`")
  }
})

test_that("a large batch in which a used column is wholly empty or unseen is unusable", {
  rows <- transform(town_rows(), seldom = c(1:2, rep(NA, 268)))
  encoder <- check_model(ranker_linear(y ~ ., rows))$encoder
  check <- function(rows) {
    x <- without_unseen_warning(encode(encoder, rows))
    check_usable(encoder, known_rows(encoder, x), nrow(rows), "Go on.")
  }
  expect_null(check(rows[101:200, ]))
  expect_null(check(transform(rows[1:10, ], size = NA)))
  expect_refusal(check(transform(rows, size = NA)), "uses `size`.*270 rows.*Go on")
  expect_refusal(check(transform(rows, town = "East")), "uses `town`")
})

test_that("a special code stays special where SPSS declares it missing", {
  skip_if_not_installed("haven")
  set.seed(1)
  codes <- c(rnorm(300), rep(c(97, 98, 99), each = 100))
  rows <- data.frame(x = haven::labelled_spss(codes, c(Refused = 99), na_range = c(97, 99)),
                     y = runif(600) < c(rep(0.4, 400), rep(c(0.05, 0.8), each = 100)))
  for (name in learner_names()) {
    fit <- expect_silent(check_learner(name)(y ~ x, rows, special = list(x = 98:99)))
    risks <- predict(fit, rows[c(500, 600, 400), ], "prob")
    expect_true(risks[1] < 0.2 && risks[2] > 0.65, label = name)
    expect_identical(predict(fit, list(x = c(98, 99, NA)), "prob"), risks)
  }
})

test_that("a model remembers the zone of its times", {
  rows <- data.frame(at = .POSIXct(c(5, 1, 3, 2) * 3600, "Asia/Tokyo"), y = 0:1)
  expect_identical(predictor_input(y ~ at, rows)$encoder$zones, c(at = "Asia/Tokyo"))
})
