# Tables as plain columns.

# A vector, matrix or data frame as a named list of plain columns. A matrix column is split.
as_columns <- function(x, name) {
  if (inherits(x, "POSIXlt")) x <- as.POSIXct(x)
  if (!(is.atomic(x) || is.list(x)) || is.null(x) || length(dim(x)) > 2) {
    abort("`", name, "` must be a vector, matrix or data frame, not ", describe(x), ".")
  }
  if (is.matrix(x)) {
    x <- setNames(lapply(seq_len(ncol(x)), function(j) unname(x[, j])), colnames(x))
  } else if (is.atomic(x)) {
    return(setNames(list(x), name))
  }
  if (length(x) == 0) abort("`", name, "` has no columns.")
  names <- column_names(names(x), length(x))
  x <- setNames(.subset(x, seq_along(names)), names)
  nested <- vapply(x, function(column) length(dim(column)) == 2 || inherits(column, "POSIXlt"), NA)
  if (!any(nested)) return(x)
  parts <- lapply(seq_along(x), function(j) if (nested[j]) split_column(x[[j]], names[j]) else x[j])
  do.call(c, parts)
}

split_column <- function(column, name) {
  parts <- as_columns(column, name)
  setNames(parts, if (length(parts) == 1) name else paste0(name, ".", names(parts)))
}

column_names <- function(names, count) {
  if (is.null(names)) return(sprintf("V%d", seq_len(count)))
  blank <- is.na(names) | !nzchar(names)
  replace(names, blank, paste0("V", which(blank)))
}
