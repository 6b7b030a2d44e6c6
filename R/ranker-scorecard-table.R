#' A scorecard as a table
#'
#' Lists every bin of a scorecard with its rows, its rate and its points. With `newdata` it sets new
#' rows against the training rows, column by column.
#'
#' @param fit A model from [ranker_scorecard()], or strata of one.
#' @param newdata `NULL`, or a data frame of new rows. If it has no label, only its shares are
#'   compared.
#' @inheritParams strata_table
#' @return A data frame with a row a bin, and `print()`, `plot()` and `summary()` methods:
#'
#' * `column`, `bin`: the predictor, and the bin in words. A range leaves out the special codes.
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
#' population stability index.
#'
#' A bin for missing values or new categories is listed only if it has rows. The attribute
#' `otherwise` has each column's points for those that are not listed.
#'
#' `summary()` gives a row a column: its `bins`, its `lowest` and `highest` points, its `iv`, the
#' `trend` of the risk if one was imposed, and with `newdata` its `stability`.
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
  card_table(fit, if (!is.null(newdata)) model_input(fit, newdata, "newdata", parent.frame(), ...))
}

check_scorecard <- function(fit, name = "fit") {
  if (!is_scorecard(check_model(fit, name))) {
    abort("`", name, "` must be a model from ranker_scorecard(), not from ranker_", fit$learner,
          "(). For its strata, use strata_table().")
  }
  cut_model(fit)
}

card_table <- function(fit, input = NULL) {
  cards <- fit$rule$cards
  names <- fit$encoder$names[card_columns(fit$rule)]
  parts <- lapply(cards, card_rows, fit$encoder, input)
  # A card without columns still has the table's layout.
  blank <- card_rows(constant_card(fit), fit$encoder, input)[0, ]
  table <- do.call(rbind, c(list(blank), parts))
  row.names(table) <- NULL
  each <- function(values) setNames(as.double(values), names)
  structure(
    note_dropped(table, input$dropped), class = c("rocrank_scorecard_table", "data.frame"),
    otherwise = each(lapply(cards, otherwise_points)), trend = each(lapply(cards, `[[`, "trend")),
    stability_index = if (!is.null(input)) each(lapply(parts, function(part) sum(part$stability)))
  )
}

constant_card <- function(fit) {
  levels <- if (fit$encoder$types[1] == "category") rep(1L, length(fit$encoder$levels[[1]]))
  card <- list(column = 1L, groups = levels, cuts = if (is.null(levels)) double())
  replace(card, c("points", card_counts), list(rep(1, card_size(card))))
}

# The bins of what the analyst did not name: missing values, and new categories.
is_leftover_bin <- function(card) {
  seq_len(card_size(card)) > ordinary_bins(card) + length(card$special)
}

otherwise_points <- function(card) card$points[is_leftover_bin(card) & card$rows == 0][1]

card_rows <- function(card, encoder, input) {
  table <- old <- bin_numbers(card)
  if (!is.null(input)) {
    labelled <- !is.null(input$bits)
    table <- bin_numbers(with_counts(card, card_bins(card, input$x[[card$column]]), input,
                                     if (labelled) is_positive(input) else FALSE))
    if (!labelled) table[c("positives", "rate", "woe", "iv")] <- NA_real_
    table <- set_against(table, old)
  }
  table <- data.frame(column = encoder$names[card$column], bin = card_words(card, encoder), table)
  table[!is_leftover_bin(card) | old$n + table$n > 0, ]
}

bin_numbers <- function(card) {
  weight <- card_weights(card)
  share <- function(counts) replace(counts, counts == 0, 0.5) / sum(counts)
  known <- function(x) replace(x, weight == 0 | !is.finite(x), NA)
  both <- sum(card$positives) > 0 && sum(card$negatives) > 0
  list2DF(list(
    n = card$rows, positives = card$positive_rows, rate = known(card$positives / weight),
    woe = known(log(share(card$negatives) / share(card$positives))),
    iv = if (both) stability_terms(card$positives, card$negatives) else NA * weight,
    points = card$points, share = weight / sum(weight)
  ))
}
