#' Write a page that documents a scorecard
#'
#' Writes one HTML file, which needs no other file and no network: the scaling, the columns, every
#' bin with its points, and the grades. With `newdata` it has the validation too: the AUC on those
#' rows, each column's stability and the backtest of each grade.
#'
#' @param fit A model from [ranker_scorecard()], or for your own grades, [ranker_strata()] of one.
#' @param file A string: the path to write.
#' @inheritParams scorecard_table
#' @param title A string: the page's heading.
#' @return `file`, invisibly.
#' @examples
#' fit <- ranker_scorecard(case ~ spontaneous + induced + parity, infert, subset = stratum <= 60)
#' page <- write_scorecard_report(fit, tempfile(fileext = ".html"), infert, subset = stratum > 60)
#' unlink(page)
#' @export
write_scorecard_report <- function(fit, file, newdata = NULL, ..., title = "Scorecard") {
  card <- check_scorecard(fit)
  if (is.null(newdata)) check_no_row_arguments(...)
  input <- if (!is.null(newdata)) model_input(fit, newdata, "newdata", parent.frame(), ...)
  table <- card_table(card, input)
  grades <- if (is.null(input)) strata_table(fit) else compare_strata(fit, input, 0.95)
  write_page(file, title, c(card_summary_html(card, input), card_columns_html(card, table),
                            card_grades_html(grades), card_bins_html(table)))
  invisible(file)
}

card_summary_html <- function(card, input) {
  lines <- c(
    paste0(format_card_title(card), ". ", format_scaling(card), "."),
    paste0("Training rows: ",
           describe_class_rows(card$rows, card$classes, card$strata$tally$weighted), "."),
    sprintf("AUC %.3f (Gini %.3f) on %s rows.", card$auc, 2 * card$auc - 1,
            format_rows_used(card$held_out))
  )
  tally <- if (!is.null(input$bits)) tally_known(rule_scores(card, input$x, input$threads), input)
  if (is.null(tally)) return(html_element("p", lines))
  auc <- tally_auc_interval(tally)
  rates <- tally_rates(tally)
  lines <- c(lines, paste0("New rows: ", describe_class_rows(class_rows(input), input$classes,
                                                             input$weights), "."),
             sprintf("AUC %.3f (95%% interval %.3f to %.3f; Gini %.3f) and KS %.3f on new rows.",
                     auc[1], auc[2], auc[3], 2 * auc[1] - 1, max(rates$tpr - rates$fpr)))
  shown <- thin_curve(rates$fpr, rates$tpr, 0:200 / 200)
  c("<div class='summary'><div>", html_element("p", lines), "</div>",
    html_roc(rates$fpr[shown], rates$tpr[shown], c("Share of negatives", "Share of positives"),
             "ROC curve on the new rows"), "</div>")
}

card_columns_html <- function(card, table) {
  totals <- summary(table)
  shown <- data.frame(Column = totals$column, Bins = paste(totals$bins),
                      Points = sprintf("%.0f to %.0f", totals$lowest + 0, totals$highest + 0),
                      "Information value" = sub("NA", "-", sprintf("%.3f", totals$iv)),
                      "Imposed trend of risk" = totals$trend, check.names = FALSE)
  if (!is.null(totals$stability)) shown$Stability <- sprintf("%.3f", totals$stability)
  dropped <- dropped_columns(card)
  c(html_element("h2", "Columns"),
    html_table(shown, c("Bins", "Points", "Information value", "Stability")),
    if (length(dropped) > 0) html_note("Dropped, as they add nothing:", listed(dropped, 200)),
    if (nrow(totals) == 0) html_note("Every row has", card$rule$base, "points."))
}

card_grades_html <- function(grades) {
  numbers <- strata_numbers(grades, 0.95)
  compared <- !is.null(grades[["stability"]])
  c(html_element("h2", if (compared) "Grades on the new rows" else "Grades"),
    html_table(cbind(numbers[1], rule = grades$rule, numbers[-1]), names(numbers),
               (grades[["flag"]] %||% FALSE) %in% TRUE),
    if (!is.null(attr(grades, "counted"))) html_note(attr(grades, "counted")),
    if (compared) html_note(sprintf("Stability index %.4f.", attr(grades, "stability_index"))),
    if (!is.null(numbers[["p"]])) {
      html_note("p is from Jeffreys' test that a grade's rate is at most the expected one. A grade",
                "with p under 0.05 is marked.", format_frail_flags(list(grades)))
    })
}

card_bins_html <- function(table) {
  if (nrow(table) == 0) return(NULL)
  notes <- format_card_notes(table)
  parts <- lapply(card_parts(table), function(part) {
    numbers <- list2DF(format_card_numbers(part))
    gains <- part$points - min(part$points)
    c(html_element("h3", part$column[1]), html_note(notes[[part$column[1]]]),
      "<div class='summary card'><div>",
      html_table(cbind(bin = part$bin, numbers), names(numbers)),
      "</div><div>", html_bars(gains, shortened(bin_labels(part)), numbers$points), "</div></div>")
  })
  c(html_element("h2", "Points"),
    html_note("A row's points are the sum of its bins'. A range leaves out the special codes."),
    unlist(parts, use.names = FALSE))
}
