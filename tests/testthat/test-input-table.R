clean_lines <- c("id,day,place,amount,y", "007,2024-01-05,Nord \u00e9,1234.5,yes",
                 "008,2024-02-15,\"say \"\"x\"\"\",20.25,no", "009,2024-03-25,South,,yes",
                 "010,2024-04-01,South,-17,no")

clean_frame <- data.frame(
  id = c("007", "008", "009", "010"),
  day = as.Date(c("2024-01-05", "2024-02-15", "2024-03-25", "2024-04-01")),
  place = c("Nord \u00e9", "say \"x\"", "South", "South"), amount = c(1234.5, 20.25, NA, -17),
  y = c("yes", "no", "yes", "no")
)

expect_clean <- function(path, ...) expect_identical(read_as_cli(path, ...), clean_frame)

test_that("files as people save them read as the clean one does", {
  expect_clean(text_file(clean_lines))
  expect_clean(text_file(clean_lines, end = "\r\n"))
  expect_clean(text_file(clean_lines, end = "\r"))
  expect_clean(text_file(c(paste0("\ufeff", clean_lines[1]), clean_lines[-1])))
  expect_clean(text_file(chartr(",", "\t", clean_lines), ".tsv"))
  expect_clean(text_file(chartr(",", "|", clean_lines), ".txt"))
  expect_clean(text_file(chartr(",.", ";,", clean_lines)))
  expect_clean(text_file(gsub(",", " , ", clean_lines)))
  expect_clean(text_file(gsub("(South|1234.5)", "\u00a0\\1", clean_lines)))
  expect_clean(text_file(paste0(clean_lines, ",")))
  expect_clean(text_file(c("", clean_lines[1:2], "", "  ", clean_lines[3:5], "", "")))
  expect_clean(text_file(sub(",,", ",\"NA\",", clean_lines)))
})

test_that("skipped titles and empty rows are reported", {
  details <- c("By,Ann,,,", "Rows,4,,,", ",,,,")
  for (title in list("My report", "My report,,,,", c("Loans, all", ""), details)) {
    expect_message(expect_clean(text_file(c(title, clean_lines))),
                   paste("Skipped", length(title), "line"))
  }
  expect_message(expect_clean(text_file(c("sep=;", chartr(",", ";", clean_lines)))),
                 "Skipped 1 line")
  expect_message(expect_clean(text_file(c(clean_lines[1:3], ",,,,", clean_lines[4:5], " ,,,,"))),
                 "Skipped 2 empty rows")
  expect_message(frame <- read_as_cli(text_file(c("Scores, March", "s,y", "1,0"))), "Skipped 1")
  expect_identical(frame, data.frame(s = 1L, y = 0L))
  expect_silent(expect_clean(text_file(c("a,b,c,d,e", clean_lines)), "--skip", "1"))
})

test_that("a row of totals is refused, and a firm named Total is not", {
  path <- text_file(c(clean_lines, "Total,,,1237.75,", ",,,,"))
  expect_refusal(suppressMessages(read_as_cli(path)), "holds totals")
  saveRDS(ranker_tree(y ~ amount, clean_frame), model <- tempfile())
  expect_cli_failure(run_cli("score", model, path, "--out", tempfile()), "holds totals")
  expect_identical(read_as_cli(text_file(c("firm,x", "A,1", "B,2", "Total,2")))$x, c(1L, 2L, 2L))
})

test_that("a row of missing marks is not an empty row", {
  expect_identical(read_as_cli(text_file(c("a,b", "1,2", "NA,NA", "3,4")))$a, c(1L, NA, 3L))
})

test_that("a ragged line is an error that names it, wherever it is", {
  rows <- paste(1:300, 0.5, "a", sep = ",")
  for (line in c(2, 3, 150, 250, 301)) {
    for (odd in c("1,2", "1,2,3,4")) {
      path <- text_file(replace(c("n,x,g", rows), line, odd))
      expect_refusal(read_as_cli(path),
                     paste0("Line ", line, " .* has \\d fields, but line 1 has 3"))
    }
  }
  expect_refusal(read_as_cli(text_file(c("x,g", rows))), "Line 2 .* has 3 fields")
  for (line in c(3, 250)) {
    path <- text_file(replace(c("n,x,g", rows), line, "1,2,\"a"))
    expect_refusal(read_as_cli(path), paste("Line", line, ".* opens a quote"))
    expect_cli_failure(run_cli("auc", path, "--score", "n", "--label", "x"), "opens a quote")
  }
})

