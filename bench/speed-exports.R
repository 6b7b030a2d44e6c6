# Times every export at 200 rows and at 200,000, beside a rival that does the same job, on one
# thread; then how its time and memory grow with ten times the rows, groups or columns.
#
#   tools/in-conda rivals Rscript bench/speed-exports.R [speed | growth [PATTERN]]
#
# PATTERN picks jobs by their code.

source("bench/common.R")
source("bench/jobs.R")
system2("Rscript", c("tools/install-packages.R", "matrixTests"))
options(rocrank.threads = 1L, pROCProgress = list(name = "none"))
data.table::setDTthreads(1)
arguments <- commandArgs(TRUE)

called <- unlist(lapply(all_jobs, function(job) all.names(job$ours)))
untimed <- setdiff(getNamespaceExports("rocrank"), called)
if (length(untimed) > 0) stop("No job in bench/jobs.R calls ", toString(untimed))

names(all_jobs) <- vapply(all_jobs, function(job) gsub("\\s+", " ", deparse1(job$ours)), "")
jobs <- all_jobs[grepl(c(arguments[-1], "")[1], names(all_jobs))]

# The first call makes the inputs and loads the packages, and is not timed.
runner <- function(code, inputs) {
  run <- as.function(list(code), inputs)
  run()
  run
}

quietly <- function(code) suppressMessages(suppressWarnings(code))

time_jobs <- function(rows) {
  inputs <- job_inputs(rows)
  vapply(jobs, function(job) {
    rival <- if (!is.null(job$rival) && rows <= job$rival_rows) quietly(runner(job$rival, inputs))
    seconds <- quietly(race(runner(job$ours, inputs), rival, turns = 2))
    message(rows, " rows, ", deparse1(job$ours), ": ", toString(signif(1000 * seconds, 3)), " ms")
    c(1000 * seconds[1], seconds[2] / seconds[1])
  }, double(2))
}

if (!identical(arguments[1], "growth")) {
  small <- signif(time_jobs(200), 2)
  large <- signif(time_jobs(2e5), 2)
  rivals <- vapply(jobs, function(job) sub("[(].*", "", deparse1(job$rival %||% quote(none))), "")
  report("Milliseconds, and times as fast as the rival", data.frame(
    job = names(jobs), rival = rivals, `200 rows` = small[1, ], times = small[2, ],
    `200,000 rows` = large[1, ], times = large[2, ], check.names = FALSE
  ))
}

time_growth <- function(what, jobs, small, large) {
  if (length(jobs) == 0) return()
  growth <- vapply(jobs, function(job) {
    runs <- quietly(lapply(list(small, large), runner, code = job$ours))
    seconds <- quietly(race(runs, turns = 2))
    # Under two huge pages, the rise of a process's memory is noise.
    bytes <- pmax(vapply(runs, function(run) peak_bytes(quietly(run())), 0), 2^22)
    signif(c(seconds[2] / seconds[1], bytes[2] / bytes[1]), 2)
  }, double(2))
  report(paste("With ten times the", what),
         data.frame(job = names(jobs), time = growth[1, ], memory = growth[2, ]))
}

if (!identical(arguments[1], "speed")) {
  growing <- function(what) Filter(function(job) what %in% job$grows, jobs)
  time_growth("rows", jobs, job_inputs(2e4), job_inputs(2e5))
  time_growth("columns", growing("columns"), job_inputs(2000, 30), job_inputs(2000, 300))
  time_growth("groups, and rows", growing("groups"), job_inputs(4000, groups = 40),
              job_inputs(4e4, groups = 400))
}
