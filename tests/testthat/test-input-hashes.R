test_that("a row's hash does not depend on what holds its values", {
  hashes <- row_hashes(list(c(4, 1e5, NA, 0), c(TRUE, FALSE, NA, TRUE), c("a", "\u00e9", NA, "")))
  expect_identical(hashes, row_hashes(data.frame(
    c(4L, 100000L, NA, 0L), c("true", "False", NA, "TRUE"), factor(c("a", "\u00e9", NA, ""))
  )))
  expect_identical(hashes, row_hashes(list(
    factor(c("4", "100000", NA, "0")), c(1, -0, NaN, 1),
    iconv(c("a", "\u00e9", NA, ""), "UTF-8", "latin1")
  )))
})

test_that("rows that differ have different hashes, which are spread evenly", {
  expect_length(unique(row_hashes(list(c("7", "007", "7.0", "NA", NA, "")))), 6)
  expect_length(unique(row_hashes(list(c(1, 1 + 2^-52, Inf, -Inf)))), 4)
  hashes <- row_hashes(expand.grid(0:99, 0:99, 0:9))
  expect_identical(anyDuplicated(hashes), 0L)
  expect_gt(chisq.test(table(hashes %% 64))$p.value, 0.001)
  expect_gt(ks.test(hashes / 2^53, "punif")$p.value, 0.001)
  expect_identical(row_hashes(list(character())), double())
})

test_that("long whole numbers keep all their digits", {
  skip_if_not_installed("bit64")
  digits <- c("9007199254740993", "9007199254740992", "4")
  expect_identical(row_hashes(list(bit64::as.integer64(digits))), row_hashes(list(digits)))
  expect_length(unique(row_hashes(list(digits))), 3)
})
