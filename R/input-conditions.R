# Errors, warnings and progress.

abort <- function(..., class = NULL) {
  stop(errorCondition(paste0(...), class = c(class, "rocrank_error")))
}

warn <- function(...) {
  warning(warningCondition(paste0(...), class = "rocrank_warning"))
}

`%||%` <- function(x, otherwise) if (is.null(x)) otherwise else x

need_package <- function(package, purpose) {
  if (!requireNamespace(package, quietly = TRUE)) {
    abort(purpose, " needs the package ", package, ". Run install.packages(\"", package, "\").")
  }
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