test_that("quoted line breaks and stray quotes are text", {
  frame <- read_as_cli(text_file(c("\"a\nb\",g", "1,\"x\n\ny\"", "2,5\" disk", "3,z")))
  expect_identical(frame, setNames(data.frame(1:3, c("x\n\ny", "5\" disk", "z")), c("a\nb", "g")))
})

test_that("two quotes are one only inside a quoted field", {
  lines <- c("\ufeff\"a \"\"b\"\"\",g", "1,5\"\" disk", "2,\"5\"\" disk\"", "3,\"x,\n\"\"y\"\"\"")
  expect_identical(read_as_cli(text_file(lines)),
                   setNames(data.frame(1:3, c("5\"\" disk", "5\" disk", "x,\n\"y\"")),
                            c("a \"b\"", "g")))
})

test_that("any text comes back, whether or not it needed its quotes", {
  set.seed(1)
  for (sep in rep(c(",", ";", "\t", "|"), 5)) {
    pieces <- c("a", "\"", "\"\"", sep, "\n", "x y", "\\", "\u00e9")
    cells <- replicate(150, paste0(c(sample(pieces, sample(0:3, 1), TRUE), "z"), collapse = ""))
    quote <- grepl(paste0("^\"|[\n", sep, "]"), cells) | runif(150) < 0.3
    fields <- ifelse(quote, paste0("\"", gsub("\"", "\"\"", cells), "\""), cells)
    path <- text_file(paste(c("n", 1:150), c("a", fields), sep = sep))
    expect_identical(read_as_cli(path)$a, trimws(cells))
  }
})

test_that("one run names every column that cannot be read", {
  path <- text_file(c("a,b,c", "1,2024-01-05,03/04/2024", "2,2024-01-06,", "?,soon,"))
  expect_refusal(read_as_cli(path), "`a` .*\n.*`b` .*\n.*`c` ")
})

test_that("a function in R reads a spreadsheet's file as text, and names no flag", {
  skip_if_not_installed("data.table")
  path <- text_file(c("\ufeffbin;woe", "NA;0,25", " 007 ;"))
  expect_identical(read_text_table(path),
                   structure(data.frame(bin = c("NA", "007"), woe = c("0,25", NA)), dec = ","))
  expect_refusal(read_text_table(text_file(clean_lines, encoding = "latin1")),
                 "is not UTF-8 text. Save it")
  expect_false(dir.exists(scratch_folder()))
})

test_that("a first line of data is never taken for names", {
  path <- text_file(c("1,2.5,a", "2,3.5,b", "3,4.5,a"))
  expect_refusal(read_as_cli(path), "--no-header .* --skip 0")
  expect_identical(read_as_cli(path, "--no-header"),
                   data.frame(V1 = 1:3, V2 = c(2.5, 3.5, 4.5), V3 = c("a", "b", "a")))
  expect_named(read_as_cli(path, "--skip", "0"), c("1", "2.5", "a"))
  expect_named(read_as_cli(text_file(c(",a,b", "0,x,1", "1,y,2"))), c("V1", "a", "b"))
  expect_identical(read_as_cli(text_file(c("risk score", "1.5", "2")))[[1]], c(1.5, 2))
})

test_that("a comma that may mark thousands is not guessed", {
  path <- text_file(c("a;b", "1,234;x", "12,500;y"))
  expect_refusal(read_as_cli(path), "1,234.*--dec")
  expect_identical(read_as_cli(path, "--dec", ",")$a, c(1.234, 12.5))
  path <- text_file(c("a,b", "\"1,5\",x", "\"2,25\",y"))
  expect_refusal(read_as_cli(path), "\"1,5\" in row 1.*--dec ','")
  expect_identical(read_as_cli(path, "--dec", ",")$a, c(1.5, 2.25))
})

test_that("numbers with a stray value do not become categories", {
  with_value <- function(value, others = 1:30) text_file(c("a,b", paste0(c(others, value), ",x")))
  expect_refusal(read_as_cli(with_value("?", 1:3)), "`a` .* \"\\?\" in row 4.*--na '\\?,NA'")
  expect_refusal(read_as_cli(with_value("12 kg")), "\"12 kg\" in row 31.*--text")
  expect_refusal(read_as_cli(with_value("x", 1:2000)), "\"x\" in row 2,001")
  expect_identical(read_as_cli(with_value("?", 1:3), "--na", "?,NA")$a, c(1:3, NA))
  expect_equal(read_as_cli(with_value("-999.0", 1:2), "--na=-999")$a, c(1, 2, NA))
  expect_message(frame <- read_as_cli(with_value("3+", 1:2)), "read as categories")
  expect_identical(frame$a, c("1", "2", "3+"))
  expect_identical(read_as_cli(with_value("X"), "--text", "a")$a, c(1:30, "X"))
  expect_message(frame <- read_as_cli(with_value("n/a", 1:2)), "\"n/a\" in row 3.* missing")
  expect_identical(frame$a, c(1, 2, NA))
  expect_identical(read_as_cli(with_value("n/a", c("a", "b")))$a, c("a", "b", "n/a"))
  expect_identical(read_as_cli(with_value("0", 1:2), "--na", "0")$a, c(1L, 2L, NA))
})

