# Rows in groups: the codes of `by`, `cluster` and `block`, and a tally for each group.

# The `code` of each row among the distinct `values`, and the `keys` that name those in a table.
# Unless they are `sorted`, codes are numbered as they first appear.
group_codes <- function(values, name, sorted = FALSE) {
  if (is.list(values)) return(crossed_codes(values, name, sorted))
  if (is.raw(values) || is.complex(values)) {
    abort("`", name, "` must be a factor, text, numbers or dates, not ", describe(values), ".")
  }
  if (!is.null(dim(values))) dim(values) <- NULL
  wide <- inherits(values, "integer64")
  if (wide) need_package("bit64", paste0("An integer64 `", name, "`"))
  distinct <- if (sorted) sort(unique(values)) else unique(values)
  plain <- if (wide) as.character else function(x) as.vector(unclass(x))
  code <- match(plain(values), plain(distinct))
  if (wide) distinct <- plain(distinct)
  list(code = code, values = distinct, keys = list(group = distinct))
}

# The combinations of several columns that occur.
crossed_codes <- function(columns, name, sorted) {
  each <- lapply(columns, group_codes, name, sorted)
  if (length(each) == 1) return(each[[1]])
  code <- Reduce(function(code, column) {
    group_codes((code - 1) * length(column$values) + column$code, name, sorted)$code
  }, each, 1)
  first <- match(seq_len(max(code)), code)
  keys <- lapply(each, function(column) column$values[column$code[first]])
  list(code = code, values = do.call(paste, c(unname(keys), sep = ", ")), keys = keys)
}

# One input for each group.
split_input <- function(input, code) {
  lapply(unname(split(seq_len(input$rows), code)), keep_rows, input = input,
         positive = is_positive(input))
}

check_no_by <- function(by) {
  if (!is.null(with_context(by, "A tally or curve has no rows for `by`"))) {
    abort("A tally or curve has no rows for `by`. Give a named list with a tally for each group.")
  }
}

# A tally for each score in each group, which may lack a class; the `keys` that name them in a
# table, and the `places` that do in a message; and each score's `dropped` rows.
group_tallies <- function(input) {
  groups <- group_codes(input$extra$by, "by", TRUE)
  count <- length(groups$values)
  input$extra$by <- factor(groups$code, seq_len(count))
  names <- score_names(input)
  columns <- lapply(seq_along(names), function(j) {
    column <- replace(input, "x", list(score_column(input, j)))
    if (any(is_missing_score(column$x))) column <- complete_column(input, j)
    list(tallies = lapply(split_input(column, column$extra$by), tally_rows),
         dropped = column$dropped)
  })
  scores <- rep(names, each = count)
  places <- paste("the group", quoted(as.character(groups$values)))
  list(tallies = unlist(lapply(columns, `[[`, "tallies"), recursive = FALSE),
       keys = c(if (!input$single) list(score = scores), lapply(groups$keys, rep, length(names))),
       places = if (input$single) places else paste(places, "of", backticked(scores)),
       dropped = setNames(vapply(columns, `[[`, 0, "dropped"), if (!input$single) names))
}
