# Samples as one pool of rows, sample after sample. A pool has: data (the columns as they came);
# group (each row's sample); row (its number in its own table); subject, block, adjust and weights
# (each NULL unless given); samples (their names); bare (whether the columns came as a vector, a
# matrix or a data frame); counted; is_series; dropped; threads. encoded_pool() adds x (the encoded
# columns), their encoder, and first (whether a row is in the first sample).

most_pooled_rows <- 5e7
most_pooled_values <- 1e9

# `.extra` has the deferred() arguments of the design, and `.env` is where the user called from.
pool_samples <- function(x, y, ..., .extra = NULL, .env = parent.frame()) {
  refuse_arguments(c("data", "subset", "positive", "direction"), ...)
  if ("na.rm" %in% ...names()) {
    abort("`na.rm` does not apply to two samples: a missing value is a value of its own. To ",
          "compare complete rows only, use na.omit() on each.")
  }
  plain <- function(sample) if (inherits(sample, "zoo")) unclass(sample) else sample
  tables <- matched_tables(plain(x), plain(y))
  sizes <- c(length(tables$x[[1]]), length(tables$y[[1]]))
  check_pool_size(sum(sizes), length(tables$x))
  data <- lapply(setNames(seq_along(tables$x), names(tables$x)), function(j) {
    parts <- lapply(tables, `[[`, j)
    if (is_bare_number(parts$x) && is_bare_number(parts$y)) return(unname(c(parts$x, parts$y)))
    joined_columns(parts, names(tables$x)[j])
  })
  scope <- table_scope(data, .env, caller_first = TRUE,
                       join = function(value, name) pooled_argument(value, name, sizes))
  input <- read_rows(data, NULL, ..., .name = "x", .numbered = TRUE, .extra = .extra,
                     .within = scope)
  input$x[input$reserved] <- NULL
  if (length(input$x) == 0) abort("No column is left to compare, apart from those of the design.")
  first <- input$origin <= sizes[1]
  input$origin <- input$origin - sizes[1] * !first
  c(new_pool(input, 2L - first, c("x", "y")),
    list(bare = table_form(x), is_series = is_series(x) || is_series(y)))
}

pool_formula <- function(.formula, .data, ..., .extra) {
  # The test is symmetric, so if neither of two names is plainly positive, the first comes first.
  outcome <- replace(several_groups(), "read", list(function(...) {
    tryCatch(several_groups()$read(...),
             rocrank_error = function(e) several_groups(by_label = FALSE)$read(...))
  }))
  input <- read_rows(.formula, .data, ..., .name = "x", .extra = .extra, .numbered = TRUE,
                     .outcome = outcome, .check = function(x, label) as_columns(x, "x"))
  if (input$direction != "higher") abort("`direction` does not apply to this test. Remove it.")
  if (length(input$groups) > most_samples) {
    abort("`", input$label_name, "` has ", counted(length(input$groups), "value"), ", but the ",
          "test takes at most ", most_samples, " samples. Put their names on the formula's left.")
  }
  timed <- is_series(input$x) || is_series(.data)
  input <- keep_rows(input, order(input$outcome))
  source <- if (any(vapply(input$source$terms, is.call, NA))) input$source
  # As names, "TRUE" or "1" alone would say little.
  is_bare <- all(grepl("^(TRUE|FALSE|[-0-9.]+)$", input$groups))
  samples <- paste0(if (is_bare) paste0(sub("^[.]", "", input$label_name), ": "), input$groups)
  c(new_pool(input, input$outcome, samples),
    list(bare = "data frame", is_series = timed, source = source))
}

is_series <- function(x) {
  inherits(x, c("ts", "zoo")) || (is.list(x) && any(vapply(x, inherits, NA, c("ts", "zoo"))))
}

