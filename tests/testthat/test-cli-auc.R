test_that("auc gives what rank_summary() gives", {
  path <- csv_file(mtcars)
  result <- cli_json("auc", path, "--score", "mpg,qsec", "--label", "am")
  expected <- rank_summary(am ~ mpg + qsec, mtcars)
  for (name in c("auc", "conf.low", "conf.high", "ks")) {
    expect_equal(result[[name]], expected[[name]])
  }
  expect_identical(result$score, c("mpg", "qsec"))
  expect_equal(cli_json("auc", path, "--score", "MPG", "--label", "am", "--by", "vs")$auc,
               rank_summary(am ~ mpg, mtcars, by = vs)$auc)
  expect_equal(cli_json("auc", path, "--score", "wt", "--label", "am", "--weights", "hp",
                        "--direction", "lower")$auc,
               empirical_auc(am ~ wt, mtcars, weights = hp, direction = "lower"))
  expect_match(run_cli("auc", path, "--score", "mpg", "--label", "am")$out, "0.83")
})

auc_of <- function(lines, ...) {
  cli_json("auc", text_file(lines), "--score", "x", "--label", "y", ...)$auc
}

run_auc_on <- function(lines, ...) {
  run_cli("auc", text_file(lines), "--score", "x", "--label", "y", ...)
}

test_that("labels may come in any letter case, and the positive class is never guessed", {
  rows <- function(labels) c("x,y", paste(1:4, labels, sep = ","))
  expect_equal(auc_of(rows(c("no", "YES", " No", "Yes"))), 0.75)
  expect_equal(auc_of(rows(c("false", "TRUE", "False", "true"))), 0.75)
  expect_equal(auc_of(rows(c("paid", "LATE", "Paid", "late")), "--positive", "Late"), 0.75)
  expect_equal(auc_of(rows(c(-1, 1, -1, 1)), "--positive", "-1.0"), 0.25)
  expect_cli_failure(run_auc_on(rows(c("paid", "late"))), "`y` has the values.*--positive")
})

test_that("no row is dropped unasked", {
  lines <- c("x,y,z", "1,0,a", "2,1,a", ",,", ",,a", "3,0,a", "4,1,a")
  expect_cli_failure(run_auc_on(lines), "Skipped 1 empty row.*1 missing value.*--na-rm")
  run <- run_auc_on(lines, "--na-rm", "--json")
  expect_identical(jsonlite::fromJSON(run$out)[c("auc", "dropped")],
                   data.frame(auc = 0.75, dropped = 1L))
  expect_cli_failure(run_auc_on(c("x,y", "1,0", "?,1", "2,1")), "\"\\?\" in row 2.*--na '\\?,NA'")
  expect_cli_failure(run_auc_on(c("s,y", "1,0")), "no column `x`. It has `s`, `y`")
})

test_that("scores are not rounded", {
  expect_equal(auc_of(c("x,y", "007,0", "008,0", "010,1", "011,1")), 1)
  skip_if_not_installed("bit64")
  expect_equal(auc_of(c("x,y", rep(c("9007199254740992,0", "9007199254740993,1"), 2))), 1)
})

test_that("groups may have several columns, and rows may be clustered", {
  cars <- transform(mtcars, heavy = wt > 3, maker = rep(1:16, 2))
  auc <- c("auc", csv_file(cars), "--score", "qsec", "--label", "am")
  expect_equal(cli_json(auc, "--by", "vs,heavy")$auc,
               suppressWarnings(rank_summary(am ~ qsec, cars, by = list(vs, heavy))$auc))
  expect_equal(cli_json(auc, "--cluster", "maker")$conf.low,
               suppressMessages(rank_summary(am ~ qsec, cars, cluster = maker)$conf.low))
})

test_that("a group's column may have the name of one of the result's", {
  cars <- transform(mtcars, score = vs, dropped = cyl > 4, auc = "all")
  auc <- c("auc", csv_file(cars), "--score", "qsec", "--label", "am")
  found <- cli_json(auc, "--by", "score,dropped,auc")
  expect_identical(unique(found[c("score", "dropped", "auc.1")]),
                   data.frame(score = "qsec", dropped = 0L, auc.1 = "all"))
  expect_setequal(found$score.1, 0:1)
})

