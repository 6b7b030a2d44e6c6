days <- as.Date(c("2023-09-07", "2024-01-31", NA))

test_that("dates that can be read in one way are read", {
  for (cells in list(c("2023/09/07", "2024/1/31"), c("07.09.2023", "31.01.2024"),
                     c("9/7/2023", "1/31/2024"), c("7 Sep 2023", "31 JANUARY 2024"),
                     c("Sep 7, 2023", "Jan 31, 2024"), c("7-Sep-23", "31-Jan-24"),
                     c("7 Sept 2023", "31 Jan 2024"))) {
    expect_identical(read_cells(c(cells, "n/a")), days)
  }
})

test_that("dates that can be read in two ways need --date-format", {
  expect_refusal(read_cells(c("03/04/2024", "05/04/2024")), "format '%d/%m/%Y' or '%m/%d/%Y'")
  expect_refusal(read_as_cli(text_file(c("a,y", "15-11-24,1"))), "'%d-%m-%y' or '%y-%m-%d'")
  expect_identical(read_cells("03/04/2024", "--date-format", "%m/%d/%Y"), as.Date("2024-03-04"))
  expect_identical(read_cells("15-11-24", "--date-format", "%d-%m-%y"), as.Date("2024-11-15"))
  expect_identical(read_cells("07SEP2023", "--date-format", "%d%b%Y"), days[1])
  expect_identical(read_cells("07SEP23 0000", "--date-format", "%d%b%y %H%M"), days[1])
  expect_identical(read_cells("0001-01-01"), as.Date("0001-01-01"))
  expect_identical(read_cells("2023-09-07", "--date-format", "%m/%d/%Y"), days[1])
  expect_identical(read_cells("03/04/2024", "--text", "a"), "03/04/2024")
})

test_that("a format that does not fit is refused, and so is a stray value", {
  expect_refusal(read_cells("31/01/2024", "--date-format", "%m/%d/%Y"), "not a date")
  expect_refusal(read_cells("31/01/24", "--date-format", "%d/%m/%Y"), "not a date")
  expect_refusal(read_cells("31/01/2024", "--date-format", "%d/%m/%y"), "not a date")
  for (cell in c("2024-02-30", "soon", "2024-01-31 25:00", "31/01/2024", "2024-01-31 9:30 CET")) {
    expect_refusal(read_cells(c("2024-01-05", "2024-01-06", cell)), "in row 3, which is not a date")
  }
})

test_that("times are read with their zones", {
  cells <- c("2024-01-31 21:30:00", "2024-01-31T21:30Z", "2024-01-31 22:30:00+01",
             "2024-01-31T16:30:00.0-05:00", "2024-01-31 9:30 PM", "2024-01-31 21:30:00 UTC",
             "2024-01-31 22:30:00 +0100")
  expect_identical(read_cells(cells), rep(as.POSIXct("2024-01-31 21:30", "UTC"), length(cells)))
})

test_that("a year of two digits is never put in the future unasked", {
  births <- c("26-Dec-68", "13-Jan-70", "14-Mar-01")
  expect_refusal(read_cells(births), "row 1, which may be in 1968 or in 2068.*--last-year")
  expect_refusal(read_cells("26DEC68", "--date-format", "%d%b%y"), "1968 or in 2068")
  expect_identical(read_cells(births, "--last-year", "2010"),
                   as.Date(c("1968-12-26", "1970-01-13", "2001-03-14")))
  expect_identical(read_cells(births[1:2], "--last-year", "2070"),
                   as.Date(c("2068-12-26", "2070-01-13")))
  expect_identical(read_cells(births[2:3]), as.Date(c("1970-01-13", "2001-03-14")))
})

test_that("a birth of the last ten years may be a century back", {
  year <- as.integer(format(Sys.Date(), "%Y")) - 2
  file <- function(name, year) text_file(c(name, sprintf("26-Dec-%02d", year %% 100), "13-Jan-70"))
  for (name in c("birth_date", "DOB", "DateOfBirth")) {
    expect_refusal(read_as_cli(file(name, year)), paste(year - 100, "or in", year))
    expect_identical(format(read_as_cli(file(name, year), "--last-year", year - 1)[[1]], "%Y"),
                     paste(c(year - 100, 1970)))
    expect_identical(read_as_cli(file(name, 2001))[1, ], as.Date("2001-12-26"))
  }
  expect_message(opened <- read_as_cli(file("opened", year)), "read as the later.*--last-year")
  expect_identical(format(opened[1, ], "%Y"), paste(year))
  expect_silent(read_as_cli(file("opened", year), "--last-year", year))
})

test_that("--tz is the zone of times with no offset", {
  cells <- c("2024-07-01 09:30:00", "2024-01-01 09:30:00", "2024-07-01T13:30:00Z",
             "2024-07-01 15:30:00+02:00")
  expect_identical(read_cells(cells, "--tz", "America/New_York"),
                   as.POSIXct(cells[c(1, 2, 1, 1)], "America/New_York"))
})

test_that("version numbers are not dates", {
  expect_identical(read_cells(c("1.2.3", "1.10.0", "2.0.1")), c("1.2.3", "1.10.0", "2.0.1"))
})
