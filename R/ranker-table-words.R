# Tables of strata as they print.

# A table that has totals, or prints in a form of its own. A part of it is a plain data frame, which
# those no longer describe.
whole_table <- function(x, class) {
  attr(x, "shape") <- list(names(x), nrow(x))
  `class<-`(x, c(class, "rocrank_table", "data.frame"))
}

is_whole_table <- function(x) identical(attr(x, "shape"), list(names(x), nrow(x)))

check_whole_table <- function(x, name) {
  if (is_whole_table(x)) return(x)
  abort("`", name, "` has lost or gained rows or columns. Use the whole table.")
}

#' @export
`[.rocrank_table` <- function(x, ...) plain_table(x)[...]

#' @export
as.data.frame.rocrank_table <- function(x, ...) plain_table(x)

#' @exportS3Method generics::tidy
tidy.rocrank_table <- function(x, ...) {
  if (inherits(x, "rocrank_estimates")) NextMethod() else plain_table(x)
}

plain_table <- function(x) {
  attributes(x) <- list(names = names(x), row.names = .row_names_info(x, 0L), class = "data.frame")
  x
}

shown_strata <- 30

#' @export
print.rocrank_strata_table <- function(x, ...) {
  if (!is_whole_table(x)) return(invisible(print(x[])))
  about <- attr(x, "estimates")$about
  compared <- !is.null(x[["stability"]])
  for (k in seq_len(min(max(about$group), 12))) {
    if (!is.null(about$names)) cat(if (k > 1) "\n", encodeString(about$names[k]), "\n", sep = "")
    print_strata(x[about$group == k, ], attr(x, "conf.level"))
    if (compared) writeLines(c("", strwrap(format_validation(x, k), exdent = 2)))
  }
  print_more(max(about$group) - 12, "group", where = "summary()")
  writeLines(c(character(), attr(x, "counted"), if (!is.null(attr(x, "horizon"))) {
    paste0("Rates are risks by ", format_time(attr(x, "horizon")), ", allowing for censoring; n ",
           "counts the censored rows too")
  }, if (compared && !is.null(attr(x, "dropped"))) {
    paste(counted(attr(x, "dropped"), "row"), "with missing values dropped")
  }))
  invisible(x)
}

print_strata <- function(all, conf.level) {
  table <- head(all, shown_strata)
  numbers <- format_bin_figures(table, conf.level)
  width <- sum(pmax(nchar(names(numbers)), vapply(numbers, function(s) max(nchar(s)), 0)) + 1)
  beside <- width + max(nchar(table$rule, "width")) + 2 <= getOption("width")
  if (beside) numbers <- cbind(numbers[1], rule = format(table$rule), numbers[-1])
  print(numbers, row.names = FALSE)
  labels <- paste0(format(as.character(table$stratum), justify = "right"), ": ")
  margin <- strrep(" ", nchar(labels[1]))
  for (k in seq_len(nrow(table) * !beside)) {
    lines <- rule_lines(table$rule[k], getOption("width") - nchar(margin), 20)
    writeLines(c(if (k == 1) "", paste0(c(labels[k], rep(margin, length(lines) - 1)), lines)))
  }
  print_more(nrow(all) - shown_strata, "stratum", "strata")
}

# Rare events, among the `rates`, need a second decimal.
format_percent <- function(x, rates = NULL) {
  digits <- if (any(rates > 0 & rates < 0.005, na.rm = TRUE)) 2 else 1
  ifelse(is.na(x), "-", sprintf("%.*f%%", digits, 100 * x))
}

# The figures of a table of strata or of bins as text, without those that its rows cannot give.
format_bin_figures <- function(table, conf.level = NULL) {
  known <- function(columns) Filter(function(x) !all(is.na(x)), c(table)[columns])
  labelled <- !anyNA(table$positives)
  percent <- function(x) format_percent(x, c(table$rate, table[["expected"]]))
  shown <- c(lapply(known("stratum"), paste), lapply(known("n"), format_count),
             lapply(known(c("share", "old_share")), format_percent))
  if (labelled && !is.null(conf.level)) shown$positives <- format_count(table$positives)
  if (labelled) shown$rate <- percent(table$rate)
  if (labelled && !is.null(conf.level)) {
    limits <- paste(percent(table$conf.low), "to", percent(table$conf.high))
    shown[[paste0(100 * conf.level, "% interval")]] <- ifelse(is.na(table$rate), "-", limits)
  }
  if (labelled) shown <- c(shown, lapply(known(c("old_rate", "expected")), percent))
  if (length(known("p.value")) > 0) {
    shown$p <- format_decimals(table$p.value)
    shown$flag <- replace(ifelse(table$flag %in% TRUE, "more", ""), table$flag_fewer, "fewer")
  }
  new_table(c(shown, lapply(known("woe"), format_decimals, 2),
              lapply(known("points"), format_decimals, 0)))
}

format_decimals <- function(x, digits = 3) {
  ifelse(is.na(x), "-", sprintf("%.*f", digits, round(x, digits) + 0))
}

# The findings of a backtest for the whole book, or for its group `k`, a sentence each.
format_validation <- function(x, k = 1) {
  about <- attr(x, "estimates")$about
  book <- attr(x, "totals")[k, ]
  percent <- function(x) format_percent(x, c(book$rate, book$expected))
  verdict <- if (isTRUE(book$flag)) "more than" else if (isTRUE(book$flag_fewer)) "fewer than"
  c(if (any((x$flag | x$flag_fewer)[about$group == k], na.rm = TRUE)) {
    paste("A flag marks more or fewer positives than expected, by the exact binomial test at the",
          1 - attr(x, "conf.level"), "level. The p is from Jeffreys' test for more.")
  }, if (!is.na(book$p.value)) {
    sprintf("Whole book: a rate of %s against %s, %s expected (Jeffreys' p = %.3f).",
            percent(book$rate), percent(book$expected), verdict %||% "about as many as",
            book$p.value)
  }, if (!is.na(book$auc)) {
    paste0(sprintf("AUC of the strata: %.3f on the new rows", book$auc),
           if (!is.na(book$old_auc)) sprintf(", %.3f on the old", book$old_auc),
           if (!is.na(book$old_auc) && about$flattered) ", which may be training rows",
           if (!is.na(book$p.auc)) sprintf(" (p = %.3f for a fall)", book$p.auc), ".")
  }, sprintf("Stability index %.4f. Concentration %.3f, and %.3f on the old rows.",
             book$stability_index, book$concentration, book$old_concentration))
}
