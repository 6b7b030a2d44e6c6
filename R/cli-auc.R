# rocrank auc

run_auc <- function(flags) {
  table <- open_table(flags$files, flags)
  scores <- unique(split_names(flags$score, table$names))
  rows <- read_columns(table, unique(c(scores, flags$label, flags$by, flags$weights, flags$counts)))
  rows[scores] <- Map(as_numbers, rows[scores], scores, list(table))
  summary <- call_on_rows(rank_summary, rows, scores, flags, table, by = flags$by)
  if (!is.null(flags$plot)) write_plot(flags$plot, group_curves(rows, scores, flags, table))
  if (flags$json) show_json(summary) else show_lines(capture.output(print(summary)))
}

# One curve for each score in each group that has both classes.
group_curves <- function(rows, scores, flags, table) {
  if (is.null(flags$by)) return(suppressMessages(call_on_rows(empirical_roc, rows, scores, flags, table)))
  groups <- split(rows, rows[[flags$by]], drop = TRUE)
  curves <- unlist(recursive = FALSE, lapply(names(groups), function(group) {
    curves <- tryCatch(curves_of(call_on_rows(empirical_roc, groups[[group]], scores, flags, table)),
                       rocrank_one_class = function(problem) list())
    setNames(curves, if (length(scores) == 1) rep(group, length(curves)) else sprintf("%s, %s", names(curves), group))
  }))
  if (length(curves) == 0) abort("No group has both classes, so there is no curve to plot.")
  structure(curves, class = "rocrank_rocs")
}

# Calls a function as `label ~ columns`, so that its messages name the file's columns.
call_on_rows <- function(f, rows, columns, flags, table, ...) {
  rows[[flags$label]] <- label_column(rows[[flags$label]])
  for (name in c(flags$weights, flags$counts)) rows[[name]] <- as_numbers(rows[[name]], name, table)
  arguments <- list(
    weights = flags$weights, counts = flags$counts, direction = flags$direction, ...,
    positive = positive_value(flags$positive, rows[[flags$label]], table$dec), na.rm = flags$na_rm
  )
  formula <- as.formula(call("~", as.name(flags$label), sum_of_names(columns)), baseenv())
  do.call(f, c(list(formula, quote(rows)), Filter(Negate(is.null), arguments)))
}

sum_of_names <- function(names) Reduce(function(sum, name) call("+", sum, name), lapply(names, as.name))