test_that("long whole numbers are numbers until a double would round them", {
  frame <- read_as_cli(text_file(c("a,b", "5000000000,9007199254740993", "1,9007199254740992")))
  expect_identical(frame$a, c(5e9, 1))
  expect_identical(frame$b, c("9007199254740993", "9007199254740992"))
})

test_that("another encoding needs its flag", {
  for (encoding in c("windows-1252", "UTF-16")) {
    path <- text_file(clean_lines, encoding = encoding)
    expect_refusal(read_as_cli(path), "not UTF-8.*--encoding")
    expect_clean(path, "--encoding", encoding)
  }
  late <- text_file(c("a,b", rep("1,x", 300), "2,\u00e9"), encoding = "latin1")
  expect_refusal(read_as_cli(late), "Row 301 .* not UTF-8")
  expect_refusal(read_as_cli(late, "--encoding", "ASCII"), "not in ASCII")
  expect_refusal(read_as_cli(late, "--encoding", "no-such"), "Cannot decode")
})

test_that("compressed text is read, and refused if it was cut short", {
  pack <- function(lines) {
    connection <- gzfile(path <- tempfile(fileext = ".csv.gz"), "wb")
    write_utf8(lines, connection)
    close(connection)
    path
  }
  expect_clean(pack(clean_lines))
  path <- pack(c("a", seq_len(20000)))
  writeBin(readBin(path, "raw", file.size(path) %/% 2), path)
  expect_refusal(read_as_cli(path), "Cannot read")
})

test_that("RDS and Parquet files keep their types", {
  saveRDS(clean_frame, path <- tempfile(fileext = ".RDS"))
  expect_clean(path)
  saveRDS(1:3, path)
  expect_refusal(read_as_cli(path), "a data frame is needed")
  expect_refusal(read_as_cli(text_file("a,b", ".rds")), "as RDS")
  skip_if_not_installed("nanoparquet")
  nanoparquet::write_parquet(clean_frame, path <- tempfile(fileext = ".parquet"))
  expect_equal(read_as_cli(path), clean_frame)
})

test_that("a workbook is read from its header, on the sheet asked for", {
  skip_if_not_installed("readxl")
  path <- readxl::readxl_example("datasets.xlsx")
  expect_equal(read_as_cli(path, "--sheet", "quakes"), quakes)
  expect_refusal(read_as_cli(path, "--sheet", "none"), "none")
  expect_message(frame <- read_as_cli(test_path("fixtures", "titled.xlsx")), "Skipped 2 lines")
  expect_equal(frame, clean_frame)
})

test_that("files with nothing in them say so", {
  expect_refusal(read_as_cli(text_file(character())), "has no rows")
  expect_refusal(read_as_cli(text_file("a,b")), "has no rows")
  expect_refusal(read_as_cli(text_file(c("a,b", "1,2")), "--skip", "5"), "--skip")
  expect_refusal(read_as_cli(tempfile()), "There is no file")
  expect_refusal(read_as_cli(tempdir()), "is a folder")
  expect_refusal(read_as_cli(text_file(c("a,a", "1,2"))), "more than one column named `a`")
})

test_that("a space that does not break is a space", {
  expect_identical(read_cells(c("part time", "part\u00a0time")), rep("part time", 2))
})

test_that("two spellings of a category are pointed out", {
  jobs <- c("fixed", "self-employed", "owner's")
  path <- function(odd) {
    text_file(c("job,x,y", paste(c(odd, rep(jobs, 20)), 1:61 %% 7, 1:61 %% 2, sep = ",")))
  }
  fit <- function(odd) {
    run_cli("fit", path(odd), "--label", "y", "--ranker", "tree", "--out", tempfile())$err
  }
  for (odd in c("FIXED", "fixed.", "\uff46ixed", "self\u2013employed", "owner\u2019s")) {
    expect_match(fit(odd), "`job` .* has both .* two categories")
  }
  expect_identical(fit("fixed+"), "")
  expect_match(run_cli("test", path("fixed"), path("Fixed"))$err, "both \"Fixed\" and \"fixed\"")
  expect_match(run_cli("auc", path("Fixed"), "--score", "x", "--label", "y", "--by", "job")$err,
               "has both")
})
