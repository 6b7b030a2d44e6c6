# The columns that flags name: the label, its time, the weights, the counts and the groups.

role_specs <- function(flags) {
  c(read_as(flags$label, "plain"), read_as(c(flags$time, flags$weights, flags$counts), "number"))
}

# With --time, the label says how follow-up ended, and becomes a `Surv`.
with_roles <- function(rows, flags, table) {
  label <- rows[[flags$label]]
  if (is.character(label) && !is_labelled(label)) {
    # A class has one spelling, where only the letter case differs.
    label <- by_value(label, function(values) values[match(tolower(values), tolower(values))])
  }
  if (!is.null(flags$time)) {
    time <- plain_values(rows[[flags$time]])
    if (!is_bare_number(time)) {
      abort("--time must name a column of numbers, such as days of follow-up, but ",
            backticked(flags$time), " has ", type_nouns[[predictor_type(time, flags$time)]], ".")
    }
    label <- new_surv(time, event_status(label, flags, table))
  }
  rows[[flags$label]] <- label
  rows
}

# --positive is text, and the label may be numbers.
positive_value <- function(positive, label, dec) {
  is_number <- is.numeric(label) && isTRUE(is_number_text(positive, dec))
  if (is_number) as.double(chartr(dec, ".", positive)) else positive
}

# Of two values, the positive class is the event. Of more, one is censored and the rest are causes.
event_status <- function(label, flags, table) {
  codes <- plain_values(label)
  values <- sort(unique(codes))
  if (length(values) > 2 || !is.null(flags$censored)) {
    named <- fold_case(flags$censored %||% c("0", "censored", "censor"))
    labels <- fold_case(plain_values(label[match(values, codes)], labels = TRUE))
    censored <- fold_case(values) %in% named | labels %in% named
    if (sum(censored) != 1) {
      abort(backticked(flags$label), " has ", counted(length(values), "value"), " (",
            listed(quoted(values)), "). Name the one that marks censored rows with --censored, ",
            "and the cause with --positive.")
    }
    if (length(values) == 2 && is.null(flags$positive)) return(codes != values[censored])
    return(factor(codes, values[order(!censored)]))
  }
  known <- !is.na(codes)
  if (identical(tolower(values), tolower(flags$positive %||% 1))) return(ifelse(known, TRUE, NA))
  rows <- setNames(list(label[known], which(known)), c(flags$label, flags$time))
  input <- score_input(role_formula(flags, flags$time), rows,
                       positive = positive_value(flags$positive, label, table$dec))
  replace(rep(NA, length(label)), known, is_positive(input))
}

role_formula <- function(flags, columns) {
  terms <- Reduce(function(sum, name) call("+", sum, name), lapply(columns, as.name))
  as.formula(call("~", as.name(flags$label), terms), baseenv())
}

# Calls a function as `label ~ columns`, so that its messages name the file's columns.
call_on_rows <- function(f, rows, columns, flags, table, ...) {
  label <- rows[[flags$label]]
  positive <- if (is.null(flags$time)) {
    positive_value(flags$positive, label, table$dec)
  } else if (!is.null(attr(label, "states"))) {
    flags$positive
  }
  arguments <- list(weights = flags$weights, counts = flags$counts, direction = flags$direction,
                    ..., positive = positive, horizon = flags$horizon, na.rm = flags$na_rm)
  do.call(f, c(list(role_formula(flags, columns), quote(rows)), Filter(Negate(is.null), arguments)))
}

# Spellings that differ only in letter case, width, apostrophes or a closing stop stay apart.
note_spellings <- function(columns, table) {
  for (name in names(Filter(function(x) is.character(x) || is.factor(x), columns))) {
    values <- na.omit(unique(columns[[name]]))
    values <- valid_utf8(if (length(values) <= 1000) values)
    narrow <- chartr("\uff01-\uff5e\u2018\u2019", "!-~''", values)
    narrow <- gsub("\\p{Pd}", "-", narrow, perl = TRUE)
    folded <- sub("(?<=\\pL)[.]$", "", tolower(narrow), perl = TRUE)
    twins <- values[folded %in% folded[anyDuplicated(folded)]]
    if (length(twins) == 0) next
    message("The column ", backticked(name), " of ", table$file, " has both ", quoted(twins[1]),
            " and ", quoted(twins[2]), ", which are read as two categories. If they are one, ",
            "spell them alike.")
  }
}

# A flag's COL[,COL] as names. A name may itself hold a comma.
split_names <- function(text, names = NULL) {
  if (is.null(text) || text %in% names) text else trimws(strsplit(text, ",", fixed = TRUE)[[1]])
}

# The file's own names for the columns in a flag.
columns_named <- function(text, table) {
  if (!is.null(text)) table$names[find_columns(table, split_names(text, table$names))]
}
