#' The strata of a model as a table
#'
#' Lists a model's strata from the top, each with its rule in words and its rate of positives. With
#' `newdata` it checks them: new rows are set against those that the strata were made on.
#'
#' @param fit A model from any learner, or from [ranker_strata()].
#' @param newdata `NULL`, or a data frame of new rows. If it has no label, only its shares are
#'   compared. For strata of a bare score it may be a vector.
#' @param conf.level A number between 0 and 1, for Wilson's interval of each rate.
#' @param ... For `newdata`: `subset`, `weights`, `counts`, `na.rm` and `threads` (see
#'   [rocrank-arguments]), and `label`, the classes where `newdata` lacks them.
#' @return A data frame with a row a stratum:
#'
#' * `stratum`: an ordered factor, as [predict()][predict.rocrank_ranker] gives it.
#' * `rule`: the stratum in words. For a linear or boosted model, a range of its score.
#' * `n`, `positives`: numbers of rows.
#' * `rate`, `conf.low`, `conf.high`: the share of positives, by weight, and its interval.
#' * `fpr`, `tpr`: the point of the ROC curve for this stratum and those above it.
#' * `share`: the stratum's share of the rows, by weight.
#'
#' With `newdata` these describe the new rows, and are followed by the model's own `old_n`,
#' `old_rate` and `old_share`, and by `stability`, the stratum's term of the population stability
#' index. The attribute `stability_index` is the sum of those terms,
#' `(share - old_share) * log(share / old_share)`, in which an empty stratum counts as half a row.
#' The attribute `auc` is the AUC of the strata.
#' @examples
#' cars <- mtcars[c(TRUE, FALSE), ]
#' strata <- ranker_strata(am ~ drat, cars, k = 3)
#' strata_table(strata)
#' checked <- strata_table(strata, mtcars[c(FALSE, TRUE), ])
#' checked
#' plot(checked)
#' @export
strata_table <- function(fit, newdata = NULL, conf.level = 0.95, ...) {
  fit <- check_model(fit)
  conf.level <- check_conf_level(conf.level)
  old <- tally_table(fit$strata$tally, conf.level)
  table <- if (is.null(newdata)) {
    check_no_row_arguments(...)
    old
  } else {
    set_against(new_rows_table(fit, model_input(fit, newdata, "newdata", parent.frame(), ...),
                               conf.level), old)
  }
  numbers <- rev(seq_len(nrow(table)))
  words <- data.frame(stratum = ordered(numbers), rule = format_rules(fit, fit$strata$cuts))
  about <- attributes(table)[c("auc", "old_auc", "stability_index", "dropped")]
  table <- structure(cbind(words, table), conf.level = conf.level, positive = fit$classes[[1]],
                     class = c("rocrank_strata_table", "data.frame"))
  attributes(table) <- c(attributes(table), Filter(Negate(is.null), about))
  table
}

tally_table <- function(tally, conf.level) {
  weight <- tally$positives + tally$negatives
  rate <- rate_among(class_weights(tally, "positive"), class_weights(tally, "negative"), conf.level)
  running <- function(weight) if (sum(weight) > 0) cumsum(weight) / sum(weight) else NA_real_
  table <- data.frame(
    n = positive_rows(tally) + negative_rows(tally), positives = positive_rows(tally),
    rate = rate$estimate,
    conf.low = rate$conf.low, conf.high = rate$conf.high,
    fpr = running(tally$negatives), tpr = running(tally$positives), share = weight / sum(weight)
  )
  both <- !anyNA(table$fpr) && !anyNA(table$tpr)
  note_dropped(structure(table, auc = if (both) tally_auc(tally) else NA_real_), tally$dropped)
}

new_rows_table <- function(fit, input, conf.level) {
  labelled <- !is.null(input$bits)
  input$bits <- input$bits %||% pack_bits(logical(input$rows))
  input$x <- stratum_of(rule_scores(fit, input$x, input$threads), fit$strata$cuts)
  table <- tally_table(every_stratum(tally_rows(input), length(fit$strata$cuts) + 1), conf.level)
  if (!labelled) table[setdiff(names(table), c("n", "share"))] <- NA_real_
  table
}

