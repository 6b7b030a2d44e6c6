# The AUC and the ROC curve against their rivals, from the R call to its result.
# Arguments, both optional: the largest power of ten (8), and a pattern for the shapes.

source("bench/common.R")
options(rocrank.threads = 1L)
arguments <- commandArgs(TRUE)
largest <- as.integer(c(arguments, 8)[1])

draw <- function(n, share = 0.5, map = identity) {
  label <- rbinom(n, 1, share)
  list(score = map(rnorm(n) + label), label = label)
}

shapes <- list(
  "normal" = draw,
  "piled near 0 and 1" = function(n) draw(n, map = function(x) plogis(6 * (x - 0.5))),
  "two decimals" = function(n) draw(n, map = function(x) round(x, 2)),
  # Adding 0 removes R's note that a vector is sorted, which data from a file would not have.
  "sorted" = function(n) with(draw(n), list(score = sort(score) + 0, label = label[order(score)])),
  "1% positives" = function(n) draw(n, 0.01),
  "90% zeros" = function(n) draw(n, map = function(x) exp(x) * (runif(n) < 0.1)),
  "narrow, far from 0" = function(n) draw(n, map = function(x) 1e9 + x)
)
shapes <- shapes[grep(c(arguments[-1], "")[1], names(shapes))]

auc_rivals <- function(score, label) {
  as_double <- as.double(label)
  list(
    bigstatsr = function() bigstatsr::AUC(score, label),
    ModelMetrics = function() ModelMetrics::auc(label, score),
    precrec = function() {
      precrec::evalmod(scores = score, labels = label, mode = "aucroc")$uaucs$aucs
    },
    Rfast = function() Rfast::auc(as_double, score),
    pROC = function() as.double(pROC::auc(label, score, levels = 0:1, direction = "<"))
  )
}

# A rival that took over three times the fastest one's time on a million rows, or that was not the
# fastest on ten million, would add minutes and no information, and sits the larger sizes out.
time_shape <- function(name) {
  field <- names(auc_rivals(1, 1))
  rows <- list()
  for (power in 3:(if (name == "normal") largest else min(largest, 7))) {
    set.seed(power)
    data <- shapes[[name]](10^power)
    rivals <- auc_rivals(data$score, data$label)[field]
    ours <- function() empirical_auc(data$score, data$label)
    if (power == 5) stopifnot(all.equal(ours(), rivals$pROC()))
    seconds <- race(rivals, turns = if (power < 7) 3 else 9 - power)
    own <- race(ours, turns = 5)
    fastest <- names(which.min(seconds))
    if (power >= 6) field <- if (power == 6) field[seconds < 3 * min(seconds)] else fastest
    rows[[power]] <- data.frame(shape = name, rows = paste0("10^", power),
                                "ns a row" = 1e9 * own / 10^power, "fastest rival" = fastest,
                                "its ns a row" = 1e9 * min(seconds) / 10^power,
                                "times faster" = min(seconds) / own, check.names = FALSE)
  }
  do.call(rbind, rows)
}

job <- function(name, figure) data.frame(job = name, figure = unname(figure))
times_faster <- function(seconds) min(seconds[-1]) / seconds[1]

small_jobs <- function() {
  few <- draw(100)
  one_call <- race(function() empirical_auc(few$score, few$label), auc_rivals(few$score, few$label))
  label <- as.double(rbinom(200, 1, 0.5))
  columns <- matrix(rnorm(200 * 20000), 200)
  wide <- race(function() empirical_auc(columns, label), function() Rfast::colaucs(label, columns))
  rbind(job("One call on 100 rows, microseconds", 1e6 * one_call[1]),
        job("The same, over the fastest rival's time", 1 / times_faster(one_call)),
        job("20,000 columns of 200 rows, times faster than Rfast", times_faster(wide)))
}

large_jobs <- function() {
  data <- draw(1e7)
  auc <- function(threads = 1) empirical_auc(data$score, data$label, threads = threads)
  threads <- race(function() auc(2), auc, turns = 9)
  curve <- race(function() empirical_roc(data$score, data$label),
                function() precrec::evalmod(scores = data$score, labels = data$label), turns = 2)
  jobs <- rbind(job("The ROC curve of 10^7 scores, times faster than precrec", times_faster(curve)),
                job("Two threads on 10^7 rows, times faster than one", times_faster(threads)))
  if (largest < 8) return(jobs)
  data <- draw(1e8)
  rbind(jobs, job("From 10^7 to 10^8 rows, times the time", race(auc) / threads[2]),
        job("At 10^8 rows, bytes a row beyond the input", peak_bytes(auc()) / 1e8))
}

report("The AUC, on one thread", do.call(rbind, lapply(names(shapes), time_shape)))
set.seed(1)
report("Other jobs", rbind(small_jobs(), if (largest >= 7) large_jobs()))
