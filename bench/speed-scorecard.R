# Scorecards against the scorecard package, and terms against LightGBM's, on one thread.
#
#   tools/in-conda rivals Rscript bench/speed-scorecard.R [fit] [terms]

source("bench/common.R")
source(shared_path("learners", "tasks.R"))
options(rocrank.threads = 1)
data.table::setDTthreads(1)

# The least CPU seconds of some calls.
cpu_seconds <- function(run, calls) {
  min(replicate(calls, sum(system.time(run())[c("user.self", "sys.self")])))
}

with_ratio <- function(cases, seconds) {
  data.frame(case = cases, rocrank = seconds[1, ], rival = seconds[2, ],
             ratio = seconds[2, ] / seconds[1, ])
}

woebin_glm <- function(rows) {
  suppressMessages(suppressWarnings(capture.output({
    bins <- scorecard::woebin(rows, "y", no_cores = 1, print_step = 0, check_cate_num = FALSE)
    glm(y ~ ., binomial, scorecard::woebin_ply(rows, bins, no_cores = 1, print_step = 0))
  })))
}

# Ours includes the five further cards behind its held-out AUC.
time_fit <- function() {
  tasks <- c("adult", "bank", "credit_data", "german", "lending_club")
  loadNamespace("scorecard")
  seconds <- sapply(tasks, function(task) {
    rows <- read_task(task, shared_path("data"))
    rows <- rows[task_folds(rows$y) != 1, ]
    c(cpu_seconds(function() ranker_scorecard(y ~ ., rows), 2),
      cpu_seconds(function() woebin_glm(rows), 2))
  })
  report("CPU seconds to fit four fifths of each table",
         with_ratio(c(tasks, "all"), cbind(seconds, rowSums(seconds))))
}

time_terms <- function() {
  rows <- read_task("magic", shared_path("data"))
  x <- as.matrix(rows[names(rows) != "y"])
  set.seed(1)
  new <- x[sample(nrow(x), 1e4), ]
  leaves <- c(8, 31)
  seconds <- sapply(leaves, function(leaves) {
    ours <- ranker_boost(y ~ ., rows, rounds = 100, leaves = leaves, rate = 0.1, randomize = FALSE)
    stopifnot(identical(as.double(ours$rule$sizes), rep(leaves - 1, 100)))
    settings <- list(objective = "binary", num_leaves = leaves, num_threads = 1, verbose = -1)
    theirs <- lightgbm::lgb.train(settings, lightgbm::lgb.Dataset(x, label = rows$y), 100)
    c(cpu_seconds(function() predict(ours, new, "terms"), 2),
      cpu_seconds(function() predict(theirs, new, "contrib", params = list(num_threads = 1)), 2))
  })
  report("CPU seconds for the terms of 10,000 rows under 100 trees",
         with_ratio(paste(leaves, "leaves"), seconds))
}

parts <- list(fit = time_fit, terms = time_terms)
chosen <- names(parts)
if (length(commandArgs(TRUE)) > 0) chosen <- match.arg(commandArgs(TRUE), chosen, TRUE)
for (part in parts[chosen]) part()
