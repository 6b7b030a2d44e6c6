# rocrank test

run_test <- function(flags) {
  if (identical(flags$report, "-")) abort_usage("--report needs the name of a file.")
  model <- flag_model(flags)
  tables <- lapply(flags$files, open_table, flags)
  tables[[1]]$names <- names_as_in(tables[[1]], list(names = model_variables(model)))
  tables[[2]]$names <- names_as_in(tables[[2]], tables[[1]])
  named <- lapply(flags[c(naming_flags, "key")], names_in_either, tables)
  as_text <- c(named$text, named$key, named$cluster, text_variables(model, tables[[1]]))
  frames <- read_alike(tables, as_text, unchecked = c(as_text, named$ignore))
  frames <- lapply(frames, as_model_knows, model)
  Map(note_spellings, lapply(frames, function(x) x[!names(x) %in% named$ignore]), tables)
  report <- do.call(drift_report, c(frames, drift_arguments(model, named, flags)))
  report$tables$name <- ifelse(flags$files == "-", "standard input", basename(flags$files))
  if (!is.null(flags$report)) write_drift_report(report, flags$report)
  if (flags$json) show_json(drift_fields(report)) else show_lines(capture.output(print(report)))
  if (report$alarm) "drift" else "done"
}

naming_flags <- c("ignore", "text", "keep", "cluster", "weights", "label")

drift_arguments <- function(model, named, flags) {
  c(named[names(named) != "text"], list(model = model),
    flags[c("positive", "alpha", "min_effect", "min_impact", "min_shift")])
}

flag_model <- function(flags) {
  if (!is.null(flags$model)) return(read_model(flags$model))
  needless <- intersect(flags$given, c("min-impact", "min-shift"))
  if (length(needless) > 0) abort_usage("--", needless[1], " goes with --model.")
  NULL
}

model_variables <- function(model) {
  if (is.null(model)) character() else names(variable_types(model$encoder))
}

text_variables <- function(model, table) {
  types <- if (!is.null(model)) variable_types(model$encoder)
  intersect(names(types)[types %in% c("category", "ordered")], table$names)
}

# Categories are spelt as for `score`.
as_model_knows <- function(frame, model) {
  if (!is_our_model(model)) return(frame)
  levels <- Filter(length, setNames(model$encoder$levels, model$encoder$names))
  names <- intersect(names(levels), names(frame))
  replace(frame, names, Map(known_categories, frame[names], levels[names]))
}

# Names that differ only in letter case are one column, as they are for `score`.
names_as_in <- function(table, reference) {
  names <- reference$names[match_names(table$names, reference$names)]
  ifelse(is.na(names) | duplicated(names), table$names, names)
}

names_in_either <- function(text, tables) {
  files <- paste(tables[[1]]$file, "and", tables[[2]]$file)
  columns_named(text, list(names = union(tables[[1]]$names, tables[[2]]$names),
                           file = paste("The pair", files)))
}

drift_fields <- function(report) {
  fields <- report[c("alarm", "drift", "status", "p.value", "effect", "auc", "conf.int", "alpha",
                     "min_effect", "method", "tables", "schema", "set_aside", "columns", "overlap")]
  if (is.null(report$impact)) return(fields)
  impact <- report$impact
  impact$conf.int <- lapply(asplit(impact$conf.int, 1), as.vector)
  impact$calibration <- if (!is.null(impact$calibration)) as.list(impact$calibration)
  c(fields, report[c("min_impact", "min_shift")],
    list(reasons = I(report$reasons), impact = impact))
}