# The rows of a `dist` or a sparse matrix are read by their numbers. `.label` is an expression for
# each row's sample, to be evaluated in the data and then in `.env`.
pool_numbered <- function(.x, .label, .env, .data, ..., .extra) {
  rows <- seq_len(if (is_sparse(.x)) nrow(.x) else attr(.x, "Size"))
  labels <- if (is_sparse(.x)) rownames(.x) else attr(.x, "Labels")
  table <- .data %||% if ("data" %in% ...names()) ...elt(match("data", ...names()))
  names <- if (is.null(table)) names(eval(.label, .env)) else rownames(table)
  scope <- list2env(list(.rows = matched_rows(rows, labels, names)), parent = .env)
  formula <- structure(call("~", .label, quote(.rows)), class = "formula", .Environment = scope)
  with_coordinates(pool_formula(formula, .data, ..., .extra = .extra), .x)
}

# Rows are matched by name where their names show another order. Numbers as names may be left over
# from an earlier sorting, so they prove nothing either way.
matched_rows <- function(rows, labels, names) {
  at <- match(names, labels)
  if (all(at == seq_along(at), na.rm = TRUE) || identical(names, labels)) return(rows)
  if (!anyNA(at) && !anyDuplicated(at) && !all(grepl("^[0-9]+$", names))) return(at)
  abort("The rows of the distances or sparse matrix are named in another order than those of the ",
        "samples. Put both in one order, with the same row names.")
}

# Columns that say which row it is would tell any two samples apart, so they are set aside, unless
# the user has named them.
identifiers_set_aside <- function(pool, keep) {
  pool$set_aside <- character()
  if (pool$bare != "data frame" || length(pool$data) < 2 || !is.null(pool$embedding)) return(pool)
  rows <- split(seq_along(pool$group), pool$group)
  names <- setdiff(names(pool$data), keep)
  found <- names[!vapply(names, function(name) {
    is.na(identifier_reason(unname(lapply(rows, take, x = pool$data[[name]])), name))
  }, NA)]
  if (length(found) %in% c(0, length(pool$data))) return(pool)
  message("Setting aside ", listed(backticked(found)), " as identifiers or time stamps. To ",
          "compare such a column, name it in `keep`. If it names subjects, give it as `cluster`.")
  pool$data[found] <- NULL
  replace(pool, "set_aside", list(found))
}

new_pool <- function(input, group, samples) {
  check_pool_size(sum(input$counts %||% input$rows), length(input$x))
  empty <- samples[tabulate(group, length(samples)) == 0]
  if (length(empty) > 0) {
    abort("`", empty[1], "` has no rows with `", if (is.null(input$counts)) "weights" else "counts",
          "` above 0. It needs one.")
  }
  codes <- function(name) {
    if (!is.null(input$extra[[name]])) group_codes(input$extra[[name]], name)$code
  }
  pool <- list(data = lapply(input$x, with_ties_restored), group = group, row = input$origin,
               subject = codes("cluster"), block = codes("block"), weights = input$weights)
  if (!is.null(input$extra[["adjust"]])) pool$adjust <- as_columns(input$extra$adjust, "adjust")
  if (!is.null(input$counts)) pool <- take(pool, rep.int(seq_along(group), input$counts))
  if (!is.null(pool$weights)) {
    weights <- pool$weights / ave(pool$weights, pool$group, FUN = max)
    pool$weights <- signif(weights / ave(weights, pool$group), 10)
  }
  c(pool, list(samples = samples, counted = !is.null(input$counts), threads = input$threads,
               dropped = input$dropped))
}

# Ranks would tell 0.3 from 3 * 0.1, and from the 0.3 that a 32-bit float holds, and so tell apart
# samples that differ only in how they were stored. Rounding is slow, so it needs such a near tie.
with_ties_restored <- function(x) {
  probe <- if (is_plain_double(x)) x[seq.int(1, length(x), max(1, length(x) %/% 2000))]
  if (anyDuplicated(probe) == 0) return(x)
  values <- sort.int(unique(probe), method = "quick")
  if (!any(values[-1] - values[-length(values)] < 1e-7 * abs(values[-1]))) return(x)
  by_value(x, function(x) ifelse(x == trunc(x), x, signif(float_decimals(x), 15)))
}

