# rocrank test

run_test <- function(flags) {
  if (identical(flags$report, "-")) abort_usage("--report needs the name of a file.")
  tables <- lapply(flags$files, open_table, flags)
  tables[[2]]$names <- names_as_in(tables[[2]], tables[[1]])
  named <- lapply(flags[c("ignore", "text", "keep", "key", "cluster")], names_in_either, tables)
  as_text <- c(named$text, named$key, named$cluster)
  frames <- read_alike(tables, as_text, unchecked = c(as_text, named$ignore))
  report <- drift_report(
    frames[[1]], frames[[2]], ignore = named$ignore, key = named$key, keep = named$keep,
    cluster = named$cluster, min_effect = flags$min_effect, alpha = flags$alpha
  )
  report$tables$name <- ifelse(flags$files == "-", "standard input", basename(flags$files))
  if (!is.null(flags$report)) write_drift_report(report, flags$report)
  if (flags$json) show_json(drift_fields(report)) else show_lines(capture.output(print(report)))
  if (report$alarm) "drift" else "done"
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
  report[c("alarm", "drift", "p.value", "effect", "auc", "conf.int", "alpha", "min_effect",
           "method", "tables", "schema", "set_aside", "columns", "overlap")]
}
