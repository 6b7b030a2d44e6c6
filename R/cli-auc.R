# rocrank auc

run_auc <- function(flags) {
  table <- open_table(flags$files, flags)
  scores <- unique(split_names(flags$score, table$names))
  by <- unique(split_names(flags$by, table$names))
  specs <- c(role_specs(flags), read_as(scores, "score"), read_as(c(by, flags$cluster), "key"))
  rows <- with_roles(read_columns(table, unique(names(specs)), specs), flags, table)
  note_spellings(rows[by], table)
  # A group's column must not pass for one that is added below.
  ours <- by %in% c("score", "dropped", "positive")
  rows[paste0(by[ours], ".1", recycle0 = TRUE)] <- rows[by[ours]]
  if (any(ours)) by[ours] <- paste0(by[ours], ".1")
  measure <- function(f, ...) call_on_rows(f, rows, scores, flags, table, ...)
  measures <- measure(rank_summary, by = by, cluster = flags$cluster, sort = FALSE)
  # A script finds the same keys whether there is one score or several, and rows dropped or none.
  dropped <- rep(attr(measures, "dropped") %||% 0, each = nrow(measures) / length(scores))
  summary <- data.frame(score = measures[["score"]] %||% scores,
                        measures[names(measures) != "score"], dropped = unname(dropped))
  if (!is.null(flags$plot)) write_plot(flags$plot, measure(empirical_roc, by = by))
  positive <- attr(measures, "estimates")$about$positive
  if (flags$json) return(show_json(cbind(summary, positive)))
  shares <- c("auc", "conf.low", "conf.high", "gini", "ks", "average_precision")
  summary[shares] <- lapply(summary[shares], sprintf, fmt = "%.4f")
  summary[c("p.value", "q.value")] <- NULL
  if (all(summary$dropped == 0)) summary$dropped <- NULL
  show_lines(c(paste0("Positive class: ", flags$label, " = ", positive),
               table_lines(lapply(summary, category_text))))
}
