# rocrank monitor

run_monitor <- function(flags) {
  check_monitor_flags(flags)
  table <- if (length(flags$files) > 1) open_table(flags$files[2], flags)
  run <- if (flags$start) start_monitor else if (is.null(flags$accept)) update_monitor else
    accept_period
  with_lock(flags$files[1], run(table, flags))
}

check_monitor_flags <- function(flags) {
  if (flags$files[1] == "-" || identical(flags$report, "-")) {
    abort_usage("The state and --report each need the name of a file.")
  }
  jobs <- intersect(flags$given, c("start", "accept", "period", if (!flags$start) "by"))
  if (length(jobs) > 1) abort_usage("Give only one of --", jobs[1], " and --", jobs[2], ".")
  if (length(flags$files) == 1 && is.null(flags$accept)) {
    abort_usage("monitor needs a FILE after the STATE, unless --accept is given.")
  }
  if (!is.null(flags$unit) && is.null(flags$by)) abort_usage("--unit goes with --by.")
  starting <- setdiff(c("segment", drift_flags), if (!is.null(flags$accept)) "model")
  late <- intersect(flags$given, starting)
  if (!flags$start && length(late) > 0) {
    abort_usage("--", late[1], " goes with --start: the state keeps its settings.")
  }
  paths <- file.path(normalizePath(dirname(c(flags$files[1], flags$report)), mustWork = FALSE),
                     basename(c(flags$files[1], flags$report)))
  if (anyDuplicated(paths)) abort_usage("--report names the state. Write it to another file.")
}

# A unit of the calendar need not be a column.
flag_by <- function(flags, table) {
  is_unit <- any(flags$by %in% calendar_units) && is.na(match_names(flags$by, table$names))
  if (is_unit) flags$by else columns_named(flags$by, table)
}

start_monitor <- function(table, flags) {
  state <- flags$files[1]
  if (file.exists(state)) {
    abort(quoted(state), " exists already. To start again, remove it; to add to it, give --period.")
  }
  model <- flag_model(flags)
  table$names <- names_as_in(table, names(model_specs(model)))
  named <- lapply(flags[c(naming_flags, "segment")], columns_named, table)
  by <- flag_by(flags, table)
  frame <- read_whole(table, c(read_as(by, "period"), drift_specs(named, model)))
  monitor <- do.call(drift_monitor, c(list(frame, by = by, unit = flags$unit),
                                      drift_arguments(model, named, flags)))
  monitor$as_text <- c(named$text, named$cluster)
  store_monitor(monitor, flags)
  show_monitor(monitor, flags, list(state = state, rows = monitor$reference$rows))
}

accept_period <- function(table, flags) {
  monitor <- read_state(flags)
  model <- flag_model(flags)
  reference <- if (!is.null(table)) read_for(monitor, table, NULL, model)
  monitor <- drift_accept(monitor, flags$accept, reference = reference, model = model,
                          threads = flags$threads)
  store_monitor(monitor, flags)
  show_monitor(monitor, flags, list(state = flags$files[1], accepted = flags$accept))
}

update_monitor <- function(table, flags) {
  monitor <- read_state(flags)
  by <- flag_by(flags, table)
  reader <- table_reader(read_for(monitor, table, by), "batch")
  added <- add_batch(monitor, reader, flags$period, by, flags$unit, isTRUE(flags$replace),
                     flags$threads)
  monitor <- added$monitor
  store_monitor(monitor, flags)
  reports <- monitor$reports[added$names]
  alarmed <- added$names[vapply(reports, `[[`, NA, "alarm")]
  if (flags$json || length(reports) > 1) {
    rows <- period_table(monitor)
    show_monitor(monitor, flags, c(
      list(alarm = length(alarmed) > 0, alarmed = I(alarmed)),
      rows[rows$period == tail(added$names, 1), ],
      list(report = drift_fields(reports[[length(reports)]]), periods = rows)
    ))
  } else {
    show_lines(c(capture.output(print(reports[[1]])), "", encodeString(format_open(monitor))))
  }
  if (length(alarmed) > 0) "drift" else "done"
}

read_state <- function(flags) {
  state <- flags$files[1]
  if (!file.exists(state)) abort("There is no state ", quoted(state), ". Make it with --start.")
  monitor <- read_rds(check_input_file(state), paste("the state", quoted(state)))
  if (!is_plain_data(monitor)) {
    abort("The state ", quoted(state), " holds code, as a function or a glm does, and the shell ",
          "runs none. Update it in R, or start again with one of our models or with --score.")
  }
  check_monitor(monitor, state)
}

# The file's rows, read as the monitor's reference was.
read_for <- function(monitor, table, by, model = NULL) {
  settings <- monitor$settings
  reference <- monitor$reference$table
  table$names <- names_as_in(table, c(names(reference), settings$ignore, names(monitor$aside)))
  named <- c(settings[c("key", "segment")], list(
    text = monitor[["as_text"]], ignore = c(settings$ignore, names(monitor$aside))
  ))
  model <- model %||% if (is_our_model(monitor$baseline$model)) monitor$baseline$model
  # The dates that a unit cuts may have been set aside.
  if (any(by %in% setdiff(calendar_units, table$names))) named$ignore <- NULL
  read_batch(table, reference, c(read_as(c(by, settings$by), "period"), drift_specs(named, model)))
}

# The page goes first, so that a run that fails has changed nothing in the state.
store_monitor <- function(monitor, flags) {
  if (!is.null(flags$report)) write_drift_report(monitor, flags$report)
  write_whole(flags$files[1], function(draft) saveRDS(monitor, draft))
}

show_monitor <- function(monitor, flags, fields) {
  if (!flags$json) return(show_lines(capture.output(print(monitor))))
  show_json(c(fields, list(open = open_incidents(monitor))))
}
