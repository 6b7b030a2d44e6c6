# Two runs of a monitor, whose pages go to .build/. The argument picks one:
#   bank  one command a month, with a model of the first four months; labels come three months late
#   wide  36 periods of 200 columns, with three planted changes

source("bench/common.R")
source("bench/scenarios-drift.R")
dir.create(".build", showWarnings = FALSE)
options(rocrank.threads = 1L)

run_bank <- function(page) {
  bank <- bank_months()
  months <- split(bank[names(bank) != "period"], bank$period)
  first <- do.call(rbind, months[1:4])
  half <- sample(nrow(first), nrow(first) / 2)
  file_of <- function(rows) {
    write.csv(rows, path <- tempfile(fileext = ".csv"), row.names = FALSE)
    path
  }
  run <- function(...) {
    capture.output(status <- suppressMessages(rocrank_main(c(..., "--threads", "1"))))
    stopifnot(status %in% c(0, 3))
  }
  model <- tempfile(fileext = ".rds")
  state <- tempfile()
  run("fit", file_of(first[half, !names(first) %in% c("month", "day")]), "--label", "y",
      "--out", model)
  run("monitor", state, file_of(first[-half, ]), "--start", "--model", model)
  add <- function(k, columns) {
    run("monitor", state, file_of(months[[k]][columns]), "--period", names(months)[k],
        "--report", page)
  }
  for (k in 5:length(months)) {
    add(k, names(first) != "y")
    if (k >= 8) add(k - 3, TRUE)
  }
  readRDS(state)
}

# Five columns carry the risk. One is in other units in periods 9 to 11, another creeps up from
# period 20, and ten that the model does not use move from period 14.
run_wide <- function(page) {
  draw <- function(n) {
    rows <- as.data.frame(matrix(rnorm(n * 200), n, dimnames = list(NULL, paste0("x", 1:200))))
    cbind(rows, y = rbinom(n, 1, plogis(0.6 * rowSums(rows[1:5]) - 1.5)))
  }
  fit <- ranker_linear(y ~ x1 + x2 + x3 + x4 + x5, draw(2000))
  monitor <- drift_monitor(draw(2000), fit, ranker = "column", B = 199)
  for (k in 1:36) {
    batch <- draw(400)
    if (k %in% 9:11) batch$x1 <- batch$x1 * 100
    if (k >= 14) batch[101:110] <- batch[101:110] + 0.5
    if (k >= 20) batch$x2 <- batch$x2 + 0.06 * (k - 19)
    if (k > 33) batch$y <- NULL
    monitor <- update(monitor, batch, sprintf("%d-%02d", 2022 + (k - 1) %/% 12, (k - 1) %% 12 + 1))
  }
  write_drift_report(monitor, page)
  monitor
}

runs <- list(bank = run_bank, wide = run_wide)
for (name in if (length(commandArgs(TRUE)) > 0) commandArgs(TRUE) else names(runs)) {
  set.seed(1)
  page <- paste0(".build/monitor-", name, ".html")
  time <- system.time(monitor <- runs[[name]](page))
  saveRDS(monitor, state <- paste0(".build/monitor-", name, ".rds"))
  report(name, as.data.frame(monitor)[c("period", "status", "new", "column", "since")])
  report("Cost", data.frame("CPU seconds" = time[[1]], "state, kB" = file.size(state) / 1000,
                            "page, kB" = file.size(page) / 1000, check.names = FALSE))
}