# Spreads a tally of places from the top over all the strata, the empty ones too.
every_stratum <- function(tally, strata) {
  spread <- function(sums) replace(double(strata), tally$score, sums)
  classes <- c("positives", "negatives")
  tally[classes] <- lapply(tally[classes], spread)
  if (!is.null(tally$weighted)) tally$weighted <- lapply(tally$weighted, spread)
  numbered(tally)
}

set_against <- function(new, old) {
  new[c("old_n", "old_rate", "old_share")] <- old[c("n", "rate", "share")]
  new$stability <- stability_terms(old$share * sum(old$n), new$share * sum(new$n))
  structure(new, stability_index = sum(new$stability), old_auc = attr(old, "auc"))
}

# A part of the table is a plain data frame, which the table's totals no longer describe.
#' @export
`[.rocrank_strata_table` <- function(x, ...) {
  attributes(x) <- list(names = names(x), row.names = attr(x, "row.names"), class = "data.frame")
  x[...]
}

shown_strata <- 30

#' @export
print.rocrank_strata_table <- function(x, ...) {
  if (!is_whole_strata_table(x)) return(invisible(print(x[])))
  table <- head(x[], shown_strata)
  numbers <- strata_numbers(table, attr(x, "conf.level"))
  width <- sum(pmax(nchar(names(numbers)), vapply(numbers, function(s) max(nchar(s)), 0)) + 1)
  beside <- width + max(nchar(table$rule, "width")) + 2 <= getOption("width")
  if (beside) numbers <- cbind(numbers[1], rule = format(table$rule), numbers[-1])
  print(numbers, row.names = FALSE)
  if (!beside) {
    cat("\n")
    print_rules(table$stratum, table$rule)
  }
  print_more(nrow(x) - shown_strata, "stratum", "strata")
  if (!is.null(x[["stability"]])) print_comparison(attributes(x))
  invisible(x)
}

check_strata_table <- function(x, name) {
  if (is_whole_strata_table(x)) return(x)
  abort("`", name, "` has lost or gained columns. Use the whole table.")
}

is_whole_strata_table <- function(x) {
  columns <- c("stratum", "rule", "n", "positives", "rate", "conf.low", "conf.high", "fpr", "tpr",
               "share")
  compared <- c("old_n", "old_rate", "old_share", "stability")
  nrow(x) > 0 && identical(names(x), c(columns, if (!is.null(attr(x, "stability_index"))) compared))
}

strata_numbers <- function(table, conf.level) {
  percent <- function(x) ifelse(is.na(x), "-", sprintf("%.1f%%", 100 * x))
  shown <- data.frame(stratum = as.character(table$stratum), n = format_count(table$n),
                      share = percent(table$share))
  compared <- !is.null(table[["stability"]])
  if (compared) shown$old_share <- percent(table$old_share)
  if (!anyNA(table$positives)) {
    shown$positives <- format_count(table$positives)
    shown$rate <- percent(table$rate)
    shown[[paste0(100 * conf.level, "% interval")]] <-
      ifelse(table$n > 0, paste(percent(table$conf.low), "to", percent(table$conf.high)), "-")
    if (compared) shown$old_rate <- percent(table$old_rate)
  }
  shown
}

print_rules <- function(strata, rules) {
  labels <- paste0(format(as.character(strata), justify = "right"), ": ")
  margin <- strrep(" ", nchar(labels[1]))
  for (k in seq_along(rules)) {
    lines <- rule_lines(rules[k], getOption("width") - nchar(margin), 20)
    cat(paste0(c(labels[k], rep(margin, length(lines) - 1)), lines), sep = "\n")
  }
}

print_comparison <- function(about) {
  cat(sprintf("\nStability index %.4f", about$stability_index),
      if (!is.na(about$auc)) sprintf("; AUC %.3f on the new rows, %.3f on the old", about$auc,
                                     about$old_auc),
      if (!is.null(about$dropped)) paste0("; ", counted(about$dropped, "row"),
                                          " with missing values dropped"),
      "\n", sep = "")
}
