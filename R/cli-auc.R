# rocrank auc

run_auc <- function(flags) {
  table <- open_table(flags$files, flags)
  scores <- unique(split_names(flags$score, table$names))
  rows <- read_columns(table, unique(c(scores, flags$label, flags$by, flags$weights, flags$counts)))
  rows[scores] <- Map(as_numbers, rows[scores], scores, list(table))
  measure <- function(f, rows, ...) call_on_rows(f, rows, scores, flags, table, ...)
  tallies <- measure(tallies_of, rows)
  if (is.null(flags$by)) {
    summary <- summarise_scores(tallies, 0.95)
    curves <- function() empirical_roc(tallies)
  } else {
    summary <- measure(rank_summary, rows, by = flags$by)
    curves <- function() group_curves(rows, flags$by, measure)
  }
  if (!is.null(flags$plot)) write_plot(flags$plot, curves())
  summary <- with_every_column(summary, scores)
  positive <- tallies[[1]]$classes[["positive"]]
  if (flags$json) return(show_json(cbind(summary, positive)))
  show_lines(c(paste0("Positive class: ", flags$label, " = ", positive), summary_lines(summary)))
}

# A script finds the same keys whether there is one score or several, and rows dropped or none.
with_every_column <- function(summary, scores) {
  dropped <- rep(attr(summary, "dropped") %||% 0, each = nrow(summary) / length(scores))
  data.frame(score = summary[["score"]] %||% scores, summary[names(summary) != "score"],
             dropped = unname(dropped))
}

summary_lines <- function(summary) {
  measures <- c("auc", "conf.low", "conf.high", "gini", "ks", "average_precision")
  summary[measures] <- lapply(summary[measures], sprintf, fmt = "%.4f")
  if (all(summary$dropped == 0)) summary$dropped <- NULL
  table_lines(lapply(summary, category_text))
}

# One curve for each score in each group that has both classes.
group_curves <- function(rows, by, measure) {
  groups <- split(rows, rows[[by]], drop = TRUE)
  curves <- unlist(recursive = FALSE, lapply(names(groups), function(group) {
    curves <- tryCatch(curves_of(measure(empirical_roc, groups[[group]])),
                       rocrank_one_class = function(problem) list())
    setNames(curves, if (length(curves) == 1) group else sprintf("%s, %s", names(curves), group))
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

sum_of_names <- function(names) {
  Reduce(function(sum, name) call("+", sum, name), lapply(names, as.name))
}
