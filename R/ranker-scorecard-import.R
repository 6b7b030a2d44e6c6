#' Make a scorecard from its table
#'
#' Reads back a [scorecard_table()] that you have edited, in R or in a spreadsheet, or a card that
#' you typed. The result scores, explains, goes into SQL and is monitored like a card that was
#' fitted. Bins that overlap or leave a gap are refused.
#'
#' @param table A data frame with one row per bin, or a string: the path of a CSV or Excel file,
#'   which needs the package data.table.
#' @param scaling `NULL` for the table's own, or a numeric vector as in [ranker_scorecard()]. It
#'   says what odds the points stand for, and changes none of them.
#' @param data `NULL`, or a data frame of labelled rows on which to count the bins and measure the
#'   AUC. A card without a scaling gets the one that fits these rows.
#' @param ... For `data`: `subset`, `weights`, `counts`, `na.rm` and `threads` (see
#'   [rocrank-arguments]), and `label`, the classes where the table names no label.
#' @return A model of class `rocrank_scorecard`.
#' @section The table:
#' Only `column`, `points` and each bin are needed. A table that has none of `lower`, `upper` and
#' `values` gives its bins in words, in `bin`.
#'
#' | Column | What it holds |
#' |---|---|
#' | `column` | A column of the data. It is never evaluated, so `log(x)` is only a name. |
#' | `points` | A whole number. More points mean fewer positives. |
#' | `bin` | `< 30`, `[30, 40)`, `30 <= age < 40` or `>= 40`; or values, as in `owner, missing`. |
#' | `lower`, `upper` | The range `lower <= x < upper`. Leave an open end empty. |
#' | | A date is written as `2020-06-01`, or in days since 1970. |
#' | `values` | Categories or special codes, with commas between them: `owner, "rent, shared"`. |
#' | | `(missing)` stands for missing values, and `(other)` for every other category. |
#' | | Put a category that is named `NA` or `missing` in quotes. |
#' | `reason` | What [predict()][predict.rocrank_ranker] gives as the bin's reason. |
#' | | Quotes around a code, as in `"07"`, keep it from a spreadsheet and are no part of it. |
#' | `otherwise` | The column's points for a value that has no bin. By default, its lowest. |
#' | `type` | `"number"`, `"category"`, `"ordered"`, `"logical"`, `"date"`, |
#' | | `"time"` with any zone after it, or `"duration"` (both in seconds). |
#' | `base` | Points that every row gets. |
#' | `scaling` | Such as `points = 600, odds = 50, double = 20`. |
#' | `prevalence` | The rate of positives that the card is for, if its rows have another. |
#' | `label`, `positive`, `negative` | The label's column and its two classes. |
#'
#' The last six columns describe the whole card, so one cell of each is enough. Without a scaling, a
#' card has points and reasons but no probabilities, until [ranker_calibrate()] gives it some.
#' @section Editing:
#' To change a bin, edit `lower`, `upper` or `values`. When those columns are present, `bin` is only
#' a label, and an edit of it alone is refused. Leave the column `check` as it is: it shows which
#' bins have changed, and undoes a spreadsheet's sorting.
#'
#' Reasons are measured from each column's mean points, and stability from each bin's share. Both
#' come from the table's counts, which an override of points leaves valid. If the table has no
#' counts, or its bins have changed, give `data`. Without it, reasons are measured from each
#' column's best bin, and stability is `NA`.
#' @seealso [update()][update.rocrank_scorecard], which fits new points to these bins.
#' @examples
#' typed <- data.frame(column = c("age", "age", "spontaneous", "spontaneous"),
#'                     bin = c("< 30", ">= 30", "< 1", ">= 1"),
#'                     points = c(250, 255, 275, 230), reason = rep(c("R1", "R2"), each = 2))
#' card <- as_scorecard(typed, data = infert, label = case)
#' card
#' predict(card, head(infert), type = "reasons", most = 1)
#' @export
as_scorecard <- function(table, scaling = NULL, data = NULL, ...) {
  table <- read_card_table(table)
  parts <- split(table, factor(table$column, unique(table$column)))
  columns <- unname(Map(imported_column, parts, seq_along(parts)))
  cards <- lapply(columns, `[[`, "card")
  totals <- vapply(cards, function(card) sum(card$rows), 0)
  # Only the counts can show that a bin of categories or codes has been deleted.
  untouched <- vapply(parts, function(rows) all(rows$moved %in% FALSE), NA)
  short <- which(untouched & totals < max(totals[untouched], 0, na.rm = TRUE))
  if (length(short) > 0) {
    abort("The column `", names(parts)[short[1]], "` has a gap: its bins hold fewer rows than ",
          "another column's. Put the deleted bin back, or add its `values` to another.")
  }
  counted <- !anyNA(totals) && all(totals == totals[1], totals > 0, !table$moved, na.rm = TRUE)
  if (!counted) cards <- lapply(cards, function(x) replace(x, card_counts, list(0 * x$points)))
  scaling <- scaling %||% read_scaling(one_cell(table, "scaling"))
  label <- one_cell(table, "label")
  about <- list(
    encoder = list(names = names(parts), types = vapply(columns, `[[`, "", "type"), named = TRUE,
                   labelled = TRUE, levels = lapply(columns, `[[`, "levels"),
                   zones = unlist(setNames(lapply(columns, `[[`, "zone"), names(parts))),
                   shares = list(missing = double(length(parts)),
                                 rare = vapply(columns, `[[`, 0, "rare"))),
    response = if (!is.null(label)) as.name(label),
    classes = vapply(c(positive = "positive", negative = "negative"),
                     function(class) one_cell(table, class) %||% class, "")
  )
  settings <- scorecard_settings(about, scaling = scaling %||% standard_scaling)
  settings[c("imported", "special", "breaks")] <- list(
    TRUE, lapply(cards, `[[`, "special"), lapply(cards, function(card) card$cuts %||% card$groups)
  )
  rule <- c(points_line(settings$scaling), list(base = one_cell(table, "base") %||% 0,
                                                cards = cards))
  events <- sum(cards[[1]]$positive_rows)
  fit <- bare_model("scorecard", about, rule, settings, auc = NA_real_, held_out = FALSE,
                    calibration = if (is.null(scaling)) list(scale = "none") else plain_logistic,
                    rows = c(positive = events, negative = sum(cards[[1]]$rows) - events,
                             dropped = 0))
  # Weighted rows stand for another rate than their own.
  rate <- positive_share(cards[[1]])
  rate <- one_cell(table, "prevalence") %||%
    if (counted && abs(rate - events / totals[1]) > 1e-6) rate
  if (!is.null(rate)) fit$calibration$prevalence <- check_number(rate, "prevalence", 0, 1, TRUE)
  if (!is.null(data)) {
    return(counted_on(fit, labelled_input(check_model(fit), data, parent.frame(), ...)))
  }
  check_no_row_arguments(..., .name = "data")
  if (!counted && !all(is.na(table$n))) {
    changed <- names(parts)[!untouched | is.na(totals)]
    message("The bins ", if (length(changed) > 0) paste0("of ", listed(backticked(changed)), " "),
            "do not match their counts, so reasons are measured from each column's best bin. ",
            "Give `data` to count them again.")
  }
  check_model(fit)
}

