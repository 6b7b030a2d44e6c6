# Errors, warnings, and the words in them.

abort <- function(..., class = NULL) {
  stop(errorCondition(paste0(...), class = c(class, "rocrank_error")))
}

warn <- function(...) {
  warning(warningCondition(paste0(...), class = "rocrank_warning"))
}

`%||%` <- function(x, otherwise) if (is.null(x)) otherwise else x

backticked <- function(x) paste0("`", x, "`")

# Values as a user would type them.
quoted <- function(x) {
  if (is.character(x) || is.factor(x)) encodeString(as.character(x), quote = "\"") else paste(x)
}

listed <- function(words, most = 5) {
  paste(c(head(words, most), if (length(words) > most) "..."), collapse = ", ")
}

# format() takes longer than a small test does, so whole numbers go without it.
format_count <- function(n) {
  if (!isTRUE(all(n == trunc(n)))) return(format(n, big.mark = ",", scientific = FALSE,
                                                 trim = TRUE))
  gsub("(\\d)(?=(\\d{3})+$)", "\\1,", sprintf("%.0f", n), perl = TRUE)
}

counted <- function(n, noun, plural = paste0(noun, "s")) {
  paste(format_count(n), if (n == 1) noun else plural)
}

describe <- function(x) {
  if (is.null(x)) return("NULL")
  if (is.atomic(x) && length(x) == 1 && !is.object(x)) return(quoted(x))
  paste0("an object of class ", class(x)[1], " and length ", length(x))
}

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
progress_words <- function(words) {
  if (isTRUE(getOption("rocrank.progress", interactive()))) words
}
