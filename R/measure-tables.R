# Data frames of measures, which print what a reader must know of their rows above the table.

# As list2DF(), whose checks take longer than a small test does.
new_table <- function(columns) {
  `attributes<-`(columns, list(names = names(columns), class = "data.frame",
                               row.names = .set_row_names(length(columns[[1]]))))
}

# A table of `columns`, with the `keys` that name its rows `first` or last. A key of the user's that
# has the name of one of our columns gets a suffix, as in `n.1`.
keyed_table <- function(keys, columns, first = TRUE) {
  table <- c(columns, keys)
  names(table) <- make.unique(names(table))
  new_table(if (first) table[c(length(columns) + seq_along(keys), seq_along(columns))] else table)
}

# `make(curve)` for one curve. For several, their tables stacked, with the keys last.
each_table <- function(curves, make) {
  tables <- lapply(curves, make)
  table <- if (attr(curves, "single")) tables[[1]] else stack_tables(tables, curve_keys(curves))
  note_dropped(table, dropped_from(curves))
}

# `keys` is a list of columns with a value a table, or the name of a column for the tables' names.
stack_tables <- function(tables, keys) {
  if (is.character(keys)) keys <- setNames(list(names(tables)), keys)
  columns <- if (length(tables) == 1) {
    c(tables[[1]])
  } else {
    sapply(names(tables[[1]]), simplify = FALSE, function(name) {
      stack_values(lapply(unname(tables), .subset2, name))
    })
  }
  keyed_table(take(keys, rep(seq_along(tables), vapply(tables, nrow, 0L))), columns, FALSE)
}

# Thresholds of different types can share a column only as text.
stack_values <- function(parts) {
  if (!any(vapply(parts, is.object, NA))) return(unlist(parts, use.names = FALSE))
  if (length(unique(lapply(parts, attributes))) > 1) return(unlist(lapply(parts, score_text)))
  values <- unlist(lapply(parts, unclass))
  attributes(values) <- attributes(parts[[1]])
  values
}

# The `positive` class of each of some curves, and the rows that each score `dropped`. A tally made
# from bare counts has no class to name.
heading_of <- function(curves, tallies = tallies_in(curves)) {
  positive <- unlist(lapply(tallies, function(x) if (has_class_names(x)) x$classes[["positive"]]))
  sample <- if (length(tallies) > 0) .subset2(tallies[[1]], "sample")
  list(positive = if (all(positive == positive[1])) positive[[1]] else positive,
       dropped = if (!is.null(curves)) dropped_from(curves),
       scale = if (!is.null(sample$adjustment)) {
         "A threshold is the excess over the score of an average negative with the same covariates"
       } else if (!is.null(sample$validation)) {
         "A threshold is on the scale of the learner's scores, which for glm() is the log-odds"
       })
}

with_heading <- function(table, tallies, about = heading_of(NULL, tallies), class = NULL) {
  table <- note_dropped(table, about$dropped)
  dropped <- attr(table, "dropped")
  line <- function(format, values) {
    if (!is.null(names(values))) values <- paste0(values, " (", names(values), ")")
    sprintf(format, if (length(values) > 1) listed(values) else values)
  }
  attr(table, "heading") <- c(
    if (length(about$positive) > 0) line("Positive class: %s", about$positive),
    if (!is.null(about[["scale"]]) && is.null(table[["net_benefit"]]) &&
          !is.null(table[["threshold"]])) about$scale,
    if (!is.null(dropped)) {
      line("Dropped for missing values: %s", vapply(dropped[dropped > 0], counted, "", "row"))
    }
  )
  `oldClass<-`(table, c(class, "rocrank_measures", "rocrank_estimates", "data.frame"))
}

#' @export
print.rocrank_measures <- function(x, ...) {
  writeLines(encodeString(as.character(attr(x, "heading"))))
  NextMethod()
}

# The method for data frames would keep the first table's heading and estimates, true of the others
# or not.
#' @export
rbind.rocrank_measures <- function(..., deparse.level = 1) {
  table <- rbind.data.frame(..., deparse.level = deparse.level)
  headings <- lapply(Filter(is.data.frame, list(...)), attr, "heading")
  structure(table, heading = Reduce(intersect, headings), estimates = NULL)
}
