# The bootstrap, the permutation test, the exact test and the paired test, against pROC, coin and
# bigstatsr, on one thread.
#
#   tools/in-conda rivals Rscript bench/speed-tests.R [JOBS [LIBRARY]]
#
# JOBS is a regular expression for bootstrap, two, designs, paired and groups. The last is timed
# against the rocrank that is installed in LIBRARY, if that is given.

source("bench/common.R")
options(rocrank.threads = 1)
set.seed(1)

their_curve <- function(label, score) pROC::roc(label, score, direction = "<", quiet = TRUE)

# The rivals take seconds, so they run once; rocrank's time is its best of three.
against <- function(job, ours, ...) {
  rivals <- race(..., turns = 1)
  timing_rows(job, race(ours = ours)[[1]], rivals)
}

timing_rows <- function(job, ours, rivals) {
  data.frame(job = job, `rocrank (ms)` = 1000 * ours, rival = names(rivals),
             `rival (ms)` = 1000 * unname(rivals), ratio = unname(rivals) / ours,
             check.names = FALSE)
}

time_bootstrap <- function() {
  label <- rbinom(1e4, 1, 0.5)
  score <- rnorm(1e4) + label
  against(
    "2,000 bootstrap AUCs of 10,000 rows",
    function() auc_test(score, label, interval = "bootstrap"),
    pROC = function() pROC::ci.auc(their_curve(label, score), method = "bootstrap", boot.n = 2000),
    bigstatsr = if (requireNamespace("bigstatsr", quietly = TRUE)) {
      function() bigstatsr::AUCBoot(score, label, nboot = 2000)
    }
  )
}

time_rank_test <- function(job, score, label, method, distribution) {
  group <- factor(label)
  against(job, function() w_test(score, label, method = method), coin = function() {
    coin::pvalue(coin::wilcox_test(score ~ group, distribution = distribution))
  })
}

time_two_samples <- function() {
  rbind(
    time_rank_test("9,999 permutations of 10,000 rows", rnorm(1e4), rbinom(1e4, 1, 0.5),
                   "permutation", coin::approximate(9999)),
    time_rank_test("The exact test on 200 + 200 rows with ties", round(rnorm(400), 1),
                   rep(0:1, 200), "exact", "exact")
  )
}

time_designs <- function() {
  data <- data.frame(score = rnorm(1e4), two = gl(2, 1, 1e4), five = gl(5, 1, 1e4),
                     centre = gl(20, 500), set = gl(1000, 10))
  time <- function(job, group, block = NULL) {
    theirs <- as.formula(paste("score ~", group, if (!is.null(block)) paste("|", block)))
    blocks <- if (!is.null(block)) data[[block]]
    against(paste("9,999 permutations of 10,000 rows in", job), function() {
      w_test(data$score, data[[group]], block = blocks, method = "permutation")
    }, coin = function() {
      coin::pvalue(coin::kruskal_test(theirs, data, distribution = coin::approximate(9999)))
    })
  }
  suppressMessages(rbind(time("20 centres", "two", "centre"), time("1,000 sets", "two", "set"),
                         time("5 groups", "five")))
}

time_groups <- function(library = commandArgs(TRUE)[2]) {
  seconds <- function(library) {
    code <- bquote({
      library(rocrank, lib.loc = .(library))
      source("bench/common.R")
      set.seed(1)
      label <- rep(0:1, 5e4)
      score <- rnorm(1e5) + label
      cat(race(function() auc_test(score, label, by = gl(1000, 100), threads = 1)))
    })
    as.double(system2(file.path(R.home("bin"), "Rscript"), "-", TRUE, input = deparse(code)))
  }
  ours <- seconds(NULL)
  theirs <- if (is.na(library)) NA else seconds(library)
  timing_rows("1,000 groups of 100 rows, with all their pairs", ours, c(`other rocrank` = theirs))
}

time_paired <- function() {
  label <- rbinom(1e6, 1, 0.5)
  scores <- data.frame(a = rnorm(1e6) + label)
  scores$b <- scores$a + rnorm(1e6)
  job <- "DeLong's paired test on 1,000,000 rows"
  against(job, function() auc_test(scores, label), pROC = function() {
    pROC::roc.test(their_curve(label, scores$a), their_curve(label, scores$b), method = "delong")
  })
}

invisible(lapply(c("pROC", "coin"), loadNamespace))
options(pROCProgress = list(name = "none"))
jobs <- list(bootstrap = time_bootstrap, two = time_two_samples, designs = time_designs,
             paired = time_paired, groups = time_groups)
jobs <- jobs[grepl(c(commandArgs(TRUE), "")[1], names(jobs))]
report("Intervals and tests", do.call(rbind, lapply(unname(jobs), function(time) time())))
