set.seed(1)
loans <- simulated_loans(300)

fitted_file <- function(..., data = loans) {
  run <- run_cli("fit", csv_file(data), "--label", "default", "--out", model <- tempfile(), ...)
  if (run$status != 0) stop(run$err)
  model
}

scored_lines <- function(model, lines, ..., extension = ".csv") {
  run <- run_cli("score", model, text_file(lines), "--out", out <- tempfile(fileext = extension),
                 ...)
  if (run$status != 0) stop(run$err)
  readLines(out, encoding = "UTF-8")
}

test_that("score gives what predict() gives, for every learner", {
  for (ranker in c("boost", "tree", "linear", "histogram", "scorecard")) {
    model <- fitted_file("--ranker", ranker)
    fit <- readRDS(model)
    expect_s3_class(fit, paste0("rocrank_", ranker))
    expect_identical(cli_json("score", model, csv_file(loans), "--out", out <- tempfile())$rows,
                     300L)
    scored <- read.csv(out, colClasses = c(branch = "character"))
    expect_identical(scored[names(loans)], loans)
    expect_equal(scored$score, predict(fit, loans), tolerance = 1e-13)
    expect_equal(scored$prob, predict(fit, loans, "prob"), tolerance = 1e-13)
    expect_identical(scored$stratum, as.integer(predict(fit, loans, "stratum")))
  }
})

test_that("--seed fixes the model, whatever the threads", {
  expect_identical(readRDS(fitted_file("--seed", "7", "--threads", "1"))$rule,
                   readRDS(fitted_file("--seed", "7", "--threads", "2"))$rule)
})

test_that("fit leaves out identifiers and ignored columns, and says so", {
  path <- csv_file(cbind(id = seq_len(300), loans))
  fit <- c("fit", path, "--label", "default", "--ranker", "tree", "--out", tempfile())
  expect_match(run_cli(fit)$err, "Left out `id`.*--keep")
  expect_identical(cli_json(fit, "--ignore", "age")$predictors, c("income", "branch"))
  expect_identical(cli_json(fit, "--keep", "id")$predictors, c("id", "income", "age", "branch"))
  expect_cli_failure(run_cli(fit, "--ignore", "agee"), "no column `agee`")
})

test_that("score keeps every cell as it was typed", {
  model <- fitted_file("--ranker", "tree")
  lines <- c("id,income,age,branch,note,score", "007,1.50,30,007,\"a, \"\"b\"\"\",=1+1",
             "12345678901234567890123,2e1, 40 ,120,NA,\u00e9", "1.0,,50,012,,TRUE")
  scored <- scored_lines(model, lines)
  expect_identical(substr(scored, 1, nchar(lines) + 1), paste0(lines, ","))
  padded <- scored_lines(model, c("income, age, branch, note", "1, 30, \"007\", \"a, b\""),
                         extension = ".csv.gz")
  expect_match(padded[2], "^1,30,007,\"a, b\",")
  expect_match(scored[1], "rocrank_score,rocrank_prob,rocrank_stratum$")
  expect_identical(scored_lines(model, c("Title,,,,,", lines[1:2], ",,,,,", lines[3:4])), scored)
})

test_that("each row gets its own score, whether or not it is one line", {
  model <- fitted_file("--ranker", "linear")
  rows <- data.frame(income = c(10, 20, 40), age = 30, branch = "007")
  for (end in c("\n", "\r\n", "\r")) {
    for (note in c("a", paste0("\"a", end, end, "b\""))) {
      lines <- c("\ufeffincome,age,branch,note", "",
                 paste0(rows$income, ",30,007,", c(note, "b", "c")), "")
      for (gap in list(NULL, ",,,")) {
        path <- text_file(append(lines, gap, 3), end = end)
        expect_identical(run_cli("score", model, path, "--out", out <- tempfile())$status, 0L)
        scored <- read_as_cli(out)
        expect_equal(scored[1:3], rows)
        expect_equal(scored$score, predict(readRDS(model), rows))
      }
    }
  }
  pasted <- function(left, right, lines) paste_lines(charToRaw(left), charToRaw(right), ",", lines)
  expect_identical(pasted("a\r\n\nb", "1\n\n", 2), charToRaw("a,1\nb,\n"))
  expect_null(pasted("a\nb\nc\n", "1\n2\n3\n", 2))
  expect_identical(paste_lines(as.raw(c(97, 0)), as.raw(10), ",", 1), charToRaw("a,\n"))
  expect_null(pasted("a\n", "1\n2\n", 2))
})

test_that("score writes in the style of its input, or of the name asked for", {
  model <- fitted_file("--ranker", "tree")
  lines <- c("income,age,branch", "20.5,30,007")
  scored <- scored_lines(model, lines)
  expect_identical(scored_lines(model, chartr(",.", ";,", lines)), chartr(",.", ";,", scored))
  expect_identical(scored_lines(model, lines, extension = ".tsv.gz"), chartr(",", "\t", scored))
  expect_identical(run_cli("score", model, text_file(lines), "--out", "-")$out,
                   paste(scored, collapse = "\n"))
  run_cli("score", model, text_file(lines), "--out", out <- tempfile(fileext = ".rds"))
  expect_identical(readRDS(out)$branch, "007")
})

