# rocrank monitor

starting_flags <- c("model", "label", "positive", "ignore", "text", "keep", "cluster", "weights",
                    "alpha", "min-effect", "min-impact", "min-shift")

run_monitor <- function(flags) {
  check_monitor_flags(flags)
  run <- if (flags$start) start_monitor else update_monitor
  table <- open_table(flags$files[2], flags)
  with_lock(flags$files[1], run(table, flags))
}

check_monitor_flags <- function(flags) {
  if (flags$files[1] == "-" || identical(flags$report, "-")) {
    abort_usage("The state and --report each need the name of a file.")
  }
  if (length(intersect(flags$given, c("start", "period", "by"))) != 1) {
    abort_usage("monitor needs one of --start, --period NAME and --by COL.")
  }
  if (!is.null(flags$unit) && is.null(flags$by)) abort_usage("--unit goes with --by.")
  late <- intersect(flags$given, starting_flags)
  if (!flags$start && length(late) > 0) {
    abort_usage("--", late[1], " goes with --start: the state keeps its settings.")
  }
  paths <- file.path(normalizePath(dirname(c(flags$files[1], flags$report)), mustWork = FALSE),
                     basename(c(flags$files[1], flags$report)))
  if (anyDuplicated(paths)) abort_usage("--report names the state. Write it to another file.")
}

start_monitor <- function(table, flags) {
  state <- flags$files[1]
  if (file.exists(state)) {
    abort(quoted(state), " exists already. To start again, remove it; to add to it, give --period.")
  }
  model <- flag_model(flags)
  table$names <- names_as_in(table, names(model_specs(model)))
  named <- lapply(flags[naming_flags], columns_named, table)
  frame <- read_whole(table, drift_specs(named, model))
  monitor <- do.call(drift_monitor, c(list(frame), drift_arguments(model, named, flags)))
  monitor$as_text <- c(named$text, named$cluster)
  store_monitor(monitor, flags)
  if (flags$json) return(show_json(list(state = state, rows = monitor$reference$rows)))
  show_lines(capture.output(print(monitor)))
}

update_monitor <- function(table, flags) {
  state <- flags$files[1]
  if (!file.exists(state)) abort("There is no state ", quoted(state), ". Make it with --start.")
  monitor <- check_monitor(read_rds(check_input_file(state), paste("the state", quoted(state))),
                           state)
  periods <- file_periods(table, monitor, flags)
  monitor <- add_periods(monitor, periods, flags$threads)
  store_monitor(monitor, flags)
  reports <- monitor$reports[periods$names]
  alarmed <- periods$names[vapply(reports, `[[`, NA, "alarm")]
  alarm <- length(alarmed) > 0
  rows <- period_table(monitor)
  if (flags$json) {
    show_json(c(list(alarm = alarm, alarmed = I(alarmed)),
                rows[rows$period == tail(periods$names, 1), ],
                list(report = drift_fields(reports[[length(reports)]]), periods = rows)))
  } else if (length(reports) == 1) {
    show_lines(c(capture.output(print(reports[[1]])), "", period_closing(monitor, periods$names)))
  } else {
    show_lines(capture.output(print(monitor)))
  }
  if (alarm) "drift" else "done"
}

period_closing <- function(monitor, name) {
  report <- monitor$reports[[name]]
  encodeString(c(paste0(format_period_rules(report), format_began(report, name)),
                 format_advice(monitor, name)))
}

file_periods <- function(table, monitor, flags) {
  reference <- monitor$reference$table
  ignore <- monitor$settings$ignore
  table$names <- names_as_in(table, union(names(reference), ignore))
  by <- columns_named(flags$by, table)
  specs <- drift_specs(list(text = monitor[["as_text"]], ignore = ignore), monitor$baseline$model)
  frame <- read_batch(table, reference, c(read_as(by, "period"), specs))
  batch_periods(table_reader(frame, "batch"), flags$period, by, flags$unit)
}

# The page goes first, so that a run that fails has changed nothing in the state.
store_monitor <- function(monitor, flags) {
  if (!is.null(flags$report)) write_drift_report(monitor, flags$report)
  write_whole(flags$files[1], function(draft) saveRDS(monitor, draft))
}
