for (package in c("filelock", "htmltools")) skip_if_not_installed(package)

model_file <- function() {
  saveRDS(ranker_linear(y ~ income + job, applicants(500)), path <- tempfile(fileext = ".rds"))
  path
}

test_that("test --model alarms only for a change that matters", {
  set.seed(1)
  model <- model_file()
  old <- csv_file(applicants(400))
  new <- unlabelled(applicants(400))
  harmless <- run_cli("test", old, csv_file(transform(new, shoe = 0)), "--model", model)
  expect_identical(harmless$status, 0L)
  expect_match(harmless$out, "No alarm: shoe changed")
  found <- cli_json("test", old, csv_file(transform(new, income = NA)), "--model", model)
  expect_true(found$alarm)
  expect_lt(found$impact$replayed_auc, found$impact$reference_auc - 0.05)
  expect_cli_failure(run_cli("test", old, old, "--min-impact", "0.1"), "--model", 2L)
})

test_that("monitor keeps a run's state, and a failure leaves it as it was", {
  set.seed(2)
  state <- tempfile()
  page <- tempfile()
  old <- csv_file(applicants(400))
  sound <- csv_file(applicants(200))
  expect_cli_failure(run_cli("monitor", state, sound, "--period", "1"), "--start")
  expect_identical(run_cli("monitor", state, old, "--start", "--model", model_file())$status, 0L)
  expect_identical(run_cli("monitor", state, sound, "--period", "1")$status, 0L)
  broken <- csv_file(transform(applicants(200), income = NA))
  expect_identical(run_cli("monitor", state, broken, "--period", "2", "--report", page)$status, 3L)
  expect_match(readLines(page), "2: 1 finding open", all = FALSE)
  found <- cli_json("monitor", state, broken, "--period", "2")
  expect_identical(found$periods$status, c("quiet", "alarm"))
  expect_identical(found[c("alarm", "column")], list(alarm = TRUE, column = "income"))
  before <- tools::md5sum(state)
  expect_cli_failure(run_cli("monitor", state, old, "--start"), "exists already")
  expect_cli_failure(run_cli("monitor", state, csv_file(transform(applicants(20), y = 7)),
                             "--period", "3"), "`y` has 7")
  expect_cli_failure(run_cli("monitor", state, sound, "--start", "--period", "1"), "only one", 2L)
  expect_cli_failure(run_cli("monitor", state), "needs a FILE", 2L)
  expect_cli_failure(run_cli("monitor", state, sound, "--period", "3", "--alpha", "0.1"),
                     "goes with --start", 2L)
  expect_cli_failure(run_cli("monitor", state, sound, "--period", "3", "--report", state),
                     "lost", 2L)
  expect_cli_failure(run_cli("monitor", old, sound, "--period", "3"), "Cannot read the state")
  expect_identical(tools::md5sum(state), before)
})

test_that("runs at the same time all count", {
  skip_if_one_process()
  set.seed(3)
  state <- tempfile()
  files <- replicate(4, csv_file(applicants(60)[1:2]))
  run_cli("monitor", state, files[4], "--start")
  run_cli("monitor", state, files[1], "--period", "1")
  parallel::mclapply(2:3, function(k) run_cli("monitor", state, files[k], "--period", k),
                     mc.cores = 2)
  expect_identical(names(readRDS(state)$reports), paste(1:3))
})

test_that("--by keeps names as they were typed, and says which periods alarmed", {
  set.seed(7)
  state <- tempfile()
  run_cli("monitor", state, csv_file(unlabelled(applicants(300))), "--start")
  batch <- cbind(unlabelled(applicants(300)), month = c("2024.10", "2024.1", "2024.9"))
  batch$age[batch$month == "2024.9"] <- 1000
  found <- cli_json("monitor", state, csv_file(batch), "--by", "month")
  expect_identical(found$periods$period, c("2024.10", "2024.1", "2024.9"))
  expect_identical(found$alarmed, found$periods$period[found$periods$status == "alarm"])
  expect_identical(found$alarmed[1], "2024.9")
})

test_that("logged scores, late labels by key, and --accept work from the shell", {
  set.seed(8)
  state <- tempfile()
  logged <- function(rows, first) {
    cbind(rows, risk = true_risk(rows), account = paste0("A", first + seq_len(nrow(rows))))
  }
  monitor <- function(rows, ...) cli_json("monitor", state, csv_file(rows), ...)
  monitor(logged(applicant_periods(1:8, 200), 0), "--start", "--by", "t", "--score", "risk",
          "--label", "y", "--key", "account", "--segment", "job")
  batch <- logged(transform(applicant_periods(9, 200), shoe = 0), 5000)
  found <- monitor(unlabelled(batch))
  expect_identical(found[c("period", "status", "column")],
                   list(period = "9", status = "alarm", column = "shoe"))
  expect_identical(found$open$finding, "broken feed")
  expect_equal(monitor(batch[200:1, c("account", "y")])$auc, empirical_auc(batch$risk, batch$y))
  expect_length(cli_json("monitor", state, "--accept", "9")$open, 0)
  expect_false(monitor(logged(transform(applicant_periods(10, 200), shoe = 0), 6000))$alarm)
  expect_cli_failure(run_cli("monitor", state, csv_file(batch), "--by", "job"), "segment")
})

test_that("monitor refuses a state that holds code", {
  set.seed(9)
  saveRDS(drift_monitor(applicants(200), true_risk, "y"), state <- tempfile())
  batch <- csv_file(applicants(100))
  expect_cli_failure(run_cli("monitor", state, batch, "--period", "1"), "holds code")
})

test_that("--by takes a unit for the one column of dates, even if that was set aside", {
  set.seed(10)
  dated <- function(from) csv_file(cbind(applicants(120), seen = as.Date(from) + 0:59))
  for (start in list(c("--by", "month"), c("--ignore", "seen"))) {
    run_cli("monitor", state <- tempfile(), dated("2024-01-01"), "--start", start)
    found <- cli_json("monitor", state, dated("2024-03-01"), "--by", "month")
    expect_identical(found$periods$period, c("2024-03", "2024-04"))
  }
})