test_that("a column is read as it was in training", {
  coded <- transform(loans, branch = c("007" = "1.10", "012" = "1.1", "120" = "2")[branch])
  model <- fitted_file("--ranker", "linear", "--text", "branch", data = coded)
  scored <- read.csv(text = scored_lines(model,
                                         c("INCOME,age,branch", "20,030,1.10", "20,030,1.1")))
  expect_equal(scored$score, predict(readRDS(model),
                                     data.frame(income = 20, age = 30, branch = c("1.10", "1.1"))))
  expect_gt(scored$score[1], scored$score[2])
  score <- function(...) run_cli("score", model, text_file(c(...)), "--out", tempfile())
  expect_match(score("income,age,branch", "20,30,9")$err,
               "`branch` has 1 row .* not seen")
  expect_cli_failure(score("income,age,branch", "20,old,2"), "`age` .* \"old\" in row 1")
  expect_cli_failure(score("income,branch", "20,2"), "no column `age`")
})

test_that("categories that read.csv() left padded or empty are still known", {
  typed <- c("007" = " north", "012" = "", "120" = "south")
  fit <- ranker_linear(default ~ branch, transform(loans, branch = typed[branch]))
  saveRDS(fit, model <- tempfile())
  expect_equal(read.csv(text = scored_lines(model, c("n,branch", paste0("1,", typed))))$score,
               predict(fit, data.frame(branch = typed)))
})

test_that("NA is a category if the model knows it, unless quotes tell it from a missing value", {
  regions <- transform(loans, branch = c("007" = "NA", "012" = NA, "120" = "EU")[branch])
  saveRDS(fit <- ranker_linear(default ~ branch + age, regions), model <- tempfile())
  expected <- predict(fit, data.frame(branch = c("NA", NA), age = c(NA, 30)))
  for (lines in list(c("branch,age", "NA,NA", ",30"), c("branch,age", "\"NA\",NA", "NA,30"))) {
    expect_equal(read.csv(text = scored_lines(model, lines))$score, expected)
  }
  expect_equal(read.csv(text = scored_lines(model, c("\"branch\",\"age\"", "NA,30")))$score,
               expected[2])
})

test_that("dates, times and amounts score as in a clean file, also inside a term", {
  dated <- transform(loans, day = as.Date("2020-01-01") + age, at = .POSIXct(1e7 * income, "UTC"))
  fit <- ranker_linear(default ~ as.numeric(day) + at + log(income), dated)
  saveRDS(fit, model <- tempfile())
  expected <- predict(fit, list(day = as.Date("2020-02-01"), income = 2679,
                                at = as.POSIXct("1974-01-31 09:30", "UTC")))
  score <- function(row, ...) {
    read.csv(text = scored_lines(model, c("day,at,income", row), ...))$score
  }
  expect_equal(score("2020-02-01,1974-01-31 09:30:00,2679"), expected)
  expect_equal(score("1 Feb 2020,31.01.1974 9:30,$2679"), expected)
  expect_equal(score("2020-02-01 17:00,1974-01-31T09:30Z,\"2,679\"", "--dec", "."), expected)
  expect_equal(score("01/02/2020,31/01/1974 09:30,2679", "--date-format", "%d/%m/%Y"), expected)
  expect_equal(score("20200201,1974-01-31 09:30,2679", "--date-format", "%Y%m%d"), expected)
  expect_error(score("01/02/2020,1974-01-31,2679"), "`day` .* --date-format")
  expect_error(score("43862,1974-01-31,2679"), "`day` .* 43862, but had dates")
})

test_that("the learner's arguments have flags", {
  coded <- transform(loans, age = replace(age, 1:40, c(-1, -2)))
  set.seed(1)
  fit <- ranker_boost(default ~ ., coded, monotone = c(income = -1, age = 1), rounds = 5,
                      leaves = 3)
  model <- fitted_file("--monotone", "INCOME=-1,age=1", "--rounds", "5", "--leaves", "3",
                       data = coded)
  expect_identical(predict(readRDS(model), coded), predict(fit, coded))
  stump <- readRDS(fitted_file("--ranker", "tree", "--leaves", "2"))
  expect_length(unique(predict(stump, loans)), 2)
  usage <- function(...) run_cli("fit", "a.csv", "--label", "y", "--out", tempfile(), ...)
  expect_cli_failure(usage("--ranker", "tree", "--rounds", "5"), "--rounds does not apply", 2L)
  expect_cli_failure(usage("--monotone", "age=2"), "1 or -1", 2L)
  expect_cli_failure(usage("--monotone", "auto"), "only to --ranker scorecard", 2L)
  expect_cli_failure(usage("--special", "-1"), "as in income=", 2L)
})