counted_on <- function(fit, input) {
  fit$rule$cards <- lapply(fit$rule$cards, recounted, input)
  tally <- tally_known(rule_scores(fit, input$x, input$threads), input)
  if (!has_probabilities(fit)) fit <- calibrated_on(fit, tally)
  fit[c("classes", "rows", "auc", "strata")] <- list(
    input$classes, class_rows(input), tally_auc(tally),
    default_strata(tally, FALSE, fit$calibration)
  )
  fit
}

card_text_columns <- c("column", "bin", "values", "reason", "type", "check", "scaling", "label",
                       "positive", "negative")
card_number_columns <- c("points", "lower", "upper", "otherwise", "base", "n", "positives", "rate",
                         "share", "prevalence")

# The table with every one of those columns, and with each bin in `lower`, `upper` and `values`.
read_card_table <- function(table) {
  if (!missing(table) && is_string(table)) table <- read_text_table(table)
  if (missing(table) || !is.data.frame(table) || nrow(table) == 0 ||
        !all(c("column", "points") %in% tolower(names(table)))) {
    abort("`table` must be a data frame or file with one row per bin, and the columns `column` ",
          "and `points`, as scorecard_table() gives.")
  }
  dec <- attr(table, "dec") %||% "."
  names(table) <- tolower(names(table))
  text <- function(name) {
    cells <- as_utf8(category_text(table[[name]] %||% rep(NA, nrow(table))))
    # write.csv() writes an empty cell as NA.
    replace(cells, cells %in% c("", if (name != "column") "NA"), NA)
  }
  if (!any(c("lower", "upper", "values") %in% names(table))) {
    table[c("lower", "upper", "values")] <- worded_bins(text("column"), trimws(text("bin")), dec)
  }
  is_day <- function(name) grepl("^\\d{4}-\\d\\d-\\d\\d$", text(name))
  number <- function(name) {
    if (is_bare_number(table[[name]])) return(as.double(table[[name]]))
    numbers <- as.double(plain_digits(sub(" ?%$", "", text(name)), dec)) /
      ifelse(endsWith(text(name), "%"), 100, 1)
    days <- which(is_day(name))
    numbers[days] <- as.Date(text(name)[days], "%Y-%m-%d")
    refuse_bins(table, is.na(numbers) & !is.na(text(name)), "has no number in `", name, "`.")
    numbers
  }
  table$type <- replace(text("type"), is_day("lower") | is_day("upper"), "date")
  table <- list2DF(c(sapply(card_text_columns, text, simplify = FALSE),
                     sapply(card_number_columns, number, simplify = FALSE)))
  filled <- rowSums(!is.na(table)) > 0
  check <- bin_checks(table)
  changed <- function(from) substr(check, from, from + 4) != substr(table$check, from, from + 4)
  table$moved <- changed(6)
  # A spreadsheet takes words that start with a minus sign for a formula, and shows its error.
  reworded <- changed(1) & !table$moved & grepl("^(?!#|Err:)", table$bin, perl = TRUE)
  blank <- rowSums(!is.na(table[c("lower", "upper", "values", "check")])) == 0
  refuse_bins(table, reworded %in% TRUE | blank & !is.na(table$bin), "describes its bin only in ",
              "`bin`, which is a label. Give its range in `lower` and `upper`, or its `values`.")
  table[quoted_parts] <- lapply(table[quoted_parts], without_quotes)
  refuse_bins(table, filled & is.na(table$column), "names no column. Fill it in on every row.")
  for (name in c("points", "otherwise", "base")) {
    whole <- table[[name]] == trunc(table[[name]]) & abs(table[[name]]) < 1e9
    refuse_bins(table, filled & whole %in% c(FALSE, if (name == "points") NA), "needs a whole ",
                "number in `", name, "`. If the card has fractions, multiply its points by 100.")
  }
  table <- table[filled, ]
  place <- suppressWarnings(as.integer(substring(table$check, 12)))
  if (anyNA(place)) table else table[order(place), ]
}

