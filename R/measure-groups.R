# Curves from rows, which `by` may split. A group's curve has `keys`: its own value in each column
# that names it in a stacked table.

# As curves_of(), from anything that may stand for scores. `.extra` has `by` and `cluster`. A group
# that lacks a class is left out, unless `.lacking` says what else becomes of it.
read_curves <- function(score, label, ..., .extra, .lacking = NULL) {
  if (!missing(score) && is_tallied(score)) {
    for (name in names(.extra)) check_no_rows(.extra[[name]]$value(), name)
    tallies <- tallies_of(score, label, ...)
    return(as_curves(tallies, if (!attr(tallies, "single")) Map(keys_of, score, names(tallies))))
  }
  input <- curve_input(score, label, ..., .extra = .extra)
  if (is.null(input$extra[["by"]])) return(as_curves(input_tallies(input)))
  groups <- group_tallies(input)
  lacking <- vapply(groups$tallies, lacks_class, NA)
  kept <- which(!lacking | !is.null(.lacking))
  if (length(kept) == 0) abort("No group of `by` has both classes. Use larger groups.")
  if (any(lacking)) {
    warn("A class is absent from ", listed(groups$places[lacking]), ". ",
         .lacking %||% "That is left out.")
  }
  keys <- lapply(kept, take, x = labelled_keys(groups$keys))
  names <- make.unique(vapply(keys, key_label, ""))
  as_curves(structure(groups$tallies[kept], names = names, single = FALSE), keys)
}

# Each of several horizons gives a curve, as each of several scores does.
curve_input <- function(score, label, ..., .extra) {
  input <- score_input(score, label, ..., .extra = .extra, .paired = FALSE, .horizons = TRUE)
  if (length(input[["horizon"]]) > 1 && !is.null(input$extra[["by"]])) {
    abort("`by` takes one `horizon`. Call once for each.")
  }
  input
}

as_curves <- function(tallies, keys = NULL) {
  curves <- Map(function(tally, name, keys) list(tally = tally, name = name, keys = keys),
                tallies, names(tallies), keys %||% list(NULL))
  structure(curves, single = attr(tallies, "single"))
}

lacks_class <- function(tally) min(sum(tally$positives), sum(tally$negatives)) == 0

# Several columns of `by` are also joined in `group`, by which a plot tells the curves apart.
labelled_keys <- function(keys) {
  score <- if (length(keys) > 1 && names(keys)[1] == "score") keys[1]
  columns <- keys[seq_along(keys) > length(score)]
  if (identical(names(columns), "group")) return(keys)
  c(score, list(group = do.call(paste, c(unname(columns), sep = ", "))), columns)
}

key_label <- function(keys, columns = c("score", "group")) {
  do.call(paste, c(unname(unclass(keys)[intersect(columns, names(keys))]), sep = ", "))
}

# A curve that has been renamed goes by its new name.
keys_of <- function(curve, name) {
  keys <- if (is.list(curve)) curve[["keys"]]
  if (is.list(keys) && all(lengths(keys) == 1) && identical(key_label(keys), name)) keys
}

with_keys <- function(result, curve) {
  result$keys <- curve[["keys"]]
  result
}

# The columns that name several curves, with a value a curve.
curve_keys <- function(curves) {
  keys <- lapply(unname(curves), `[[`, "keys")
  if (length(keys[[1]]) == 0 || length(unique(lapply(keys, names))) > 1) {
    return(list(score = names(curves)))
  }
  lapply(setNames(seq_along(keys[[1]]), names(keys[[1]])), function(j) {
    stack_values(lapply(keys, `[[`, j))
  })
}

# The rows that each score lacked. They belong to no group in particular.
dropped_from <- function(curves) {
  if (attr(curves, "single")) return(curves[[1]]$tally$dropped)
  dropped <- vapply(curves, function(curve) curve$tally$dropped, 0, USE.NAMES = FALSE)
  scores <- curve_keys(curves)[["score"]]
  if (is.null(scores)) dropped[1] else setNames(dropped, scores)[!duplicated(scores)]
}

tallies_in <- function(curves) {
  `attr<-`(lapply(curves, .subset2, "tally"), "single", attr(curves, "single"))
}

# One input for each group.
split_input <- function(input, code) {
  parts <- lapply(unname(split(seq_len(input$rows), code)), keep_rows, input = input,
                  positive = is_positive(input))
  censored <- input$censoring$censored_by_group
  if (is.null(censored)) return(parts)
  group <- input$censoring$groups[input$censoring$place]
  lapply(parts, function(part) {
    part$censoring$censored_rows <- sum(censored[unique(group[part$extra$subject])])
    part
  })
}

check_no_rows <- function(argument, name, remedy = "Give the scores and labels.") {
  fault <- paste0("A tally or curve has no rows for `", name, "`")
  if (!is.null(with_context(argument, fault))) abort(fault, ". ", remedy)
}

# The input of column j alone, without any rows that lack its score.
complete_score <- function(input, j) {
  column <- one_score(input, j)
  if (any(is_missing_score(column$x))) complete_column(input, j) else column
}

# A tally for each score in each group, which may lack a class, with the `keys` that name them in a
# table, and the `places` that do in a message.
group_tallies <- function(input) {
  groups <- group_codes(input$extra$by, "by", TRUE)
  count <- length(groups$values)
  input$extra$by <- factor(groups$code, seq_len(count))
  names <- score_names(input)
  columns <- lapply(seq_along(names), function(j) {
    column <- complete_score(input, j)
    lapply(split_input(column, column$extra$by), tally_rows)
  })
  scores <- rep(names, each = count)
  places <- paste("the group", quoted(as.character(groups$values)))
  list(tallies = unlist(columns, recursive = FALSE),
       keys = c(if (!input$single) list(score = scores), lapply(groups$keys, rep, length(names))),
       places = if (input$single) places else paste(places, "of", backticked(scores)))
}
