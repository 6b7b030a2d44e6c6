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
