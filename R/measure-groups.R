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
  input <- score_input(score, label, ..., .extra = .extra, .paired = FALSE, .horizons = TRUE)
  if (is.null(input$extra[["by"]])) return(as_curves(input_tallies(input)))
  if (length(input[["horizon"]]) > 1) abort("`by` takes one `horizon`. Call once for each.")
  groups <- group_codes(input$extra$by, "by", TRUE)
  input$extra$by <- factor(groups$code, seq_along(groups$values))
  tallies <- do.call(c, lapply(seq_len(score_count(input)), function(j) {
    column <- complete_score(input, j)
    lapply(split_input(column, column$extra$by), tally_rows)
  }))
  # Several columns of `by` are also joined in `group`, by which a plot tells the curves apart.
  keys <- c(list(group = groups$values), if (length(groups$keys) > 1) groups$keys)
  keys <- c(if (!input$single) list(score = rep(score_names(input), each = length(groups$values))),
            lapply(keys, rep, score_count(input)))
  lacking <- vapply(tallies, lacks_class, NA)
  kept <- which(!lacking | !is.null(.lacking))
  if (length(kept) == 0) abort("No group of `by` has both classes. Use larger groups.")
  if (any(lacking)) {
    warn("A class is absent from ", listed(paste("the group", quoted(key_label(keys)[lacking]))),
         ". ", .lacking %||% "Such a group is left out.")
  }
  as_curves(structure(tallies[kept], names = make.unique(key_label(keys)[kept]), single = FALSE),
            lapply(kept, take, x = keys))
}

as_curves <- function(tallies, keys = NULL) {
  curves <- Map(function(tally, name, keys) list(tally = tally, name = name, keys = keys),
                tallies, names(tallies), keys %||% list(NULL))
  structure(curves, single = attr(tallies, "single"))
}

lacks_class <- function(tally) min(sum(tally$positives), sum(tally$negatives)) == 0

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

check_no_rows <- function(argument, name, remedy = "Give the scores and labels.",
                          fault = paste0("A tally or curve has no rows for `", name, "`")) {
  if (!is.null(with_context(argument, fault))) abort(fault, ". ", remedy)
}

# The input of column j alone, without any rows that lack its score.
complete_score <- function(input, j) {
  column <- one_score(input, j)
  if (any(is_missing_score(column$x))) complete_column(input, j) else column
}
