# Runs the tests against the installed package. An argument filters the test files by name.

Sys.setenv(NOT_CRAN = "true")
filter <- commandArgs(TRUE)
results <- as.data.frame(testthat::test_dir(
  "tests/testthat", filter = if (length(filter) > 0) filter[1], reporter = "check",
  package = "rocrank", load_package = "installed", stop_on_failure = FALSE
))
failed <- sum(results$failed, results$error, results$warning)
cat(sprintf("%d passed, %d failed, %d skipped\n", sum(results$passed), failed,
            sum(results$skipped)))
if (failed > 0) quit(status = 1)