encoded_pool <- function(pool) {
  for (part in c("subject", "block")) {
    if (!is.null(pool[[part]])) pool[[part]] <- match(pool[[part]], unique(pool[[part]]))
  }
  if (!is.null(pool$subject) && !is.null(pool$block) && !is_nested(pool$subject, pool$block)) {
    abort("A `cluster` has rows in several blocks. If its names start again in each block, use ",
          "both columns as the cluster; else leave `block` out.")
  }
  if (!is.null(pool$adjust)) pool <- with_covariates(pool)
  if (!is.null(pool$block) && is_nested(pool$block, pool$group)) {
    abort("No `block` has rows of two samples, or no such rows are alike in `adjust`, so there is ",
          "nothing to compare. For subjects that each lie in one sample, use `cluster`.")
  }
  # A term such as scale(x) can be tested, but cannot be stored for new rows.
  encoder <- tryCatch(new_encoder(pool$data, pool$source),
                      rocrank_error = function(e) new_encoder(pool$data))
  encoded <- list(x = encode_columns(encoder, pool$data), encoder = encoder,
                  rows = length(pool$group),
                  extra = list(cluster = if (is.null(pool$run)) pool$subject))
  if (any(lengths(encoder$levels) > 0)) encoded <- with_rare_pooled(encoded)
  c(pool, encoded[c("x", "encoder")], list(first = pool$group == 1))
}

# Some of the rows, in their order.
pool_subset <- function(pool, rows) {
  parts <- c("x", "data", "group", "first", "row", "subject", "block", "adjust", "weights")
  parts <- intersect(parts, names(pool))
  if (!is.null(pool$sparse)) pool$sparse <- pool$sparse[rows, , drop = FALSE]
  replace(pool, parts, take(pool[parts], rows))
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
  names <- lapply(tables, names)
  if (!has_names(x) || !has_names(y)) {
    if (length(names$x) != length(names$y)) {
      abort("`x` has ", counted(length(names$x), "column"), " but `y` has ", length(names$y),
            ". Give both the same columns. If `x` holds distances and `y` each row's sample, use ",
            "as.dist(x).")
    }
    return(lapply(tables, setNames, names[[1 + has_names(y)]]))
  }
  for (k in 1:2) {
    alone <- setdiff(names[[k]], names[[3 - k]])
    if (length(alone) > 0) {
      abort("`", names(tables)[3 - k], "` lacks ", listed(backticked(alone)), ", which `",
            names(tables)[k], "` has. Give both the same columns, or use drift_report().")
    }
  }
  lapply(tables, `[`, names$x)
}

# A value for each pooled row, from a list of two vectors or from one vector.
pooled_argument <- function(value, name, sizes) {
  if (is_string(value)) abort("`", name, "` names `", value, "`, but there is no such column.")
  if (is.list(value) && identical(unname(lengths(value)), sizes)) {
    value <- joined_columns(setNames(value, c("x", "y")), name)
  }
  columns <- if (is.list(value)) value else list(value)
  if (!all(vapply(columns, is.atomic, NA), vapply(columns, NROW, 0L) == sum(sizes))) {
    abort("`", name, "` must be the name of a column, a list of two vectors, or one vector for ",
          "the ", format_count(sum(sizes)), " rows of `x` and then `y`, not ", describe(value), ".")
  }
  if (anyNA(value, recursive = TRUE)) {
    abort("`", name, "` has ", counted(sum(missing_rows(value)), "missing value"), ". Drop them.")
  }
  value
}

# Some of the pooled rows, in the form in which the samples came.
pool_rows <- function(pool, rows) {
  columns <- take(pool$data, rows)
  switch(pool$bare, vector = columns[[1]], matrix = do.call(cbind, columns), list2DF(columns))
}
