#' A scorecard as a table
#'
#' Lists every bin of a scorecard with its rows, its rate and its points. With `newdata` it sets new
#' rows against the training rows, column by column.
#'
#' @param fit A model from [ranker_scorecard()], or strata of one.
#' @param newdata `NULL`, or a data frame of new rows. If it has no label, only its shares are
#'   compared.
#' @inheritParams strata_table
#' @return A data frame with one row per bin, and `print()`, `plot()` and `summary()` methods:
#'
#' * `column`, `bin`: the predictor, and the bin in words. A range excludes the special codes.
#' * `n`, `positives`: numbers of rows.
#' * `rate`: the share of positives, by weight.
#' * `woe`: the weight of evidence, the log of the bin's share of the negatives over its share of
#'   the positives. Like the points, it is higher in safer bins. A class that a bin lacks counts as
#'   half a row.
#' * `iv`: the bin's term of the column's information value.
#' * `points`: what the bin adds to a row's points.
#' * `share`: the bin's share of the rows, by weight.
#'
#' With `newdata` these describe the new rows, and are followed by `old_n`, `old_rate`, `old_share`
#' and `stability`, as in [strata_table()]. The attribute `stability_index` then has each column's
#' population stability index. The old rows of a recalibrated card are weighted to its rate.
#'
#' The remaining columns define the card for a program, and [as_scorecard()] describes them and
#' reads them back: `lower`, `upper`, `values`, `reason`, `otherwise`, `type`, `check`, `base`,
#' `scaling`, `prevalence`, `label`, `positive` and `negative`. A bin for missing values or new
#' categories is listed only if it has rows or points of its own, and else gets those in
#' `otherwise`.
#'
#' `summary()` gives one row per column: its `bins`, its `lowest` and `highest` points, its `iv`,
#' the `trend` of the risk if one was imposed, and with `newdata` its `stability`.
#' @seealso [write_scorecard_report()] for one page with the table and its validation.
#' @examples
#' fit <- ranker_scorecard(case ~ spontaneous + induced + parity, infert, subset = stratum <= 60)
#' scorecard_table(fit)
#' checked <- scorecard_table(fit, infert, subset = stratum > 60)
#' summary(checked)
#' plot(checked)
#' @export
scorecard_table <- function(fit, newdata = NULL, ...) {
  fit <- check_scorecard(fit)
  if (is.null(newdata)) check_no_row_arguments(...)
  input <- if (!is.null(newdata)) model_input(fit, newdata, "newdata", parent.frame(), ...)
  table <- card_table(fit, input)
  # A spreadsheet would make 7 of the code 07, and would run a name such as =R1 as a formula.
  fragile <- '^(?!-[0-9.]+$)(0[0-9]|[-+=@"]|NA$)'
  for (part in c("bin", quoted_parts)) {
    rows <- grepl(fragile, table[[if (part == "bin") "column" else part]], perl = TRUE)
    table[[part]][rows] <- in_quotes(table[[part]][rows])
  }
  # The row's number restores the order of a table that a spreadsheet has sorted.
  table$check <- sprintf("%sn%d", bin_checks(table), seq_len(nrow(table)))
  table
}

quoted_parts <- c("column", "reason", "label", "positive", "negative")

check_scorecard <- function(fit) {
  fit <- check_model(fit)
  if (is_scorecard(fit)) return(cut_model(fit))
  abort("`fit` must be a model from ranker_scorecard(), not from ranker_", fit$learner,
        "(). For its strata, use strata_table().")
}

card_table <- function(fit, input = NULL) {
  cards <- fit$rule$cards
  names <- fit$encoder$names[card_columns(fit$rule)]
  parts <- lapply(cards, card_rows, fit, input)
  # A card without columns still has the table's layout.
  if (length(cards) == 0) parts <- list(card_rows(constant_card(fit), fit, input)[0, ])
  table <- stack_tables(parts, NULL)
  scaling <- card_scaling(fit)
  about <- c(list(base = fit$rule$base,
                  scaling = if (!is.null(scaling)) toString(paste(names(scaling), "=",
                                                                  exact_digits(scaling))),
                  prevalence = fit$calibration$prevalence %||% NA_real_,
                  label = if (!is.null(fit$response)) term_name(fit$response)), fit$classes)
  table[names(about)] <- lapply(about, function(x) rep(x %||% NA_character_, nrow(table)))
  each <- function(values) setNames(as.double(values)[seq_along(names)], names)
  structure(
    whole_table(note_dropped(table, input$dropped), "rocrank_scorecard_table"),
    otherwise = each(lapply(parts, function(part) part$otherwise[1])),
    trend = each(lapply(cards, `[[`, "trend")),
    stability_index = if (!is.null(input)) each(lapply(parts, function(part) sum(part$stability)))
  )
}

