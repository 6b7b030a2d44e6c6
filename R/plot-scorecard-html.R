#' Write a page that documents a scorecard
#'
#' Writes one dated HTML file, which needs no other file and no network. It has the label, the rows
#' that were used and left out, the scaling, every candidate column, every bin with its points and
#' its reason, and the grades with their ranges of points. With `newdata` it has the validation too:
#' the AUC on those rows, each column's stability, and the backtest of each grade and of the whole
#' book. It needs the package htmltools.
#'
#' @param fit A scorecard, or for your own grades, [ranker_strata()] of one.
#' @param file A string: the path to write.
#' @inheritParams scorecard_table
#' @inheritParams strata_table
#' @param title A string: the page's heading.
#' @param version,definition `NULL`, or strings: the card's version, and what its label means, such
#'   as `"90 days past due within 12 months"`.
#' @param cluster `NULL`, or a column of `newdata`, as in [strata_table()].
#' @return `file`, invisibly.
#' @examplesIf requireNamespace("htmltools", quietly = TRUE)
#' fit <- ranker_scorecard(case ~ spontaneous + induced + parity, infert, subset = stratum <= 60)
#' page <- write_scorecard_report(fit, tempfile(fileext = ".html"), infert, subset = stratum > 60)
#' unlink(page)
#' @export
write_scorecard_report <- function(fit, file, newdata = NULL, ..., title = "Scorecard",
                                   version = NULL, definition = NULL, cluster = NULL, prob = NULL) {
  card <- check_scorecard(fit)
  fit <- check_model(fit)
  if (!is.null(version)) check_string(version, "version")
  if (!is.null(definition)) check_string(definition, "definition")
  input <- backtest_input(fit, newdata, parent.frame(), deferred_all(cluster, prob), ...)
  table <- card_table(card, input)
  grades <- if (!is.null(fit$strata)) table_of_strata(fit, input, 0.95)
  write_page(file, title, list(
    card_facts_html(card, input, newdata, version, definition),
    if (!is.null(grades)) card_grades_html(fit, grades),
    card_columns_html(card, table), card_bins_html(table)
  ))
  invisible(file)
}

card_facts_html <- function(card, input, newdata, version, definition) {
  rows <- function(rows, classes, unselected) {
    paste0(format_count(sum(rows[1:2])),
           if (!is.null(classes)) paste(", of which", format_count(rows[[1]]), "are",
                                        quoted(classes[[1]])) else " without a label",
           "; ", format_count(rows[[3]]), " left out as incomplete",
           if (!is.null(unselected)) paste0("; ", format_count(unselected), " not selected"))
  }
  labelled <- !is.null(input$bits)
  classes <- input$classes %||% card$classes
  tally <- if (labelled && all(class_rows(input)[1:2] > 0)) {
    tally_rows(replace(input, "x", list(rule_scores(card, input$x, input$threads))))
  }
  auc <- if (!is.null(tally)) tally_auc_interval(tally)
  facts <- c(
    Date = format(Sys.Date()), Version = version,
    Label = paste0(if (!is.null(card$response)) paste0(term_name(card$response), ": "),
                   quoted(classes[[1]]), " is the event, against ", quoted(classes[[2]])),
    Definition = definition, Scaling = format_scaling(card),
    "Base points" = if (card$rule$base != 0) format_count(card$rule$base),
    Calibration = sprintf("To a rate of %.3g%%", 100 * card$calibration$prevalence),
    "Development rows" = if (sum(card$rows) > 0) {
      paste0(rows(card$rows, card$classes, card[["unselected"]]),
             if (was_weighted(card)) "; weighted")
    },
    "Development AUC" = if (!is.na(card$auc)) {
      sprintf("%.3f (Gini %.3f), on %s rows", card$auc, 2 * card$auc - 1,
              format_rows_used(card$held_out))
    },
    "New rows" = if (!is.null(input)) {
      rows(if (labelled) class_rows(input) else c(total_rows(input), 0, input$dropped),
           if (labelled) classes, unselected_rows(input, newdata))
    },
    "AUC on the new rows" = if (!is.null(tally)) {
      sprintf("%.3f (95%% interval %.3f to %.3f); Gini %.3f; KS %.3f", auc[1], auc[2], auc[3],
              2 * auc[1] - 1, max(do.call(`-`, unname(tally_rates(tally)[c("tpr", "fpr")]))))
    }
  )
  lines <- Map(function(name, text) page_tag("tr", page_tag("th", name), page_tag("td", text)),
               names(facts), facts, USE.NAMES = FALSE)
  list(page_tag("div", class = "summary", page_tag("div", page_tag("table", lines)),
                if (!is.null(tally)) page_chart(plot(new_roc(tally, "Points")),
                                                "ROC curve on the new rows", 320)),
       page_text(format_leaks(card), "verdict alarm"))
}

