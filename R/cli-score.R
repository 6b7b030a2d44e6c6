# rocrank score

run_score <- function(flags) {
  check_table_output(flags)
  fit <- read_model(flags$files[1])
  table <- open_table(flags$files[2], flags)
  types <- variable_types(fit$encoder)
  kept <- setNames(table$verbatim(), table$header)
  rows <- read_columns(table, names(types), names(types)[types %in% c("category", "ordered")])
  if (length(attr(rows, "empty")) > 0) kept <- take(kept, -attr(rows, "empty"))
  note_totals(kept, table)
  note_empty_columns(rows, table)
  rows <- model_columns(rows, fit$encoder, table)
  types <- c(usual_types(fit), if (!is.null(flags$reasons)) "reasons")
  added <- prediction_columns(fit, encode(fit$encoder, rows), types, threads = flags$threads,
                              most = flags$reasons %||% 1)
  added$stratum <- as.integer(added$stratum)
  names(added) <- free_names(names(added), table$names)
  write_table(kept, added, flags, table)
  if (flags$out == "-") return("done")
  if (flags$json) return(show_json(list(out = flags$out, rows = nrow(rows), added = names(added))))
  show_lines(paste0("Wrote ", counted(nrow(rows), "row"), " to ", flags$out, ", adding ",
                    listed(names(added)), "."))
}

# A failed export leaves a column empty, and every row is then scored as one that lacks it.
note_empty_columns <- function(rows, table) {
  empty <- names(Filter(is_all_missing, rows))
  if (length(empty) > 0 && nrow(rows) > 1) {
    message(table$file, " has no value in ", listed(backticked(empty)), ", which the model uses.")
  }
}

read_model <- function(path) {
  fit <- read_rds(check_input_file(path), paste("the model", quoted(path)))
  check_model(fit, path)
}

# The type that each variable had in training, or NA where the model does not say.
variable_types <- function(encoder) {
  known <- c(setNames(encoder$types, encoder$names), vapply(encoder$prototypes, column_type, ""))
  variables <- encoder$variables %||% encoder$names
  setNames(known[variables], variables)
}

# Each column is read as the type that it had in training, whatever it looks like here.
model_columns <- function(rows, encoder, table) {
  levels <- c(setNames(encoder$levels, encoder$names), lapply(encoder$prototypes, levels))
  read <- function(column, name, type) {
    if (type %in% c("category", "ordered")) return(known_categories(column, levels[[name]]))
    if (is.na(type)) {
      type <- if (all(grepl("^\\d{4}-", na.omit(unique(column))))) "date" else "number"
      return(tryCatch(column_as(column, name, table, type), rocrank_stray = function(fault) column))
    }
    column <- column_as(column, name, table, type)
    if (type %in% c("date", "time") && is_bare_number(column) && !all(is.na(column))) {
      abort("The column ", backticked(name), " of ", table$file, " has numbers such as ",
            category_text(na.omit(column)[1]), ", but had ", type_nouns[[type]], " in training. ",
            "Format a spreadsheet's cells as dates, or give a --date-format such as '%Y%m%d'.")
    }
    if (type == "date" && inherits(column, "POSIXct")) as.Date(format(column, "%F")) else column
  }
  replace(rows, TRUE, Map(read, rows, names(rows), variable_types(encoder)))
}

# A model from R may know categories with spaces round them, or an empty one, which a file loses.
# A file may have 4.0 for the category 4.
known_categories <- function(column, levels) {
  if (!is.character(column) || is.null(levels)) return(column)
  lost <- which(!column %in% levels)
  text <- replace(column[lost], is.na(column[lost]), "")
  found <- match(text, plain_spaces(levels))
  found[is.na(found)] <- match(sub("^(-?\\d+)[.,]0+$", "\\1", text[is.na(found)]), levels)
  replace(column, lost[!is.na(found)], levels[na.omit(found)])
}

# All take the same prefix, so that one run's columns stand together.
free_names <- function(names, taken) {
  while (any(names %in% tolower(taken))) names <- paste0("rocrank_", names)
  names
}
