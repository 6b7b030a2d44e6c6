# From arguments to checked flags. Every fault here is one of usage, found before a file is read.

parse_flags <- function(name, args) {
  command <- cli_commands[[name]]
  known <- paste0("--", c(command$needs, command$takes, common_flags))
  see_help <- paste0(" See rocrank ", name, " --help.")
  # A value follows its flag, or is joined to it by an equals sign. It may start with one dash.
  opens <- args %in% paste0("--", Filter(Negate(is_switch), names(cli_flags)))
  is_value <- c(FALSE, opens)[seq_along(args)] & !startsWith(args, "--")
  at <- which(grepl("^-.", args) & !is_value)
  given <- sub("=.*", "", args[at])
  values <- ifelse(given != args[at], sub("^[^=]*=", "", args[at]),
                   ifelse(is_value[at + 1], args[at + 1], NA))
  files <- args[setdiff(which(!is_value), at)]
  if (!all(given %in% known)) {
    abort_usage("There is no flag ", setdiff(given, known)[1], " here.", see_help)
  }
  if (anyDuplicated(given)) {
    abort_usage(given[duplicated(given)][1], " is given twice. Give it once, with commas between ",
                "several values.")
  }
  flags <- flag_values(setNames(values, substring(given, 3)))
  absent <- setdiff(command$needs, flags$given)
  if (length(absent) > 0) abort_usage(name, " needs ", listed(flag_usage(absent)), ".", see_help)
  if (!length(files) %in% c(length(command$files), sum(command$files != "[FILE]"))) {
    abort_usage(name, " takes ", counted(length(command$files), "file"), ", but got ",
                length(files), ". Usage: ", command_usage(name))
  }
  flags$files <- files
  if (!is.null(flags$time) && identical(flags$time, flags$label)) {
    abort_usage("--label says how follow-up ended, and --time when. Name two different columns.")
  }
  if (is.null(flags$time) != is.null(flags$horizon)) {
    abort_usage("--time and --horizon go together. Give both, or neither.")
  }
  if (!is.null(flags$censored) && is.null(flags$time)) abort_usage("--censored goes with --time.")
  check_paths(flags)
  flags
}

is_switch <- function(name) cli_flags[[name]][1] == ""

# Any other flag has the default of the function that it is given to.
flag_defaults <- list(seed = 1L, na = "NA", ranker = "boost")

# Every flag has an element, if only NULL, so that `$` never matches a longer name.
flag_values <- function(given) {
  flags <- lapply(names(cli_flags), function(name) {
    if (!name %in% names(given)) return(if (is_switch(name)) FALSE else flag_defaults[[name]])
    tryCatch(flag_value(name, given[[name]]),
             rocrank_error = function(problem) abort_usage(conditionMessage(problem)))
  })
  names(flags) <- chartr("-", "_", names(cli_flags))
  c(replace(flags, "threads", check_threads(flags$threads)), list(given = names(given)))
}

# A tab may be spelt out.
separators <- "^((?!\")[\t [:punct:]]|tab|\\\\t)$"

flag_value <- function(name, text) {
  flag <- paste0("--", name)
  if (is_switch(name)) return(is.na(text) || abort(flag, " takes no value."))
  if (is.na(text) || (text == "" && name != "na")) abort(flag, " needs a value.")
  number <- if (is_number_text(text, ".")) as.double(text) else text
  switch(name,
    seed = check_whole(number, flag, -.Machine$integer.max),
    threads = , leaves = , rounds = check_whole(number, flag),
    reasons = check_whole(number, flag, 1, 100),
    "last-year" = as.integer(check_whole(number, flag, 1000, 9999)),
    tz = if (text %in% OlsonNames()) text else abort("--tz must name a zone, such as Europe/Rome."),
    skip = check_whole(number, flag, 0, 1e9),
    alpha = check_number(number, flag, 0, 1, open = TRUE),
    "min-effect" = check_number(number, flag, 0, 0.5),
    "min-impact" = , "min-shift" = check_number(number, flag, 0, 1),
    unit = check_choice(text, calendar_units, flag),
    direction = check_choice(text, c("higher", "lower"), flag),
    ranker = check_choice(text, learner_names(), flag),
    monotone = monotone_signs(text),
    special = column_values(text, flag, "income=-1,-2,age=999"),
    horizon = check_number(number, flag, 0),
    "date-format" = if (grepl("%[YyFD]", text)) text else
      abort("--date-format must have a year, as in '%d/%m/%Y', not ", quoted(text), "."),
    dec = check_choice(text, c(".", ","), flag),
    sep = if (grepl(separators, text, perl = TRUE)) sub("..+", "\t", text) else
      abort("--sep must be one punctuation mark, a space or the word tab, not ", quoted(text), "."),
    na = split_names(text),
    text
  )
}

# COL=VALUE[,VALUE][,COL=VALUE] as a named list of text.
column_values <- function(text, flag, example) {
  parts <- split_names(text)
  starts <- grepl("^.+=.+$", parts)
  if (!starts[1]) abort(flag, " must be as in ", example, ", not ", quoted(text), ".")
  names <- trimws(sub("=[^=]*$", "", parts[starts]))[cumsum(starts)]
  split(trimws(sub(".*=", "", parts)), factor(names, unique(names)))
}

monotone_signs <- function(text) {
  if (text == "auto") return(text)
  signs <- column_values(text, "--monotone", "income=-1,age=1")
  if (any(lengths(signs) != 1) || !all(signs %in% c("1", "+1", "-1"))) {
    abort("--monotone takes 1 or -1 per column, as in income=-1,age=1, not ", quoted(text), ".")
  }
  vapply(signs, as.double, 0)
}

check_paths <- function(flags) {
  if (sum(flags$files == "-") > 1) abort_usage("Only one file can be standard input.")
  if (!is.null(flags$plot) && !file_extension(flags$plot) %in% c("png", "pdf", "svg")) {
    abort_usage("--plot must name a .png, .pdf or .svg file, not ", quoted(flags$plot), ".")
  }
  inputs <- normalizePath(setdiff(c(flags$files, flags$model), "-"), mustWork = FALSE)
  for (path in setdiff(c(flags$out, flags$plot, flags$report), "-")) {
    if (normalizePath(path, mustWork = FALSE) %in% inputs) {
      abort_usage(quoted(path), " is also an input, and would be lost. Write to another file.")
    }
    output_target(path)
  }
}