# The headings of the tables that print() shows, in a validator's words.
page_headings <- c(stratum = "Grade", n = "Rows", share = "Share", old_share = "Initial share",
                   positives = "Events", rate = "Rate", old_rate = "Initial rate", flag = "Flag",
                   expected = "Expected", p = "Jeffreys' p", woe = "WoE", points = "Points")

with_headings <- function(table) {
  known <- names(table) %in% names(page_headings)
  setNames(table, replace(names(table), known, page_headings[names(table)[known]]))
}

card_grades_html <- function(fit, grades) {
  numbers <- with_headings(format_bin_figures(grades, 0.95))
  compared <- !is.null(grades[["stability"]])
  cuts <- if (inherits(fit, "rocrank_strata")) fit$rule$cuts else fit$strata$cuts
  most <- c(-Inf, most_points(cut_model(fit)$rule, cuts), Inf)
  ranges <- sprintf("%.0f to %.0f", head(most, -1) + 1, most[-1] + 0)
  words <- list(Points = replace(sub("-Inf", "up", sub("to Inf", "or more", ranges)),
                                 diff(most) == 0, "none"))
  if (!compared && inherits(fit, "rocrank_strata")) {
    prob <- calibrated(fit$calibration, fit$rule$rates)
    words$Probability <- format_percent(prob, prob)
  }
  list(page_tag("h2", if (compared) "Grades on the new rows" else "Grades on the development rows"),
       page_tag("div", class = "card", page_table(
         cbind(numbers[1], words, numbers[-1]), c(names(words), names(numbers)[-1]),
         (grades[["flag"]] %||% FALSE) %in% TRUE
       )),
       page_text(attr(grades, "counted"), "faint"),
       if (compared) page_text(format_validation(grades)))
}

card_columns_html <- function(card, table) {
  totals <- summary(table)
  screened <- screening_table(card)
  ranges <- sprintf("%.0f to %.0f", totals$lowest + 0, totals$highest + 0)
  own <- match(screened$column, totals$column)
  shown <- list(Column = screened$column, Remark = screened$why,
                Bins = format_decimals(totals$bins[own], 0),
                Points = replace(ranges[own], is.na(own), "-"),
                "AUC alone" = format_decimals(screened$auc),
                "IV, development rows" = format_decimals(screened$iv))
  if (!is.null(totals$stability)) {
    new <- totals[own, c("iv", "stability")]
    shown[c("IV, new rows", "Stability index")] <- lapply(new, format_decimals)
  }
  list(page_tag("h2", "Every candidate column, with its information value (IV)"),
       page_table(new_table(shown), names(shown)[-(1:2)]))
}

card_bins_html <- function(table) {
  if (nrow(table) == 0) return(NULL)
  notes <- format_card_notes(table)
  parts <- lapply(unname(card_parts(table)), function(part) {
    numbers <- with_headings(format_bin_figures(part))
    words <- data.frame(Bin = part$bin)
    if (!all(is.na(part$reason))) words$Reason <- replace(part$reason, is.na(part$reason), "")
    bars <- page_bars(part$points - min(part$points), shortened(bin_labels(part)), numbers$Points)
    list(page_tag("h3", part$column[1]), page_note(notes[[part$column[1]]]),
         page_tag("div", class = "summary card",
                  page_tag("div", page_table(cbind(words, numbers), names(numbers))),
                  page_tag("div", bars)))
  })
  rows <- if (is.null(table[["stability"]])) "development" else "new"
  list(page_tag("h2", "Points"),
       page_note("A row's points are the sum of its bins'. A range leaves out the special codes.",
                 "Rows, rates, weights of evidence (WoE) and information values (IV) are those of",
                 "the", rows, "rows."), parts)
}
