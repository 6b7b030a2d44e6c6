# The commands and their flags, described once for the parser and for --help.

# Each flag's placeholder ("" for a switch), and what it does.
cli_flags <- list(
  score = c("COL[,COL]", "the columns of scores; test and monitor take one in place of --model"),
  label = c("COL", "the column with the two classes"),
  positive = c("VALUE", "the positive class, where it is not obvious"),
  direction = c("WORD", "higher (default) or lower: which scores mean positive"),
  by = c("COL[,COL]", "the columns of groups, which get a result each; for monitor, of periods"),
  time = c("COL", "the time of the event, or of the end of follow-up; the label says which"),
  horizon = c("T", "with --time: a positive is an event by this time"),
  censored = c("VALUE", "with --time: the label's value in censored rows (default 0 or censored)"),
  weights = c("COL", "sampling weights"),
  counts = c("COL", "how many rows each row stands for"),
  "na-rm" = c("", "drop rows with a missing score, label or weight"),
  plot = c("FILE", "draw the ROC curves in a .png, .pdf or .svg file"),
  ranker = c("NAME", "the learner: boost (default), tree, linear, histogram or scorecard"),
  monotone = c("COL=SIGN,...", "1: the score only rises with the column; -1: only falls; or auto"),
  special = c("COL=CODE,...", "codes that are not amounts, as in income=-1,-2,age=999"),
  leaves = c("N", "the most leaves in a tree"),
  rounds = c("N", "the rounds of boosting (default: chosen on held-out rows)"),
  out = c("FILE", "the file to write"),
  reasons = c("N", "add each row's N most adverse values, or a scorecard's reason codes"),
  "column-points" = c("", "add a scorecard's points for each column"),
  force = c("", "score even if a column that the model uses is wholly empty or unseen"),
  ignore = c("COL[,COL]", "columns to leave out"),
  text = c("COL[,COL]", "columns that hold categories, though they look like numbers"),
  keep = c("COL[,COL]", "columns to use, though they look like identifiers"),
  key = c("COL[,COL]", "what names a row: test compares changed rows, monitor joins late labels"),
  cluster = c("COL", "the subject, where a subject has several rows"),
  alpha = c("A", "the chance of a false alarm (default 0.05); for monitor, in each period"),
  "min-effect" = c("E", "the least held-out AUC - 0.5 that raises the alarm (default 0)"),
  model = c("MODEL", "a model from fit: raise the alarm only if the change matters to it"),
  "min-impact" = c("I", "with a model or score: the least loss of AUC that alarms (default 0.01)"),
  "min-shift" = c("S", "the least change in the share above a cut-off that alarms (default 0.1)"),
  start = c("", "make STATE, with FILE as the reference; the settings go with this flag"),
  period = c("NAME", "the name of FILE's period; a period given again is replaced"),
  replace = c("", "with --period: let a batch with fewer rows or labels replace the earlier one"),
  accept = c("PERIOD", "take this period as the new normal; FILE and --model replace those stored"),
  segment = c("COL", "a column whose groups are also watched one by one"),
  unit = c("UNIT", "with --by and dates: day, week, month, quarter or year"),
  report = c("FILE", "write an HTML report"),
  json = c("", "print the result as JSON"),
  seed = c("N", "the seed of the random numbers (default 1)"),
  threads = c("N", "how many threads to use (default 2)"),
  sep = c("CHAR", "the separator, such as ';' or tab (default: recognised)"),
  dec = c("CHAR", "the decimal mark, '.' or ',' (default: recognised)"),
  skip = c("N", "how many lines stand above the header (default: recognised)"),
  "no-header" = c("", "there is no header: name the columns V1, V2, ..."),
  na = c("MARK[,MARK]", "what marks a missing value, besides an empty cell (default NA)"),
  "date-format" = c("FORMAT", "such as '%d/%m/%Y', for dates that can be read in two ways"),
  "last-year" = c("YEAR", "the latest year that a year of two digits can mean"),
  tz = c("ZONE", "the zone of times with no offset (default: the model's, or else UTC)"),
  encoding = c("NAME", "such as windows-1252 or UTF-16 (default UTF-8)"),
  sheet = c("NAME", "the sheet of a workbook (default: the first)")
)

