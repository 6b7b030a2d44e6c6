# Outcomes: the ways in which read_rows() can read a label. An outcome is a list of
#   name, noun   the argument's name, and what it holds for a row
#   check        function(label, name): the label as a vector or matrix, with NA where it is missing
#   read         function(input, positive): the input with the outcome's own fields. Its rows are
#                complete, and it has `label`. A field named `outcome` follows keep_rows().
#   pack         optional function(label, threads), whose result `read` finds in `packed`. Unless
#                that is NULL, no label is missing, which saves a pass over the rows.
#   timed        what becomes of a `Surv` label: "horizon" for at_horizon(), which then stands in
#                for `check` and `read`; "follow-up" for the times themselves; NULL to refuse it.
#   may_lack_events   optional: TRUE if no event need come by the horizon.

# Adds `bits` (the positives; see is_positive()) and `classes` (their names).
two_classes <- list(
  name = "label", noun = "class", timed = "horizon",
  check = function(label, name) check_label_type(label, name),
  pack = function(label, threads) pack_label(label, threads),
  read = function(input, positive) {
    packed <- input$packed
    spelled <- is.object(packed$values) || is.character(packed$values)
    if (is.null(packed) || spelled && !identical(plain_values(packed$values), packed$values)) {
      first <- if (is.list(input$x)) input$x[[1]] else input$x
      packed <- pack_label(tidy_label(input$label, input$label_name, first))
    }
    values <- packed$values
    name <- input$label_name
    if (length(values) == 1) abort_one_class(values, positive, name)
    top <- if (is.null(positive)) default_positive(values, name) else
      given_positive(positive, values, name)
    input$bits <- if (top == 2) packed$bits else invert_bits(packed$bits, input$rows)
    input$classes <- `names<-`(as.character(values)[c(top, 3 - top)], c("positive", "negative"))
    input
  }
)

# Adds `outcome` (each row's group, from 1), `groups` (their names, in the order of the levels or of
# the values) and `ordered`. Two groups are also two classes, the first of them positive unless
# `by_label` asks for a label's rule.
several_groups <- function(name = "label", by_label = TRUE) {
  read <- function(input, positive) {
    input$label <- plain_values(input$label)
    values <- if (is.null(input$packed) || !by_label) sorted_values(input$label)
    spellings <- if (length(values) < 100) unique(fold_case(values))
    if (length(values) <= 2 || is_obvious_pair(spellings)) {
      input <- two_classes$read(input, positive %||% if (!by_label) values[1])
      return(c(input, list(outcome = 2L - is_positive(input), groups = unname(input$classes),
                           ordered = FALSE)))
    }
    if (!is.null(positive)) {
      abort("`positive` needs two groups, but `", input$label_name, "` has ", length(values),
            ". Remove it, or keep two groups with `subset`.")
    }
    c(input, list(outcome = match(unclass(input$label), unclass(values)),
                  groups = as.character(values), ordered = is.ordered(values)))
  }
  list(name = name, noun = "group", check = two_classes$check, pack = two_classes$pack, read = read)
}

sorted_values <- function(x) {
  if (!is.factor(x)) return(sort(unique(x), method = "radix"))
  `attributes<-`(which(tabulate(x, nlevels(x)) > 0), attributes(x)[c("levels", "class")])
}

# For a function that passes its dots to read_rows(), but has no use for some of its arguments.
refuse_arguments <- function(.names, ...) {
  given <- .names[.names %in% ...names()]
  if (length(given) > 0) {
    abort("Unknown argument ", listed(backticked(given)), ". It does not apply here: remove it.")
  }
}
