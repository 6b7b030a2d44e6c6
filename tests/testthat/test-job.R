# What job.c and parallel.c in src/core/base promise: an interrupt or a failed allocation leaks
# nothing and leaves R usable, and threads are safe in a forked child.

resident_bytes <- function() {
  gc()
  1024 * as.double(gsub("\\D", "", grep("^VmRSS", readLines("/proc/self/status"), value = TRUE)))
}

# The lines that a script prints in another R, started after these shell commands.
run_script <- function(code, shell = ":") {
  script <- tempfile(fileext = ".R")
  on.exit(unlink(script))
  writeLines(c(paste0(".libPaths(", deparse1(.libPaths()), ")"), "library(rocrank)",
               "resident_bytes <-", deparse(resident_bytes), deparse(code)), script)
  system(paste(shell, ";", shQuote(file.path(R.home("bin"), "Rscript")), shQuote(script)),
         intern = TRUE)
}

skip_unless_linux <- function() {
  skip_if_one_process()
  testthat::skip_on_cran()
  testthat::skip_on_os(c("mac", "solaris"))
}

test_that("an interrupt stops the threads, leaks nothing and leaves R usable", {
  skip_unless_linux()
  printed <- run_script(quote({
    scores <- rep(list(runif(2e6)), 1e5)
    label <- rep(0:1, 1e6)
    names(scores) <- seq_along(scores)
    bits <- rocrank:::pack_bits(label == 1)
    interrupted <- function() {
      system(paste("(sleep 0.3; kill -INT", Sys.getpid(), ")"), wait = FALSE)
      request <- list(scores = scores, rows = 2e6, bits = bits, tie = 0.5, threads = 2L)
      tryCatch(.Call(rocrank:::C_auc, request), interrupt = function(condition) "interrupted")
    }
    outcomes <- replicate(3, interrupted())
    before <- resident_bytes()
    outcomes <- c(outcomes, replicate(6, interrupted()))
    writeLines(c(unique(outcomes), resident_bytes() - before < 4e7,
                 length(dir("/proc/self/task")) < 9, empirical_auc(1:2, 0:1)))
  }), "export OPENBLAS_NUM_THREADS=1")
  expect_identical(printed, c("interrupted", "TRUE", "TRUE", "1"))
})

test_that("a failed allocation is a clear error that leaks nothing", {
  skip_unless_linux()
  printed <- run_script(quote({
    refusal <- function(rows) {
      gc()
      score <- as.double(seq_len(rows))
      tryCatch(rank_tally(score, score > 9), rocrank_error = conditionMessage)
    }
    before <- resident_bytes()
    # The first fails in the scratch memory. The second fails in the result, with scratch to free.
    writeLines(c(refusal(5.5e7), refusal(3e7), resident_bytes() - before < 1e8))
    writeLines(paste(empirical_auc(1:2, 0:1)))
  }), "export OPENBLAS_NUM_THREADS=1; ulimit -v 1100000")
  expect_match(printed[1:2], "GB of memory, which is not available")
  expect_identical(printed[3:4], c("TRUE", "1"))
})

test_that("a request beyond a container's limit is refused", {
  skip_unless_linux()
  # In a mount namespace of its own, the child alone sees these files.
  limited <- function(command) {
    setup <- "mount -t tmpfs none /sys/fs/cgroup && echo 110000000 > /sys/fs/cgroup/memory.max &&"
    suppressWarnings(system2("unshare", c("--mount sh -c", shQuote(paste(setup, command))),
                             stdout = TRUE, stderr = TRUE))
  }
  skip_if_not(nzchar(Sys.which("unshare")) && identical(limited("echo made"), "made"),
              "a mount namespace needs root")
  code <- "x <- runif(2e7); rocrank::empirical_auc(x, x > runif(2e7))"
  expect_match(limited(paste(file.path(R.home("bin"), "Rscript"), "-e", shQuote(code)))[1],
               "GB of memory, which is not available")
})

test_that("a request beyond the machine is refused at once", {
  part <- list(score = 0, rows = 2^50, step = 1)
  expect_refusal(.Call(C_exact_tails, list(first = part, second = part, drawn = 1, split = c(0, 1),
                                           low = 0, high = 0)), "memory")
})

test_that("threads work in a forked child, after the parent has used them", {
  skip_if_one_process()
  set.seed(1)
  score <- rnorm(4e5)
  label <- runif(4e5) < 0.5
  auc <- empirical_auc(score, label, threads = 2)
  forked <- parallel::mclapply(1:2, function(k) empirical_auc(score, label, threads = 2),
                               mc.cores = 2)
  expect_identical(forked, list(auc, auc))
})
