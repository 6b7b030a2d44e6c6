# rocrank monitor

starting_flags <- c("model", "label", "positive", "ignore", "text", "keep", "cluster", "weights",
                    "alpha", "min-effect", "min-impact", "min-shift")

run_monitor <- function(flags) {
  check_monitor_flags(flags)
  output_target(flags$files[1])
  table <- open_table(flags$files[2], flags)
  if (flags$start) start_monitor(table, flags) else update_monitor(table, flags)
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
  refuse <- function() {
    abort(quoted(state), " exists already. To start again, remove it; to add to it, give --period.")
  }
  if (file.exists(state)) refuse()
  model <- flag_model(flags)
  table$names <- names_as_in(table, list(names = model_variables(model)))
  named <- lapply(flags[naming_flags], columns_named, table)
  as_text <- c(named$text, named$cluster, text_variables(model, table))
  frame <- parsed_columns(read_whole(table, as_text), table, except = c(as_text, named$ignore))
  monitor <- do.call(drift_monitor, c(list(as_model_knows(frame, model)),
                                      drift_arguments(model, named, flags)))
  monitor$as_text <- as_text
  if (!store_monitor(monitor, flags, NA_character_)) refuse()
  if (flags$json) return(show_json(list(state = state, rows = monitor$reference$rows)))
  show_lines(capture.output(print(monitor)))
}

# A run works on the state as it found it. If another run has changed it since, the work is redone.
update_monitor <- function(table, flags) {
  state <- flags$files[1]
  if (!file.exists(state)) abort("There is no state ", quoted(state), ". Make it with --start.")
  repeat {
    found <- state_checksum(state)
    monitor <- check_monitor(read_rds(check_input_file(state), paste("the state", quoted(state))),
                             state)
    periods <- file_periods(table, monitor, flags)
    monitor <- add_periods(monitor, periods, flags$threads)
    if (store_monitor(monitor, flags, found)) break
  }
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
  table$names <- names_as_in(table, list(names = union(names(reference), ignore)))
  as_text <- intersect(monitor[["as_text"]], table$names)
  frame <- read_like(table, reference, as_text, unchecked = c(as_text, ignore))
  frame <- as_model_knows(frame, monitor$baseline$model)
  by <- if (!is.null(flags$by)) table$names[match_names(flags$by, table$names)]
  if (isTRUE(by %in% names(frame))) {
    frame[by] <- parsed_columns(frame[by], table)
    # As numbers, 2024.1 and 2024.10 would be one period.
    if (is_plain_double(frame[[by]])) frame <- with_codes(frame, by, table, as_text)
  }
  batch_periods(table_reader(frame, "batch"), flags$period, if (anyNA(by)) flags$by else by,
                flags$unit)
}

state_checksum <- function(state) unname(tools::md5sum(state))

# Whether the state was still as `found`, and so has been replaced. The page goes first, so that a
# run that fails has changed nothing in the state.
store_monitor <- function(monitor, flags, found) {
  state <- flags$files[1]
  lock <- take_lock(state)
  on.exit(unlink(lock, recursive = TRUE))
  if (!identical(state_checksum(state), found)) return(FALSE)
  if (!is.null(flags$report)) write_drift_report(monitor, flags$report)
  # A slow page may have outlasted the lock.
  if (!identical(state_checksum(state), found)) return(FALSE)
  write_whole(state, function(draft) saveRDS(monitor, draft))
  TRUE
}

# Only one process can make a folder. A lock is held only while files are written, so one that is
# older than this was left by a run that was killed.
lock_seconds <- 60

take_lock <- function(state) {
  lock <- paste0(output_target(state), ".lock")
  start <- Sys.time()
  age <- function(time) abs(as.double(Sys.time() - time, units = "secs"))
  while (!dir.create(lock, showWarnings = FALSE)) {
    made <- file.mtime(lock)
    if (dir.exists(lock) && isTRUE(age(made) > lock_seconds)) suppressWarnings(file.remove(lock))
    if (age(start) > if (is.na(made)) 2 else 2 * lock_seconds) {
      abort("Cannot make the lock ", quoted(lock), ". Check for other runs, and the disk's space.")
    }
    Sys.sleep(0.05)
  }
  lock
}
