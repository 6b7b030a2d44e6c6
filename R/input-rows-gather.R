# The first step of read_rows(): x, the label and the arguments with a value a row, as given.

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
  if (!is.list(value)) return(value)
  written <- if (is_call_to(argument$expression, "list")) as.list(argument$expression)[-1]
  if (is.null(names(value)) && length(written) == length(value)) {
    names(value) <- vapply(written, term_name, "")
  }
  columns <- as_columns(value, name)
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
  input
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
    value <- input$extra[[argument]]
    for (column in if (is.list(value) && argument %in% grouping_arguments) value else list(value)) {
      if (!is.atomic(column) || is.null(column) || NCOL(column) != 1) {
        abort("`", argument, "` must be a vector with a value a row, not ", describe(value), ".")
      }
      if (argument != "subset" || is.logical(column)) check(column, argument)
    }
  }
  rows
}