# The `lower`, `upper` and `values` that each `bin` spells out, as text. Words that look like any
# other kind of range are refused, since no number would match them as a category.
worded_bins <- function(column, bin, dec) {
  table <- list(column = column, bin = bin)
  words <- gsub('\\"', '""', bin_labels(table), fixed = TRUE)
  listing <- grepl("^ (is|in) ", substring(bin, nchar(column) + 1))
  limit <- "([-+]?(?:inf|[0-9.]+(?:e[-+]?\\d+)?)|\\d{4}-\\d\\d-\\d\\d)"
  forms <- gsub("X", limit, fixed = TRUE, c("()< *X", ">= *X()", "X to < *X",
                                            "(?:\\[|\\((?=-inf))X[,;] *X\\)"))
  pattern <- paste0("(?i)^(?|", paste(forms, collapse = "|"), ")$")
  words[words %in% c("not missing", "has another value")] <- NA
  words[words %in% "NA"] <- '"NA"'
  ranged <- grepl(pattern, words, perl = TRUE) & !listing
  rangelike <- "(?i)[<>\u2264\u2265]|^[][(] *[-+]?(\\d|inf)|\\d *(-|\u2013|to) *\\d|\\d[+]"
  unquoted <- gsub('"[^"]*"', "", words)
  refuse_bins(table, !ranged & !listing & grepl(rangelike, unquoted, perl = TRUE) |
                grepl('^not |".*\\\\', words),
              "has a `bin` that cannot be read. A range holds its lower end only, as in `< 30`, ",
              "`[30, 40)` and `>= 40`. List the categories, in quotes if they look like ranges.")
  end <- function(k) ifelse(ranged, chartr(".", dec, sub(pattern, k, words, perl = TRUE)), NA)
  list(end("\\1"), end("\\2"), ifelse(ranged, NA, sub("^a new category$", "(other)", words)))
}

