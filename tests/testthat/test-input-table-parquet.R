# The fixture was written by pyarrow, with the types that its columns' names give.
arrow_columns <- function(names, ...) {
  skip_without_cli()
  skip_if_not_installed("nanoparquet", "0.5.2")
  skip_if_not_installed("bit64")
  path <- test_path("fixtures", "arrow.parquet")
  flags <- parse_flags("auc", c(path, "--score", "x", "--label", "y", ...))
  with_scratch(c(read_columns(open_table(path, flags), names)))
}

test_that("whole numbers of every width keep their values, or are refused", {
  expect_identical(arrow_columns(c("u32", "small", "id", "u64")), list(
    u32 = 1:4 * 1e9, small = c(1, -2, NA, 4), id = paste0("123456789012345678", 1:4),
    u64 = c("1", "9223372036854775809", "9223372036854775813", "18446744073709551615")
  ))
  expect_refusal(arrow_columns(c("u32", "edge", "i32")), "in `edge`, `i32` of .* too long")
})

test_that("floats and decimals are the numbers that were typed", {
  expect_identical(arrow_columns(c("float", "decimal")),
                   list(float = c(0.7, 0.1, NA, 2.3), decimal = c(0.7, -12.5, NA, 1234.25)))
})

test_that("only a time with no zone takes that of --tz", {
  times <- arrow_columns(c("local", "instant"), "--tz", "America/New_York")
  expect_identical(as.double(times$local), as.double(times$instant))
})

test_that("a long column of flags is read right", {
  skip_if_not_installed("nanoparquet", "0.5.2")
  set.seed(1)
  frame <- data.frame(y = runif(1e5) < 0.3)
  nanoparquet::write_parquet(frame, path <- tempfile(fileext = ".parquet"))
  expect_identical(read_as_cli(path), frame)
})
