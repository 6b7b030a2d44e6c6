# Data frames of measures, which print what a reader must know of their rows above the table.

# `tallies` has one tally a score. Those made from bare counts have no class to name.
with_heading <- function(table, tallies) {
  positive <- vapply(Filter(has_class_names, tallies), function(x) x$classes[["positive"]], "")
  if (length(unique(positive)) == 1) positive <- unname(positive[1])
  dropped <- attr(table, "dropped")
  line <- function(title, values) {
    if (length(values) == 0) return(NULL)
    if (!is.null(names(values))) values <- paste0(values, " (", names(values), ")")
    paste0(title, ": ", listed(values))
  }
  structure(table, class = c("rocrank_measures", class(table)), heading = c(
    line("Positive class", positive),
    line("Dropped for missing values", vapply(dropped[dropped > 0], counted, "", "row"))
  ))
}

#' @export
print.rocrank_measures <- function(x, ...) {
  writeLines(encodeString(as.character(attr(x, "heading"))))
  NextMethod()
}

# The method for data frames would keep the first table's heading, true of the others or not.
#' @export
rbind.rocrank_measures <- function(..., deparse.level = 1) {
  table <- rbind.data.frame(..., deparse.level = deparse.level)
  headings <- lapply(Filter(is.data.frame, list(...)), attr, "heading")
  structure(table, heading = Reduce(intersect, headings))
}