# `shown`, unless it is missing or only rounds the `exact` figures.
unless_rounded <- function(shown, exact) {
  decimals <- nchar(sub("^[^.]*[.]?", "", sprintf("%.14g", shown)))
  if (all(abs(shown - exact) <= 0.501 / 10^decimals, na.rm = TRUE)) exact else shown
}

refuse_bins <- function(table, wrong, ...) {
  if (!any(wrong)) return()
  row <- which(wrong)[1]
  abort("Row ", row, " of `table` (", toString(na.omit(c(paste(table[["column"]][row]),
                                                         table[["bin"]][row]))), ") ", ...)
}

# The one value that these rows have in a column, or NULL if they leave it empty.
one_cell <- function(table, name, where = "The card") {
  cells <- unique(table[[name]][!is.na(table[[name]])])
  if (length(cells) > 1) {
    abort(where, " has more than one `", name, "`: ", listed(quoted(cells)), ". Keep one.")
  }
  if (length(cells) == 1) cells
}

read_scaling <- function(text) {
  if (is.null(text)) return(NULL)
  parts <- strsplit(trimws(strsplit(text, "[,;]")[[1]]), " *= *")
  numbers <- suppressWarnings(as.double(vapply(parts, tail, "", 1)))
  if (all(lengths(parts) == 2)) setNames(numbers, vapply(parts, head, "", 1)) else numbers
}

# Four letters and digits for each bin's words, and four for its limits.
bin_checks <- function(table) {
  limit <- function(x) sprintf("%.14g", replace(x, is.infinite(x), NA))
  digest <- function(...) row_hashes(list(...)) %% 65536
  sprintf("w%04xv%04x", digest(table$bin),
          digest(limit(table$lower), limit(table$upper), gsub('"', "", table$values)))
}

# The values in each cell. A quote is put before each, so that none is taken for a keyword.
split_values <- function(cells) {
  cells[is.na(cells)] <- ""
  items <- regmatches(cells,
                      gregexpr('"(?:[^"]|"")*"|[^,\\s](?:[^,]*[^,\\s])?', cells, perl = TRUE))
  lapply(items, function(item) {
    item <- sub("(?i)^missing$|^[(]missing[)]$", "(missing)", item, perl = TRUE)
    item[tolower(item) == "(other)"] <- "(other)"
    ifelse(item %in% c("(missing)", "(other)"), item, paste0('"', without_quotes(item)))
  })
}

