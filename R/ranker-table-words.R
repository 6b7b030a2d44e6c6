# Tables of strata as they print.

# A part of the table is a plain data frame, which the table's totals no longer describe.
#' @export
`[.rocrank_strata_table` <- function(x, ...) plain_table(x)[...]

#' @export
`[.rocrank_strata_tables` <- `[.rocrank_strata_table`

plain_table <- function(x) {
  attributes(x) <- list(names = names(x), row.names = .row_names_info(x, 0L), class = "data.frame")
  x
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
  writeLines(as.character(attr(x, "counted")))
  if (!is.null(attr(x, "horizon"))) {
    cat("Rates are risks by ", format_time(attr(x, "horizon")), ", allowing for censoring; n ",
        "counts the censored rows too\n", sep = "")
  }
  if (!is.null(x[["stability"]])) writeLines(c("", strwrap(format_validation(x), exdent = 2)))
  invisible(x)
}

#' @export
print.rocrank_strata_tables <- function(x, ...) {
  tables <- group_tables(x, "x")
  for (k in seq_len(min(length(tables), 12))) {
    cat(if (k > 1) "\n", encodeString(names(tables)[k]), "\n", sep = "")
    print(tables[[k]])
  }
  print_more(length(tables) - 12, "group", where = "summary()")
  invisible(x)
}

group_tables <- function(x, name) {
  tables <- attr(x, "tables")
  if (is.list(tables) && nrow(x) == sum(vapply(tables, NROW, 0))) return(tables)
  abort("`", name, "` has lost or gained rows. Use the whole table.")
}

check_strata_table <- function(x, name) {
  if (is_whole_strata_table(x)) return(x)
  abort("`", name, "` has lost or gained columns. Use the whole table.")
}

is_whole_strata_table <- function(x) {
  columns <- c("stratum", "rule", "n", "positives", "rate", "conf.low", "conf.high", "fpr", "tpr",
               "share")
  compared <- c("old_n", "old_rate", "old_share", "stability", rate_tests)
  nrow(x) > 0 && identical(names(x), c(columns, if (!is.null(attr(x, "stability_index"))) compared))
}

# Rare events, among the `rates`, need a second decimal.
format_percent <- function(x, rates = NULL) {
  digits <- if (any(rates > 0 & rates < 0.005, na.rm = TRUE)) 2 else 1
  ifelse(is.na(x), "-", sprintf("%.*f%%", digits, 100 * x))
}

strata_numbers <- function(table, conf.level) {
  percent <- function(x) format_percent(x, c(table$rate, table[["expected"]]))
  shown <- data.frame(stratum = as.character(table$stratum), n = format_count(table$n),
                      share = format_percent(table$share))
  compared <- !is.null(table[["stability"]])
  if (compared) shown$old_share <- format_percent(table$old_share)
  if (!anyNA(table$positives)) {
    shown$positives <- format_count(table$positives)
    shown$rate <- percent(table$rate)
    limits <- paste(percent(table$conf.low), "to", percent(table$conf.high))
    shown[[paste0(100 * conf.level, "% interval")]] <- ifelse(is.na(table$rate), "-", limits)
    if (compared) {
      shown$old_rate <- percent(table$old_rate)
      shown$expected <- percent(table$expected)
      shown$p <- ifelse(is.na(table$p.value), "-", sprintf("%.3f", table$p.value))
      shown$flag <- ifelse(table$flag %in% TRUE, "more", "")
      shown$flag[table$flag_fewer] <- "fewer"
    }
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

# The findings of a backtest for the whole book, a sentence each.
format_validation <- function(x) {
  book <- strata_totals(x)
  percent <- function(x) format_percent(x, c(book$rate, book$expected))
  verdict <- if (isTRUE(book$flag)) "more than" else if (isTRUE(book$flag_fewer)) "fewer than"
  c(if (any(x$flag, x$flag_fewer, na.rm = TRUE)) {
    paste("A flag marks more or fewer positives than expected, by the exact binomial test at the",
          1 - attr(x, "conf.level"), "level. The p is from Jeffreys' test for more.")
  }, if (!is.na(book$p.value)) {
    sprintf("Whole book: a rate of %s against %s, %s expected (Jeffreys' p = %.3f).",
            percent(book$rate), percent(book$expected), verdict %||% "about as many as",
            book$p.value)
  }, if (!is.na(book$auc)) {
    paste0(sprintf("AUC %.3f on the new rows", book$auc),
           if (!is.na(book$old_auc)) sprintf(", %.3f on the old", book$old_auc), ".")
  }, sprintf("Stability index %.4f. Concentration %.3f, and %.3f on the old rows.",
             book$stability_index, book$concentration, book$old_concentration),
  if (!is.null(attr(x, "dropped"))) {
    paste(counted(attr(x, "dropped"), "row"), "with missing values dropped.")
  })
}
