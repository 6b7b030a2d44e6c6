# Errors, warnings and progress.

abort <- function(..., class = NULL) {
  stop(errorCondition(paste0(...), class = c(class, "rocrank_error")))
}

warn <- function(...) {
  warning(warningCondition(paste0(...), class = "rocrank_warning"))
}

`%||%` <- function(x, otherwise) if (is.null(x)) otherwise else x

# An older version than DESCRIPTION names is refused, since some of them give wrong answers.
need_package <- function(package, purpose) {
  if (!is.null(checked_packages[[package]])) return(invisible())
  remedy <- paste0("Run install.packages(\"", package, "\").")
  if (!requireNamespace(package, quietly = TRUE)) {
    abort(purpose, " needs the package ", package, ". ", remedy)
  }
  least <- least_version(package)
  found <- getNamespaceVersion(package)[[1]]
  if (package_version(found) < least) {
    abort(purpose, " needs ", package, " ", least, " or later, and this is ", found, ". ", remedy)
  }
  checked_packages[[package]] <- TRUE
}

checked_packages <- new.env()

least_version <- function(package) {
  entries <- read.dcf(system.file("DESCRIPTION", package = "rocrank"), "Suggests")
  words <- strsplit(strsplit(entries, ",\\s*")[[1]], "[\\s(>=)]+", perl = TRUE)
  c(unlist(Filter(function(entry) entry[1] == package, words))[-1], "0.0")[1]
}

# Runs code that is not ours, and turns its error into one of ours that says what was going on.
with_context <- function(code, ...) {
  withCallingHandlers(code, error = function(e) {
    if (!inherits(e, "rocrank_error")) abort(..., ": ", conditionMessage(e))
  })
}

# The `progress` field of a request to C.
progress_label <- function(words) {
  if (isTRUE(getOption("rocrank.progress", interactive()))) words
}
