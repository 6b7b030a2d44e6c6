# Rows in groups, and a tally for each group.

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
