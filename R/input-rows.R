# Labelled rows, as every function on scores or predictors takes them: see ?"rocrank-arguments".
# `x` is a vector, a matrix, or a named list of columns.

# The result has: x; rows; bits (the positives; see is_positive()); classes (their names);
# label_name; weights and counts (each NULL or above 0); extra; direction; na.rm; threads; dropped;
# and for a formula, its terms, data and environment in `source`.
#
# `.extra` names more deferred() arguments with a value a row, such as `by`. `.check` checks and
# returns x. `.missing` gives the rows that x lacks (NULL if none), or is NULL to keep them all.
read_rows <- function(x, label, ..., data = NULL, subset = NULL, weights = NULL, counts = NULL,
                      positive = NULL, direction = "higher", na.rm = FALSE, threads = NULL,
                      .name, .extra = NULL, .check, .missing = NULL) {
  check_no_dots(...)
  if (missing(x)) abort("`", .name, "` is missing. Give the data, or a formula.")
  arguments <- .extra
  if (!missing(subset)) arguments$subset <- deferred(subset)
  if (!missing(weights)) arguments$weights <- deferred(weights)
  if (!missing(counts)) arguments$counts <- deferred(counts)
  input <- if (inherits(x, "formula")) {
    gather_formula(x, label, data, arguments)
  } else {
    gather_vectors(x, label, data, arguments, .name)
  }
  input$direction <- check_direction(direction)
  input$na.rm <- check_flag(na.rm, "na.rm")
  input$threads <- check_threads(threads)
  input$x <- .check(input$x, input$label)
  input$label <- check_label_type(input$label, input$label_name)
  input$rows <- length(input$label)
  check_lengths(input, .name)
  classify_rows(select_rows(input), positive, .missing, .name)
}

gather_formula <- function(formula, label, data, arguments) {
  if (!missing(label) && !is.null(label)) {
    if (!is.null(data)) abort("With a formula, give the label on its left and the table as `data`.")
    data <- label
  }
  data <- check_data(data)
  grouping <- arguments[names(arguments) != "subset"]
  reserved <- unlist(Map(deferred_columns, grouping, names(grouping), list(data)))
  parts <- formula_parts(formula, data, reserved)
  extra <- Map(resolve_deferred, arguments, names(arguments), list(data), list(parts$env))
  list(x = parts$x, label = parts$label, label_name = parts$label_name,
       extra = Filter(Negate(is.null), extra),
       source = list(terms = parts$terms, values = parts$x, data = data, env = parts$env))
}

gather_vectors <- function(x, label, data, arguments, name) {
  if (!is.null(data)) abort("`data` needs a formula as the first argument, as in label ~ score.")
  if (missing(label)) abort("`label` is missing. Give the class of each row of `", name, "`.")
  extra <- list()
  for (each in names(arguments)) {
    extra[[each]] <- with_context(arguments[[each]]$value(), "Cannot evaluate `", each, "`")
  }
  list(x = x, label = label, label_name = "label", extra = extra)
}

check_lengths <- function(input, name) {
  check <- function(value, name) {
    if (NROW(value) != input$rows) {
      abort("`", name, "` has ", counted(NROW(value), "row"), " but `", input$label_name, "` has ",
            format_count(input$rows), ". They must be equally long.")
    }
  }
  if (is.list(input$x)) {
    for (k in which(lengths(input$x) != input$rows)) check(input$x[[k]], names(input$x)[k])
  } else {
    check(input$x, name)
  }
  for (argument in names(input$extra)) {
    value <- input$extra[[argument]]
    if (!is.atomic(value) || NCOL(value) != 1) {
      abort("`", argument, "` must be a vector with a value a row, not ", describe(value), ".")
    }
    if (argument != "subset" || is.logical(value)) check(value, argument)
  }
}

# Subsetting drops the class of an integer64 unless bit64 is loaded.
take <- function(x, rows) {
  if (is.matrix(x)) return(x[rows, , drop = FALSE])
  if (is.list(x)) return(lapply(x, take, rows))
  if (inherits(x, "integer64")) structure(unclass(x)[rows], class = class(x)) else x[rows]
}

keep_raw_rows <- function(input, rows) {
  input$x <- take(input$x, rows)
  input$label <- input$label[rows]
  input$extra <- take(input$extra, rows)
  input$rows <- length(input$label)
  input
}

# A missing value in a logical subset stays, to be counted with the other missing values.
apply_subset <- function(input) {
  subset <- input$extra[["subset"]]
  if (is.logical(subset)) return(keep_raw_rows(input, subset | is.na(subset)))
  valid <- is.numeric(subset) && !anyNA(subset) && all(abs(subset) <= input$rows) &&
    (all(subset >= 0) || all(subset <= 0))
  if (!valid) abort("`subset` must be logical, or row numbers up to ", input$rows, ".")
  if (length(subset) == input$rows && all(subset %in% 0:1)) {
    abort("`subset` has a 0 or a 1 for each row, which would be read as row numbers. Compare it, ",
          "as in `subset = flag == 1`.")
  }
  input$extra$subset <- NULL
  keep_raw_rows(input, subset)
}

