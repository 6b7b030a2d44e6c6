scored_copy <- function(frame, path, extension = ".csv", ...) {
  saveRDS(ranker_tree(y ~ x, frame), model <- tempfile())
  run <- run_cli("score", model, path, "--out", out <- tempfile(fileext = extension), ...)
  if (run$status != 0) stop(run$err)
  out
}

test_that("a workbook with odd cells is the twin of its CSV file", {
  skip_if_not_installed("readxl")
  book <- test_path("fixtures", "odd-cells.xlsx")
  twin <- text_file(c("day,at,x,note,y", "2024-01-05,2024-01-05 09:30:00,1234.5,1,0",
                      "NA,2024-02-15 00:00:00,n/a,TRUE,1", "2024-03-25,,2679,2024-03-25,0",
                      "2024-04-01,2024-04-01 23:59:59,-17,see below,1"))
  expect_equal(suppressMessages(read_as_cli(book)), suppressMessages(read_as_cli(twin)))
  expect_identical(run_cli("test", twin, book)$status, 0L)
  run_cli("fit", twin, "--label", "y", "--ranker", "linear", "--out", model <- tempfile())
  scores <- lapply(c(book, twin), function(path) {
    read.csv(text = run_cli("score", model, path, "--out", "-")$out)[c("day", "note", "score")]
  })
  expect_equal(scores[[1]], scores[[2]])
})

test_that("files of SPSS, Stata and SAS keep their value labels and missing codes", {
  skip_if_not_installed("haven")
  frame <- data.frame(x = haven::labelled_spss(c(1, 2, 3, 4, 99, 99), na_values = 99),
                      y = haven::labelled(c(2, 2, 1, 1, 2, 2), c(Yes = 1, No = 2)))
  haven::write_sav(frame, path <- tempfile(fileext = ".sav"))
  auc <- c("auc", path, "--score", "x", "--label", "y", "--na-rm")
  expect_identical(cli_json(auc)[c("auc", "dropped", "positive")],
                   data.frame(auc = 1L, dropped = 2L, positive = "Yes"))
  expect_equal(cli_json(auc, "--positive", "2")$auc, 0)
  expect_equal(read.csv(scored_copy(frame, path))[1:2],
               data.frame(x = c(1, 2, 3, 4, NA, NA), y = c("No", "No", "Yes", "Yes", "No", "No")))
  expect_identical(readRDS(scored_copy(frame, path, ".rds"))$y, frame$y)
  haven::write_dta(haven::zap_missing(frame), auc[2] <- tempfile(fileext = ".dta"))
  expect_equal(cli_json(auc)$auc, 1)
  sas <- read_as_cli(system.file("examples", "iris.sas7bdat", package = "haven"))
  expect_equal(sas[[1]], iris[[1]])
})

test_that("long numbers are copied exactly", {
  frame <- data.frame(id = c(1234567890123456, 1234567890123457, 0.1 + 0.2, 0.1), x = 1:4, y = 0:1)
  saveRDS(frame, path <- tempfile(fileext = ".rds"))
  expect_identical(read.csv(scored_copy(frame, path), colClasses = "character")$id,
                   c("1234567890123456", "1234567890123457", "0.30000000000000004", "0.1"))
  skip_if_not_installed("bit64")
  skip_if_not_installed("nanoparquet", "0.5.0")
  ids <- paste0("123456789012345678", 1:4)
  frame$id <- bit64::as.integer64(ids)
  nanoparquet::write_parquet(frame, path <- tempfile(fileext = ".parquet"))
  expect_identical(read.csv(scored_copy(frame, path), colClasses = "character")$id, ids)
  expect_identical(read_as_cli(scored_copy(frame, path, ".parquet"))$id, ids)
  expect_equal(cli_json("auc", path, "--score", "id", "--label", "y")$auc, 0.75)
  frame$id <- 1e17 + 16 * 1:4
  decimal <- list("DECIMAL", precision = 18, scale = 0, primitive_type = "INT64")
  nanoparquet::write_parquet(frame, path, schema = nanoparquet::parquet_schema(id = decimal))
  expect_error(scored_copy(frame, path), "`id` .* too long")
})

test_that("a label with a stray code, and a code declared missing, read back from CSV", {
  skip_if_not_installed("haven")
  frame <- data.frame(x = haven::labelled_spss(c(1, 2, 3, 4, 999, 5), na_values = 999),
                      y = haven::labelled(c(2, 2, 1, 1, 2, 7), c(Yes = 1, No = 2)))
  haven::write_sav(frame, path <- tempfile(fileext = ".sav"))
  for (file in c(path, scored_copy(frame[1:5, ], path))) {
    expect_equal(cli_json("auc", file, "--score", "x", "--label", "y", "--na", "7", "--na-rm")$auc,
                 1)
  }
})

test_that("a date that SPSS declares missing is missing", {
  skip_if_not_installed("haven")
  days <- as.Date(c("2020-01-01", "1900-01-01"))
  seconds <- 86400 * as.double(days - as.Date("1582-10-14"))
  x <- structure(haven::labelled_spss(seconds, na_values = seconds[2]), format.spss = "DATE11")
  haven::write_sav(data.frame(x, y = 0:1), path <- tempfile(fileext = ".sav"))
  expect_identical(read_as_cli(path)$x, replace(days, 2, NA))
})

test_that("Stata's floats are the decimals that were typed, and its doubles stay", {
  skip_if_not_installed("haven")
  typed <- data.frame(f = c(0.7, 2.3, NA), d = c(0.7, nearest_float(0.1), 1),
                      id = 123456792 + 8 * 0:2)
  stored <- transform(typed, f = nearest_float(f))
  haven::write_dta(stored, path <- tempfile(fileext = ".dta"))
  expect_identical(read_as_cli(path), typed)
})

test_that("a workbook may have macros, and a duration of 60 days", {
  skip_if_not_installed("readxl")
  file.copy(test_path("fixtures", "duration.xlsx"), path <- tempfile(fileext = ".xlsm"))
  expect_identical(read_as_cli(path)$wait, c(0.5, 59.5, 60.5, 70))
})
