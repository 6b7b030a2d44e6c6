# rocrank score

run_score <- function(flags) {
  if (flags$out == "-" && flags$json) {
    abort_usage("--out - and --json both want standard output. Give --out a file.")
  }
  if (grepl("^(xls[xm]?|z?sav|dta|sas7bdat|bz2|xz|zip)$", file_extension(flags$out))) {
    abort_usage("--out cannot write ", quoted(flags$out), ". Name a .csv, .tsv, .csv.gz, .rds or ",
                ".parquet file.")
  }
  fit <- read_model(flags$files[1])
  table <- open_table(flags$files[2], flags)
  specs <- model_specs(fit)
  rows <- read_columns(table, names(specs), specs)
  # Reading every cell as text is slow, and most runs need none.
  delayedAssign("kept", copied_columns(table, rows, specs, file_extension(flags$out)))
  check_totals(kept, rows, table)
  x <- encode(fit$encoder, rows)
  if (!flags$force) {
    check_usable(fit$encoder, known_rows(fit$encoder, x), nrow(rows),
                 "Check the file, or give --force to score it as it is.")
  }
  # A few rows may all lack a value by chance, so they are scored.
  empty <- names(Filter(is_all_missing, rows))
  if (length(empty) > 0 && nrow(rows) > 1) {
    message(table$file, " has no value in ", listed(backticked(empty)), ", which the model uses.")
  }
  types <- c(usual_types(fit), if (!is.null(flags$reasons)) "reasons",
             if (flags$column_points) "column_points")
  added <- prediction_columns(fit, x, types, threads = flags$threads, most = flags$reasons %||% 1)
  if (!is.null(added$stratum)) {
    added$stratum <- (if (is.null(fit$strata$labels)) as.integer else as.character)(added$stratum)
  }
  while (any(names(added) %in% tolower(table$names))) {
    names(added) <- paste0("rocrank_", names(added))
  }
  write_table(kept, added, flags, table)
  if (flags$out == "-") return("done")
  if (flags$json) return(show_json(list(out = flags$out, rows = nrow(rows), added = names(added))))
  show_lines(paste0("Wrote ", counted(nrow(rows), "row"), " to ", flags$out, ", adding ",
                    listed(names(added)), "."))
}

card_extensions <- c("csv", "tsv", "xlsx", "xlsm", "xls")

read_model <- function(path) {
  file <- paste("the model", quoted(check_input_file(path)))
  fit <- if (file_extension(path) %in% card_extensions) {
    tryCatch(as_scorecard(path), rocrank_error = function(problem) {
      abort("Cannot read ", file, " as a scorecard's table. ", conditionMessage(problem))
    })
  } else {
    read_rds(path, file)
  }
  check_model(fit, path)
}

# Each variable is read as it was in training. A model of format 1 does not know the type of one
# inside a term, and one before format 3 does not know the zone of a time. The zone "" is the
# machine's.
model_specs <- function(model) {
  encoder <- model$encoder
  sapply(encoder$variables %||% encoder$names, simplify = FALSE, function(name) {
    like <- encoder$prototypes[[name]]
    j <- match(name, encoder$names)
    type <- if (!is.na(j)) encoder$types[j] else if (is.null(like)) "any" else column_type(like)
    list(type = if (type == "ordered") "category" else type,
         levels = (if (!is.na(j)) encoder$levels[[j]]) %||% levels(like),
         special = encoder$special[[name]],
         zone = attr(like, "tzone")[1] %||% as.list(encoder$zones)[[name]] %||%
           if (model$format >= 3) "")
  })
}

# The input's columns, in the form in which the output will read back as the input did.
copied_columns <- function(table, rows, specs, kind) {
  columns <- setNames(table$verbatim(), table$header)
  if (length(attr(rows, "empty")) > 0) columns <- take(columns, -attr(rows, "empty"))
  used <- match(seq_along(columns), find_columns(table, names(rows)))
  local <- vapply(columns, is_local_time, NA)
  columns[local] <- Map(local_times, columns[local], lapply(specs[used[local]], time_zone, table))
  labelled <- vapply(columns, is_labelled, NA)
  for (j in which(!is.na(used) & !labelled & !table$typed & vapply(columns, is.character, NA))) {
    # Quotes may have told a missing value from the category "NA", and they are not copied.
    values <- rows[[used[j]]]
    columns[[j]] <- if (kind %in% c("rds", "parquet")) values else
      replace(columns[[j]], is.na(values) & columns[[j]] %in% specs[[used[j]]]$levels, NA)
  }
  if (kind == "rds" || !any(labelled)) return(columns)
  message("Only an .rds file keeps the codes of ", listed(backticked(names(columns)[labelled])),
          " with their value labels. Codes that are declared missing are written as empty cells.")
  replace(columns, labelled, Map(written_codes, columns[labelled], specs[used[labelled]]))
}

# Codes alone could change the meaning: 1 for "Yes" and 2 for "No" would make "No" the positive. So
# labels are written where most values have one, unless the model takes the codes as numbers.
written_codes <- function(x, spec) {
  if (!is.null(spec$special)) x <- with_special_kept(list(x = x), list(x = spec$special))$x
  codes <- bare_codes(x)
  worded <- isTRUE(mean(na.omit(unique(codes)) %in% attr(x, "labels")) > 0.5)
  if (!is.null(spec)) worded <- spec$type == "category"
  if (worded) as.character(labelled_factor(x)) else codes
}
