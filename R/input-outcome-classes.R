# Rows with a class each, and a column of probabilities a class.

# Adds `outcome` (each row's class, from 1) and `groups` (their names). `levels` also has the names
# of classes that no row has.
many_classes <- list(
  name = "label", noun = "class",
  check = function(label, name) plain_values(check_label_type(label, name)),
  read = function(input, positive) {
    values <- sorted_values(input$label)
    if (length(values) == 1) abort_one_class(values, NULL, input$label_name)
    c(input, list(outcome = match(unclass(input$label), unclass(values)),
                  groups = category_text(values),
                  levels = unname(levels(values)) %||% category_text(values)))
  }
)

# As read_rows(), with the columns of `x` in the order of the classes.
multiclass_input <- function(prob, label, ..., .extra) {
  refuse_arguments(c("positive", "direction"), ...)
  input <- read_rows(prob, label, ..., .name = "prob", .outcome = many_classes, .extra = .extra,
                     .check = check_class_probabilities, .missing = missing_scores)
  named <- !is.null(input$source) || !is.null(if (is.list(prob)) names(prob) else colnames(prob))
  input$x <- input$x[class_columns(names(input$x), named, input)]
  input
}

check_class_probabilities <- function(x, label) {
  columns <- lapply(as_columns(x, "prob"), plain_values)
  for (k in seq_along(columns)) {
    column <- columns[[k]]
    if (!is_bare_number(column) || !is_rate(weight_range(as.double(column)))) {
      abort("The column `", names(columns)[k], "` must hold probabilities from 0 to 1. Give each ",
            "class's predicted probability, and not its name or its logit.")
    }
  }
  columns
}

# The column of each class that some row has.
class_columns <- function(names, named, input) {
  classes <- input$groups
  names <- composed(names)
  # data.frame() makes names syntactic, and may put an X before them.
  inside <- function(x) substring(make.names(paste0("X", x)), 2)
  for (spell in if (named) c(identity, make.names, inside)) {
    wanted <- spell(classes)
    for (prefix in c("", unique(substring(names, 1, nchar(names) - nchar(wanted[1]))))) {
      found <- match(paste0(prefix, wanted), names)
      if (!anyNA(found) && !anyDuplicated(found)) return(with_unused_columns(found, names, input))
    }
  }
  known <- if (length(names) == length(input$levels)) input$levels else classes
  if (named || length(names) != length(known)) {
    abort("`prob` has the columns ", listed(backticked(names)), ", but `", input$label_name,
          "` has the classes ", listed(quoted(classes)), ". Give each class a column of its name.")
  }
  with_unused_columns(match(classes, known), names, input)
}

with_unused_columns <- function(used, names, input) {
  check_unique_names(names, names[used], "prob")
  if (length(used) < length(names)) {
    message("No row of `", input$label_name, "` has the class of ",
            listed(backticked(names[-used])), ". That column is left out of the mean.")
  }
  used
}
