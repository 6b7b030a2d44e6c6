# What the benchmarks and studies share. Run each from the top of the checkout.

library(rocrank)

shared_path <- function(...) file.path(Sys.getenv("ROCRANK_SHARED", "../shared"), ...)

# The least elapsed seconds a call, for each of the named functions. They take turns, so that a
# busy spell falls on all alike. Quick calls are repeated until a turn lasts `least` seconds.
race <- function(..., turns = 3, least = 0.05) {
  runners <- Filter(Negate(is.null), c(...))
  time_calls <- function(run, calls) {
    start <- Sys.time()
    for (call in seq_len(calls)) run()
    as.double(Sys.time() - start, units = "secs") / calls
  }
  turn <- function(calls) {
    mapply(function(run, calls) {
      gc()
      time_calls(run, calls)
    }, runners, calls)
  }
  best <- turn(1)
  calls <- ceiling(least / best)
  for (k in seq_len(turns - all(calls == 1))) {
    best <- pmin(best, turn(calls))
    calls <- ceiling(least / best)
  }
  best
}

process_bytes <- function(field) {
  line <- grep(paste0("^", field, ":"), readLines("/proc/self/status"), value = TRUE)
  1024 * as.double(gsub("\\D", "", line))
}

# How far the resident memory rises while `code` runs. Linux only. Memory that the C library has
# kept from earlier work would hide the rise, so it is first handed back.
peak_bytes <- function(code) {
  gc()
  libc <- grep("/libc[.]so", readLines("/proc/self/maps"), value = TRUE)[1]
  .C(getNativeSymbolInfo("malloc_trim", dyn.load(sub(".* ", "", libc))), 0L)
  cat("5", file = "/proc/self/clear_refs")
  before <- process_bytes("VmRSS")
  force(code)
  process_bytes("VmHWM") - before
}

# Prints a data frame as a Markdown table, ready for the docs.
report <- function(title, table) {
  cells <- vapply(table, function(column) {
    if (is.double(column)) vapply(column, format, "", digits = 4, big.mark = ",") else paste(column)
  }, character(nrow(table)))
  rows <- rbind(names(table), "---", matrix(cells, nrow(table)))
  cat("\n## ", title, "\n\n", paste0("| ", apply(rows, 1, paste, collapse = " | "), " |\n"),
      sep = "")
}