constant_card <- function(fit) {
  levels <- if (fit$encoder$types[1] == "category") rep(1L, length(fit$encoder$levels[[1]]))
  card <- list(column = 1L, groups = levels, cuts = if (is.null(levels)) double())
  replace(card, c("points", card_counts), list(rep(1, card_size(card))))
}

card_rows <- function(card, fit, input) {
  table <- bin_numbers(card)
  if (!is.null(input)) {
    table <- bin_numbers(recounted(card, input))
    if (is.null(input$bits)) table[c("positives", "rate", "woe", "iv")] <- NA_real_
    table <- set_against(table, bin_numbers(at_rate(card, fit$calibration$prevalence)))
  }
  words <- card_words(card, fit$encoder)
  limits <- bin_limits(card, fit$encoder)
  reason <- card$reasons %||% rep(NA_character_, length(words))
  # Missing values and new categories go unlisted if they have no rows, and nothing of their own.
  unlisted <- seq_along(words) > ordinary_bins(card) + length(card$special) & card$rows == 0 &
    reason %in% c(NA, if (length(unique(reason)) == 1) reason)
  otherwise <- card$points[unlisted][1]
  zone <- fit$encoder$zones[names(fit$encoder$zones) == fit$encoder$names[card$column]]
  table <- c(list(column = fit$encoder$names[card$column], bin = words), table, limits,
             list(reason = reason, otherwise = otherwise,
                  type = trimws(paste(fit$encoder$types[card$column], zone)), check = ""))
  listed <- !unlisted | card$points != otherwise | (table$n > 0) %in% TRUE
  new_table(take(lapply(table, rep_len, length(words)), listed))
}

# Each bin as `lower`, `upper` and `values`. Values are quoted, so that a spreadsheet keeps them.
bin_limits <- function(card, encoder) {
  levels <- encoder$levels[[card$column]]
  if (is.null(levels)) {
    apart <- c(in_quotes(exact_digits(as.double(card$special))), "(missing)")
    none <- rep(NA_real_, length(apart))
    return(list(lower = c(NA, card$cuts, none), upper = c(card$cuts, NA, none),
                values = c(rep(NA, ordinary_bins(card)), apart)))
  }
  bins <- factor(card_bins(card, seq_along(levels)), seq_len(card_size(card) - 1))
  values <- c(unname(vapply(split(in_quotes(levels), bins), toString, "")), "(missing)")
  if (!is.null(card$groups)) values[length(values) - 1] <- "(other)"
  list(lower = rep(NA_real_, length(values)), upper = rep(NA_real_, length(values)),
       values = values)
}

in_quotes <- function(text) paste0('"', gsub('"', '""', text, fixed = TRUE), '"', recycle0 = TRUE)

without_quotes <- function(text) {
  inside <- sub('(?s)^"(.*)"$', "\\1", text, perl = TRUE)
  ifelse((inside != text) %in% TRUE, gsub('""', '"', inside, fixed = TRUE), text)
}

# The bins' words without their column's name.
bin_labels <- function(table) {
  as.character(Map(function(bin, name) {
    if (!isTRUE(startsWith(bin, paste0(name, " ")))) {
      return(sub(paste0(" <= ", name, " <"), " to <", bin, fixed = TRUE))
    }
    sub("^is |^in [{](.*)[}]$", "\\1", substring(bin, nchar(name) + 2))
  }, table$bin, table$column))
}

bin_numbers <- function(card) {
  weight <- card_weights(card)
  known <- function(x) replace(x, weight == 0 | !is.finite(x), NA)
  both <- sum(card$positives) > 0 && sum(card$negatives) > 0
  blank <- if (sum(card$rows) > 0) 0 else NA
  list(
    n = card$rows + blank, positives = card$positive_rows + blank,
    rate = known(card$positives / weight),
    woe = known(log(filled_shares(card$negatives) / filled_shares(card$positives))),
    iv = if (both) stability_terms(card$positives, card$negatives) else NA * weight,
    points = card$points, share = weight / sum(weight) + blank
  )
}
