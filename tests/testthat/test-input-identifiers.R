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
