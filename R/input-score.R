# Scores: their types, their columns, and their missing values.

# As read_rows(). With `.paired`, a row that lacks any score goes from all columns. Otherwise
# missing scores stay, for complete_column() to deal with a column at a time.
score_input <- function(score, label, ..., horizon = NULL, .outcome = two_classes, .extra = NULL,
                        .paired = TRUE, .horizons = FALSE) {
  bare <- !missing(score) && !missing(label) &&
    (...length() == 0 || identical(...names(), "threads"))
  input <- if (bare) plain_input(score, label, .extra, .outcome$name, check_threads(...))
  if (!is.null(input)) {
    outcome <- outcome_for(input, .outcome, horizon, .horizons)
    input$label <- outcome$check(input$label, input$label_name)
    if (!is.null(outcome$pack)) input$packed <- outcome$pack(input$label, input$threads)
    if (!is.null(input$packed) || !anyNA(input$label)) {
      input <- outcome$read(input, NULL)
      input$label <- input$packed <- NULL
      return(input)
    }
  }
  input <- read_rows(score, label, ..., horizon = horizon, .name = "score", .outcome = .outcome,
                     .extra = .extra, .check = check_scores,
                     .missing = if (.paired) missing_scores, .scores = TRUE, .horizons = .horizons)
  # One result, as opposed to one a column.
  input$single <- if (is.null(input$source)) {
    !is.list(input$x) && !is.matrix(input$x)
  } else {
    length(input$x) == 1
  }
  input$source <- NULL
  input
}

# The commonest call, complete columns of numbers, without the checks that cost more than a small
# test does. NULL for any other input, and for any fault, which those checks then name.
plain_input <- function(score, label, extra, name, threads) {
  single <- length(dim(score)) < 2
  if (inherits(score, "formula")) {
    columns <- if (length(extra) == 0) named_columns(score, label)
    if (length(columns) < 2) return(NULL)
    name <- names(columns)[1]
    label <- columns[[1]]
    score <- columns[-1]
    single <- length(score) == 1
  } else if (is.list(score)) {
    if (!identical(oldClass(score), "data.frame") || length(score) == 0) return(NULL)
    score <- setNames(c(score), column_names(names(score), length(score)))
  }
  rows <- NROW(label) * is.atomic(label)
  for (column in if (is.list(score)) score else list(score)) {
    if (!is_plain_column(column, rows, 2 * !is.list(score))) return(NULL)
  }
  values <- list()
  for (each in names(extra)) {
    values[[each]] <- with_context(extra[[each]]$value(), "Cannot evaluate `", each, "`")
  }
  for (value in values) if (!is_plain_column(value, rows, 0)) return(NULL)
  list(x = score, label = label, label_name = name, extra = values, na.rm = FALSE,
       threads = threads, direction = "higher", rows = rows, dropped = 0, single = single)
}

is_plain_column <- function(x, rows, dimensions) {
  is.numeric(x) && !is.object(x) && length(dim(x)) <= dimensions && rows > 0 && NROW(x) == rows &&
    !anyNA(x)
}

# The columns of a formula that only adds up names in a plain data frame, or else NULL.
named_columns <- function(formula, data) {
  if (length(formula) != 3 || !is.name(formula[[2]]) || !identical(oldClass(data), "data.frame")) {
    return(NULL)
  }
  words <- all.names(formula)[-1]
  at <- match(words[words != "+"], names(data))
  if (!anyNA(at) && length(at) == length(all.vars(formula)) && !anyDuplicated(names(data))) {
    .subset(data, at)
  }
}

score_type <- function(score) {
  if (is.ordered(score)) return("ordered")
  if (is.factor(score) || !typeof(score) %in% c("double", "integer", "logical")) return(NA)
  if (!is.object(score)) return(typeof(score))
  classes <- c(integer64 = "integer64", date = "Date", time = "POSIXct", duration = "difftime")
  c(names(classes)[inherits(score, classes, which = TRUE) > 0], typeof(score))[1]
}

check_score <- function(score, name, label = NULL) {
  if (is_labelled(score)) score <- plain_values(score)
  if (is.na(score_type(score))) {
    kind <- if (is.factor(score)) "an unordered factor" else if (is.character(score)) "text"
    swapped <- is_two_valued(score) && is.numeric(label) && !is_two_valued(label)
    abort("`", name, "` is ", kind %||% describe(score), ", which has no order.",
          if (swapped) swap_hint else " Use numbers, an ordered factor, dates or times.")
  }
  if (is.ordered(score) && anyNA(levels(score))) factor(score) else score
}

# A matrix stays whole: C reads its columns in place.
check_scores <- function(score, label) {
  if (is.numeric(score) && is.null(attributes(score))) return(score)
  if (inherits(score, "POSIXlt")) score <- as.POSIXct(score)
  if (is.list(score) || length(dim(score)) > 2 || (is.matrix(score) && is.object(score))) {
    columns <- as_columns(score, "score")
    return(Map(check_score, columns, names(columns), list(label)))
  }
  if (is.matrix(score) && ncol(score) == 0) abort("`score` has no columns.")
  check_score(score, "score", label)
}

score_count <- function(input) if (is.list(input$x)) length(input$x) else NCOL(input$x)

score_names <- function(input) {
  x <- input$x
  if (is.list(x)) names(x) else if (is.matrix(x)) column_names(colnames(x), ncol(x)) else "score"
}

score_column <- function(input, j) {
  if (is.list(input$x)) input$x[[j]] else if (is.matrix(input$x)) input$x[, j] else input$x
}

score_direction <- function(input, j) input$direction[min(j, length(input$direction))]

# The input of column j alone.
one_score <- function(input, j) {
  input[c("x", "direction", "column")] <- list(score_column(input, j), score_direction(input, j), j)
  input
}

# A missing integer64 has the bits of the double -0.
is_missing_score <- function(score) {
  values <- as.vector(unclass(score))
  if (inherits(score, "integer64")) values %in% 0 & 1 / values < 0 else is.na(values)
}

missing_scores <- function(x, name) {
  if (is.atomic(x) && !is.object(x) && !anyNA(x)) return(NULL)
  columns <- as_columns(x, name)
  suspect <- vapply(columns, function(column) inherits(column, "integer64") || anyNA(column), NA)
  Filter(any, lapply(columns[suspect], is_missing_score))
}

# As one_score(), without its missing rows.
complete_column <- function(input, j) {
  name <- score_names(input)[j]
  input <- one_score(input, j)
  gone <- is_missing_score(input$x)
  if (!input$na.rm) abort_missing(setNames(list(gone), name))
  input$dropped <- input$dropped + sum(input$counts[gone] %||% gone)
  keep_rows(input, !gone)
}

# A number or a data frame says how many rows went only if some did.
note_dropped <- function(result, dropped) {
  if (any(dropped > 0)) attr(result, "dropped") <- dropped
  result
}