test_that("a model from R scores a file, and anything else is refused", {
  saveRDS(fit <- ranker_linear(default ~ log(income) + age, loans), model <- tempfile())
  expect_equal(read.csv(text = scored_lines(model, c("age,income", "30,20")))$score,
               predict(fit, data.frame(age = 30, income = 20)))
  path <- csv_file(loans)
  expect_cli_failure(run_cli("score", path, model, "--out", tempfile()), "Cannot read the model")
  saveRDS(loans, model)
  expect_cli_failure(run_cli("score", model, path, "--out", tempfile()), "must be a model")
})

test_that("an input is never overwritten, and a failure leaves the old output", {
  model <- fitted_file("--ranker", "tree")
  path <- csv_file(loans)
  for (out in c(model, path, file.path(dirname(path), ".", basename(path)))) {
    expect_cli_failure(run_cli("score", model, path, "--out", out), "also an input", 2L)
  }
  out <- text_file("old")
  expect_identical(run_cli("score", model, text_file("a,b"), "--out", out)$status, 1L)
  expect_identical(readLines(out), "old")
})

test_that("score adds a scorecard's points and reasons, and any model's reasons if asked", {
  scored <- function(model, ...) {
    run_cli("score", model, csv_file(loans), "--out", out <- tempfile(), ...)
    read.csv(out, na.strings = "", colClasses = "character")[-(1:7)]
  }
  card <- fitted_file("--ranker", "scorecard")
  fit <- readRDS(card)
  expect_identical(scored(card, "--reasons", "4"),
                   cbind(points = paste(predict(fit, loans, "points")),
                         predict(fit, loans, "reasons")))
  expect_named(scored(card), "points")
  tree <- fitted_file("--ranker", "tree")
  expect_length(scored(tree), 0)
  expect_identical(scored(tree, "--reasons", "2"),
                   predict(readRDS(tree), loans, "reasons", most = 2))
})

test_that("score warns of a wild value, as predict() does", {
  wild <- csv_file(transform(loans, income = replace(income, 1:2, c(Inf, 1e9))))
  run <- run_cli("score", fitted_file("--ranker", "linear"), wild, "--out", tempfile())
  expect_match(run$err, "`income` has 2 values infinite or far outside")
})

test_that("numbers where the model has dates need a format", {
  dated <- data.frame(day = as.Date("2024-01-01") + loans$age, default = loans$default)
  model <- fitted_file("--ranker", "linear", data = dated)
  expect_error(scored_lines(model, c("day", "45322")), "45322.*--date-format")
  expect_identical(sub("[^,]*", "", scored_lines(model, c("day", "20240131"), "--date-format",
                                                 "%Y%m%d")),
                   sub("[^,]*", "", scored_lines(model, c("day", "2024-01-31"))))
})

test_that("score refuses a large batch in which a predictor is empty or unseen, unless forced", {
  model <- fitted_file("--ranker", "linear")
  score <- function(rows, ...) run_cli("score", model, csv_file(rows), "--out", tempfile(), ...)
  expect_cli_failure(score(transform(loans, income = NA, branch = "x")),
                     "`income`, `branch`.*--force")
  expect_identical(score(transform(loans, income = NA), "--force")$status, 0L)
  expect_match(score(transform(loans[1:5, ], income = NA))$err, "no value in `income`")
  expect_identical(score(loans)$err, "")
})

test_that("fit keeps a subject's rows together with --cluster", {
  visits <- cbind(loans, who = rep(1:30, 10))
  set.seed(1)
  fit <- ranker_linear(default ~ ., visits, cluster = who)
  found <- cli_json("fit", csv_file(visits), "--label", "default", "--ranker", "linear",
                    "--cluster", "WHO", "--out", tempfile())
  expect_identical(found$predictors, c("income", "age", "branch"))
  expect_equal(found$auc, fit$auc)
})

test_that("a scorecard's table is a model, with its reason codes and points by column", {
  fit <- c("fit", csv_file(loans), "--label", "default", "--out")
  table <- tempfile(fileext = ".csv")
  expect_cli_failure(run_cli(fit, table), "--ranker scorecard", 2L)
  run_cli(fit, table, "--ranker", "scorecard")
  card <- fitted_file("--ranker", "scorecard")
  scored <- function(model) {
    run_cli("score", model, csv_file(loans), "--reasons", "1", "--column-points", "--out",
            out <- tempfile(fileext = ".rds"))
    readRDS(out)
  }
  same <- c("points", "prob", "reason_1", "points_income", "points_branch")
  expect_equal(scored(table)[same], scored(card)[same])
  expect_equal(scored(table)$points_income,
               unname(predict(readRDS(card), loans, "column_points")[, "income"]))
  edited <- read.csv(table, fileEncoding = "UTF-8-BOM")
  edited$reason <- paste0("R", match(edited$column, names(loans)))
  write.csv2(edited, table, row.names = FALSE)
  expect_setequal(na.omit(scored(table)$reason_1), edited$reason[edited$column != "age"])
  expect_cli_failure(run_cli("score", fitted_file("--ranker", "tree"), csv_file(loans),
                             "--column-points", "--out", "-"), "scorecard")
})
