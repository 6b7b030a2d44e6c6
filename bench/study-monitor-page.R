# A year of weekly flights, one command a week, with two planted incidents. Labels come by key two
# weeks late. The page goes to .build/monitor.html.

source("bench/common.R")
source("bench/scenarios-drift.R")
dir.create(".build", showWarnings = FALSE)

run <- function(...) {
  capture.output(status <- suppressMessages(rocrank_main(c(..., "--threads", "1"))))
  stopifnot(status %in% c(0, 3))
}

file_of <- function(rows) {
  write.csv(rows, path <- tempfile(fileext = ".csv"), row.names = FALSE)
  path
}

set.seed(1)
flights <- real_streams(shared_path())$flights_weekly
flights$flight_id <- seq_len(nrow(flights))
flights$week <- sprintf("2013-W%02d", flights$t)
weeks <- split(flights[names(flights) != "t"], flights$t)
first <- do.call(rbind, weeks[1:12])
training <- sample(nrow(first), 15000)
model <- tempfile(fileext = ".rds")
state <- tempfile()
run("fit", file_of(first[training, 1:9]), "--label", "y", "--out", model)
run("monitor", state, file_of(first[-training, ]), "--start", "--model", model, "--by", "week",
    "--key", "flight_id")
for (k in 13:52) {
  batch <- weeks[[k]]
  if (k %in% 27:29) batch$dep_delay <- broken(batch$dep_delay, "default")
  if (k >= 51) batch$distance <- broken(batch$distance, "units")
  if (k > 14) run("monitor", state, file_of(weeks[[k - 2]][c("flight_id", "y")]))
  run("monitor", state, file_of(batch[names(batch) != "y"]),
      if (k == 52) c("--report", ".build/monitor.html"))
}
periods <- as.data.frame(readRDS(state))
report("Alarms", periods[periods$status == "alarm", c("period", "finding", "column")])
report("Sizes", data.frame("state, kB" = file.size(state) / 1000,
                           "page, kB" = file.size(".build/monitor.html") / 1000,
                           check.names = FALSE))
invisible(file.copy(state, ".build/monitor.rds", overwrite = TRUE))
