# Two samples as one pool of rows. A pool has: x (encoded columns); encoder; first (whether a row is
# in the first sample, whose rows lead); row (its number in its own table); subject (NULL without
# `cluster`); samples (their names); data (the columns as they came); bare (whether they came as a
# vector, a matrix or a data frame); threads.

most_pooled_rows <- 5e7
most_pooled_values <- 1e9

# `.extra` has the deferred() `cluster`, and `.env` is where the user called from.
pool_samples <- function(x, y, ..., .extra = NULL, .env = parent.frame()) {
  refuse_arguments(c("data", "subset", "positive", "direction"), ...)
  if ("na.rm" %in% ...names()) {
    abort("`na.rm` does not apply to two samples: a missing value is a value of its own. To ",
          "compare complete rows only, use na.omit() on each.")
  }
  tables <- matched_tables(x, y)
  sizes <- c(length(tables$x[[1]]), length(tables$y[[1]]))
  data <- Map(function(x, y, name) joined_columns(list(x = x, y = y), name), tables$x, tables$y,
              names(tables$x))
  scope <- table_scope(data, .env, caller_first = TRUE,
                       join = function(value, name) pooled_argument(value, name, sizes))
  input <- read_rows(data, NULL, ..., .name = "x", .numbered = TRUE, .extra = .extra,
                     .within = scope)
  input$x[input$reserved] <- NULL
  if (length(input$x) == 0) abort("No column is left to compare, apart from those of the design.")
  first <- input$origin <= sizes[1]
  input$origin <- input$origin - sizes[1] * !first
  c(new_pool(input, first, c("x", "y")), list(bare = table_form(x)))
}

pool_formula <- function(.formula, .data, ..., .extra) {
  input <- read_rows(.formula, .data, ..., .name = "x", .extra = .extra, .numbered = TRUE,
                     .check = function(x, label) as_columns(x, "x"))
  if (input$direction != "higher") abort("`direction` does not apply to this test. Remove it.")
  first <- is_positive(input)
  rows <- order(!first)
  c(new_pool(keep_rows(input, rows), first[rows], sample_labels(input)), list(bare = "data frame"))
}

# "TRUE" or "1" alone would say little.
sample_labels <- function(input) {
  classes <- unname(input$classes)
  bare <- all(grepl("^(TRUE|FALSE|[-0-9.]+)$", classes))
  if (bare) paste0(input$label_name, ": ", classes) else classes
}

new_pool <- function(input, first, samples) {
  if (!is.null(input$weights)) {
    abort("A permutation test cannot take sampling `weights`. For repeated rows, use `counts`.")
  }
  check_pool_size(sum(input$counts %||% input$rows), length(input$x))
  if (all(first) || !any(first)) {
    abort("`", samples[1 + any(first)], "` has no rows with `counts` above 0. It needs one.")
  }
  pool <- list(data = input$x, first = first, row = input$origin, cluster = input$extra$cluster)
  if (!is.null(input$counts)) pool <- take(pool, rep.int(seq_along(first), input$counts))
  encoder <- new_encoder(pool$data)
  c(pool[c("data", "first", "row")],
    list(x = encode_columns(encoder, pool$data), encoder = encoder, samples = samples,
         subject = if (!is.null(pool$cluster)) match(pool$cluster, unique(pool$cluster)),
         threads = input$threads, dropped = input$dropped))
}

check_pool_size <- function(rows, columns) {
  if (rows > most_pooled_rows || rows * as.double(columns) > most_pooled_values) {
    abort("The samples have ", counted(rows, "row"), " of ", counted(columns, "column"),
          ", but the test takes at most ", format_count(most_pooled_rows), " rows and ",
          format_count(most_pooled_values), " values. Use a random part of the rows.")
  }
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

# A value for each pooled row, from a list of two vectors or from one vector.
pooled_argument <- function(value, name, sizes) {
  if (is_string(value)) abort("`", name, "` names `", value, "`, which is no column.")
  if (is.list(value) && identical(unname(lengths(value)), sizes)) {
    value <- joined_columns(setNames(value, c("x", "y")), name)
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
