skip_without_cli <- function() {
  for (package in c("data.table", "jsonlite")) testthat::skip_if_not_installed(package)
}

# The status of a command, and what it wrote to standard output and to standard error.
run_cli <- function(...) {
  skip_without_cli()
  notes <- character()
  keep <- function(note) {
    notes <<- c(notes, conditionMessage(note))
    invokeRestart("muffleMessage")
  }
  out <- capture.output(status <- withCallingHandlers(rocrank_main(c(...)), message = keep))
  list(status = status, out = paste(out, collapse = "\n"), err = paste(notes, collapse = ""))
}

cli_json <- function(...) {
  run <- run_cli(..., "--json")
  if (!run$status %in% c(0, 3)) stop(run$err)
  jsonlite::fromJSON(run$out)
}

expect_cli_failure <- function(run, pattern, status = 1L) {
  testthat::expect_identical(run$status, status)
  testthat::expect_match(run$err, pattern)
  testthat::expect_identical(run$out, "")
}

text_file <- function(lines, extension = ".csv", end = "\n", encoding = "UTF-8") {
  path <- tempfile(fileext = extension)
  text <- enc2utf8(paste0(lines, end, collapse = "", recycle0 = TRUE))
  writeBin(iconv(text, "UTF-8", encoding, toRaw = TRUE)[[1]], path)
  path
}

csv_file <- function(frame) {
  write.csv(frame, path <- tempfile(fileext = ".csv"), row.names = FALSE, na = "")
  path
}

# A file as `fit` reads it.
read_as_cli <- function(path, ...) {
  skip_without_cli()
  flags <- parse_flags("fit", c(path, "--label", "y", "--out", tempfile(), ...))
  with_scratch(read_whole(open_table(path, flags), read_as(split_names(flags$text), "category")))
}

simulated_loans <- function(n, shift = 0) {
  loans <- data.frame(income = round(rlnorm(n, 3 + shift, 0.5), 2), age = sample(18:70, n, TRUE),
                      branch = sample(c("007", "012", "120"), n, TRUE))
  risk <- plogis(2 * (loans$branch == "007") - 2 * (log(loans$income) - 3) - 1)
  loans$default <- ifelse(runif(n) < risk, "yes", "no")
  loans
}

# Puts the script, and the R that runs the tests, on the PATH.
shell_environment <- function() {
  skip_without_cli()
  testthat::skip_on_cran()
  skip_if_one_process()
  path <- c(system.file("exec", package = "rocrank"), R.home("bin"), Sys.getenv("PATH"))
  c(paste0("PATH=", shQuote(paste(path, collapse = ":"))), "R_TESTS=",
    paste0("R_LIBS=", shQuote(paste(.libPaths(), collapse = ":"))))
}

run_shell <- function(script) {
  out <- suppressWarnings(system2("sh", text_file(script, ".sh"), stdout = TRUE, stderr = TRUE,
                                  env = shell_environment()))
  list(status = attr(out, "status") %||% 0L, out = paste(out, collapse = "\n"))
}

has_package <- function(package) requireNamespace(package, quietly = TRUE)

# The values of a column that was saved as this text.
read_cells <- function(cells, ..., sep = ",") {
  path <- text_file(c(paste0("a", sep, "y"), paste0("\"", cells, "\"", sep, 1)))
  suppressMessages(read_as_cli(path, ...))$a
}
