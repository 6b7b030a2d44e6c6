# Two samples as one pool of rows. A pool has: x (encoded columns); encoder; first (whether a row is
# in the first sample, whose rows lead); row (its number in its own table); subject (NULL without
# `cluster`); samples (their names); data (the columns as they came); bare (whether they came as a
# vector, a matrix or a data frame); threads.

most_pooled_rows <- 5e7
most_pooled_values <- 1e9

pool_samples <- function(x, y, cluster, ..., counts = NULL, weights = NULL, na.rm, threads = NULL) {
  check_no_dots(...)
  if (!is.null(weights)) abort_permuted_weights()
  if (!missing(na.rm)) {
    abort("`na.rm` does not apply to two samples: a missing value is a value of its own. To ",
          "compare complete rows only, use na.omit() on each.")
  }
  with_context(list(cluster, counts), "Give `cluster` and `counts` as vectors or quoted names")
  tables <- matched_tables(x, y)
  sizes <- c(length(tables$x[[1]]), length(tables$y[[1]]))
  named <- Filter(function(value) is.character(value) && length(value) == 1, list(cluster, counts))
  cluster <- pooled_argument(cluster, "cluster", tables, sizes)
  counts <- pooled_argument(counts, "counts", tables, sizes)
  if (!is.null(counts)) counts <- check_weights(counts, "counts", whole = TRUE)
  kept <- !names(tables$x) %in% unlist(named)
  if (!any(kept)) abort("No column is left to compare, apart from `cluster` and `counts`.")
  data <- Map(pooled_column, tables$x[kept], tables$y[kept], names(tables$x)[kept])
  pool <- new_pool(data, rep(c(TRUE, FALSE), sizes), sequence(sizes), cluster, counts, c("x", "y"))
  c(pool, list(bare = table_form(x), threads = check_threads(threads)))
}

pool_formula <- function(.formula, .data, ..., .cluster) {
  numbered <- function(x, label) c(list(seq_len(NROW(label))), as_columns(x, "x"))
  input <- read_rows(.formula, .data, ..., .name = "x", .extra = list(cluster = .cluster),
                     .check = numbered)
  if (!is.null(input$weights)) abort_permuted_weights()
  if (input$direction != "higher") abort("`direction` does not apply to this test. Remove it.")
  first <- is_positive(input)
  rows <- order(!first)
  pool <- new_pool(take(input$x[-1], rows), first[rows], input$x[[1]][rows],
                   input$extra[["cluster"]][rows], input$counts[rows], sample_labels(input))
  c(pool, list(bare = "data frame", threads = input$threads, dropped = input$dropped))
}

# "TRUE" or "1" alone would say little.
sample_labels <- function(input) {
  classes <- unname(input$classes)
  bare <- all(grepl("^(TRUE|FALSE|[-0-9.]+)$", classes))
  if (bare) paste0(input$label_name, ": ", classes) else classes
}

abort_permuted_weights <- function() {
  abort("A permutation test cannot take sampling `weights`. For repeated rows, use `counts`.")
}

new_pool <- function(data, first, row, cluster, counts, samples) {
  rows <- if (is.null(counts)) length(first) else sum(counts)
  if (rows > most_pooled_rows || rows * as.double(length(data)) > most_pooled_values) {
    abort("The samples have ", counted(rows, "row"), " of ", counted(length(data), "column"),
          ", but the test takes at most ", format_count(most_pooled_rows), " rows and ",
          format_count(most_pooled_values), " values. Use a random part of the rows.")
  }
  if (!is.null(counts)) {
    repeated <- rep.int(seq_along(first), counts)
    return(new_pool(take(data, repeated), first[repeated], row[repeated], take(cluster, repeated),
                    NULL, samples))
  }
  if (all(first) || !any(first)) {
    abort("`", samples[1 + any(first)], "` has no rows with `counts` above 0. It needs one.")
  }
  encoder <- new_encoder(data)
  list(x = encode_columns(encoder, data), encoder = encoder, first = first, row = row, data = data,
       subject = if (!is.null(cluster)) match(cluster, unique(cluster)), samples = samples)
}

# Columns are matched by name, or by place if either table has no names.
matched_tables <- function(x, y) {
  has_names <- function(x) !is.null(if (is.matrix(x)) colnames(x) else if (is.list(x)) names(x))
  tables <- list(x = sample_columns(x, "x"), y = sample_columns(y, "y"))
  if (!has_names(x) || !has_names(y)) {
    if (length(tables$x) != length(tables$y)) {
      abort("`x` has ", counted(length(tables$x), "column"), " but `y` has ", length(tables$y),
            ". Give both the same columns.")
    }
    return(lapply(tables, setNames, names(tables[[1 + has_names(y)]])))
  }
  for (k in 1:2) {
    alone <- setdiff(names(tables[[k]]), names(tables[[3 - k]]))
    if (length(alone) > 0) {
      abort("`", names(tables)[3 - k], "` lacks ", listed(backticked(alone)), ", which `",
            names(tables)[k], "` has. Give both the same columns, or use drift_report().")
    }
  }
  list(x = tables$x, y = tables$y[names(tables$x)])
}

# A value for each pooled row, from the name of a column, a list of two vectors, or one vector.
pooled_argument <- function(value, name, tables, sizes) {
  if (is.null(value)) return(NULL)
  if (is.character(value) && length(value) == 1) {
    if (!value %in% names(tables$x)) abort("`", name, "` names `", value, "`, which is no column.")
    value <- lapply(tables, `[[`, value)
  }
  if (is.list(value) && identical(unname(lengths(value)), sizes)) {
    value <- pooled_column(value[[1]], value[[2]], name)
  }
  if (!is.atomic(value) || length(value) != sum(sizes)) {
    abort("`", name, "` must be the name of a column, a list of two vectors, or one vector for ",
          "the ", format_count(sum(sizes)), " rows of `x` and then `y`, not ", describe(value), ".")
  }
  if (anyNA(value)) {
    abort("`", name, "` has ", counted(sum(is.na(value)), "missing value"), ". Drop those rows.")
  }
  value
}

pooled_column <- function(a, b, name) joined_columns(list(x = a, y = b), name)

# Some of the pooled rows, in the form in which the samples came.
pool_rows <- function(pool, rows) {
  columns <- take(pool$data, rows)
  switch(pool$bare, vector = columns[[1]], matrix = do.call(cbind, columns), list2DF(columns))
}
