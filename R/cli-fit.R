# rocrank fit

run_fit <- function(flags) {
  if (flags$out == "-") abort_usage("A model cannot go to standard output. Give --out a file.")
  as_table <- flags$ranker == "scorecard" && file_extension(flags$out) %in% c("csv", "tsv")
  if (!as_table && file_extension(flags$out) %in% card_extensions) {
    abort_usage("--out must name an .rds file, or with --ranker scorecard a .csv or .tsv file.")
  }
  settings <- flag_settings(flags)
  table <- open_table(flags$files, flags)
  named <- lapply(flags[c("ignore", "text", "keep")], columns_named, table)
  roles <- names(Filter(length, flags[c("label", "time", "weights", "counts", "cluster")]))
  flags[roles] <- table$names[find_columns(table, unlist(flags[roles]))]
  specs <- c(role_specs(flags), read_as(named$text, "category"), read_as(flags$cluster, "key"),
             read_as(named$ignore, "plain"))
  rows <- with_roles(read_whole(table, specs), flags, table)
  predictors <- setdiff(names(rows), c(flags[roles], named$ignore))
  settings <- with_column_settings(settings, rows, table)
  note_spellings(rows[predictors], table)
  if (length(predictors) == 0) abort("No column is left to learn from.")
  rows <- rows[unique(c(predictors, flags$label, flags$weights, flags$counts, flags$cluster))]
  terms <- c(".", intersect(named$keep, predictors))
  fit <- do.call(call_on_rows, c(list(check_learner(flags$ranker), quote(rows), terms, flags, table,
                                      cluster = flags$cluster), settings))
  if (as_table) {
    # The byte-order mark tells Excel that the text is UTF-8.
    style <- list(sep = table$sep, dec = table$dec, bom = TRUE)
    write_table(as.data.frame(fit), NULL, replace(flags, "no_header", FALSE), style)
  } else {
    write_whole(flags$out, function(draft) saveRDS(fit, draft))
  }
  if (!flags$json) return(show_lines(capture.output(print(fit))))
  show_json(list(
    model = flags$out, ranker = fit$learner, auc = fit$auc, held_out = fit$held_out,
    positive = fit$classes[["positive"]], positives = fit$rows[["positive"]],
    negatives = fit$rows[["negative"]], dropped = fit$rows[["dropped"]],
    predictors = I(intersect(predictors, c(fit$encoder$names, fit$encoder$variables)))
  ))
}

# The learner's arguments, from the flags that were given. A tree has `max_leaves` for --leaves.
flag_settings <- function(flags) {
  settings <- Filter(Negate(is.null), flags[c("monotone", "special", "leaves", "rounds")])
  if (identical(flags$monotone, "auto") && flags$ranker != "scorecard") {
    abort_usage("--monotone auto applies only to --ranker scorecard.")
  }
  taken <- c("special", names(formals(check_learner(flags$ranker))))
  arguments <- taken[match(names(settings), sub("^max_", "", taken))]
  if (anyNA(arguments)) {
    abort_usage("--", names(settings)[is.na(arguments)][1], " does not apply to --ranker ",
                flags$ranker, ". Leave it out, or choose another --ranker.")
  }
  setNames(settings, arguments)
}

# Settings by column take the file's own names, and special codes take their column's type.
with_column_settings <- function(settings, rows, table) {
  for (name in names(Filter(function(setting) !is.null(names(setting)), settings))) {
    names(settings[[name]]) <- table$names[find_columns(table, names(settings[[name]]))]
  }
  if (is.null(settings$special)) return(settings)
  table[c("file", "dec")] <- list("--special", ".")
  settings$special <- Map(function(codes, name) {
    type <- predictor_type(rows[[name]], name)
    if (type %in% c("category", "ordered")) return(codes)
    typed_column(codes, name, read_like(rows[name])[[1]], table)
  }, settings$special, names(settings$special))
  settings
}
