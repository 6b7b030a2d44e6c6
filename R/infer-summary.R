#' A table of the usual measures of a ranking
#'
#' The AUC with its interval, Gini's coefficient, the Kolmogorov-Smirnov distance and the average
#' precision, for each score and group. The interval, and the test against an AUC of one half, are
#' the default ones of [auc_test()]. Only a score that separates the classes perfectly has
#' Wilcoxon's exact p-value instead.
#'
#' With many scores the table is a screen of markers. It then prints, and
#' [`plot()`][plot.rocrank_estimates] draws, those with the least p-values.
#'
#' @inheritParams empirical_auc
#' @param by `NULL`; a vector with the group of each row, looked up in `data` first; or several, as
#'   in `list(sex, centre)`. A group that lacks a class is `NA`, with a warning.
#' @param cluster `NULL`, or a vector that says which rows belong to one subject: see [auc_test()].
#' @param block `NULL`, or a vector with each row's centre or matched set: see [auc_test()]. The AUC
#'   is then that inside blocks, and `ks` and `average_precision` are `NA`.
#' @param conf.level A number between 0 and 1.
#' @param sort Logical: whether to sort the rows by their p-values. By default that is done for more
#'   than 100 scores. The row names keep the original order.
#' @return A data frame, which prints under its positive class and any rows that `na.rm` dropped. It
#'   has a row for each score and group:
#' * `horizon` if there are several, `score` if there is a table of scores, and with `by` either
#'   `group` or its several columns.
#' * `auc`, `conf.low`, `conf.high`.
#' * `gini`: twice the AUC, less 1.
#' * `ks`: the greatest gap, either way, between the true and the false positive rate.
#' * `average_precision`: see [empirical_pr()].
#' * `positives`, `negatives`: the rows of each class.
#' * `p.value`, two-sided; and `q.value`, Benjamini and Hochberg's adjustment over all the rows.
#' @seealso [auc_test()] to compare the rows of this table.
#' @examples
#' rank_summary(am ~ mpg + drat + qsec, mtcars)
#' rank_summary(case ~ spontaneous, infert, by = education)
#' @export
rank_summary <- function(score, label, by = NULL, ..., conf.level = 0.95, cluster = NULL,
                         block = NULL, adjust = NULL, sort = NULL) {
  conf.level <- check_conf_level(conf.level)
  if (!is.null(sort)) sort <- check_flag(sort, "sort")
  extra <- deferred_all(by, cluster, block, adjust)
  if (!missing(score) && is_tallied(score)) {
    curves <- read_curves(score, label, ..., .extra = extra)
    x <- estimate_curves(curves, tally_summary)
    x$about <- heading_of(curves)
  } else {
    input <- score_input(score, label, ..., .paired = FALSE, .horizons = TRUE, .extra = extra)
    x <- summarise_input(input)
  }
  warn_unmeasured(x)
  summary_table(x, conf.level, sort %||% (length(unique(x$keys$score)) > 100))
}

summarise_input <- function(input) {
  x <- estimate_each(input, summary_estimates, paired = FALSE, all_scores = TRUE)
  names <- score_names(input)
  absent <- which(is.na(x$estimate))
  if (length(absent) > 0 && length(x$estimate) == 1) check_both_classes(tally_rows(input), names)
  score <- rep(seq_along(names), each = length(x$kind) / length(names))
  lacked <- sum_by_code(x$columns$lacked, score)
  dropped <- setNames(input$dropped + lacked, if (!input$single) names)
  x$about <- list(positive = input$classes[["positive"]], dropped = dropped)
  x
}

# Of all the scores. The column `lacked` counts the rows that each was missing in.
summary_estimates <- function(rows) {
  plain <- is.null(rows$weights) && !has_design(rows) && is.null(rows$extra[["block"]])
  if (plain && rows$rows <= 4096) {
    x <- plain_estimates(rows, TRUE)
    x$columns$lacked <- sum(rows$counts %||% rows$rows) - x$rows
    lacking <- which(x$columns$lacked > 0)
    # Without `na.rm`, this refuses the first such column.
    if (length(lacking) > 0) complete_column(rows, lacking[1])
    return(x)
  }
  bind_estimates(lapply(seq_len(score_count(rows)), function(j) {
    own <- complete_score(rows, j)
    x <- if (!is.null(own$extra[["block"]])) {
      x <- blocked_estimate(own)
      replace(x, "columns", list(c(list(ks = NA_real_, average_precision = NA_real_), x$columns)))
    } else if (plain) {
      plain_estimates(own, TRUE)
    } else {
      tally_summary(tally_rows(own))
    }
    x$columns$lacked <- own$dropped - rows$dropped
    x
  }))
}

tally_summary <- function(tally) {
  x <- tally$sample$validation$auc %||% tally_auc_estimate(tally)
  found <- placements(list(tally = tally), FALSE, TRUE)
  replace(x, "columns", list(c(found[c("ks", "average_precision")], x$columns)))
}

summary_table <- function(x, conf.level, sort) {
  auc <- x$estimate
  p <- deviate_p(estimate_deviates(x, 0.5), "two.sided")
  # The interval's bound for perfect separation would put the best markers of a screen below worse.
  perfect <- which(auc %in% 0:1 & x$equal_rows)
  p[perfect] <- 2 / choose(x$rows[perfect], x$columns$positives[perfect])
  table <- keyed_table(key_columns(x), list(
    auc = auc, conf.low = NA * auc, conf.high = NA * auc, gini = 2 * auc - 1,
    ks = x$columns$ks + 0 * auc, average_precision = x$columns$average_precision + 0 * auc,
    positives = x$columns$positives, negatives = x$columns$negatives, p.value = p,
    q.value = p.adjust(p, "BH")
  ))
  if (sort) {
    best <- order(p, -abs(auc - 0.5))
    table <- `attr<-`(new_table(lapply(table, take, best)), "row.names", best)
    x <- some_estimates(x, best)
  }
  x$measure <- "AUC"
  with_limits(with_heading(table, about = x$about, class = "rocrank_summary"), x, conf.level)
}

# The rows of a table to show, if there is room for the `most`: of many scores, the best.
best_rows <- function(table, most) {
  screen <- length(unique(table[["score"]])) > most && !is.null(table[["q.value"]])
  head(if (screen) order(table[["p.value"]]) else seq_len(nrow(table)), if (screen) most else Inf)
}

#' @export
print.rocrank_summary <- function(x, digits = 4, ...) {
  shown <- best_rows(x, most_printed)
  columns <- names(x)
  writeLines(encodeString(as.character(attr(x, "heading"))))
  if (length(shown) < nrow(x)) {
    cat("Of ", counted(nrow(x), "row"), ", ", format_count(sum(x$q.value <= 0.05, na.rm = TRUE)),
        " have a q-value of at most 0.05. These have the least p-values:\n", sep = "")
    columns <- setdiff(columns, c("gini", "ks", "average_precision"))
  }
  print(as.data.frame(x)[shown, columns, drop = FALSE], digits = digits, ...)
  print_more(nrow(x) - length(shown), "row", where = "as.data.frame()")
  invisible(x)
}
