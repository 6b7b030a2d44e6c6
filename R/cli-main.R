exit_status <- c(done = 0L, failure = 1L, usage = 2L, drift = 3L)

#' Run the command line
#'
#' The script `exec/rocrank` calls this function, so that a batch job needs no R code.
#'
#' ```
#' rocrank auc   FILE --score COL[,COL] --label COL [--positive VALUE] [--by COL] [--plot FILE]
#' rocrank fit   FILE --label COL [--ranker NAME] --out MODEL
#' rocrank score MODEL FILE --out FILE
#' rocrank test  FILE_X FILE_Y [--ignore COL[,COL]] [--key COL] [--model MODEL] [--report FILE]
#' rocrank monitor STATE FILE --start [--model MODEL] [--label COL]
#' rocrank monitor STATE FILE --period NAME [--report FILE]
#' ```
#'
#' `rocrank COMMAND --help` lists every flag. Results go to standard output, and messages to
#' standard error. It needs the package data.table, and also jsonlite for `--json` and
#' filelock for `monitor`. To put it on the `PATH`, link the script into a folder that is there:
#'
#' ```
#' ln -s "$(Rscript -e 'cat(system.file("exec/rocrank", package = "rocrank"))')" ~/.local/bin/
#' ```
#'
#' @section Files:
#' A file is read by its extension as `.rds`, `.parquet` (with nanoparquet), `.xlsx`, `.xlsm` or
#' `.xls` (with readxl), or `.sav`, `.dta` or `.sas7bdat` (with haven). Anything else is delimited
#' text, plain or gzip, and `-` is standard input.
#'
#' The separator, a decimal comma, a title above the header, dates and amounts such as `$1,200.50`
#' are recognised. Where a file can be read in two ways, the error names the flag that settles it,
#' such as `--date-format` for `03/04/2024`, `--dec` for `2,679` where no other number shows the
#' decimal mark, or `--last-year` for a birth in `25`. A line that does not fit and a row of totals
#' are errors too. Skipped lines, empty rows and two spellings of a category are reported.
#'
#' An output file is replaced in one step, so a full disk or a signal leaves the old one whole. No
#' one can read it who could not read the inputs.
#'
#' @param args A character vector: the command, its files and its flags.
#' @return The exit status, an integer, invisibly: 0 done (for `test`, no difference shown), 1 bad
#'   data or another failure, 2 bad usage, 3 an alarm of `test` or `monitor`. No error is
#'   raised, and the state of the random numbers is left as it was.
#' @seealso [drift_report()], which `test` runs, and [drift_monitor()].
#' @examplesIf requireNamespace("data.table", quietly = TRUE)
#' file <- tempfile(fileext = ".csv")
#' write.csv(infert, file, row.names = FALSE)
#' rocrank_main(c("auc", file, "--score", "spontaneous,induced", "--label", "case"))
#' unlink(file)
#' @export
rocrank_main <- function(args = commandArgs(trailingOnly = TRUE)) {
  # Under cron the locale is C, in which R cannot match or print a name that is not ASCII.
  if (Sys.getlocale("LC_CTYPE") %in% c("C", "POSIX")) {
    suppressWarnings(Sys.setlocale("LC_CTYPE", "C.UTF-8"))
    on.exit(Sys.setlocale("LC_CTYPE", "C"))
  }
  # The names of months in a file are English, wherever it is read.
  months <- Sys.getlocale("LC_TIME")
  Sys.setlocale("LC_TIME", "C")
  on.exit(Sys.setlocale("LC_TIME", months), add = TRUE)
  tell <- function(...) message("rocrank: ", ...)
  status <- tryCatch(
    withCallingHandlers(
      run_command_line(args),
      warning = function(problem) {
        tell("warning: ", respell_as_flags(conditionMessage(problem)))
        invokeRestart("muffleWarning")
      },
      message = function(note) {
        message(respell_as_flags(conditionMessage(note)), appendLF = FALSE)
        invokeRestart("muffleMessage")
      }
    ),
    error = function(problem) {
      tell(respell_as_flags(conditionMessage(problem)))
      if (inherits(problem, "rocrank_usage")) "usage" else "failure"
    }
  )
  invisible(exit_status[[status]])
}

run_command_line <- function(args) {
  if (!is.character(args) || anyNA(args)) abort_usage("`args` must be strings, with no NA.")
  if (length(args) == 0) abort_usage("Name a command.\n\n", paste(general_help(), collapse = "\n"))
  command <- args[[1]]
  if (command == "--version") return(show_lines(paste("rocrank", getNamespaceVersion("rocrank"))))
  if (command %in% c("--help", "-h", "help")) {
    known <- args[2] %in% names(cli_commands)
    return(show_lines(if (known) command_help(args[2]) else general_help()))
  }
  if (!command %in% names(cli_commands)) {
    abort_usage("There is no command ", quoted(command), ". Start with one of ",
                listed(names(cli_commands)), ", or see rocrank --help.")
  }
  if (any(args %in% c("--help", "-h"))) return(show_lines(command_help(command)))
  flags <- parse_flags(command, unname(args[-1]))
  if (flags$json) need_package("jsonlite", "--json")
  old <- options(rocrank.threads = flags$threads,
                 rocrank.inputs = sub("^-$", "/dev/stdin", c(flags$files, flags$model)))
  on.exit(options(old))
  run <- switch(command, auc = run_auc, fit = run_fit, score = run_score, test = run_test,
                monitor = run_monitor)
  with_scratch(with_own_seed(run(flags), flags$seed))
}

show_lines <- function(lines) {
  write_output(charToRaw(paste0(as_utf8(lines), "\n", collapse = "")))
  "done"
}

abort_usage <- function(...) abort(..., class = "rocrank_usage")

# The functions' messages name R arguments, for which the command line has flags.
flag_spellings <- c(
  "`na.rm = TRUE`" = "--na-rm", "`positive =`" = "--positive", "`positive` is" = "--positive is",
  "with `key`" = "with --key", "in `keep`" = "in --keep", "in `ignore`" = "in --ignore",
  "`model` needs `label`" = "--model needs --label", "`by` names" = "--by names",
  "`unit`" = "--unit", "`horizon`" = "--horizon", "`monotone`" = "--monotone",
  "`special`" = "--special", "Use `type = \"terms\"`" = "Use --reasons",
  "`direction = \"lower\"`" = "--direction lower", "`direction = \"higher\"`" = "--direction higher"
)

respell_as_flags <- function(text) {
  for (words in names(flag_spellings)) {
    text <- gsub(words, flag_spellings[[words]], text, fixed = TRUE, useBytes = !validEnc(text))
  }
  text
}
