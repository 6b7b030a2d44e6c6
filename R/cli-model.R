# rocrank fit, and rocrank score

run_fit <- function(flags) {
  if (flags$out == "-") abort_usage("A model cannot go to standard output. Give --out a file.")
  table <- open_table(flags$files, flags)
  named <- lapply(flags[c("ignore", "text", "keep")], columns_named, table)
  for (role in names(Filter(length, flags[c("label", "weights", "counts")]))) {
    flags[[role]] <- table$names[find_columns(table, flags[[role]])]
  }
  rows <- read_whole(table, named$text)
  roles <- unique(c(flags$label, flags$weights, flags$counts))
  predictors <- setdiff(names(rows), c(roles, named$ignore))
  check_text_columns(rows[predictors], table, except = named$text)
  predictors <- without_identifiers(rows, predictors, named$keep)
  fit <- call_on_rows(check_learner(flags$ranker), rows[c(predictors, roles)], ".", flags, table)
  write_whole(flags$out, function(draft) saveRDS(fit, draft))
  if (!flags$json) return(show_lines(capture.output(print(fit))))
  show_json(list(
    model = flags$out, ranker = fit$learner, auc = fit$auc, held_out = fit$held_out,
    positive = fit$classes[["positive"]], positives = fit$rows[["positive"]],
    negatives = fit$rows[["negative"]], dropped = fit$rows[["dropped"]], predictors = I(predictors)
  ))
}

# The file's own names for the columns in a flag.
columns_named <- function(text, table) {
  if (!is.null(text)) table$names[find_columns(table, split_names(text, table$names))]
}

# A row number predicts the label of a file that is sorted by it, and nothing in any other file.
without_identifiers <- function(rows, predictors, keep) {
  suspects <- lapply(as.list(rows)[setdiff(predictors, keep)], list)
  reasons <- unlist(Map(identifier_reason, suspects, names(suspects)))
  aside <- names(reasons)[!is.na(reasons)]
  if (length(aside) > 0) {
    message("Left out ", listed(paste0(backticked(aside), " (", reasons[aside], ")"), Inf),
            ". To use such a column, name it in --keep.")
  }
  if (length(aside) == length(predictors)) abort("No column is left to learn from.")
  setdiff(predictors, aside)
}

run_score <- function(flags) {
  check_table_output(flags)
  fit <- read_model(flags$files[1])
  table <- open_table(flags$files[2], flags)
  rows <- model_columns(fit$encoder, table)
  scores <- model_scores(fit, rows, flags$threads)
  added <- lapply(c(score = "score", prob = "prob", stratum = "stratum"), from_scores, fit = fit,
                  scores = scores)
  added$stratum <- as.integer(added$stratum)
  names(added) <- free_names(names(added), table$names)
  kept <- table$verbatim()
  if (length(attr(rows, "empty")) > 0) kept <- take(kept, -attr(rows, "empty"))
  write_table(c(setNames(kept, table$header), added), flags, table)
  if (flags$out == "-") return("done")
  if (flags$json) return(show_json(list(out = flags$out, rows = nrow(rows), added = names(added))))
  show_lines(paste0("Wrote ", counted(nrow(rows), "row"), " to ", flags$out, ", adding ",
                    listed(names(added)), "."))
}

read_model <- function(path) {
  fit <- read_rds(check_input_file(path), paste("the model", quoted(path)))
  check_model(fit, path)
}

# Each column is read as the type that it had in training, whatever it looks like here.
model_columns <- function(encoder, table) {
  of_type <- function(types) encoder$names[encoder$types %in% types]
  rows <- read_columns(table, encoder$variables %||% encoder$names,
                       of_type(c("category", "ordered")))
  for (name in intersect(of_type("number"), names(rows))) {
    rows[[name]] <- as_numbers(rows[[name]], name, table)
  }
  undated <- intersect(of_type(c("date", "time")), names(Filter(is.character, rows)))
  if (length(undated) > 0) {
    abort("The column ", backticked(undated[1]), " of ", table$file, " is text, but had dates or ",
          "times in training. Write each as 2024-01-31 or 2024-01-31 09:30:00.")
  }
  for (name in intersect(of_type(c("category", "ordered")), names(rows))) {
    levels <- encoder$levels[[match(name, encoder$names)]]
    rows[[name]] <- known_categories(rows[[name]], levels, name)
  }
  rows
}

# A model from R may know categories with spaces round them, or an empty one, which a file loses.
known_categories <- function(column, levels, name) {
  column <- as.character(column)
  lost <- which(!column %in% levels)
  found <- match(replace(column[lost], is.na(column[lost]), ""), trim_spaces(levels))
  unseen <- na.omit(column[lost[is.na(found)]])
  if (length(unseen) > 0) {
    message(backticked(name), " has ", counted(length(unseen), "row"), " with a category that the ",
            "model has not seen, such as ", quoted(unseen[1]), ".")
  }
  replace(column, lost[!is.na(found)], levels[na.omit(found)])
}

# All take the same prefix, so that one run's columns stand together.
free_names <- function(names, taken) {
  while (any(names %in% tolower(taken))) names <- paste0("rocrank_", names)
  names
}
