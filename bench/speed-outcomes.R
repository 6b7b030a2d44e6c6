# Concordance and the AUC at a horizon, each with its standard error, against survival and
# riskRegression. Run it with tools/in-conda rivals.
# The optional argument is a pattern for the parts: agreement, concordance, horizon, growth, memory.

source("bench/common.R")
library(survival)
options(rocrank.threads = 1L)
wanted <- function(part) grepl(c(commandArgs(TRUE), "")[1], part)
set.seed(1)

# A third of the rows are censored. With `days`, times are whole numbers, and many tie.
draw <- function(n, days = NULL) {
  x <- rnorm(n)
  onset <- rexp(n, exp(x))
  end <- rexp(n, 0.5)
  time <- pmin(onset, end)
  data.frame(x, z = x + rnorm(n), time = if (is.null(days)) time else ceiling(days * time),
             status = as.integer(onset <= end), cause = (onset <= end) * sample(2, n, TRUE))
}

# Score() evaluates its formula by name, and takes markers in a list.
rival_auc <- function(d, horizon, markers = "x", formula = Hist(time, status) ~ 1) {
  riskRegression::Score(as.list(d[markers]), formula, d, times = horizon, metrics = "auc",
                        null.model = FALSE, cause = 1)$AUC
}

if (wanted("agreement") || wanted("horizon")) {
  library(prodlim)
  data.table::setDTthreads(1)
}

if (wanted("agreement")) {
  gaps <- replicate(20, {
    d <- draw(400, days = 10)
    d$x <- round(d$x, 1)
    gap <- function(ours, estimate, se) abs(c(ours$estimate - estimate, ours$stderr / se - 1))
    by_survival <- function(ours, ...) {
      theirs <- concordance(Surv(time, status) ~ x, d, reverse = TRUE, ...)
      gap(ours, theirs$concordance, sqrt(theirs$var))
    }
    by_score <- function(ours, theirs) gap(ours, theirs$AUC, theirs$se)
    paired <- auc_test(Surv(time, status) ~ z + x, d, horizon = 8)
    paired$estimate <- paired$pairs$difference
    contrast <- rival_auc(d, 8, c("x", "z"))$contrasts
    cbind(
      "Harrell's concordance" = by_survival(concordance_test(Surv(time, status) ~ x, d)),
      "Uno's concordance" = by_survival(
        concordance_test(Surv(time, status) ~ x, d, horizon = 8, censoring = "uno"),
        ymax = 8, timewt = "n/G2"
      ),
      "AUC at a horizon" = by_score(auc_test(Surv(time, status) ~ x, d, horizon = 8),
                                    rival_auc(d, 8)$score),
      "With competing causes" = by_score(
        auc_test(Surv(time, factor(cause)) ~ x, d, horizon = 8, positive = "1"),
        rival_auc(d, 8, formula = Hist(time, cause) ~ 1)$score
      ),
      "Difference of two AUCs" = gap(paired, contrast$delta.AUC, contrast$se)
    )
  })
  worst <- apply(gaps, 1:2, max)
  report("Largest gap to the rival, in 20 samples of 400 rows with tied times", data.frame(
    measure = colnames(worst), estimate = worst[1, ], `relative standard error` = worst[2, ],
    check.names = FALSE
  ))
}

ratio_row <- function(name, seconds) {
  data.frame(case = name, rocrank = seconds[[1]], rival = seconds[[2]],
             ratio = seconds[[2]] / seconds[[1]])
}

if (wanted("concordance")) {
  compare <- function(name, d, censoring = "harrell", horizon = NULL) {
    y <- Surv(d$time, d$status)
    ratio_row(name, race(
      function() concordance_test(d$x, y, censoring = censoring, horizon = horizon),
      function() {
        concordancefit(y, d$x, reverse = TRUE, ymax = horizon,
                       timewt = if (censoring == "uno") "n/G2" else "n")
      }, turns = 2
    ))
  }
  report("Seconds for a million rows, against survival::concordancefit()", rbind(
    compare("Harrell's", draw(1e6)), compare("Harrell's, times in days", draw(1e6, 1000)),
    compare("Uno's", draw(1e6), "uno", 1)
  ))
}

if (wanted("horizon")) {
  compare <- function(name, d, horizon) {
    ratio_row(name, race(function() auc_test(Surv(time, status) ~ x, d, horizon = horizon),
                         function() rival_auc(d, horizon), turns = 2))
  }
  report("Seconds for the AUC at a horizon on 100,000 rows, against riskRegression::Score()", rbind(
    compare("No ties", draw(1e5), 1), compare("Times in days", draw(1e5, 1000), 1000)
  ))
}

jobs <- list(
  "Harrell's concordance" = function(x, y) concordance_test(x, y),
  "Uno's concordance" = function(x, y) concordance_test(x, y, horizon = 1, censoring = "uno"),
  "AUC at a horizon" = function(x, y) auc_test(x, y, horizon = 1)
)

# `measure(runs)` gives a figure for each of the two sizes.
report_growth <- function(unit, measure) {
  samples <- lapply(c(1e5, 1e6), function(n) with(draw(n), list(x, Surv(time, status))))
  figures <- vapply(jobs, function(job) {
    measure(lapply(samples, function(sample) function() job(sample[[1]], sample[[2]])))
  }, numeric(2))
  report(paste(unit, "from 100,000 rows to a million"), data.frame(
    measure = names(jobs), from = figures[1, ], to = figures[2, ],
    times = figures[2, ] / figures[1, ]
  ))
}

if (wanted("growth")) report_growth("Seconds", function(runs) race(runs, least = 0.2))

if (wanted("memory")) {
  report_growth("Megabytes", function(runs) {
    runs[[1]]()
    vapply(runs, function(run) peak_bytes(run()), 0) / 2^20
  })
}