# The `card` of one column's rows, and the column's `type` and `levels`.
imported_column <- function(rows, place) {
  where <- paste0("The column `", rows$column[1], "`")
  values <- split_values(rows$values)
  owner <- rep(seq_along(values), lengths(values))
  values <- as.character(unlist(values))
  ranged <- !is.na(rows$lower) | !is.na(rows$upper) | is.na(rows$values)
  type <- one_cell(rows, "type", where) %||% if (any(ranged)) "number" else "category"
  zone <- if (startsWith(type, "time ")) substring(type, 6)
  type <- check_choice(if (is.null(zone)) type else "time", names(type_nouns), "type")
  own <- startsWith(values, '"')
  found <- if (type %in% c("category", "ordered")) {
    if (any(ranged)) abort(where, " has categories, so each of its bins needs `values`.")
    imported_levels(substring(values[own], 2), owner[own], type, where)
  } else {
    imported_ranges(rows, which(ranged), substring(values[own], 2), owner[own], where)
  }
  twice <- c(values[duplicated(values)], found$bins$special[duplicated(found$bins$special)])
  if (length(twice) > 0) {
    abort(where, " has ", listed(sub('^"', "", twice)), " in two bins. Keep each value in one.")
  }
  if (type != "category" && "(other)" %in% values) {
    abort(where, " has ", type_nouns[[type]], ", so `(other)` means nothing there. Remove it.")
  }
  row <- c(found$rows, owner[match(c(if (type == "category") "(other)", "(missing)"), values)])
  otherwise <- one_cell(rows, "otherwise", where) %||% min(rows$points)
  count <- function(x) ifelse(is.na(row) | duplicated(row), 0, ifelse(rows$n == 0, 0, x)[row])
  # Shares and rates that differ from the counts' own are those of weighted rows.
  weight <- unless_rounded(rows$share, rows$n / sum(rows$n)) * sum(rows$n)
  rate <- unless_rounded(rows$rate, rows$positives / rows$n)
  known <- rate >= 0 & rate <= 1 & weight >= 0 & rows$positives <= rows$n & rows$positives >= 0
  card <- c(list(column = place), found$bins, list(
    trend = 0L, points = replace(rows$points[row], is.na(row), otherwise),
    positives = count(weight * rate), negatives = count(weight * (1 - rate)),
    rows = count(ifelse(known, rows$n, NA)), positive_rows = count(rows$positives),
    reasons = rows$reason[row]
  ))
  # A value without a bin has the column's reason, if all of its bins share one.
  if (length(unique(rows$reason)) == 1) card$reasons[] <- rows$reason[1]
  # A column with a bin for other categories expects rows in it, and so draws no warning for them.
  rare <- 0.5 * any(c("(other)", paste0('"', rare_label)) %in% values)
  list(card = card, type = type, levels = found$levels, zone = zone, rare = rare)
}

# Each gives a card's `bins`, and the `rows` of the table that they come from.
imported_levels <- function(levels, owner, type, where) {
  if (length(levels) == 0) abort(where, " names no category. Give some in `values`.")
  groups <- match(owner, unique(owner))
  bins <- if (type == "category") {
    list(groups = groups)
  } else {
    list(cuts = which(diff(groups) > 0) + 1, special = double())
  }
  list(bins = bins, rows = unique(owner), levels = composed(levels))
}

imported_ranges <- function(rows, ranges, codes, owner, where) {
  lower <- replace(rows$lower, is.na(rows$lower), -Inf)
  upper <- replace(rows$upper, is.na(rows$upper), Inf)
  ranges <- ranges[order(lower[ranges], upper[ranges])]
  ends <- c(-Inf, upper[ranges])
  starts <- c(lower[ranges], Inf)
  k <- which(ends != starts | duplicated(starts))[1]
  if (!is.na(k)) {
    abort(where, " has ", if (ends[k] < starts[k]) "a gap" else "an overlap", " from ",
          paste(exact_digits(sort(c(ends[k], starts[k]))), collapse = " to "), ". Each bin must ",
          "start where the last ends, and the outer ends be open. A single code goes in `values`.")
  }
  special <- suppressWarnings(as.double(codes))
  # The cell -1,5 may be one code or two.
  unclear <- c(codes[is.na(special)], grep("\\d,\\d", rows$values, value = TRUE))
  if (length(unclear) > 0) {
    abort(where, " has ranges, so its `values` must be numbers, with a point for decimals and a ",
          "space after a comma. It has ", listed(quoted(unclear)), ".")
  }
  list(bins = list(cuts = lower[ranges[-1]], special = sort(special)),
       rows = c(ranges, owner[order(special)]))
}
