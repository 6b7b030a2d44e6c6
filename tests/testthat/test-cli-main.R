test_that("--help and --version need no file", {
  expect_match(run_cli("--version")$out, paste("rocrank", packageVersion("rocrank")), fixed = TRUE)
  for (command in names(cli_commands)) {
    expect_match(run_cli("--help")$out, paste("rocrank", command))
    help <- run_cli(command, "--help")
    expect_identical(help$status, 0L)
    expect_match(help$out, "--sep.*Examples")
  }
})

test_that("the examples in the help are good usage", {
  skip_without_cli()
  for (command in names(cli_commands)) {
    for (example in strsplit(sub(" <.*", "", cli_commands[[command]]$examples), " ")) {
      outputs <- which(example %in% c("--out", "--plot", "--report")) + 1
      example[outputs] <- file.path(tempdir(), example[outputs])
      expect_length(parse_flags(command, example)$files, length(cli_commands[[command]]$files))
    }
  }
})

test_that("bad usage has status 2, and comes before any file is read", {
  auc <- c("auc", "absent.csv", "--score", "x", "--label", "y")
  expect_usage <- function(args, pattern) expect_cli_failure(run_cli(args), pattern, 2L)
  expect_usage(character(), "Name a command")
  expect_usage(NA_character_, "`args`")
  expect_usage("roc", "no command \"roc\"")
  expect_usage(auc[1:4], "needs --label")
  expect_usage(auc[1:5], "label")
  expect_usage(auc[-2], "takes 1 file, but got 0")
  expect_usage(c(auc, "more.csv"), "takes 1 file, but got 2")
  expect_usage(c(auc, "--wieghts", "w"), "no flag --wieghts")
  expect_usage(c(auc, "--report", "r.html"), "no flag --report")
  expect_usage(c(auc, "-z"), "z")
  expect_usage(c(auc, "--score", "z"), "--score is given twice")
  expect_usage(c(auc, "--by", "--json"), "--by needs a value")
  expect_usage(c(auc, "--na"), "--na needs a value")
  expect_usage(c(auc, "--json=no"), "--json takes no value")
  expect_usage(c(auc, "--by", ""), "by")
  expect_usage(c(auc, "--threads", "0"), "--threads")
  expect_usage(c(auc, "--seed", "one"), "--seed")
  expect_usage(c(auc, "--sep", "ab"), "--sep")
  expect_usage(c(auc, "--plot", "roc.bmp"), "--plot")
  expect_usage(c("test", "a", "b", "--alpha", "5"), "--alpha")
  expect_usage(c("test", "-", "-"), "standard input")
  expect_usage(c("fit", "a", "--label", "y", "--out", "m", "--ranker", "forest"), "--ranker")
  expect_cli_failure(run_cli(auc), "no file \"absent.csv\"")
})

test_that("a value may start with a dash, or hold an equals sign", {
  skip_without_cli()
  flags <- parse_flags("auc",
                       c("--positive", "-1", "--score=a=b", "--label", "-y", "--na", "-", "-"))
  expect_identical(flags[c("positive", "score", "label", "na", "files")],
                   list(positive = "-1", score = "a=b", label = "-y", na = "-", files = "-"))
})

test_that("a command leaves the random numbers and the options as they were", {
  set.seed(1)
  before <- list(.Random.seed, getOption("rocrank.threads"))
  run <- run_cli("auc", csv_file(mtcars), "--score", "mpg", "--label", "am", "--threads", "1")
  expect_identical(run$status, 0L)
  expect_identical(list(.Random.seed, getOption("rocrank.threads")), before)
})

test_that("the script reads a pipe, in the C locale too, and passes on the status", {
  path <- text_file(c("pr\u00e9vu,y", "1,0", "2,1", "3,0", "4,1"))
  run <- run_shell(c(paste("gzip <", path,
                           "| LC_ALL=C rocrank auc - --score pr\u00e9vu --label y --json"),
                     "rocrank auc"))
  expect_match(run$out, "\"auc\": 0.75")
  expect_identical(run$status, 2L)
})

test_that("the script in the manual fits, scores and raises the alarm", {
  manual <- test_path("..", "..", "docs", "command-line.md")
  skip_if_not(file.exists(manual), "the manual is not in the tarball")
  lines <- readLines(manual)
  lines <- lines[-seq_len(match("#!/bin/sh", lines))]
  set.seed(1)
  dir.create(folder <- tempfile())
  tables <- list(history = simulated_loans(400), monday = simulated_loans(200)[-4],
                 tuesday = simulated_loans(200, shift = 0.5)[-4])
  file.copy(vapply(tables, csv_file, ""), file.path(folder, paste0(names(tables), ".csv")))
  run <- run_shell(c(paste("cd", shQuote(folder)), head(lines, match("```", lines) - 1)))
  expect_identical(run$status, 3L)
  expect_setequal(list.files(folder, all.files = TRUE, no.. = TRUE),
                  c(paste0(names(tables), ".csv"), "model.rds", "scored.csv", "drift.html"))
  expect_identical(nrow(read.csv(file.path(folder, "scored.csv"))), 200L)
})
