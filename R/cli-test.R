# rocrank test

run_test <- function(flags) {
  if (identical(flags$report, "-")) abort_usage("--report needs the name of a file.")
  model <- flag_model(flags)
  tables <- lapply(flags$files, open_table, flags)
  tables[[1]]$names <- names_as_in(tables[[1]], names(model_specs(model)))
  tables[[2]]$names <- names_as_in(tables[[2]], tables[[1]]$names)
  pair <- list(names = union(tables[[1]]$names, tables[[2]]$names),
               file = paste("The pair", tables[[1]]$file, "and", tables[[2]]$file))
  named <- lapply(flags[naming_flags], columns_named, pair)
  specs <- drift_specs(named, model)
  # One file takes the types of the other, and a file that stores types leads.
  order <- if (tables[[2]]$typed && !tables[[1]]$typed) 2:1 else 1:2
  first <- read_whole(tables[[order[1]]], specs, lenient = order[1] == 2)
  frames <- list(first, read_batch(tables[[order[2]]], first, specs))[order]
  Map(note_spellings, lapply(frames, function(x) x[!names(x) %in% named$ignore]), tables)
  report <- do.call(drift_report, c(frames, drift_arguments(model, named, flags)))
  report$tables$name <- ifelse(flags$files == "-", "standard input", basename(flags$files))
  if (!is.null(flags$report)) write_drift_report(report, flags$report)
  if (flags$json) show_json(drift_fields(report)) else show_lines(capture.output(print(report)))
  if (report$alarm) "drift" else "done"
}

naming_flags <- c("ignore", "text", "keep", "cluster", "weights", "label", "score", "key")

drift_arguments <- function(model, named, flags) {
  c(named[names(named) != "text"], list(model = model),
    Filter(length, flags[c("positive", "alpha", "min_effect", "min_impact", "min_shift")]))
}

flag_model <- function(flags) {
  if (!is.null(flags$model)) return(read_model(flags$model))
  needless <- intersect(flags$given, c("min-impact", "min-shift"))
  if (length(needless) > 0 && is.null(flags$score)) {
    abort_usage("--", needless[1], " goes with --model or --score.")
  }
  NULL
}

drift_specs <- function(named, model) {
  c(read_as(c(named$text, named$key, named$cluster, named$segment), "category"),
    read_as(named$ignore, "plain"), read_as(named$score, "number"), model_specs(model))
}

# A column that does not fit stays text, for the report to name as a change of schema.
read_batch <- function(table, reference, specs) {
  read_whole(table, c(specs, if (!table$typed) read_like(reference)), lenient = TRUE)
}

# Names that differ only in letter case are one column, as they are for `score`.
names_as_in <- function(table, names) {
  names <- as.character(names)[match_names(table$names, as.character(names))]
  ifelse(is.na(names) | duplicated(names), table$names, names)
}

drift_fields <- function(report) {
  fields <- report[c("alarm", "drift", "status", "p.value", "effect", "auc", "conf.int", "alpha",
                     "min_effect", "method", "tables", "schema", "set_aside", "columns", "overlap")]
  fields$findings <- report$period$findings
  if (is.null(report$impact)) return(fields)
  impact <- report$impact
  impact$conf.int <- lapply(asplit(impact$conf.int, 1), as.vector)
  impact$calibration <- if (!is.null(impact$calibration)) as.list(impact$calibration)
  c(fields, report[c("min_impact", "min_shift")],
    list(reasons = I(report$reasons), impact = impact))
}
