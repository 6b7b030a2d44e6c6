# The first step of read_rows(): x, the label and the arguments with one value per row, as given.

gather_rows <- function(x, label, data, arguments, name, outcome, scope) {
  input <- if (inherits(x, "formula")) {
    gather_formula(x, label, data, arguments)
  } else if (!missing(label) && inherits(label, "formula")) {
    gather_formula(label, x, data, arguments)
  } else {
    gather_vectors(x, label, data, arguments, name, outcome, scope)
  }
  for (each in names(input$extra)) {
    if (each %in% grouping_arguments) {
      input$extra[[each]] <- grouping_columns(input$extra[[each]], each, arguments[[each]])
    }
  }
  input
}

# Several columns are named as the user wrote them.
grouping_columns <- function(value, name, argument) {
  plain <- function(column) plain_values(column, labels = TRUE)
  if (!is.list(value)) return(plain(value))
  written <- if (is_call_to(argument$expression, "list")) as.list(argument$expression)[-1]
  if (length(written) == length(value) && all(vapply(written, is.language, NA))) {
    names <- names(value) %||% character(length(value))
    names(value) <- ifelse(nzchar(names), names, vapply(written, term_name, ""))
  }
  columns <- lapply(as_columns(value, name), plain)
  if (length(columns) > 1 && name == "cluster") {
    abort("`cluster` has several columns, but a row belongs to one cluster. If they name one ",
          "subject together, join them with paste(). If one lies inside the other, give the wider ",
          "one. For cases and readers, use `reader` in auc_test().")
  }
  if (length(columns) == 1) columns[[1]] else columns
}

gather_formula <- function(formula, table, data, arguments) {
  if (!missing(table) && !is.null(table)) {
    if (!is.null(data)) abort("With a formula, give the label on its left and the table as `data`.")
    data <- table
  }
  data <- check_data(data)
  grouping <- arguments[names(arguments) != "subset"]
  reserved <- unlist(Map(deferred_columns, grouping, names(grouping), list(data)))
  parts <- formula_parts(formula, data, reserved)
  extra <- Map(resolve_deferred, arguments, names(arguments), list(data), list(parts$env))
  if (is.null(extra[["by"]])) note_unused_groups(data, "data")
  list(x = parts$x, label = parts$label, label_name = parts$label_name,
       extra = Filter(Negate(is.null), extra),
       source = list(terms = parts$terms, values = parts$x, data = data, env = parts$env))
}

gather_vectors <- function(x, label, data, arguments, name, outcome, scope) {
  if (!is.null(data)) abort("`data` needs a formula as the first argument, as in label ~ score.")
  if (missing(label)) {
    abort("`", outcome$name, "` is missing. Give the ", outcome$noun, " of each row of `", name,
          "`.")
  }
  input <- list(x = x, label = label, label_name = outcome$name, extra = list())
  for (each in names(arguments)) {
    found <- if (is.null(scope)) {
      list(value = with_context(arguments[[each]]$value(), "Cannot evaluate `", each, "`"))
    } else {
      look_up(arguments[[each]], each, scope)
    }
    input$extra[[each]] <- found$value
    input$reserved <- c(input$reserved, if (each != "subset") found$columns)
  }
  if (is.null(input$extra[["by"]])) note_unused_groups(x, name)
  input
}

# dplyr keeps a row for each group in this attribute.
note_unused_groups <- function(table, name) {
  if (inherits(table, "grouped_df")) {
    groups <- setdiff(names(attr(table, "groups")), ".rows")
    message("`", name, "` is grouped by ", listed(backticked(groups)), ", but its groups are not ",
            "used. For one result per group, use `by`, or split the table.")
  }
}

# Gives the number of rows: the label's, or else those of x.
check_lengths <- function(input, name, by_label = TRUE) {
  first <- if (by_label) input[["label"]] else if (is.list(input$x)) input$x[[1]] else input$x
  rows <- NROW(first)
  check <- function(value, own) {
    if (NROW(value) != rows) {
      abort("`", own, "` has ", counted(NROW(value), "row"), " but `",
            if (by_label) input$label_name else name, "` has ", format_count(rows),
            ". They must be equally long.")
    }
  }
  if (is.list(input$x)) {
    for (k in which(lengths(input$x) != rows)) check(input$x[[k]], names(input$x)[k])
  } else {
    check(input$x, name)
  }
  if (!by_label && !is.null(input[["label"]])) check(input$label, input$label_name)
  for (argument in names(input$extra)) {
    for (column in argument_columns(input$extra[[argument]], argument)) check(column, argument)
  }
  rows
}

# Those of an argument's columns that need a value a row.
argument_columns <- function(value, name) {
  columns <- if (is.list(value) && name %in% grouping_arguments) value else list(value)
  for (column in columns) {
    if (!is.atomic(column) || is.null(column) || NCOL(column) != 1) {
      abort("`", name, "` must be a vector with one value per row, not ", describe(value), ".")
    }
  }
  if (name != "subset" || is.logical(value)) columns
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
  if (is.null(names)) return(sprintf("V%d", seq_len(count)))
  blank <- is.na(names) | !nzchar(names)
  replace(names, blank, paste0("V", which(blank)))
}
