test_that("a write that fails half way leaves the old file, and nothing else", {
  dir.create(folder <- tempfile())
  writeLines("old", path <- file.path(folder, "out"))
  for (fault in c(stop, warning)) {
    expect_refusal(write_whole(path, function(draft) {
      writeLines("new", draft)
      fault("the disk is full")
    }), "Cannot write .* the disk is full")
  }
  expect_identical(readLines(path), "old")
  expect_identical(list.files(folder, all.files = TRUE, no.. = TRUE), "out")
})

test_that("a replaced file keeps its permissions and its links", {
  skip_on_os("windows")
  Sys.chmod(path <- text_file("old"), "600")
  file.symlink(path, link <- tempfile())
  write_whole(link, function(draft) writeLines("new", draft))
  expect_identical(readLines(path), "new")
  expect_identical(format(file.mode(path)), "600")
})

test_that("what the command line writes is no more readable than its inputs", {
  skip_on_os("windows")
  umask <- Sys.umask("022")
  on.exit(Sys.umask(umask))
  saveRDS(ranker_tree(am ~ wt, mtcars), model <- tempfile())
  cars <- csv_file(mtcars)
  mode_of_copy <- function(modes, out = tempfile()) {
    Sys.chmod(c(model, cars), modes, use_umask = FALSE)
    run_cli("score", model, cars, "--out", out)
    format(file.mode(out))
  }
  expect_identical(mode_of_copy(c("644", "444")), "644")
  expect_identical(mode_of_copy(c("666", "666")), "644")
  expect_identical(mode_of_copy(c("644", "640")), "640")
  expect_identical(mode_of_copy(c("600", "644")), "600")
  expect_identical(mode_of_copy(c("644", "600"), text_file("old")), "600")
  run_cli("fit", cars, "--label", "am", "--ranker", "tree", "--out", outs <- tempfile())
  outs[2] <- tempfile(fileext = ".pdf")
  run_cli("auc", cars, "--label", "am", "--score", "wt", "--plot", outs[2])
  expect_identical(format(file.mode(outs)), c("600", "600"))
  write_whole(tempfile(), function(draft) {
    file.create(draft)
    expect_identical(format(file.mode(draft)), "600")
  })
  expect_identical(format(Sys.umask()), "22")
})

test_that("a lock keeps others out, and ends with a process that is killed", {
  skip_on_os("windows")
  skip_if_not_installed("filelock")
  path <- tempfile()
  lock <- file.path(dirname(path), paste0(".", basename(path), ".lock"))
  in_shell <- function(code) run_shell(paste("Rscript", text_file(code)))
  is_free <- sprintf("cat(!is.null(filelock::lock('%s', timeout = 0)))", lock)
  expect_identical(with_lock(path, in_shell(is_free)$out), "FALSE")
  killed <- in_shell(sprintf("rocrank:::with_lock('%s', tools::pskill(Sys.getpid()))", path))
  expect_gt(killed$status, 0)
  expect_identical(in_shell(is_free)$out, "TRUE")
})

test_that("what cannot be replaced is refused", {
  expect_refusal(output_target(tempdir()), "not the name of a file")
  expect_refusal(output_target(file.path(tempfile(), "out")), "no folder")
  expect_refusal(output_target("/dev/no-such-device"), "device")
})

test_that("on a full disk every writer fails, and leaves the old file and no draft", {
  skip_on_os("windows")
  shell_environment()
  set.seed(1)
  loans <- csv_file(transform(simulated_loans(3000), income = income + runif(3000)))
  run_cli("fit", loans, "--label", "default", "--ranker", "tree", "--out", model <- tempfile())
  dir.create(folder <- tempfile())
  outs <- file.path(folder, c("a.csv", "a.csv.gz", "a.rds", "model.rds", "a.png", "a.pdf", "a.svg",
                              "a.html", if (has_package("nanoparquet")) "a.parquet"))
  for (out in outs) writeLines("old", out)
  command <- function(out) {
    switch(if (basename(out) == "model.rds") "model" else file_extension(out),
      model = c("fit", loans, "--label", "default", "--ranker", "linear", "--out", out),
      png = , pdf = , svg = c("auc", loans, "--score", "income", "--label", "default",
                             "--plot", out),
      html = c("test", loans, csv_file(simulated_loans(50)), "--report", out),
      c("score", model, loans, "--out", out)
    )
  }
  saveRDS(lapply(outs, command), commands <- tempfile())
  script <- text_file(sprintf("cat('Status', sapply(readRDS('%s'), rocrank::rocrank_main))",
                              commands))
  run <- run_shell(c("ulimit -f 1", paste("Rscript", script)))
  expect_match(run$out, paste(c("Status", rep(1, length(outs))), collapse = " "))
  for (out in outs) {
    # A page fails sooner, at its first chart.
    if (!endsWith(out, ".html")) expect_match(run$out, paste0("write \"", out), fixed = TRUE)
    expect_identical(readLines(out), "old")
  }
  expect_setequal(list.files(folder, all.files = TRUE, no.. = TRUE), basename(outs))
})

test_that("a failed write to standard output is a failure", {
  skip_if_not(file.exists("/dev/full"))
  saveRDS(ranker_tree(am ~ wt, mtcars), model <- tempfile())
  cars <- csv_file(mtcars)
  for (command in c(paste("auc", cars, "--score wt --label am --json"),
                    paste("score", model, cars, "--out -"))) {
    run <- run_shell(paste("rocrank", command, "> /dev/full"))
    expect_identical(run$status, 1L)
    expect_match(run$out, "Cannot write to standard output")
  }
})

test_that("a signal during a write leaves the old file and no draft", {
  skip_on_os("windows")
  dir.create(folder <- tempfile())
  writeLines("old", path <- file.path(folder, "out"))
  # Under nohup, a hang-up is ignored.
  hangs_up <- run_shell("sh -c 'kill -HUP $$'")$status != 0
  for (signal in c(tools::SIGTERM, tools::SIGINT, if (hangs_up) tools::SIGHUP)) {
    script <- text_file(sprintf("rocrank:::write_whole('%s', function(draft) {
      writeLines('new', draft)
      tools::pskill(Sys.getpid(), %d)
    })", path, signal))
    expect_gt(run_shell(paste("Rscript", script))$status, 0)
    expect_identical(readLines(path), "old")
    expect_identical(list.files(folder, all.files = TRUE, no.. = TRUE), "out")
  }
})