common_flags <- c("json", "seed", "threads", "sep", "dec", "skip", "no-header", "na",
                  "date-format", "last-year", "tz", "encoding", "sheet")

drift_flags <- c("model", "score", "label", "positive", "key", "ignore", "text", "keep", "cluster",
                 "weights", "alpha", "min-effect", "min-impact", "min-shift")

cli_commands <- list(
  auc = list(
    does = "Measure how well scores rank the positives: AUC, its 95% interval, Gini and KS.",
    files = "FILE", needs = c("score", "label"),
    takes = c("positive", "direction", "by", "cluster", "time", "horizon", "censored", "weights",
              "counts", "na-rm", "plot"),
    examples = c("loans.csv --score old,new --label default --plot roc.png",
                 "loans.csv.gz --score new --label status --positive late --by region --json",
                 "trial.sav --score marker --label died --time days --horizon 1826")
  ),
  fit = list(
    does = "Learn a score from every other column, and store the model.",
    files = "FILE", needs = c("label", "out"),
    takes = c("ranker", "monotone", "special", "leaves", "rounds", "positive", "time", "horizon",
              "censored", "ignore", "text", "keep", "cluster", "weights", "counts", "na-rm"),
    examples = c("loans.csv --label default --out model.rds",
                 "loans.xlsx --label default --ranker tree --text branch --out tree.rds",
                 "loans.csv --label default --monotone income=-1 --special age=999 --out m.rds")
  ),
  score = list(
    does = "Copy a file, and add each row's score, probability, stratum and scorecard points.",
    files = c("MODEL", "FILE"), needs = "out", takes = c("reasons", "column-points", "force"),
    examples = c("model.rds applications.csv --out scored.csv", "model.rds - --out - < new.csv",
                 "card.csv applications.csv --reasons 4 --column-points --out scored.csv")
  ),
  test = list(
    does = "Test whether the second file has drifted from the first, and say where.",
    files = c("FILE_X", "FILE_Y"), takes = c(drift_flags, "report"),
    examples = c("loans.csv today.csv --ignore default --report drift.html",
                 "monday.csv tuesday.csv --key account --min-effect 0.05 --json",
                 "held-out.csv today.csv --model model.rds --label default")
  ),
  monitor = list(
    does = "Judge a period's file against a stored reference, and keep the run's history.",
    files = c("STATE", "[FILE]"),
    takes = c("period", "replace", "by", "unit", "accept", "report", "start", "segment",
              drift_flags),
    examples = c("state.rds held-out.csv --start --model model.rds --label default",
                 "state.rds may.csv --period 2024-05 --report monitor.html",
                 "state.rds year.csv --by received --unit month --json")
  )
)

flag_usage <- function(names) {
  trimws(sprintf("--%s %s", names, vapply(cli_flags[names], `[`, "", 1)))
}

flag_help <- function(names) {
  sprintf("  %-24s %s", flag_usage(names), vapply(cli_flags[names], `[`, "", 2))
}

command_usage <- function(name) {
  command <- cli_commands[[name]]
  paste(c("rocrank", name, command$files, flag_usage(command$needs), "[flags]"), collapse = " ")
}

closing_help <- c(
  "A file is delimited text (plain or gzip; - is standard input), .xlsx, .parquet, .rds, .sav,",
  ".dta or .sas7bdat.",
  "Exit status: 0 done, 1 bad data or failure, 2 bad usage, 3 an alarm of test or monitor."
)

general_help <- function() {
  names <- names(cli_commands)
  c("Usage:",
    rbind(paste0("  ", vapply(names, command_usage, "")),
          paste0("      ", vapply(cli_commands, `[[`, "", "does"))),
    "  rocrank COMMAND --help", "  rocrank --version", "", "Examples:",
    paste("  rocrank", names, vapply(cli_commands, function(command) command$examples[1], "")),
    "", closing_help)
}

command_help <- function(name) {
  command <- cli_commands[[name]]
  c(paste("Usage:", command_usage(name)), "", command$does, "", "Flags:",
    flag_help(c(command$needs, command$takes)), "", "Flags of every command:",
    flag_help(common_flags), "", "Examples:", paste("  rocrank", name, command$examples), "",
    closing_help)
}
