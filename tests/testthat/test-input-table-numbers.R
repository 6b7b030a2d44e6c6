test_that("amounts are read however they are dressed", {
  for (cells in list(c("$1,234,567.5", "-$17", "$0.25"), c("1'234'567.5", "(17)", ".25"),
                     c("12,34,567.5", "17-", "0.25"), c("1 234 567.5 \u20ac", "\u221217", "0.25"),
                     c("1234567.5", "$(17)", "\uff10\uff0e\uff12\uff15"))) {
    expect_identical(read_cells(cells), c(1234567.5, -17, 0.25))
  }
  expect_identical(read_cells(c("1.234,5", "20.141", "0,25"), sep = ";"), c(1234.5, 20141, 0.25))
})

test_that("what is nearly a number is refused", {
  for (cell in c("1,2,3", "12,34.5", "about 3", "5$3", "12%", "\u20ac5", "--5", "(-5)")) {
    expect_refusal(read_cells(c("$1.5", "$2", cell)), "in row 3, which is not a number")
  }
})

test_that("a mark that may set off decimals or thousands is never read in silence", {
  expect_identical(read_cells(c("2,679", "950")), c(2679, 950))
  expect_identical(read_cells(c("$2,679", "$3")), c(2679, 3))
  expect_identical(read_as_cli(text_file(c("a,b", "\"2,679\",1.5")))$a, 2679)
  expect_refusal(read_cells(c("2,679", "3")), "2,679.*--dec")
  expect_identical(read_cells(c("2,679", "3"), "--dec", ","), c(2.679, 3))
  expect_refusal(read_as_cli(text_file(c("a,b", "\"2,679\",\"1,5\""))), "2,679.*--dec")
  expect_refusal(read_cells(c("2.679", "950"), sep = ";"), "2.679.*--dec")
  expect_identical(read_cells(c("2.679", "950"), "--dec", ",", sep = ";"), c(2679, 950))
  expect_identical(read_cells(c("2,679", "950"), "--dec", ".", sep = ";"), c(2679, 950))
})

test_that("a few grades with signs are categories", {
  expect_identical(read_cells(c("1", "1-", "2", "2-")), c("1", "1-", "2", "2-"))
})
