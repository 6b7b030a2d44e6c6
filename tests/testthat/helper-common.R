expect_refusal <- function(code, pattern = NULL) {
  testthat::expect_error(code, pattern, class = "rocrank_error")
}

with_options <- function(new, code) {
  old <- options(new)
  on.exit(options(old))
  code
}

on_portable_path <- function(code) with_options(list(rocrank.portable = TRUE), code)

# A data set from the folder that ROCRANK_SHARED names, which is no part of the package.
shared_data <- function(file, ...) {
  path <- file.path(Sys.getenv("ROCRANK_SHARED"), "data", file)
  testthat::skip_if_not(file.exists(path), "the shared data are absent")
  read.csv(path, na.strings = "", ...)
}

score_shapes <- list(
  normal = function(n) rnorm(n),
  tied = function(n) round(rnorm(n)),
  constant = function(n) rep(1, n),
  infinite = function(n) sample(c(-Inf, Inf, 0, -0, 1, 5e-324, -1e308), n, replace = TRUE),
  adjacent = function(n) 1 + sample(0:40, n, replace = TRUE) * 2^-52,
  whole = function(n) sample(-3:n, n, replace = TRUE),
  spread = function(n) rnorm(n) * 10^runif(n, -300, 300)
)

# Scores chosen to hurt, each with a logical label that has both classes.
awkward_samples <- function(seed, sizes = c(2, 3, 7, 30, 64, 65, 300)) {
  set.seed(seed)
  cases <- expand.grid(size = sizes, shape = names(score_shapes), stringsAsFactors = FALSE)
  Map(function(size, shape) {
    label <- sample(c(TRUE, FALSE, runif(size - 2) < runif(1)))
    list(score = score_shapes[[shape]](size), label = label)
  }, cases$size, cases$shape)
}

auc_by_pairs <- function(score, label, tie = 0.5, weights = rep(1, length(score))) {
  credit <- outer(score[label], score[!label], function(a, b) (a > b) + tie * (a == b))
  weighted.mean(credit, outer(weights[label], weights[!label]))
}

auc_by_ranks <- function(score, label) {
  n <- as.double(sum(label))
  (sum(rank(score)[label]) - n * (n + 1) / 2) / (n * sum(!label))
}

# Sanitized and emulated runs cannot fork, or start another R with this build of the package.
skip_if_one_process <- function() {
  testthat::skip_if(nzchar(Sys.getenv("ROCRANK_ONE_PROCESS")), "this run has one process")
  testthat::skip_on_os("windows")
}

# Evaluates `code`, which gives one p-value or several under a true null, until Wald's sequential
# test tells a size of `level` from twice that. A sound test fails at most once in 1,000 seeds, and
# one of twice the size passes at most once in 20. It takes about 85 draws, or 185 at level 0.05.
expect_level <- function(code, level = 0.1) {
  code <- substitute(code)
  caller <- parent.frame()
  draws <- rejected <- 0
  open <- TRUE
  repeat {
    p <- eval(code, new.env(parent = caller))
    stopifnot(is.numeric(p), length(p) > 0, !anyNA(p))
    draws <- draws + 1
    rejected <- rejected + (p <= level)
    ratio <- rejected * log(2) + (draws - rejected) * log((1 - 2 * level) / (1 - level))
    open <- open & ratio > -log(20)
    inflated <- open & ratio >= log(1000)
    if (any(inflated) || !any(open)) break
  }
  testthat::expect(!any(inflated), sprintf("P-value %d is at most %g in %d of %d draws.",
                                           which(inflated), level, rejected[inflated], draws))
}

# What each area's helper file defines under a name that starts with `prefix`, by area.
area_functions <- function(prefix) {
  helpers <- environment(area_functions)
  names <- ls(helpers, pattern = paste0("^", prefix))
  setNames(mget(names, helpers), substring(names, nchar(prefix) + 1))
}
