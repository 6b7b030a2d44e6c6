test_that("identifiers are told from measurements", {
  set.seed(1)
  reason <- function(values, name = "v") {
    identifier_reason(split(values, rep(1:2, each = 100)), name)
  }
  start <- as.POSIXct("2024-01-01", "UTC")
  days <- as.Date("2024-01-01") + c(sample(0:9, 100, TRUE), sample(9:19, 100, TRUE))
  for (values in list(1:200, c(1:100, 1:100), sample(200), 10 * (200:1), sort(sample(1e8, 200)))) {
    expect_identical(reason(values), "row number")
  }
  expect_identical(identifier_reason(list(1:6, 7:12), "v"), "row number")
  stamps <- list(start + runif(200, 0, 1e6), days, format(days), format(days, "%d/%m/%Y"),
                 rep(range(days), each = 100), 1.7e9 + sort(runif(200, 0, 1e6)))
  for (values in stamps) expect_identical(reason(values), "time stamp")
  expect_identical(reason(factor(sprintf("A%05d", sample(1e4, 200)))), "identifier")
  expect_identical(reason(sample(1e8, 200), "customerId"), "identifier")
  expect_identical(reason(sample(5, 200, TRUE), "store_id"), NA_character_)
  expect_identical(reason(sample(1e8, 200), "paid"), NA_character_)
  measures <- list(rnorm(200), sort(rnorm(200)), sort(rpois(200, 40)), round(rlnorm(200, 11)),
                   sample(state.name, 200, TRUE), as.Date("1950-01-01") + sample(2e4, 200),
                   rep(1:2, each = 100), rep(c("a", "b"), each = 100), c(1:100, rep(NA, 100)))
  for (values in measures) expect_identical(reason(values), NA_character_)
})

test_that("subjects with several rows are identifiers, and stores that come again are not", {
  id <- rep(1:100, each = 2)
  for (values in list(id, sprintf("P%03d", id))) {
    expect_identical(identifier_reason(split(values, 1:200 > 101), "id"), "identifier")
    expect_identical(identifier_reason(list(values, values), "store_id"), NA_character_)
  }
  expect_identical(identifier_reason(split(id, id > 50), "age"), NA_character_)
})

test_that("a total that grows is a measurement, and a counter with gaps is not", {
  set.seed(1)
  reason <- function(values) identifier_reason(split(values, 1:400 > 200), "v")
  expect_identical(reason(2e5 + cumsum(round(rnorm(400, 200, 30)))), NA_character_)
  expect_identical(reason(round(1e4 * 1.02^(1:400))), NA_character_)
  for (step in c(1, 10)) expect_identical(reason(step * sort(sample(450, 400))), "row number")
})

test_that("identifiers leave a dot or a table with a message, and one that is named stays", {
  set.seed(1)
  rows <- data.frame(email = paste0(1:300, "@example.org"), line = sample(300), size = rnorm(300),
                     code = 4e8 + sample(1e8, 300), customer_id = sample(100, 300, TRUE),
                     store_id = sample(8, 300, TRUE), price = round(rlnorm(300, 18)), y = 0:1)
  kept <- c("size", "store_id", "price")
  names_of <- function(...) suppressMessages(ranker_boost(..., rounds = 1))$encoder$names
  expect_message(ranker_tree(y ~ ., rows), "`email` \\(identifier\\), `line` \\(row number\\)")
  expect_identical(names_of(y ~ ., rows), kept)
  expect_identical(names_of(rows[1:7], rows$y), kept)
  expect_identical(names_of(y ~ . + line, rows), c("line", kept))
  expect_identical(names_of(y ~ ., rows, monotone = c(line = 1)), c("line", kept))
  expect_refusal(ranker_tree(y ~ ., rows[c("line", "y")]), "No column is left")
})

test_that("large amounts, dates as digits and measures named after an entity are predictors", {
  set.seed(1)
  born <- as.Date("1940-01-01") + sample(22000, 300)
  amount <- round(rlnorm(300, 6))
  columns <- list(price = round(rlnorm(300, log(3e8), 0.4)), reads = round(rnorm(300, 3e7, 4e6)),
                  born = as.double(format(born, "%Y%m%d")), dose = 5 * (1:20),
                  class_rank = sample(300), spend_per_customer = amount, row_width = amount,
                  ends = .POSIXct(c(Inf, 900 * amount)),
                  days_since_last_email = amount, spend_to_date = sort(rexp(300)))
  expect_true(all(is.na(identifier_reasons(columns))))
  expect_identical(identifier_reason(list(rpois(100, 20), rpois(100, 90)), "NO"), NA_character_)
  codes <- list(even = 1e9 + sample(8e9, 300), customer_number = amount,
                blocks = sample(c(2125e6, 4155e6), 300, TRUE, c(0.9, 0.1)) + sample(1e6, 300))
  expect_true(all(identifier_reasons(codes) == "identifier"))
})

test_that("whether a date is a time stamp does not depend on the order of the rows", {
  set.seed(1)
  days <- as.Date("2020-01-01") + sort(sample(900, 300, TRUE))
  rows <- data.frame(born = days, order_date = days, last_order_date = format(days),
                     series = days[1] + 1:300, created = 1.7e9 + sort(runif(300, 0, 1e6)))
  for (order in list(1:300, sample(300))) {
    expect_identical(names(which(is.na(identifier_reasons(rows[order, ])))),
                     c("born", "last_order_date"))
  }
})