test_that("groups keep their names where numbers would change them", {
  groups <- function(codes) {
    lines <- c("x,y,g", paste(1:16, 0:1, rep(codes, each = 8), sep = ","))
    cli_json("auc", text_file(lines), "--score", "x", "--label", "y", "--by", "g")$group
  }
  expect_identical(groups(c("1.1", "1.10")), c("1.1", "1.10"))
  expect_setequal(groups(c("1E2", "100")), c("1E2", "100"))
  expect_identical(groups(c("10", "9")), c(9L, 10L))
  expect_identical(groups(c("0.50", "0.25")), c(0.25, 0.5))
})

test_that("--time and --horizon measure an event by a time, among competing ones too", {
  skip_if_not_installed("survival")
  pbc <- transform(survival::pbc, died = ifelse(status == 2, "yes", "no"), end = 1 + (status == 2),
                   cause = c("censored", "transplant", "Death")[status + 1], code = status + 1)
  auc <- c("auc", csv_file(pbc), "--score", "bili", "--time", "time", "--horizon", "1826")
  measures <- c("auc", "conf.low", "conf.high")
  expect_as_in_r <- function(status, flags, ...) {
    expected <- rank_summary(pbc$bili, survival::Surv(pbc$time, status), horizon = 1826, ...)
    expect_equal(cli_json(auc, flags)[measures], expected[measures], ignore_attr = TRUE)
  }
  expect_as_in_r(pbc$status == 2, c("--label", "died"))
  expect_as_in_r(pbc$status == 2, c("--label", "end"))
  expect_as_in_r(factor(pbc$status), c("--label", "status", "--positive", "2"), positive = "2")
  expect_as_in_r(factor(pbc$status), c("--label", "cause", "--positive", "Death"), positive = "2")
  bare <- replace(auc, 2, csv_file(transform(pbc, cause = sub("censored", "censor", cause))))
  expect_identical(cli_json(bare, "--label", "cause", "--positive", "Death"),
                   cli_json(auc, "--label", "cause", "--positive", "Death"))
  expect_cli_failure(run_cli(auc, "--label", "code", "--positive", "3"), "with --censored")
  expect_as_in_r(factor(pbc$status), c("--label", "code", "--censored", "1", "--positive", "3"),
                 positive = "2")
  expect_as_in_r(pbc$status != 2, c("--label", "died", "--censored", "Yes"))
  expect_cli_failure(run_cli(auc, "--label", "time"), "two different columns", 2L)
  expect_cli_failure(run_cli(head(auc, -2), "--label", "died"), "--time and --horizon", 2L)
  expect_cli_failure(run_cli(head(auc, -1), "1e6", "--label", "died"), "--horizon is")
})

test_that("odd names of columns stay names", {
  path <- text_file(c("\"a, b\",stop(),`y`", "1,4,0", "2,3,1", "3,2,0", "4,1,1"))
  expect_equal(cli_json("auc", path, "--score", "a, b", "--label", "`y`")$auc, 0.75)
  expect_equal(cli_json("auc", path, "--score", "stop()", "--label", "`y`")$auc, 0.25)
})

test_that("--plot writes a picture, and leaves no device open", {
  devices <- dev.list()
  for (by in list(NULL, c("--by", "vs"))) {
    plot <- tempfile(fileext = ".pdf")
    run <- run_cli("auc", csv_file(mtcars), "--score", "mpg,hp", "--label", "am", by, "--plot",
                   plot)
    expect_identical(run$status, 0L)
    expect_identical(readChar(plot, 4, useBytes = TRUE), "%PDF")
  }
  expect_identical(dev.list(), devices)
})

test_that("files as they were published are read", {
  folder <- file.path(Sys.getenv("ROCRANK_SHARED"), "data", "as-found")
  skip_if_not(dir.exists(folder), "the shared data are absent")
  path <- file.path(folder, "bank.csv")
  expect_equal(cli_json("auc", path, "--score", "duration", "--label", "y")$auc,
               empirical_auc(y ~ duration, read.csv2(path)))
  path <- file.path(folder, "winequality-red.csv")
  expect_equal(read_as_cli(path), read.csv(path, sep = ";", check.names = FALSE))
  path <- file.path(folder, "breast-cancer-wisconsin.data")
  auc <- c("auc", path, "--score", "V7", "--label", "V11")
  expect_cli_failure(run_cli(auc), "--no-header")
  expect_cli_failure(run_cli(auc, "--no-header"), "--na '\\?,NA'")
  expect_equal(cli_json(auc, "--no-header", "--na", "?", "--na-rm")$auc,
               empirical_auc(V11 ~ V7, read.csv(path, FALSE, na.strings = "?"), na.rm = TRUE),
               ignore_attr = TRUE)
})