# Squares and products of weights must stay far from overflow and underflow.
weight_limits <- c(1e-70, 1e70)

check_weights <- function(values, name, whole) {
  if (inherits(values, "integer64")) need_package("bit64", paste0("An integer64 `", name, "`"))
  if (!is.numeric(values)) abort("`", name, "` must be numeric, not ", describe(values), ".")
  values <- as.double(values)
  most <- max(0, values, na.rm = TRUE)
  if (min(0, values, na.rm = TRUE) < 0 || most == Inf) {
    bad <- which(values < 0 | values == Inf)
    abort("`", name, "` has ", counted(length(bad), "negative or infinite value"), ", the first ",
          "in row ", bad[1], ". Each must be finite and at least 0.")
  }
  if (whole) check_counts(values, name)
  if (most > weight_limits[2] || (most > 0 && most < weight_limits[1])) {
    abort("The largest of `", name, "` must lie between 1e-70 and 1e70. Rescale them.")
  }
  values
}

check_counts <- function(values, name) {
  if (any(values != trunc(values), na.rm = TRUE)) {
    abort("`", name, "` must be whole numbers. For sampling weights, use `weights`.")
  }
  if (sum(values, na.rm = TRUE) >= 2^53) {
    abort("`", name, "` must add up to less than 2^53. For larger numbers, use `weights`.")
  }
}

# Applies the subset, and drops rows that weigh nothing.
select_rows <- function(input) {
  if (length(input$extra) == 0) return(input)
  if (!is.null(input$extra[["subset"]])) input <- apply_subset(input)
  for (name in intersect(c("weights", "counts"), names(input$extra))) {
    values <- input$extra[[name]] <- check_weights(input$extra[[name]], name, name == "counts")
    if (min(1, values, na.rm = TRUE) == 0) input <- keep_raw_rows(input, values > 0 | is.na(values))
  }
  input
}

# `gaps` has for each argument the rows in which it is missing, as flags or as their number.
abort_missing <- function(gaps) {
  counts <- vapply(gaps, function(rows) counted(sum(rows), "missing value"), "")
  abort(listed(paste(backticked(names(gaps)), "has", counts)), ". Use `na.rm = TRUE` to drop ",
        "those rows.", class = "rocrank_missing")
}

drop_missing <- function(input, gaps) {
  if (!input$na.rm) abort_missing(gaps)
  gone <- Reduce(`|`, gaps)
  input$dropped <- sum(input$extra[["counts"]][gone] %||% gone, na.rm = TRUE)
  keep_raw_rows(input, !gone)
}

classify_rows <- function(input, positive, missing_in, name) {
  packed <- pack_label(input$label, input$threads)
  gaps <- if (!is.null(missing_in)) missing_in(input$x, name)
  if (is.null(packed) && anyNA(input$label)) gaps[[input$label_name]] <- is.na(input$label)
  for (argument in names(input$extra)) {
    if (anyNA(input$extra[[argument]])) gaps[[argument]] <- is.na(input$extra[[argument]])
  }
  input$dropped <- 0
  if (length(gaps) > 0) {
    input <- drop_missing(input, gaps)
    packed <- pack_label(input$label, input$threads)
  }
  if (input$rows == 0) abort("There are no rows to use. Both classes need at least one.")
  if (is.null(packed)) {
    first <- if (is.list(input$x)) input$x[[1]] else input$x
    packed <- pack_label(tidy_label(input$label, input$label_name, first))
  }
  classes <- label_classes(packed, input$rows, positive, input$label_name)
  input$bits <- classes$bits
  input$classes <- classes$names
  input$weights <- input$extra[["weights"]]
  input$counts <- input$extra[["counts"]]
  input$label <- input$extra$subset <- input$extra$weights <- input$extra$counts <- NULL
  input
}

# Some rows of a finished input, such as one group or one fold. They may lack a class.
keep_rows <- function(input, rows, positive = is_positive(input)) {
  positive <- positive[rows]
  for (part in c("x", "weights", "counts", "extra")) input[[part]] <- take(input[[part]], rows)
  input$bits <- pack_bits(positive)
  input$rows <- length(positive)
  input
}

# Each row's weight times its count, or NULL if all rows weigh the same.
case_weights <- function(input) {
  if (is.null(input$weights)) input$counts else input$weights * (input$counts %||% 1)
}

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
  if (is.null(names)) return(paste0("V", seq_len(count)))
  blank <- is.na(names) | !nzchar(names)
  replace(names, blank, paste0("V", which(blank)))
}
