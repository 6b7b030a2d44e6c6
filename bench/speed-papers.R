# Rank tests, calibration and net benefit, against base R, matrixTests and rms, on one thread.
#
#   Rscript bench/speed-papers.R

source("bench/common.R")
options(rocrank.threads = 1)
set.seed(1)

against <- function(job, ours, rival, theirs) {
  package <- sub("::.*", "", rival)
  if (grepl("::", rival) && !requireNamespace(package, quietly = TRUE)) return(NULL)
  times <- 1000 * race(ours = ours, theirs = theirs)
  data.frame(job = job, `rocrank (ms)` = times[[1]], rival = rival, `rival (ms)` = times[[2]],
             ratio = times[[2]] / times[[1]], check.names = FALSE)
}

# The rivals give a p-value alone. By default w_test() adds the AUC and the shift, with intervals.
rank_tests <- function(job, score, group, rival, theirs) {
  ours <- function(level) function() w_test(score, group, method = "asymptotic", conf.level = level)
  rbind(against(job, ours(0.95), rival, theirs),
        against(paste0(job, ", with no intervals"), ours(NULL), rival, theirs))
}

several <- function(rows) {
  score <- rnorm(rows)
  group <- gl(5, 1, rows)
  rank_tests(paste(format(rows, big.mark = ",", scientific = FALSE), "rows in five groups"), score,
             group, "kruskal.test()", function() kruskal.test(score, group))
}

two <- split(rnorm(200), 0:1)
markers <- matrix(rnorm(100 * 5000), 100)
arm <- rep(0:1, each = 50)
screen <- function() matrixTests::col_wilcoxon_twosample(markers[1:50, ], markers[51:100, ])
prob <- plogis(rnorm(2e5))
label <- rbinom(2e5, 1, prob)
subject <- sample(5e4, 2e5, replace = TRUE)

report("Rank tests, calibration and net benefit", rbind(
  rank_tests("200 rows in two groups", unlist(two, use.names = FALSE), rep(0:1, each = 100),
             "wilcox.test()", function() wilcox.test(two[[1]], two[[2]])),
  several(200), several(2e5),
  rank_tests("5,000 markers on 100 rows", markers, arm, "matrixTests::col_wilcoxon_twosample()",
             screen),
  against("The same markers in rank_summary()", function() rank_summary(markers, arm),
          "matrixTests::col_wilcoxon_twosample()", screen),
  against("A calibration's summary on 200,000 rows",
          function() summary(empirical_calibration(prob, label)), "rms::val.prob()",
          function() rms::val.prob(prob, label, pl = FALSE)),
  against("Net benefit with intervals on 200,000 rows in 50,000 clusters",
          function() net_benefit(prob, label, cluster = subject, conf.level = 0.95),
          "itself without clusters", function() net_benefit(prob, label, conf.level = 0.95))
))
